package explain

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// form sums up a match of two clients, with only the events of some sides: 0 is the server. Both clients
// fire and are corrected at the same moments, so their verdicts differ in nothing but the client.
func form(s record.Session, seed float64, sides ...int) *Stats {
	a := NewAnalyzer(s, func(FrameStats) {})
	add := func(side int, e record.Event) {
		if slices.Contains(sides, side) {
			a.Add(e)
		}
	}
	target := []record.Entity{{ID: record.Int(9), Pos: geom.Vec{X: 5}, Radius: 1}}
	for tick := range int64(100) {
		now := time.Duration(tick) * 100 * time.Millisecond
		add(0, record.Tick{T: now, Tick: tick, Entities: target})
		for n := 1; n <= 2; n++ {
			id := record.Int(n)
			at := geom.Vec{Y: seed + float64(n)/10}
			add(n, record.Frame{T: now, Client: id, RenderTick: float64(tick), Entities: target})
			if tick%10 != 5 {
				continue
			}
			add(n, record.Shot{T: now, Client: id, Shot: record.Int(tick), Origin: at, Aim: target[0].Pos, RenderTick: float64(tick)})
			add(0, record.Verdict{T: now + time.Duration(seed), Client: id, Shot: record.Int(tick), Tick: tick, Outcome: record.Miss})
			add(n, record.Correction{T: now, Client: id, Input: tick, To: at}.Event())
		}
	}
	return a.Stats()
}

func counts(t *Tally) string {
	return fmt.Sprintf("%d shots, %d compared, %d corrections, %.0f a minute", t.Shots, t.Compared, t.Corrections.Count, t.Corrections.PerMinute)
}

func TestEveryFormOfAMatchCountsOnceInAnyOrder(t *testing.T) {
	const (
		whole = "20 shots, 20 compared, 20 corrections, 61 a minute"
		half  = "20 shots, 10 compared, 20 corrections, 61 a minute"
	)
	rng := rand.New(rand.NewPCG(1, 2))
	for _, match := range []record.ID{{}, record.Text("m")} {
		s := record.Session{TickRate: 10, Match: match}
		clipped := s
		clipped.Clip = record.Some(record.Clip{From: 2 * time.Second, To: 5 * time.Second})
		all, first, second := form(s, 0, 0, 1, 2), form(s, 0, 0, 1), form(s, 0, 0, 2)
		server, one, two := form(s, 0, 0), form(s, 0, 1), form(s, 0, 2)
		for name, c := range map[string]struct {
			files []*Stats
			want  string
		}{
			"the match":                    {[]*Stats{all}, whole},
			"an earlier merge":             {[]*Stats{first, all}, whole},
			"two merges of one client":     {[]*Stats{first, second}, whole},
			"a merge and the other's file": {[]*Stats{first, two}, half},
			"the sides":                    {[]*Stats{server, one, two}, "20 shots, 0 compared, 20 corrections, 61 a minute"},
			"everything":                   {[]*Stats{all, all, first, second, server, one, two, form(clipped, 0, 0, 1, 2)}, whole},
			"another match":                {[]*Stats{all, form(s, 7, 0, 1, 2)}, "40 shots, 40 compared, 40 corrections, 61 a minute"},
			"another match's client":       {[]*Stats{all, form(s, 7, 1)}, "30 shots, 20 compared, 30 corrections, 61 a minute"},
		} {
			for range 6 {
				rng.Shuffle(len(c.files), func(i, j int) { c.files[i], c.files[j] = c.files[j], c.files[i] })
				if got := counts(totalOf(c.files...)); got != c.want {
					t.Errorf("%s, named %q: got %s, want %s", name, match, got, c.want)
					break
				}
			}
		}
	}
}
