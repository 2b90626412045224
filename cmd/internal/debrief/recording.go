package debrief

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/view"
)

// recording is one that is open in a debrief, whose lock guards the fields from opts on.
type recording struct {
	debrief  *Debrief
	host     Host
	stop     context.CancelFunc
	working  sync.WaitGroup
	isReport bool // it is a clip of one incident

	opts      Options // Aim and Place become nil once they have had their turn
	viewer    *view.Viewer
	notes     *noteKeeper
	builtIn   []edit.Note   // the notes inside the recording
	readTo    time.Duration // the time of the newest event
	loaded    bool
	readAll   bool // the recording is finished and undamaged, and has been read to its end
	reporting bool
}

func (d *Debrief) open(connect Connect, opts Options) (*recording, error) {
	ctx, stop := context.WithCancel(context.Background())
	host, err := connect(ctx)
	if err != nil {
		stop()
		return nil, err
	}
	r := &recording{debrief: d, host: host, stop: stop, opts: opts}
	if err := r.start(ctx); err != nil {
		return nil, errors.Join(err, r.close())
	}
	return r, nil
}

func (r *recording) start(ctx context.Context) error {
	source, err := r.host.Open()
	if err != nil {
		return err
	}
	source.AddByDesign(r.opts.ByDesign...)
	r.isReport = source.Session().Clip.Value.HasSubject()
	start, end, err := source.Span()
	if err != nil {
		return err
	}
	r.viewer = view.New(r.host.Name(), source, view.Progress{Start: start, End: end})
	r.notes = newNoteKeeper(r.debrief, r.viewer, r.host.Notes())
	if err := r.viewer.Project("best"); err != nil {
		return err
	}
	events, err := r.openWithOptions()
	if err == nil {
		opts := r.opts
		r.working.Go(func() { r.load(ctx, events, &opts) })
		r.working.Go(func() { r.notes.run(ctx) })
	}
	return err
}

func (r *recording) close() error {
	r.stop()
	r.working.Wait()
	if r.notes != nil {
		r.notes.giveUp(r.host.Name())
	}
	return r.host.Close()
}

func (r *recording) openWithOptions() (*record.Reader, error) {
	events, err := r.host.Open()
	if err != nil {
		return nil, err
	}
	events.AddByDesign(r.opts.ByDesign...)
	if r.opts.Level != nil {
		events.AddLevel(r.opts.Level)
	}
	return events, nil
}

func (r *recording) load(ctx context.Context, events *record.Reader, opts *Options) {
	defer func() { _ = events.Close() }() // only read
	due, news := time.Now().Add(pollEvery*5/4), true
	breathe := opts.breather()
	for count := 0; ctx.Err() == nil; count++ {
		e, err := events.Next()
		if err == nil {
			r.add(e)
			breathe()
			news = true
			if count%256 == 0 && time.Now().After(due) {
				due = r.showProgress(events, opts.Follow)
			}
			continue
		}

		p, growing := r.progress(events, opts.Follow)
		p.Done = p.Following || !growing
		if news || !growing {
			r.debrief.change(func() {
				r.readAll = !growing && len(p.Warnings) == 0 && !r.isCopy()
				r.update(p)
			})
		}
		if !growing {
			return
		}
		news = false
		time.Sleep(pollEvery / 4)
	}
}

// showProgress returns when to do so next. A long recording takes long to sum up and to draw, and a
// browser does that on the thread that reads. So the pause is long enough to leave most of the time to reading.
func (r *recording) showProgress(events *record.Reader, follow bool) (due time.Time) {
	p, _ := r.progress(events, follow)
	r.debrief.change(func() {
		start := time.Now()
		r.update(p)
		const pauseOverWork = 6
		due = time.Now().Add(max(2*pollEvery, pauseOverWork*(time.Since(start)+r.debrief.drawTime)))
	})
	return due
}

func (r *recording) add(e record.Event) {
	r.debrief.mu.Lock()
	defer r.debrief.mu.Unlock()
	r.viewer.Add(e)
	r.readTo = e.Time()
	if note, ok := notes.FromEvent(e); ok {
		r.builtIn = append(r.builtIn, note)
	}
}

// isCopy reports whether it is a trace or a pipe. Nothing in a trace says that it will not grow.
func (r *recording) isCopy() bool {
	copying, _ := r.host.Importing()
	return copying
}

func (r *recording) update(p view.Progress) {
	r.notes.update(r.builtIn, r.readAll)
	r.viewer.Update(p)
	r.loaded = r.loaded || p.Done
	if p.Done && r.opts.Aim != nil {
		r.debrief.err, r.opts.Aim = r.opts.Aim(r.viewer), nil
	}
	r.tryPlace()
}

// tryPlace shows the place that was asked for, unless it may still be to come.
func (r *recording) tryPlace() {
	place := r.opts.Place
	if place == nil || !r.loaded && place.At.Set && place.At.Value > r.readTo {
		return
	}
	err := r.viewer.Show(*place)
	if err != nil && r.loaded {
		r.viewer.Say("The address does not fit this recording: "+err.Error()+".", true)
	}
	if err == nil || r.loaded {
		r.opts.Place = nil
	}
}

// progress also reports whether more of the recording is to be expected.
func (r *recording) progress(events *record.Reader, follow bool) (p view.Progress, growing bool) {
	var err error
	p.Start, p.End, err = events.Span()
	copying, warnings := r.host.Importing()
	for _, w := range slices.Concat(warnings, events.Warnings()) {
		if w.Unfinished && (follow || copying) {
			growing = true
		} else {
			p.Warnings = append(p.Warnings, w.Text)
		}
	}
	if err = cmp.Or(err, events.Err()); err != nil {
		p.Warnings, growing = append(p.Warnings, "reading stopped at "+err.Error()), false
	}
	p.Following = growing && follow
	return p, growing
}
