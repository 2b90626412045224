package debrief

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/report"
)

// ShowNotes gives a viewer the notes kept beside its recording, if there are any.
func ShowNotes(v *view.Viewer, book Notebook) (warning string, err error) {
	kept, warning, err := book.Read()
	if kept != nil {
		v.SetNotes(convert[view.Note](kept))
	}
	return warning, err
}

func (r *recording) saveNotes(changed []view.Note) {
	all, err := r.book.Save(convert[edit.Note](changed), r.builtIn)
	if err != nil {
		r.viewer.Say("The notes are not saved, and will last only until you quit: "+err.Error(), true)
		return
	}
	r.viewer.SetNotes(convert[view.Note](all))
}

func convert[To, From view.Note | edit.Note](list []From) []To {
	converted := make([]To, len(list))
	for i, n := range list {
		converted[i] = To(n)
	}
	return converted
}

func (r *recording) startReport(ask view.WriteReport) {
	if r.reporting {
		r.viewer.Say("Still writing the last report…", false)
		return
	}
	r.reporting = true
	r.viewer.Say("Writing the report…", false)
	r.working.Go(func() {
		where, err := r.report(ask)
		r.debrief.change(func() {
			r.reporting = false
			if err != nil {
				r.viewer.Say("No report: "+err.Error(), true)
			} else {
				r.viewer.Say("Wrote "+where, false)
			}
		})
	})
}

var unsafeInName = regexp.MustCompile(`[^\w-]+`)

func (r *recording) report(ask view.WriteReport) (where string, err error) {
	stem, _, _ := strings.Cut(r.host.Name(), ".")
	subject := fmt.Sprintf("%s-%.20s", ask.Incident.Kind.Name, ask.Incident.Number)
	name := unsafeInName.ReplaceAllString(strings.TrimLeft(stem, "-")+"-"+subject, "_")
	return r.host.SaveReport(strings.TrimLeft(name, "-"), func(out io.Writer, name string) error {
		events, err := r.openWithOptions()
		if err != nil {
			return err
		}
		opts := report.Options{Name: name, Build: r.opts.Build, Notes: convert[edit.Note](ask.Notes)}
		return cmp.Or(report.WriteIncident(out, events, ask.Incident, opts), events.Close())
	})
}
