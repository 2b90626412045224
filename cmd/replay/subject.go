package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// subject is the one incident that a command is about.
type subject struct {
	*incident.Incident
	pellets explain.Pull // of a shot, all that were fired with it, itself included
}

// subjectOf returns the name of the kind, and the number, of the incident that a clip is about. Both are empty if there is none.
func subjectOf(clip record.Clip) (kind, number string) {
	switch {
	case !clip.Shot.IsZero():
		return explain.ShotKind.Name, clip.Shot.String()
	case clip.Correction.Set:
		return explain.CorrectionKind.Name, fmt.Sprint(clip.Correction.Value)
	}
	return clip.Kind, clip.Number
}

// settleKind decides which kind is meant if no flag has: that of a clip's subject, or else a shot.
// Likewise it picks the pellet that a clip opens on.
func (s *selection) settleKind(r *record.Reader) error {
	name, _ := subjectOf(r.Session().Clip.Value)
	for _, kind := range explain.Kinds() {
		if s.kind == nil && kind.Name == cmp.Or(name, explain.ShotKind.Name) {
			s.kind = kind
		}
	}
	if s.kind == nil {
		return fmt.Errorf("%s: it is a clip of a %s, which this version of replay does not know", r.Name(), name)
	}
	if pellet := r.Session().Details().ClipPellet; pellet.Set && s.kind == explain.ShotKind && s.pellet == "" && !strings.Contains(s.number, ".") {
		s.pellet = fmt.Sprint(pellet.Value)
	}
	return nil
}

// findQuickly is findIn, but reads only the part of a recording around a shot if that gives the same.
func (s *selection) findQuickly(r *record.Reader) (subject, error) {
	if found, err := s.findNumbered(r); found.Incident != nil || err != nil {
		return found, err
	}
	return s.findIn(r) // only the whole recording can say what is wrong with a choice
}

// findNumbered looks for a shot in only the part of a recording around it. If that does not settle it, it
// returns no incident, with the reader at its start.
func (s *selection) findNumbered(r *record.Reader) (subject, error) {
	number, notNumber := strconv.ParseInt(s.number, 10, 64)
	if isNumbered := notNumber == nil && s.kind == explain.ShotKind; !isNumbered {
		return subject{}, nil
	}
	shots, err := explain.Numbered(r, number)
	if shots == nil {
		return subject{}, err
	}
	var numbered []*incident.Incident
	for _, shot := range shots {
		numbered = append(numbered, shot.Incident())
	}
	if start, _, err := r.Span(); err == nil {
		if found, err := s.find(numbered, start); err == nil {
			return found, nil
		}
	}
	return subject{}, r.Seek(math.MinInt64)
}

// findIn reads a recording to its end for the subject that is meant.
func (s *selection) findIn(r *record.Reader) (subject, error) {
	if err := s.settleKind(r); err != nil {
		return subject{}, err
	}
	// Of those that cannot be meant, it keeps only enough to tell that there are several.
	const others = 1000
	var kept []*incident.Incident
	var start record.Opt[time.Duration]
	keep := func(in *incident.Incident) {
		switch number := numberOf(in); {
		case s.kind == explain.ShotKind && !s.wants(in.Client):
		case s.kind.ByTime && s.isAbout(in, start.Value), len(kept) < others || s.number == number || strings.HasPrefix(s.number, number+"."):
			kept = append(kept, in)
		default:
			s.leftOut++
		}
	}
	r.Watch(func(e record.Event) { start = cmp.Or(start, record.Some(e.Time())) })
	if err := explain.EachIncident(r, keep, s.kind); err != nil {
		return subject{}, err
	}
	found, err := s.find(kept, start.Value)
	if err != nil {
		return found, fmt.Errorf("%s: %w", r.Name(), err)
	}
	return found, nil
}

// find returns the subject that is meant, among incidents of s.kind from a recording that begins at start.
func (s *selection) find(all []*incident.Incident, start time.Duration) (subject, error) {
	if s.kind == explain.ShotKind {
		return s.findShot(all, start)
	}
	choose := s.choose
	if s.kind.ByTime && s.number != "" {
		choose = s.chooseByTime
	}
	in, err := choose(all, start)
	return subject{Incident: in}, err
}

// choose returns the incident that the client, the number and the time leave, or says which flag would narrow the choice.
// Of a shot with pellets it returns any one.
func (s *selection) choose(all []*incident.Incident, start time.Duration) (*incident.Incident, error) {
	found := s.numbered(all)
	if players := only(found, func(in *incident.Incident) bool { return explain.Cause(in.Cause) != explain.Bot }); len(players) > 0 {
		found = players
	}
	var clients, times []string
	for _, in := range found {
		clients = append(clients, in.Client.String())
		times = append(times, explain.Clock(in.T))
	}
	slices.Sort(clients)
	clients = slices.Compact(clients)

	name, several := s.kind.Name+" "+s.number, "gave several "+s.kind.Names()+" the number "+s.number
	if s.kind == explain.CorrectionKind {
		name, several = "correction at input "+s.number, "has several corrections at input "+s.number
	} else {
		times = slices.Compact(times) // pellets share a time
	}
	switch at := s.at.in(start); {
	case len(all) == 0:
		return nil, fmt.Errorf("there are no %s", s.kind.Names())
	case len(found) == 0:
		return nil, fmt.Errorf("there is no %s among the %d (replay %s lists them)", name, len(all)+s.leftOut, s.kind.Names())
	case len(clients) > 1:
		return nil, fmt.Errorf("clients %s each have a %s: pick one with --client", strings.Join(clients, ", "), name)
	case at.Set:
		return slices.MinFunc(found, func(a, b *incident.Incident) int {
			return cmp.Compare((a.T - at.Value).Abs(), (b.T - at.Value).Abs())
		}), nil
	case areSeveral(found):
		return nil, fmt.Errorf("client %s %s, such as at %s: pick one with --at", clients[0], several, strings.Join(times[:min(len(times), 4)], ", "))
	}
	return found[0], nil
}

// numbered returns the incidents that have the client and the number, of which either may not have been given.
func (s *selection) numbered(all []*incident.Incident) []*incident.Incident {
	return only(all, func(in *incident.Incident) bool {
		return s.wants(in.Client) && (s.number == "" || s.number == numberOf(in))
	})
}

func only(all []*incident.Incident, wanted func(*incident.Incident) bool) []*incident.Incident {
	return slices.DeleteFunc(slices.Clone(all), func(in *incident.Incident) bool { return !wanted(in) })
}
