package record

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record/geom"
)

var (
	testSession = Session{TickRate: 60, Game: "test"}
	sameBits    = cmp.Comparer(func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) })
)

func encode(t testing.TB, events []Event) []byte {
	t.Helper()
	var file bytes.Buffer
	w, err := NewWriter(&file, testSession, Lossless())
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range events {
		w.Write(e)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func open(t testing.TB, file []byte) *Reader {
	t.Helper()
	r, err := NewReader(bytes.NewReader(file), "test")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func readAll(t testing.TB, r *Reader) []Event {
	t.Helper()
	var events []Event
	for e := range r.Events() {
		events = append(events, Clone(e))
	}
	if err := r.Err(); err != nil {
		t.Fatal(err)
	}
	return events
}

func lines(events []Event) string {
	var b []byte
	for _, e := range events {
		b = append(AppendJSON(b, e), '\n')
	}
	return string(b)
}

// match returns a small game: ticks, and a client's snapshots and frames.
func match(length, step time.Duration) []Event {
	rng := rand.New(rand.NewPCG(3, 4))
	var events []Event
	var past [][]Entity
	e := Entity{ID: Int(1), Radius: 20}
	for tick := int64(1); time.Duration(tick)*step <= length; tick++ {
		now := time.Duration(tick) * step
		e.Vel = e.Vel.Add(geom.Vec{X: rng.Float64() - 0.5, Y: 0.25})
		e.Pos = e.Pos.Add(e.Vel.Scale(1.0 / 60))
		past = append(past, []Entity{e})
		events = append(events, Tick{T: now, Tick: tick, Entities: past[tick-1]})
		if tick > 3 {
			drawn := past[tick-4][0].Blend(&past[tick-3][0], 0.25)
			events = append(events,
				Snapshot{T: now, Client: Int(1), Tick: tick - 1, Entities: past[tick-2]},
				Frame{T: now, Client: Int(1), RenderTick: float64(tick) - 2.75, Entities: []Entity{drawn}})
		}
	}
	return events
}
