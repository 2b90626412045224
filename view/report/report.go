// Package report makes what goes on a ticket: pictures of the viewer, and the zip of one shot.
package report

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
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
}

// Contents is a report before it is packed. Any of its text may come from the recording.
type Contents struct {
	Name, Title string
	Account     string // as replay explain prints it
	Sections    []Section
	Clip, PNG   []byte
	Place       view.Place // of the picture
}

// Section is some lines of plain text under a heading.
type Section struct{ Title, Text string }

const gifFrames = 48

// ClipOf returns the part of a recording that is about one shot.
func ClipOf(s *explain.Shot) record.Clip {
	return record.Clip{From: s.Time() - time.Second, To: s.Time() + time.Second, Client: s.Client, Shot: s.ID}
}

// Write makes the zip of one shot of a seekable recording: its clip, a PNG, a
// slow-motion GIF, and Markdown to paste. All are made from the clip, after it
// has been scrubbed of secrets, addresses and paths.
func Write(out io.Writer, r *record.Reader, shot *explain.Shot, opts Options) error {
	return write(out, r, ClipOf(shot), opts, func(v *view.Viewer) (story, error) {
		if len(v.Shots()) == 0 {
			return story{}, errors.New("the shot is not in the recording")
		}
		pellets := explain.PullOf(v.Shots(), v.Shots()[0])
		clipped := cmp.Or(pellets.Pellet(shot.Pellet.Value), pellets[0])
		v.Select(clipped)
		told := story{noun: "shot", title: "A shot", cause: clipped.Cause, account: pellets.Account(clipped)}
		if clipped.Disputed.Value {
			told.title = "A disputed shot"
		}
		told.from, told.to = Around(clipped)
		return told, nil
	})
}

// ClipOfCorrection returns the part of a recording that is about one correction.
func ClipOfCorrection(c *explain.Correction) record.Clip {
	return record.Clip{From: c.T, To: c.T + time.Millisecond, Client: c.Client, Correction: record.Some(c.Input)}
}

// WriteCorrection is Write for a correction.
func WriteCorrection(out io.Writer, r *record.Reader, correction *explain.Correction, opts Options) error {
	return write(out, r, ClipOfCorrection(correction), opts, func(v *view.Viewer) (story, error) {
		if len(v.Corrections()) == 0 {
			return story{}, errors.New("the correction is not in the recording")
		}
		clipped := v.Corrections()[0]
		v.SelectCorrection(clipped)
		told := story{noun: "correction", title: "A correction", cause: clipped.Cause, account: clipped.Account()}
		told.from, told.to = AroundCorrection(clipped)
		return told, nil
	})
}

// story is what a report tells of its subject.
type story struct {
	noun, title, account string
	cause                explain.Cause
	from, to             time.Duration // of the GIF
}

// write makes a report. aim turns a viewer of the clip to the subject.
func write(out io.Writer, r *record.Reader, part record.Clip, opts Options, aim func(*view.Viewer) (story, error)) error {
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
	if err := edit.Clip(&clip, r, part, edit.ClipOptions{Notes: opts.Notes, Scrubber: scrubber, Say: say}); err != nil {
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
	told, err := aim(v)
	if err != nil {
		return err
	}
	if err := v.Project("best"); err != nil {
		return err
	}
	v.Do("f", "z")

	var picture bytes.Buffer
	if err := PNG(&picture, v, image.Pt(1280, 720)); err != nil {
		return err
	}
	c := &Contents{
		Name: opts.Name, Title: fmt.Sprintf("%s, with the cause %s", told.title, told.cause), Account: told.account,
		Sections: sections(clipped.Session(), v.Notes(), leftOut, opts.Build), Clip: clip.Bytes(), PNG: picture.Bytes(), Place: v.Place(),
	}
	if opts.Pack != nil {
		return opts.Pack(out, c)
	}
	return writeZip(out, c, told, v)
}

func writeZip(out io.Writer, c *Contents, told story, v *view.Viewer) error {
	archive := zip.NewWriter(out)
	add := func(name string, write func(io.Writer) error) error {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		return write(w)
	}
	return cmp.Or(
		add("report.md", func(w io.Writer) error { return markdown(w, c, told) }),
		add("clip.hsr", func(w io.Writer) error { _, err := w.Write(c.Clip); return err }),
		add(told.noun+".png", func(w io.Writer) error { _, err := w.Write(c.PNG); return err }),
		add(told.noun+".gif", func(w io.Writer) error { return GIF(w, v, image.Pt(960, 540), told.from, told.to, gifFrames) }),
		archive.Close(),
	)
}
