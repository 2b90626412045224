package testmatch

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Mishap is what goes wrong in a Walk, at every input that is a multiple of MishapEvery.
type Mishap string

// The mishaps.
const (
	NoMishap  Mishap = ""
	Lost      Mishap = "the server never gets the input"
	Repeated  Mishap = "the server applies it twice"
	CoarseYaw Mishap = "the server gets a rounded yaw"
	Slippery  Mishap = "the server has another traction"
	BadReplay Mishap = "the client replays one input too few"
	Knockback Mishap = "the server pushes the player"
	Respawn   Mishap = "the server respawns the player"
	Bump      Mishap = "a passer-by stops the player"
	Runaway   Mishap = "the client walks at twice the speed, and never reconciles"
)

// MishapEvery is how many inputs lie between two mishaps.
const MishapEvery = 40

// Walk is a match in which client 1 predicts its own walk, one input a tick, and reconciles with every snapshot.
type Walk struct {
	Mishap  Mishap
	Inputs  int
	Scale   float64 // units in a metre
	Delay   int     // ticks, each way
	Wrap    int     // inputs are numbered modulo this, unless it is 0
	NoMoves bool
}

// Session returns that of the match.
func (w Walk) Session() record.Session { return record.Session{TickRate: rangeRate, Units: "m"} }

type walker struct {
	pos  geom.Vec
	life int64
}

func yawAt(input int) float64 { return 0.3 + math.Round(1000*math.Sin(float64(input)/100))/1000 }

func (w Walk) step(from geom.Vec, yaw, traction float64) geom.Vec {
	return from.Add(geom.Vec{X: math.Cos(yaw), Z: math.Sin(yaw)}.Scale(0.08 * traction * w.Scale))
}

func (w Walk) number(input int) int64 {
	if w.Wrap > 0 {
		return int64(input % w.Wrap)
	}
	return int64(input)
}

func (w Walk) move(side string, tick, input int, who walker, yaw, traction float64, outside string) []record.Event {
	if w.NoMoves {
		return nil
	}
	return []record.Event{record.Move{
		T: tickTime(tick), Client: record.Int(1), Side: side, Input: w.number(input), Pos: who.pos, Life: record.Some(who.life), Outside: outside,
		Controls: record.Extra(fmt.Sprintf(`{"forward":1,"yaw":%v}`, yaw)), State: record.Extra(fmt.Sprintf(`{"grounded":true,"traction":%v}`, traction)),
	}.Event()}
}

// apply is the server's part of one input.
func (w Walk) apply(server *walker, tick, input int) (events []record.Event, applied bool) {
	yaw, traction, times, outside := yawAt(input), 1.0, 1, ""
	if input%MishapEvery == 0 {
		switch w.Mishap {
		case Lost:
			times = 0
		case Repeated:
			times = 2
		case CoarseYaw:
			yaw = math.Floor(yaw*2)/2 - 0.1
		case Slippery:
			traction = 0.5
		case Knockback:
			server.pos.X, outside = server.pos.X-w.Scale, "knockback"
		case Respawn:
			*server = walker{life: server.life + 1}
		case Bump:
			server.pos = w.step(server.pos, yaw, -1)
		}
	}
	for range times {
		server.pos = w.step(server.pos, yaw, traction)
		events = append(events, w.move("server", tick, input, *server, yaw, traction, outside)...)
	}
	return events, times > 0
}

// Events returns the match.
func (w Walk) Events() (events []record.Event) {
	var client, server walker
	sent := map[int]walker{} // the server's state, by the input that it acknowledges
	row := func(id int, pos geom.Vec, predicted bool) record.Entity {
		return record.Entity{ID: record.Int(id), Pos: pos, Radius: targetRadius * w.Scale, Predicted: predicted, Life: record.Some(server.life)}
	}
	for tick := 1; tick <= w.Inputs; tick++ {
		if input := tick - w.Delay; input > 0 {
			moves, applied := w.apply(&server, tick, input)
			if events = append(events, moves...); applied {
				sent[input] = server
			}
		}
		other := geom.Vec{Y: 100 * w.Scale}
		if w.Mishap == Bump {
			other = server.pos.Add(geom.Vec{X: 2 * targetRadius * w.Scale})
		}
		events = append(events, record.Tick{T: tickTime(tick), Tick: int64(tick), Entities: []record.Entity{row(1, server.pos, false), row(2, other, false)}})

		acknowledged := tick - 2*w.Delay
		if replayed, ok := sent[acknowledged]; ok && w.Mishap != Runaway {
			delete(sent, acknowledged)
			first := acknowledged + 1
			if w.Mishap == BadReplay && acknowledged%MishapEvery == 0 {
				first++
			}
			for input := first; input < tick; input++ {
				replayed.pos = w.step(replayed.pos, yawAt(input), 1)
			}
			if replayed.pos.Dist(client.pos) > 1e-6*w.Scale {
				events = append(events, record.Correction{T: tickTime(tick), Client: record.Int(1), Input: w.number(acknowledged), From: client.pos, To: replayed.pos}.Event())
			}
			client = replayed
		}
		if client.pos = w.step(client.pos, yawAt(tick), 1); w.Mishap == Runaway {
			client.pos = w.step(client.pos, yawAt(tick), 1)
		}
		events = append(events, w.move("client", tick, tick, client, yawAt(tick), 1, "")...)
		events = append(events, record.Frame{T: tickTime(tick), Client: record.Int(1), RenderTick: float64(tick - w.Delay), Entities: []record.Entity{row(1, client.pos, true)}})
	}
	return events
}
