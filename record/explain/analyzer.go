package explain

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/truth"
)

const (
	answerTime = time.Second     // the server's ticks must go on this long for a shot to be unanswered
	settleTime = 2 * time.Second // how long after a verdict its ticks may still be written
	gapReach   = 5 * time.Second // how long after a shot a gap may have swallowed its verdict
)

// Analyzer diagnoses shots as a recording's events stream through it. Its
// memory grows only with the number of shots.
type Analyzer struct {
	session record.Session
	truth   truth.History
	clients map[record.ID]*client
	cases   map[shotKey]*evidence
	all     []*evidence // in firing order, but for verdicts written before their shots
	waiting []*evidence // judged, and waiting for the ticks around the verdict
	events  int

	lastTick record.Opt[time.Duration]
	onFrame  func(FrameStats)
	policy   *Policy
}

type shotKey struct{ client, shot record.ID }

// client is what one client last drew and received.
type client struct {
	frame    record.Frame
	hasFrame bool
	newest   record.Opt[float64] // of the snapshots used
	drawnOn  record.Opt[float64] // newest when the frame was drawn
	meter
}

// evidence is what is known of one shot. The events are let go once both are in and diagnosed.
type evidence struct {
	result   *Shot
	stale    bool // result is out of date
	order    int
	verdicts int
	again    record.Outcome // the last of several verdicts

	shot       *record.Shot
	frame      *record.Frame
	verdict    *record.Verdict
	drawnOn    record.Opt[float64]
	serverTick float64 // the newest tick written when the shot was
	gap        bool    // events were lost soon after the shot
}

// NewAnalyzer starts on a recording. If onFrame is not nil every frame is
// measured too, which Stats needs, and passed to it, each client's in order.
func NewAnalyzer(s record.Session, onFrame func(FrameStats)) *Analyzer {
	return &Analyzer{session: s, onFrame: onFrame, clients: map[record.ID]*client{}, cases: map[shotKey]*evidence{}}
}

// Shots diagnoses every shot of a recording, in firing order.
func Shots(r *record.Reader) ([]*Shot, error) {
	a := NewAnalyzer(r.Session(), nil)
	err := a.read(r)
	return a.Shots(), err
}

func (a *Analyzer) read(r *record.Reader) error {
	for e := range r.Events() {
		a.Add(e)
	}
	return r.Err()
}

// Add takes the next event, and keeps none of its memory.
func (a *Analyzer) Add(event record.Event) {
	a.events++
	switch e := event.(type) {
	case record.Tick:
		a.truth.Add(&e)
		a.lastTick = record.Some(e.T)
		a.settle(e.T)
	case record.Snapshot:
		if c := a.client(e.Client); e.Dropped == "" {
			tick := float64(e.Tick)
			if newest := c.newest.Or(tick); tick >= newest || tick < newest-truth.Ticks {
				c.newest = record.Some(tick)
			}
		}
	case record.Frame:
		c := a.client(e.Client)
		e.Entities = append(c.frame.Entities[:0], e.Entities...)
		c.frame, c.hasFrame, c.drawnOn = e, true, c.newest
		if a.onFrame != nil {
			a.measure(c)
		}
	case record.Shot:
		a.addShot(e)
	case record.Verdict:
		a.settle(e.T)
		a.addVerdict(e)
	case record.Gap:
		a.addGap(e)
	}
}

func (a *Analyzer) client(id record.ID) *client {
	c := a.clients[id]
	if c == nil {
		c = new(client)
		a.clients[id] = c
	}
	return c
}

func (a *Analyzer) open(key shotKey) *evidence {
	ev := new(evidence)
	a.cases[key], a.all = ev, append(a.all, ev)
	return ev
}

func (a *Analyzer) addShot(shot record.Shot) {
	key := shotKey{shot.Client, shot.Shot}
	ev := a.cases[key]
	if ev == nil || ev.shot != nil || ev.verdict == nil { // new, or a number used again
		ev = a.open(key)
	} else if !slices.Contains(a.waiting, ev) {
		a.waiting = append(a.waiting, ev)
	}
	ev.shot, ev.stale, ev.order, ev.serverTick = &shot, true, a.events, a.truth.Newest()
	if c := a.client(shot.Client); c.hasFrame {
		ev.frame, ev.drawnOn = new(c.frame), c.drawnOn
		ev.frame.Entities = slices.Clone(c.frame.Entities)
	}
}

func (a *Analyzer) addVerdict(v record.Verdict) {
	key := shotKey{v.Client, v.Shot}
	ev := a.cases[key]
	if ev == nil {
		ev = a.open(key)
		ev.order = a.events
	}
	if ev.verdicts++; ev.verdicts > 1 {
		if ev.again = v.Outcome; !ev.stale {
			ev.result = new(*ev.result)
			ev.result.duplicated(ev)
		}
		return
	}
	v.Rewound = slices.Clone(v.Rewound)
	ev.verdict, ev.stale = &v, true
	a.waiting = append(a.waiting, ev)
}

func (a *Analyzer) addGap(gap record.Gap) {
	a.truth.Break()
	for _, c := range a.clients {
		c.hasFrame, c.newest = false, record.Opt[float64]{}
	}
	for _, ev := range slices.Backward(a.all) {
		if ev.shot == nil || ev.verdicts > 0 {
			continue
		}
		if gap.T-ev.shot.T > gapReach {
			break
		}
		ev.gap, ev.stale = true, true
	}
}

// settle diagnoses, for good, the judged shots whose ticks are all in.
func (a *Analyzer) settle(now time.Duration) {
	a.waiting = slices.DeleteFunc(a.waiting, func(ev *evidence) bool {
		needed := float64(ev.verdict.Tick) + 2
		if ev.frame != nil && ev.frame.RenderTick < needed+truth.SearchTicks {
			needed = math.Max(needed, ev.frame.RenderTick)
		}
		if a.truth.Newest() < needed && (now-ev.verdict.T).Abs() < settleTime {
			return false
		}
		if ev.result, ev.stale = a.diagnose(ev), false; ev.shot != nil {
			ev.shot, ev.frame, ev.verdict = nil, nil, nil
		}
		return true
	})
}

// unanswered reports whether the server ran on long enough to have judged a shot.
func (a *Analyzer) unanswered(ev *evidence) bool {
	return !ev.gap && a.lastTick.Set && a.lastTick.Value-ev.shot.T >= answerTime
}

// Shots returns the shots so far, in firing order, as if the recording ended
// here. More events may be added afterwards; a Shot once returned never changes.
// Of a clip it returns the shots fired within its range.
func (a *Analyzer) Shots() []*Shot {
	shots := make([]*Shot, 0, len(a.all))
	for _, ev := range a.all {
		if ev.stale || ev.verdicts == 0 && ev.result.Cause != Unanswered && a.unanswered(ev) {
			ev.result, ev.stale = a.diagnose(ev), ev.verdicts > 0
		}
		if a.inClip(ev.result) {
			shots = append(shots, ev.result)
		}
	}
	slices.SortStableFunc(shots, func(a, b *Shot) int { return cmp.Compare(a.order, b.order) })
	return shots
}

func (a *Analyzer) inClip(s *Shot) bool {
	clip := a.session.Clip
	if !clip.Set {
		return true
	}
	if !clip.Value.Shot.IsZero() {
		return s.Client == clip.Value.Client && s.ID == clip.Value.Shot
	}
	return s.Time() >= clip.Value.From && s.Time() <= clip.Value.To
}
