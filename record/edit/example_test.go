package edit_test

import (
	"bytes"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

// read opens some lines as a seekable recording. A real program calls record.Open for a file.
func read(lines string) *record.Reader {
	r, err := record.NewReader(strings.NewReader(`{"type":"session","version":1,"tick_rate":60}`+"\n"+lines), "example")
	if err == nil {
		r, err = edit.Seekable(r)
	}
	if err != nil {
		log.Fatal(err)
	}
	return r
}

// Cut out one shot, without the player's name.
func ExampleClip() {
	match := read(`{"type":"shot","t":10,"client":"Kestrel","shot":1,"origin":[0,0],"aim":[1,0],"render_tick":594}
{"type":"verdict","t":10.1,"client":"Kestrel","shot":1,"tick":606,"verdict":"miss"}
{"type":"shot","t":50,"client":"Kestrel","shot":2,"origin":[0,0],"aim":[1,0],"render_tick":2994}`)

	var file bytes.Buffer
	part := record.Clip{To: time.Minute / 2, Client: record.Text("Kestrel"), Shot: record.Int(1)}
	if err := edit.Clip(&file, match, part, edit.ClipOptions{Scrubber: &edit.Scrubber{Anonymize: true}}); err != nil {
		log.Fatal(err)
	}

	clip, err := record.NewReader(&file, "clip")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("client", clip.Session().Clip.Value.Client)
	for e := range clip.Events() {
		fmt.Println(e.Type(), e.Time())
	}
	// Output:
	// client anon1
	// shot 10s
	// verdict 10.1s
}

// Join a server's and a client's recordings, each made by its own clock.
func ExampleMerge() {
	server := read(`{"type":"tick","t":1,"tick":60,"entities":[]}
{"type":"verdict","t":1.1,"client":1,"shot":1,"tick":66,"verdict":"miss"}`)
	client := read(`{"type":"snapshot","t":501.05,"client":1,"tick":60,"entities":[]}
{"type":"shot","t":501.05,"client":1,"shot":1,"origin":[0,0],"aim":[1,0],"render_tick":60}`)

	var merged bytes.Buffer
	clocks, err := edit.Merge(&merged, []*record.Reader{server, client})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("add %.2f s to the client's times, give or take %.2f\n", clocks[0].Offset.Seconds(), clocks[0].Within.Value.Seconds())
	// Output: add -500.00 s to the client's times, give or take 0.05
}

func ExampleDiff() {
	before := read(`{"type":"verdict","t":1,"client":1,"shot":4,"tick":60,"verdict":"miss"}`)
	after := read(`{"type":"verdict","t":1,"client":1,"shot":4,"tick":60,"verdict":"hit","target":7}`)

	comparison, err := edit.Diff(before, after)
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range comparison.Verdicts {
		fmt.Printf("shot %v was a %s, and is now a %s\n", v.Shot, v.A, v.B)
	}
	// Output: shot 4 was a miss, and is now a hit 7
}
