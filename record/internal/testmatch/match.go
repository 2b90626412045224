// Package testmatch plays a 3D shooter for tests and benchmarks: healthy, or with one planted
// fault. It judges shots by brute force, and shares nothing with diagnosis but package geom.
package testmatch

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Fault is a bug to plant.
type Fault string

// The faults.
const (
	Healthy            Fault = ""
	TrailingView       Fault = "the client draws others late"
	CoarseSnapshots    Fault = "snapshots are quantised"
	ViewAnimation      Fault = "the client's animation runs late"
	NewestTickClaimed  Fault = "the shot claims a later tick"
	RewindShort        Fault = "the rewind stops short"
	RailNotRewound     Fault = "the rail is tested in the present"
	HalfRewound        Fault = "the server rewinds half of the way"
	ShortHistory       Fault = "the history is too short"
	ShortHistoryHidden Fault = "the history is too short, and the verdict does not say so"
	HistoryAhead       Fault = "the history is ahead"
	AnimationNow       Fault = "the animation is not rewound"
	SmallParts         Fault = "the server's parts are smaller"
	OtherSpread        Fault = "the server spreads pellets from another seed"
	ShooterElsewhere   Fault = "the client mispredicts itself"
	TightBounds        Fault = "the coarse bounds are too small"
	LostShots          Fault = "some shots are lost"
)

// Match is the settings of one.
type Match struct {
	Seed                uint64
	Fault               Fault
	Length              time.Duration
	Characters, Parts   int     // the first character is the player; with no parts, each is a box that turns and crouches
	Scale               float64 // units a metre
	Axes                geom.Quat
	TickRate, FrameRate float64
	ShotRate            float64
	SnapshotEvery       int
	Delay               float64 // each way, in seconds
	Surge               float64 // added to it by the end
	FirstTick, Wrap     int64
	DeclareWrap         bool
	Float32             bool // every number is rounded so
	ExactAnimation      bool // the server animates to the fraction of a tick, and does not blend
	MeshOnly            bool // no shot or verdict has its wall
	RifleOnly           bool
}

// Random returns a healthy match with random scale, rates, latency and axes.
func Random(seed uint64) Match {
	rng := rand.New(rand.NewPCG(seed, 1))
	m := Match{
		Seed: seed, Length: 8 * time.Second, Characters: 3 + rng.IntN(3), Parts: pick(rng, 5, 5, 8, 0),
		Scale:    pick(rng, 1, 39.37, 100, 0.01),
		Axes:     pick(rng, geom.Quat{}, geom.Quat{X: 1, W: 1}, geom.Quat{X: 1, Y: 1, Z: 1, W: 1}, geom.Quat{X: 0.2, Y: -0.7, Z: 0.4, W: 0.5}),
		TickRate: pick(rng, 20.0, 30, 60, 64, 128), FrameRate: pick(rng, 30.0, 60, 144), ShotRate: 10,
		Delay: 0.01 + float64(0.12*rng.Float64()), FirstTick: pick[int64](rng, 0, 1000, 1<<24), Float32: rng.IntN(2) == 0,
		ExactAnimation: rng.IntN(2) == 0, MeshOnly: rng.IntN(4) == 0,
	}
	m.SnapshotEvery = 1 + rng.IntN(int(m.TickRate/20))
	if rng.IntN(3) == 0 {
		m.Wrap, m.DeclareWrap = pick[int64](rng, 256, 1<<16), rng.IntN(2) == 0
		m.FirstTick = m.Wrap - 100
	}
	return m
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func (m Match) interp() float64 { return float64(m.SnapshotEvery) + 2 }

func (m Match) limit() float64 {
	if m.Fault == ShortHistory || m.Fault == ShortHistoryHidden {
		return max(1, math.Floor(float64(2*m.Delay*m.TickRate)+m.interp()-m.lag()))
	}
	return math.Ceil(m.TickRate * 0.9)
}

// lag is the size of a fault of time, in whole ticks.
func (m Match) lag() float64 { return math.Ceil(m.TickRate / 20) }

// delay is that of each way at a tick, in ticks.
func (m Match) delay(tick float64) float64 {
	return float64((m.Delay + m.Surge*tick/m.TickRate/m.Length.Seconds()) * m.TickRate)
}

func (m Match) at(tick float64) time.Duration { return time.Duration(tick / m.TickRate * 1e9) }

// number is how the game writes a tick.
func (m Match) number(tick float64) float64 {
	tick += float64(m.FirstTick)
	if m.Wrap > 0 {
		return math.Mod(tick, float64(m.Wrap))
	}
	return tick
}

// Session returns the match's.
func (m Match) Session() record.Session {
	s := record.Session{
		TickRate: m.TickRate, InterpTicks: record.Some(m.interp()), MaxRewindTicks: record.Some(m.limit()),
		Range: record.Some(60 * m.Scale), Match: record.Int(m.Seed),
	}
	return s.With(record.SessionDetails{TickWrap: record.Opt[int64]{Value: m.Wrap, Set: m.DeclareWrap}})
}

var client = record.Int(1)

// Events plays the match.
func (m Match) Events() []record.Event {
	events := m.wallMesh().Events(0)
	end := float64(m.Length.Seconds() * m.TickRate)
	for tick := 0.0; tick < end+float64(1.5*m.TickRate); tick++ {
		events = append(events, record.Tick{T: m.at(tick), Tick: int64(m.number(tick)), Entities: m.truth(tick)})
		if int(tick)%m.SnapshotEvery == 0 {
			events = append(events, record.Snapshot{T: m.at(tick + m.delay(tick)), Client: client, Tick: int64(m.number(tick)), Entities: m.snapshot(tick)})
		}
	}

	rng := rand.New(rand.NewPCG(m.Seed, 2))
	fired := 0
	for now := float64(m.TickRate / 2); now < end; now += m.TickRate / m.FrameRate {
		drawn := now - m.delay(now) - m.interp()
		frame := record.Frame{T: m.at(now), Client: client, RenderTick: m.number(drawn), Entities: m.frame(now, drawn)}
		events = append(events, frame)
		if float64(fired) < (now/m.TickRate-0.5)*m.ShotRate {
			fired++
			events = append(events, m.fire(rng, fired, now, drawn, frame.Entities)...)
		}
	}
	slices.SortStableFunc(events, func(a, b record.Event) int { return cmp.Compare(a.Time(), b.Time()) })
	return events
}

// Read returns the events as a recording.
func Read(s record.Session, events []record.Event) *record.Reader {
	var file bytes.Buffer
	w, err := record.NewWriter(&file, s, record.Lossless())
	if err != nil {
		panic(err)
	}
	for _, e := range events {
		w.Write(e)
	}
	if err := w.Close(); err != nil {
		panic(err)
	}
	r, err := record.NewReader(bytes.NewReader(file.Bytes()), "match")
	if err != nil {
		panic(err)
	}
	return r
}
