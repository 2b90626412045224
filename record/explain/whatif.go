package explain

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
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
	a := newAnalyzer(r.Session(), registration{ShotKind, shots.Options{Policy: new(shots.Policy(p))}.Start})
	err := a.read(r)

	result := new(Rejudged)
	fromTick := slices.ContainsFunc(a.Shots(), func(s *Shot) bool { return s.basis.CountsFromTick })
	for _, s := range a.Shots() {
		result.add(s, fromTick)
	}
	slices.Sort(result.ages)
	return result, err
}

// add takes a shot. fromTick says that the limit counts from the newest tick event, and not from the verdict.
func (r *Rejudged) add(s *Shot, fromTick bool) {
	if s.Cause == Bot {
		r.Bots++
		return
	}
	if s.Flights != nil {
		r.Projectiles++
		return
	}
	if age := s.Age.Value; s.Age.Set && age >= 0 {
		if fromTick && s.basis.PastNewestTick > 0 {
			age -= s.basis.PastNewestTick
		}
		r.ages = append(r.ages, age)
	}
	now := s.basis.WhatIf
	if now == nil {
		r.Unknown++
		return
	}
	r.Judged++
	if !now.Flipped {
		return
	}
	ruling := Ruling(now.Ruling)
	r.Flips = append(r.Flips, Flip{s, s.Judgement(), ruling.Judgement(), &ruling})
	r.Settled += oneIf(s.Disputed.Value && !now.Disputed)
	r.Raised += oneIf(!s.Disputed.Value && now.Disputed)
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
