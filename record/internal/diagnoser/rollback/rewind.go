package rollback

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/steps"
)

// rewinder follows one peer's rollbacks.
type rewinder struct {
	results map[int64]*result // of the last ticks
	at      int64             // the tick that its live state follows
	newest  int64
	open    *rewind // nil between rollbacks
}

// result is a peer's latest for one tick.
type result struct {
	steps.Event
	first time.Duration // when the tick was first stepped
	drawn bool          // a frame showed this very result
}

// rewind is a rollback under way. A sync test may load many times within it.
type rewind struct {
	client   record.ID
	t        time.Duration
	replaced map[int64]*result // the results from before it, of the ticks stepped again
}

// rewinders has every peer's, and the rollbacks that have ended while an earlier one is still open.
type rewinders struct {
	*diagnoser.Pass
	peers map[record.ID]*rewinder
	ended []*incident.Incident
}

// StartRollbacks makes a pass look for rollbacks.
func StartRollbacks(pass *diagnoser.Pass) {
	all := &rewinders{Pass: pass, peers: map[record.ID]*rewinder{}}
	pass.On.Event.Add(all.add)
	pass.Held = all.held
	pass.Finish = func() {
		for _, in := range all.held() {
			pass.Report(in)
		}
		clear(all.peers)
		all.ended = nil
	}
}

func (all *rewinders) add(event record.Event) {
	switch e := event.(type) {
	case record.Frame:
		if w := all.peers[e.Client]; w != nil {
			all.end(w)
			if shown := w.results[w.at]; shown != nil {
				shown.drawn = true
			}
		}
	case record.Gap:
		for _, w := range all.peers {
			all.end(w)
		}
		clear(all.peers)
	default:
		if e, ok := steps.Read(event); ok && (e.State != "" || all.peers[e.Client] != nil) {
			all.addStepOrLoad(e)
		}
	}
	if len(all.ended) > 0 {
		all.report(event.Time())
	}
}

func (all *rewinders) addStepOrLoad(e steps.Event) {
	w := all.peers[e.Client]
	if w != nil && (e.Resync || e.Tick > w.newest || e.Tick < w.newest-steps.Deepest) {
		all.end(w)
	}
	if w == nil || e.Resync || e.Tick < w.newest-steps.Deepest || e.Tick > w.newest+1 { // what it had before says nothing of what follows
		w = &rewinder{results: map[int64]*result{}, newest: e.Tick}
		all.peers[e.Client] = w
	}
	w.at = e.Tick
	if !e.IsLoad {
		w.addStep(e)
	} else if w.open == nil && e.Tick < w.newest {
		w.open = &rewind{client: e.Client, t: e.T, replaced: map[int64]*result{}}
	}
}

func (w *rewinder) addStep(e steps.Event) {
	now := &result{Event: e, first: e.T}
	if was := w.results[e.Tick]; was != nil {
		now.first = was.first
		if w.open != nil && w.open.replaced[e.Tick] == nil {
			w.open.replaced[e.Tick] = was
		}
	}
	w.results[e.Tick], w.newest = now, max(w.newest, e.Tick)
	delete(w.results, e.Tick-steps.Deepest-1)
}

func (all *rewinders) end(w *rewinder) {
	if r := w.rollback(all.Units); r != nil {
		all.ended = append(all.ended, r.Incident())
	}
	w.open = nil
}

// report hands on the rollbacks that no open one began before. One that stays open for long has lost its peer.
func (all *rewinders) report(now time.Duration) {
	for _, w := range all.peers {
		if w.open != nil && (now-w.open.t).Abs() > margin {
			all.end(w)
		}
	}
	for _, w := range all.peers {
		if w.open != nil {
			now = min(now, w.open.t)
		}
	}
	slices.SortStableFunc(all.ended, inOrder)
	for len(all.ended) > 0 && (all.ended[0].T < now || all.ended[0].T > now+margin) {
		all.Report(all.ended[0])
		all.ended = all.ended[1:]
	}
}

func inOrder(a, b *incident.Incident) int {
	return cmp.Or(cmp.Compare(a.T, b.T), a.Client.Compare(b.Client))
}

func (all *rewinders) held() []*incident.Incident {
	held := slices.Clone(all.ended)
	for _, w := range all.peers {
		if r := w.rollback(all.Units); r != nil {
			held = append(held, r.Incident())
		}
	}
	slices.SortStableFunc(held, inOrder)
	return held
}

// rollback returns the one that is open, as it stands. It returns nil if there is
// none, or if the peer only repeated steps that it had not guessed and drawn, as a sync test does.
func (w *rewinder) rollback(units string) *Rollback {
	if w.open == nil || len(w.open.replaced) == 0 {
		return nil
	}
	ticks := slices.Sorted(maps.Keys(w.open.replaced))
	r := &Rollback{Client: w.open.client, T: w.open.t, Tick: ticks[0], Depth: len(ticks), Cause: WrongGuess, since: w.results[ticks[0]].first}
	drewAGuess := false
	for _, tick := range ticks {
		was, is := w.open.replaced[tick], w.results[tick]
		r.addGuesses(was, is)
		drewAGuess = drewAGuess || was.drawn && was.Predicted != ""
	}
	if r.Guesses == nil && !drewAGuess {
		return nil
	}
	if r.Guesses == nil {
		r.Cause = RightGuess
	}
	seen := map[string]bool{}
	for _, tick := range slices.Backward(ticks) {
		r.addChanges(w.open.replaced[tick], w.results[tick], seen)
	}
	last := ticks[len(ticks)-1]
	r.Drawn, r.Became = w.open.replaced[last].Entities(), w.results[last].Entities()
	r.Distance = furthestMove(r.Drawn, r.Became)
	r.Explanation = r.explain(units)
	return r
}

func (r *Rollback) addGuesses(was, is *result) {
	for d := range steps.Differences(was.Inputs, is.Inputs) {
		if len(d.Path) == 0 || len(r.Guesses) == mostFields {
			return
		}
		player := d.Path[:1]
		g := Guess{Tick: is.Tick, Player: strings.Clone(player[0]), Guessed: strings.Clone(player.In(was.Inputs)), Real: strings.Clone(player.In(is.Inputs))}
		if !slices.Contains(r.Guesses, g) {
			r.Guesses = append(r.Guesses, g)
		}
		if !slices.Contains(r.Players, g.Player) {
			r.Players = append(r.Players, g.Player)
		}
	}
}

func (r *Rollback) addChanges(was, is *result, seen map[string]bool) {
	if !was.drawn || was.State == "" || is.State == "" {
		return
	}
	for d := range steps.Differences(was.State, is.State) {
		if field := d.Path.String(); !seen[field] && len(r.Changes) < mostFields {
			seen[field] = true
			r.Changes = append(r.Changes, Change{Field: strings.Clone(field), Tick: is.Tick, Drawn: strings.Clone(d.A), Became: strings.Clone(d.B)})
		}
	}
}

// furthestMove is absent unless some entity is in both lists.
func furthestMove(before, after []record.Entity) (furthest record.Opt[float64]) {
	type key struct {
		id   record.ID
		part string
	}
	places := map[key]geom.Vec{}
	for i := range before {
		places[key{before[i].ID, before[i].Part()}] = before[i].Pos
	}
	for i := range after {
		if pos, ok := places[key{after[i].ID, after[i].Part()}]; ok && geom.Finite(pos.Dist(after[i].Pos)) {
			furthest = record.Some(max(furthest.Value, pos.Dist(after[i].Pos)))
		}
	}
	return furthest
}
