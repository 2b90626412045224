package explain

import (
	"maps"
	"slices"

	"github.com/hindsight/hindsight/record"
)

// summary takes shots and corrections one at a time, and keeps what Stats needs of them.
type summary struct {
	clients map[record.ID]*clientSummary
	budget  budget
	marked  bool // it keeps the marks by which a Total knows a shot in another file
	shots   int
	whole   int // corrections that were kept with their inputs
}

type clientSummary struct {
	sheet
	dossier     dossier
	delay       latency
	corrections CorrectionTally
	faulty      []*Correction
}

func newSummary(marked bool) *summary {
	return &summary{clients: map[record.ID]*clientSummary{}, marked: marked}
}

func (m *summary) of(id record.ID) *clientSummary {
	c := m.clients[id]
	if c == nil {
		c = &clientSummary{
			sheet:       newSheet(),
			dossier:     dossier{budget: &m.budget, byWeapon: map[string]*weaponCases{}},
			corrections: CorrectionTally{Causes: map[Cause]int{}},
		}
		m.clients[id] = c
	}
	return c
}

func (m *summary) addShot(s *Shot) {
	m.shots++
	c := m.of(s.Client)
	c.add(s, m.marked)
	c.dossier.add(s)
	c.delay.addShot(s)
}

func (m *summary) addCorrection(correction *Correction) {
	c := m.of(correction.Client)
	c.corrections.add(correction)
	if !correction.Fault() || !slices.Contains(correctionFaults, correction.Cause) {
		return
	}
	m.whole++
	if m.whole > leastHeld { // the inputs are most of a correction's memory
		correction = new(*correction)
		correction.Inputs, correction.Later = nil, 0
	}
	c.faulty = append(c.faulty, correction)
}

// Summarize reads a recording to its end and sums it up. It keeps 40 bytes a shot, by which a Total knows the shot in other files.
func Summarize(r *record.Reader) (*Stats, error) { return summarize(r, true) }

// SummarizeAlone is Summarize for a recording that shares no shot with the others of its Total. It keeps nothing of a single shot.
func SummarizeAlone(r *record.Reader) (*Stats, error) { return summarize(r, false) }

func summarize(r *record.Reader, marked bool) (*Stats, error) {
	a := NewAnalyzer(r.Session(), func(FrameStats) {})
	a.Stream(nil, nil)
	a.outlet.summary.marked = marked
	err := a.read(r)
	a.Finish()
	return a.Stats(), err
}

// Stats sums up the events so far.
func (a *Analyzer) Stats() *Stats {
	m := a.summary()
	for id := range a.clients {
		m.of(id)
	}
	stats := &Stats{
		Units: a.setup.Units, Clients: []*Tally{}, Findings: []Finding{}, Holds: a.extent(),
		label: labelOf(&a.setup.Session), sheets: map[record.ID]*sheet{},
	}
	var dossiers []*dossier
	for _, id := range slices.SortedFunc(maps.Keys(m.clients), record.ID.Compare) {
		c, sum := a.client(id), m.clients[id]
		a.release(c, true)
		sum.delay.down, sum.delay.inputs = c.latency.down, c.latency.inputs
		t := Sum(&Tally{viewErrors: c.viewErrors, depths: c.depths, Corrections: a.tallyCorrections(c, sum.corrections)}, sum.tally())
		t.Client, t.Latency, t.Played, t.Until = id, pointer(sum.delay.millis(a.setup.TickRate)), c.played, c.lastPlayed.Value
		stats.Clients = append(stats.Clients, t)
		stats.sheets[id] = new(sum.sheet)
		if m.shots == 0 {
			stats.label += c.mark()
		}
		dossiers = append(dossiers, &sum.dossier)
		stats.Findings = append(stats.Findings, findings(id, &sum.dossier, c.starved.long())...)
		stats.Findings = append(stats.Findings, correctionFindings(sum.faulty, c.applied.across())...)
		stats.Findings = append(stats.Findings, a.driftFindings(id, c)...)
	}
	stats.Findings = rank(stats.Findings, dossiers)
	stats.Total = Sum(stats.Clients...)
	return stats
}

// summary returns that of what has been streamed or, if the analyzer does not stream, a new one of all that it holds.
func (a *Analyzer) summary() *summary {
	if a.outlet != nil && a.outlet.summary != nil {
		return a.outlet.summary
	}
	m := newSummary(true)
	for _, s := range a.Shots() {
		m.addShot(s)
	}
	for _, c := range a.Corrections() {
		m.addCorrection(c)
	}
	return m
}
