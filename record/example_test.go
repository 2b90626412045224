package record_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"strings"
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

// Write only queues an event and never fails. Close gives the first error.
func ExampleWriter() {
	var file bytes.Buffer
	w, err := record.NewWriter(&file, record.Session{TickRate: 20})
	if err != nil {
		log.Fatal(err)
	}
	world := []record.Entity{{ID: record.Int(7), Radius: 0.5}}
	for tick := range int64(20) {
		world[0].Pos.X += 0.25 // Write has copied the list, so the game can reuse it
		w.Write(record.Tick{T: time.Duration(tick) * 50 * time.Millisecond, Tick: tick, Entities: world})
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	fmt.Println("dropped:", w.Dropped())
	// Output: dropped: 0
}

// A reader finds a trace's events among the other lines of a log, and says what it passed over.
func ExampleReader() {
	const engineLog = `Loading the level
{"type":"session","version":1,"tick_rate":60}
{"type":"mark","t":1.5,"text":"round starts"}
`
	r, err := record.NewReader(strings.NewReader(engineLog), "engine.log")
	if err != nil {
		log.Fatal(err)
	}
	for event := range r.Events() {
		fmt.Println(event.Time(), event.Type())
	}
	if err := r.Err(); err != nil {
		log.Fatal(err)
	}
	for _, warning := range r.Warnings() {
		fmt.Println(warning.Text)
	}
	// Output:
	// 1.5s mark
	// skipped text that is no event on 1 line, line 1
}

// A ring records all the time, and makes a file only when a player reports a problem.
func ExampleRing() {
	ring, err := record.NewRing(record.Session{TickRate: 60}, 30*time.Second)
	if err != nil {
		log.Fatal(err)
	}
	ring.Write(record.Mark{T: time.Second, Text: "that was a hit"})
	var file bytes.Buffer
	if err := errors.Join(ring.Save(&file), ring.Close()); err != nil {
		log.Fatal(err)
	}

	r, err := record.NewReader(&file, "report.hsr")
	if err != nil {
		log.Fatal(err)
	}
	for event := range r.Events() {
		fmt.Println(string(record.AppendJSON(nil, event)))
	}
	// Output: {"type":"mark","t":1,"text":"that was a hit"}
}

// Moves, corrections, impacts and meshes arrive as Custom events, with a method to read each.
func ExampleCustom() {
	event, err := record.ParseJSON([]byte(`{"type":"Move","t":2,"client":1,"side":"server","input":40,"pos":[3,4]}`))
	if err != nil {
		log.Fatal(err)
	}
	custom := event.(record.Custom)
	if move, ok := custom.Move(); ok {
		fmt.Println(custom.Known(), move.Input, "ends at", move.Pos)
	}
	// Output: move 40 ends at {3 4 0}
}

func ExampleMapping() {
	later := record.Mapping{Time: func(t time.Duration) time.Duration { return t + time.Minute }}
	gap := later.Apply(record.Gap{T: time.Second, End: 3 * time.Second}).(record.Gap)
	fmt.Println(gap.T, gap.End)
	// Output: 1m1s 1m3s
}
