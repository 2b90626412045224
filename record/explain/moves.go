package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// This file keeps each side's recent moves, until the corrections that they explain have come.

// maxMoves bounds that memory for a game whose clock stands still.
const maxMoves = 4096

// stride is a move, with what was known when it was written.
type stride struct {
	record.Move
	from     record.Opt[geom.Vec] // where it started
	tick     float64              // the server's newest, on the line
	newLife  bool
	replayed bool // a correction came between its prediction and its acknowledgement
	// A push or a repeat explains one correction only.
	spent bool
}

func (s *stride) shift() geom.Vec { return s.Pos.Sub(s.from.Value) }

// trail is one side's moves.
type trail struct {
	strides   []stride
	end       record.Opt[geom.Vec] // where the next starts
	count     int                  // ever
	low, high geom.Vec             // the corners of the box around all of them
}

func (t *trail) across() float64 { return t.low.Dist(t.high) }

func (t *trail) newest() *stride {
	if len(t.strides) == 0 {
		return nil
	}
	return &t.strides[len(t.strides)-1]
}

// forget drops the moves that are held, since the next one does not follow from them.
func (t *trail) forget() { t.strides, t.end = nil, record.Opt[geom.Vec]{} }

// wraps reports whether an input starts the count again. One that is only a little lower came out of order.
func (t *trail) wraps(input int64) bool {
	newest := t.newest()
	return newest != nil && input < newest.Input && (input <= newest.Input/2 || input < t.strides[0].Input)
}

func (t *trail) add(m *record.Move, tick float64) {
	s := stride{Move: *m, from: t.end, tick: tick}
	if before := t.newest(); before != nil {
		s.newLife = livesDiffer(before.Life, m.Life)
	}
	for len(t.strides) > 0 && ((m.T-t.strides[0].T).Abs() > truth.MoveRecall+settleTime || len(t.strides) >= maxMoves) {
		t.strides = t.strides[1:]
	}
	t.count++
	if t.count == 1 {
		t.low, t.high = m.Pos, m.Pos
	}
	t.low = geom.Vec{X: min(t.low.X, m.Pos.X), Y: min(t.low.Y, m.Pos.Y), Z: min(t.low.Z, m.Pos.Z)}
	t.high = geom.Vec{X: max(t.high.X, m.Pos.X), Y: max(t.high.Y, m.Pos.Y), Z: max(t.high.Z, m.Pos.Z)}
	t.strides, t.end = append(t.strides, s), record.Some(m.Pos)
}

// prediction is one client's part of the Analyzer for moves and corrections.
type prediction struct {
	predicted, applied trail
	acknowledged       record.Opt[int64] // by the last correction that was diagnosed
	broken             string            // why moves since then are missing, or ""
	pending            []*Correction     // waiting for the server's next move
	replaysBadly       bool              // a correction had no other cause, and none since has shown the steps themselves to differ
	corrected          bool
	played             time.Duration // while it drew frames or predicted moves
	lastPlayed         record.Opt[time.Duration]
}

func (p *prediction) play(t time.Duration) {
	switch since := t - p.lastPlayed.Value; {
	case !p.lastPlayed.Set || since.Abs() >= staleFrame:
		p.lastPlayed = record.Some(t)
	case since > 0:
		p.played += since
		p.lastPlayed = record.Some(t)
	}
}

func (a *Analyzer) addMove(m *record.Move) {
	c := a.client(m.Client)
	side := &c.applied
	if m.Side == "client" {
		side = &c.predicted
		c.play(m.T)
	} else {
		a.timeInput(c, m)
	}
	if side.wraps(m.Input) {
		a.settleCorrections(c, m.T, true)
		side.forget()
		c.broken, c.acknowledged = "the inputs' numbers started again", record.Opt[int64]{}
	}
	side.add(m, a.truth.Newest())
	a.settleCorrections(c, m.T, false)
}

func (a *Analyzer) breakPrediction(c *client, why string) {
	a.settleCorrections(c, 0, true)
	c.predicted.forget()
	c.applied.forget()
	c.broken = why
}

func (a *Analyzer) addCorrection(e record.Correction) {
	c := a.client(e.Client)
	c.corrected = true
	if c.predicted.end.Set {
		c.predicted.end.Value = e.To
	}
	correction := &Correction{Correction: e, setup: a.setup}
	if newest := c.predicted.newest(); newest != nil {
		correction.newest = record.Some(newest.Input)
	}
	a.corrections = append(a.corrections, correction)
	c.pending = append(c.pending, correction)
	a.settleCorrections(c, e.T, false)
	a.retireCorrections(leastHeld)
}

// settleCorrections diagnoses, for good, those whose moves are all in or, with all, every one.
func (a *Analyzer) settleCorrections(c *client, now time.Duration, all bool) {
	for len(c.pending) > 0 {
		correction, newest := c.pending[0], c.applied.newest()
		complete := newest != nil && newest.Input > correction.Input
		if !all && !complete && (now-correction.T).Abs() < settleTime && len(c.pending) < maxMoves {
			return
		}
		a.diagnoseCorrection(c, &c.prediction, correction)
		c.pending = c.pending[1:]
	}
}

// Corrections returns those so far, in order, as if the recording ended here. More events may be added
// afterwards; a Correction once returned never changes. Of a clip it returns those within its range.
func (a *Analyzer) Corrections() []*Correction {
	provisional := map[*Correction]*Correction{}
	for _, c := range a.clients {
		if len(c.pending) == 0 {
			continue
		}
		trial := c.prediction
		trial.predicted.strides, trial.applied.strides = slices.Clone(trial.predicted.strides), slices.Clone(trial.applied.strides)
		for _, correction := range c.pending {
			provisional[correction] = new(*correction)
			a.diagnoseCorrection(c, &trial, provisional[correction])
		}
	}
	var all []*Correction
	for _, correction := range a.corrections {
		if a.clipHas(correction) {
			all = append(all, cmp.Or(provisional[correction], correction))
		}
	}
	return all
}

func (a *Analyzer) clipHas(c *Correction) bool {
	clip := a.setup.Clip.Value
	switch {
	case !a.setup.Clip.Set:
		return true
	case !clip.Shot.IsZero(), clip.Correction.Set && (c.Client != clip.Client || c.Input != clip.Correction.Value):
		return false
	}
	return c.T >= clip.From && c.T <= clip.To
}

// Corrections diagnoses every correction of a recording, in order.
func Corrections(r *record.Reader) ([]*Correction, error) {
	a := NewAnalyzer(r.Session(), nil)
	err := a.read(r)
	return a.Corrections(), err
}
