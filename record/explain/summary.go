package explain

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
	"github.com/hindsight/hindsight/record/internal/match"
)

// summary takes incidents one at a time, and keeps what Stats needs of them.
type summary struct {
	match     *match.Match
	clients   map[record.ID]*clientSummary
	finders   map[*incident.Kind]diagnoser.Finder
	keepMarks bool // by which a Total knows a shot in another file
}

type clientSummary struct {
	sheet
	latency         latency
	smoothness      Smoothness
	incidents       map[*incident.Kind]*CorrectionTally // all but shots
	correctionMarks []uint64
}

func (a *Analyzer) newSummary(keepMarks bool) *summary {
	m := &summary{match: a.feed.Match, clients: map[record.ID]*clientSummary{}, finders: map[*incident.Kind]diagnoser.Finder{}, keepMarks: keepMarks}
	for _, p := range a.passes {
		m.finders[p.kind] = p.NewFinder()
	}
	return m
}

func (m *summary) of(id record.ID) *clientSummary {
	if m.clients[id] == nil {
		m.clients[id] = &clientSummary{sheet: newSheet(), incidents: map[*incident.Kind]*CorrectionTally{}}
	}
	return m.clients[id]
}

func (c *clientSummary) tallyOf(kind *incident.Kind) *CorrectionTally {
	if c.incidents[kind] == nil {
		c.incidents[kind] = &CorrectionTally{Causes: map[Cause]int{}}
	}
	return c.incidents[kind]
}

// add takes an incident that is unpublished.
func (m *summary) add(in *incident.Incident) {
	m.finders[in.Kind].Add(in)
	c := m.of(in.Client)
	if g, isGlitch := in.Facts.(*Glitch); isGlitch {
		c.smoothness.add(g)
	}
	s, isShot := in.Facts.(*shots.Shot)
	if !isShot {
		c.tallyOf(in.Kind).add(in)
		if m.keepMarks && in.Kind == CorrectionKind {
			c.correctionMarks = append(c.correctionMarks, markOfCorrection(in))
		}
		return
	}
	c.add(s, m.keepMarks)
	c.latency.addShot(s, m.match.InterpTicks.Value)
}

// Summarize reads a recording to its end and sums it up. It keeps 40 bytes a shot, by which a Total knows the shot in other files.
func Summarize(r *record.Reader) (*Stats, error) { return summarize(r, true) }

// SummarizeAlone is Summarize for a recording that shares no shot with the others of its Total. It keeps nothing of a single shot.
func SummarizeAlone(r *record.Reader) (*Stats, error) { return summarize(r, false) }

func summarize(r *record.Reader, marked bool) (*Stats, error) {
	a := NewAnalyzer(r.Session(), func(FrameStats) {})
	a.Stream(nil, nil)
	a.stream.summary.keepMarks = marked
	err := a.read(r)
	a.Finish()
	return a.Stats(), err
}

// summary returns that of what has been streamed or, if the analyzer does not stream, a new one of all that it holds.
func (a *Analyzer) summary() *summary {
	if a.stream != nil && a.stream.summary != nil {
		return a.stream.summary
	}
	m := a.newSummary(true)
	for _, p := range a.passes {
		for _, in := range a.Incidents(p.kind) {
			m.add(unpublished(in))
		}
	}
	return m
}

// Stats sums up the events so far.
func (a *Analyzer) Stats() *Stats {
	m := a.summary()
	for id := range a.feed.Clients {
		m.of(id)
	}
	var found []diagnoser.Finding
	for _, p := range a.passes {
		found = append(found, m.finders[p.kind].Findings()...)
	}
	stats := &Stats{
		Units: a.feed.Units, Clients: []*Tally{}, Holds: extentOf(a.feed.Match), DesyncScope: pointer(a.Scope(DesyncKind)),
		label: labelOf(&a.feed.Session), portions: map[record.ID]*portion{},
	}
	var verdicts uint64
	for _, id := range slices.SortedFunc(maps.Keys(m.clients), record.ID.Compare) {
		client := cmp.Or(a.feed.Clients[id], &match.Client{ID: id}) // a server's file knows it only from verdicts
		t := a.tally(client, m.clients[id])
		if a.meters != nil {
			meter := a.meters.Read(client)
			t.viewErrors.Merge(&meter.ViewErrors)
			t.depths.Merge(&meter.Depths)
			t.ViewError, t.Buffer = percentiles(&t.viewErrors), percentiles(&t.depths)
			t.Snapshots = countsOf(meter)
			found = append(found, meter.Findings()...)
		}
		stats.Clients = append(stats.Clients, t)
		stats.portions[id] = portionOf(stats.Holds, client, m.clients[id], t)
		verdicts += m.clients[id].verdicts
	}
	stats.serverRun = serverRunOf(a.feed.Match, verdicts)
	rank(found, convert(a.feed.Details().ByDesign.Items(), record.ID.String))
	for i, f := range found {
		found[i].Settings = a.feed.NameSettings(f.Client, f.Kind, f.Detail)
	}
	stats.Findings = append([]Finding{}, convert(found, publishFinding)...)
	stats.Total = Sum(stats.Clients...)
	return stats
}

// tally is that of one client, but for its frames.
func (a *Analyzer) tally(client *match.Client, sum *clientSummary) *Tally {
	if client.Predicts() {
		sum.tallyOf(CorrectionKind) // so that it shows that there were none
	}
	t := sum.tally()
	if watched := a.watched(GlitchKind, client.ID); watched > 0 {
		sum.tallyOf(GlitchKind)
		t.Smoothness = new(sum.smoothness)
		t.Smoothness.Watched = watched.Seconds()
	}
	t.Incidents, t.listed = map[string]*CorrectionTally{}, a.listedTime(client)
	for kind, counts := range sum.incidents {
		counts.played = t.listed
		if kind == CorrectionKind {
			t.Corrections = counts
		} else {
			t.Incidents[kind.Names()] = counts
		}
	}
	t = Sum(t) // which copies the counts, and works out their percentiles

	delay := a.delays.of(client.ID)
	sum.latency.down, sum.latency.inputs = delay.down, delay.inputs
	t.Client, t.Latency = client.ID, pointer(sum.latency.millis(a.feed.TickRate))
	t.Played, t.Until = client.Played, client.LastPlayed.Value
	return t
}

// listedTime returns for how long a client played, but no longer than a clip lasts.
func (a *Analyzer) listedTime(client *match.Client) time.Duration {
	if clip := a.feed.Clip; clip.Set {
		return min(client.Played, clip.Value.To-clip.Value.From)
	}
	return client.Played
}

// watched returns for how long a client's incidents of one kind could be looked for. It is 0 in a clip that lists none of them.
func (a *Analyzer) watched(kind *incident.Kind, client record.ID) time.Duration {
	clip := a.feed.Clip
	i := slices.IndexFunc(a.passes, func(p *pass) bool { return p.kind == kind && p.Watched != nil })
	switch {
	case i < 0 || clip.Value.HasSubject() && (clip.Value.Kind != kind.Name || clip.Value.Client != client):
		return 0
	case clip.Set:
		return min(a.passes[i].Watched(client), clip.Value.To-clip.Value.From)
	}
	return a.passes[i].Watched(client)
}
