// Package peermatch plays a small rollback game, for the tests of the viewer.
//
// Each player walks left, stands and walks right in turn. The others learn of an input Lag ticks late, and until
// then guess that it is the last one that they know. So each change of an input makes a rollback of depth Lag-1.
package peermatch

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Lag is how many ticks an input takes to reach the other peers.
const Lag = 5

// Match says what to play. Its zero value is a healthy match of two peers, p1 and p2.
type Match struct {
	Peers, Ticks int
	// PartsAt, unless 0, is the tick at which the last peer alone takes 7 of p1's hp. A player who is hurt slides.
	PartsAt int
	// Only, unless empty, is the one peer that is recorded.
	Only string
	// More, unless nil, returns further members of a peer's state, as JSON that starts with a comma.
	More func(peer string, tick int) string
	// Unconfirmed leaves "confirmed" out of the frames, and Solid makes the game 3D.
	Unconfirmed, Solid bool
	// BareSteps leaves the entities out of the steps.
	BareSteps bool
}

type player struct{ x, hp int }

// TimeOf returns when the peers first step a tick.
func TimeOf(tick int) time.Duration { return time.Duration(tick) * 20 * time.Millisecond }

func nameOf(player int) string { return fmt.Sprint("p", player+1) }

func inputOf(player, tick int) int { return ((max(tick, 0)+7*player)/30+player)%3 - 1 }

// Recording plays the match.
func (m Match) Recording() ([]byte, error) {
	m.Peers, m.Ticks = cmp.Or(m.Peers, 2), cmp.Or(m.Ticks, 150)
	var file bytes.Buffer
	w, err := record.NewWriter(&file, record.Session{Game: "walk", TickRate: 50, Units: "px"}, record.Lossless())
	if err != nil {
		return nil, err
	}
	var peers []*peer
	for i := range m.Peers {
		if m.Only == "" || m.Only == nameOf(i) {
			peers = append(peers, &peer{Match: &m, index: i, results: map[int][]player{}})
		}
	}
	for now := range m.Ticks {
		for _, p := range peers {
			for _, event := range p.play(now) {
				w.Write(event)
			}
		}
	}
	err = w.Close()
	return file.Bytes(), err
}

type peer struct {
	*Match
	index   int
	results map[int][]player // by tick
}

func (p *peer) id() record.ID { return record.Text(nameOf(p.index)) }

// play returns the events of one frame: a rollback if the input that has just come was not the guess, and the new tick.
func (p *peer) play(now int) (events []record.Event) {
	first, known := now, now-Lag+1
	for other := range p.Peers {
		if other != p.index && inputOf(other, known) != inputOf(other, known-1) {
			first = known
		}
	}
	if first < now {
		events = append(events, record.Load{T: TimeOf(now), Client: p.id(), Tick: int64(first - 1), State: p.state(first - 1)}.Event())
	}
	for tick := first; tick <= now; tick++ {
		events = append(events, p.step(tick, known, TimeOf(now)).Event())
	}
	frame := record.Frame{T: TimeOf(now), Client: p.id(), RenderTick: float64(now), Entities: p.entities(now)}
	if !p.Unconfirmed {
		frame = frame.WithConfirmed(int64(max(known, -1)))
	}
	return append(events, frame)
}

// step simulates a tick, with the others' inputs known up to another.
func (p *peer) step(tick, known int, t time.Duration) record.Step {
	players := slices.Clone(p.results[tick-1])
	for i := len(players); i < p.Peers; i++ {
		players = append(players, player{x: 100 + 90*i, hp: 100})
	}
	var inputs []string
	var guessed []record.ID
	for i := range players {
		input := inputOf(i, tick)
		if i != p.index && tick > known {
			input, guessed = inputOf(i, known), append(guessed, record.Text(nameOf(i)))
		}
		players[i].x += 2*input + (100-players[i].hp)/7
		inputs = append(inputs, fmt.Sprintf("%q:%d", nameOf(i), input))
	}
	if tick == p.PartsAt && tick > 0 && p.index == p.Peers-1 {
		players[0].hp -= 7
	}
	p.results[tick] = players
	step := record.Step{
		T: t, Client: p.id(), Tick: int64(tick), Inputs: record.Extra("{" + strings.Join(inputs, ",") + "}"),
		Predicted: record.ListOf(guessed...), State: p.state(tick),
	}
	if !p.BareSteps {
		step.Entities = p.entities(tick)
	}
	return step
}

func (p *peer) state(tick int) record.Extra {
	state := fmt.Sprintf(`{"frame":%d`, tick)
	for i, player := range p.results[tick] {
		state += fmt.Sprintf(`,%q:{"x":%d,"hp":%d}`, nameOf(i), player.x, player.hp)
	}
	if p.More != nil {
		state += p.More(nameOf(p.index), tick)
	}
	return record.Extra(state + "}")
}

func (p *peer) entities(tick int) (entities []record.Entity) {
	for i, player := range p.results[tick] {
		e := record.Entity{ID: record.Text(nameOf(i)), Kind: "walker", Pos: geom.Vec{X: float64(player.x), Y: float64(40 * (i % 3))}, Radius: 15}
		if p.Solid {
			e.Pos.Y, e.Pos.Z = 15, e.Pos.Y+1
		}
		entities = append(entities, e)
	}
	return entities
}
