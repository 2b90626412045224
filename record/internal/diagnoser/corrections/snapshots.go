package corrections

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/histogram"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
)

// snapshotCheck compares one client's snapshots with the server's ticks.
type snapshotCheck struct {
	received int
	// compared counts the snapshots in which the player could be compared, and ownWrong those that had them out of place at all.
	compared, ownWrong int
	// sampled counts the snapshots in which everyone was compared, and wrong those with an error that can be seen.
	sampled, wrong int
	errors         histogram.Histogram // the largest of each of those
	size           float64             // of the last body that was out of place
	from, to       time.Duration
}

// sampleEvery spares the time of comparing every entity of every snapshot.
const sampleEvery = 4

func (s *snapshotCheck) add(m *match.Match, c *match.Client, player figure, e *record.Snapshot) {
	snapshot := &c.Snapshots[len(c.Snapshots)-1]
	if off := ownError(m, c, player.id, snapshot); off.Set {
		s.compared++
		if off.Value > max(player.slack, m.Tolerance.Value/2) {
			s.ownWrong++
		}
	}
	s.received++
	moment := m.Truth.At(snapshot.Tick)
	if s.received%sampleEvery != 0 && s.wrong == 0 && s.ownWrong == 0 || !moment.IsRecorded() {
		return
	}
	s.sampled++
	worst := 0.0
	for i := range e.Entities {
		row := &e.Entities[i]
		b := moment.Body(row.ID)
		// What cannot be hit, such as a corpse or a rocket, is often sent as where it started and how it moves.
		if b == nil || row.Pos == b.Pos || b.Ignored || b.Blocks || row.Ignored || b.Count() == 0 || row.Tick.Set || match.LivesDiffer(row.Life, b.Life) || row.Part() != "" {
			continue
		}
		visible := max(m.Tolerance.Value, float64(noticeable*b.Size()))
		if off := row.Pos.Dist(b.Pos); off > max(visible, worst) && !isOfAnotherTick(m, b.ID, row.Pos, snapshot.Tick, off) {
			worst, s.size = off, b.Size()
		}
	}
	if worst == 0 {
		return
	}
	s.wrong++
	s.errors.Add(worst)
	s.to = e.T
	if s.wrong == 1 {
		s.from = e.T
	}
}

// noticeable is the share of a body's size that a player could see.
const noticeable = 0.05

// isOfAnotherTick reports whether a position that is off by some distance is just what a recorded tick nearby has.
// A game may number its snapshots otherwise than its ticks, or leave a pose as it was last sent.
func isOfAnotherTick(m *match.Match, id record.ID, pos geom.Vec, tick, off float64) bool {
	return slices.ContainsFunc(m.Truth.Visits(id, pos, tick, off/50), func(offset float64) bool {
		then := m.Truth.At(math.Round(tick + offset))
		there, _, _ := then.Pos(id)
		return math.Abs(offset) <= m.TickRate/2 && there.Dist(pos) <= off/50
	})
}

// ownError returns how far a snapshot has the player from the server's own record. It is absent if either lacks them.
func ownError(m *match.Match, c *match.Client, id record.ID, s *match.Snapshot) record.Opt[float64] {
	moment := m.Truth.At(s.Tick)
	received, inSnapshot := s.Pos(id)
	pos, _, inTick := moment.Pos(id)
	if !inSnapshot || !inTick || !moment.IsRecorded() {
		return record.Opt[float64]{}
	}
	off := received.Dist(pos)
	// A player's own state is often sent as of their last input, and not as of the tick.
	isAMove := func(move match.Move) bool {
		return math.Abs(move.ServerTick-s.Tick) <= m.TickRate/10 && move.Pos.Dist(received) <= off/50
	}
	if off > 0 && (slices.ContainsFunc(c.Applied.Moves, isAMove) || isOfAnotherTick(m, id, received, s.Tick, off)) {
		off = 0
	}
	return match.Finite(off)
}

func (s *snapshotCheck) ownAreOftenWrong() bool {
	return s.ownWrong >= diagnoser.LeastRecurring && 50*s.ownWrong >= s.compared
}

func (s *snapshotCheck) areOftenWrong() bool {
	return s.wrong >= diagnoser.LeastRecurring && 100*s.wrong >= s.sampled
}

// areFarOff reports whether the errors are large enough to matter, even if they have made no correction.
func (s *snapshotCheck) areFarOff(player figure) bool {
	return s.errors.Percentiles().P50 >= float64(3*noticeable*cmp.Or(player.size, s.size))
}

// text words the finding.
func (s *snapshotCheck) text(units string) string {
	return fmt.Sprintf("%d of %d snapshots have an entity elsewhere than the server's own tick has it, typically by %s",
		s.wrong, s.sampled, words.Distance(s.errors.Percentiles().P50, units))
}
