package corrections

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/match"
)

// maxHeld bounds the corrections that have not been reported.
const maxHeld = 2048

// Start begins a pass.
func Start(p *diagnoser.Pass) {
	r := &run{Pass: p, players: map[record.ID]*player{}}
	p.On.Correction.Add(r.add)
	p.On.Move.Add(func(m *match.Move) { r.settle(r.player(m.Client), m.T) })
	p.On.Break.Add(func(b match.Break) {
		player := r.player(b.Client.ID)
		r.settleAll(player)
		player.broken = b.Reason
		if b.Reason == match.InputsRestarted {
			player.acknowledged, player.replayedUpTo = record.Opt[int64]{}, record.Opt[int64]{}
		}
	})
	p.Held = r.held
	p.Finish = func() { r.report(0) }
	p.NewFinder = func() diagnoser.Finder { return &finder{match: p.Match, faulty: map[record.ID][]*Correction{}} }
}

// run is the state of one pass.
type run struct {
	*diagnoser.Pass
	players map[record.ID]*player
	queue   []*entry // those that have not been reported, in order
}

// entry is a correction on its way through a run.
type entry struct {
	record.Correction
	newestInput record.Opt[int64] // that the client had predicted
	result      *Correction       // nil until it is settled
}

// player is one client's part of a run.
type player struct {
	*match.Client
	pending []*entry // waiting for the server's next move
	memory
}

// memory is what one correction's diagnosis leaves for the next.
type memory struct {
	acknowledged record.Opt[int64] // the input of the last correction
	broken       match.BreakReason // why moves since then are missing, if they are
	// replayedUpTo is the last input that had been predicted when a correction came, and so was replayed after it.
	replayedUpTo record.Opt[int64]
	// spent has the serials of the server's moves whose push or repeat has explained a correction. Each explains only one.
	spent []int
	// replaysBadly says that a correction had no other cause, and none since has shown the steps themselves to differ.
	replaysBadly bool
}

func (r *run) player(id record.ID) *player {
	p := r.players[id]
	if p == nil {
		p = &player{Client: r.Clients[id]}
		r.players[id] = p
	}
	return p
}

func (r *run) add(c record.Correction) {
	p, e := r.player(c.Client), &entry{Correction: c}
	if newest := p.Predicted.Newest(); newest != nil {
		e.newestInput = record.Some(newest.Input)
	}
	r.queue, p.pending = append(r.queue, e), append(p.pending, e)
	r.settle(p, c.T)
	r.report(maxHeld)
}

// settle diagnoses those of a player whose moves are all in, or that have waited long enough.
func (r *run) settle(p *player, now time.Duration) {
	for len(p.pending) > 0 {
		e, newest := p.pending[0], p.Applied.Newest()
		complete := newest != nil && newest.Input > e.Input
		if !complete && (now-e.T).Abs() < match.SettleTime {
			return
		}
		e.result, p.pending = diagnose(r.Match, p, e), p.pending[1:]
	}
}

func (r *run) settleAll(p *player) {
	for _, e := range p.pending {
		e.result = diagnose(r.Match, p, e)
	}
	p.pending = nil
}

// report hands on all but the newest few. One that has waited so long for the server's next move is of a client that has left.
func (r *run) report(keep int) {
	for len(r.queue) > keep {
		oldest := r.queue[0]
		if oldest.result == nil {
			r.settleAll(r.players[oldest.Client])
		}
		r.Report(oldest.result.Incident())
		r.queue[0], r.queue = nil, r.queue[1:]
	}
}

// held diagnoses those that still wait on a copy of their player, since more moves may come.
func (r *run) held() (all []*incident.Incident) {
	copies := map[record.ID]*player{}
	for _, e := range r.queue {
		result := e.result
		if result == nil {
			if copies[e.Client] == nil {
				p := *r.players[e.Client]
				p.spent = slices.Clone(p.spent)
				copies[e.Client] = &p
			}
			result = diagnose(r.Match, copies[e.Client], e)
		}
		all = append(all, result.Incident())
	}
	return all
}
