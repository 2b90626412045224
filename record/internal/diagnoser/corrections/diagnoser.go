package corrections

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/histogram"
	"github.com/hindsight/hindsight/record/internal/match"
)

// maxHeld bounds the corrections that have not been reported.
const maxHeld = 2048

// Start begins a pass.
func Start(p *diagnoser.Pass) { start(p) }

// Surveyor follows a match only for what a clip of it must carry. Call the function that it returns after the last event.
func Surveyor(m *match.Match) func() []record.Survey {
	r := start(&diagnoser.Pass{Match: m, Report: func(*incident.Incident) {}})
	return func() (all []record.Survey) {
		r.finish()
		for _, id := range slices.SortedFunc(maps.Keys(r.players), record.ID.Compare) {
			if p := r.players[id]; p.WritesCorrections {
				all = append(all, p.results)
			}
		}
		return all
	}
}

func start(p *diagnoser.Pass) *run {
	r := &run{Pass: p, players: map[record.ID]*player{}, carried: map[record.ID]record.Survey{}}
	p.On.Correction.Add(r.addCorrection)
	p.On.Move.Add(r.addMove)
	p.On.Event.Add(r.addEvent)
	p.On.Break.Add(func(b match.Break) {
		player := r.player(b.Client.ID)
		r.settleAll(player)
		player.broken = b.Reason
		if b.Reason == match.InputsRestarted {
			player.acknowledged, player.replayedUpTo = record.Opt[int64]{}, record.Opt[int64]{}
		}
	})
	p.Held, p.Finish = r.held, r.finish
	p.NewFinder = func() diagnoser.Finder { return &finder{run: r, causes: map[causeOf]*recurring{}} }
	return r
}

// run is the state of one pass.
type run struct {
	*diagnoser.Pass
	players map[record.ID]*player
	queue   []*entry                    // those that have not been reported, in order
	carried map[record.ID]record.Survey // by a clip, from the recording that it was cut from
}

// entry is a correction on its way through a run.
type entry struct {
	record.Correction
	newestInput record.Opt[int64] // that the client had predicted
	evidence    *evidence         // nil until it is settled
	// result is the last diagnosis, which was made with the survey as it then stood.
	result *Correction
	survey record.Survey
}

// player is one client's part of a run.
type player struct {
	*match.Client
	pending []*entry // waiting for the server's moves
	memory
	survey *survey
	// results are the survey's, as of when it had seen resultsAt corrections.
	results   record.Survey
	resultsAt int
}

// memory is what one correction leaves for the next.
type memory struct {
	acknowledged record.Opt[int64] // its input
	broken       match.BreakReason // why moves since then are missing, if they are
	// replayedUpTo is the last input that had been predicted when it came, and so was replayed after it.
	replayedUpTo record.Opt[int64]
	// These are serials of the server's moves: the last repeat that it had, and the push that it had as an early one.
	spentRepeat, earlyPush int
	badReplay              bool // it looked like one
}

func (m *memory) remember(e *entry, g *gatherer) {
	if e.newestInput.Set && e.Input <= e.newestInput.Value {
		m.acknowledged, m.broken = record.Some(e.Input), 0
	}
	m.replayedUpTo, m.badReplay = cmp.Or(e.newestInput, m.replayedUpTo), g.hadBadReplay(alone)
	for _, v := range g.events {
		if v.early {
			m.earlyPush = g.pairs[v.at].applied.Serial
		}
	}
	for _, p := range g.pairs[:g.unacked] {
		if p.repeat {
			m.spentRepeat = p.applied.Serial
		}
	}
}

func (r *run) player(id record.ID) *player {
	p := r.players[id]
	if p == nil {
		p = &player{Client: r.Clients[id], survey: new(survey)}
		r.players[id] = p
	}
	return p
}

func (r *run) addEvent(event record.Event) {
	switch e := event.(type) {
	case record.Snapshot:
		if p := r.player(e.Client); e.Dropped == "" {
			p.survey.snapshots.add(r.Match, p.Client, p.survey.figure, &e)
		}
	case record.Custom:
		if !r.Clip.Set {
			return
		}
		if carried, ok := e.Survey(); ok {
			carried.T = 0
			r.carried[e.Client] = carried
		}
	}
}

// addMove gives the survey each input once, when the second side takes it.
func (r *run) addMove(move *match.Move) {
	p := r.player(move.Client)
	both := pair{predicted: p.Predicted.Find(move.Input), applied: p.Applied.Find(move.Input)}
	if both.matched() && both.predicted.From.Set && both.applied.From.Set && both.predicted.Serial != p.survey.lastPredicted.Serial {
		p.survey.addPair(r.Match, p.Client, &both)
	}
	r.settle(p, move.T)
}

func (r *run) addCorrection(c record.Correction) {
	p, e := r.player(c.Client), &entry{Correction: c}
	if newest := p.Predicted.Newest(); newest != nil {
		e.newestInput = record.Some(newest.Input)
	}
	r.queue, p.pending = append(r.queue, e), append(p.pending, e)
	r.settle(p, c.T)
	r.report(maxHeld)
}

// settle takes the evidence of those whose inputs the server has all applied, or that have waited long enough.
func (r *run) settle(p *player, now time.Duration) {
	const patience = time.Second // a clip holds a little more than this after a correction
	for len(p.pending) > 0 {
		e, newest := p.pending[0], p.Applied.Newest()
		complete := newest != nil && newest.Input > max(e.Input, e.newestInput.Value)
		if !complete && (now-e.T).Abs() < patience {
			return
		}
		r.settleNext(p)
	}
}

func (r *run) settleAll(p *player) {
	for len(p.pending) > 0 {
		r.settleNext(p)
	}
}

func (r *run) settleNext(p *player) {
	e := p.pending[0]
	e.evidence, p.pending = gather(r.Match, p, e), p.pending[1:]
	p.survey.addCorrection(e.evidence)
}

// updateResults sums a player's survey up again. In a clip the whole recording's results stand.
func (r *run) updateResults(p *player) {
	var carried bool
	if p.results, carried = r.carried[p.ID]; !carried {
		p.results = p.survey.results(p.ID)
	}
	p.resultsAt = p.survey.corrections
}

// resultOf returns the diagnosis of some evidence. It is the same one as last time, unless that would now read otherwise.
func (e *entry) resultOf(from *evidence, whole *record.Survey) *Correction {
	if e.result != nil && e.survey == *whole && from == e.evidence {
		return e.result
	}
	fresh := decide(from, whole)
	if e.result == nil || fresh.Explanation != e.result.Explanation || len(fresh.Inputs) != len(e.result.Inputs) {
		e.result = fresh
	}
	e.survey = record.Survey{}
	if from == e.evidence {
		e.survey = *whole
	}
	return e.result
}

// report hands on all but the newest few. One that has waited so long for the server's moves is of a client that has left.
func (r *run) report(keep int) {
	for len(r.queue) > keep {
		oldest := r.queue[0]
		p := r.players[oldest.Client]
		if oldest.evidence == nil {
			r.settleAll(p)
		}
		if p.survey.corrections > p.resultsAt+p.resultsAt/8 { // summing up takes long, and changes less and less
			r.updateResults(p)
		}
		r.Report(oldest.resultOf(oldest.evidence, &p.results).Incident())
		r.queue[0], r.queue = nil, r.queue[1:]
	}
}

func (r *run) finish() {
	for _, p := range r.players {
		r.settleAll(p)
		r.updateResults(p)
	}
	r.report(0)
}

// held takes the evidence of those that still wait on a copy of their player, since more moves may come.
func (r *run) held() (all []*incident.Incident) {
	copies, provisional := map[record.ID]*player{}, map[*entry]*evidence{}
	for id, p := range r.players {
		if !p.WritesCorrections {
			continue
		}
		trial := *p
		trial.survey = new(*p.survey)
		trial.survey.loneJumps = histogram.Histogram{}
		trial.survey.loneJumps.Merge(&p.survey.loneJumps)
		for _, e := range p.pending {
			provisional[e] = gather(r.Match, &trial, e)
			trial.survey.addCorrection(provisional[e])
		}
		r.updateResults(&trial)
		copies[id] = &trial
	}
	for _, e := range r.queue {
		all = append(all, e.resultOf(cmp.Or(e.evidence, provisional[e]), &copies[e.Client].results).Incident())
	}
	return all
}
