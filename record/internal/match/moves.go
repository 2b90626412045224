package match

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// Move is a move event, with what was known when it was written.
type Move struct {
	record.Move
	// Serial counts the moves of its trail, from 1, and so tells apart two of one input.
	Serial int
	// From is where it started: at the end of the move before, or where a correction since then put the player.
	From record.Opt[geom.Vec]
	// ServerTick is the newest that had been written, or -Inf.
	ServerTick float64
	// NewLife says that its life is not that of the move before.
	NewLife bool
	// AfterCorrection and AfterSnapshot, for a predicted move, say that one came since the move before.
	// The client then starts from what it replayed, and not from where that move ended.
	AfterCorrection, AfterSnapshot bool
}

// Step is how far it moved the player. It means nothing unless From is set.
func (m *Move) Step() geom.Vec { return m.Pos.Sub(m.From.Value) }

// Trail is one side's moves of one player.
type Trail struct {
	// Moves has the recent ones, as written. Each follows from the one before, unless it starts a replay.
	Moves []Move
	// Count is how many there have ever been, and Low and High are the corners of the box around them all.
	Count     int
	Low, High geom.Vec

	next Move // what is already known of the next: From, and what it comes after
}

// Break says that a client's next moves will not follow from those before.
type Break struct {
	Client *Client
	Reason BreakReason
}

// BreakReason is why. The zero value stands for no break.
type BreakReason int

// The reasons.
const (
	EventsLost BreakReason = 1 + iota
	InputsRestarted
)

// Newest returns the last move, or nil.
func (t *Trail) Newest() *Move {
	if len(t.Moves) == 0 {
		return nil
	}
	return &t.Moves[len(t.Moves)-1]
}

// Find returns the newest move of an input, or nil. It looks only a little way past moves that are out of order.
func (t *Trail) Find(input int64) *Move {
	const outOfOrder = 4
	lower := 0
	for i := len(t.Moves) - 1; i >= 0 && lower < outOfOrder; i-- {
		if t.Moves[i].Input == input {
			return &t.Moves[i]
		} else if t.Moves[i].Input < input {
			lower++
		}
	}
	return nil
}

func (t *Trail) forget() { t.Moves, t.next = nil, Move{} }

// restartsAt reports whether an input starts the count again. One that is only a little lower came out of order.
func (t *Trail) restartsAt(input int64) bool {
	newest := t.Newest()
	return newest != nil && input < newest.Input && (input <= newest.Input/2 || input < t.Moves[0].Input)
}

func (t *Trail) add(e *record.Move, serverTick float64) {
	t.Count++
	move := t.next
	move.Move, move.Serial, move.ServerTick = *e, t.Count, serverTick
	if before := t.Newest(); before != nil {
		move.NewLife = LivesDiffer(before.Life, e.Life)
	}
	for len(t.Moves) > 0 && ((e.T-t.Moves[0].T).Abs() > truth.MoveRecall+SettleTime || len(t.Moves) >= maxRecalled) {
		t.Moves = t.Moves[1:]
	}
	if t.Count == 1 {
		t.Low, t.High = e.Pos, e.Pos
	}
	t.Low = geom.Vec{X: min(t.Low.X, e.Pos.X), Y: min(t.Low.Y, e.Pos.Y), Z: min(t.Low.Z, e.Pos.Z)}
	t.High = geom.Vec{X: max(t.High.X, e.Pos.X), Y: max(t.High.Y, e.Pos.Y), Z: max(t.High.Z, e.Pos.Z)}
	t.Moves, t.next = append(t.Moves, move), Move{From: record.Some(e.Pos)}
}

func (f *Feed) addMove(e *record.Move) {
	c := f.client(e.Client)
	if e.Side == "replay" {
		c.Replayed.add(e, f.history.Newest())
		return
	}
	trail := &c.Applied
	if e.Side == "client" {
		trail = &c.Predicted
		c.play(e.T)
	}
	if trail.restartsAt(e.Input) {
		f.On.Break.call(Break{c, InputsRestarted})
		trail.forget()
		c.Replayed.forget()
	}
	trail.add(e, f.history.Newest())
	f.On.Move.call(trail.Newest())
}

func (f *Feed) addCorrection(e record.Correction) {
	c := f.client(e.Client)
	c.WritesCorrections = true
	c.Predicted.next.From.Value, c.Predicted.next.AfterCorrection = e.To, true
	f.On.Correction.call(e)
}
