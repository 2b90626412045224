package explain

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Finding is a fault that runs through one client's part of a recording. It
// counts the shots that happened to agree too.
type Finding struct {
	Client record.ID `json:"client"`
	// Kind is a Cause, "buffer" or "drift".
	Kind string `json:"kind"`
	// Text says what is wrong and by how much, as a clause.
	Text string `json:"text"`
	// From and To are the first and the last time that it was seen, in seconds.
	From float64 `json:"from"`
	To   float64 `json:"to"`

	Detail Detail `json:"detail,omitempty"`
	// Weapon is set when only one weapon has the fault.
	Weapon string `json:"weapon,omitempty"`
	// Disputes is how many it caused or, for a cause of corrections, how many of those. It is nil for a kind that is no Cause.
	Disputes         *int `json:"disputes,omitempty"`
	GrowsWithLatency bool `json:"grows_with_latency,omitempty"`
	// Example is a shot that shows it well, or nil.
	Example *Shot `json:"example,omitempty"`
	// Correction takes the place of Example for a cause of corrections.
	Correction *Correction `json:"correction,omitempty"`
	// Summary is the finding as a paragraph, with its cost, the shot to open and where to look in the game's code.
	Summary string `json:"summary"`
}

// A fault is systematic in this many trigger pulls, if they are this share of those that could show it.
const (
	minShots  = 3
	minShare  = 0.25
	rareShare = 0.1 // for what few shots can show: a refusal, or a target that has just respawned
)

// pattern is one sort of fault that can be looked for in shots.
type pattern struct {
	cause Cause
	least int
	share float64
	// text words a fault that is no step.
	text string
}

var patterns = [...]pattern{
	{ClientView, minShots, minShare, ""},
	{ShotStamp, minShots, minShare, ""},
	{RewindTime, minShots, minShare, ""},
	{Clamped, minShots, minShare, ""},
	{History, minShots, minShare, ""},
	{Hitbox, minShots, minShare, ""},
	{Ray, minShots, minShare, ""},
	{Flight, minShots, minShare, ""},
	{CatchUp, minShots, minShare, ""},
	{Blast, minShots, minShare, ""},
	{HitTest, 1, 0, "the verdict contradicts the server's own ray and poses"},
	{Duplicate, 1, 0, "the server gave more than one verdict"},
	{Unanswered, minShots, 0, "the server gave no verdict"},
	{TargetState, minShots, minShare, "the target was absent or ignored on one side"},
	{Blocked, minShots, minShare, "something was in the way on one side"},
	{Teleport, minShots, rareShare, "a pose was blended across a respawn or teleport, or drawn long after it,"},
	{TooOld, minShots, rareShare, "the claim was too old"},
	{Future, minShots, rareShare, "the claim was from the future"},
	{Rule, minShots, rareShare, "the server refused by a rule of the game"},
}

func (p *pattern) isStep() bool { return p.text == "" }

// couldShow reports whether a shot is evidence for or against the fault.
func (p *pattern) couldShow(s *Shot) bool {
	if !p.isStep() {
		return s.Cause != Bot || p.cause == HitTest && s.Consistent.Set
	}
	if p.faultOf(s) != nil {
		return s.Flights.compared && (p.cause != Blast || max(s.Flights.SeenBlast, s.Flights.TestedBlast) > 0)
	}
	step := s.step(p.cause)
	if p.cause == Clamped || p.cause == RewindTime {
		step = s.step(Clamped, RewindTime)
	}
	if step == nil || s.unfair {
		return false
	}
	// A wrong tick that moves the target by less than the tolerance is neither.
	return step.offsets == nil || !s.setup.tolerance.Set || step.moved > s.setup.tolerance.Value
}

// shows reports whether a shot has the fault, whatever came of it.
func (p *pattern) shows(s *Shot) bool {
	if p.cause == HitTest {
		return !s.Consistent.Or(true)
	}
	if !p.isStep() {
		return s.Cause == p.cause && !s.ordinary
	}
	if fault := p.faultOf(s); fault != nil {
		return fault.shows(s.Flights) || s.Cause == p.cause && !s.ordinary
	}
	step := s.step(p.cause)
	switch {
	case step == nil || step.Undone:
		return false
	case p.cause == ShotStamp || p.cause == RewindTime || p.cause == Clamped:
		return step.offsets != nil
	case s.Cause == p.cause:
		return step.moved > s.setup.tolerance.Value
	case p.cause == ClientView || step.Detail == InAnimation:
		return step.moved > step.excused+s.slack(noticeable)
	}
	return step.moved > step.excused+s.slack(10*world.Rounding)
}

func (p *pattern) systematic(c *cases) bool { return len(c.faultyPulls) >= p.least && p.common(c) }

func (p *pattern) common(c *cases) bool {
	return c.count > 0 && float64(c.count) >= p.share*float64(c.measured)
}

// find looks for the fault in all of a client's shots, and in those of each weapon. It returns the
// cases that the fault runs through, with the disputes of every weapon, and the weapon if only one has it.
func (p *pattern) find(byWeapon map[string]*cases) (found *cases, weapon string) {
	var faulty []string
	found, all, sound := new(cases), new(cases), new(cases)
	for _, name := range slices.Sorted(maps.Keys(byWeapon)) {
		c := byWeapon[name]
		all.merge(c)
		if !p.common(c) {
			sound.merge(c)
			continue
		}
		faulty = append(faulty, name)
		if p.systematic(c) {
			found.merge(c)
		}
	}
	found.disputes = all.disputes
	if len(faulty) == 1 && found.count > 0 && sound.areFreeOf(found) {
		return found, faulty[0]
	}
	if p.systematic(all) {
		return all, ""
	}
	return found, ""
}

// areFreeOf reports whether these cases had as many chances to show a fault as those that have it, and hardly did.
func (c *cases) areFreeOf(faulty *cases) bool {
	const rarer = 4
	rate := float64(faulty.count) / float64(faulty.measured)
	return c.pulls >= minShots && float64(c.pulls)*rate >= 1 && rarer*float64(c.count) <= rate*float64(c.measured)
}

func findings(client record.ID, d *dossier, starved []stretch) (found []Finding) {
	for i, p := range patterns {
		c, weapon := p.find(d.of(i))
		if c.count == 0 {
			continue
		}
		f := Finding{
			Client: client, Kind: string(p.cause), Weapon: weapon, Detail: c.detail(), Disputes: new(c.disputes),
			From: seconds(c.first.Time()), To: seconds(c.last.Time()), Example: p.example(c),
		}
		f.Text = p.describe(&f, c)
		found = append(found, f)
	}
	for _, s := range starved {
		from, to := s.from.Round(time.Second).Seconds(), s.to.Round(time.Second).Seconds()
		text := fmt.Sprintf("the buffer of snapshots ran out from %.0f s to %.0f s", from, to)
		found = append(found, Finding{Client: client, Kind: "buffer", Text: text, From: seconds(s.from), To: seconds(s.to)})
	}
	return found
}

func (p *pattern) detailOf(s *Shot) Detail {
	if p.isStep() && p.faultOf(s) == nil {
		return s.step(p.cause).Detail
	}
	return s.Detail
}

// detail returns the one that most of the faulty shots have, of those that have a say.
func (c *cases) detail() Detail {
	votes := 0
	for _, n := range c.details {
		votes += n
	}
	for detail, n := range c.details {
		if 2*n > votes {
			return detail
		}
	}
	return ""
}

// example picks a typical shot among the most telling: one that hit on screen and missed, or else any that the fault decided.
func (p *pattern) example(c *cases) *Shot {
	for _, telling := range [][]*Shot{c.robbed.shots, c.decided.shots} {
		if len(telling) > 0 {
			return middle(telling, p.amount)
		}
	}
	return middle(c.faulty.shots, p.amount)
}

// amount is the size of the fault in one shot: in ticks where it is one of time, and otherwise a distance.
func (p *pattern) amount(s *Shot) float64 {
	if fault := p.faultOf(s); fault != nil {
		return fault.amount(s.Flights)
	}
	step := s.step(p.cause)
	switch {
	case step == nil:
		return s.Age.Value
	case p.cause == ShotStamp || p.cause == RewindTime || p.cause == Clamped:
		return math.Abs(step.offsets[0])
	}
	return step.moved
}

// rank completes the findings of all clients, and puts them in falling order of their disputes.
func rank(found []Finding, dossiers []*dossier) []Finding {
	for n, p := range patterns {
		grows := sync.OnceValue(func() bool {
			var all cases
			for _, d := range dossiers {
				for _, c := range d.of(n) {
					all.merge(c)
				}
			}
			return p.growsWithLatency(all.faulty.shots)
		})
		for i := range found {
			if found[i].Kind == string(p.cause) {
				found[i].GrowsWithLatency = grows()
			}
		}
	}
	disputes := func(f Finding) int {
		if f.Disputes == nil {
			return -1
		}
		return *f.Disputes
	}
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(disputes(b), disputes(a)) })
	for i := range found {
		found[i].Summary = found[i].summary(found)
	}
	return found
}

// growsWithLatency reports whether older shots, of any client, have more of the fault.
func (p *pattern) growsWithLatency(faulty []*Shot) bool {
	if p.cause == Clamped || p.cause == TooOld { // only what is past the limit has them
		return true
	}
	faulty = filter(faulty, func(s *Shot) bool { return s.DrawnAge.Set && s.Flights == nil })
	if !p.isStep() || len(faulty) < minShots {
		return false
	}
	if most(len(filter(faulty, func(s *Shot) bool { return s.step(p.cause).Note == thePresent })), len(faulty)) {
		return true
	}
	slices.SortStableFunc(faulty, func(a, b *Shot) int { return cmp.Compare(a.DrawnAge.Value, b.DrawnAge.Value) })
	third := len(faulty) / 3
	if third < minShots {
		return false
	}
	age := func(s *Shot) float64 { return s.DrawnAge.Value }
	young, old := faulty[:third], faulty[len(faulty)-third:]
	youngAge, oldAge := age(middle(young, age)), age(middle(old, age))
	// Most of the old shots must have more of it than most of the young, which chance does not bring about.
	return oldAge >= float64(1.25*youngAge)+1 && p.amount(quantile(old, p.amount, 0.2)) > 1.1*p.amount(quantile(young, p.amount, 0.8))
}

func most(some, all int) bool { return 5*some >= 4*all }

func commonest[T comparable](shots []*Shot, of func(*Shot) T) (value T, count int) {
	counts := map[T]int{}
	for _, s := range shots {
		v := of(s)
		counts[v]++
		if counts[v] > count {
			value, count = v, counts[v]
		}
	}
	return value, count
}

func filter(shots []*Shot, wanted func(*Shot) bool) (kept []*Shot) {
	for _, s := range shots {
		if wanted(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// middle returns the shot with the median value.
func middle(shots []*Shot, value func(*Shot) float64) *Shot { return quantile(shots, value, 0.5) }

func quantile(shots []*Shot, value func(*Shot) float64, share float64) *Shot {
	sorted := slices.SortedStableFunc(slices.Values(shots), func(a, b *Shot) int { return cmp.Compare(value(a), value(b)) })
	return sorted[int(share*float64(len(sorted)))]
}
