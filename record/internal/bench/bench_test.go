package bench

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim"
)

// arena is play --headless --mode arena --bots 15 --latency 50ms --jitter 10ms --loss 2%.
func arena() Game {
	s := sim.Defaults(sim.Arena)
	s.Bots, s.Network.Jitter, s.Network.Loss = 15, 10*time.Millisecond, 0.02
	return Game{must(sim.New(s)).Session(), func(length time.Duration, emit func(record.Event)) {
		g, bot := must(sim.New(s)), sim.NewBot(s.Seed)
		g.Record(emit)
		for range length / (time.Second / 60) {
			g.Step(bot.Play(g, time.Second/60))
		}
	}}
}

func (g Game) events(length time.Duration) (all []record.Event) {
	g.Play(length, func(e record.Event) { all = append(all, record.Clone(e)) })
	return all
}

// cost is what a format takes for one game.
type cost struct {
	size, write, read float64 // MB and ms
	entities          int
}

// measure runs on one core, so that time is CPU time. The formats take turns,
// so that a busy spell of the machine falls on all, and each keeps its best.
func measure(s record.Session, events []record.Event, formats ...format) []cost {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	costs := slices.Repeat([]cost{{write: math.Inf(1), read: math.Inf(1)}}, len(formats))
	var file bytes.Buffer
	for range 10 {
		for i, f := range formats {
			c, fetching := &costs[i], time.Duration(0)
			file.Reset()
			runtime.GC()
			start := time.Now()
			f.write(&file, replayed(s, events, &fetching), 0)
			c.write = min(c.write, 1000*(time.Since(start)-fetching).Seconds())

			start = time.Now()
			c.entities = f.read(file.Bytes())
			c.read, c.size = min(c.read, 1000*time.Since(start).Seconds()), float64(file.Len())/1e6
		}
	}
	return costs
}

var touched float64

// replayed is a game that repeats stored events. A real game has just made its
// events, so it fetches each few into the cache first, and adds that time to fetching.
func replayed(s record.Session, events []record.Event, fetching *time.Duration) Game {
	return Game{s, func(_ time.Duration, emit func(record.Event)) {
		for few := range slices.Chunk(events, 32) {
			runtime.Gosched() // so that a writer's own goroutine does not work while the clock is stopped
			start := time.Now()
			for _, event := range few {
				touched += float64(event.Time())
				for i, entities := 0, entitiesOf(event); i < len(entities); i++ {
					e := &entities[i]
					touched += float64(len(e.Kind)+len(e.Extra)) + e.Pos.X + e.Angle + e.Radius + e.Box.X
				}
			}
			*fetching += time.Since(start)
			for _, event := range few {
				emit(event)
			}
		}
	}}
}

func BenchmarkFormats(b *testing.B) {
	for _, w := range []struct {
		Game
		length time.Duration
	}{{arena(), 20 * time.Second}, {Shooter, time.Minute}, {Steered, 2 * time.Minute}} {
		costs := sync.OnceValue(func() []cost { return measure(w.Session, w.events(w.length), jsonLines, plainBinary, hindsight) })
		for i, name := range []string{"jsonl", "binary", "hindsight"} {
			b.Run(w.Session.Game+"/"+name, func(b *testing.B) {
				c, base := costs()[i], costs()[0]
				if c.entities != base.entities {
					b.Fatalf("read %d entities, want %d", c.entities, base.entities)
				}
				for unit, value := range map[string]float64{
					"ns/op": 0, "MB": c.size, "write-ms": c.write, "read-ms": c.read,
					"x-smaller": base.size / c.size, "x-write": base.write / c.write, "x-read": base.read / c.read,
				} {
					b.ReportMetric(value, unit)
				}
			})
		}
	}
}

// Sizes do not depend on the machine, so they are a test.
func TestSizeTargets(t *testing.T) {
	for game, target := range map[*Game]float64{new(arena()): 8, &Shooter: 4} {
		var ours, baseline bytes.Buffer
		hindsight.write(&ours, *game, 20*time.Second)
		jsonLines.write(&baseline, *game, 20*time.Second)
		if ratio := float64(baseline.Len()) / float64(ours.Len()); ratio < target {
			t.Errorf("%s is %.1f times smaller than JSON Lines under zstd, want %g", game.Session.Game, ratio, target)
		}
	}
}

func BenchmarkSeek(b *testing.B) {
	for _, length := range []time.Duration{10 * time.Minute, 100 * time.Minute} {
		b.Run(length.String(), func(b *testing.B) {
			file := must(os.Create(filepath.Join(b.TempDir(), "seek.hsr")))
			check(Steered.Record(file, length))
			check(file.Close())
			r, rng := must(record.Open(file.Name())), rand.New(rand.NewPCG(1, 2))
			for b.Loop() {
				check(r.Seek(time.Duration(rng.Int64N(int64(length - time.Second)))))
				must(r.Next())
			}
			check(r.Close())
		})
	}
}

// BenchmarkGameThread times only Write, in bursts that leave the encoder time to keep up, as a game does.
func BenchmarkGameThread(b *testing.B) {
	events := Steered.events(2 * time.Second)
	w := must(record.NewWriter(io.Discard, Steered.Session))
	var spent time.Duration
	for b.Loop() {
		start := time.Now()
		for _, e := range events {
			w.Write(e)
		}
		spent += time.Since(start)
		time.Sleep(5 * time.Millisecond)
	}
	if check(w.Close()); w.Dropped() > 0 {
		b.Fatalf("dropped %d events", w.Dropped())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(spent.Nanoseconds())/float64(b.N*len(events)), "ns/event")
}

func heapMB() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc) / 1e6
}

func BenchmarkWriterMemory(b *testing.B) {
	for _, length := range []time.Duration{time.Minute, 10 * time.Minute, 100 * time.Minute} {
		b.Run(length.String(), func(b *testing.B) {
			before := heapMB()
			w := must(record.NewWriter(io.Discard, Steered.Session, record.Lossless()))
			Steered.Play(length, w.Write)
			check(w.Flush())
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(heapMB()-before, "heap-MB")
			check(w.Close())
		})
	}
}
