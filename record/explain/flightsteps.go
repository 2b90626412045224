package explain

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// This file measures each side's flight against the target, and walks from one to the other.

// measure tests a pose that stands still against the steps around c.step, and against the burst.
func (p *projectile) measure(c *course, blast float64, pose world.Pose) (probe.Contact, probe.Sweep) {
	best, by := probe.NoContact(), probe.Sweep{}
	take := func(sweep probe.Sweep) {
		if contact := sweep.Pose(pose); contact.Known() && (!best.Known() || !best.Hit() && contact.Margin < best.Margin) {
			best, by = contact, sweep
		}
	}
	at := c.Path[c.step]
	reach := at.Pos.Dist(pose.Root) + float64(4*p.size) + c.Stride()
	for i := max(c.StepAt(at.Along-reach), c.step-8); i < min(len(c.Path), c.step+8) && c.Path[max(0, i-1)].Along <= at.Along+reach; i++ {
		take(c.Sweep(i, p.radius))
	}
	if burst := probe.Overlap(c.End().Pos, blast); blast > 0 {
		if contact := burst.Pose(pose); contact.Margin < best.Margin {
			best, by = contact, burst
		}
	}
	return best, by
}

// poseOf returns the target as a side had it when the flight came by: as recorded, or else from the truth.
func (p *projectile) poseOf(c *course) (b *world.Body, recorded bool) {
	if c.Path == nil {
		return nil, false
	}
	tick := c.Path[c.step].Tick
	b, then := c.scene.Find(p.Target), p.trueBody(tick)
	atEnd := b != nil && c.step == len(c.Path)-1
	if c == &p.seen && then != nil && (!atEnd || !p.impactFrameShows(b, tick)) {
		if off, known := p.viewErrorAt(tick); known {
			return then.Moved(off), true
		}
	}
	if atEnd {
		return b, true
	}
	return then, false
}

// impactFrameShows reports whether a body in the frame of the impact can stand for a tick as it is.
func (p *projectile) impactFrameShows(b *world.Body, tick float64) bool {
	frame := p.landed.screen
	return frame == nil || b.Tick.Set || significant(p.analyzer.line.Place(frame.renderTick, p.landed.present)-tick) == nil
}

// viewErrorAt returns how far from the truth the target was drawn, in the frame nearest to a tick. A step seldom falls on a frame.
func (p *projectile) viewErrorAt(tick float64) (off geom.Vec, known bool) {
	nearest := 2.0 // ticks
	for _, g := range p.analyzer.client(p.Client).glimpses {
		drawnAt := p.analyzer.line.Place(g.renderTick, tick)
		if g.t < p.fired.T || g.t > p.landed.T || !(math.Abs(drawnAt-tick) < nearest) {
			continue
		}
		moment := p.truthAt(drawnAt)
		pos, _, isTrue := moment.Pos(p.Target)
		if i := slices.IndexFunc(g.others, func(r root) bool { return r.id == p.Target }); i >= 0 && isTrue {
			off, known, nearest = g.others[i].pos.Sub(pos), true, math.Abs(drawnAt-tick)
		}
	}
	return off, known
}

// blastOf is 0 where both sides struck the target in a part, since the margin of a burst would hide that of the flight.
func (p *projectile) blastOf(c *course) float64 {
	seen, tested := p.seen.claim.Names(p.Target), p.tested.claim.Names(p.Target)
	if seen != nil && tested != nil && seen.Part != "" && tested.Part != "" {
		return 0
	}
	return c.blast
}

func (p *projectile) export(c *course) Test {
	b, _ := p.poseOf(c)
	if b == nil {
		return Test{Approach: probe.NoContact().Approach}
	}
	contact, sweep := p.measure(c, p.blastOf(c), b.Pose())
	return Test{Ray: sweep.Ray, Entity: b.Row(contact.Part), Approach: contact.Approach, Part: contact.Part, Radius: sweep.Radius}
}

// walk goes from the client's flight to the server's, one input at a time.
func (p *projectile) walk() {
	p.Seen, p.Tested, p.Present = p.export(&p.seen), p.export(&p.tested), p.present.export()
	if !p.Flights.compared || !p.Seen.Known() {
		return
	}
	drawn, recorded := p.poseOf(&p.seen)
	pose, along, blast, margin := drawn.Pose(), &p.seen, p.blastOf(&p.seen), p.Seen.Margin
	add := func(cause Cause, to string, next world.Pose) *Step {
		step := Step{Cause: cause, To: to, Margin: margin, moved: pose.Distance(next), excused: math.Inf(1)}
		if contact, _ := p.measure(along, blast, next); contact.Known() {
			step.Margin, step.Part = contact.Margin, contact.Part
		}
		step.Change = step.Margin - margin
		pose, margin = next, step.Margin
		p.Steps = append(p.Steps, step)
		return &p.Steps[len(p.Steps)-1]
	}
	number := func(tick float64) string { return ticks(p.analyzer.line.Number(tick)) }

	seenAt, testedAt := p.seen.Path[p.seen.step].Tick, p.tested.Path[p.tested.step].Tick
	then, later := p.trueBody(seenAt), p.trueBody(testedAt)
	if then != nil && recorded {
		add(ClientView, "truth at the client's tick, "+number(seenAt), pose.PlacedAs(then.Pose()))
	}
	tested, recorded := p.poseOf(&p.tested)
	switch {
	case then != nil && later != nil:
		add(CatchUp, "truth at the server's tick, "+number(testedAt), pose.Carried(then.Pose(), later.Pose()))
	case recorded:
		add(CatchUp, "pose at the server's tick, "+number(testedAt), pose.PlacedAs(tested.Pose()))
	case significant(testedAt-seenAt) != nil: // the steps would not add up
		p.Steps = nil
		return
	}
	if step := p.step(CatchUp); step != nil && significant(testedAt-seenAt) != nil {
		step.Note = aheadOrBehind(testedAt - seenAt)
	}
	if recorded {
		add(History, "pose tested", pose.PlacedAs(tested.Pose()))
		change := swap{pose, tested.Pose()}
		if add(Hitbox, "shape tested", change.to).moved > p.same() {
			p.reshaping = p.describeReshaping(change)
		}
	}

	along = &p.tested
	switch f := p.Flights; {
	case f.otherLaunch:
		add(Ray, "launch and path tested", pose)
	case f.otherPath():
		add(Flight, "path tested", pose)
	case p.seen.End().Pos.Dist(p.tested.End().Pos) > p.same():
		add(Flight, "path tested", pose).Note = "the same line to another end"
	default:
		add(Flight, "path tested", pose).Note = "the same line"
	}
	blast = p.blastOf(&p.tested)
	if blast > 0 || p.blastOf(&p.seen) > 0 {
		add(Blast, "blast tested", pose)
	}
}
