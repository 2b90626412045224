package testmatch

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Range is a match in which client 1 fires projectiles at spheres that pace to and fro.
// It has its own test of a step, so that it does not share a mistake with diagnosis.
type Range struct {
	Seed           uint64
	Shots, Targets int
	Scale          float64 // units in a metre
	Delay          int     // ticks from the tick drawn to the verdict's
	Flight         int     // ticks to the targets
	Lifetime       int     // ticks, after which a projectile bursts
	Client, Server Ballistics
}

// Ballistics is how one side flies a projectile, in metres and ticks. The zero value is a sound rocket with no blast.
type Ballistics struct {
	Gravity, Blast, Faster, Muzzle float64
	Lean                           float64 // the targets stand this far to one side
	Later                          int     // the targets stand at a later tick
	PointsOnly                     bool    // steps are not swept
	Silent                         bool    // it writes no end
}

const (
	rangeRate    = 60
	targetRadius = 0.3
	rocketRadius = 0.05
)

// Session returns that of the match.
func (r Range) Session() record.Session { return record.Session{TickRate: rangeRate, Units: "m"} }

func tickTime(tick int) time.Duration { return time.Duration(tick) * time.Second / rangeRate }

// target returns the place of one at a tick, in metres.
func (r Range) target(n int, tick float64) geom.Vec {
	return geom.Vec{X: 6*float64(n) + 1.5*math.Sin(tick/20+float64(n)), Y: 1, Z: 30}
}

func (r Range) world(tick int, lean float64) (rows []record.Entity) {
	for n := range r.Targets {
		rows = append(rows, record.Entity{ID: record.Int(n + 2), Pos: r.target(n, float64(tick)).Add(geom.Vec{X: lean}).Scale(r.Scale), Radius: targetRadius * r.Scale})
	}
	return rows
}

func (r Range) fly(b Ballistics, from, velocity geom.Vec, drawn int) (path []record.Waypoint, hits []record.Struck, last int) {
	at, velocity := from.Add(geom.Vec{X: b.Muzzle}), velocity.Scale(1+b.Faster)
	last = drawn + b.Later
	path = []record.Waypoint{{Tick: float64(last), Pos: at.Scale(r.Scale)}}
	for range r.Lifetime {
		velocity.Y -= b.Gravity
		last++
		before := at
		at = at.Add(velocity)
		for n := range r.Targets {
			center, share := r.target(n, float64(last)).Add(geom.Vec{X: b.Lean}), 1.0
			if !b.PointsOnly {
				share = max(0, min(1, center.Sub(before).Dot(velocity)/velocity.Dot(velocity)))
			}
			if nearest := before.Lerp(at, share); hits == nil && nearest.Dist(center) <= targetRadius+rocketRadius {
				at, hits = nearest, []record.Struck{{Target: record.Int(n + 2)}}
			}
		}
		if path = append(path, record.Waypoint{Tick: float64(last), Pos: at.Scale(r.Scale)}); hits != nil {
			break
		}
	}
	for n := range r.Targets {
		if struck := (record.Struck{Target: record.Int(n + 2)}); at.Dist(r.target(n, float64(last)).Add(geom.Vec{X: b.Lean})) <= targetRadius+b.Blast && !slices.Contains(hits, struck) {
			hits = append(hits, struck)
		}
	}
	return path, hits, last
}

func outcomeOf(hits []record.Struck) (record.Outcome, record.ID) {
	if hits == nil {
		return record.Miss, record.ID{}
	}
	return record.Hit, hits[0].Target
}

// Events returns the match. A shot is fired every quarter of a second, and most are led well.
func (r Range) Events() (events []record.Event) {
	const first, every = 30, 15
	rng, client := rand.New(rand.NewPCG(r.Seed, 1)), record.Int(1)
	for tick := range first + every*r.Shots + r.Lifetime + r.Delay + r.Server.Later + 2*rangeRate {
		events = append(events, record.Tick{T: tickTime(tick), Tick: int64(tick), Entities: r.world(tick, 0)})
		if drawn := tick - r.Delay/2; drawn >= 0 {
			events = append(events, record.Frame{T: tickTime(tick), Client: client, RenderTick: float64(drawn), Entities: r.world(drawn, r.Client.Lean)})
		}
	}
	for n := range r.Shots {
		drawn, id, from := first+every*n, record.Int(n+1), geom.Vec{Y: 1}
		aim := r.target(rng.IntN(r.Targets), float64(drawn+r.Flight)).Add(geom.Vec{X: 1.2 * (rng.Float64() - 0.5), Z: rng.Float64() - 0.5})
		velocity := aim.Sub(from).Scale(1 / float64(r.Flight))
		velocity.Y += r.Client.Gravity * float64(r.Flight+1) / 2
		shot := record.Shot{
			T: tickTime(drawn + r.Delay/2), Client: client, Shot: id, Shooter: client, RenderTick: float64(drawn),
			Origin: from.Scale(r.Scale), Aim: from.Add(velocity).Scale(r.Scale),
		}
		events = append(events, shot.With(record.ShotDetails{Weapon: "rocket", Projectile: true, Radius: rocketRadius * r.Scale}))

		path, hits, last := r.fly(r.Client, from, velocity, drawn)
		impact := record.Impact{T: tickTime(last + r.Delay/2), Client: client, Shot: id, Hits: hits, Path: path, Blast: r.Client.Blast * r.Scale}
		if impact.Outcome, impact.Target = outcomeOf(hits); !r.Client.Silent {
			events = append(events, impact.Event())
		}
		path, hits, last = r.fly(r.Server, from, velocity, drawn)
		judged := max(last, last-r.Server.Later+r.Delay)
		verdict := record.Verdict{T: tickTime(judged), Client: client, Shot: id, Tick: int64(judged), RewindTick: record.Some(float64(last)), Rewound: r.world(last, r.Server.Lean)}
		if verdict.Outcome, verdict.Target = outcomeOf(hits); !r.Server.Silent {
			events = append(events, verdict.With(record.VerdictDetails{Hits: hits, Path: path, Blast: r.Server.Blast * r.Scale}))
		}
	}
	return inOrder(events)
}

func inOrder(events []record.Event) []record.Event {
	slices.SortStableFunc(events, func(a, b record.Event) int { return cmp.Compare(a.Time(), b.Time()) })
	return events
}
