package explain

import (
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser/corrections"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
)

// Shot and Correction are released types, so they must be defined in this package, which the
// diagnosers cannot import. This file copies between them and the diagnosers' own types. Only the
// copy is kept, and it is turned back whenever a diagnoser is to word it or to count it.

// publish gives an incident the Facts that a program expects. It does nothing the second time.
func publish(in *incident.Incident) *incident.Incident {
	switch facts := in.Facts.(type) {
	case *shots.Shot:
		in.Facts = publishShot(facts)
	case *corrections.Correction:
		in.Facts = publishCorrection(facts)
	}
	return in
}

// unpublished returns an incident, or a copy of it, with the Facts that its diagnoser gave it.
func unpublished(in *incident.Incident) *incident.Incident {
	switch facts := in.Facts.(type) {
	case *Shot:
		in = new(*in)
		in.Facts = facts.internal()
	case *Correction:
		in = new(*in)
		in.Facts = facts.internal()
	}
	return in
}

// convert keeps a nil slice nil.
func convert[From, To any](list []From, one func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for i := range list {
		converted[i] = one(list[i])
	}
	return converted
}

func publishShot(s *shots.Shot) *Shot {
	out := &Shot{
		Client: s.Client, ID: s.ID, Verdict: s.Verdict, Reason: s.Reason, Weapon: s.Weapon, Pellet: s.Pellet,
		Hits: s.Hits, SeenHits: s.SeenHits, OnScreen: s.OnScreen, WithoutRewind: s.WithoutRewind,
		Disputed: s.Disputed, Consistent: s.Consistent, BehindCover: s.BehindCover,
		Cause: Cause(s.Cause), Detail: Detail(s.Detail), Explanation: s.Explanation, Steps: convert(s.Steps, publishStep),
		Fired: s.Fired, Judged: s.Judged, DrawnTick: s.DrawnTick, ClaimedTick: s.ClaimedTick, UsedTick: s.UsedTick, JudgedTick: s.JudgedTick,
		Age: s.Age, DrawnAge: s.DrawnAge, UsedAge: s.UsedAge, AgeParts: convert(s.AgeParts, func(p shots.AgePart) AgePart { return AgePart(p) }),
		Target: s.Target, Shooter: s.Shooter, Obstacle: s.Obstacle, Seen: Test(s.Seen), Tested: Test(s.Tested), Present: Test(s.Present),
		Certainty: s.Certainty, Field: s.Field, Leg: s.Leg, Legs: convert(s.Legs, func(l shots.Leg) Leg { return Leg(l) }), basis: s.Basis,
	}
	if f := s.Flights; f != nil {
		out.Flights = &Flights{f.Seen, f.Tested, f.SeenBlast, f.TestedBlast, f.Landed, f.Parted, f.Lag, f.Comparison}
	}
	return out
}

func (s *Shot) internal() *shots.Shot {
	in := &shots.Shot{
		Client: s.Client, ID: s.ID, Verdict: s.Verdict, Reason: s.Reason, Weapon: s.Weapon, Pellet: s.Pellet,
		Hits: s.Hits, SeenHits: s.SeenHits, OnScreen: s.OnScreen, WithoutRewind: s.WithoutRewind,
		Disputed: s.Disputed, Consistent: s.Consistent, BehindCover: s.BehindCover,
		Cause: incident.Cause(s.Cause), Detail: incident.Detail(s.Detail), Explanation: s.Explanation, Steps: convert(s.Steps, Step.internal),
		Fired: s.Fired, Judged: s.Judged, DrawnTick: s.DrawnTick, ClaimedTick: s.ClaimedTick, UsedTick: s.UsedTick, JudgedTick: s.JudgedTick,
		Age: s.Age, DrawnAge: s.DrawnAge, UsedAge: s.UsedAge, AgeParts: convert(s.AgeParts, func(p AgePart) shots.AgePart { return shots.AgePart(p) }),
		Target: s.Target, Shooter: s.Shooter, Obstacle: s.Obstacle, Seen: shots.Test(s.Seen), Tested: shots.Test(s.Tested), Present: shots.Test(s.Present),
		Certainty: s.Certainty, Field: s.Field, Leg: s.Leg, Legs: convert(s.Legs, func(l Leg) shots.Leg { return shots.Leg(l) }), Basis: s.basis.OrBlank(),
	}
	if f := s.Flights; f != nil {
		in.Flights = &shots.Flights{
			Seen: f.Seen, Tested: f.Tested, SeenBlast: f.SeenBlast, TestedBlast: f.TestedBlast,
			Landed: f.Landed, Parted: f.Parted, Lag: f.Lag, Comparison: f.comparison,
		}
	}
	return in
}

func publishStep(s shots.Step) Step {
	out := Step{Cause: Cause(s.Cause), To: s.To(), Margin: s.Margin, Change: s.Change, Undone: s.Undone, Note: s.Note(), Part: s.Part, Detail: Detail(s.Detail)}
	if !s.IsZero() {
		out.effect = new(s.Shift)
	}
	return out
}

func (s Step) internal() shots.Step {
	in := shots.Step{Cause: incident.Cause(s.Cause), Value: s.To, Margin: s.Margin, Change: s.Change, Undone: s.Undone, Remark: s.Note, Part: s.Part, Detail: incident.Detail(s.Detail)}
	if s.effect != nil {
		in.Shift = *s.effect
	}
	return in
}

func publishCorrection(c *corrections.Correction) *Correction {
	return &Correction{
		Correction: c.Correction, Cause: Cause(c.Cause), Certainty: c.Certainty, Explanation: c.Explanation, Began: c.Began,
		Field: c.Field, ClientValue: c.ClientValue, ServerValue: c.ServerValue, Where: c.Where,
		Inputs: convert(c.Inputs, func(in corrections.Input) Input { return Input(in) }), Later: c.Later, basis: c.Basis,
	}
}

func (c *Correction) internal() *corrections.Correction {
	return &corrections.Correction{
		Correction: c.Correction, Cause: incident.Cause(c.Cause), Certainty: c.Certainty, Explanation: c.Explanation, Began: c.Began,
		Field: c.Field, ClientValue: c.ClientValue, ServerValue: c.ServerValue, Where: c.Where,
		Inputs: convert(c.Inputs, func(in Input) corrections.Input { return corrections.Input(in) }), Later: c.Later, Basis: c.basis.OrBlank(),
	}
}
