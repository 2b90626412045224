// Package blackbox is the flight recorder. It keeps the last seconds of a game in memory, and saves them when something happens.
package blackbox

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// Options say what a Recorder keeps, and when it saves that.
type Options struct {
	Last     time.Duration
	On       Triggers
	MaxFiles int
	// Save stores a recording. It is called on another goroutine, for one file at a time, and told why in a few words.
	Save func(recording []byte, why string) error
	// Full is called once, when a trigger is first passed over because of MaxFiles.
	Full func()
}

// aftermath is how long a Recorder waits after a trigger, so that the file has what followed, and any trigger that comes meanwhile.
const aftermath = 2 * time.Second

// Recorder takes the events of one game. It is safe for concurrent use.
type Recorder struct {
	Options
	mu      sync.Mutex
	ring    *record.Ring
	watcher *watcher      // nil unless incidents are triggers
	now     time.Duration // of the last event
	pending *pending      // nil unless a file is due
	files   int
	ended   bool
	// saved gives the first error of the saves so far, once they are all over.
	saved func() error
}

// pending is the triggers that will make one file.
type pending struct {
	why         string // of the first
	count       int
	first, last time.Duration
	// timer saves the file if the game has stopped writing, as when it hangs.
	timer *time.Timer
}

// New starts on a game.
func New(s record.Session, opts Options) (*Recorder, error) {
	r := &Recorder{Options: opts, watcher: newWatcher(s, opts), saved: func() error { return nil }}
	r.Full = sync.OnceFunc(opts.Full)
	keep := opts.Last
	if r.watcher != nil {
		keep += settleTime + lookEvery
	}
	var err error
	r.ring, err = record.NewRing(s, keep, record.Lossless())
	return r, err
}

// Add takes the game's next event.
func (r *Recorder) Add(event record.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return
	}
	r.ring.Write(event)
	r.now = event.Time()
	if mark, isMark := event.(record.Mark); isMark && r.On.has(onMark) {
		r.trigger(fmt.Sprintf("the mark %.60q at %s", mark.Text, explain.Clock(mark.T)))
	}
	if r.watcher != nil {
		r.watcher.add(event, r.trigger)
	}
	// Triggers that keep coming must not push the first out of the ring.
	if p := r.pending; p != nil && ((r.now-p.last).Abs() >= aftermath || (r.now-p.first).Abs() >= r.Last/2) {
		r.save()
	}
}

// Signal is a trigger from outside the game.
func (r *Recorder) Signal() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended {
		r.trigger("a signal at " + explain.Clock(r.now))
	}
}

// End is for when the game has ended or died. It saves what is due, and returns how many files there are, and the first error of any.
func (r *Recorder) End() (files int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.watcher != nil {
		r.watcher.look(0, r.trigger)
	}
	r.ended = true
	if r.On.has(onEnd) {
		r.trigger("the end of the game at " + explain.Clock(r.now))
	}
	if r.pending != nil {
		r.save()
	}
	return r.files, cmp.Or(r.saved(), r.ring.Close())
}

func (r *Recorder) trigger(why string) {
	room := r.MaxFiles - r.files
	if r.On.has(onEnd) && !r.ended && r.MaxFiles > 1 {
		room-- // the last is for a crash
	}
	if r.pending == nil && room <= 0 {
		r.Full()
		return
	}
	if r.pending == nil {
		p := &pending{why: why, first: r.now}
		p.timer = time.AfterFunc(time.Hour, func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.pending == p {
				r.save()
			}
		})
		r.pending = p
	}
	r.pending.count++
	r.pending.last = r.now
	r.pending.timer.Reset(aftermath + time.Second)
}

// save takes what the ring holds now, and writes it while the game goes on.
func (r *Recorder) save() {
	p := r.pending
	p.timer.Stop()
	if p.count > 1 {
		p.why += fmt.Sprintf(", and %d more", p.count-1)
	}
	r.pending = nil
	r.files++
	if r.watcher != nil {
		r.watcher.savedAt = record.Some(r.now)
	}

	from, to := io.Pipe()
	go func() { _ = to.CloseWithError(r.ring.Save(to)) }() // it always returns nil
	recording := bufio.NewReader(from)
	_, _ = recording.Peek(1) // the ring has chosen its events by then, and any error comes again

	earlier, result := r.saved, make(chan error, 1)
	r.saved = sync.OnceValue(func() error { return <-result })
	go func() {
		file, err := io.ReadAll(recording)
		before := earlier()
		if err == nil {
			err = r.Save(file, p.why)
		}
		result <- cmp.Or(before, err)
	}()
}
