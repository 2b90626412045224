package shots

import (
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
)

// finder looks for the faults that run through each client's shots. It counts those that happened to agree too.
type finder struct {
	clients map[record.ID]*clientCases
	budget  budget
}

func newFinder() diagnoser.Finder { return &finder{clients: map[record.ID]*clientCases{}} }

func (f *finder) Add(in *incident.Incident) {
	if f.clients[in.Client] == nil {
		f.clients[in.Client] = &clientCases{budget: &f.budget, byWeapon: map[string]*weaponCases{}}
	}
	f.clients[in.Client].add(in.Facts.(*Shot))
}

func (f *finder) Findings() (all []diagnoser.Finding) {
	clients := slices.SortedFunc(maps.Keys(f.clients), record.ID.Compare)
	for i := range patterns {
		p := &patterns[i]
		var found []diagnoser.Finding
		var examples []*Shot
		for _, id := range clients {
			if c, weapon := p.find(f.clients[id].of(i)); c.count > 0 {
				examples = append(examples, p.example(c))
				found = append(found, p.finding(c, weapon, examples[len(examples)-1]))
			}
		}
		grows := len(found) > 0 && p.growsWithLatency(f.faultyShots(clients, i))
		cost := 0
		for n := range found {
			cost += found[n].Cost.Value
		}
		for n := range found {
			found[n].GrowsWithLatency = grows
			found[n].Sequel = sequel(&found[n], examples[n], len(found), cost)
		}
		all = append(all, found...)
	}
	return all
}

func (p *pattern) finding(c *cases, weapon string, example *Shot) diagnoser.Finding {
	f := diagnoser.Finding{
		Client: example.Client, Kind: string(p.cause), Weapon: weapon, Detail: c.detail(), Cost: record.Some(c.disputes), Harm: float64(c.disputes),
		From: c.first.Time(), To: c.last.Time(), Example: example.Incident(),
	}
	// A miss fits the present by chance, so only all of the verdicts together can show that the server tests it.
	if p.measure == byConsistency && f.Detail == "" && min(c.count, c.presentHits) >= minShots && 10*c.unlikePresent <= c.count {
		f.Detail = InThePresent
	}
	f.Field, _ = commonest(c.withFault.shots, func(s *Shot) string { return only(p.cause == Effect, s.Field) })
	f.Certainty, f.ByDesign = p.certainty(c, f.Detail), p.byDesign
	f.Text = p.describe(&f, c)
	return f
}

// certainty is that of the surest shot that the fault decided. If it decided none, the fault
// has still been measured, unless the measure cannot tell which side is wrong.
func (p *pattern) certainty(c *cases, detail incident.Detail) incident.Certainty {
	decided := c.causedByFault.shots
	isShown := func(s *Shot) bool { return s.Proof == incident.Shown && (s.Detail == detail || detail == InThePresent) }
	// A rival that shares one dispute with it is none for a fault that is measured in every shot.
	hasOnlyRivals := func(s *Shot) bool { return p.isStep() && s.Next == mendOneAtATime }
	i := slices.IndexFunc(decided, func(s *Shot) bool { return s.Proof == incident.Likely && s.Detail == detail })
	switch {
	case detail == InAnimation && p.cause == History && slices.ContainsFunc(c.withFault.shots, func(s *Shot) bool { return s.lean }):
		return incident.Certainty{Proof: incident.Likely, Rivals: incident.Causes("").With(ClientView), Next: recordParts}
	case i >= 0 && !slices.ContainsFunc(decided, isShown) && !slices.ContainsFunc(decided, hasOnlyRivals):
		return incident.Certainty{Proof: incident.Likely, Rivals: decided[i].Rivals, Next: decided[i].Next}
	case detail == AsSent:
		return incident.Certainty{Proof: incident.Likely, Next: eitherSetting}
	case detail == Offset && p.cause == ClientView:
		return incident.Certainty{Proof: incident.Likely, Next: eitherPlace}
	}
	return incident.Certainty{Proof: incident.Shown}
}

// faultyShots returns a sample of all clients' shots that show pattern i.
func (f *finder) faultyShots(clients []record.ID, i int) []*Shot {
	var all []*cases
	for _, id := range clients {
		all = slices.AppendSeq(all, maps.Values(f.clients[id].of(i)))
	}
	return sumOf(all...).withFault.shots
}

// maxRemembered bounds the unanswered shots and the trigger pulls that wait to be matched with later ones.
const maxRemembered = 2048

// clientCases holds the cases of one client, for each weapon and pattern.
type clientCases struct {
	budget   *budget
	byWeapon map[string]*weaponCases
	shots    int

	// An unanswered shot is a misfire if the server fired it under another number at about the same time.
	// That happens now and then when a client mispredicts its weapon, and then no shot was lost.
	unanswered        []*Shot         // not yet told apart
	orphanTimes       []time.Duration // of the latest verdicts that have no shot
	orphans, misfires int
}

type weaponCases struct {
	sure, misfired []cases        // one for each pattern
	measuredPulls  map[int]uint64 // of the latest pellets: the patterns that have counted their pull, as bits
}

func (cc *clientCases) add(s *Shot) {
	cc.shots++
	if !s.Fired.Set && s.Cause != Bot {
		cc.orphans++
		if len(cc.orphanTimes) == 8*maxRemembered {
			cc.orphanTimes = slices.Delete(cc.orphanTimes, 0, 4*maxRemembered)
		}
		cc.orphanTimes = append(cc.orphanTimes, s.Time())
	}
	if s.Cause != Unanswered {
		cc.file(s, false)
		return
	}
	cc.unanswered = append(cc.unanswered, s)
	if len(cc.unanswered) == maxRemembered {
		cc.tellMisfires(maxRemembered / 2)
	}
}

// tellMisfires files the first n unanswered shots. The misfires go last, so that a pull counts without them if it can.
func (cc *clientCases) tellMisfires(n int) {
	slices.Sort(cc.orphanTimes)
	var misfires []*Shot
	for _, s := range cc.unanswered[:n] {
		i, _ := slices.BinarySearch(cc.orphanTimes, s.Time()-answerTime/2)
		if i < len(cc.orphanTimes) && cc.orphanTimes[i] <= s.Time()+answerTime {
			misfires = append(misfires, s)
		} else {
			cc.file(s, false)
		}
	}
	for _, s := range misfires {
		cc.file(s, true)
	}
	cc.misfires += len(misfires)
	cc.unanswered = slices.Delete(cc.unanswered, 0, n)
}

// maxWeaponsOfClient bounds the memory for a game that names each instance of a weapon, as in "Grenade_C_1207".
const maxWeaponsOfClient = 256

// casesOf returns the cases of a weapon. Once there are too many names, a new one counts as no name.
func (cc *clientCases) casesOf(weapon string) *weaponCases {
	if cc.byWeapon[weapon] == nil && len(cc.byWeapon) >= maxWeaponsOfClient {
		weapon = ""
	}
	if cc.byWeapon[weapon] == nil {
		cc.byWeapon[weapon] = &weaponCases{sure: make([]cases, len(patterns)), measuredPulls: map[int]uint64{}}
	}
	return cc.byWeapon[weapon]
}

func (cc *clientCases) file(s *Shot, misfire bool) {
	w := cc.casesOf(s.Weapon)
	all, counted := w.sure, w.measuredPulls[s.Pull]
	if misfire {
		if w.misfired == nil {
			w.misfired = make([]cases, len(patterns))
		}
		all = w.misfired
	}
	for i := range patterns {
		p, c := &patterns[i], &all[i]
		c.disputes += oneIf(p.cost(s))
		if !p.couldShow(s) {
			continue
		}
		c.measured++
		c.unlikePresent += oneIf(s.fitsPresent == record.Some(false))
		c.presentHits += oneIf(s.fitsPresent.Value && s.Verdict == record.Hit)
		c.pellets += oneIf(s.Pellet.Set)
		c.pulls += oneIf(counted>>i&1 == 0)
		counted |= 1 << i
		if p.shows(s) {
			c.addFaulty(p, s, cc.budget)
		}
	}
	if s.Pellet.Set {
		if len(w.measuredPulls) == maxRemembered && w.measuredPulls[s.Pull] == 0 {
			clear(w.measuredPulls)
		}
		w.measuredPulls[s.Pull] = counted
	}
}

// of returns the cases of pattern i for each weapon. Misfires are left out, unless they are too many to be chance.
func (cc *clientCases) of(i int) map[string]*cases {
	cc.tellMisfires(len(cc.unanswered))
	byWeapon := map[string]*cases{}
	for name, w := range cc.byWeapon {
		parts := []*cases{&w.sure[i]}
		if w.misfired != nil && float64(cc.misfires) >= usualShare*float64(cc.shots-cc.orphans) {
			parts = append(parts, &w.misfired[i])
		}
		byWeapon[name] = sumOf(parts...)
	}
	return byWeapon
}
