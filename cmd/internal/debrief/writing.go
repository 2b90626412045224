package debrief

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/report"
)

func (r *recording) startReport(ask view.WriteReport) {
	if r.reporting {
		r.viewer.Say("Still writing the last report…", false)
		return
	}
	r.reporting = true
	r.viewer.Say("Writing the report…", false)
	kept := r.notes.current()
	if r.loaded { // the viewer has every built-in note so far, so they need not be looked for
		kept.Taken = nil
	}
	r.working.Go(func() {
		where, err := r.report(ask, kept)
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

func (r *recording) report(ask view.WriteReport, kept notes.Kept) (where string, err error) {
	all, err := kept.List(r.host.Open)
	if err != nil {
		return "", err
	}
	stem, _, _ := strings.Cut(r.host.Name(), ".")
	subject := fmt.Sprintf("%s-%.20s", ask.Incident.Kind.Name, ask.Incident.Number)
	name := unsafeInName.ReplaceAllString(strings.TrimLeft(stem, "-")+"-"+subject, "_")
	opts, extension := report.Options{Build: r.opts.Build, Notes: all, Breathe: r.opts.Breathe}, ".zip"
	if ask.Page {
		opts.Pack, extension = r.opts.PackPage, ".html"
	}
	return r.host.SaveReport(strings.TrimLeft(name, "-"), extension, func(out io.Writer, name string) error {
		events, err := r.openWithOptions()
		if err != nil {
			return err
		}
		opts.Name = name
		return cmp.Or(report.WriteIncident(out, events, ask.Incident, opts), events.Close())
	})
}
