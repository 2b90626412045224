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
	if err := edit.Clip(&clip, r, ClipOf(shot), edit.ClipOptions{Notes: opts.Notes, Scrubber: scrubber, Say: say}); err != nil {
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
	if len(v.Shots()) == 0 {
		return errors.New("the shot is not in the recording")
	}
	pellets := explain.PullOf(v.Shots(), v.Shots()[0])
	shot = cmp.Or(pellets.Pellet(shot.Pellet.Value), pellets[0])
	v.Select(shot)
	v.Do("f", "z")

	archive := zip.NewWriter(out)
	add := func(name string, write func(io.Writer) error) error {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		return write(w)
	}
	from, to := Around(shot)
	return cmp.Or(
		add("report.md", func(w io.Writer) error {
			return markdown(w, clipped.Session(), shot, pellets, v.Notes(), leftOut, opts)
		}),
		add("clip.hsr", func(w io.Writer) error { _, err := w.Write(clip.Bytes()); return err }),
		add("shot.png", func(w io.Writer) error { return PNG(w, v, image.Pt(1280, 720)) }),
		add("shot.gif", func(w io.Writer) error { return GIF(w, v, image.Pt(960, 540), from, to, gifFrames) }),
		archive.Close(),
	)
}

// markdown keeps all text from the recording in code blocks, where it cannot be a link, a mention or HTML.
func markdown(out io.Writer, s record.Session, shot *explain.Shot, pellets explain.Pull, notes []view.Note, leftOut []string, opts Options) error {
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

	title := "A shot"
	if shot.Disputed.Value {
		title = "A disputed shot"
	}
	text := fmt.Sprintf("## %s, with the cause `%s`\n\n%s\n![The shot in slow motion](shot.gif)\n\n", title, shot.Cause, fenced(pellets.Account(shot)))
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
