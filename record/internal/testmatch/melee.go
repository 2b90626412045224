package testmatch

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Melee is a rollback game at 60 Hz, whose peers are "p1", "p2" and so on. Each hears of the others' inputs four ticks late.
type Melee struct {
	Peers, Ticks int
	// Props counts the bodies besides the players', of which every third moves. A body has ten fields.
	Props int
	// SyncTest has each tick stepped twice.
	SyncTest bool
	// Fault is a cause of desyncs, "rounding", or empty. All but "start" and "unsaved" happen on the last peer at MeleeFaultTick, or at At.
	Fault string
	At    int
}

// MeleeFaultTick is when a Melee's fault happens, unless it says otherwise.
const MeleeFaultTick = 150

// MeleeSession is that of every Melee.
var MeleeSession = record.Session{TickRate: 60, Game: "melee", Units: "px", Match: record.Text("melee-1")}

const (
	meleeDelay = 4
	// meleeHold is for how many ticks a player keeps an input, so that each of the others rolls back five times a second.
	meleeHold = 12
)

type meleeBody struct {
	Pos      [2]float64 `json:"pos"`
	Vel      [2]float64 `json:"vel"`
	HP       int        `json:"hp"`
	Cooldown int        `json:"cooldown"`
	Combo    int        `json:"combo"`
	Team     int        `json:"team"`
	Grounded bool       `json:"grounded"`
	Move     string     `json:"move"`
}

type meleeState struct {
	Reach  int         `json:"reach"`
	Bodies []meleeBody `json:"bodies"`
}

func (s meleeState) clone() meleeState { return meleeState{s.Reach, slices.Clone(s.Bodies)} }

type meleePeer struct {
	Melee
	seat  int
	state meleeState
	saves map[int]meleeState
	steps int // so far, which the fault "unrepeatable" lets into the state
	now   time.Duration
	emit  func(record.Event)
}

// Events returns those of all peers, on one clock.
func (m Melee) Events() (events []record.Event) {
	m.Play(func(e record.Event) { events = append(events, e) })
	return events
}

// Play is Events without keeping them.
func (m Melee) Play(emit func(record.Event)) {
	if m.At == 0 {
		m.At = MeleeFaultTick
	}
	var peers []*meleePeer
	for seat := range m.Peers {
		p := &meleePeer{Melee: m, seat: seat, emit: emit, state: meleeState{Reach: 60}}
		if p.has("start") {
			p.state.Reach++
		}
		for i := range m.Peers + m.Props {
			p.state.Bodies = append(p.state.Bodies, meleeBody{Pos: [2]float64{float64(40 * i), 100}, HP: 1000, Team: i % 2, Grounded: true, Move: "idle"})
		}
		p.saves = map[int]meleeState{-1: p.state.clone()}
		peers = append(peers, p)
	}
	for tick := range m.Ticks {
		for _, p := range peers {
			p.now = time.Duration(tick)*time.Second/60 + time.Duration(p.seat)*time.Millisecond
			p.update(tick)
		}
	}
}

func (p *meleePeer) has(fault string) bool { return p.Fault == fault && p.seat == p.Peers-1 }

func meleeID(seat int) record.ID { return record.Text(fmt.Sprint("p", seat+1)) }

// input is what the peer takes a player's to be at a tick, when it has heard of those up to another. It is from 0 to 2.
func (p *meleePeer) input(seat, tick, heard int) int {
	if seat != p.seat {
		tick = max(0, min(tick, heard))
	}
	if p.has("inputs") && seat == 0 && tick == p.At {
		tick += meleeHold
	}
	// Every second input is neutral, so each differs from the one before.
	if turn := (tick + 3*seat) / meleeHold; turn%2 == 0 {
		return 2 * (scatter(turn, seat) % 2)
	}
	return 1
}

// scatter stands for a random number, which is the same whenever it is asked for.
func scatter(a, b int) int { return int(rand.NewPCG(uint64(a), uint64(b)).Uint64() >> 40) }

func (p *meleePeer) update(tick int) {
	heard, from := tick-meleeDelay, tick
	for seat := range p.Peers {
		if heard > 0 && seat != p.seat && p.input(seat, heard, heard) != p.input(seat, heard, heard-1) {
			from = heard
		}
	}
	if from < tick {
		p.load(from - 1)
	}
	for ; from <= tick; from++ {
		if p.SyncTest {
			p.step(from, heard)
			p.load(from - 1)
		}
		p.step(from, heard)
	}
	delete(p.saves, heard-2)
	frame := record.Frame{T: p.stamp(), Client: meleeID(p.seat), RenderTick: float64(tick), Entities: p.entities()}
	p.emit(frame.WithConfirmed(int64(max(heard, -1))))
}

func (p *meleePeer) stamp() time.Duration {
	p.now += 20 * time.Microsecond
	return p.now
}

func (p *meleePeer) load(tick int) {
	saved := p.saves[tick].clone()
	if p.has("unsaved") {
		saved.Bodies[0].Cooldown = p.state.Bodies[0].Cooldown
	}
	p.state = saved
	p.emit(record.Load{T: p.stamp(), Client: meleeID(p.seat), Tick: int64(tick), State: asExtra(p.state)}.Event())
}

func (p *meleePeer) step(tick, heard int) {
	inputs := map[string]int{}
	var guessed []record.ID
	for i := range p.state.Bodies {
		push := 0
		if i < p.Peers {
			inputs[meleeID(i).String()] = p.input(i, tick, heard)
			push = p.input(i, tick, heard) - 1
		} else if i%3 == 0 {
			push = scatter(tick/45, i)%3 - 1
		}
		if i < p.Peers && i != p.seat && tick > heard {
			guessed = append(guessed, meleeID(i))
		}
		p.state.Bodies[i].advance(push)
	}
	p.steps++
	if tick == p.At {
		p.commitFault(&p.state.Bodies[0])
	}
	p.saves[tick] = p.state.clone()
	p.emit(record.Step{
		T: p.stamp(), Client: meleeID(p.seat), Tick: int64(tick), Inputs: asExtra(inputs), Predicted: record.ListOf(guessed...),
		State: asExtra(p.state), Entities: p.entities(),
	}.Event())
}

func (b *meleeBody) advance(push int) {
	b.Vel[0] = float64(b.Vel[0]*0.8) + float64(push)
	b.Pos[0] += b.Vel[0]
	b.Move = []string{"left", "idle", "right"}[push+1]
	if b.Cooldown > 0 {
		b.Cooldown--
	} else if push > 0 {
		b.Cooldown = 30
		b.Combo++
	}
}

func (p *meleePeer) commitFault(b *meleeBody) {
	switch {
	case p.has("unrepeatable"):
		b.HP -= p.steps
	case p.has("peers"):
		b.HP--
	case p.has("rounding"):
		b.Pos[0] = math.Nextafter(b.Pos[0], 1e9)
	}
}

func (p *meleePeer) entities() (all []record.Entity) {
	for seat, b := range p.state.Bodies[:p.Peers] {
		all = append(all, record.Entity{ID: meleeID(seat), Pos: geom.Vec{X: b.Pos[0], Y: b.Pos[1]}, Radius: 15})
	}
	return all
}

func asExtra(value any) record.Extra {
	text, _ := json.Marshal(value) // numbers and texts cannot fail
	return record.Extra(text)
}

// OfPeer returns the events that one peer wrote, on a clock that is ahead by some time.
func OfPeer(events []record.Event, peer string, ahead time.Duration) (own []record.Event) {
	later := record.Mapping{Time: func(t time.Duration) time.Duration { return t + ahead }}
	for _, e := range events {
		if PeerOf(e) == peer {
			own = append(own, later.Apply(e))
		}
	}
	return own
}

// PeerOf returns who wrote an event of a Melee.
func PeerOf(event record.Event) string {
	if frame, ok := event.(record.Frame); ok {
		return frame.Client.String()
	}
	return event.(record.Custom).Client.String()
}
