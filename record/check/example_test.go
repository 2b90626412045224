package check_test

import (
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
)

// A game can check its events as it writes them. This one says 60 ticks a second, and runs 30.
func ExampleChecker() {
	checker := check.New(record.Session{TickRate: 60})
	for tick := range int64(300) {
		checker.Add(record.Tick{T: time.Duration(tick) * time.Second / 30, Tick: tick})
	}
	for _, p := range checker.Problems() {
		fmt.Printf("%s: %s\n", p.Kind, p.Text)
	}
	// Output: tick_rate: The session says 60 ticks a second, but by the recording's own times there are 30.
}

func ExampleRead() {
	const trace = `{"type":"session","version":1,"tick_rate":60}
{"type":"verdcit","t":1,"client":1,"shot":1,"tick":60,"verdict":"miss"}`
	r, err := record.NewReader(strings.NewReader(trace), "game.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	report, err := check.Read(r)
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range report.Mistakes {
		fmt.Printf("line %d: %s. %s\n", p.Place.Line, p.Title, p.Fix)
	}
	// Output: line 2: "verdcit" is kept as the game's own event. Write "type":"verdict".
}
