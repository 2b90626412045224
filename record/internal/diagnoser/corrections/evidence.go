package corrections

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/values"
	"github.com/hindsight/hindsight/record/internal/world"
)

// evidence is what the moves around one correction show. It points at nothing in the match.
type evidence struct {
	record.Correction
	setup  *match.Setup
	lack   lack
	broken match.BreakReason
	size   float64 // of the player, or 0
	noise  float64 // a difference that is smaller is not looked at

	// events are the differences that happened at one input, since the sides last agreed.
	events []event
	// parting is where the steps first differ since then. It is absent if they agree up to the acknowledged input.
	parting record.Opt[parting]
	// controls is each key that differs from then on, other than by lateness, at the first input where it does.
	controls []keyAt
	// doubtful is an input whose steps may differ, but cannot be compared.
	doubtful record.Opt[int64]

	neighbour
	hasControls bool   // both sides record them
	carriedBy   string // an "outside" that is named move after move
	// snapshotOff is how far the snapshot had the player from the server's tick. It is absent if they cannot be compared.
	snapshotOff record.Opt[float64]

	// replayOff is how far the correction's To is from where the server later put that input. It is absent if
	// that is not known, or if something happened meanwhile that the client could not know of.
	replayOff record.Opt[float64]
	// misreplayed is an input that the recorded replay left out, or took although it was acknowledged.
	misreplayed    record.Opt[int64]
	leftOut        bool
	afterBadReplay bool // the correction before was one, so this may only be mending it

	rows  []row
	acked int // the index after that of the last acknowledged row
}

// event is a difference at one input, or at several in a row.
type event struct {
	cause incident.Cause
	at    int // the index of its pair, or -1
	input int64
	more  int // further inputs with the same
	// reach is the furthest that it can have moved the player by the client's newest input.
	reach float64

	name   string              // of a push
	early  bool                // the push is named on the move after the acknowledged one
	echo   bool                // the correction before had this push as an early one
	keys   []values.Difference // of a late input
	used   int64               // the input that the server took in its place
	undoes bool                // the snapshot that was wrong is the one before
}

// parting is the first input whose steps differ.
type parting struct {
	at    int
	input int64
	where geom.Vec
	apart float64
	state []values.Difference
	// clean says that both sides started it alike, and pure that no snapshot can have disturbed the client just before.
	clean, pure bool
	// sudden says that the steps differ by more than the whole of the client's, as after a blow.
	sudden bool
}

type keyAt struct {
	values.Difference
	at    int
	input int64
}

func (e *evidence) jump() float64 { return e.From.Dist(e.To) }

// gatherer takes the evidence of one correction.
type gatherer struct {
	*evidence
	lineup
	match     *match.Match
	player    *player
	figure    figure
	inputTime float64
	start     int // the first pair since the sides last agreed
}

// gather also updates the player's memory, so a player's corrections must come in order.
func gather(m *match.Match, p *player, e *entry) *evidence {
	g := gatherer{evidence: &evidence{Correction: e.Correction, setup: m.Setup, broken: p.broken}, lineup: lineUp(m, p, e), match: m, player: p}
	g.figure, g.inputTime = figureOf(m, p.Client), inputTime(m, p.Client)
	g.size = g.figure.size
	g.noise = max(cmp.Or(g.figure.slack, float64(world.Rounding*g.jump())), g.jump()/400)
	g.lack = g.findLack()
	g.findLastAgreement()
	g.findRespawn()
	g.findPushes()
	if g.lack == lacksNothing {
		g.findLostAndRepeated()
		g.compareControls()
		g.findParting()
		g.compareSnapshot()
		g.lookAround()
		g.checkReplay(e)
	}
	g.keepRows()
	p.remember(e, &g)
	return g.evidence
}

// lack is what keeps the two sides from being compared.
type lack int

const (
	lacksNothing lack = iota
	endsNotFinite
	noMoves
	noClientMoves
	noServerMoves
	inputWentBack
	serverMoveMissing
	clientMoveMissing
	moveNotFinite
)

func (g *gatherer) findLack() lack {
	predicted, applied, c := &g.player.Predicted, &g.player.Applied, &g.evidence.Correction
	heard := func(p pair) bool { return !p.lost() }
	isThis := func(m match.Move) bool { return m.Input == c.Input }
	switch {
	case !c.From.Finite() || !c.To.Finite():
		return endsNotFinite
	case predicted.Count == 0 && applied.Count == 0:
		return noMoves
	case predicted.Count == 0:
		return noClientMoves
	case applied.Count == 0:
		return noServerMoves
	case c.Input < g.player.acknowledged.Or(c.Input):
		return inputWentBack
	case !slices.ContainsFunc(applied.Moves, isThis) && g.next() < 0, !slices.ContainsFunc(g.pairs[:g.unacked], heard):
		return serverMoveMissing
	case !slices.ContainsFunc(predicted.Moves, isThis):
		return clientMoveMissing
	case slices.ContainsFunc(g.lineup.acked(), func(p pair) bool { return !geom.Finite(p.apart()) }):
		return moveNotFinite
	}
	return lacksNothing
}

// next returns the index of the server's first move after the acknowledged one, or -1.
func (g *gatherer) next() int {
	for i := g.unacked; i < len(g.pairs); i++ {
		if !g.pairs[i].lost() {
			return i
		}
	}
	return -1
}

// agreesAt reports whether both sides were in the same place after a pair, and moving alike.
func (g *gatherer) agreesAt(i int) bool {
	p := &g.pairs[i]
	if !p.matched() || !(p.gap() <= g.noise) || i+1 < len(g.pairs) && g.pairs[i+1].repeat {
		return false
	}
	if drift, known := p.speedDrift(g.inputTime); known {
		return drift.Len() <= g.noise
	}
	return i+1 == len(g.pairs) || g.pairs[i+1].apart() <= g.noise
}

// findLastAgreement walks back from the acknowledged input. What differed before the sides last agreed changed nothing.
// Nor did what came before a respawn that the client has learnt of with no correction.
func (g *gatherer) findLastAgreement() {
	g.start = g.first
	for i := g.unacked - 1; i >= g.first; i-- {
		if g.agreesAt(i) {
			g.start = i + 1
			return
		} else if g.pairs[i].learntOfRespawn() {
			g.start = i
			return
		}
	}
}

// kick returns how much the difference between the sides' steps changed at a pair. A difference that was there
// before does not count, so this serves even for predictions that the client has since replaced.
func (g *gatherer) kick(i int) float64 {
	if i >= len(g.pairs) || !g.pairs[i].matched() {
		return 0
	}
	p, before := &g.pairs[i], new(pair)
	if i > 0 && !p.predicted.AfterCorrection {
		before = &g.pairs[i-1]
	}
	step := p.drift().Dist(before.drift())
	speed, known := p.speedDrift(g.inputTime)
	if !known {
		return step
	}
	speedBefore, _ := before.speedDrift(g.inputTime)
	if step <= float64(1.5*g.setup.Tolerance.Value) && before.gapOrZero() > g.noise { // positions that are apart round differently
		step = 0
	}
	return max(step, speed.Dist(speedBefore))
}

func (p *pair) gapOrZero() float64 {
	if !p.matched() {
		return 0
	}
	return p.gap()
}

// reach returns the furthest that a difference at a pair can have moved the player: as far as if its kick had lasted to the end.
func (g *gatherer) reach(i int) float64 {
	kick := g.kick(i)
	if !(kick > g.noise) && g.pairs[i].matched() && !g.pairs[i].applied.Vel.Set { // a new velocity may show only in the next step
		kick = g.kick(i + 1)
	}
	if !(kick > g.noise) {
		return 0
	}
	return float64(kick * float64(len(g.pairs)-i))
}

// note adds to the event of a cause, or starts it.
func (g *gatherer) note(e event) {
	e.input = g.pairs[e.at].input()
	for i := range g.events {
		if old := &g.events[i]; old.cause == e.cause && old.early == e.early && old.echo == e.echo && e.cause != InputLate {
			old.reach += e.reach
			if e.at == 0 || g.pairs[e.at-1].input() != e.input || !g.pairs[e.at-1].repeat {
				old.more++
			}
			return
		}
	}
	g.events = append(g.events, e)
}

// findRespawn takes care with one that is far larger than the jump, since the client must have heard of it before.
// While it is recent the client may still be mending what it left. After that it is no cause.
func (g *gatherer) findRespawn() {
	const recent = 4 // inputs
	to := g.evidence.To
	for i := g.start; i < len(g.pairs) && (i < g.unacked || i <= g.next()); i++ {
		move := g.pairs[i].applied
		if move == nil || !move.NewLife || g.pairs[i].learntOfRespawn() && g.pairs[i].gap() < g.jump()/accounts {
			continue
		}
		learnt := slices.IndexFunc(g.pairs[i:], func(p pair) bool { return p.learntOfRespawn() })
		isFarLarger := move.Step().Len() > 20*g.jump()
		switch {
		case isFarLarger && i < g.unacked-recent:
			forgetSteps(g.pairs[i : i+max(learnt, 0)])
		case isFarLarger && learnt >= 0 && i < g.unacked:
			g.note(event{cause: Teleport, at: i, reach: g.jump() / accounts})
			return
		case i < g.unacked || to.Dist(move.Pos) < to.Dist(move.From.Value):
			g.note(event{cause: Teleport, at: i, reach: math.Inf(1)})
			return
		}
	}
}

// forgetSteps makes the client's steps unknown. It is for those that were predicted in another life than the server's.
func forgetSteps(pairs []pair) {
	for i, p := range pairs {
		if p.predicted != nil {
			pairs[i].predicted = new(*p.predicted)
			pairs[i].predicted.From.Set, pairs[i].predicted.Vel.Set = false, false
		}
	}
}

// shortPush is the most moves in a row that may name one "outside" and each be a push of its own.
const shortPush = 4

func (g *gatherer) findPushes() {
	for i := g.start; i < len(g.pairs) && (i < g.unacked || i <= g.next()); i++ {
		move := g.pairs[i].applied
		if move == nil || move.Outside == "" {
			continue
		}
		if !g.beganWithOutside(move) {
			g.carriedBy = move.Outside
			continue
		}
		reach := g.reach(i)
		if g.lack != lacksNothing || !g.pairs[i].matched() { // it cannot be measured
			reach = g.jump()
		} else if g.runOfOutside(move) > 1 {
			reach = max(reach, float64(g.pairs[i].apart()*float64(len(g.pairs)-i)))
		}
		if reach > 0 {
			g.note(event{cause: Pushed, at: i, reach: reach, name: move.Outside, early: i >= g.unacked, echo: move.Serial == g.player.earlyPush})
		}
	}
}

// runOfOutside counts the server's moves in a row, up to one, that name the same "outside".
// A short push by something else, such as a blow on a platform, does not end the run.
func (g *gatherer) runOfOutside(move *match.Move) (run int) {
	trail := &g.player.Applied
	last := len(trail.Moves) - 1 - (trail.Count - move.Serial)
	for i := last; i >= 0 && trail.Moves[i].Outside != "" && last-i <= run+shortPush; i-- {
		if trail.Moves[i].Outside == move.Outside {
			run = last - i + 1
		}
	}
	return run
}

// beganWithOutside reports whether a move's "outside" is new, or else whether the steps have differed ever since it began.
func (g *gatherer) beganWithOutside(move *match.Move) bool {
	trail, run := &g.player.Applied, g.runOfOutside(move)
	last := len(trail.Moves) - 1 - (trail.Count - move.Serial)
	const longPush = 750 * time.Millisecond // a clip holds a little more than this
	switch first := last - run + 1; {
	case first == 0 && run <= shortPush: // nothing is known of what came before, so it is new only if it soon ends
		return len(trail.Moves) <= shortPush || trail.Moves[shortPush].Outside != move.Outside
	case run <= shortPush:
		return true
	case first <= shortPush || move.T-trail.Moves[first].T > longPush:
		return false
	}
	differing := 0
	for i := last - run + 1; i <= last; i++ {
		if p := (pair{predicted: g.player.Predicted.Find(trail.Moves[i].Input), applied: &trail.Moves[i]}); p.apart() > g.noise {
			differing++
		} else if i <= last-run+shortPush && differing == 0 && i > last-run+1 {
			return false
		}
	}
	return 10*differing >= 9*run
}

func (g *gatherer) findLostAndRepeated() {
	for i := g.start; i < g.unacked; i++ {
		p := &g.pairs[i]
		if !p.lost() && !p.repeat {
			continue
		}
		cause, move := InputLost, p.predicted
		if p.repeat {
			cause, move = InputRepeated, p.applied
		}
		// The step itself is missing or doubled, and the player's speed may be another from then on.
		reach := g.jump()
		if move.From.Set {
			reach = move.Step().Len() + float64(g.driftAfter(i)*float64(len(g.pairs)-i))
		}
		if reach > g.noise {
			g.note(event{cause: cause, at: i, reach: reach})
		}
	}
}

// driftAfter returns how far apart the next two steps are that can be compared.
func (g *gatherer) driftAfter(i int) float64 {
	for _, p := range g.pairs[i+1:] {
		if p.matched() {
			speed, _ := p.speedDrift(g.inputTime)
			return max(p.apart(), speed.Len())
		}
	}
	return 0
}

func (g *gatherer) compareControls() {
	for i := g.start; i < g.unacked; i++ {
		p := &g.pairs[i]
		if !p.matched() {
			continue
		}
		differences := values.Compare(p.predicted.Controls, p.applied.Controls)
		if used, late := usedOlderInput(g.player.Client, p, differences); late {
			speed, _ := p.speedDrift(g.inputTime)
			reach := g.reach(i)
			if i > 0 && g.pairs[i-1].matched() && g.pairs[i-1].applied.Controls == p.applied.Controls { // it is still held, so all of the drift is its own
				reach = max(reach, p.apart(), speed.Len())
			}
			if reach > g.noise {
				g.note(event{cause: InputLate, at: i, reach: reach, keys: differences, used: used})
			}
			continue
		}
		for _, d := range differences {
			if !slices.ContainsFunc(g.controls, func(k keyAt) bool { return k.Key == d.Key }) {
				g.controls = append(g.controls, keyAt{d, i, p.input()})
			}
		}
	}
	if last := g.unacked - 1; g.start > last && last >= 0 && g.pairs[last].matched() { // they may matter only in the inputs that follow
		p := &g.pairs[last]
		for _, d := range values.Compare(p.predicted.Controls, p.applied.Controls) {
			g.controls = append(g.controls, keyAt{d, last, p.input()})
		}
	}
	g.hasControls = slices.ContainsFunc(g.pairs, func(p pair) bool { return p.matched() && p.predicted.Controls != "" && p.applied.Controls != "" })
}

// findParting prefers an input that was predicted since the last correction. An older one may have started from a wrong state.
func (g *gatherer) findParting() {
	differs := func(i int) bool {
		if i > 0 && g.pairs[i-1].lacksPrediction() { // the client's step then spans two inputs
			return false
		}
		speed, _ := g.pairs[i].speedDrift(g.inputTime)
		return g.pairs[i].matched() && max(g.pairs[i].apart(), speed.Len()) > g.noise
	}
	at := -1
	for i := g.start; i < g.unacked; i++ {
		p := &g.pairs[i]
		if differs(i) && (at < 0 || g.isStale(&g.pairs[at]) && !g.isStale(p)) {
			at = i
		}
		unknown := p.applied != nil && !p.repeat && (p.predicted == nil || !p.predicted.From.Set || !p.applied.From.Set)
		if unknown && !g.doubtful.Set && g.mayDiffer(p) {
			g.doubtful = record.Some(p.input())
		}
	}
	if last := g.unacked - 1; at < 0 && g.start <= last && g.grewApart(g.start, last) {
		at = g.start
	}
	if at < 0 {
		return
	}
	p := &g.pairs[at]
	found := parting{at: at, input: p.input(), where: p.applied.Pos, apart: p.apart(), state: values.Compare(p.predicted.State, p.applied.State)}
	found.clean = at > 0 && g.pairs[at-1].matched() && startedAlike(&g.pairs[at-1], p, g.inputTime, g.noise)
	found.pure = found.clean && !p.predicted.AfterSnapshot
	found.sudden = found.apart > max(p.predicted.Step().Len(), g.size/8)
	g.parting = record.Some(found)
}

func (g *gatherer) mayDiffer(p *pair) bool {
	if p.predicted == nil {
		return !p.applied.From.Set || p.applied.Step().Len() > g.noise
	}
	return p.gap() > g.noise
}

// grewApart reports whether steps that each differ by too little to notice add up to much of the jump.
func (g *gatherer) grewApart(from, to int) bool {
	var sum geom.Vec
	for i := from; i <= to; i++ {
		sum = sum.Add(g.pairs[i].drift())
	}
	return g.pairs[from].matched() && sum.Len() > g.jump()/4
}

// startedAlike reports whether both sides began a pair in the same place and at the same speed, as the pair before left them.
func startedAlike(before, p *pair, inputTime, slack float64) bool {
	speed, _ := before.speedDrift(inputTime)
	return !p.predicted.AfterCorrection && before.gap() <= slack && speed.Len() <= slack && before.apart() <= slack
}

// compareSnapshot looks at the one that made the correction, and at the one before, whose error this correction may undo.
func (g *gatherer) compareSnapshot() {
	all := g.player.Snapshots
	n := sort.Search(len(all), func(i int) bool { return all[i].T > g.evidence.T })
	for age := 1; age <= min(2, n); age++ {
		off := ownError(g.match, g.player.Client, g.figure.id, &all[n-age])
		if age == 1 {
			g.snapshotOff = off
		}
		if off.Value > g.noise {
			g.events = append(g.events, event{cause: Snapshot, at: -1, reach: off.Value, undoes: age == 2})
		}
	}
}

// lookAround finds who was near from the last agreement to the client's newest input, on either side.
func (g *gatherer) lookAround() {
	s := surroundings{match: g.match, player: g.figure}
	const most = 32 // acknowledged inputs, back from the last
	from := max(g.start-1, g.unacked-most, 0)
	ackedTick := g.match.Truth.Newest()
	for i := range g.pairs {
		if move := g.pairs[i].applied; move != nil && i < g.unacked {
			ackedTick = move.ServerTick
		}
	}
	ticksPerInput := float64(g.inputTime * g.match.TickRate)
	lead := float64(ticksPerInput * float64(len(g.pairs)-g.unacked)) // the ticks from the snapshot to the client's newest input
	for i := from; i < len(g.pairs); i++ {
		p, tick := &g.pairs[i], ackedTick+float64(ticksPerInput*float64(i+1-g.unacked))
		if p.applied != nil {
			s.look(p.applied, p.applied.ServerTick, min(ackedTick, p.applied.ServerTick))
		}
		if p.predicted != nil {
			s.look(p.predicted, tick, tick-lead)
		}
	}
	s.look(&match.Move{Move: record.Move{Pos: g.evidence.To}}, ackedTick+lead, ackedTick)
	g.neighbour = s.neighbour
}

// checkReplay compares where the replay ended with where the server came to.
func (g *gatherer) checkReplay(e *entry) {
	g.afterBadReplay = g.player.badReplay
	g.misreplayed, g.leftOut = misreplayed(g.player, e, &g.lineup)
	for i := max(0, g.unacked-1); i < len(g.pairs); i++ {
		p := &g.pairs[i]
		if p.applied != nil && p.input() == e.newestInput.Value {
			g.replayOff = record.Some(p.applied.Pos.Dist(e.To))
		}
	}
	disturbed := slices.ContainsFunc(g.pairs[g.unacked:], func(p pair) bool {
		if p.input() > e.newestInput.Value {
			return false
		}
		return !p.matched() || p.applied.Outside != "" && p.applied.Outside != g.carriedBy || p.applied.NewLife ||
			!sameControls(p.predicted.Controls, p.applied.Controls)
	})
	if disturbed && !g.replayWasRight() {
		g.replayOff = record.Opt[float64]{}
	}
}

// replayWasRight reports whether the correction put the player where the server later did.
func (e *evidence) replayWasRight() bool { return e.replayOff.Set && e.replayOff.Value <= e.jump()/10 }

// isLone reports whether nothing happened that could account for the correction, and nobody was near.
func (e *evidence) isLone() bool {
	return e.lack == lacksNothing && e.closeness < near && !slices.ContainsFunc(e.events, func(v event) bool { return v.cause != Snapshot && !v.early && v.reach >= e.jump()/accounts })
}

// hadBadReplay reports whether the replay ended in the wrong place, and was either recorded going wrong,
// or had nothing to mislead it but someone who was at most so close.
func (e *evidence) hadBadReplay(most closeness) bool {
	undisturbed := len(e.events) == 0 && e.closeness <= most && !e.parting.Set && !e.doubtful.Set
	return e.lack == lacksNothing && e.broken == 0 && !e.replayWasRight() && (undisturbed || e.misreplayed.Set)
}
