package record

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record/geom"
)

// chaos makes events that are now smooth and now hostile, so that every
// predictor and domain is both chosen and abandoned.
type chaos struct {
	*rand.Rand
	asText bool // only what a trace can say
	now    time.Duration
	tick   int64
	world  []Entity
}

func (c *chaos) float(near float64) float64 {
	switch n := c.IntN(40); {
	case n == 0 && !c.asText:
		return math.Float64frombits(0x7ff0000000000001 | c.Uint64()) // NaN with any payload and sign
	case n == 1:
		return []float64{math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0, math.MaxFloat64, 5e-324, math.NaN()}[c.IntN(7)]
	case n < 6:
		return float64(float32(c.Float64() * 100))
	case n < 10:
		return float64(c.IntN(1e5)) / 100
	case n < 12:
		return c.NormFloat64() * 1e9
	case !geom.Finite(near):
		return 1
	}
	return near + 0.125
}

func (c *chaos) vec(near geom.Vec) geom.Vec {
	return geom.Vec{X: c.float(near.X), Y: c.float(near.Y), Z: near.Z}
}

func (c *chaos) id() ID {
	return []ID{Int(c.IntN(4)), Int(-7), Int(uint64(math.MaxUint64)), Text("7"), Text(""), Text("ü\x1b\"")}[c.IntN(6)]
}

func (c *chaos) extra() Extra {
	return []Extra{
		"", "", `{"hp":7}`, Extra(`{"log":"` + strings.Repeat("x", 300) + `"}`),
		Extra(fmt.Sprintf(`{"hp":%.2f,"way":[[%d,%g],[-0.0,%.17g]]}`, c.NormFloat64(), c.tick, c.Float64()*1e-3, c.Float64())),
	}[c.IntN(5)]
}

func (c *chaos) entities() []Entity {
	switch n := len(c.world); c.IntN(12) {
	case 0:
		c.world = append(c.world, Entity{ID: c.id(), Kind: "ship", Radius: 20, Pos: geom.Vec{Z: c.float(0)}})
	case 1:
		c.world = c.world[min(n, 1):]
	case 2:
		c.Shuffle(n, func(i, j int) { c.world[i], c.world[j] = c.world[j], c.world[i] })
	}
	for i := range c.world {
		e := &c.world[i]
		e.Pos, e.Vel, e.Angle = c.vec(e.Pos), c.vec(e.Vel), c.float(e.Angle)
		if c.IntN(20) == 0 {
			e.Life, e.Tick, e.Extra, e.Name = Some(c.Int64()-c.Int64()), Some(c.float(0)), c.extra(), c.id().String()
			e.Box, e.Capsule, e.Scale = c.vec(e.Box), c.vec(e.Capsule), c.float(1)
			e.Blocks, e.Ignored, e.Predicted = !e.Ignored, !e.Predicted, !e.Blocks
		}
		if !c.asText && c.IntN(9) == 0 {
			e.Quat = geom.Quat{X: c.float(0), Y: c.float(0), Z: c.float(0), W: c.float(1)}
		}
	}
	return append([]Entity(nil), c.world...)
}

func (c *chaos) event() Event {
	c.now += time.Duration(c.IntN(60e6) - 5e6)
	c.tick += int64(c.IntN(4) - 1)
	t, at := c.now, float64(c.tick)-c.Float64()*5
	if c.IntN(200) == 0 {
		t, c.tick = time.Duration(c.Uint64()), int64(c.Uint64())
	}
	switch c.IntN(16) {
	case 0:
		return Shot{T: t, Client: c.id(), Shot: c.id(), Origin: c.vec(geom.Vec{}), RenderTick: c.float(at), Range: Opt[float64]{Set: !c.asText}, Extra: c.extra()}
	case 1:
		return Verdict{
			T: t, Client: c.id(), Shot: c.id(), Tick: c.tick, Outcome: Hit, Target: c.id(), RewindTick: Some(c.float(at)),
			Rewound: append([]Entity{}, c.entities()...), Received: Some(t), Origin: Some(c.vec(geom.Vec{})), RenderTick: Some(at),
		}
	case 2:
		return []Event{
			Verdict{T: t, Client: c.id(), Shot: c.id(), Outcome: Refused, Reason: "too_old"},
			Mark{T: t, Text: c.id().String(), Extra: c.extra()},
			Packet{T: t, Client: c.id(), Up: c.IntN(2) == 0, Fate: "sent", Size: 9, Delay: t, Data: []byte{0, 255}},
			Checkpoint{T: t, Data: []byte(strings.Repeat("s", 1+c.IntN(600)))},
			Gap{T: t, End: t + 1, Events: 3, Reason: "why"},
			Custom{T: t, Name: "join", Client: c.id(), Extra: c.extra()},
		}[c.IntN(6)]
	case 3, 4, 5, 6:
		return Snapshot{T: t, Client: Int(c.IntN(2)), Tick: c.tick - 2, Entities: c.entities(), Dropped: []string{"", "", "stale"}[c.IntN(3)], Partial: c.IntN(2) == 0}
	case 7, 8, 9, 10:
		return Frame{T: t, Client: Int(c.IntN(3)), RenderTick: c.float(at), Entities: c.entities(), Extra: c.extra()}
	}
	return Tick{T: t, Tick: c.tick, Entities: c.entities()}
}

func chaoticEvents(seed uint64, n int, asText bool) []Event {
	c := chaos{Rand: rand.New(rand.NewPCG(seed, 0)), asText: asText}
	events := make([]Event, n)
	for i := range events {
		events[i] = c.event()
	}
	return events
}

func TestRecordingKeepsEveryBit(t *testing.T) {
	for seed := range uint64(12) {
		want := chaoticEvents(seed, 500, false)
		if diff := cmp.Diff(want, readAll(t, open(t, encode(t, want))), sameBits); diff != "" {
			t.Fatalf("seed %d (-written +read):\n%s", seed, diff)
		}
	}
}

func TestTraceKeepsEveryValue(t *testing.T) {
	for seed := range uint64(6) {
		want := chaoticEvents(seed, 500, true)
		got := readAll(t, open(t, []byte(lines(append([]Event{testSession}, want...)))))
		if diff := cmp.Diff(want, got, sameBits); diff != "" {
			t.Fatalf("seed %d (-written +read):\n%s", seed, diff)
		}
	}
}

func TestLargestEventsSurvive(t *testing.T) {
	var want []Event
	for tick := range int64(20) { // enough to fill a chunk's tracks several times
		entities := make([]Entity, maxEntities)
		for i := range entities {
			entities[i] = Entity{ID: Int(int64(i) + tick/2*maxEntities), Pos: geom.Vec{X: float64(tick)}}
		}
		want = append(want, Tick{Tick: tick, Entities: entities})
	}
	for i, e := range readAll(t, open(t, encode(t, want))) {
		if got, want := e.(Tick).Entities, want[i].(Tick).Entities; len(got) != len(want) || got[9999] != want[9999] {
			t.Fatalf("tick %d differs", i)
		}
	}
}

func TestSeekLandsOnTheFirstEventAtOrAfter(t *testing.T) {
	events := match(30*time.Second, 50*time.Millisecond)
	whole := encode(t, events)
	for name, file := range map[string][]byte{"indexed": whole, "without its ending": whole[:len(whole)-30]} {
		r := open(t, file)
		for _, at := range []time.Duration{17e9, -1, 4e9, 4050e6, 29999e6, 8e9 + 1, 0, 31e9} {
			if err := r.Seek(at); err != nil {
				t.Fatal(err)
			}
			want := events
			for len(want) > 0 && want[0].Time() < at {
				want = want[1:]
			}
			if got := readAll(t, r); lines(got) != lines(want) {
				t.Errorf("%s: after Seek(%v) read %d events, want the last %d", name, at, len(got), len(want))
			}
		}
		if start, end, err := r.Span(); start != 50*time.Millisecond || end != 30*time.Second || err != nil {
			t.Errorf("%s: Span() = %v, %v, %v", name, start, end, err)
		}
	}
}

func TestSeekWithAThinnedIndex(t *testing.T) {
	var events []Event
	for i := range 10000 {
		events = append(events, Mark{T: time.Duration(i) * chunkSpan})
	}
	r := open(t, encode(t, events))
	for i := 9999; i >= 0; i -= 333 {
		if err := r.Seek(events[i].Time()); err != nil {
			t.Fatal(err)
		}
		if got, err := r.Next(); got != events[i] {
			t.Fatalf("got %v, %v, want %v", got, err, events[i])
		}
	}
}
