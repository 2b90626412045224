package explain

import (
	"math"
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// leftover is the share of a step that may be left over when another is said to reverse it.
const leftover = 0.02

// walk starts from the client's test and swaps in one of the server's values at a time.
func (q *diagnosis) walk() {
	if !q.Seen.Known() || q.verdict == nil || q.Verdict == record.Refused || q.server.Set && !q.Tested.Known() {
		return
	}
	pose, margin := *q.Seen.Entity, q.Seen.Margin
	q.Steps = make([]Step, 0, 6)
	add := func(s Step, ray geom.Ray) {
		if s.Margin = test(ray, &pose).Margin; !geom.Finite(s.Margin) {
			s.Margin = margin
		}
		s.Change, margin = s.Margin-margin, s.Margin
		q.Steps = append(q.Steps, s)
	}

	// A step from a pose that is not known takes in the steps before it, and so names no one cause.
	skipped := false
	move := func(cause Cause, to string, pos geom.Vec, known bool) {
		if !known {
			skipped = true
			return
		}
		s := Step{Cause: cause, To: to, shift: pos.Sub(pose.Pos), moved: pos.Dist(pose.Pos)}
		if skipped {
			s.Cause, skipped = NoEvidence, false
		}
		pose.Pos = pos
		add(s, q.Seen.Ray)
	}
	toTruth := func(cause Cause, tick record.Opt[float64], role string) {
		pos, known := q.truePos(tick)
		move(cause, "truth at the tick "+role+", "+ticks(tick.Value), pos, known)
	}
	toTruth(ClientView, q.DrawnTick, "drawn")
	toTruth(ShotStamp, q.ClaimedTick, "claimed")
	if q.clamped() {
		toTruth(Clamped, q.UsedTick, "used")
	} else {
		toTruth(RewindTime, q.UsedTick, "used")
	}
	if tested := q.Tested.Entity; tested != nil {
		move(History, "pose tested", tested.Pos, true)
		pose = *tested
		add(Step{Cause: Hitbox, To: "shape tested", moved: reshaped(q.Seen.Entity, tested)}, q.Seen.Ray)
	}
	along := q.Seen.Along
	add(Step{Cause: Ray, To: "ray tested", moved: max(q.Seen.Ray.At(along).Dist(q.Tested.Ray.At(along)),
		q.Seen.Ray.Origin.Dist(q.Tested.Ray.Origin))}, q.Tested.Ray)

	for i := range q.Steps {
		q.annotate(&q.Steps[i])
	}
	q.cancel()
}

func (q *diagnosis) truePos(tick record.Opt[float64]) (geom.Vec, bool) {
	m := q.truth.At(tick.Or(math.NaN()))
	if pos, _, ok := m.Pos(q.Target); ok {
		return pos, true
	}
	if e := record.Find(q.session.Scenery, q.Target); e != nil {
		return e.Pos, tick.Set
	}
	return geom.Vec{}, false
}

// clamped reports whether the claim was past the limit and the server rewound only that far.
func (s *Shot) clamped() bool {
	limit := s.session.MaxRewindTicks
	return limit.Set && s.Age.Set && s.UsedTick.Set && s.Age.Value > limit.Value &&
		s.UsedTick.Value > s.ClaimedTick.Value && math.Abs(s.JudgedTick.Value-limit.Value-s.UsedTick.Value) <= 0.5
}

// reshaped returns about how far the surface moves between two hitboxes at one position.
func reshaped(a, b *record.Entity) float64 {
	s, _ := a.Shape()
	t, _ := b.Shape()
	apart := func(u, v geom.Vec) float64 { // the shapes are symmetric
		u, v = s.Rot.Rotate(u), t.Rot.Rotate(v)
		return min(u.Dist(v), u.Add(v).Len())
	}
	return max(math.Abs(s.Radius-t.Radius), apart(s.Capsule, t.Capsule), apart(geom.Vec{X: s.Box.X}, geom.Vec{X: t.Box.X}),
		apart(geom.Vec{Y: s.Box.Y}, geom.Vec{Y: t.Box.Y}), apart(geom.Vec{Z: s.Box.Z}, geom.Vec{Z: t.Box.Z}))
}

// annotate finds the difference in time that a step amounts to.
func (q *diagnosis) annotate(s *Step) {
	scale := size(q.Seen.Entity)
	lookUp := func(pose *record.Entity, tick float64) {
		if s.moved > rounding*scale {
			s.offsets = q.truth.Visits(q.Target, pose.Pos, tick, min(noticeable*scale, s.moved/4))
		}
	}
	base := q.UsedTick.Value
	switch s.Cause {
	case ClientView:
		base = q.DrawnTick.Value
		lookUp(q.Seen.Entity, base)
	case ShotStamp:
		base = q.DrawnTick.Value
		s.offsets = significant(q.ClaimedTick.Value - base)
	case RewindTime, Clamped:
		base = q.ClaimedTick.Value
		s.offsets = significant(q.UsedTick.Value - base)
	case History:
		lookUp(q.Tested.Entity, base)
	case NoEvidence:
		if base = q.ClaimedTick.Value; q.Tested.Entity != nil && q.ClaimedTick.Set {
			lookUp(q.Tested.Entity, base)
		}
	}
	if len(s.offsets) == 0 {
		return
	}
	s.Note = aheadOrBehind(s.offsets[0])
	isPresent := func(offset float64) bool { return math.Abs(base+offset-q.JudgedTick.Value) <= 5*sameTick }
	if s.Cause != ClientView && s.Cause != ShotStamp && slices.ContainsFunc(s.offsets, isPresent) {
		s.Note = thePresent
	}
}

const thePresent = "the present"

func significant(offset float64) []float64 {
	if math.Abs(offset) <= sameTick {
		return nil
	}
	return []float64{offset}
}

func (s *Shot) step(causes ...Cause) *Step {
	for i := range s.Steps {
		if slices.Contains(causes, s.Steps[i].Cause) {
			return &s.Steps[i]
		}
	}
	return nil
}

// cancel marks the steps that undo each other.
func (q *diagnosis) cancel() {
	// A game may claim its newest tick and have the server subtract the
	// interpolation delay. What is left over belongs to whichever went further.
	stamp, rewind := q.step(ShotStamp), q.step(RewindTime, Clamped)
	if stamp != nil && rewind != nil && stamp.offsets != nil && rewind.offsets != nil && stamp.offsets[0]*rewind.offsets[0] < 0 {
		net, larger, smaller := stamp.offsets[0]+rewind.offsets[0], stamp, rewind
		if math.Abs(rewind.offsets[0]) > math.Abs(stamp.offsets[0]) {
			larger, smaller = rewind, stamp
		}
		larger.shift, larger.offsets = larger.shift.Add(smaller.shift), significant(net)
		smaller.shift, smaller.Undone = geom.Vec{}, true
		larger.moved, larger.Undone = larger.shift.Len(), larger.offsets == nil
	}

	least := rounding * size(q.Seen.Entity)
	for count := 2; count <= 4; count++ { // shifts that add up to nothing, the fewest first
		for set := range uint(1) << len(q.Steps) {
			if bits.OnesCount(set) == count {
				q.cancelShifts(set, least)
			}
		}
	}
	for i := range q.Steps { // a shape or a ray that makes up for an earlier step
		for j := i + 1; j < len(q.Steps); j++ {
			a, b := &q.Steps[i], &q.Steps[j]
			if !a.Undone && !b.Undone && b.shift == (geom.Vec{}) && math.Abs(b.Change) > least && math.Abs(a.Change+b.Change) <= least {
				a.Undone, b.Undone = true, true
			}
		}
	}
}

func (q *diagnosis) cancelShifts(set uint, least float64) {
	var sum geom.Vec
	longest := 0.0
	for rest := set; rest != 0; rest &= rest - 1 {
		s := &q.Steps[bits.TrailingZeros(rest)]
		length := s.shift.Len()
		if s.Undone || length <= least {
			return
		}
		sum, longest = sum.Add(s.shift), max(longest, length)
	}
	if sum.Len() <= leftover*longest {
		for rest := set; rest != 0; rest &= rest - 1 {
			q.Steps[bits.TrailingZeros(rest)].Undone = true
		}
	}
}

// decisiveStep returns the step that moved the margin furthest toward the
// verdict, and how far, once the steps that undo each other are left out.
func (q *diagnosis) decisiveStep() (best *Step, furthest float64) {
	if len(q.Steps) == 0 {
		return nil, 0
	}
	toward := 1.0
	if q.OnScreen != record.Hit {
		toward = -1
	}
	pose, margin := *q.Seen.Entity, q.Seen.Margin
	for i := range q.Steps {
		s := &q.Steps[i]
		change := s.Change
		if s.Undone {
			continue
		}
		if s.Cause != Hitbox && s.Cause != Ray {
			pose.Pos = pose.Pos.Add(s.shift)
			after := test(q.Seen.Ray, &pose).Margin
			change, margin = after-margin, after
		}
		if toward*change > furthest {
			best, furthest = s, toward*change
		}
	}
	if best == nil { // what decided it is the little that two steps left over
		for i := range q.Steps {
			if s := &q.Steps[i]; toward*s.Change > furthest {
				best, furthest = s, toward*s.Change
			}
		}
	}
	return best, furthest
}
