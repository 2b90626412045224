package record_test

import (
	"bytes"
	"fmt"
	"log"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// The five calls that a game makes. A real one calls record.Create for a file.
func Example() {
	var file bytes.Buffer
	w, err := record.NewWriter(&file, record.Session{TickRate: 60, Game: "duel"})
	if err != nil {
		log.Fatal(err)
	}
	now, player := 2*time.Second, record.Int(1)
	world := []record.Entity{{ID: record.Int(7), Pos: geom.Vec{X: 10}, Radius: 0.5}}

	w.Write(record.Tick{T: now, Tick: 120, Entities: world})
	w.Write(record.Snapshot{T: now, Client: player, Tick: 120, Entities: world})
	w.Write(record.Frame{T: now, Client: player, RenderTick: 120, Entities: world})
	w.Write(record.Shot{T: now, Client: player, Shot: record.Int(1), Aim: geom.Vec{X: 1}, RenderTick: 120})
	w.Write(record.Verdict{
		T: now, Client: player, Shot: record.Int(1), Tick: 120,
		Outcome: record.Hit, Target: record.Int(7), RewindTick: record.Some(120.0), Rewound: world,
	})
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := record.NewReader(bytes.NewReader(file.Bytes()), "duel.hsr")
	if err != nil {
		log.Fatal(err)
	}
	for event := range r.Events() {
		if v, ok := event.(record.Verdict); ok {
			fmt.Printf("shot %v: %s on entity %v\n", v.Shot, v.Outcome, v.Target)
		}
	}
	if err := r.Err(); err != nil {
		log.Fatal(err)
	}
	// Output: shot 1: hit on entity 7
}
