package glitches_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/digest"
)

// game is 14 seconds in which client 1 watches a runner, at 100 frames a second. The server ticks 60 times a second,
// and sends every third tick. The fields are the places at which a test plants something. Times are in seconds.
type game struct {
	seed    uint64
	session record.Session
	// rows gives the server's entities at a tick, and tickAt the time of that tick.
	rows   func(tick float64) []record.Entity
	tickAt func(tick float64) float64
	// arrival gives the time at which a snapshot comes that would be due at another, or NaN if it is lost. send changes its rows.
	arrival func(due float64) float64
	send    func(tick float64, rows []record.Entity) []record.Entity
	// clock gives the tick to draw, from that of an even clock and the newest snapshot's.
	clock func(t, even, newest float64) float64
	// blend gives the place to draw between two snapshots. fraction is over 1 when the buffer is dry.
	blend func(from, to geom.Vec, fraction float64) geom.Vec
	// draws says whether there is a frame at a time, and frame changes it.
	draws func(t float64) bool
	frame func(*record.Frame)
	edit  func([]record.Event) []record.Event
}

const (
	radius = 0.35
	length = 14.0
	delay  = 0.05
)

var (
	client = record.Int(1)
	runner = record.Int(2)
)

// onCircle is where the runner is, at 5 m a second.
func onCircle(tick float64) geom.Vec {
	sin, cos := geom.SinCos(tick / 60)
	return geom.Vec{X: 5 * sin, Y: 20 + float64(5*cos)}
}

// toAndFro turns sharply, between two snapshots.
func toAndFro(tick float64) geom.Vec {
	return geom.Vec{X: math.Abs(math.Mod(tick, 80)-40) / 10, Y: 20}
}

func turningInEachSpell(tick float64) geom.Vec {
	return geom.Vec{X: math.Abs(math.Mod(tick+58, 360)-180) / 10}
}

func running(place func(tick float64) geom.Vec) func(float64) []record.Entity {
	return func(tick float64) []record.Entity {
		return []record.Entity{{ID: runner, Kind: "runner", Pos: place(tick), Radius: radius}}
	}
}

func newGame(seed uint64) *game {
	return &game{
		seed: seed, session: record.Session{TickRate: 60, Units: "m", InterpTicks: record.Some(6.0)},
		rows:    running(onCircle),
		tickAt:  func(tick float64) float64 { return tick / 60 },
		arrival: func(due float64) float64 { return due },
		send:    func(_ float64, rows []record.Entity) []record.Entity { return rows },
		clock:   func(_, even, newest float64) float64 { return min(even, newest) },
		blend:   func(from, to geom.Vec, fraction float64) geom.Vec { return from.Lerp(to, min(1, fraction)) },
		draws:   func(float64) bool { return true },
		frame:   func(*record.Frame) {},
		edit:    func(events []record.Event) []record.Event { return events },
	}
}

// during reports whether a time is in one of the four spells in which a fault strikes. They start at 2, 5, 8 and 11 seconds.
func during(t, spell float64) bool { return t >= 2 && t < 13 && math.Mod(t-2, 3) < spell }

// endOfSpell returns a time within a spell as that spell's end.
func endOfSpell(t, spell float64) float64 {
	if during(t, spell) {
		return t - math.Mod(t-2, 3) + spell
	}
	return t
}

func seconds(t float64) time.Duration { return time.Duration(math.Round(t * 1e9)) }

func (g *game) events() (events []record.Event) {
	random := rand.New(rand.NewPCG(g.seed, 23))
	var snapshots []record.Snapshot
	for tick := 0.0; g.tickAt(tick) < length; tick++ {
		events = append(events, record.Tick{T: seconds(g.tickAt(tick)), Tick: int64(tick), Entities: g.rows(tick)})
		if at := g.arrival(g.tickAt(tick) + delay + float64(0.008*random.Float64())); int(tick)%3 == 0 && !math.IsNaN(at) {
			snapshots = append(snapshots, record.Snapshot{T: seconds(at), Client: client, Tick: int64(tick), Entities: g.send(tick, g.rows(tick))})
			events = append(events, snapshots[len(snapshots)-1])
		}
	}
	for n := 30; n < 100*length; n++ {
		t := float64(n) / 100
		came := slices.DeleteFunc(slices.Clone(snapshots[min(len(snapshots), max(0, n/5-60)):min(len(snapshots), n/5+2)]), func(s record.Snapshot) bool { return s.T > seconds(t) })
		if !g.draws(t) || len(came) < 2 {
			continue
		}
		frame := record.Frame{T: seconds(t), Client: client, RenderTick: g.clock(t, float64(60*(t-delay))-6, float64(came[len(came)-1].Tick))}
		frame.Entities = g.draw(came, frame.RenderTick)
		g.frame(&frame)
		events = append(events, frame)
	}
	slices.SortStableFunc(events, func(a, b record.Event) int { return cmp.Compare(a.Time(), b.Time()) })
	return g.edit(events)
}

// draw blends the two snapshots around a tick, or else the last two.
func (g *game) draw(came []record.Snapshot, tick float64) (rows []record.Entity) {
	next := slices.IndexFunc(came, func(s record.Snapshot) bool { return float64(s.Tick) > tick })
	if next < 0 {
		next = len(came) - 1
	}
	from, to := came[max(0, next-1)], came[max(1, next)]
	for _, row := range from.Entities {
		if later := record.Find(to.Entities, row.ID); later != nil {
			if later.Life == row.Life {
				row.Pos = g.blend(row.Pos, later.Pos, (tick-float64(from.Tick))/float64(to.Tick-from.Tick))
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func (g *game) match() digest.Match { return digest.Match{Session: g.session, Events: g.events()} }

func (g *game) analyze() *explain.Analyzer { return g.match().Analyze() }

// without leaves the events of one type out of the recording, during spells of some length.
func (g *game) without(kind string, spell float64) {
	earlier := g.edit
	g.edit = func(events []record.Event) []record.Event {
		return slices.DeleteFunc(earlier(events), func(e record.Event) bool {
			return (e.Type() == kind || kind == "") && (during(e.Time().Seconds(), spell) || spell >= length)
		})
	}
}

// outage holds the snapshots back.
func (g *game) outage() { g.arrival = func(due float64) float64 { return endOfSpell(due, 0.25) } }

func (g *game) lose(spell float64) {
	g.arrival = func(due float64) float64 {
		if during(due, spell) {
			return math.NaN()
		}
		return due
	}
}

func (g *game) holdEachSnapshot() {
	g.blend = func(from, _ geom.Vec, _ float64) geom.Vec { return from }
}

func (g *game) extrapolate() {
	g.clock = func(_, even, _ float64) float64 { return even }
	g.blend = func(from, to geom.Vec, fraction float64) geom.Vec { return from.Lerp(to, fraction) }
}

func (g *game) lookFrom(pos, at geom.Vec) {
	g.frame = func(f *record.Frame) { *f = f.WithCamera(record.Camera{Pos: pos, Aim: at, FOV: record.Some(70.0)}) }
}

// withCrates adds some entities that stand still, and that come first in a snapshot.
func (g *game) withCrates(count func(t float64) int) {
	g.rows = func(tick float64) (rows []record.Entity) {
		for i := range count(tick / 60) {
			rows = append(rows, record.Entity{ID: record.Int(10 + i), Pos: geom.Vec{X: float64(i)}, Radius: radius})
		}
		return append(rows, running(onCircle)(tick)...)
	}
}

// cull leaves the runner out of the snapshots for a second at a time.
func (g *game) cull() {
	g.withCrates(func(float64) int { return 2 })
	g.send = func(tick float64, rows []record.Entity) []record.Entity {
		if during(tick/60, 1) {
			return rows[:2]
		}
		return rows
	}
}

func (g *game) withWall(y float64) {
	g.session.Scenery = []record.Entity{{ID: record.Int(99), Pos: geom.Vec{Y: y}, Box: geom.Vec{X: 90, Y: 0.1, Z: 90}, Blocks: true}}
}

// withMoves has the server write a move of the runner's client for each twelfth of a metre that the runner goes.
func (g *game) withMoves() {
	g.edit = func(events []record.Event) (edited []record.Event) {
		input := int64(0)
		for _, e := range events {
			edited = append(edited, e)
			for tick, isTick := e.(record.Tick); isTick && float64(input) < 12*tick.Entities[0].Pos.X-0.5; {
				input++
				edited = append(edited, record.Move{T: tick.T, Client: runner, Side: "server", Input: input, Pos: geom.Vec{X: float64(input) / 12}}.Event())
			}
		}
		return edited
	}
}
