package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/tickline"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
	"github.com/hindsight/hindsight/record/level"
)

const (
	answerTime = time.Second     // the server's ticks must go on this long for a shot to be unanswered
	settleTime = 2 * time.Second // how long after a verdict its ticks may still be written
	gapReach   = 5 * time.Second // how long after a shot a gap may have swallowed its verdict
)

// setup is what a session says, with its details read.
type setup struct {
	record.Session
	tolerance record.Opt[float64]
	scenery   *probe.Scenery
}

// Analyzer diagnoses shots as a recording's events stream through it. Its memory grows
// only with the number of shots and corrections, and after a call of Stream not even with that.
type Analyzer struct {
	setup       *setup
	line        *tickline.Line
	truth       truth.History
	clients     map[record.ID]*client
	ledger      ledger
	scratch     diagnosis // the one in progress
	spares      spares
	loader      world.Loader // of verdicts
	weapons     map[string]*weapon
	waiting     []*evidence // judged, and waiting for the ticks around the verdict
	underWay    []*evidence // fired, and waiting for the tick at which they should arrive
	airborne    []*evidence // projectiles that have ended on one side only
	ticksSeen   int
	corrections []*Correction

	retired        []*Shot // those that the ledger no longer holds, unless they went to the outlet
	outlet         *outlet
	nextRetirement int // in the ledger's events

	level level.Level
	// levelIsScenery is set once the game has shown that it records its own walls. The level then stops no shot.
	levelIsScenery bool

	serverHeard   record.Opt[time.Duration] // the time of its last tick or verdict
	lastTick      record.Opt[time.Duration]
	onFrame       func(FrameStats)
	only          func(*evidence) bool // unless nil, every other shot is followed but left undiagnosed
	policy        *Policy
	scaledScenery *probe.Scenery // under that policy
}

// NewAnalyzer starts on a recording. If onFrame is not nil every frame is
// measured too, which Stats needs, and passed to it, each client's in order.
func NewAnalyzer(s record.Session, onFrame func(FrameStats)) *Analyzer {
	var scenery world.World
	scenery.Load(s.Scenery)
	return &Analyzer{
		setup:   &setup{s, s.Details().Tolerance, probe.NewScenery(&scenery)},
		line:    tickline.New(s),
		clients: map[record.ID]*client{},
		weapons: map[string]*weapon{},
		ledger:  newLedger(s.TickRate),
		onFrame: onFrame,
	}
}

// Level returns the triangles of the mesh events so far.
func (a *Analyzer) Level() *level.Level { return &a.level }

// Shots diagnoses every shot of a recording, in firing order.
func Shots(r *record.Reader) ([]*Shot, error) {
	a := NewAnalyzer(r.Session(), nil)
	err := a.read(r)
	return a.Shots(), err
}

func (a *Analyzer) read(r *record.Reader) error {
	for e := range r.Events() {
		a.Add(e)
	}
	return r.Err()
}

// Add takes the next event, and keeps none of its memory.
func (a *Analyzer) Add(event record.Event) {
	if a.line.Add(event) {
		a.truth.Break()
	}
	switch e := event.(type) {
	case record.Tick:
		a.truth.Add(a.Unwrap(float64(e.Tick)), e.Entities)
		a.lastTick, a.serverHeard = record.Some(e.T), record.Some(e.T)
		a.arrive()
		a.settle(e.T, true)
		a.watchAirborne(e.T)
	case record.Snapshot:
		if c := a.client(e.Client); e.Dropped == "" {
			tick := a.Unwrap(float64(e.Tick))
			c.receive(&e, tick)
			a.timeSnapshot(c, e.T, tick)
		}
	case record.Frame:
		c := a.client(e.Client)
		c.draw(&e, &a.spares)
		if a.onFrame != nil {
			a.measure(e.Client, c)
		}
	case record.Shot:
		a.addShot(e)
		a.retireOld(e.T)
	case record.Verdict:
		a.settle(e.T, false)
		a.serverHeard = record.Some(e.T)
		a.addVerdict(e)
		a.retireOld(e.T)
	case record.Gap:
		a.addGap(e)
	case record.Custom:
		a.addCustom(e)
	}
}

// Unwrap takes a tick of the event that was added last, and counts it on through every
// wrap and new round before it. Differences of such ticks are times.
func (a *Analyzer) Unwrap(tick float64) float64 { return a.line.Place(tick, a.line.Now()) }

func (a *Analyzer) client(id record.ID) *client {
	c := a.clients[id]
	if c == nil {
		c = new(client)
		a.clients[id] = c
	}
	return c
}

func (a *Analyzer) addCustom(e record.Custom) {
	if move, ok := e.Move(); ok {
		a.addMove(&move)
	} else if correction, ok := e.Correction(); ok {
		a.addCorrection(correction)
	} else if impact, ok := e.Impact(); ok {
		a.addImpact(impact)
	} else if mesh, err := e.Mesh(); err != nil {
		a.level.LeaveOut(fmt.Errorf("the mesh at %s: %w", Clock(e.T), err))
	} else if mesh != nil {
		a.level.Add(mesh)
		a.levelIsScenery = a.levelIsScenery || mesh.PictureOnly
	}
}

func (a *Analyzer) addShot(shot record.Shot) {
	c := a.client(shot.Client)
	f := &firing{Shot: shot, details: shot.Details(), present: a.line.Now(), serverTick: a.truth.Newest()}
	f.primed = c.newest.Set && !c.unsureOfSelf
	c.shooter, c.heard = shot.Shooter, record.Some(shot.T)
	if f.details.Projectile {
		c.launched = c.heard
	}
	f.screen, f.lastDrawn = c.onScreen(shot.T)
	a.levelIsScenery = a.levelIsScenery || f.details.Wall.Set

	ev := a.ledger.fire(f, a.Unwrap(shot.RenderTick))
	if ev.judged == nil {
		a.underWay = append(a.underWay, ev)
	} else {
		a.settleAgain(ev)
	}
}

// settleAgain is for a judged shot of which more has come to be known.
func (a *Analyzer) settleAgain(ev *evidence) {
	if !slices.Contains(a.waiting, ev) {
		a.waiting = append(a.waiting, ev)
	}
}

func (a *Analyzer) addVerdict(v record.Verdict) {
	j := &judging{Verdict: v, details: v.Details(), present: a.line.Now()}
	a.levelIsScenery = a.levelIsScenery || j.details.Wall.Set
	ev := a.ledger.judge(j, a.Unwrap)
	if ev.verdicts > 1 {
		return
	}
	if v.Rewound != nil {
		j.rewound = new(a.spares.take())
		a.loader.Load(j.rewound, v.Rewound)
	}
	j.Rewound = nil // the reader's memory
	j.victim = a.screenOf(j.claim(), v.Client, v.T)
	a.waiting = append(a.waiting, ev)
}

// screenOf returns what is on the screen of whoever plays the first target of a claim, or nil.
func (a *Analyzer) screenOf(claim probe.Claim, shooter record.ID, t time.Duration) *screen {
	if len(claim.Struck) == 0 {
		return nil
	}
	var victim *client
	var name record.ID
	for id, c := range a.clients {
		if id == shooter || !c.hasScreenAt(t) {
			continue
		}
		own := c.screen.Find(claim.Struck[0].Target)
		if own != nil && own.Predicted && (victim == nil || id.Compare(name) < 0) {
			victim, name = c, id
		}
	}
	if victim == nil {
		return nil
	}
	s, _ := victim.onScreen(t)
	return s
}

func (a *Analyzer) addGap(gap record.Gap) {
	a.truth.Break()
	for _, c := range a.clients {
		c.screen, c.newest = nil, record.Opt[float64]{}
		a.breakPrediction(c, "events were lost")
	}
	for _, ev := range slices.Backward(a.ledger.all) {
		if ev.fired == nil || ev.verdicts > 0 {
			continue
		}
		if gap.T-ev.fired.T > gapReach {
			break
		}
		ev.gap, ev.stale = true, true
	}
}

// arrive looks at the shooters of the shots that should have reached the server by now, while the truth still has that tick.
func (a *Analyzer) arrive() {
	for len(a.underWay) > 0 {
		ev := a.underWay[0]
		if ev.verdicts == 0 {
			arrival := a.arrivalOf(ev.fired)
			if a.truth.Newest() <= arrival {
				return
			}
			ev.fired.shooterDead = a.shooterDead(ev.fired, arrival)
			ev.stale = true
		}
		a.underWay = a.underWay[1:]
	}
}

// settle diagnoses, for good, the judged shots whose ticks are all in. Only a tick can
// show that: a verdict that is written before its own tick may belong to a round that is yet to begin.
func (a *Analyzer) settle(now time.Duration, afterTick bool) {
	a.waiting = slices.DeleteFunc(a.waiting, func(ev *evidence) bool {
		complete := afterTick && a.truth.Newest() >= a.lastTickNeeded(ev)
		if !complete && (now-ev.judged.T).Abs() < settleTime {
			return false
		}
		a.update(ev)
		ev.stale = false
		switch {
		case ev.fired == nil: // its shot may still come
		case ev.flies && ev.landed == nil:
			a.airborne = append(a.airborne, ev)
		default:
			a.letGo(ev)
		}
		return true
	})
}

// letGo frees the events of a shot that has been diagnosed for good.
func (a *Analyzer) letGo(ev *evidence) {
	a.spares.letGo(ev.fired.screen)
	a.spares.letGo(ev.judged.victim)
	a.spares.put(ev.judged.rewound)
	if ev.landed != nil {
		a.spares.letGo(ev.landed.screen)
	}
	ev.fired, ev.judged, ev.landed, ev.saved = nil, nil, nil, nil
}

func (a *Analyzer) lastTickNeeded(ev *evidence) float64 {
	needed := a.line.Place(float64(ev.judged.Tick), ev.judged.present) + 2
	if ev.fired == nil || ev.fired.screen == nil {
		return needed
	}
	drawn := a.line.Place(ev.fired.screen.renderTick, ev.fired.present)
	if drawn > needed && drawn < needed+truth.SearchTicks {
		return drawn
	}
	return needed
}

// update diagnoses a shot. Whether the level stops shots is known only at the
// end of the file, so a shot that it would stop is diagnosed both ways.
func (a *Analyzer) update(ev *evidence) {
	if a.only != nil && !a.only(ev) {
		ev.result = undiagnosed
		return
	}
	ev.result = a.diagnose(ev, !a.levelIsScenery)
	ev.withoutLevel = nil
	if ev.result.Seen.WallDerived || ev.result.Tested.WallDerived {
		ev.withoutLevel = a.diagnose(ev, false)
	}
}

// unanswered reports whether the server ran on long enough to have judged a shot.
func (a *Analyzer) unanswered(ev *evidence) bool {
	since := ev.fired.T
	if ev.landed != nil {
		since = ev.landed.T
	} else if ev.flies {
		return false
	}
	return !ev.gap && a.lastTick.Set && a.lastTick.Value-since >= answerTime
}

func (a *Analyzer) inClip(s *Shot) bool {
	clip := a.setup.Clip.Value
	if !a.setup.Clip.Set {
		return true
	}
	if clip.Correction.Set || !clip.Shot.IsZero() && (s.Client != clip.Client || s.ID != clip.Shot) {
		return false
	}
	return s.Time() >= clip.From && s.Time() <= clip.To
}
