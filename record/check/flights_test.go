package check_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/geom"
)

// grenades is a healthy game whose verdicts come long after their shots. Its times are in ticks, at 20 a second.
type grenades struct {
	clients, flight, every, length int
	irregular                      bool
	noPath                         bool
	joinsAt                        int // the clients' side is recorded from this tick on
}

func (g grenades) game() game {
	const tickTime = time.Second / 20
	random := rand.New(rand.NewPCG(1, 2))
	played := game{session: record.Session{TickRate: 20}}
	target := record.Entity{ID: record.Int(7), Pos: geom.Vec{X: 50}, Radius: 0.5}
	for client := range g.clients {
		fired := 0
		for tick := range g.length {
			flight, fires := g.flight, tick%g.every == 0
			if g.irregular {
				flight += random.IntN(g.flight / 4)
				fires = random.IntN(g.every) == 0
			}
			if !fires {
				continue
			}
			fired++
			shot := record.Shot{
				T: time.Duration(tick) * tickTime, Client: record.Int(client), Shot: record.Int(fired),
				Origin: geom.Vec{X: 50, Z: -30}, Aim: target.Pos, RenderTick: float64(tick - 2),
			}
			landed := shot.RenderTick + float64(flight)
			verdict := record.Verdict{
				T: time.Duration(tick+flight+1) * tickTime, Client: shot.Client, Shot: shot.Shot, Tick: int64(tick + flight + 1),
				Outcome: record.Hit, Target: target.ID, RewindTick: record.Some(landed), Rewound: []record.Entity{target},
			}
			if !g.noPath {
				verdict = verdict.With(record.VerdictDetails{Path: []record.Waypoint{{Tick: shot.RenderTick, Pos: shot.Origin}, {Tick: landed, Pos: target.Pos}}})
			}
			if tick >= g.joinsAt {
				played.events = append(played.events, shot.With(record.ShotDetails{Projectile: true}))
			}
			played.events = append(played.events, verdict)
		}
	}
	slices.SortStableFunc(played.events, func(a, b record.Event) int { return cmp.Compare(a.Time(), b.Time()) })
	return played
}

func TestSlowProjectilesAreNoMistakeOfIDs(t *testing.T) {
	for _, g := range []grenades{
		{clients: 1, flight: 60, every: 20, length: 600},
		{clients: 1, flight: 60, every: 20, length: 600, noPath: true},
		{clients: 1, flight: 100, every: 20, length: 400, joinsAt: 200},
		{clients: 4, flight: 900, every: 20, length: 200},
		{clients: 100, flight: 80, every: 6, length: 120, irregular: true},
		{clients: 100, flight: 80, every: 6, length: 120, irregular: true, noPath: true},
		{clients: 100, flight: 400, every: 4, length: 100, irregular: true},
		{clients: 100, flight: 400, every: 4, length: 100, irregular: true, noPath: true},
	} {
		t.Run(fmt.Sprintf("%+v", g), func(t *testing.T) {
			if g.noPath { // nothing then tells when a verdict's shot was fired
				g.game().test(t, check.ShotIDs)
				return
			}
			g.game().test(t, check.ShotIDs, twin{"other shot IDs", "mistake", mistakes["other shot IDs"]})
		})
	}
}

func TestAProjectilesClaimShowsShiftedIDs(t *testing.T) {
	g := grenades{clients: 1, flight: 60, every: 20, length: 600}.game()
	claiming := func(shift int) mistake {
		return mistake{verdict: func(e *record.Verdict) {
			e.RenderTick = record.Some(e.Details().Path[0].Tick)
			e.Shot = plus(e.Shot, shift)
		}}
	}
	g.test(t, check.ShotIDs, twin{"one ahead", "mistake", claiming(1)}, twin{"the same", "", claiming(0)})
}

func TestALateVerdictCountsThoughOthersHaveFilledTheSample(t *testing.T) {
	g := grenades{clients: 1, flight: 200, every: 10, length: 60}.game()
	unrecorded := grenades{clients: 60, flight: 4, every: 4, length: 100, joinsAt: 100}.game()
	renumbered := mistake{verdict: func(e *record.Verdict) { e.Client = plus(e.Client, 1) }}
	for _, e := range unrecorded.events {
		g.events = append(g.events, renumbered.plant(e, geom.Vec{}))
	}
	slices.SortStableFunc(g.events, func(a, b record.Event) int { return cmp.Compare(a.Time(), b.Time()) })
	g.test(t, check.ClientIDs)
}
