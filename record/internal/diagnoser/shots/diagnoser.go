package shots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/probe"
)

// Options change what a pass does. The zero Options diagnose every shot as it was judged.
type Options struct {
	// Only, unless nil, picks the shots to diagnose by their ID. The others are left out.
	Only func(record.ID) bool
	// Policy, unless nil, gives each judged ray a WhatIf.
	Policy *Policy
}

// Start begins a pass with the zero Options.
func Start(p *diagnoser.Pass) { Options{}.Start(p) }

// Start begins a pass.
func (o Options) Start(p *diagnoser.Pass) {
	r := &run{Options: o, match: p.Match, results: map[*match.Shot]*result{}, weapons: map[string]*weapon{}, namings: map[naming]int{}}
	if o.Policy != nil {
		r.scaledScenery = probe.NewScenery(p.Fixed.Scaled(o.Policy.HitboxScale.Or(1)))
	}
	p.On.Settled.Add(func(s *match.Shot) {
		if r.wants(s) {
			r.update(s)
			r.noteNaming(s)
		}
	})
	p.On.Retired.Add(func(s *match.Shot) {
		if r.wants(s) && s.Head == nil {
			p.Report(r.row(s).Incident())
		}
		delete(r.results, s)
	})
	p.On.Event.Add(r.carryNamings)
	p.Held = r.held
	p.NewFinder = newFinder
}

// run is the state of one pass.
type run struct {
	Options
	match         *match.Match
	results       map[*match.Shot]*result // of the shots that have not been retired
	weapons       map[string]*weapon
	scaledScenery *probe.Scenery // under the Policy
	habit         limitHabit
	namings       map[naming]int // the trigger pulls with each pair of names
	hasAllNamings bool           // a clip has brought them from the whole recording
	scratch       ray            // the one in progress, whose memory the next reuses
}

// result is the latest diagnosis of a shot.
type result struct {
	shot *Shot
	// withoutLevel is the diagnosis for the case that the level's mesh stops no shot, which may
	// turn out only at the end of the file. It is nil if the mesh made no difference.
	withoutLevel *Shot
	// revision and verdicts are those of the evidence that it was made from.
	revision, verdicts int
	// beam is the row of a shot with several legs, and beamOf the diagnoses that it was made from.
	beam   *Shot
	beamOf []*Shot
}

func (r *run) wants(s *match.Shot) bool { return r.Only == nil || r.Only(s.Shot) }

func (r *run) held() []*incident.Incident {
	var shots []*Shot
	for s := range r.match.Shots() {
		if r.wants(s) && s.Head == nil {
			shots = append(shots, r.row(s))
		}
	}
	slices.SortStableFunc(shots, byOrder)
	incidents := make([]*incident.Incident, len(shots))
	for i, s := range shots {
		incidents[i] = s.Incident()
	}
	return incidents
}

func byOrder(a, b *Shot) int { return cmp.Compare(a.Order, b.Order) }

// update diagnoses a shot afresh.
func (r *run) update(s *match.Shot) *result {
	fresh := &result{shot: r.diagnose(s, r.match.Walls.MeshStopsShots()), revision: s.Revision, verdicts: s.Verdicts}
	if fresh.shot.Seen.WallDerived || fresh.shot.Tested.WallDerived {
		fresh.withoutLevel = r.diagnose(s, false)
	}
	r.results[s] = fresh
	return fresh
}

// current returns the diagnosis of a shot as if the recording ended here. Its evidence may have
// been let go, so what has been learnt since it was settled is added to the diagnosis of that time.
func (r *run) current(s *match.Shot) *Shot {
	last := r.results[s]
	if last == nil || last.revision != s.Revision || s.Waiting || s.Verdicts == 0 && last.shot.Cause != Unanswered && isUnanswered(r.match, s) {
		last = r.update(s)
	}
	if last.withoutLevel != nil && !r.match.Walls.MeshStopsShots() {
		last.shot, last.withoutLevel = last.withoutLevel, nil
	}
	if last.verdicts != s.Verdicts {
		last.shot, last.verdicts = last.shot.revised(), s.Verdicts
		last.shot.markDuplicate(s)
		if last.withoutLevel != nil {
			last.withoutLevel.markDuplicate(s)
		}
	}
	if last.shot.Detail != OtherWeapon && r.firedAnotherWeapon(s, last.shot) {
		last.shot = last.shot.revised()
		last.shot.markOtherWeapon(s.Trigger, r.namesEverAgree())
	}
	if last.shot.Cause == Unpredicted && s.HasShot && r.match.Clients[s.Client].WritesImpacts {
		last.shot = last.shot.revised()
		last.shot.markImpactMissing()
	}
	return last.shot
}

func (r *run) diagnose(s *match.Shot, useLevel bool) *Shot {
	d, overruns := r.begin(s), r.match.Truth.Overruns()
	if s.Flies {
		p := &projectile{diagnosis: d}
		p.examine()
		decide(p, flightRules)
	} else {
		r.scratch = ray{diagnosis: d, useLevel: useLevel, swaps: r.scratch.swaps[:0]}
		r.scratch.examine()
		decide(&r.scratch, rayRules)
	}
	if s.Verdicts > 1 {
		d.markDuplicate(s)
	}
	if r.Policy != nil && s.Judged != nil && !s.Flies {
		r.habit.learn(&r.scratch)
		r.scratch.limitHabit = r.habit
		d.PastNewestTick, d.CountsFromTick = d.judgedAt-s.Judged.NewestTick, r.habit.countsFromTick
		d.WhatIf = r.scratch.rejudge(r.Policy, r.scaledScenery)
	}
	d.overran = r.match.Truth.Overruns() > overruns
	d.twoNames = !strings.EqualFold(s.Trigger.Fired, s.Trigger.Judged) && s.Trigger.Fired != "" && s.Trigger.Judged != ""
	return d.Shot
}

// markDuplicate overrules any other cause, for a shot with several verdicts.
func (s *Shot) markDuplicate(evidence *match.Shot) {
	s.Cause, s.Detail, s.unavoidable, s.Certainty = Duplicate, "", false, incident.Certainty{Proof: incident.Shown}
	if evidence.Conflict && s.Disputed.Set { // the screen cannot agree with both
		s.Disputed.Value = true
	}
	s.Explanation = s.whyDuplicate(evidence)
}

// markImpactMissing is for a projectile that seemed unpredicted, once its client is known to write impacts.
func (s *Shot) markImpactMissing() {
	s.Cause, s.Disputed, s.Certainty = NoEvidence, record.Opt[bool]{}, incident.Certainty{}
	s.Explanation = "On the server it was a " + s.Ruling().String() + ". " + noImpact
}
