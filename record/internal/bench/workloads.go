// Package bench makes the games that the benchmarks record. They use nothing of
// package sim, so that the codec is also measured on games that it has never seen.
package bench

import (
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Entities is how many entities each game has.
const Entities = 16

// Game plays for a time. emit must not change an event or keep its memory.
type Game struct {
	Session record.Session
	Play    func(length time.Duration, emit func(record.Event))
}

// Record writes a game as a recording.
func (g Game) Record(out io.Writer, length time.Duration) error {
	w, err := record.NewWriter(out, g.Session, record.Lossless())
	if err != nil {
		return err
	}
	g.Play(length, w.Write)
	return w.Close()
}

// Steered is a 2D game in float64 with one client: ticks, snapshots and jittery
// frames at 60 Hz, and four shots a second.
var Steered = Game{
	record.Session{TickRate: 60, Game: "steered", Units: "px", MaxRewindTicks: record.Some(18.0), InterpTicks: record.Some(6.0)},
	func(length time.Duration, emit func(record.Event)) {
		rng := rand.New(rand.NewPCG(1, 1))
		world, push := make([]record.Entity, Entities), make([]geom.Vec, Entities)
		for i := range world {
			world[i] = record.Entity{ID: record.Int(i + 1), Kind: "ship", Radius: 20, Pos: geom.Vec{X: 800 * rng.Float64(), Y: 450 * rng.Float64()}}
		}
		step := func() []record.Entity {
			for i := range world {
				e := &world[i]
				if rng.IntN(30) == 0 {
					push[i] = geom.Vec{X: 800*rng.Float64() - e.Pos.X, Y: 450*rng.Float64() - e.Pos.Y}
				}
				e.Vel = e.Vel.Add(push[i].Sub(e.Vel).Scale(1.0 / 60))
				e.Pos = e.Pos.Add(e.Vel.Scale(1.0 / 60))
			}
			return slices.Clone(world)
		}
		draw := func(a, b *record.Entity, f float64) record.Entity {
			return record.Entity{ID: a.ID, Kind: a.Kind, Radius: a.Radius, Pos: a.Pos.Lerp(b.Pos, f)}
		}
		loop{60, 1, 60, step, draw}.run(length, rng, emit)
	},
}

// Shooter is a 3D game in float32 with one client: capsules that run, turn and
// jump under velocity Verlet at 64 Hz, snapshots at 21 Hz and frames at 144 Hz.
var Shooter = Game{
	record.Session{TickRate: 64, Game: "shooter", Units: "m", MaxRewindTicks: record.Some(18.0), InterpTicks: record.Some(6.0)},
	func(length time.Duration, emit func(record.Event)) {
		rng := rand.New(rand.NewPCG(2, 2))
		players := make([]player, Entities)
		for i := range players {
			players[i].pos = [3]float32{60*rng.Float32() - 30, 0.9, 60*rng.Float32() - 30}
		}
		step := func() []record.Entity {
			world := make([]record.Entity, Entities)
			for i := range players {
				players[i].step(rng)
				world[i] = players[i].entity(i + 1)
			}
			return world
		}
		loop{64, 3, 144, step, drawPlayer}.run(length, rng, emit)
	},
}

type player struct {
	pos, vel, acc    [3]float32
	yaw, turn, speed float32
}

func (p *player) step(rng *rand.Rand) {
	const dt = float32(1.0 / 64)
	if rng.IntN(40) == 0 {
		p.turn, p.speed = 6*rng.Float32()-3, float32(rng.IntN(3))*3
	}
	if p.yaw += p.turn * dt; p.pos[1] <= 0.9 && rng.IntN(300) == 0 {
		p.vel[1] = 5
	}
	sin, cos := math.Sincos(float64(p.yaw))
	acc := [3]float32{8*(float32(sin)*p.speed-p.vel[0]) - p.pos[0]/4, -9.81, 8*(float32(cos)*p.speed-p.vel[2]) - p.pos[2]/4}
	for k := range acc {
		p.pos[k] += p.vel[k]*dt + p.acc[k]*dt*dt/2
		p.vel[k] += (p.acc[k] + acc[k]) * dt / 2
	}
	if p.acc = acc; p.pos[1] <= 0.9 {
		p.pos[1], p.vel[1] = 0.9, 0
	}
}

func single(x float64) float64 { return float64(float32(x)) }

func (p *player) entity(id int) record.Entity {
	vec := func(v [3]float32) geom.Vec { return geom.Vec{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])} }
	sin, cos := math.Sincos(float64(p.yaw / 2))
	return record.Entity{
		ID: record.Int(id), Kind: "player", Pos: vec(p.pos), Vel: vec(p.vel), Quat: geom.Quat{Y: single(sin), W: single(cos)},
		Radius: single(0.3), Capsule: geom.Vec{Y: single(0.6)},
	}
}

func drawPlayer(a, b *record.Entity, f float64) record.Entity {
	mix := func(x, y float64) float64 { return float64(float32(x) + (float32(y)-float32(x))*float32(f)) }
	e := *a
	e.Pos, e.Vel = geom.Vec{X: mix(a.Pos.X, b.Pos.X), Y: mix(a.Pos.Y, b.Pos.Y), Z: mix(a.Pos.Z, b.Pos.Z)}, geom.Vec{}
	y, w := mix(a.Quat.Y, b.Quat.Y), mix(a.Quat.W, b.Quat.W)
	e.Quat = geom.Quat{Y: single(y / math.Hypot(y, w)), W: single(w / math.Hypot(y, w))}
	return e
}

// loop is a server and a client three ticks away, which draws six ticks further back.
type loop struct {
	tickRate, snapshotEvery, frameRate int64
	step                               func() []record.Entity
	draw                               func(a, b *record.Entity, f float64) record.Entity
}

func (l loop) run(length time.Duration, rng *rand.Rand, emit func(record.Event)) {
	var past [64][]record.Entity
	var tick int64
	var shot record.Shot
	var seen []record.Entity
	client, frame := record.Int(1), time.Second/time.Duration(l.frameRate)
	for now, shots := time.Duration(0), int64(0); now < length; now += frame + time.Duration(rng.Int64N(int64(frame/8))) - frame/16 {
		for int64(now)*l.tickRate >= (tick+1)*1e9 {
			tick++
			past[tick%64] = l.step()
			emit(record.Tick{T: now, Tick: tick, Entities: past[tick%64]})
			if sent := tick - 3; sent > 0 && sent%l.snapshotEvery == 0 {
				emit(record.Snapshot{T: now, Client: client, Tick: sent, Entities: past[sent%64]})
			}
			if seen != nil && float64(tick) > shot.RenderTick+12 {
				emit(verdict(now, tick, shot, seen))
				seen = nil
			}
		}
		at := now.Seconds()*float64(l.tickRate) - 9
		from := int64(at) / l.snapshotEvery * l.snapshotEvery
		if from < 1 {
			continue
		}
		drawn := make([]record.Entity, Entities)
		for i := range drawn {
			drawn[i] = l.draw(&past[from%64][i], &past[(from+l.snapshotEvery)%64][i], (at-float64(from))/float64(l.snapshotEvery))
		}
		emit(record.Frame{T: now, Client: client, RenderTick: at, Entities: drawn})
		if now >= time.Duration(shots+1)*time.Second/4 {
			shots++
			target := &drawn[1+rng.IntN(Entities-1)]
			aim := target.Pos.Add(geom.Vec{X: target.Radius * (4*rng.Float64() - 2)})
			shot = record.Shot{T: now, Client: client, Shot: record.Int(shots), Origin: drawn[0].Pos, Aim: aim, RenderTick: at, Shooter: drawn[0].ID}
			emit(shot)
			if seen = drawn[1:]; shots%8 == 0 { // a server bug, so that there are disputes to explain
				seen = past[(from+2)%64][1:]
			}
		}
	}
}

func verdict(now time.Duration, tick int64, shot record.Shot, rewound []record.Entity) record.Verdict {
	v := record.Verdict{T: now, Client: shot.Client, Shot: shot.Shot, Tick: tick, Outcome: record.Miss, RewindTick: record.Some(shot.RenderTick), Rewound: rewound}
	ray, nearest := geom.Aim(shot.Origin, shot.Aim, math.Inf(1)), math.Inf(1)
	for i := range rewound {
		shape, solid := rewound[i].Shape()
		if a := ray.Test(shape); solid && a.Hit() && a.Entry < nearest {
			v.Outcome, v.Target, nearest = record.Hit, rewound[i].ID, a.Entry
		}
	}
	return v
}
