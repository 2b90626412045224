package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// Each pellet of a shot is an incident, but a person picks the shot first and then, perhaps, a pellet.
// This file has what that adds to picking an incident.

// findShot is find for shots. Without --pellet, the subject is the most telling pellet.
func (s *selection) findShot(all []*incident.Incident, start time.Duration) (subject, error) {
	all = only(all, func(in *incident.Incident) bool { return s.wants(in.Client) })
	switch {
	case len(all) == 0 && s.client != "":
		return subject{}, fmt.Errorf("there is no shot of client %s", s.client)
	case s.number == "" && areSeveral(all):
		return subject{}, errors.New("pick a shot with --shot (replay shots lists them)")
	}
	s.readAsListed(all)
	in, err := s.choose(all, start)
	if err != nil {
		return subject{}, err
	}
	pellets := pelletsOf(all, in)
	if s.pellet == "" {
		return subject{pellets.Telling().Incident(), pellets}, nil
	}
	number, err := strconv.ParseInt(s.pellet, 10, 64)
	switch first, last := pellets[0], pellets[len(pellets)-1]; {
	case !first.Pellet.Set:
		return subject{}, fmt.Errorf("shot %v has no pellets", first.ID)
	case err != nil || pellets.Pellet(number) == nil:
		return subject{}, fmt.Errorf("shot %v has no pellet %s: they go from %d to %d", first.ID, s.pellet, first.Pellet.Value, last.Pellet.Value)
	}
	return subject{pellets.Pellet(number).Incident(), pellets}, nil
}

// readAsListed takes a number that no shot has for one copied from a list: #12 from the viewer, or 12.3 for a pellet.
func (s *selection) readAsListed(all []*incident.Incident) {
	if s.pellet != "" || len(s.numbered(all)) > 0 {
		return
	}
	if number, ok := strings.CutPrefix(s.number, "#"); ok && number != "" {
		s.number = number
		s.readAsListed(all)
	} else if i := slices.IndexFunc(all, func(in *incident.Incident) bool { return in.Number == s.number }); i >= 0 {
		s.number, s.pellet = numberOf(all[i]), fmt.Sprint(all[i].Facts.(*explain.Shot).Pellet.Value)
	}
}

// numberOf returns what the flag of its kind picks an incident by. For a pellet, that is the number of its shot.
func numberOf(in *incident.Incident) string {
	if shot, ok := in.Facts.(*explain.Shot); ok {
		return shot.ID.String()
	}
	return in.Number
}

// pelletsOf returns those of some shots that were fired together with one of them.
func pelletsOf(all []*incident.Incident, one *incident.Incident) explain.Pull {
	var shots []*explain.Shot
	for _, in := range all {
		shots = append(shots, in.Facts.(*explain.Shot))
	}
	return explain.PullOf(shots, one.Facts.(*explain.Shot))
}

// areSeveral reports whether incidents of one kind still leave a choice, which the pellets of one shot do not.
func areSeveral(all []*incident.Incident) bool {
	return len(all) > 1 && (all[0].Kind != explain.ShotKind || len(pelletsOf(all, all[0])) < len(all))
}
