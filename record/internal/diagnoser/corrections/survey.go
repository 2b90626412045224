package corrections

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/histogram"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/values"
	"github.com/hindsight/hindsight/record/internal/world"
)

// survey follows every input of one player through the whole recording.
type survey struct {
	figure     figure
	pairs      int // the inputs that both sides have taken
	experiment experiment
	keys       []*keyRecord // that have differed, in the order first seen
	standing   standing
	snapshots  snapshotCheck

	// The last pair, whose moves are copied.
	lastPredicted, lastApplied match.Move
	lastKeys                   []sized

	// partings counts the inputs that started alike and ended apart, with nothing to explain it.
	// purePartings counts those of them that did not come just after a snapshot.
	partings, purePartings int
	looks, crowdedLooks    int // at who is near, now and then

	// These count corrections.
	corrections, lone, badReplays int
	badReplaysInCompany           int
	earlyPushes, otherPushes      int
	snapshotJumps                 int // those that are about as large as the error of their snapshot
	loneJumps                     histogram.Histogram
}

// keyRecord is what a survey knows of one key.
type keyRecord struct {
	key
	// began counts the times that it started to differ, and beganFirst those at which the sides had not parted yet.
	began, beganFirst int
	coarse            int // the inputs at which it differs by more than rounding
}

// maxKeys bounds them, for a game whose keys are not a fixed set.
const maxKeys = 64

// addPair takes an input once both sides have it.
func (s *survey) addPair(m *match.Match, c *match.Client, p *pair) {
	const lookEvery = 32
	if s.pairs%lookEvery == 0 {
		s.figure = cmp.Or(figureOf(m, c), s.figure)
		s.looks++
		if s.closenessAt(m, p) >= near {
			s.crowdedLooks++
		}
	}
	s.pairs++
	seconds, slack := inputTime(m, c), s.slack(p)
	before := pair{predicted: &s.lastPredicted, applied: &s.lastApplied}
	follows := p.predicted.Serial == s.lastPredicted.Serial+1 && p.applied.Serial == s.lastApplied.Serial+1
	alike := follows && startedAlike(&before, p, seconds, slack)
	speed, _ := p.speedDrift(seconds)
	apart := max(p.apart(), speed.Len())

	controls, state := values.Compare(p.predicted.Controls, p.applied.Controls), values.Compare(p.predicted.State, p.applied.State)
	controlsGroup := inControls
	if _, late := usedOlderInput(c, p, controls); late {
		controlsGroup, controls = inLateControls, slices.DeleteFunc(controls, func(d values.Difference) bool { return d.IsRounding() })
	}
	keys := s.noteKeys(nil, controlsGroup, controls, alike)
	keys = s.noteKeys(keys, inState, state, alike && controlsGroup == inControls)

	pushed := p.applied.Outside != "" && p.applied.Outside != s.lastApplied.Outside || p.applied.NewLife
	moving := max(p.predicted.Step().Len(), p.applied.Step().Len()) > slack
	if follows && moving && !pushed && geom.Finite(apart) {
		speedBefore, _ := before.speedDrift(seconds)
		s.experiment.add(sample{apart, min(apart, max(p.drift().Dist(before.drift()), speed.Dist(speedBefore))), keys})
	}
	otherControls := slices.ContainsFunc(controls, isBeyondRounding)
	if alike && apart > slack && !pushed && !otherControls && !s.standing.otherControls && s.closenessAt(m, p) < around {
		s.partings++
		if !p.predicted.AfterSnapshot {
			s.purePartings++
		}
	}
	s.standing.add(s, m, c, p, state, otherControls, pushed || !follows)
	s.lastPredicted, s.lastApplied, s.lastKeys = *p.predicted, *p.applied, keys
}

// slack is the figure's or, for a player with no hitbox, a share of a step.
func (s *survey) slack(p *pair) float64 {
	return cmp.Or(s.figure.slack, float64(5*world.Rounding*p.applied.Step().Len()))
}

func (s *survey) closenessAt(m *match.Match, p *pair) closeness {
	around := surroundings{match: m, player: s.figure}
	tick := p.applied.ServerTick
	around.look(p.applied, tick, tick)
	around.look(p.predicted, tick, tick-float64((p.applied.T-p.predicted.T).Seconds()*2*m.TickRate))
	return around.closeness
}

// noteKeys appends the keys of some differences. first says that the sides had not parted before this input.
func (s *survey) noteKeys(keys []sized, g group, differences []values.Difference, first bool) []sized {
	for _, d := range differences {
		i := slices.IndexFunc(s.keys, func(r *keyRecord) bool { return r.key == key{g, d.Key} })
		if i < 0 && len(s.keys) == maxKeys {
			continue
		}
		if i < 0 {
			i, s.keys = len(s.keys), append(s.keys, &keyRecord{key: key{g, d.Key}})
		}
		r := s.keys[i]
		if !d.IsRounding() {
			r.coarse++
		}
		now := sized{r.key, d.Size, s.pairs}
		last := slices.IndexFunc(s.lastKeys, func(k sized) bool { return k.key == r.key })
		if last < 0 {
			r.began++
			if first {
				r.beganFirst++
			}
		} else if d.IsRounding() && s.lastKeys[last].size == d.Size {
			now.spell = s.lastKeys[last].spell
		}
		keys = append(keys, now)
	}
	return keys
}

// addCorrection takes the evidence of one that has been settled.
func (s *survey) addCorrection(e *evidence) {
	s.corrections++
	if e.isLone() && !slices.ContainsFunc(e.events, func(v event) bool { return v.early }) {
		s.lone++
		s.loneJumps.Add(e.jump())
	}
	if e.hadBadReplay(near) && (e.replayOff.Set || e.misreplayed.Set) {
		s.badReplays++
		if !e.hadBadReplay(alone) {
			s.badReplaysInCompany++
		}
	}
	for _, v := range e.events {
		switch {
		case v.cause == Snapshot && v.reach >= e.jump()/accounts && v.reach <= accounts*e.jump():
			s.snapshotJumps++
		case v.cause != Pushed || v.echo:
		case v.early && !e.parting.Set:
			s.earlyPushes++
		case !v.early:
			s.otherPushes++
		}
	}
}

// results sums up the recording so far.
func (s *survey) results(client record.ID) record.Survey {
	const often = diagnoser.LeastRecurring
	r := record.Survey{
		Client:         client,
		WrongSnapshots: s.snapshots.ownAreOftenWrong() && s.snapshotJumps >= often,
		EarlyPushes:    s.earlyPushes > 0 && s.earlyPushes >= s.otherPushes,
		Crowded:        2*s.crowdedLooks > s.looks && s.looks >= often,
	}
	badReplays := s.badReplays
	if !r.Crowded { // then it is no chance that someone was near
		badReplays -= s.badReplaysInCompany
	}
	r.BadReplays = badReplays >= often && 10*badReplays >= s.corrections && s.standing.agreedOnce
	r.LonePartings = s.purePartings >= often || s.partings >= often && !r.WrongSnapshots && !r.BadReplays
	if s.lone >= often && 10*s.lone >= s.corrections {
		r.LoneJump = roughly(s.loneJumps.Percentiles().P90)
	}
	var fields [inState + 1][]string
	for _, k := range s.keys {
		result := s.experiment.result(k.key, s.figure.slack, func(s sample) float64 { return s.apart })
		if result == record.Some(bystander) && k.group != inState && k.coarse >= k.began {
			// With momentum, a button that differed keeps the steps apart long after. Only what is new in a step is its doing.
			result = s.experiment.result(k.key, s.figure.slack, func(s sample) float64 { return s.fresh })
		}
		if k.group == inState && k.began >= often && 4*k.beganFirst < k.began { // it differs because the sides have parted
			result = record.Some(bystander)
		}
		if k.group == inLateControls && result != record.Some(bystander) && s.isAltered(k) {
			result = record.Some(altered)
		}
		if result.Set {
			name, _ := json.Marshal(k.name) // a string always has JSON
			fields[k.group] = append(fields[k.group], fmt.Sprintf("%s:%g", name, result.Value))
		}
	}
	for g, to := range [...]*record.Extra{inControls: &r.Controls, inLateControls: &r.Late, inState: &r.State} {
		if fields[g] != nil {
			*to = record.Extra("{" + strings.Join(fields[g], ",") + "}")
		}
	}
	return r
}

// isAltered reports whether a control that seems to come late often has values on the server that no lateness gives.
func (s *survey) isAltered(late *keyRecord) bool {
	return slices.ContainsFunc(s.keys, func(k *keyRecord) bool {
		return k.key == key{inControls, late.name} && k.began >= diagnoser.LeastRecurring && 10*k.coarse >= late.coarse && k.coarse >= enoughSamples
	})
}

// roughly keeps two digits, so that the results do not change with every correction.
func roughly(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 2, 64), 64) // what FormatFloat writes is a number
	return rounded
}

// resultFor looks a key up in one of a survey's objects.
func resultFor(results record.Extra, key string) record.Opt[float64] {
	x, err := strconv.ParseFloat(results.Get(key), 64)
	return record.Opt[float64]{Value: x, Set: err == nil}
}
