package corrections

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/match"
)

// track is a game with round numbers, to plant single differences in. The player has a radius of 50, and goes 10 along x
// with each input. The client predicts input n at tick n, and the server applies it two ticks later.
// After input 64 the client is corrected by 100 along y, for input 60. So a difference of 1 at input n can reach 65-n.
type track struct {
	client, server []record.Move
	correction     record.Correction
	others         func(tick int) []record.Entity // in the server's ticks
	extra          map[int][]record.Event         // after the moves of a tick
	radius         float64
	tolerance      record.Opt[float64]
}

var me = record.Int(1)

func timeOf(tick int) time.Duration { return time.Duration(tick) * 20 * time.Millisecond }

func newTrack() *track {
	k := &track{radius: 50, extra: map[int][]record.Event{}, others: func(int) []record.Entity { return nil }}
	for input := 1; input <= 70; input++ {
		move := record.Move{T: timeOf(input), Client: me, Side: "client", Input: int64(input), Pos: geom.Vec{X: float64(10 * input)}}
		move.Life, move.Controls = record.Some[int64](1), `{"jump":0}`
		k.client = append(k.client, move)
		move.T, move.Side = timeOf(input+2), "server"
		k.server = append(k.server, move)
	}
	k.client = k.client[:64]
	k.correction = record.Correction{T: timeOf(64), Client: me, Input: 60, From: geom.Vec{X: 640}, To: geom.Vec{X: 640, Y: 100}}
	return k
}

// plant is one change to a track.
type plant func(*track)

type plants []plant

func editMoves(moves []record.Move, from, to int64, change func(*record.Move)) {
	for i := range moves {
		if moves[i].Input >= from && moves[i].Input <= to {
			change(&moves[i])
		}
	}
}

func onServer(from, to int64, change func(*record.Move)) plant {
	return func(k *track) { editMoves(k.server, from, to, change) }
}

func onClient(from, to int64, change func(*record.Move)) plant {
	return func(k *track) { editMoves(k.client, from, to, change) }
}

func inTurn(all ...plant) plant {
	return func(k *track) {
		for _, p := range all {
			p(k)
		}
	}
}

func onBothFrom(from int64, change func(*record.Move)) plant {
	return inTurn(onClient(from, 70, change), onServer(from, 70, change))
}

// strays adds some way along y to each of the server's steps from one input to another.
func strays(from, to int64, y float64) plant {
	return onServer(from, 70, func(m *record.Move) { m.Pos.Y += y * float64(min(m.Input, to)-from+1) })
}

// veers gives both sides a velocity, and the server from an input on one that adds some way to each step.
func veers(from int64, y float64) plant {
	return inTurn(onBothFrom(1, func(m *record.Move) { m.Vel = record.Some(geom.Vec{X: 500}) }),
		onServer(from, 70, func(m *record.Move) { m.Vel.Value.Y = 50 * y }))
}

func outside(name string, from, to int64) plant {
	return onServer(from, to, func(m *record.Move) { m.Outside = name })
}

func setControls(controls record.Extra) func(*record.Move) {
	return func(m *record.Move) { m.Controls = controls }
}

func dropMoves(moves []record.Move, from, to int64) []record.Move {
	return slices.DeleteFunc(moves, func(m record.Move) bool { return m.Input >= from && m.Input <= to })
}

func unwrittenByServer(from, to int64) plant {
	return func(k *track) { k.server = dropMoves(k.server, from, to) }
}

func unwrittenByClient(from, to int64) plant {
	return func(k *track) { k.client = dropMoves(k.client, from, to) }
}

func loses(input int64) plant {
	return inTurn(unwrittenByServer(input, input), onServer(input, 70, func(m *record.Move) { m.Pos.X -= 10 }))
}

func takesAgain(input int64) plant {
	return func(k *track) {
		at := slices.IndexFunc(k.server, func(m record.Move) bool { return m.Input > input })
		k.server = slices.Insert(k.server, at, k.server[at-1])
		editMoves(k.server[at:], input, 70, func(m *record.Move) { m.Pos.X += 10 })
	}
}

func writes(tick int, events ...record.Event) plant {
	return func(k *track) { k.extra[tick] = append(k.extra[tick], events...) }
}

// receives adds a snapshot of a tick, two ticks later, with the player off by some way.
func receives(tick int, off float64) plant {
	rows := []record.Entity{{ID: me, Pos: geom.Vec{X: float64(10 * (tick - 2)), Z: off}}}
	return writes(tick+2, record.Snapshot{T: timeOf(tick + 2), Client: me, Tick: int64(tick), Entities: rows})
}

// correctedAt adds an earlier correction for an input, four ticks later, which leaves the player where they were.
func correctedAt(input int) plant {
	at := geom.Vec{X: float64(10 * (input + 4))}
	return writes(input+4, record.Correction{T: timeOf(input + 4), Client: me, Input: int64(input), From: at, To: at}.Event())
}

// replaying adds the client's replay of some inputs at a tick, off by some way along y.
func replaying(tick int, y float64, inputs ...int64) plant {
	return func(k *track) {
		for _, input := range inputs {
			move := record.Move{T: timeOf(tick), Client: me, Side: "replay", Input: input, Pos: geom.Vec{X: float64(10 * input), Y: y}}
			writes(tick, move.Event())(k)
		}
	}
}

func endsAt(y float64) plant {
	return func(k *track) { k.correction.From.Y, k.correction.To.Y = y-100, y }
}

// follow plays a track, and returns the run with the evidence of every correction.
func follow(all ...plant) *run {
	k := newTrack()
	inTurn(all...)(k)
	feed := match.NewFeed(record.Session{TickRate: 50}.With(record.SessionDetails{Tolerance: k.tolerance}))
	r := start(&diagnoser.Pass{Match: feed.Match, Report: func(*incident.Incident) {}})
	write := func(moves []record.Move, tick int, body *record.Entity) {
		for _, move := range moves {
			if move.T == timeOf(tick) {
				feed.Add(move.Event())
				body.Pos = move.Pos
			}
		}
	}
	server, client := record.Entity{ID: me, Radius: k.radius}, record.Entity{ID: me, Radius: k.radius, Predicted: true}
	for tick := 1; tick <= 72; tick++ {
		write(k.server, tick, &server)
		feed.Add(record.Tick{T: timeOf(tick), Tick: int64(tick), Entities: append(k.others(tick), server)})
		write(k.client, tick, &client)
		feed.Add(record.Frame{T: timeOf(tick), Client: me, RenderTick: float64(tick), Entities: []record.Entity{client}})
		for _, e := range k.extra[tick] {
			feed.Add(e)
		}
		if k.correction.T == timeOf(tick) {
			feed.Add(k.correction.Event())
		}
	}
	r.settleAll(r.players[me])
	return r
}

// trackCase wants some part of the evidence of the last correction, as it prints.
type trackCase struct {
	plants plants
	want   any
}

func checkEvidence(t *testing.T, part func(*evidence) any, cases map[string]trackCase) {
	t.Helper()
	checkRuns(t, func(r *run) any { return part(r.queue[len(r.queue)-1].evidence) }, cases)
}

func checkRuns(t *testing.T, part func(*run) any, cases map[string]trackCase) {
	t.Helper()
	for name, c := range cases {
		if got := part(follow(c.plants...)); fmt.Sprint(got) != fmt.Sprint(c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// wordIf is a word if something holds.
func wordIf(holds bool, word string) string {
	if holds {
		return " " + word
	}
	return ""
}
