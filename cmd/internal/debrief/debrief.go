// Package debrief runs the viewer on a recording: it loads in the background, follows one
// that grows, keeps the notes, writes bug reports, and goes on to another.
package debrief

import (
	"cmp"
	"io"
	"sync"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/report"
	"github.com/hindsight/hindsight/view/ui"
)

// Options say how to open the first recording.
type Options struct {
	Follow bool
	// Level, unless nil, is read as if it were in the recording. LevelPath is the file that it came from.
	Level     *record.Mesh
	LevelPath string
	LevelAxes string // as --level-axes named them
	// ByDesign adds to the "by_design" of the recording's session.
	ByDesign []string
	// Aim is called once all that has been written is read, to choose what to show. An error ends the debrief.
	Aim func(*view.Viewer) error
	// Place, unless nil, is shown as soon as it has been read. If it is not there, the viewer says so.
	Place *view.Place

	// Build is that of Hindsight, for reports.
	Build string
	// PackPage writes a report as a web page. Only a host whose viewer is in a page needs it.
	PackPage func(io.Writer, *report.Contents) error
	// Breathe, unless nil, is called often during long work, for a host that has only one thread to let others run.
	Breathe func()
}

// breather returns a function to call after each event read. Only some of its calls reach Breathe, which may look at a clock.
func (o *Options) breather() func() {
	count := 0
	return func() {
		if count++; count%32 == 0 && o.Breathe != nil {
			o.Breathe()
		}
	}
}

// Debrief is a ui.Program.
type Debrief struct {
	// Wake fires when there is something new to show.
	Wake chan struct{}

	leaving sync.WaitGroup // the recordings before this one

	mu        sync.Mutex // guards the rest, and the viewers
	current   *recording
	density   float64
	lastFrame time.Time     // zero unless it was playing
	drawTime  time.Duration // of the last frame
	err       error
	unsaved   []string // the notes that closed recordings could not save
}

// Start starts on a host's recording. The first picture can be drawn at once.
func Start(connect Connect, opts Options) (*Debrief, error) {
	d := &Debrief{Wake: make(chan struct{}, 1), density: 1}
	var err error
	d.current, err = d.open(connect, opts)
	if err != nil {
		return nil, err
	}
	return d, nil
}

// Close stops loading, waits for any report and any save of notes, and returns what ended the debrief, if anything did.
func (d *Debrief) Close() error {
	d.mu.Lock()
	current := d.current
	d.mu.Unlock()
	closed := current.close()
	d.leaving.Wait()
	return cmp.Or(d.err, closed)
}

// change runs f on a viewer from the background, and asks for a frame.
func (d *Debrief) change(f func()) {
	d.mu.Lock()
	f()
	d.mu.Unlock()
	select {
	case d.Wake <- struct{}{}:
	default:
	}
}

// SetDensity implements ui.Dense.
func (d *Debrief) SetDensity(pixels float64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.density = pixels
}

// Frame implements ui.Program.
func (d *Debrief) Frame(now time.Time, size ui.Point, events []ui.Event) ui.Picture {
	return d.Step(now, events, func(v *view.Viewer) *ui.List { return v.Draw(size) })
}

// Step takes the input since the last frame, lets time pass, and has draw make the picture.
func (d *Debrief) Step(now time.Time, events []ui.Event, draw func(*view.Viewer) *ui.List) (picture ui.Picture) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range events {
		for _, effect := range d.current.viewer.Handle(e) {
			d.carryOut(effect, &picture)
		}
	}
	v := d.current.viewer
	picture.Animating = v.Advance(now.Sub(cmp.Or(d.lastFrame, now)))
	d.lastFrame = time.Time{}
	if picture.Animating {
		d.lastFrame = now
	}
	v.SetDensity(d.density)
	start := time.Now()
	picture.List, picture.Quit = draw(v), picture.Quit || d.err != nil
	d.drawTime = time.Since(start)
	return picture
}

func (d *Debrief) carryOut(effect view.Effect, picture *ui.Picture) {
	r := d.current
	switch effect := effect.(type) {
	case view.Quit:
		picture.Quit = true
	case view.SaveNotes:
		r.notes.take(effect.Notes)
	case view.WriteReport:
		r.startReport(effect)
	case view.Copy:
		picture.Copy = effect.Text
		r.viewer.Say("Copied the explanation.", false)
	case view.CopyPlace:
		text, what := r.host.WayTo(effect.Place, r.isReport)
		picture.Copy = text
		r.viewer.Say("Copied the "+what+": "+text, false)
	case view.Open:
		if err := d.find(effect.Name); err != nil {
			r.viewer.Say(err.Error(), true)
		} else if d.current != r {
			picture.Title = Title(d.current.host.Name())
		}
	}
}

// Title is what to call the window of a recording.
func Title(name string) string { return "Hindsight: " + name }

// find lists a folder, or goes on to another recording. If that cannot be opened, this one stays.
func (d *Debrief) find(name string) error {
	old := d.current
	found, err := old.host.Find(name)
	if found.Names != nil {
		old.viewer.Offer(found.Folder, found.Names)
	}
	if found.Recording == nil {
		return err
	}
	next, err := d.open(found.Recording, Options{Build: old.opts.Build, Breathe: old.opts.Breathe})
	if err != nil {
		return err
	}
	d.current = next
	d.leaving.Go(func() { _ = old.close() }) // only read
	return nil
}

// Status is what a host may want to show beside the picture.
type Status struct {
	// Place is absent until the one that was asked for has been reached.
	Place    record.Opt[view.Place]
	Loaded   bool
	HasNotes bool
	// Saving says that some edit of the notes is not saved yet, and SaveFailed that a save of it has failed.
	Saving, SaveFailed bool
}

// Status returns that of the last frame.
func (d *Debrief) Status() Status {
	d.mu.Lock()
	defer d.mu.Unlock()
	r := d.current
	return Status{
		Place:  record.Opt[view.Place]{Value: r.viewer.Place(), Set: r.opts.Place == nil},
		Loaded: r.loaded, HasNotes: r.notes.edited || len(r.viewer.Notes()) > 0,
		Saving: len(r.notes.unsaved) > 0, SaveFailed: r.notes.failed,
	}
}

// Show goes to a place, as soon as that has been read.
func (d *Debrief) Show(place view.Place) {
	d.change(func() {
		d.current.opts.Place = &place
		d.current.tryPlace()
	})
}
