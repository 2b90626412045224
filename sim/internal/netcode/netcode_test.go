package netcode

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim/internal/link"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

const (
	ms      = time.Millisecond
	moverID = 50
)

// track is a game whose ships stay at the origin, while one object follows a formula.
type track func(seconds float64) wire.Object

func (t track) Start(w *World) { w.Objects = []wire.Object{{}}; t.Step(w) }

func (t track) Step(w *World) {
	w.Objects[0] = t(float64(w.Tick) / float64(w.TickRate))
	w.Objects[0].ID = moverID
}

func (track) Entity(p wire.Placed) record.Entity {
	return record.Entity{ID: record.Int(p.ID), Pos: Position(p.Pose), Radius: 10, Life: record.Some(int64(p.Life))}
}
func (track) Scenery() []record.Entity             { return nil }
func (track) Weapons() []Weapon                    { return []Weapon{{Reach: 900, Cooldown: 300 * ms}} }
func (track) Spawn(_ *World, ship *wire.Object)    { ship.Life++ }
func (track) Move(*wire.Object, Controls, float64) {}
func (track) Live(wire.Match) bool                 { return true }
func (track) State(*wire.Object) record.Extra      { return "" }
func (track) Seats() int                           { return 1 }

// polynomial moves, turns and grows with constant velocity, acceleration and jerk.
func polynomial(a, j float64) track {
	const v = 260
	return func(t float64) wire.Object {
		pose := func(x float64) wire.Pose { return wire.Pose{X: x, Y: -x, Rot: x / 50, Scale: x / 900} }
		return wire.Object{
			Placed: wire.Placed{Pose: pose(v*t + a*t*t/2 + j*t*t*t/6)},
			Rates:  [3]wire.Pose{pose(v + a*t + j*t*t/2), pose(a + j*t), pose(j)},
		}
	}
}

// rig is a server and one client, with a link each way.
type rig struct {
	*Server
	client   *Client
	up, down link.Link
	faults   link.Faults
	clock    time.Duration
	events   []record.Event
}

func newRig(game track, latency time.Duration, d Drawing) *rig {
	r := &rig{client: NewClient(1), faults: link.Faults{Latency: latency}}
	r.Server = NewServer(game, Policy{Timing: wire.Timing{TickRate: 60, SnapshotRate: 20, InterpTicks: 6, MaxRewindTicks: 18}}, World{}, 7)
	env := Env{game, wire.Current, func(e record.Event) { r.events = append(r.events, record.Clone(e)) }}
	r.Attach(env, func(_ uint64, data []byte) { r.down.Send(r.clock, data, &r.faults) })
	r.client.Attach(env, func(data []byte) { r.up.Send(r.clock, data, &r.faults) })
	r.client.Scene.Drawing = d
	return r
}

func (r *rig) frame(dt time.Duration) (mover wire.Placed) {
	r.clock += dt
	r.client.Act(r.clock, dt, 0, Trigger{})
	r.up.Deliver(r.clock, func(p link.Packet) { r.Receive(r.clock, p.Due, 1, p.Data) })
	r.Advance(r.clock)
	r.down.Deliver(r.clock, func(p link.Packet) { r.client.Receive(p.Due, p.Data) })
	r.client.Draw(dt)
	if i := slices.IndexFunc(r.client.Scene.Drawn, func(p wire.Placed) bool { return p.ID == moverID }); i >= 0 {
		return r.client.Scene.Drawn[i]
	}
	return mover
}

func (r *rig) warmUp() *rig {
	for r.clock < 3*time.Second {
		r.frame(7 * ms)
	}
	return r
}

func apart(a, b wire.Pose) float64 {
	d := a.Minus(b)
	return max(math.Abs(d.X), math.Abs(d.Y), math.Abs(d.Rot), math.Abs(d.Scale))
}

func TestDeadReckoningIsExactToItsOrder(t *testing.T) {
	paths := []track{polynomial(0, 0), polynomial(-90, 0), polynomial(-90, 40)}
	for _, latency := range []time.Duration{150 * ms, 400 * ms} {
		for order := 1; order <= 3; order++ {
			for degree, path := range paths {
				r, worst := newRig(path, latency, Drawing{Extrapolate, order}).warmUp(), 0.0
				for range 300 {
					shown := r.frame(7 * ms)
					worst = max(worst, apart(shown.Pose, path(r.clock.Seconds()).Pose))
				}
				if exact := degree < order; exact != (worst < 1e-6) {
					t.Errorf("%v, order %d, on a path of degree %d: off by %g", latency, order, degree+1, worst)
				}
			}
		}
	}
}

func TestACorrectionNeverJumps(t *testing.T) {
	const speed = 260
	zigzag := func(t float64) wire.Object {
		phase := math.Mod(t, 1) - 0.5
		return wire.Object{Placed: wire.Placed{Pose: wire.Pose{X: speed * math.Abs(phase)}}, Rates: [3]wire.Pose{{X: math.Copysign(speed, phase)}}}
	}
	r := newRig(zigzag, 150*ms, Drawing{Extrapolate, 1}).warmUp()
	last, worstMiss := r.frame(ms), 0.0
	for range 3000 {
		shown := r.frame(ms)
		if step := apart(shown.Pose, last.Pose); step > 2 {
			t.Fatalf("at %v it moved %v px in a millisecond", r.clock, step)
		}
		last, worstMiss = shown, max(worstMiss, apart(shown.Pose, zigzag(r.clock.Seconds()).Pose))
	}
	if worstMiss < 70 {
		t.Errorf("the turns needed corrections of only %v px", worstMiss)
	}
}

func TestATeleportIsNeverBlended(t *testing.T) {
	hop := func(t float64) wire.Object {
		life := uint32(t * 3)
		return wire.Object{Placed: wire.Placed{Life: life, Pose: wire.Pose{X: 100 + 500*float64(life%2)}}}
	}
	for _, mode := range []string{Interpolate, Extrapolate, Snap} {
		r, seen := newRig(hop, 50*ms, Drawing{mode, 1}).warmUp(), map[float64]bool{}
		for range 300 {
			seen[r.frame(7*ms).Pose.X] = true
			rewound, _ := r.History.at(float64(r.World.Tick) - 2.5)
			seen[rewound[0].Pose.X] = true
		}
		if len(seen) != 2 || !seen[100] || !seen[600] {
			t.Errorf("%s: it was at %v", mode, seen)
		}
	}
}

func TestOldUpdatesAreDroppedAndRecorded(t *testing.T) {
	r := newRig(polynomial(0, 0), 30*ms, Drawing{Snap, 1}).warmUp()
	r.faults.Duplicate, r.faults.Reorder = 0.3, 0.3
	for last := 0.0; r.clock < 10*time.Second; {
		x := r.frame(7 * ms).Pose.X
		if x < last {
			t.Fatalf("at %v an old update moved it back from %v to %v", r.clock, last, x)
		}
		last = x
	}
	dropped := map[string]int{}
	for _, e := range r.events {
		if s, ok := e.(record.Snapshot); ok {
			dropped[s.Dropped]++
		}
	}
	if dropped["stale"] == 0 || dropped["duplicate"] == 0 || dropped[""] == 0 {
		t.Errorf("snapshots by why they were dropped: %v", dropped)
	}
}

func TestJudging(t *testing.T) {
	still := func(float64) wire.Object { return wire.Object{Placed: wire.Placed{Pose: wire.Pose{X: 200}}} }
	for name, c := range map[string]struct {
		shot  wire.Shot // with its age for a RenderTick
		setUp func(*rig)
		want  Result
	}{
		"touching":               {shot: wire.Shot{OriginY: 10, AimX: 1, AimY: 10, RenderTick: 18}, want: hit},
		"behind the shooter":     {shot: wire.Shot{AimX: -1}, want: miss},
		"aim equals origin":      {want: miss},
		"NaN aim":                {shot: wire.Shot{AimX: math.NaN()}, want: invalid},
		"an unknown weapon":      {shot: wire.Shot{AimX: 1, Weapon: 7}, want: invalid},
		"NaN tick":               {shot: wire.Shot{AimX: 1, RenderTick: math.NaN()}, want: invalid},
		"from the future":        {shot: wire.Shot{AimX: 1, RenderTick: -0.01}, want: future},
		"too old":                {shot: wire.Shot{AimX: 1, RenderTick: 18.01}, want: tooOld},
		"clamped":                {wire.Shot{AimX: 1, RenderTick: 99}, func(r *rig) { r.Policy.Clamp = true }, hit},
		"no pose that old":       {wire.Shot{AimX: 1, RenderTick: 9}, func(r *rig) { r.History = r.History[55:] }, tooOld},
		"age explained":          {wire.Shot{AimX: 1, RenderTick: 10}, func(r *rig) { r.Policy.CheckLatency = true }, hit},
		"age unexplained":        {wire.Shot{AimX: 1, RenderTick: 18}, func(r *rig) { r.Policy.CheckLatency = true }, tooSlow},
		"from elsewhere":         {shot: wire.Shot{OriginX: 150, AimX: 200}, want: badOrigin},
		"far from an ended life": {wire.Shot{OriginX: 150, AimX: 200}, func(r *rig) { r.World.Find(1).Life++ }, respawned},
		"near an ended life":     {wire.Shot{OriginX: 50, AimX: 200}, func(r *rig) { r.World.Find(1).Life++ }, hit},
		"too soon":               {wire.Shot{AimX: 1}, func(r *rig) { r.judge(r.Conns[0], Pending{Shot: wire.Shot{RenderTick: float64(r.World.Tick)}}) }, tooSoon},
	} {
		r := newRig(still, 10*ms, Drawing{Interpolate, 1}).warmUp()
		if c.setUp != nil {
			c.setUp(r)
		}
		c.shot.RenderTick = float64(r.World.Tick) - c.shot.RenderTick
		r.judge(r.Conns[0], Pending{Shot: c.shot})
		v, got := r.events[len(r.events)-1].(record.Verdict), Result(r.Conns[0].Tally.Last)
		if got != c.want || (v.Reason == got.String()) != got.Refused() || v.RewindTick.Set == got.Refused() {
			t.Errorf("%s: %v, want %v: %+v", name, got, c.want, v)
		}
	}
}
