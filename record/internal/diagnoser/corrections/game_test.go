package corrections_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// trait is one way in which a game differs from a perfect one.
type trait string

// The faults, each named as the finding that it should make.
const (
	otherAccel   trait = "movement"
	lostInputs   trait = "input_lost"
	repeats      trait = "input_repeated"
	lateInputs   trait = "input_late"
	coarseStick  trait = "controls"
	badReplay    trait = "reconcile"
	badSnapshots trait = "snapshot"
	otherState   trait = "state"
	deaf         trait = "unreconciled"
)

// What happens in a sound game, and makes corrections.
const (
	knockback trait = "knockback"
	bumps     trait = "bumps"
	wind      trait = "wind" // it blows now and then, for half a second
)

// The differences that change nothing.
const (
	roundedControls trait = "rounded"   // controls that differ by rounding
	oldRespawn      trait = "respawn"   // it makes no correction
	idleLateness    trait = "idle"      // late inputs that change no step
	companion       trait = "companion" // a neighbour who is never touched
	platform        trait = "platform"  // an outside on every move, which both sides predict
)

// How the game is recorded.
const (
	noVelocity trait = "no_vel"
	replays    trait = "replays"
	noControls trait = "no_controls"
)

// game is a match of 15 seconds, in which client 1 runs about with momentum. Every second tick is a snapshot.
type game struct {
	seed   uint64
	traits []trait
	rare   trait // a further fault, which strikes only a few times
}

const (
	gameInputs = 900
	radius     = 0.4
)

type body struct {
	pos, vel geom.Vec
	life     int64
}

type stick struct{ x, z, aim float64 }

func (b body) step(s stick, accel float64) body {
	b.vel = b.vel.Scale(0.9).Add(geom.Vec{X: s.x, Z: s.z}.Scale(accel))
	b.pos = b.pos.Add(b.vel.Scale(1.0 / 60))
	return b
}

// playing is a game in progress.
type playing struct {
	game
	delay          int
	sticks         []stick
	client, server body
	sent           map[int]body // by the input that it acknowledges
	tick           int
	events         []record.Event
}

func (g game) has(t trait) bool { return slices.Contains(g.traits, t) }

// strikes reports whether a fault strikes at an input. The stick is turned at every 20th.
func (g game) strikes(t trait, input int) bool {
	return g.has(t) && input%20 == 0 || g.rare == t && input%180 == 100
}

func (g game) session() record.Session { return record.Session{TickRate: 60, Units: "m"} }

func (g game) events() []record.Event {
	random := rand.New(rand.NewPCG(g.seed, 21))
	p := &playing{game: g, delay: 2 + random.IntN(5), sent: map[int]body{}}
	heading := 0.0
	for input := range gameInputs + 1 {
		if input%20 == 0 {
			heading += 1 + 2*random.Float64()
		}
		p.sticks = append(p.sticks, stick{math.Cos(heading), math.Sin(heading), 100 * random.Float64()})
	}
	for p.tick = 1; p.tick <= gameInputs; p.tick++ {
		if input := p.tick - p.delay; input > 0 {
			p.apply(input)
		}
		p.write(record.Tick{T: p.now(), Tick: int64(p.tick), Entities: p.rows(p.server, false)})
		if acknowledged := p.tick - 2*p.delay; acknowledged > 0 && acknowledged%2 == 0 {
			p.reconcile(acknowledged)
		}
		p.client = p.client.step(p.sticks[p.tick], 0.5)
		p.move("client", p.tick, p.client, p.sticks[p.tick], "")
		p.write(record.Frame{T: p.now(), Client: record.Int(1), RenderTick: float64(p.tick - p.delay - 2), Entities: p.rows(p.client, true)[:1]})
	}
	return p.events
}

func (p *playing) now() time.Duration       { return time.Duration(p.tick) * time.Second / 60 }
func (p *playing) write(event record.Event) { p.events = append(p.events, event) }

func (p *playing) rows(player body, predicted bool) []record.Entity {
	rows := []record.Entity{{ID: record.Int(1), Pos: player.pos, Radius: radius, Predicted: predicted, Life: record.Some(player.life)}}
	if p.has(companion) {
		rows = append(rows, record.Entity{ID: record.Int(2), Pos: player.pos.Add(geom.Vec{Y: 3 * radius}), Radius: radius})
	}
	if p.has(bumps) && (p.tick-p.delay+5)%100 < 10 {
		rows = append(rows, record.Entity{ID: record.Int(3), Pos: player.pos.Add(geom.Vec{X: 2 * radius}), Radius: radius})
	}
	return rows
}

func (p *playing) move(side string, input int, b body, s stick, outside string) {
	if p.has(roundedControls) && side == "server" { // the client writes them before it rounds them
		s = stick{math.Round(1000*s.x) / 1000, math.Round(1000*s.z) / 1000, math.Round(10*s.aim) / 10}
	}
	stamina := 100
	if p.has(otherState) && side == "server" && input%60 < 30 {
		stamina = 90
	}
	move := record.Move{T: p.now(), Client: record.Int(1), Side: side, Input: int64(input), Pos: b.pos, Life: record.Some(b.life), Outside: outside}
	move.Vel = record.Opt[geom.Vec]{Value: b.vel, Set: !p.has(noVelocity)}
	move.State = record.Extra(fmt.Sprintf(`{"stamina":%d}`, stamina))
	if !p.has(noControls) {
		move.Controls = record.Extra(fmt.Sprintf(`{"aim":%v,"x":%v,"z":%v}`, s.aim, s.x, s.z))
	}
	p.write(move.Event())
}

// apply is the server's part of an input.
func (p *playing) apply(input int) {
	s, accel, times, outside := p.sticks[input], 0.5, 1, ""
	switch {
	case p.strikes(lateInputs, input), p.strikes(lateInputs, input-1) && input > 1:
		s = p.sticks[input-input%20-1]
	case p.has(idleLateness) && input%20 > 3 && input%7 == 0:
		s = p.sticks[input-1]
	}
	if p.has(coarseStick) && input%60 < 40 {
		s.x, s.z = math.Floor(4*s.x)/4, math.Floor(4*s.z)/4
	}
	if p.has(otherAccel) && input%120 >= 60 {
		accel = 0.4
	}
	if p.has(platform) {
		outside = "platform"
	}
	switch {
	case p.strikes(lostInputs, input+9):
		times = 0
	case p.strikes(repeats, input+9):
		times = 2
	case p.has(knockback) && input%100 == 50:
		p.server.vel.X, outside = p.server.vel.X+6, "rocket"
	case p.has(wind) && input%200 >= 170:
		p.server.vel.Z, outside = p.server.vel.Z+0.2, "wind"
	case p.has(bumps) && input%100 == 0:
		p.server.vel.X -= 3
	case p.has(oldRespawn) && input == 30:
		p.server = body{pos: geom.Vec{X: 50}, life: 1}
	}
	for range times {
		p.server = p.server.step(s, accel)
		p.move("server", input, p.server, s, outside)
	}
	p.sent[input] = p.server
}

// reconcile is the client's part of a snapshot.
func (p *playing) reconcile(acknowledged int) {
	replayed := p.sent[acknowledged]
	if p.strikes(badSnapshots, acknowledged+14) {
		replayed.pos.Y += radius / 2
	}
	p.write(record.Snapshot{T: p.now(), Client: record.Int(1), Tick: int64(acknowledged + p.delay), Entities: p.rows(replayed, false)[:1]})
	if p.has(deaf) && acknowledged > 100 {
		return
	}
	first := acknowledged + 1
	if p.strikes(badReplay, acknowledged+6) {
		first++
	}
	for input := first; input < p.tick; input++ {
		replayed = replayed.step(p.sticks[input], 0.5)
		if p.has(replays) {
			p.move("replay", input, replayed, p.sticks[input], "")
		}
	}
	if replayed.pos.Dist(p.client.pos) > 1e-6 && replayed.life == p.client.life {
		p.write(record.Correction{T: p.now(), Client: record.Int(1), Input: int64(acknowledged), From: p.client.pos, To: replayed.pos}.Event())
	}
	p.client = replayed
}
