package shots

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// This file measures each side's flight against the target, and walks from one to the other.

// flightGauge measures a pose that stands still against the steps around a course's own step, and against a burst at its end.
type flightGauge struct {
	*course
	radius, burst float64
	targetSize    float64
}

func (p *projectile) gauge(c *course, burst float64) flightGauge {
	return flightGauge{c, p.weapon.radius, burst, p.size}
}

func (g flightGauge) Pose(pose world.Pose) probe.Contact {
	contact, _ := g.nearest(pose)
	return contact
}

// nearest also returns the step, or the burst, that made the contact.
func (g flightGauge) nearest(pose world.Pose) (best probe.Contact, by probe.Sweep) {
	best = probe.NoContact()
	at := g.Path[g.step]
	reach := at.Pos.Dist(pose.Root) + float64(4*g.targetSize) + g.Stride()
	for i := max(g.StepAt(at.Along-reach), g.step-8); i < min(len(g.Path), g.step+8) && g.Path[max(0, i-1)].Along <= at.Along+reach; i++ {
		sweep := g.Sweep(i, g.radius)
		if contact := sweep.Pose(pose); contact.Known() && (!best.Known() || !best.Hit() && contact.Margin < best.Margin) {
			best, by = contact, sweep
		}
	}
	if burst := probe.Overlap(g.End().Pos, g.burst); g.burst > 0 {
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
	tick := c.tick()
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
	frame := p.landed.Screen
	return frame == nil || b.Tick.Set || !p.significant(p.match.Clock.Place(frame.RenderTick, p.landed.Now)-tick)
}

// viewErrorAt returns how far from the truth the target was drawn, in the frame nearest to a tick. A step seldom falls on a frame.
func (p *projectile) viewErrorAt(tick float64) (off geom.Vec, known bool) {
	nearest := 2 * p.setup.UsualTick
	for _, g := range p.client().Frames {
		drawnAt := p.match.Clock.Place(g.RenderTick, tick)
		if g.T < p.fired.T || g.T > p.landed.T || !(math.Abs(drawnAt-tick) < nearest) {
			continue
		}
		moment := p.truthAt(drawnAt)
		pos, _, isTrue := moment.Pos(p.Target)
		if i := slices.IndexFunc(g.Others, func(r match.Root) bool { return r.ID == p.Target }); i >= 0 && isTrue {
			off, known, nearest = g.Others[i].Pos.Sub(pos), true, math.Abs(drawnAt-tick)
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
	contact, sweep := p.gauge(c, p.blastOf(c)).nearest(b.Pose())
	return Test{Ray: sweep.Ray, Entity: b.Row(contact.Part), Approach: contact.Approach, Part: contact.Part, Radius: sweep.Radius}
}

// walk goes from the client's flight to the server's, one input at a time.
func (p *projectile) walk() {
	p.Seen, p.Tested, p.Present = p.export(&p.seen), p.export(&p.tested), p.export(new(course))
	if !p.Flights.compared || !p.Seen.Known() {
		return
	}
	drawn, _ := p.poseOf(&p.seen)
	w := walker{shot: p.Shot, gauge: p.gauge(&p.seen, p.blastOf(&p.seen)), pose: drawn.Pose(), margin: p.Seen.Margin}
	if !p.walkPoses(&w) {
		p.Steps = nil
		return
	}

	path := p.gauge(&p.tested, p.blastOf(&p.seen))
	switch f := p.Flights; {
	case f.otherLaunch:
		w.regauge(Ray, "launch and path tested", path)
	case f.otherPath():
		w.regauge(Flight, "path tested", path)
	case p.seen.End().Pos.Dist(p.tested.End().Pos) > p.same() && !p.endFollowsTiming():
		w.regauge(Flight, "path tested", path).Remark = "the same line to another end"
	default:
		w.regauge(Flight, "path tested", path).Remark = "the same line"
	}
	if blast := p.blastOf(&p.tested); blast > 0 || path.burst > 0 {
		w.regauge(Blast, "blast tested", p.gauge(&p.tested, blast))
	}
	for i := range p.Steps { // the poses along a flight are partly derived, so only a dispute can count against them
		p.Steps[i].excused = math.Inf(1)
	}
}

// walkPoses adds the steps that move the target. It reports whether they add up, which they do not if the recording lacks a pose.
func (p *projectile) walkPoses(w *walker) bool {
	number := func(c *course) record.Opt[float64] { return record.Some(p.match.Clock.Number(c.tick())) }
	then, later := p.trueBody(p.seen.tick()), p.trueBody(p.tested.tick())
	if _, recorded := p.poseOf(&p.seen); recorded && then != nil {
		w.move(ClientView, "truth at the client's tick", w.pose.PlacedAs(then.Pose())).Tick = number(&p.seen)
	}

	tested, recorded := p.poseOf(&p.tested)
	if p.endFollowsTiming() {
		w.gauge = p.gauge(&p.tested, p.blastOf(&p.seen))
	}
	var timing *Step
	switch {
	case then != nil && later != nil:
		timing = w.move(CatchUp, "truth at the server's tick", w.pose.Carried(then.Pose(), later.Pose()))
	case recorded:
		timing = w.move(CatchUp, "pose at the server's tick", w.pose.PlacedAs(tested.Pose()))
	default:
		return !p.significant(p.lag())
	}
	timing.Tick = number(&p.tested)
	timing.setOffsets(p.offsetsOf(p.lag()))

	if recorded {
		w.moveToTested(tested.Pose())
		if last := len(p.Steps) - 1; p.Steps[last].moved > p.same() {
			p.reshaping = p.describeReshaping(w.swaps[last])
		}
	}
	return true
}

// endFollowsTiming reports whether two flights along one line ended in different places only because the target stood at another tick.
// The step to the server's tick must then move the end too, or it would be measured against a burst that would never have been.
func (p *projectile) endFollowsTiming() bool {
	first, _ := p.inOrder()
	f := p.Flights
	return !f.otherLaunch && !f.otherPath() && p.significant(p.lag()) && first.claim.Names(p.Target) != nil
}

// lag is how many ticks later the server's targets stood than the client's, where the flights passed the target.
func (p *projectile) lag() float64 { return p.tested.tick() - p.seen.tick() }
