package shots_test

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// lob is a healthy game of one projectile, to plant faults in. It leaves the origin at tick 10, and flies along x at
// 10 a tick. At tick 20 it ends on entity 2, which has a radius of 10 and stands at x = 105.
type lob struct {
	session        record.Session
	client, server arc
	radius         float64 // of the projectile
	truth          func(tick float64) []record.Entity
	edit           func([]record.Event) []record.Event
}

// arc is one side's flight.
type arc struct {
	from        geom.Vec
	tick, speed float64 // of the launch
	// slope is how far it goes along y with each step, and curve how much more with each further one.
	slope, curve float64
	to, blast    float64 // the x of its end, and the radius of the burst there
	hits         []record.Struck
	// sees changes the truth into what this side has.
	sees func(rows []record.Entity) []record.Entity
	// writes changes the path that it records.
	writes func([]record.Waypoint) []record.Waypoint
}

var victim = record.Int(2)

func newLob() *lob {
	hit := arc{tick: 10, speed: 10, to: 95, hits: []record.Struck{{Target: victim}}}
	hit.sees = func(rows []record.Entity) []record.Entity { return rows }
	hit.writes = func(path []record.Waypoint) []record.Waypoint { return path }
	l := &lob{session: record.Session{TickRate: 60}, client: hit, server: hit}
	l.edit = func(events []record.Event) []record.Event { return events }
	l.truth = func(float64) []record.Entity {
		return []record.Entity{{ID: victim, Pos: geom.Vec{X: 105}, Radius: 10, Life: record.Some[int64](1)}}
	}
	return l
}

// endsAt ends a flight at an x, having hit some entities or none.
func (a *arc) endsAt(x float64, struck ...int) {
	a.to, a.hits = x, nil
	for _, id := range struck {
		a.hits = append(a.hits, record.Struck{Target: record.Int(id)})
	}
}

func (a *arc) fliesOn() { a.endsAt(200) }

// has changes one of the rows that a side has.
func (a *arc) has(row int, change func(*record.Entity)) {
	before := a.sees
	a.sees = func(rows []record.Entity) []record.Entity {
		if rows = before(rows); row < len(rows) {
			change(&rows[row])
		}
		return rows
	}
}

func (a *arc) hasTargetAt(y float64) { a.has(0, func(e *record.Entity) { e.Pos.Y += y }) }
func (a *arc) hasNoPoses()           { a.sees = func([]record.Entity) []record.Entity { return nil } }
func (a *arc) writesNoPath()         { a.writes = func([]record.Waypoint) []record.Waypoint { return nil } }

func (a *arc) path() (path []record.Waypoint) {
	steps := (a.to - a.from.X) / a.speed
	for n := 0.0; n < steps+1; n++ {
		gone := min(n, steps)
		way := geom.Vec{X: a.speed * gone, Y: a.slope*gone + a.curve*gone*max(0, gone-1)/2}
		path = append(path, record.Waypoint{Tick: a.tick + n, Pos: a.from.Add(way)})
	}
	return path
}

func (a *arc) lastTick() float64 { return a.tick + math.Ceil((a.to-a.from.X)/a.speed) }

func (a *arc) outcome() record.Outcome {
	if a.hits == nil {
		return record.Miss
	}
	return record.Hit
}

// target changes entity 2 in the truth, and so on both sides.
func (l *lob) target(change func(tick float64, e *record.Entity)) {
	before := l.truth
	l.truth = func(tick float64) []record.Entity {
		rows := before(tick)
		change(tick, &rows[0])
		return rows
	}
}

func (l *lob) standsAt(y float64) { l.target(func(_ float64, e *record.Entity) { e.Pos.Y = y }) }

// runs has the target go along y. At tick 20 it is where it would have stood.
func (l *lob) runs(speed float64) {
	l.target(func(tick float64, e *record.Entity) { e.Pos.Y += speed * (tick - 20) })
}

func (l *lob) diesAt(when float64) {
	l.target(func(tick float64, e *record.Entity) { e.Ignored = tick >= when })
}

func (l *lob) add(more ...record.Entity) {
	before := l.truth
	l.truth = func(tick float64) []record.Entity { return append(before(tick), more...) }
}

// hasParts makes the target an arm and, behind it, a head.
func (l *lob) hasParts(armAt, headAt float64) {
	part := func(name string, x float64) record.Entity {
		return record.Entity{ID: victim, Pos: geom.Vec{X: x}, Radius: 2}.WithPart(name)
	}
	l.target(func(_ float64, e *record.Entity) { e.Radius = 0 })
	l.add(part("arm", armAt), part("head", headAt))
}

func (l *lob) tolerate(x float64) {
	l.session = l.session.With(record.SessionDetails{Tolerance: record.Some(x)})
}

func (l *lob) without(kinds ...string) {
	l.edit = func(events []record.Event) []record.Event {
		return slices.DeleteFunc(events, func(e record.Event) bool { return slices.Contains(kinds, e.Type()) })
	}
}

// events has the client draw each tick 5 ticks later, and the server give its verdict 2 ticks after its flight's last.
func (l *lob) events() (events []record.Event) {
	one, c, s := record.Int(1), &l.client, &l.server
	for tick := 0.0; tick < 45; tick++ {
		now := tickTime(tick)
		events = append(events, record.Tick{T: now, Tick: int64(tick), Entities: l.truth(tick)})
		events = append(events, record.Frame{T: now, Client: one, RenderTick: tick - 5, Entities: c.sees(l.truth(tick - 5))})
		if tick == c.tick+5 {
			shot := record.Shot{T: now, Client: one, Shot: one, Shooter: one, Aim: geom.Vec{X: 1}, RenderTick: c.tick}
			events = append(events, shot.With(record.ShotDetails{Projectile: true, Radius: l.radius}))
		}
		if tick == c.lastTick()+5 {
			events = append(events, record.Impact{T: now, Client: one, Shot: one, Outcome: c.outcome(), Hits: c.hits, Path: c.writes(c.path()), Blast: c.blast}.Event())
		}
		if tick == max(17, s.lastTick()+2) {
			verdict := record.Verdict{T: now, Client: one, Shot: one, Tick: int64(tick), Outcome: s.outcome(), Rewound: s.sees(l.truth(s.lastTick()))}
			verdict.Received = record.Some(tickTime(18))
			events = append(events, verdict.With(record.VerdictDetails{Hits: s.hits, Path: s.writes(s.path()), Blast: s.blast}))
		}
	}
	return l.edit(events)
}

func diagnoseLob(plant func(*lob)) *explain.Shot {
	l := newLob()
	plant(l)
	return analyze(l.session, l.events()).Shots()[0]
}
