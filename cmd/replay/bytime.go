package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// This file picks an incident of a kind that goes by time, such as a glitch.

// timeOff returns how far a time is from an incident. It is 0 while that lasts.
func timeOff(in *incident.Incident, t time.Duration) time.Duration {
	return max(0, in.T-t, t-in.T-in.Duration)
}

// nearEnough is how far from an incident a time may be that picks it.
const nearEnough = 500 * time.Millisecond

// isAbout reports whether the number, read as a time, is near an incident of the client.
func (s *selection) isAbout(in *incident.Incident, start time.Duration) bool {
	var at moment
	return at.Set(s.number) == nil && timeOff(in, at.in(start).Value) <= nearEnough && s.wants(in.Client)
}

// chooseByTime prefers the incident that starts at the time given, and then one that is going on.
func (s *selection) chooseByTime(all []*incident.Incident, start time.Duration) (*incident.Incident, error) {
	var at moment
	if err := at.Set(s.number); err != nil {
		return nil, fmt.Errorf("--%s: %w", s.kind.Name, err)
	}
	t := at.in(start).Value
	found := only(all, func(in *incident.Incident) bool { return s.isAbout(in, start) })
	if len(found) == 0 {
		return nil, fmt.Errorf("there is no %s at %s among the %d (replay %s lists them)", s.kind.Name, explain.Clock(t), len(all)+s.leftOut, s.kind.Names())
	}
	if exact := only(found, func(in *incident.Incident) bool { return (in.T - t).Abs() <= time.Millisecond }); len(exact) > 0 {
		found = exact
	}
	best := slices.MinFunc(found, func(a, b *incident.Incident) int { return cmp.Compare(timeOff(a, t), timeOff(b, t)) })
	for _, in := range found {
		if in.Client != best.Client && timeOff(in, t) == timeOff(best, t) {
			return nil, fmt.Errorf("clients %v and %v each have a %s then: pick one with --client", best.Client, in.Client, s.kind.Name)
		}
	}
	return best, nil
}
