package games

import (
	"fmt"
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// Kinds of object in the arena.
const (
	Ship uint8 = iota + 1
	Ball
)

// Phases of a round.
const (
	Countdown uint8 = iota
	Live
	Over
)

// Seats is how many ships the arena takes.
const Seats = 32

const (
	fieldWidth, fieldHeight = 1200, 675

	shipRadius = 14
	turnRate   = 4   // radians a second
	thrust     = 420 // px/s²
	usualDrag  = 1.2 // share of speed lost a second
	bounce     = 0.5
	mudDrag    = 4
	mudRadius  = 180
	// Velocities are kept to this many steps a px/s, so that a coasting ship comes to rest.
	speedSteps = 256

	ballID     = 100
	ballRadius = 12
	ballSpin   = 2
	ballPulse  = 0.5 // of its size, a second

	countdownSeconds = 3
	overSeconds      = 4
)

var walls = []record.Entity{wall(201, 300, 200, 10, 90), wall(202, 900, 475, 10, 90), wall(203, 780, 170, 110, 10), wall(204, 420, 505, 110, 10)}

func wall(id int, x, y, halfWidth, halfHeight float64) record.Entity {
	return record.Entity{ID: record.Int(id), Kind: "wall", Pos: geom.Vec{X: x, Y: y}, Box: geom.Vec{X: halfWidth, Y: halfHeight}, Blocks: true}
}

// Arena is ships that race for a ball and shoot each other, in rounds.
type Arena struct {
	Round   time.Duration
	Version wire.Version
	// Mud slows the ships in the middle of the field. It is a bug when only one side has it.
	Mud bool
}

// Start places the ball. The countdown begins with the first ship.
func (Arena) Start(w *netcode.World) {
	w.Objects = []wire.Object{{Placed: wire.Placed{ID: ballID, Kind: Ball}}}
	w.Match.Round = 1
	placeBall(w, &w.Objects[0])
}

func place(w *netcode.World, o *wire.Object, kind uint8) {
	w.Lives++
	o.Kind, o.Life, o.Pose, o.Rates = kind, w.Lives, wire.Pose{Scale: 1}, [3]wire.Pose{}
	for solid(o.Pose.X, o.Pose.Y, 2*shipRadius) {
		o.Pose.X, o.Pose.Y = math.Floor(w.Random.Between(0, fieldWidth)), math.Floor(w.Random.Between(0, fieldHeight))
	}
}

func placeBall(w *netcode.World, ball *wire.Object) {
	place(w, ball, Ball)
	ball.Rates[0] = wire.Pose{Rot: ballSpin, Scale: ballPulse}
}

// Spawn puts a ship somewhere free, at rest.
func (Arena) Spawn(w *netcode.World, ship *wire.Object) {
	place(w, ship, Ship)
	ship.Pose.Rot = math.Floor(w.Random.Between(0, 25)) / 4
}

// solid reports whether a point is within clearance of a wall or the edge.
func solid(x, y, clearance float64) bool {
	for i := range walls {
		if w := &walls[i]; math.Abs(x-w.Pos.X) < w.Box.X+clearance && math.Abs(y-w.Pos.Y) < w.Box.Y+clearance {
			return true
		}
	}
	return x < clearance || y < clearance || x > fieldWidth-clearance || y > fieldHeight-clearance
}

// Move turns a ship, thrusts it the way it faces, and bounces it off walls.
func (a Arena) Move(ship *wire.Object, c netcode.Controls, dt float64) {
	pose, vel, drag := &ship.Pose, &ship.Rates[0], a.dragAt(ship.Pose)
	switch c & (netcode.Left | netcode.Right) {
	case netcode.Left:
		vel.Rot = -turnRate
	case netcode.Right:
		vel.Rot = turnRate
	default:
		vel.Rot = 0
	}
	pose.Rot += float64(vel.Rot * dt)

	var push geom.Vec
	if c&netcode.Thrust != 0 {
		push = facing(pose.Rot).Scale(thrust)
	}
	accel := push.Sub(netcode.Position(*vel).Scale(drag))
	jerk := geom.Vec{X: -push.Y, Y: push.X}.Scale(vel.Rot).Sub(accel.Scale(drag))
	ship.Rates[1], ship.Rates[2] = wire.Pose{X: accel.X, Y: accel.Y}, wire.Pose{X: jerk.X, Y: jerk.Y}

	vel.X, vel.Y = coarse(vel.X+float64(accel.X*dt)), coarse(vel.Y+float64(accel.Y*dt))
	if x := pose.X + float64(vel.X*dt); solid(x, pose.Y, shipRadius) {
		vel.X = coarse(-bounce * vel.X)
	} else {
		pose.X = x
	}
	if y := pose.Y + float64(vel.Y*dt); solid(pose.X, y, shipRadius) {
		vel.Y = coarse(-bounce * vel.Y)
	} else {
		pose.Y = y
	}
}

func (a Arena) dragAt(p wire.Pose) float64 {
	if a.Mud && netcode.Position(p).Dist(a.Field().Scale(0.5)) < mudRadius {
		return mudDrag
	}
	return usualDrag
}

// State gives the drag where a ship is, and the way that it faces.
func (a Arena) State(ship *wire.Object) record.Extra {
	return record.Extra(fmt.Sprintf(`{"drag":%v,"heading":%v}`, a.dragAt(ship.Pose), math.Round(ship.Pose.Rot*1000)/1000))
}

func coarse(speed float64) float64 { return float64(float64(int64(speed*speedSteps)) / speedSteps) }

func facing(rot float64) geom.Vec {
	sin, cos := geom.SinCos(rot)
	return geom.Vec{X: cos, Y: sin}
}

// Step animates the ball, scores a touch of it, and runs the round.
func (a Arena) Step(w *netcode.World) {
	ball, ships := &w.Objects[0], w.Objects[1:]
	ball.Pose = ball.Pose.Plus(ball.Rates[0], 1/float64(w.TickRate))
	if ball.Pose.Scale >= 1.25 {
		ball.Rates[0].Scale = -ballPulse
	} else if ball.Pose.Scale <= 1 {
		ball.Rates[0].Scale = ballPulse
	}
	for i := range ships {
		if w.Match.Phase == Live && netcode.Position(ships[i].Pose).Dist(netcode.Position(ball.Pose)) <= shipRadius+ballRadius {
			ships[i].Score++
			placeBall(w, ball)
		}
	}

	m := &w.Match
	enter := func(phase uint8, length time.Duration) {
		m.Phase, m.Until = phase, uint32(w.Tick+int64(length)*w.TickRate/1e9)
	}
	switch {
	case len(ships) == 0 || m.Until == 0:
		enter(Countdown, countdownSeconds*time.Second)
	case w.Tick < int64(m.Until):
	case m.Phase == Countdown:
		enter(Live, a.Round)
	case m.Phase == Live:
		enter(Over, overSeconds*time.Second)
		m.Winner = leader(ships)
	default:
		enter(Countdown, countdownSeconds*time.Second)
		m.Round++
		for i := range ships {
			ships[i].Score = 0
		}
	}
}

// leader returns the one ship with the best score, or 0 for a draw.
func leader(ships []wire.Object) (id uint16) {
	var best uint32
	for i := range ships {
		if s := &ships[i]; s.Score > best {
			id, best = s.ID, s.Score
		} else if s.Score == best {
			id = 0
		}
	}
	return id
}

// Entity describes a ship or the ball, which shots pass through.
func (Arena) Entity(p wire.Placed) record.Entity {
	e := record.Entity{
		ID: record.Int(p.ID), Kind: "ship", Pos: netcode.Position(p.Pose), Angle: p.Pose.Rot,
		Radius: shipRadius, Life: record.Some(int64(p.Life)),
	}
	if p.Kind == Ball {
		e.Kind, e.Radius, e.Scale, e.Ignored = "ball", ballRadius, p.Pose.Scale, true
	}
	return e
}

// Scenery returns the walls, which the caller must not change.
func (Arena) Scenery() []record.Entity { return walls }

// Live reports whether the round is being played.
func (Arena) Live(m wire.Match) bool { return m.Phase == Live }

// Seats returns how many ships there may be.
func (Arena) Seats() int { return Seats }

// Field returns the far corner.
func (Arena) Field() geom.Vec { return geom.Vec{X: fieldWidth, Y: fieldHeight} }

// Gun is on the player's ship as drawn, and points the way it faces.
func (Arena) Gun(c *netcode.Client) (origin, ahead geom.Vec) {
	for _, p := range c.Scene.Drawn {
		if p.ID == c.Welcome.Ship {
			origin = netcode.Position(p.Pose)
			return origin, origin.Add(facing(p.Pose.Rot).Scale(100))
		}
	}
	return origin, ahead
}
