package view_test

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

var extremes = flag.Int("extremes", 18, "how many recordings with absurd ticks to try")

// tickNumber matches a number of a trace that counts ticks or inputs, and what comes before it.
var tickNumber = regexp.MustCompile(`("(?:tick|input|render_tick|rewind_tick|interp_ticks|max_rewind_ticks|tick_rate)":|"path":\[\[|\],\[)(-?[\d.]+)`)

// absurdTicks are what a game may write in place of a tick.
var absurdTicks = []func(tick float64) float64{
	func(tick float64) float64 { return tick + 1<<53 },
	func(tick float64) float64 { return tick + 639e15 }, // DateTime.Ticks of .NET
	func(tick float64) float64 { return tick - 639e15 },
	func(tick float64) float64 { return tick * 1e3 },
	func(tick float64) float64 { return tick * 1e15 },
	func(tick float64) float64 { return -tick },
	func(float64) float64 { return 0 },
	func(float64) float64 { return math.MaxFloat64 },
	func(float64) float64 { return math.Inf(1) },
	func(float64) float64 { return math.Inf(-1) },
	func(float64) float64 { return math.NaN() },
}

// gameStart is the start of a game's trace, with the places of its ticks.
type gameStart struct {
	text  []byte
	ticks [][]int
}

func startOf(game string, seconds float64) gameStart {
	file := must(os.ReadFile("../record/testdata/games/" + game + ".jsonl.gz"))
	r := must(record.NewReader(bytes.NewReader(file), game))
	text := append(record.AppendJSON(nil, r.Session()), '\n')
	for e := range r.Events() {
		if e.Time().Seconds() > seconds {
			break
		}
		text = append(record.AppendJSON(text, e), '\n')
	}
	return gameStart{text, tickNumber.FindAllSubmatchIndex(text, -1)}
}

// withAbsurdTicks returns the trace at another rate, with the numbers of all keys or of some made absurd.
func (g gameStart) withAbsurdTicks(rate float64, random *rand.Rand) (trace []byte) {
	change := absurdTicks[random.IntN(len(absurdTicks))]
	everyKey := random.IntN(2) == 0
	changes := map[string]bool{}
	done := 0
	for _, at := range g.ticks {
		key := string(g.text[at[2]:at[3]])
		if _, decided := changes[key]; !decided {
			changes[key] = everyKey || random.IntN(3) == 0
		}
		number := must(strconv.ParseFloat(string(g.text[at[4]:at[5]]), 64)) * rate / 60
		if changes[key] && key != `"tick_rate":` {
			number = change(number)
		}
		trace = append(trace, g.text[done:at[4]]...)
		trace = append(trace, spelt(number, key == `"tick":` || key == `"input":`)...)
		done = at[5]
	}
	return append(trace, g.text[done:]...)
}

func spelt(number float64, whole bool) string {
	switch {
	case whole && number < -9e18:
		return fmt.Sprint(int64(math.MinInt64))
	case whole && (number > 9e18 || math.IsNaN(number)):
		return fmt.Sprint(int64(math.MaxInt64))
	case whole:
		return fmt.Sprint(int64(number))
	case math.IsInf(number, 1):
		return "Infinity"
	case math.IsInf(number, -1):
		return "-Infinity"
	}
	return fmt.Sprint(number)
}

// A loop that counts from one tick to another never ends on these, so this test fails by running out of time.
func TestNoTickKeepsAnythingGoing(t *testing.T) {
	games := []gameStart{startOf("hitscan-aim-read-at-end-of-tick", 1.5), startOf("projectile-other-gravity", 1.2), startOf("prediction-ramp", 1)}
	for seed := range *extremes {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			rate := []float64{60, 1000, 10_000_000}[seed/len(games)%3]
			trace := games[seed%len(games)].withAbsurdTicks(rate, rand.New(rand.NewPCG(uint64(seed), 0)))
			open := func() *record.Reader { return must(record.NewReader(bytes.NewReader(trace), "game")) }
			must(check.Read(open()))

			r := must(edit.Seekable(open()))
			u := &user{Viewer: must(view.Load("game", r)), t: t, size: ui.Pt(800, 450)}
			if len(u.Shots())+len(u.Corrections()) == 0 {
				t.Fatal("nothing was diagnosed")
			}
			u.press("Down", "Shift+Right", "z", "Tab", "End")
			from, to := u.Span()
			if err := edit.Clip(io.Discard, r, record.Clip{From: (from + to) / 2, To: to}, edit.ClipOptions{}); err != nil {
				t.Error(err)
			}
		})
	}
}

// A target that the server lacks is looked for in the ticks around the shot. Past 2^53, adding 1 to a tick leaves it as it was.
func TestAnAbsentTargetIsFoundAtAnyTick(t *testing.T) {
	const trace = `{"type":"session","version":1,"tick_rate":%[1]d}
{"type":"tick","t":1.667,"tick":%[2]d,"entities":[{"id":1,"pos":[417,150],"radius":20}]}
{"type":"frame","t":1.817,"client":1,"render_tick":%[2]d,"entities":[{"id":1,"pos":[417,150],"radius":20}]}
{"type":"shot","t":1.817,"client":1,"shot":1,"origin":[400,420],"aim":[400,0],"render_tick":%[2]d}
{"type":"verdict","t":1.867,"client":1,"shot":1,"tick":%[2]d,"verdict":"miss","rewind_tick":%[2]d,"rewound":[]}
`
	for _, rate := range []int{60, 1000, 10_000_000} {
		for _, tick := range []int64{100, 1 << 53, 639e15, -639e15, math.MaxInt64} {
			shots := look(t, fmt.Appendf(nil, trace, rate, tick)).Shots()
			if len(shots) != 1 || shots[0].Cause != "target_state" {
				t.Errorf("at tick %d of %d a second, got %+v", tick, rate, shots)
			}
		}
	}
}
