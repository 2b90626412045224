// Package debrief runs the viewer on a file: it loads in the background, follows
// a recording that grows, keeps the notes and writes bug reports.
package debrief

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/report"
	"github.com/hindsight/hindsight/view/ui"
)

// Options say how to open a file.
type Options struct {
	Follow bool
	Level  *record.Mesh // unless nil, read as if it were in the recording
	// Aim is called once all that has been written is read, to choose what to show. An error ends the debrief.
	Aim func(*view.Viewer) error
}

// Debrief is a ui.Program.
type Debrief struct {
	// Wake fires when there is something new to show.
	Wake chan struct{}

	host    Host
	book    Notebook
	level   *record.Mesh
	source  *record.Reader
	stop    context.CancelFunc
	working sync.WaitGroup

	mu        sync.Mutex
	viewer    *view.Viewer
	lastFrame time.Time   // zero unless it was playing
	builtIn   []edit.Note // the notes inside the recording
	reporting bool
	err       error
}

// Open starts on a file. The first picture can be drawn at once.
func Open(path string, opts Options) (*Debrief, error) {
	return Start(func(ctx context.Context) (Host, error) { return openDesktop(ctx, path, opts.Follow) }, opts)
}

// Start is Open for any host. The context that connect gets ends with the debrief.
func Start(connect func(context.Context) (Host, error), opts Options) (*Debrief, error) {
	ctx, stop := context.WithCancel(context.Background())
	host, err := connect(ctx)
	if err != nil {
		stop()
		return nil, err
	}
	d := &Debrief{Wake: make(chan struct{}, 1), host: host, level: opts.Level, stop: stop}
	if err := d.open(ctx, opts); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Debrief) open(ctx context.Context, opts Options) (err error) {
	if d.source, err = d.host.Open(); err != nil {
		return err
	}
	start, end, err := d.source.Span()
	if err != nil {
		return err
	}
	d.viewer = view.New(d.host.Name(), d.source, view.Progress{Start: start, End: end})
	d.book = d.host.Notes()
	if warning, err := ShowNotes(d.viewer, d.book); err != nil {
		d.viewer.Say(err.Error(), true)
	} else if warning != "" {
		d.viewer.Say("Warning: "+warning, true)
	}
	events, err := d.openWithLevel()
	if err == nil {
		d.working.Go(func() { d.load(ctx, events, opts) })
	}
	return err
}

func (d *Debrief) openWithLevel() (*record.Reader, error) {
	r, err := d.host.Open()
	if err == nil && d.level != nil {
		r.AddLevel(d.level)
	}
	return r, err
}

// ShowNotes gives a viewer the notes kept beside its recording, if there are any.
func ShowNotes(v *view.Viewer, book Notebook) (warning string, err error) {
	kept, warning, err := book.Read()
	if kept != nil {
		v.SetNotes(convert[view.Note](kept))
	}
	return warning, err
}

func (d *Debrief) saveNotes(changed []view.Note) {
	all, err := d.book.Save(convert[edit.Note](changed), d.builtIn)
	if err != nil {
		d.viewer.Say("The notes are not saved, and will last only until you quit: "+err.Error(), true)
		return
	}
	d.viewer.SetNotes(convert[view.Note](all))
}

func convert[To, From view.Note | edit.Note](list []From) []To {
	converted := make([]To, len(list))
	for i, n := range list {
		converted[i] = To(n)
	}
	return converted
}

// Close stops loading, waits for any report, and returns what ended the debrief, if anything did.
func (d *Debrief) Close() error {
	d.stop()
	d.working.Wait()
	return cmp.Or(d.err, d.host.Close())
}

// change runs f on the viewer from the background, and asks for a frame.
func (d *Debrief) change(f func()) {
	d.mu.Lock()
	f()
	d.mu.Unlock()
	select {
	case d.Wake <- struct{}{}:
	default:
	}
}

func (d *Debrief) load(ctx context.Context, r *record.Reader, opts Options) {
	defer func() { _ = r.Close() }() // only read
	shown, news := time.Now().Add(-pollEvery*3/4), true
	for count := 0; ctx.Err() == nil; count++ {
		e, err := r.Next()
		if err == nil {
			d.mu.Lock()
			d.viewer.Add(e)
			if note, ok := e.(record.Custom); ok && note.Name == "note" {
				d.builtIn = append(d.builtIn, edit.Note{T: note.T, Text: note.Extra.Get("text")})
			}
			d.mu.Unlock()
			if news = true; count%256 == 0 && time.Since(shown) > 2*pollEvery {
				p, _ := d.progress(r, opts)
				d.change(func() { d.viewer.Update(p) })
				shown = time.Now()
			}
			continue
		}

		p, growing := d.progress(r, opts)
		if p.Done = p.Following || !growing; news || !growing {
			d.change(func() {
				if d.viewer.Update(p); p.Done && opts.Aim != nil {
					d.err, opts.Aim = opts.Aim(d.viewer), nil
				}
			})
		}
		if !growing {
			return
		}
		news = false
		time.Sleep(pollEvery / 4)
	}
}

// progress also reports whether more of the recording is to be expected.
func (d *Debrief) progress(r *record.Reader, opts Options) (p view.Progress, growing bool) {
	var err error
	p.Start, p.End, err = r.Span()
	copying, warnings := d.host.Importing()
	for _, w := range slices.Concat(warnings, r.Warnings()) {
		if w.Unfinished && (opts.Follow || copying) {
			growing = true
		} else {
			p.Warnings = append(p.Warnings, w.Text)
		}
	}
	if err = cmp.Or(err, r.Err()); err != nil {
		p.Warnings, growing = append(p.Warnings, "reading stopped at "+err.Error()), false
	}
	p.Following = growing && opts.Follow
	return p, growing
}

// Frame implements ui.Program.
func (d *Debrief) Frame(now time.Time, size ui.Point, events []ui.Event) (picture ui.Picture) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range events {
		for _, effect := range d.viewer.Handle(e) {
			switch effect := effect.(type) {
			case view.Quit:
				picture.Quit = true
			case view.SaveNotes:
				d.saveNotes(effect.Notes)
			case view.WriteReport:
				if d.reporting {
					d.viewer.Say("Still writing the last report…", false)
					continue
				}
				d.reporting = true
				d.viewer.Say("Writing the report…", false)
				d.working.Go(func() { d.report(effect) })
			}
		}
	}
	picture.Animating = d.viewer.Advance(now.Sub(cmp.Or(d.lastFrame, now)))
	if d.lastFrame = (time.Time{}); picture.Animating {
		d.lastFrame = now
	}
	picture.List, picture.Quit = d.viewer.Draw(size), picture.Quit || d.err != nil
	return picture
}

var unsafeInName = regexp.MustCompile(`[^\w-]+`)

func (d *Debrief) report(ask view.WriteReport) {
	stem, _, _ := strings.Cut(d.host.Name(), ".")
	var subject string
	if ask.Correction != nil {
		subject = fmt.Sprint("correction-", ask.Correction.Input)
	} else {
		subject = fmt.Sprintf("shot-%.20s", ask.Shot.Number())
	}
	name := unsafeInName.ReplaceAllString(strings.TrimLeft(stem, "-")+"-"+subject, "_")
	path, err := d.host.SaveReport(strings.TrimLeft(name, "-"), func(out io.Writer, name string) error {
		r, err := d.openWithLevel()
		if err != nil {
			return err
		}
		opts := report.Options{Name: name, Build: cli.Build(), Notes: convert[edit.Note](ask.Notes)}
		if ask.Correction != nil {
			return cmp.Or(report.WriteCorrection(out, r, ask.Correction, opts), r.Close())
		}
		return cmp.Or(report.Write(out, r, ask.Shot, opts), r.Close())
	})
	d.change(func() {
		if d.reporting = false; err != nil {
			d.viewer.Say("No report: "+err.Error(), true)
		} else {
			d.viewer.Say("Wrote "+path, false)
		}
	})
}
