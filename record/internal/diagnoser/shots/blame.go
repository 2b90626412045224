package shots

import (
	"math"
	"math/bits"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// leftover is the share of a step that may remain when others are said to reverse it.
const leftover = 0.02

// cancel marks the steps that undo each other. A sound game can have large steps: it may claim its
// newest tick and have the server subtract the delay, or draw and rewind with the same smoothing.
// Only the sum of such steps reaches the verdict, so none of them is a cause or a finding.
func (d *ray) cancel() {
	d.cancelTicks()

	least := float64(world.Rounding * d.size)
	var shifts [6]geom.Vec
	var moving uint
	for i, change := range d.swaps {
		shifts[i] = change.to.Center(d.Seen.Part).Sub(change.from.Center(d.Seen.Part))
		if shifts[i].Len() > least {
			moving |= 1 << i
		}
	}
	for count := 2; count <= bits.OnesCount(moving); count++ { // the fewest first, so that no more are excused than must be
		for set := uint(1); set <= moving; set++ {
			if set&moving == set && bits.OnesCount(set) == count {
				d.cancelShifts(set, shifts[:])
			}
		}
	}

	for i := range d.Steps { // a shape or a ray that makes up for an earlier step
		for j := i + 1; j < len(d.Steps); j++ {
			a, b := &d.Steps[i], &d.Steps[j]
			makesUp := (b.Cause == Hitbox || b.Cause == Ray) && math.Abs(b.Change) > least && math.Abs(a.Change+b.Change) <= least
			if makesUp && !a.Undone && !b.Undone {
				a.Undone, b.Undone = true, true
			}
		}
	}
}

// cancelTicks joins a claim and a rewind that err in opposite directions. What is left over belongs to whichever went further.
func (d *ray) cancelTicks() {
	stamp, rewind := d.stepIndex(ShotStamp), d.stepIndex(RewindTime, Clamped)
	if stamp < 0 || rewind < 0 || d.Steps[stamp].offsets == nil || d.Steps[rewind].offsets == nil {
		return
	}
	claimed, rewound := d.Steps[stamp].offsets[0], d.Steps[rewind].offsets[0]
	if claimed*rewound >= 0 {
		return
	}
	both := swap{d.swaps[stamp].from, d.swaps[rewind].to}
	larger, smaller := stamp, rewind
	if math.Abs(rewound) > math.Abs(claimed) {
		larger, smaller = rewind, stamp
	}
	d.swaps[larger], d.swaps[smaller] = both, swap{}
	d.Steps[smaller].Undone = true
	rest := &d.Steps[larger]
	rest.offsets = d.offsetsOf(claimed + rewound)
	rest.moved = both.from.Distance(both.to)
	rest.Undone = rest.offsets == nil
}

// cancelShifts marks a set of steps if their shifts add up to nothing.
func (d *ray) cancelShifts(set uint, shifts []geom.Vec) {
	var sum geom.Vec
	longest := 0.0
	for rest := set; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros(rest)
		if d.Steps[i].Undone {
			return
		}
		sum = sum.Add(shifts[i])
		longest = max(longest, shifts[i].Len())
	}
	if sum.Len() > max(leftover*longest, d.rounding) {
		return
	}
	for rest := set; rest != 0; rest &= rest - 1 {
		d.Steps[bits.TrailingZeros(rest)].Undone = true
	}
}

// replay takes the steps again and calls visit with the contact before and after each. It leaves out those that are undone,
// and one more unless that is nil.
func (d *ray) replay(left *Step, visit func(s *Step, before, after *probe.Contact, pose world.Pose)) {
	pose, before := d.screen.target.Body.Pose(), d.screen.target
	for i := range d.Steps {
		s, sweep := &d.Steps[i], &d.screen.sweep
		switch {
		case s.Undone || s == left:
			continue
		case s.Cause == Ray:
			sweep = &d.server.sweep
		case s.Cause == Hitbox && left == nil:
			pose = d.swaps[i].to.PlacedAs(world.Pose{Root: pose.Root})
		default:
			pose = pose.Carried(d.swaps[i].from, d.swaps[i].to)
		}
		after := sweep.Pose(pose)
		visit(s, &before, &after, pose)
		before = after
	}
}

// decisiveStep returns the step that decided a dispute, and how far it moved the margin.
func (d *ray) decisiveStep() (best *Step, furthest float64) {
	if len(d.Steps) == 0 {
		return nil, 0
	}
	if d.onlyPartDiffers() {
		best = d.lastStepToPart()
		if best == nil {
			return nil, 0
		}
		return best, best.moved
	}

	toward := -1.0
	if d.screen.result.Hit(d.Target) != nil {
		toward = 1
	}
	d.replay(nil, func(s *Step, before, after *probe.Contact, _ world.Pose) {
		if change := toward * (after.Least - before.Least); change > furthest {
			best, furthest = s, change
		}
	})
	if best != nil {
		return best, furthest
	}
	for i := range d.Steps { // what decided it is the little that two steps left over
		if s := &d.Steps[i]; toward*s.Change > furthest {
			best, furthest = s, toward*s.Change
		}
	}
	return best, furthest
}

func (d *ray) onlyPartDiffers() bool {
	return d.screen.result.Hit(d.Target) != nil && d.claim.Names(d.Target) != nil
}

// lastStepToPart returns the last step that turns the outcome into a hit on the verdict's part, or nil.
func (d *ray) lastStepToPart() (last *Step) {
	was := false
	d.replay(nil, func(s *Step, _, after *probe.Contact, pose world.Pose) {
		is := d.givesVerdict(s, after, pose)
		if is && !was {
			last = s
		}
		was = is
	})
	return last
}

// givesVerdict reports whether the contact after a step is what the verdict says of the target.
func (d *ray) givesVerdict(s *Step, c *probe.Contact, pose world.Pose) bool {
	struck, sweep := d.claim.Names(d.Target), &d.screen.sweep
	if s.Cause == Ray {
		sweep = &d.server.sweep
	}
	if struck == nil {
		return c.Hit() == (d.claim.Hit && len(d.claim.Struck) == 0)
	}
	part := pose.Hitbox(struck.Part)
	return c.Hit() && (part == nil || sweep.MayName(c, part))
}

// stepsReachVerdict is for a verdict without its poses: it reports whether the truth alone accounts for it.
func (d *ray) stepsReachVerdict() (reached bool) {
	d.replay(nil, func(s *Step, _, after *probe.Contact, pose world.Pose) {
		reached = d.givesVerdict(s, after, pose)
	})
	return reached
}
