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
	"regexp"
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
}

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

	archive := zip.NewWriter(out)
	add := func(name string, write func(io.Writer) error) error {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		return write(w)
	}
	return cmp.Or(
		add("report.md", func(w io.Writer) error {
			return markdown(w, clipped.Session(), told, v.Notes(), leftOut, opts)
		}),
		add("clip.hsr", func(w io.Writer) error { _, err := w.Write(clip.Bytes()); return err }),
		add(told.noun+".png", func(w io.Writer) error { return PNG(w, v, image.Pt(1280, 720)) }),
		add(told.noun+".gif", func(w io.Writer) error { return GIF(w, v, image.Pt(960, 540), told.from, told.to, gifFrames) }),
		archive.Close(),
	)
}

// markdown keeps all text from the recording in code blocks, where it cannot be a link, a mention or HTML.
func markdown(out io.Writer, s record.Session, told story, notes []view.Note, leftOut []string, opts Options) error {
	var settings, remarks strings.Builder
	setting := func(name string, value any) {
		if text := fmt.Sprint(value); text != "" {
			fmt.Fprintf(&settings, "%-17s %.600s\n", explain.Printable(name), explain.Printable(text))
		}
	}
	setting("game", s.Game)
	setting("build", cmp.Or(s.Build, "not recorded"))
	setting("rules", s.Rules)
	setting("tick_rate", s.TickRate)
	for i, o := range []record.Opt[float64]{s.MaxRewindTicks, s.InterpTicks, s.Range} {
		if o.Set {
			setting([]string{"max_rewind_ticks", "interp_ticks", "range"}[i], o.Value)
		}
	}
	for name, value := range s.Extra.Fields {
		setting(name, value)
	}
	setting("reported with", opts.Build)
	for _, n := range notes {
		fmt.Fprintf(&remarks, "%s  %s\n", explain.Clock(n.T), explain.Printable(n.Text))
	}

	text := fmt.Sprintf("## %s, with the cause `%s`\n\n%s\n![The %s in slow motion](%[4]s.gif)\n\n", told.title, told.cause, fenced(told.account), told.noun)
	if remarks.Len() > 0 {
		text += "### Notes\n\n" + fenced(remarks.String()) + "\n"
	}
	if leftOut != nil {
		text += "### Left out\n\n" + fenced(strings.Join(leftOut, "\n")+"\n") + "\n"
	}
	text += "### Settings\n\n" + fenced(settings.String()) + "\n### Open it\n\n" + fenced("replay "+shellWord(opts.Name)+"\n")
	_, err := io.WriteString(out, text)
	return err
}

func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + fence + "\n"
}

var plainName = regexp.MustCompile(`^\w[\w.+-]*$`)

// shellWord returns a file's name if it means the same to every shell, and otherwise a stand-in.
func shellWord(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return "THIS-REPORT.zip"
}
