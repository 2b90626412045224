package sim

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/games"
	"github.com/hindsight/hindsight/sim/internal/netcode"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the sweep")
	matches   = flag.Uint64("matches", 12, "how many matches the sweep plays")
	clipDir   = os.TempDir() // not the test's own, since a failure's clip must outlive it
)

func randomMatch(seed uint64) (s Settings, frame time.Duration) {
	r := rand.New(rand.NewPCG(seed, 0))
	sometimes := func(most float64) float64 { return float64(r.IntN(2)) * float64(r.IntN(101)) / 100 * most }
	ms := func(x float64) time.Duration { return time.Duration(x) * time.Millisecond }
	s = Defaults(Arena)
	s.Seed, s.Bots, s.Round = seed, []int{1, 2, 3, 5, 7, 15}[r.IntN(6)], time.Duration(4+r.IntN(8))*time.Second
	s.TickRate = []int{20, 30, 60, 64, 128}[r.IntN(5)]
	s.SnapshotRate, s.InterpTicks = min(s.TickRate, 10+r.IntN(60)), r.IntN(s.TickRate/5+1)
	s.MaxRewindTicks, s.Clamp, s.CheckLatency = r.IntN(s.TickRate+1), r.IntN(2) == 0, r.IntN(3) == 0
	s.Draw, s.Order = []string{Interpolate, Interpolate, Extrapolate, Snap}[r.IntN(4)], 1+r.IntN(3)
	s.Network = Faults{
		ms(float64(r.IntN(200))), ms(sometimes(60)), sometimes(0.25), sometimes(4), sometimes(0.2), sometimes(0.2), sometimes(0.1),
		ms(sometimes(300)), r.IntN(2) * (20000 + r.IntN(80000)),
	}
	return s, time.Second / time.Duration([]int{30, 60, 144}[r.IntN(3)])
}

// The first two have snapshots of two datagrams, and a cap that lets about one
// through. The third loses over twenty packets of a handshake in a row.
func TestHardSeeds(t *testing.T) {
	for _, seed := range []uint64{167, 1301, 365} {
		s, frame := randomMatch(seed)
		if at, err := checkMatch(s, frame, new(bytes.Buffer)); err != nil {
			t.Errorf("seed %d, at %v: %v", seed, at, err)
		}
	}
}

func TestSweep(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*matches; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			var file bytes.Buffer
			s, frame := randomMatch(seed)
			at, err := checkMatch(s, frame, &file)
			if err == nil {
				return
			}
			clip := must(os.Create(filepath.Join(clipDir, fmt.Sprintf("hindsight-sweep-%d.hsr", seed))))
			whole := must(record.NewReader(bytes.NewReader(file.Bytes()), "sweep"))
			saving := errors.Join(edit.Clip(clip, whole, record.Clip{From: at - time.Second, To: at + time.Second}, edit.ClipOptions{}), clip.Close())
			t.Errorf("at %v: %v\n%+v\nclip: %s (%v)\nagain: go test ./sim -run Sweep -seed %d -matches 1", at, err, s, clip.Name(), saving, seed)
		})
	}
}

// checkMatch plays one round, recording it to file, and returns the first broken invariant and its time.
func checkMatch(s Settings, frame time.Duration, file *bytes.Buffer) (time.Duration, error) {
	g, bot := must(New(s)), NewBot(s.Seed)
	w := must(record.NewWriter(file, g.Session(), record.Lossless()))
	g.Record(w.Write)
	world := &g.state.Server.World
	// Stop half a second before the next round wipes the scores.
	for world.Match.Phase != games.Over || int64(world.Match.Until)-world.Tick > world.TickRate/2 {
		if g.Step(bot.Play(g, frame)); g.state.Now > s.Round+30*time.Second {
			return g.state.Now, errors.Join(errors.New("the match did not end"), w.Close())
		}
	}
	if err := errors.Join(w.Close(), checkScores(g)); err != nil {
		return g.state.Now, err
	}

	open := func() *record.Reader { return must(record.NewReader(bytes.NewReader(file.Bytes()), "match")) }
	if d := replay(open()).Divergence; d != nil {
		return time.Duration(d.T * 1e9), fmt.Errorf("re-simulation diverges %v", d)
	}
	if err := checkFinite(open()); err != nil {
		return g.state.Now, err
	}
	shots := must(explain.Shots(open()))
	for _, shot := range shots {
		if slices.Contains([]explain.Cause{explain.Duplicate, explain.Unexplained, explain.HitTest, explain.History}, shot.Cause) || !shot.Consistent.Or(true) {
			return shot.Time(), fmt.Errorf("client %v, shot %v is %s: %s", shot.Client, shot.ID, shot.Cause, shot.Explanation)
		}
	}
	if len(shots) == 0 {
		return g.state.Now, errors.New("no one fired")
	}
	return 0, nil
}

func checkScores(g *Game) error {
	world, playing := &g.state.Server.World, 0
	for i, seat := range g.state.Seats {
		c := seat.Client
		if c.Stage != netcode.Playing {
			continue
		}
		if playing++; c.Match != world.Match {
			return fmt.Errorf("client %d has the match as %+v, and the server as %+v", i+1, c.Match, world.Match)
		}
		for _, score := range scores(c) {
			if ship := world.Find(uint16(score.Ship)); ship != nil && int(ship.Score) != score.Points {
				return fmt.Errorf("client %d gives ship %d %d points, and the server %d", i+1, score.Ship, score.Points, ship.Score)
			}
		}
		if len(scores(c)) < len(world.Objects)-1 {
			return fmt.Errorf("client %d scores %d of %d ships", i+1, len(scores(c)), len(world.Objects)-1)
		}
	}
	if playing < len(g.state.Seats) {
		return fmt.Errorf("only %d of %d clients are still playing", playing, len(g.state.Seats))
	}
	return nil
}

func checkFinite(r *record.Reader) error {
	for event := range r.Events() {
		var entities []record.Entity
		finite := true
		switch e := event.(type) {
		case record.Tick:
			entities = e.Entities
		case record.Frame:
			entities, finite = e.Entities, geom.Finite(e.RenderTick)
		case record.Shot:
			finite = e.Origin.Finite() && e.Aim.Finite() && geom.Finite(e.RenderTick)
		}
		for i := range entities {
			e := &entities[i]
			finite = finite && e.Pos.Finite() && e.Vel.Finite() && geom.Finite(e.Angle) && geom.Finite(e.Scale)
		}
		if !finite {
			return fmt.Errorf("not finite: %s", record.AppendJSON(nil, event))
		}
	}
	return r.Err()
}
