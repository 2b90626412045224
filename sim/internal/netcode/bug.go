package netcode

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// Bug is a fault that is planted on purpose. The server tells its clients which. No event
// names it, so a diagnosis has only its effects to go by. Checkpoints hold these numbers.
type Bug uint8

// The bugs, each named after the cause that it should be given. Package sim describes them.
const (
	Healthy Bug = iota
	ClientView
	ShotStamp
	Future
	Rule
	RewindTime
	WrongHistory
	TargetState
	Hitbox
	Ray
	Blocked
	HitTest
	Duplicate
	Unanswered
	CatchUp
	Flight
	Blast
	Tunnelled
	Unpredicted
	InputLost
	InputRepeated
	WrongControls
	Movement
	Reconcile
	Teleport
	PacketClock
	LocalBlend
	CoarseSnapshots
	CappedSnapshots
)

// How bad the bugs are: enough to feel.
const (
	viewLeadSeconds     = 0.08
	historySlipTicks    = 5
	cooldownTimes       = 4
	hitboxShare         = 0.5
	aimSteps            = 6
	reachShare          = 0.2
	unansweredEvery     = 3
	blastShare          = 0.25
	tunnellingSpeed     = 10
	faultyInputEvery    = 20
	replayGrid          = 8
	ghostSeconds        = 2
	localStepsPerSecond = 50
	snapshotGrid        = 16
	leftOutSeconds      = 2
)

// fences are the blockers that only a server with Blocked has.
var fences = func() (all []record.Entity) {
	for i := range 8 {
		at := float64(75 + 150*i)
		all = append(all,
			record.Entity{ID: record.Int(300 + i), Kind: "fence", Pos: geom.Vec{X: at, Y: 340}, Box: geom.Vec{X: 2, Y: 340}, Blocks: true})
		if i < 4 {
			all = append(all,
				record.Entity{ID: record.Int(310 + i), Kind: "fence", Pos: geom.Vec{X: 600, Y: at}, Box: geom.Vec{X: 600, Y: 2}, Blocks: true})
		}
	}
	return all
}()

func (c *Client) bug() Bug { return Bug(c.Welcome.Bug) }

// stamp returns the tick that a ray claims.
func (c *Client) stamp() float64 {
	switch c.bug() {
	case ShotStamp:
		return float64(c.Scene.Newest)
	case Future:
		return c.ownTick() + leadTicks
	}
	return c.Scene.RenderTick
}

// aim returns the point that the server fires a ray at.
func (b Bug) aim(origin, aim geom.Vec) geom.Vec {
	if b != Ray || !origin.Finite() || !aim.Finite() {
		return aim
	}
	dir := aim.Sub(origin).Unit().Scale(aimSteps)
	return origin.Add(geom.Vec{X: math.Round(dir.X), Y: math.Round(dir.Y)})
}

// spoil returns the entities as the server tests a ray against them.
func (b Bug) spoil(entities []record.Entity) []record.Entity {
	switch b {
	case Hitbox:
		for i := range entities {
			entities[i].Radius *= hitboxShare
		}
	case Blocked:
		return append(entities, fences...)
	}
	return entities
}

// repeats returns how often the server applies an input.
func (b Bug) repeats(input int64) int {
	switch {
	case input%faultyInputEvery != 0:
	case b == InputLost:
		return 0
	case b == InputRepeated:
		return 2
	}
	return 1
}

// controls returns the keys as the server reads them.
func (b Bug) controls(held Controls) Controls {
	if b == WrongControls && held&(Left|Right) != 0 {
		return held &^ Thrust
	}
	return held
}

// replayFrom returns the server's pose as the client starts its replay from it.
func (b Bug) replayFrom(p wire.Pose) wire.Pose {
	if b == Reconcile {
		return onGrid(p, replayGrid)
	}
	return p
}

func onGrid(p wire.Pose, grid float64) wire.Pose {
	p.X, p.Y = float64(math.Round(p.X/grid)*grid), float64(math.Round(p.Y/grid)*grid)
	return p
}

// ghostTicks returns how long the client goes on drawing a life that has ended.
func (c *Client) ghostTicks() int64 {
	if c.bug() != Teleport {
		return 0
	}
	return ghostSeconds * int64(c.Welcome.Timing.TickRate)
}

// ghost returns the last pose of the oldest life that the client still holds.
func (t *Track) ghost() (p wire.Placed, found bool) {
	ended := slices.IndexFunc(t.Samples, func(s Seen) bool { return s.Life != t.Samples[0].Life })
	if ended < 0 {
		return p, false
	}
	return t.Samples[ended-1].Placed, true
}

// drawn returns another's pose as the client draws it.
func (b Bug) drawn(p wire.Placed, t *Track) wire.Placed {
	if b == ClientView && p.Life == t.Latest.Life {
		p.Pose = p.Pose.Plus(t.Latest.Rates[0], viewLeadSeconds)
	}
	return p
}

// clock returns the tick that is arriving, given where the client's own estimate has it.
func (c *Client) clock(estimate float64) float64 {
	if c.bug() == PacketClock {
		return float64(c.Scene.Newest)
	}
	return estimate
}

// blendTick returns the tick that the client blends a track for, when it draws another.
func (c *Client) blendTick(t *Track, drawn float64) float64 {
	next := slices.IndexFunc(t.Samples, func(s Seen) bool { return float64(s.Tick) > drawn })
	if c.bug() != LocalBlend || next < 1 {
		return drawn
	}
	const step = time.Second / localStepsPerSecond
	from, to := float64(t.Samples[next-1].Tick), float64(t.Samples[next].Tick)
	return from + float64((to-from)*float64(c.Now%step))/float64(step)
}

// sent returns the objects that the server tells the pilot of a ship about.
func (b Bug) sent(objects []wire.Object, w *World, ship uint16) []wire.Object {
	if b != CoarseSnapshots && b != CappedSnapshots {
		return objects
	}
	var own, others []wire.Object
	for _, o := range objects {
		if o.ID == ship {
			own = append(own, o)
			continue
		}
		if b == CoarseSnapshots {
			o.Pose = onGrid(o.Pose, snapshotGrid)
		}
		others = append(others, o)
	}
	if b == CappedSnapshots && len(others) > 1 {
		leftOut := int(w.Tick/(leftOutSeconds*w.TickRate)) % len(others)
		others = slices.Delete(others, leftOut, leftOut+1)
	}
	return append(own, others...)
}
