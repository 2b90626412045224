package frames_test

import (
	"fmt"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

func TestWhenADrawnPlayerHasDrifted(t *testing.T) {
	// On the server the player runs along x at 1 a tick. The client draws 10 ticks behind its snapshots.
	aside := func(from, to int) func(int) geom.Vec {
		return func(tick int) geom.Vec {
			if tick < from || tick >= to {
				return geom.Vec{}
			}
			return geom.Vec{Y: 50}
		}
	}
	behind := func(ticks float64) func(int) geom.Vec { return func(int) geom.Vec { return geom.Vec{X: -ticks} } }
	for name, c := range map[string]struct {
		off     func(tick int) geom.Vec
		radius  float64
		respawn int // the tick at which its life changes
		harm    string
	}{
		"for half of the time":            {aside(120, 240), 1, 0, "2.0"},
		"for under a quarter":             {aside(120, 180), 1, 0, ""},
		"it has no hitbox":                {aside(120, 240), 0, 0, ""},
		"around a respawn":                {aside(120, 240), 1, 170, ""},
		"late by a second and the buffer": {behind(68), 1, 0, ""},
		"later than that":                 {behind(75), 1, 0, "4.2"},
	} {
		var events []record.Event
		for tick := range 400 {
			player := record.Entity{ID: client, Pos: geom.Vec{X: float64(tick)}, Radius: c.radius, Life: record.Some[int64](1)}
			if tick >= c.respawn {
				player.Life.Value++
			}
			events = append(events, record.Tick{T: tickTime(float64(tick)), Tick: int64(tick), Entities: []record.Entity{player}})
			player.Pos, player.Predicted = player.Pos.Add(c.off(tick)), true
			if tick%6 == 0 && tick >= 78 {
				events = append(events, record.Frame{T: tickTime(float64(tick)), Client: client, Entities: []record.Entity{player}})
			}
		}
		_, meter := measure(record.Session{TickRate: 60, InterpTicks: record.Some(10.0)}, events)
		got := ""
		for _, f := range meter.Findings() {
			got += fmt.Sprintf("%.1f", f.Harm)
		}
		if got != c.harm {
			t.Errorf("%s: the harm is %q seconds, want %q", name, got, c.harm)
		}
	}
}
