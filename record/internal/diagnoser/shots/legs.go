package shots

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
)

// row returns the one diagnosis that stands for a shot. That of a beam with several legs is that of the leg which decided it.
func (r *run) row(head *match.Shot) *Shot {
	legs := []*Shot{r.current(head)}
	if head.Legs == nil {
		return legs[0]
	}
	for _, leg := range head.Legs {
		if !leg.Expired() {
			legs = append(legs, r.current(leg))
		}
	}
	last := r.results[head]
	if !slices.Equal(legs, last.beamOf) {
		last.beam, last.beamOf = joinLegs(legs), legs
	}
	return last.beam
}

// decidingLeg is the first that hit on the server. Failing that it is the first of those that both sides
// have which is disputed, or else the last of those.
func decidingLeg(legs []*Shot) *Shot {
	if i := slices.IndexFunc(legs, func(s *Shot) bool { return s.Verdict == record.Hit }); i >= 0 {
		return legs[i]
	}
	deciding := legs[0]
	for _, leg := range legs {
		if leg.Fired.Set && leg.Judged.Set && !deciding.Disputed.Value {
			deciding = leg
		}
	}
	return deciding
}

func joinLegs(legs []*Shot) *Shot {
	head, beam := legs[0], decidingLeg(legs).revised()
	beam.Order, beam.Pull, beam.Fired, beam.Shooter = head.Order, head.Pull, head.Fired, cmp.Or(head.Shooter, beam.Shooter)
	beam.Leg.Set = true
	if head.Fired.Set {
		beam.WhatIf = only(beam.Leg == head.Leg || beam.Leg.Value == 0 && head.Verdict == record.Hit, beam.WhatIf)
	}
	for _, leg := range legs {
		summary := Leg{Number: leg.Leg.Value, OnScreen: leg.OnScreen, Verdict: leg.Verdict, Time: leg.Time()}
		summary.Seen = record.Opt[geom.Ray]{Value: leg.Seen.Ray, Set: leg.Fired.Set && leg.Seen.Ray.Valid()}
		summary.Tested = record.Opt[geom.Ray]{Value: leg.Tested.Ray, Set: leg.Judged.Set && leg.Tested.Ray.Valid()}
		beam.Legs = append(beam.Legs, summary)
		if leg.OnScreen == record.Hit && !leg.Judged.Set && beam.Verdict == record.Miss && !beam.Disputed.Value {
			beam.markLegUnjudged(leg)
		}
		if leg.Leg.Value != beam.Leg.Value {
			beam.mentionLeg(leg)
		}
	}
	return beam
}

// markLegUnjudged is for a beam that hit on screen with a leg which the server does not have.
func (s *Shot) markLegUnjudged(leg *Shot) {
	s.Cause, s.Detail, s.Certainty = Unexplained, "", incident.Certainty{}
	s.Disputed, s.OnScreen, s.SeenHits = record.Some(true), leg.OnScreen, leg.SeenHits
	s.Explanation = fmt.Sprintf("On screen its leg %d was a %v, but the server has no verdict for that leg. The sides agree on the legs before it.", leg.Leg.Value, leg.SeenRuling())
}

// mentionLeg keeps what is wrong with a leg that did not decide the beam from being lost.
func (s *Shot) mentionLeg(leg *Shot) {
	switch {
	case !leg.Consistent.Or(true):
		s.Consistent, s.onRim = leg.Consistent, leg.onRim
		s.Explanation += fmt.Sprintf(" The verdict of leg %d contradicts the server's own ray and poses.", leg.Leg.Value)
	case leg.Disputed.Value && leg.Judged.Set:
		s.Explanation += fmt.Sprintf(" The sides also differ on leg %d (%s).", leg.Leg.Value, leg.Label(string(leg.Cause)))
	}
}
