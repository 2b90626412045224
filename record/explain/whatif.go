package explain

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Policy is a change to how the server judges. The zero Policy changes nothing.
type Policy struct {
	MaxRewindTicks record.Opt[float64]
	// Clamp says whether a shot past the limit is rewound to the limit or refused.
	Clamp       record.Opt[bool]
	NoRewind    bool                // test the verdict's own tick, whatever the age
	WholeTicks  bool                // round the tick down
	HitboxScale record.Opt[float64] // of targets, not of blockers
	// AsClaimed tests the truth at the tick that the client claimed, as a faultless rewind
	// would. The session's limit then does not apply, but one in this Policy does.
	AsClaimed bool
}

// Flip is a shot that a Policy judges otherwise.
type Flip struct {
	Shot     *Shot
	Was, Now Judgement
	// Ruling is Now with the parts, and with everyone that would be hit.
	Ruling *Ruling
}

// Rejudged is the result of WhatIf.
type Rejudged struct {
	Flips []Flip
	// Judged counts the shots that were judged again, and Unknown those whose ray or
	// poses are missing, or whose verdict does not follow from them.
	Judged, Unknown int
	// Bots counts the shots that the server fired, which are left out.
	Bots int
	// Projectiles counts those, which are left out too: under other rules a flight would end elsewhere, and only the game knows where.
	Projectiles int
	// Settled counts the disputes that would go away, and Raised the new ones.
	Settled, Raised int

	ages []float64
}

// WhatIf judges a recording's shots again under a policy. What the policy does
// not touch stays as recorded, such as a refusal for a cooldown. Each shot is
// judged alone: a target that would now have died is still there for the next.
func WhatIf(r *record.Reader, p Policy) (*Rejudged, error) {
	a := NewAnalyzer(r.Session(), nil)
	a.policy = &p
	a.scaledScenery = probe.NewScenery(a.setup.scenery.Scaled(p.HitboxScale.Or(1)))
	err := a.read(r)

	result := new(Rejudged)
	for _, s := range a.Shots() {
		result.add(s)
	}
	slices.Sort(result.ages)
	return result, err
}

func (r *Rejudged) add(s *Shot) {
	if s.Cause == Bot {
		r.Bots++
		return
	}
	if s.Flights != nil {
		r.Projectiles++
		return
	}
	if s.Age.Set && s.Age.Value >= 0 {
		r.ages = append(r.ages, s.Age.Value)
	}
	now := s.whatIf
	if now == nil {
		r.Unknown++
		return
	}
	r.Judged++
	if !now.flipped {
		return
	}
	r.Flips = append(r.Flips, Flip{s, s.Judgement(), now.Judgement(), &now.Ruling})
	r.Settled += oneIf(s.Disputed.Value && !now.disputed)
	r.Raised += oneIf(!s.Disputed.Value && now.disputed)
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

// rejudgement is what a policy makes of one shot.
type rejudgement struct {
	Ruling
	flipped, disputed bool
}

// rejudge returns nil if the evidence is missing.
func (d *diagnosis) rejudge(p *Policy) *rejudgement {
	stands := &rejudgement{Ruling: d.Ruling()}
	place, refused := d.tickUnder(p)
	if refused {
		return &rejudgement{Ruling{Outcome: record.Refused}, d.Verdict != record.Refused, d.OnScreen == record.Hit}
	}
	sameTick := place == d.usedAt || math.IsNaN(place) && math.IsNaN(d.usedAt)
	unmoved := sameTick && d.Verdict != record.Refused && !p.AsClaimed
	if unmoved && p.HitboxScale.Or(1) == 1 {
		return stands
	}
	if !d.Consistent.Or(true) { // this server's ray test is not ours, so there is no telling
		return nil
	}

	scene := d.server.scene
	if !unmoved || !d.server.tested {
		m := d.truthAt(place)
		scene.World = m.World()
		if scene.World == nil || !scene.World.HasHitboxes() || !d.server.sweep.Valid() || d.fired == nil && !d.present.tested {
			return nil
		}
		if d.server.tested && !p.NoRewind {
			scene.World = d.withTheDead(scene.World)
		}
	}
	if p.HitboxScale.Set {
		scene.World = scene.World.Scaled(p.HitboxScale.Value)
		scene.Scenery = d.analyzer.scaledScenery
	}
	result := d.server.sweep.Against(scene)
	_, flipped := result.Differs(d.claim)
	if _, changed := result.Differs(d.server.result.Claim()); d.server.tested && !changed {
		flipped = false // the geometry gives what it gave, so the server's rounding would too
	}
	if !flipped && d.Verdict != record.Refused {
		return stands
	}
	now := &rejudgement{Ruling: Ruling{record.Miss, result.Struck()}, flipped: true}
	if len(result.Hits) > 0 {
		now.Outcome = record.Hit
	}
	if d.screen.tested {
		_, now.disputed = d.screen.result.Differs(result.Claim())
	}
	return now
}

// withTheDead returns the truth of another tick, but with those as the server tested them who
// had died or respawned by the time of the verdict. No rewind brings a target back to life.
func (d *diagnosis) withTheDead(then *world.World) *world.World {
	out := &world.World{Bodies: make([]world.Body, 0, len(then.Bodies))}
	for i := range then.Bodies {
		b := &then.Bodies[i]
		tested := d.judged.rewound.Find(b.ID)
		switch {
		case tested == nil && d.present.tested && stateOf(d.present.scene.Find(b.ID)) != stateOf(b):
		case tested != nil && (stateOf(tested) != stateOf(b) || livesDiffer(tested.Life, b.Life)):
			out.Bodies = append(out.Bodies, *tested)
		default:
			out.Bodies = append(out.Bodies, *b)
		}
	}
	return out
}

// tickUnder returns the place on the line that a policy rewinds to, which may be NaN, or that it refuses the shot.
func (d *diagnosis) tickUnder(p *Policy) (place float64, refused bool) {
	refused = d.Verdict == record.Refused
	switch {
	case refused && d.Cause != TooOld && (d.Cause != Future || !p.NoRewind):
		return 0, true
	case p.NoRewind:
		return d.judgedAt, false
	}

	place = d.usedAt
	if p.AsClaimed {
		place, refused = d.claimedAt, false
	}
	limit := p.MaxRewindTicks
	if !limit.Set && p.Clamp.Set {
		limit = d.setup.MaxRewindTicks
	}
	switch {
	case !limit.Set || !d.Age.Set:
		if refused {
			return 0, true
		}
	case d.Age.Value <= limit.Value:
		if refused || d.clamped() {
			place = d.claimedAt
		}
	case p.Clamp.Or(d.clamped()):
		place = d.judgedAt - limit.Value
	default:
		return 0, true
	}
	if math.IsNaN(place) && (p.WholeTicks || p.HitboxScale.Set && !d.server.tested) {
		place = d.claimedAt
	}
	if p.WholeTicks {
		place = math.Floor(place)
	}
	return place, false
}
