package frames_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/diagnoser/frames"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

func tickTime(tick float64) time.Duration { return time.Duration(tick * 1e9 / 60) }

var client = record.Int(1)

// measure returns every frame's figures, and the meter of client 1.
func measure(s record.Session, events []record.Event) (all []frames.Stats, meter *frames.Meter) {
	feed := match.NewFeed(s)
	meters := frames.Watch(feed.Match, func(f frames.Stats) { all = append(all, f) })
	for _, e := range events {
		feed.Add(e)
	}
	meter = meters.Read(feed.Clients[client])
	return all, meter
}

func TestTheBufferIsAFindingOnlyWhenItRunsOut(t *testing.T) {
	for name, c := range map[string]struct {
		ahead   float64 // of the tick drawn, the newest snapshot
		dropped string
		stalled bool
		extra   record.Extra
		want    bool
	}{
		"an adapted delay":           {ahead: 0.3},
		"none ahead":                 {want: true},
		"only dropped ones ahead":    {ahead: 3, dropped: "corrupt", want: true},
		"stalled short of the last":  {ahead: 0.3, stalled: true, want: true},
		"a client that extrapolates": {ahead: -2, extra: `{"mode":"extrapolate"}`},
	} {
		events := []record.Event{record.Snapshot{Client: client}}
		for i := range 180 {
			tick := float64(i)
			if c.stalled {
				tick = 0
			}
			events = append(events,
				record.Snapshot{T: tickTime(float64(i)), Client: client, Tick: int64(tick), Dropped: c.dropped},
				record.Frame{T: tickTime(float64(i)), Client: client, RenderTick: tick - c.ahead, Extra: c.extra})
		}
		_, meter := measure(record.Session{TickRate: 60}, events)
		found := meter.Findings()
		if slices.ContainsFunc(found, func(f diagnoser.Finding) bool { return f.Kind == "buffer" && !f.Cost.Set }) != c.want {
			t.Errorf("%s: %v", name, found)
		}
	}
}

func TestStretchesWithoutABufferAreJoinedOrLeftOut(t *testing.T) {
	for name, c := range map[string]struct {
		slots  string // half a second each: x has no buffer, and h has none in half of its frames
		interp float64
		want   string
	}{
		"one long stretch":      {"..xxxx..", 2, "1-3 "},
		"up to the end":         {"....xxxx", 2, "2-4 "},
		"too short":             {"..xx....", 2, ""},
		"half of the frames":    {"hhhhhhhh", 2, ""},
		"two that are close":    {"xx.xxx..", 2, "0-3 "},
		"two that are not":      {"xxxx....xxxx", 2, "0-2 4-6 "},
		"a short and a long":    {"x.......xxxx", 2, "4-6 "},
		"no buffer was planned": {"..xxxx..", 1, ""},
	} {
		var events []record.Event
		for i := range 10 * len(c.slots) {
			at, ahead := time.Duration(i)*50*time.Millisecond, 2.0
			if slot := c.slots[i/10]; slot == 'x' || slot == 'h' && i%2 == 0 {
				ahead = 0
			}
			events = append(events, record.Snapshot{T: at, Client: client, Tick: int64(3 * i)}, record.Frame{T: at, Client: client, RenderTick: float64(3*i) - ahead})
		}
		_, meter := measure(record.Session{TickRate: 60, InterpTicks: record.Some(c.interp)}, events)
		got := ""
		for _, f := range meter.Findings() {
			got += fmt.Sprintf("%.0f-%.0f ", f.From.Seconds(), f.To.Seconds())
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAFrameIsMeasuredAgainstTheTruthOfItsOwnTick(t *testing.T) {
	at := func(id int, x float64, life int64) record.Entity {
		return record.Entity{ID: record.Int(id), Pos: geom.Vec{X: x}, Life: record.Some(life)}
	}
	tick := func(n float64) record.Event {
		return record.Tick{T: tickTime(n), Tick: int64(n), Entities: []record.Entity{at(1, n, 1), at(2, 10*n, 1), at(3, 0, 1)}}
	}
	frame := func(n float64, rows ...record.Entity) record.Event {
		return record.Frame{Client: client, RenderTick: n, Entities: rows}
	}
	own, dated := at(1, 99, 1), at(2, 13, 1)
	own.Predicted, dated.Tick = true, record.Some(1.0)
	all, meter := measure(record.Session{TickRate: 60}, []record.Event{
		tick(1), tick(2), record.Snapshot{Client: client, Tick: 2},
		frame(1.5, own, at(2, 17, 1), at(3, 1, 1)),
		frame(2, dated),
		frame(2, at(2, 500, 2)), // of another life
		frame(3, at(2, 34, 1)),  // ahead of the server
		frame(2, at(2, 20, 1)),
		tick(3),
	})
	got := ""
	for _, f := range all {
		got += fmt.Sprint(f.Buffer.Value, f.ViewError, f.Buffered, " ")
	}
	if want := "0.5 {2 true} true 0 {3 true} true 0 {0 false} true -1 {4 true} true 0 {0 true} true "; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if meter.ViewErrors.Count() != 5 || meter.Depths.Count() != 5 {
		t.Errorf("%d errors and %d depths", meter.ViewErrors.Count(), meter.Depths.Count())
	}
}

func TestDriftIsFoundOnlyWithoutMoves(t *testing.T) {
	for _, c := range []struct {
		walk testmatch.Walk
		want string
	}{
		{testmatch.Walk{Mishap: testmatch.Runaway, NoMoves: true, Inputs: 430}, "drift from 0 s to 6 s: typically 16.2 m off, in 94% of the frames"},
		{testmatch.Walk{Mishap: testmatch.Runaway, NoMoves: true, Inputs: 110}, ""},
		{testmatch.Walk{Mishap: testmatch.Runaway, Inputs: 430}, ""},
		{testmatch.Walk{Mishap: testmatch.Respawn, NoMoves: true, Inputs: 430}, ""},
		{testmatch.Walk{NoMoves: true, Inputs: 430}, ""},
	} {
		c.walk.Scale, c.walk.Delay = 1, 20
		_, meter := measure(c.walk.Session(), c.walk.Events())
		got := ""
		for _, f := range meter.Findings() {
			_, size, _ := strings.Cut(f.Text, ", ")
			got += fmt.Sprintf("%s from %.0f s to %.0f s: %s", f.Kind, f.From.Seconds(), f.To.Seconds(), size)
		}
		if got != c.want {
			t.Errorf("%+v: got %q, want %q", c.walk, got, c.want)
		}
	}
}

func TestADrySpellIsFoundWhereverItStarts(t *testing.T) {
	for start := 1000; start < 1500; start += 100 {
		for lasts, want := range map[int]int{1300: 1, 800: 0} {
			var events []record.Event
			for ms := 0; ms < 4000; ms += 10 {
				at, ahead := time.Duration(ms)*time.Millisecond, 2.0
				if ms >= start && ms < start+lasts && ms%30 != 0 { // two frames in three
					ahead = 0
				}
				events = append(events, record.Snapshot{T: at, Client: client, Tick: int64(ms)}, record.Frame{T: at, Client: client, RenderTick: float64(ms) - ahead})
			}
			if _, meter := measure(record.Session{TickRate: 100}, events); len(meter.Findings()) != want {
				t.Errorf("%d ms from %d: %+v", lasts, start, meter.Findings())
			}
		}
	}
}

func TestWhatBecameOfTheSnapshots(t *testing.T) {
	steady := func(from, to, step int64) (ticks []int64) {
		for tick := from; tick < to; tick += step {
			ticks = append(ticks, tick)
		}
		return ticks
	}
	const gap = -1
	for name, c := range map[string]struct {
		ticks []int64
		want  frames.Counts
	}{
		"all in order":            {steady(0, 300, 3), frames.Counts{Received: 100}},
		"uneven by design":        {[]int64{0, 3, 6, 10, 13, 16, 19, 22, 26}, frames.Counts{Received: 9}},
		"two lost":                {slices.Concat(steady(0, 30, 3), steady(36, 300, 3)), frames.Counts{Received: 98, Lost: 2}},
		"one overtaken":           {[]int64{0, 3, 9, 6, 12, 15}, frames.Counts{Received: 6, OutOfOrder: 1}},
		"one after it was drawn":  {[]int64{0, 3, 9, 12, 15, 6, 18}, frames.Counts{Received: 7, OutOfOrder: 1, Late: 1}},
		"one twice":               {[]int64{0, 3, 3, 6, 9}, frames.Counts{Received: 5, Doubled: 1}},
		"lost from the recording": {[]int64{0, 3, 6, gap, 30, 33, 36}, frames.Counts{Received: 6}},
	} {
		var events []record.Event
		for i, tick := range c.ticks {
			at := time.Duration(i) * 50 * time.Millisecond
			if tick == gap {
				events = append(events, record.Gap{T: at})
				continue
			}
			events = append(events, record.Snapshot{T: at, Client: client, Tick: tick}, record.Frame{T: at, Client: client, RenderTick: float64(3*i - 5)})
		}
		if _, meter := measure(record.Session{TickRate: 60}, events); meter.Snapshots() != c.want {
			t.Errorf("%s: got %+v, want %+v", name, meter.Snapshots(), c.want)
		}
	}
}
