package corrections

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/words"
)

// finder makes a finding of each fault that recurs in a client's corrections, and of those that its survey has found.
type finder struct {
	run    *run
	causes map[causeOf]*recurring
}

type causeOf struct {
	client record.ID
	cause  incident.Cause
}

// recurring is the corrections of one client that have one cause, and that the game could have avoided.
type recurring struct {
	count, shown int
	harm         float64
	from, to     time.Duration
	sample       []*Correction // one in every skip+1
	skip         int
}

func (f *finder) Add(in *incident.Incident) {
	c := in.Facts.(*Correction)
	if !in.Fault || !entryOf(c.Cause).Fault {
		return
	}
	r := f.causes[causeOf{c.Client, c.Cause}]
	if r == nil {
		r = &recurring{from: c.T}
		f.causes[causeOf{c.Client, c.Cause}] = r
	}
	if r.count%(r.skip+1) == 0 {
		r.sample = append(r.sample, c)
	}
	if len(r.sample) == maxSamples {
		r.sample, r.skip = everySecond(r.sample), 2*r.skip+1
	}
	r.count++
	r.to = c.T
	r.harm += c.harm()
	if c.Proof == incident.Shown {
		r.shown++
	}
}

// harm counts a jump of the player's own size, or more, as much as a disputed shot. One that nobody can see counts for next to nothing.
func (c *Correction) harm() float64 {
	if c.size == 0 {
		return 0.5
	}
	return min(1, c.Distance()/c.size)
}

func (f *finder) Findings() (found []diagnoser.Finding) {
	for _, p := range f.run.players {
		snapshots := &p.survey.snapshots
		for _, e := range Causes {
			finding, ok := f.causes[causeOf{p.ID, e.Cause}].finding(p)
			if e.Cause == Snapshot && snapshots.areOftenWrong() && (ok || snapshots.areFarOff(p.survey.figure)) {
				finding, ok = withSnapshots(finding, p, f.run.Units), true
			}
			if ok {
				finding.Sequel = append(finding.Sequel, e.Advice)
				found = append(found, finding)
			}
		}
		found = append(found, p.survey.standing.findings(f.run.Match, p.Client)...)
	}
	return found
}

// manyAlike is how many corrections that are only likely make a finding, if they share one difference.
const manyAlike = 8

// finding reports false if there are too few corrections, or too little proof. r may be nil.
func (r *recurring) finding(p *player) (f diagnoser.Finding, ok bool) {
	if r == nil || r.count < diagnoser.LeastRecurring {
		return f, false
	}
	alike := withCommonestField(r.sample)
	// What happened to an input is recorded, even where its effect is in doubt. Any other cause may be a few misreadings of a commoner one.
	isRecorded := slices.Contains([]incident.Cause{InputLost, InputRepeated, InputLate}, alike[0].Cause)
	if r.shown == 0 && (len(alike) < manyAlike || !isRecorded && 10*r.count < p.survey.corrections) {
		return f, false
	}
	telling := slices.DeleteFunc(slices.Clone(alike), func(c *Correction) bool { return c.Proof != incident.Shown })
	if len(telling) == 0 {
		telling = slices.Clone(alike)
	}
	slices.SortStableFunc(telling, func(a, b *Correction) int { return cmp.Compare(a.Distance(), b.Distance()) })
	typical := telling[len(telling)/2]
	f = diagnoser.Finding{
		Client: p.ID, Kind: string(typical.Cause), Cost: record.Some(r.count), Harm: r.harm, From: r.from, To: r.to,
		Certainty: incident.Certainty{Proof: typical.Proof, Rivals: typical.Rivals, Next: typical.Next},
		Example:   typical.Incident(), Sequel: []string{diagnoser.Open(fmt.Sprint("correction ", typical.Input), typical.T)},
	}
	if typical.Cause != InputLate {
		f.Field = typical.Field
	}
	f.Text = fmt.Sprintf("%s in %s of typically %s", describe(typical), words.Counted(r.count, "correction"), words.Distance(typical.Distance(), typical.setup.Units))
	if p.Played >= time.Second {
		f.Text += fmt.Sprintf(", in %.0f s of play", p.Played.Seconds())
	}
	if typical.Cause == Movement {
		f.Text += onePlace(alike, p.Applied.Low.Dist(p.Applied.High))
	}
	return f, true
}

// withSnapshots makes the finding of snapshots that contradict the ticks. It takes in that of their corrections, which may be zero.
func withSnapshots(f diagnoser.Finding, p *player, units string) diagnoser.Finding {
	check := &p.survey.snapshots
	f.Client, f.Kind, f.From, f.To = p.ID, string(Snapshot), check.from, check.to
	f.Certainty, f.Text = incident.Certainty{Proof: incident.Shown}, check.text(units)
	if f.Cost.Set {
		f.Sequel = slices.Insert(f.Sequel, 0, "That may have cost "+words.Counted(f.Cost.Value, "correction")+".")
	}
	return f
}

func describe(typical *Correction) string {
	switch {
	case typical.Cause == InputLate:
		return "the server moved the player by an older input, since the right one came late,"
	case typical.Field != "":
		return fmt.Sprintf("the server's %s differs (such as %s against the client's %s)", words.Short(typical.Field), words.Short(typical.ServerValue), words.Short(typical.ClientValue))
	case typical.Cause == InputLost:
		return "the server never applied an input"
	case typical.Cause == InputRepeated:
		return "the server applied an input twice"
	case typical.Cause == Snapshot:
		return "a snapshot had the player elsewhere than the server did"
	case typical.Cause == Movement && typical.apart > 0:
		return "the same input moves the player otherwise on the server (typically by " + words.Distance(typical.apart, typical.setup.Units) + " a step)"
	case typical.Cause == Movement:
		return "the same input moves the player otherwise on the server"
	case typical.Cause == Reconcile:
		return "the client moved the player although both sides agreed on every input"
	}
	return "the cause is " + string(typical.Cause)
}

func withCommonestField(all []*Correction) []*Correction {
	if all[0].Cause == InputLate { // whichever control it was
		return all
	}
	byField := map[string][]*Correction{}
	best := all[0].Field
	for _, c := range all {
		byField[c.Field] = append(byField[c.Field], c)
		if len(byField[c.Field]) > len(byField[best]) {
			best = c.Field
		}
	}
	return byField[best]
}

// onePlace says where the corrections began, if that is a small part of where the player went.
func onePlace(corrections []*Correction, roamed float64) string {
	var center geom.Vec
	for _, c := range corrections {
		center = center.Add(c.Where.Scale(1 / float64(len(corrections))))
	}
	radius := 0.0
	for _, c := range corrections {
		radius = math.Max(radius, c.Where.Dist(center))
	}
	if radius > roamed/4 {
		return ""
	}
	return fmt.Sprintf(", all within %s of %s", words.Distance(radius, corrections[0].setup.Units), words.Place(center))
}
