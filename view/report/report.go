// Package report makes what goes on a ticket: pictures of the viewer, and the zip of one incident.
package report

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"io"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/raster"
	"github.com/hindsight/hindsight/view/ui"
)

// Options are the extras of a report.
type Options struct {
	Name      string      // of the zip, with no folder, for the command that opens it
	Build     string      // of Hindsight
	Notes     []edit.Note // unless nil, in place of the recording's own
	Anonymize bool
	Keep      []string // the fields and types of event that Anonymize leaves in
	// Say, unless nil, is told in a sentence of each thing that was left out on purpose.
	Say func(string)
	// Pack, unless nil, writes the report in another form than the zip.
	Pack func(io.Writer, *Contents) error
	// Breathe, unless nil, is called between pictures, for a program that has only one thread to let others run.
	Breathe func()
}

// Contents is a report before it is packed. Any of its text may come from the recording.
type Contents struct {
	Name, Title string
	Account     string // as replay explain prints it, but with the players named
	Sections    []Section
	Clip, PNG   []byte
	Place       view.Place // of the picture
	// Viewer has the clip open, as in the picture.
	Viewer *view.Viewer
}

// Section is some lines of plain text under a heading.
type Section struct{ Title, Text string }

const gifFrames = 48

// ClipOf returns the part of a recording that is about one shot.
func ClipOf(s *explain.Shot) record.Clip { return s.Incident().Clip() }

// ClipOfCorrection returns the part of a recording that is about one correction.
func ClipOfCorrection(c *explain.Correction) record.Clip { return c.Incident().Clip() }

// Write is WriteIncident for a shot.
func Write(out io.Writer, r *record.Reader, shot *explain.Shot, opts Options) error {
	return WriteIncident(out, r, shot.Incident(), opts)
}

// WriteCorrection is WriteIncident for a correction.
func WriteCorrection(out io.Writer, r *record.Reader, correction *explain.Correction, opts Options) error {
	return WriteIncident(out, r, correction.Incident(), opts)
}

// WriteIncident makes the zip of one incident of a seekable recording: its clip, a PNG,
// a slow-motion GIF, and Markdown to paste. All are made from the clip, after it
// has been scrubbed of secrets, addresses and paths. It writes nothing if the clip would tell another story.
func WriteIncident(out io.Writer, r *record.Reader, in *incident.Incident, opts Options) error {
	var clip bytes.Buffer
	scrubber := &edit.Scrubber{Anonymize: opts.Anonymize, Keep: opts.Keep, Game: edit.RedactorFor(r.Session())}
	if s := r.Session(); scrubber.Game == nil && !opts.Anonymize { // a bundled game in one process has no secret
		scrubber.KeepOpaque = strings.HasPrefix(s.Rules, "hindsight-sim/") && s.Side == ""
	}
	var leftOut []string
	say := func(what string) {
		leftOut = append(leftOut, what)
		if opts.Say != nil {
			opts.Say(what)
		}
	}
	if err := edit.ClipIncident(&clip, r, in, edit.ClipOptions{Notes: opts.Notes, Scrubber: scrubber, Say: say}); err != nil {
		return err
	}
	for _, what := range scrubber.LeftOut() {
		if opts.Say != nil {
			opts.Say(what)
		}
	}
	if opts.Anonymize {
		leftOut = append(leftOut, "names, and all that diagnosis and the viewer do not need")
	}
	clipped, err := record.NewReader(bytes.NewReader(clip.Bytes()), "clip.hsr")
	if err != nil {
		return err
	}
	v, err := view.Load("clip.hsr", clipped)
	if err != nil {
		return err
	}
	subject := findInClip(v, in)
	if subject == nil {
		return fmt.Errorf("the %s is not in the recording", in.Kind.Name)
	}
	v.SelectIncident(subject)
	if err := v.Project("best"); err != nil {
		return err
	}
	v.Do("f", "z")

	var still bytes.Buffer
	if err := png.Encode(&still, raster.Paletted(picture(v, image.Pt(1280, 720)))); err != nil {
		return err
	}
	c := &Contents{
		Name: opts.Name, Title: titleOf(subject) + causeLead(subject) + string(subject.Cause), Account: accountOf(v),
		Sections: sections(clipped.Session(), v.Notes(), leftOut, opts.Build), Clip: clip.Bytes(), PNG: still.Bytes(), Place: v.Place(), Viewer: v,
	}
	if opts.Pack != nil {
		return opts.Pack(out, c)
	}
	return writeZip(out, c, subject, opts.Breathe)
}

// accountOf returns what the button "Copy text" gives.
func accountOf(v *view.Viewer) string {
	return v.Handle(ui.Event{Action: ui.Command, Key: "y"})[0].(view.Copy).Text
}

// findInClip returns an incident as the viewer of its clip has diagnosed it, or nil. The clip
// also lists the other pellets of a shot, and may list another incident that has the same number.
func findInClip(v *view.Viewer, in *incident.Incident) *incident.Incident {
	var found *incident.Incident
	for _, listed := range v.Incidents(in.Kind) {
		if listed.T != in.T || pelletOf(listed) != pelletOf(in) {
			continue
		}
		if listed.Standing() == in.Standing() {
			return listed
		}
		found = listed
	}
	return found
}

func pelletOf(in *incident.Incident) record.Opt[int64] {
	if shot, ok := in.Facts.(*explain.Shot); ok {
		return shot.Pellet
	}
	return record.Opt[int64]{}
}

func writeZip(out io.Writer, c *Contents, in *incident.Incident, breathe func()) error {
	archive := zip.NewWriter(out)
	add := func(name string, write func(io.Writer) error) error {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		return write(w)
	}
	return cmp.Or(
		add("report.md", func(w io.Writer) error { return markdown(w, c, in) }),
		add("clip.hsr", func(w io.Writer) error { _, err := w.Write(c.Clip); return err }),
		add(in.Kind.Name+".png", func(w io.Writer) error { _, err := w.Write(c.PNG); return err }),
		add(in.Kind.Name+".gif", func(w io.Writer) error {
			return writeGIF(w, c.Viewer, image.Pt(960, 540), timesOf(in), breathe)
		}),
		archive.Close(),
	)
}
