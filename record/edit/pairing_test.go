package edit_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// duel is one client shooting at a still target. Its methods take times in seconds.
type duel struct {
	rate   float64
	events []record.Event
}

var target = []record.Entity{{ID: record.Int(7), Pos: geom.Vec{X: 10}, Radius: 1}}

func seconds(t float64) time.Duration { return time.Duration(t * 1e9) }

// drawn is the tick on screen at a time.
func (d *duel) drawn(t float64) float64 { return float64(int((t - 0.1) * d.rate)) }

func (d *duel) fire(t float64, number int) {
	d.events = append(d.events,
		record.Frame{T: seconds(t), Client: record.Int(1), RenderTick: d.drawn(t), Entities: target},
		record.Shot{T: seconds(t), Client: record.Int(1), Shot: record.Int(number), Aim: geom.Vec{X: 1}, RenderTick: d.drawn(t)})
}

// judge writes a verdict that was rewound to what was on screen at the time fired. If that is 0, it does not say.
func (d *duel) judge(t float64, number int, fired float64, outcome record.Outcome) {
	v := record.Verdict{T: seconds(t), Client: record.Int(1), Shot: record.Int(number), Tick: int64(t * d.rate), Outcome: outcome, Rewound: target}
	if fired != 0 {
		v.RewindTick = record.Some(d.drawn(fired))
	}
	d.events = append(d.events, v)
}

// read returns the events with the server's ticks, for 30 s.
func (d *duel) read() *record.Reader {
	var events []record.Event
	for n := range int64(30 * d.rate) {
		events = append(events, record.Tick{T: seconds(float64(n) / d.rate), Tick: n, Entities: target})
	}
	events = append(events, d.events...)
	slices.SortStableFunc(events, func(a, b record.Event) int { return cmp.Compare(a.Time(), b.Time()) })
	return testmatch.Read(record.Session{TickRate: d.rate}, events)
}

// wantSameRows clips each shot, and returns the causes that the whole gives.
func (d *duel) wantSameRows(t *testing.T) (causes []string) {
	t.Helper()
	r := d.read()
	all := must(explain.Shots(r))
	for _, s := range all {
		causes = append(causes, string(s.Cause))
		for _, margin := range []time.Duration{0, time.Second} {
			part := record.Clip{From: s.Time() - margin, To: s.Time() + margin, Client: s.Client, Shot: s.ID}
			want := slices.DeleteFunc(slices.Clone(all), func(other *explain.Shot) bool {
				return other.ID != s.ID || (other.Time()-s.Time()).Abs() > margin
			})
			if diff := gocmp.Diff(rows(want), rows(must(explain.Shots(clip(r, part, edit.ClipOptions{}))))); diff != "" {
				t.Fatalf("at %g Hz, shot %v at %v ± %v (-whole +clip):\n%s", d.rate, s.ID, s.Time(), margin, diff)
			}
		}
	}
	return causes
}

func TestAClipPairsItsShotAsTheWholeDoes(t *testing.T) {
	for name, c := range map[string]struct {
		play   func(d *duel)
		causes string
	}{
		"a late duplicate": {func(d *duel) {
			d.fire(2, 1)
			d.judge(2.05, 1, 2, record.Hit)
			d.judge(8.05, 1, 2, record.Hit)
		}, "duplicate"},
		"a late duplicate just before the number is used again": {func(d *duel) {
			d.fire(2, 1)
			d.judge(2.05, 1, 2, record.Hit)
			d.judge(9.5, 1, 2, record.Hit)
			d.fire(10, 1)
			d.judge(10.05, 1, 10, record.Hit)
		}, "duplicate agreed"},
		"a verdict before its shot, and again after it": {func(d *duel) {
			d.judge(5, 1, 3, record.Hit)
			d.fire(5.9, 1)
			d.judge(15, 1, 3, record.Hit)
		}, "duplicate"},
		"a verdict before its shot, rewound far": {func(d *duel) {
			d.judge(5, 1, 4, record.Hit)
			d.fire(5.9, 1)
		}, "agreed"},
		"a number used again after a lost shot": {func(d *duel) {
			d.fire(2, 1)
			d.fire(3, 2)
			d.judge(3.05, 2, 3, record.Hit)
			d.judge(5, 1, 4.95, record.Hit)
			d.fire(8, 1)
			d.judge(8.05, 1, 8, record.Hit)
		}, "unanswered agreed no_evidence agreed"},
		"a late verdict for one of several twins": {func(d *duel) {
			d.fire(2, 1)
			d.fire(2.5, 1)
			d.judge(2.6, 1, 0, record.Hit)
			d.judge(9, 1, 0, record.Hit)
			d.fire(9.3, 1)
			d.judge(9.35, 1, 9.3, record.Hit)
		}, "agreed agreed agreed"},
		"twins whose verdicts tell nothing apart": {func(d *duel) {
			for n := range 8 {
				d.fire(2+0.5*float64(n), 1)
				d.judge(2.7+0.5*float64(n), 1, 0, []record.Outcome{record.Hit, record.Refused}[n%2])
			}
		}, strings.TrimSpace(strings.Repeat("agreed rule ", 4))},
	} {
		t.Run(name, func(t *testing.T) {
			for _, rate := range []float64{60, 128} {
				d := &duel{rate: rate}
				c.play(d)
				if got := strings.Join(d.wantSameRows(t), " "); got != c.causes {
					t.Errorf("at %g Hz the causes are %s", rate, got)
				}
			}
		})
	}
}

// Each recording has one number for all shots, lost shots, duplicates, verdicts before shots, and a verdict that is seconds late.
func TestAClipPairsAsTheWholeDoesWhateverTheOrder(t *testing.T) {
	// From 36 on, a late verdict belongs to a shot whose own pairing depends on still earlier events.
	for _, seed := range []uint64{0, 1, 2, 3, 4, 5, 36, 61, 72} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 0))
			d := &duel{rate: []float64{30, 128}[seed%2]}
			for n := range 10 {
				fired := 2 + 14*rng.Float64()
				judge := func(delay float64) {
					claim := []float64{0, fired, fired}[rng.IntN(3)]
					d.judge(fired+delay+rng.Float64()/100, 1, claim, []record.Outcome{record.Hit, record.Refused}[rng.IntN(2)])
				}
				if rng.IntN(8) > 0 {
					d.fire(fired, 1)
				}
				for range rng.IntN(3) {
					judge([]float64{0.05, 0.05, 0.6, -0.3}[rng.IntN(4)])
				}
				if n == 0 {
					judge(7)
				}
			}
			d.wantSameRows(t)
		})
	}
}

func TestAClipHasTheHistoryOfAVerdictWrittenBeforeItsShot(t *testing.T) {
	d := &duel{rate: 60}
	d.judge(10, 1, 7, record.Hit)
	d.fire(10.5, 1)
	part := record.Clip{From: seconds(10.5), To: seconds(10.5), Client: record.Int(1), Shot: record.Int(1)}
	if start, _, _ := clip(d.read(), part, edit.ClipOptions{}).Span(); start > seconds(6) {
		t.Errorf("it starts at %v, but the verdict rewound to 6.9 s", start)
	}
}

func TestAClipOfARangeDoesNotListAVerdictApartFromItsShot(t *testing.T) {
	d := &duel{rate: 60}
	d.fire(2, 1)
	d.judge(9, 1, 2, record.Hit)
	part := record.Clip{From: 8 * time.Second, To: 10 * time.Second}
	if got := must(explain.Shots(clip(d.read(), part, edit.ClipOptions{}))); len(got) > 0 {
		t.Errorf("it lists %+v", rows(got))
	}
}

func TestAClipRunsOnAfterAShotWithoutAVerdictInALongRecording(t *testing.T) {
	d := &duel{rate: 60}
	d.fire(2, 0)
	for n := range 5000 { // enough for the first to expire
		d.fire(10+float64(n)/300, n+1)
	}
	part := record.Clip{From: 2 * time.Second, To: 2 * time.Second, Client: record.Int(1), Shot: record.Int(0)}
	if got := must(explain.Shots(clip(d.read(), part, edit.ClipOptions{}))); len(got) != 1 || got[0].Cause != explain.Unanswered {
		t.Errorf("it lists %+v", rows(got))
	}
}

func TestDiffTakesALateDuplicateForNoNewShot(t *testing.T) {
	a, b := &duel{rate: 60}, &duel{rate: 60}
	b.judge(8, 1, 2, record.Miss)
	for d, last := range map[*duel]record.Outcome{a: record.Hit, b: record.Refused} {
		d.fire(2, 1)
		d.judge(2.05, 1, 2, record.Hit)
		d.fire(20, 1)
		d.judge(20.05, 1, 20, record.Hit)
		d.fire(20.5, 1)
		d.judge(20.55, 1, 20.5, last)
	}
	want := []edit.VerdictChange{{Client: record.Int(1), Shot: record.Int(1), A: "hit", B: "refused"}}
	if got := must(edit.Diff(a.read(), b.read())).Verdicts; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
