package rollback

import (
	"maps"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/steps"
)

// These count rows of the ledger, which are ticks.
const (
	// reach is how far on each side of a desync its evidence is looked for, and how far its spread is followed.
	reach = 60
	// shortestWait is how old a tick is when it is judged, so that no rollback can reach it, and those within reach are final.
	shortestWait = steps.Deepest + 28
	// longestWait is for how long a tick waits for a peer that has not confirmed it.
	longestWait = 600
)

// judge goes through the ledger's rows in order. It never changes the ledger, so a copy of it can run ahead.
type judge struct {
	*ledger
	builds record.Extra // each peer's, if they differ
	next   int          // the row to judge

	apart  bool // the last row that was compared had different results
	agreed int  // how many rows in a row, up to the last, were compared and had one result
	// compared has the peers that have been compared with another. Until then a peer is judged alone, and
	// faulty has those that have shown a fault so since their last resync.
	compared, faulty map[*peer]bool
	// unshared has the patterns of the fields that the peers do not write alike. They are left out of comparisons.
	unshared map[string]bool
	tally
}

// StartDesyncs makes a pass look for desyncs.
func StartDesyncs(pass *diagnoser.Pass) {
	j := &judge{
		ledger: newLedger(), builds: pass.Details().PeerBuilds,
		compared: map[*peer]bool{}, faulty: map[*peer]bool{}, unshared: map[string]bool{},
	}
	pass.On.Event.Add(func(event record.Event) {
		j.add(event)
		for j.isDue() {
			j.judgeNext(pass.Report)
		}
		for ; j.next > reach+1; j.next-- {
			j.forgetOldest()
		}
	})
	pass.Finish = func() { j.finish(pass.Report) }
	pass.Held = func() (held []*incident.Incident) {
		j.copy().finish(func(in *incident.Incident) { held = append(held, in) })
		return held
	}
	pass.Scope = func() record.Opt[incident.Scope] {
		ahead := j.copy()
		ahead.finish(func(*incident.Incident) {})
		return ahead.scope()
	}
	pass.NewFinder = func() diagnoser.Finder { return &finder{} }
}

func (j *judge) copy() *judge {
	c := *j
	c.compared, c.faulty, c.unshared = maps.Clone(j.compared), maps.Clone(j.faulty), maps.Clone(j.unshared)
	return &c
}

func (j *judge) isDue() bool {
	waiting := len(j.rows) - j.next
	return waiting > longestWait || waiting > shortestWait && len(j.rows[j.next].finals()) == len(j.peers)
}

func (j *judge) finish(report func(*incident.Incident)) {
	for j.next < len(j.rows) {
		j.judgeNext(report)
	}
}

func (j *judge) judgeNext(report func(*incident.Incident)) {
	r := j.rows[j.next]
	finals := j.comparable(r.finals())
	j.count(r, finals)
	if len(finals) < 2 {
		j.agreed = 0
	} else if d := j.compare(finals); d != nil {
		report(d.Incident())
	}
	for _, s := range r.slots {
		if d := j.judgeAlone(s); d != nil {
			report(d.Incident())
		}
	}
	j.next++
}

// comparable learns which fields the peers do not write alike, and leaves out a peer whose state has none of the others' fields.
//
// A key that only one peer has when it is first compared comes from what it records, and not from what it simulates.
// So does any such key between different builds. One that turns up later in the same build is a difference.
func (j *judge) comparable(finals []*slot) []*slot {
	if len(finals) < 2 {
		return finals
	}
	first := finals[0]
	return slices.DeleteFunc(finals, func(s *slot) bool {
		if s == first || j.compared[s.peer] && j.compared[first.peer] && !j.buildsDiffer(first.peer, s.peer) {
			return false
		}
		for d := range steps.Differences(first.last().State, s.last().State) {
			if d.Shape != "" && len(j.unshared) < mostUnshared {
				j.unshared[d.Shape] = true
			}
		}
		return !j.compared[s.peer] && !shareAField(first.last().State, s.last().State)
	})
}

// mostUnshared bounds the memory that a state with ever new keys can take.
const mostUnshared = 4096

func (j *judge) buildsDiffer(a, b *peer) bool {
	return j.builds != "" && j.builds.Get(a.id.String()) != j.builds.Get(b.id.String())
}

func shareAField(a, b record.Extra) bool {
	for key := range a.Fields {
		if (steps.Path{key}).In(b) != "" {
			return true
		}
	}
	return false
}

// differences returns at most some of those between two peers' states that count.
func (j *judge) differences(a, b record.Extra, most int) (found []steps.Difference) {
	for d := range steps.Differences(a, b) {
		if j.unshared[d.Shape] {
			continue
		}
		if found = append(found, d); len(found) == most {
			break
		}
	}
	return found
}

func (j *judge) agree(a, b *slot) bool {
	return j.differences(a.last().State, b.last().State, 1) == nil
}

// dissenter returns the first result that differs from the first of all, or nil.
func (j *judge) dissenter(finals []*slot) *slot {
	for _, s := range finals[1:] {
		if !j.agree(finals[0], s) {
			return s
		}
	}
	return nil
}

// compare returns the desync that starts with the next row, or nil.
func (j *judge) compare(finals []*slot) (d *Desync) {
	apart := j.dissenter(finals) != nil
	if apart && !j.apart {
		d = j.explainParting(finals)
	}
	for _, s := range finals {
		j.compared[s.peer] = true
	}
	j.apart = apart
	j.agreed++
	if j.apart {
		j.agreed = 0
	} else {
		j.noteHarmless(finals)
	}
	return d
}

// judgeAlone returns the desync that a peer shows by itself, if it has not been compared with any other.
func (j *judge) judgeAlone(s *slot) *Desync {
	if j.compared[s.peer] {
		return nil
	}
	if slices.ContainsFunc(s.attempts, func(a attempt) bool { return a.load != nil && a.load.Resync }) {
		delete(j.faulty, s.peer)
	}
	clues := cluesOf(s)
	if clues == nil || j.faulty[s.peer] {
		return nil
	}
	j.faulty[s.peer] = true
	return j.explainAlone(s, &clues[0])
}

// around returns the rows within reach before the next one, and those after it.
func (j *judge) around() (before, after []*row) {
	return j.rows[max(0, j.next-reach):j.next], j.rows[j.next+1 : min(len(j.rows), j.next+1+reach)]
}
