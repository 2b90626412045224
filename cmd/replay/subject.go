package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// subject is the one shot, with its pellets, or the one correction that a command is about.
type subject struct {
	shot       *explain.Shot
	pellets    explain.Pull
	correction *explain.Correction
}

// findIn reads a recording to its end for the subject that is meant.
func (s *selection) findIn(r *record.Reader) (found subject, err error) {
	var start record.Opt[time.Duration]
	analyzer := explain.NewAnalyzer(r.Session(), nil)
	for e := range r.Events() {
		start = cmp.Or(start, record.Some(e.Time()))
		analyzer.Add(e)
	}
	if r.Err() != nil {
		return found, r.Err()
	}
	if s.correction != "" || s.shot == "" && r.Session().Clip.Value.Correction.Set {
		found.correction, err = s.findCorrection(analyzer.Corrections(), start.Value)
	} else {
		found.shot, found.pellets, err = s.find(analyzer.Shots(), start.Value)
	}
	if err != nil {
		return found, fmt.Errorf("%s: %w", r.Name(), err)
	}
	return found, nil
}

func (s *selection) findCorrection(all []*explain.Correction, start time.Duration) (*explain.Correction, error) {
	found := slices.DeleteFunc(slices.Clone(all), func(c *explain.Correction) bool {
		return !s.wants(c.Client) || s.correction != "" && fmt.Sprint(c.Input) != s.correction
	})
	var clients, times []string
	for _, c := range found {
		clients = append(clients, c.Client.String())
		times = append(times, explain.Clock(c.T))
	}
	slices.Sort(clients)
	clients = slices.Compact(clients)
	switch at := s.at.in(start); {
	case len(all) == 0:
		return nil, errors.New("there are no corrections")
	case len(found) == 0:
		return nil, fmt.Errorf("there is no correction at input %s among the %d (replay corrections lists them)", s.correction, len(all))
	case len(clients) > 1:
		return nil, fmt.Errorf("clients %s each have a correction at input %s: pick one with --client", strings.Join(clients, ", "), s.correction)
	case at.Set:
		return slices.MinFunc(found, func(a, b *explain.Correction) int {
			return cmp.Compare((a.T - at.Value).Abs(), (b.T - at.Value).Abs())
		}), nil
	case len(found) > 1:
		return nil, fmt.Errorf("client %s has several corrections at input %s, such as at %s: pick one with --at",
			clients[0], s.correction, strings.Join(times[:min(len(times), 4)], ", "))
	}
	return found[0], nil
}
