package explain_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func ExampleShots() {
	r, err := record.Open("testdata/door-not-rewound.jsonl.gz")
	if err != nil {
		log.Fatal(err)
	}
	shots, err := explain.Shots(r)
	if err := errors.Join(err, r.Close()); err != nil {
		log.Fatal(err)
	}
	for _, s := range shots {
		fmt.Println(s.OnScreen, s.Verdict, s.Cause)
	}
	// Output: hit miss blocked
}

func ExampleSummarize() {
	r, err := record.Open("testdata/history-two-ahead.jsonl.gz")
	if err != nil {
		log.Fatal(err)
	}
	stats, err := explain.Summarize(r)
	if err := errors.Join(err, r.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(stats.Findings[0].Text)
	// Output: the rewound pose is 2.0 ticks (33 ms) ahead in 82 of 82 shots
}

// An Analyzer takes the events of a game as it runs, and can be asked at any time.
func ExampleAnalyzer() {
	a := explain.NewAnalyzer(record.Session{TickRate: 60, MaxRewindTicks: record.Some(18.0)}, nil)
	a.Add(record.Verdict{Client: record.Int(1), Shot: record.Int(7), Tick: 130, RenderTick: record.Some(100.0), Outcome: record.Refused, Reason: "too_old"})
	for _, kind := range explain.Kinds() {
		for _, in := range a.Incidents(kind) {
			fmt.Printf("%s %s, %s: %s\n", kind.Name, in.Number, in.Cause, in.Facts.Headline())
		}
	}
	// Output: shot 7, too_old: The server refused the shot: it was 500 ms old, and the server rewinds at most 300 ms.
}
