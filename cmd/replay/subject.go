package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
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

// findQuickly is findIn, but reads only the part of a recording around a shot if that gives the same.
func (s *selection) findQuickly(r *record.Reader) (found subject, err error) {
	number, err := strconv.ParseInt(s.shot, 10, 64)
	if err != nil {
		return s.findIn(r)
	}
	shots, err := explain.Numbered(r, number)
	if err != nil {
		return found, err
	} else if shots == nil {
		return s.findIn(r)
	}
	start, _, err := r.Span()
	if err == nil {
		found.shot, found.pellets, err = s.find(shots, start)
	}
	if err == nil {
		return found, nil
	}
	if err := r.Seek(math.MinInt64); err != nil {
		return found, err
	}
	return s.findIn(r) // only the whole recording can say what is wrong with the choice
}

// findIn reads a recording to its end for the subject that is meant.
func (s *selection) findIn(r *record.Reader) (found subject, err error) {
	// Of those that cannot be meant, it keeps only enough to tell that there are several.
	const others = 1000
	var shots []*explain.Shot
	var corrections []*explain.Correction
	analyzer := explain.NewAnalyzer(r.Session(), nil)
	analyzer.Stream(func(shot *explain.Shot) {
		switch id := shot.ID.String(); {
		case !s.wants(shot.Client):
		case len(shots) < others || s.shot == id || strings.HasPrefix(s.shot, id+"."):
			shots = append(shots, shot)
		default:
			s.shotsLeftOut++
		}
	}, func(c *explain.Correction) {
		if len(corrections) < others || s.correction == fmt.Sprint(c.Input) {
			corrections = append(corrections, c)
		} else {
			s.correctionsLeftOut++
		}
	})
	var start record.Opt[time.Duration]
	for e := range r.Events() {
		start = cmp.Or(start, record.Some(e.Time()))
		analyzer.Add(e)
	}
	if r.Err() != nil {
		return found, r.Err()
	}
	analyzer.Finish()
	if s.correction != "" || s.shot == "" && r.Session().Clip.Value.Correction.Set {
		found.correction, err = s.findCorrection(corrections, start.Value)
	} else {
		found.shot, found.pellets, err = s.find(shots, start.Value)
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
		return nil, fmt.Errorf("there is no correction at input %s among the %d (replay corrections lists them)", s.correction, len(all)+s.correctionsLeftOut)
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
