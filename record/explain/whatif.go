package explain

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Policy is a change to how the server judges. The zero Policy changes nothing.
type Policy struct {
	MaxRewindTicks record.Opt[float64]
	// Clamp says whether a shot past the limit is rewound to the limit or refused.
	Clamp       record.Opt[bool]
	NoRewind    bool                // test the verdict's own tick, whatever the age
	WholeTicks  bool                // round the tick down
	HitboxScale record.Opt[float64] // of targets, not of blockers
}

// Flip is a shot that a Policy judges otherwise.
type Flip struct {
	Shot     *Shot
	Was, Now Judgement
}

// Rejudged is the result of WhatIf.
type Rejudged struct {
	Flips []Flip
	// Judged counts the shots that were judged again, and Unknown those whose ray or
	// poses are missing, or whose verdict does not follow from them.
	Judged, Unknown int

	ages []float64
}

// WhatIf judges a recording's shots again under a policy. What the policy does
// not touch stays as recorded, such as a refusal for a cooldown. Each shot is
// judged alone: a target that would now have died is still there for the next.
func WhatIf(r *record.Reader, p Policy) (*Rejudged, error) {
	a := NewAnalyzer(r.Session(), nil)
	a.policy = &p
	err := a.read(r)

	result := new(Rejudged)
	for _, s := range a.Shots() {
		if s.Age.Set && s.Age.Value >= 0 {
			result.ages = append(result.ages, s.Age.Value)
		}
		if s.whatIf.Outcome == "" {
			result.Unknown++
			continue
		}
		if result.Judged++; !s.whatIf.Same(s.Judgement()) {
			result.Flips = append(result.Flips, Flip{s, s.Judgement(), s.whatIf})
		}
	}
	slices.Sort(result.ages)
	return result, err
}

// Limit returns the least rewind limit, in whole ticks, that accepts a share
// (0 to 1) of the shots. It is absent if no shot has an age.
func (r *Rejudged) Limit(share float64) record.Opt[float64] {
	if len(r.ages) == 0 {
		return record.Opt[float64]{}
	}
	rank := int(math.Ceil(float64(share*float64(len(r.ages))) - 1e-9))
	return record.Some(math.Ceil(r.ages[max(1, min(rank, len(r.ages)))-1]))
}

// rejudge returns the zero Judgement if the evidence is missing.
func (q *diagnosis) rejudge(p *Policy) Judgement {
	tick, refused := q.tickUnder(p)
	if refused {
		return Judgement{Outcome: record.Refused}
	}
	entities, unmoved := q.verdict.Rewound, tick == q.UsedTick && q.Verdict != record.Refused
	switch {
	case unmoved && p.HitboxScale.Or(1) == 1:
		return q.Judgement()
	case !q.Consistent.Or(true): // this server's ray test is not ours, so there is no telling
		return Judgement{}
	case !unmoved || !q.server.Set:
		m := q.truth.At(tick.Or(math.NaN()))
		if !m.Known() {
			return Judgement{}
		}
		entities = m.Entities()
		if !hasHitboxes(entities) || q.shot == nil && (!q.Tested.Ray.Valid() || !q.knowsShooter(entities)) {
			return Judgement{}
		}
	}

	w := q.world(entities)
	if p.HitboxScale.Set {
		w.entities, w.scenery = scaled(w.entities, p.HitboxScale.Value), scaled(w.scenery, p.HitboxScale.Value)
	}
	f := w.shoot(q.Tested.Ray)
	return f.judgement()
}

// tickUnder returns the tick that a policy rewinds to, or that it refuses the shot.
func (q *diagnosis) tickUnder(p *Policy) (tick record.Opt[float64], refused bool) {
	refused = q.Verdict == record.Refused
	switch {
	case refused && q.Cause != TooOld && (q.Cause != Future || !p.NoRewind):
		return tick, true
	case p.NoRewind:
		return q.JudgedTick, false
	}

	tick = q.UsedTick
	limit := p.MaxRewindTicks
	if !limit.Set && p.Clamp.Set {
		limit = q.session.MaxRewindTicks
	}
	switch {
	case !limit.Set || !q.Age.Set:
		if refused {
			return tick, true
		}
	case q.Age.Value <= limit.Value:
		if refused || q.clamped() {
			tick = q.ClaimedTick
		}
	case p.Clamp.Or(q.clamped()):
		tick = record.Some(q.JudgedTick.Value - limit.Value)
	default:
		return tick, true
	}
	if !tick.Set && (p.WholeTicks || p.HitboxScale.Set && !q.server.Set) {
		tick = q.ClaimedTick
	}
	if p.WholeTicks {
		tick.Value = math.Floor(tick.Value)
	}
	return tick, false
}

func scaled(entities []record.Entity, k float64) []record.Entity {
	entities = slices.Clone(entities)
	for i := range entities {
		if e := &entities[i]; !e.Blocks {
			e.Radius *= k
			for _, extent := range []*geom.Vec{&e.Capsule, &e.Box} {
				*extent = extent.Scale(k)
			}
		}
	}
	return entities
}
