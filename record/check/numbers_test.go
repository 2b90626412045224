package check_test

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/geom"
)

func TestGarbageIsNoPosition(t *testing.T) {
	shooting := load(t, traces+"clean.jsonl.gz")
	for _, x := range []float64{1e19, -1e300, math.Inf(1), math.NaN()} {
		garbage := geom.Vec{X: 1, Z: x}
		moved := func(e *record.Move) { e.Pos = garbage }
		rows := func(only string) mistake {
			return mistake{only: only, row: func(e *record.Entity, _ geom.Vec) { e.Pos = garbage }}
		}
		walking().test(t, check.BadNumbers,
			twin{"the server's moves", "mistake", onSide("server", moved)},
			twin{"the client's moves", "mistake", onSide("client", moved)},
			twin{"ticks", "mistake", rows("tick")},
			twin{"snapshots", "mistake", rows("snapshot")},
			twin{"a player who is lost halfway", "doubt", mistake{frame: func(e *record.Frame) {
				if e.T > 5*time.Second {
					e.Entities = []record.Entity{{ID: record.Int(1), Pos: garbage, Predicted: true}}
				}
			}}},
			twin{"an entity that is parked", "", mistake{snapshot: func(e *record.Snapshot) {
				e.Entities = append([]record.Entity{{ID: record.Int(9), Pos: garbage}}, e.Entities...)
			}}},
		)
		shooting.test(t, check.BadNumbers,
			twin{"frames", "mistake", rows("frame")},
			twin{"rewound", "mistake", rows("verdict")},
			twin{"a shot's origin", "mistake", mistake{shot: func(e *record.Shot) { e.Origin = garbage }}},
			twin{"a verdict's origin", "mistake", mistake{verdict: func(e *record.Verdict) { e.Origin = record.Some(garbage) }}},
			twin{"a frame's tick", "mistake", mistake{frame: func(e *record.Frame) { e.RenderTick = x }}},
			twin{"a claim", "mistake", mistake{shot: func(e *record.Shot) { e.RenderTick = x }}},
			twin{"a rewind", "mistake", mistake{verdict: func(e *record.Verdict) { e.RewindTick = record.Some(x) }}},
		)
	}
	shooting.test(t, check.BadNumbers, twin{"an aim", "mistake", mistake{shot: func(e *record.Shot) { e.Aim.X = math.NaN() }}})
	walking().test(t, check.BadNumbers, twin{"a planet's orbit", "", mistake{move: func(e *record.Move) { e.Pos.X += 5e12 }}})
}

func TestHugeTicksAreSoundOnlyAsAClock(t *testing.T) {
	const dateTimeTicks = 639e15
	for rate, want := range map[int64]string{60: "mistake", 1000: "mistake", 10_000_000: ""} {
		g := game{session: record.Session{TickRate: float64(rate)}}
		for step := range int64(300) {
			g.events = append(g.events, record.Tick{T: time.Duration(step) * time.Second / 20, Tick: dateTimeTicks + step*rate/20})
		}
		found := g.problems(mistake{})
		if want == "" && len(found) > 0 || want != "" && (len(found) != 1 || found[0].Kind != check.BadNumbers || !found[0].IsMistake()) {
			t.Errorf("at %d ticks a second, got %+v", rate, found)
		}
	}
}
