package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Limbs is how a game records the hitboxes of its characters.
type Limbs int

const (
	// AsEntities gives each hitbox an ID of its own. That is the most work for diagnosis.
	AsEntities Limbs = iota
	// AsParts gives each character a root and its parts, in every event.
	AsParts
	// Lean has the parts only in verdicts, and in the frames in which shots are fired.
	Lean
)

// The sizes of Production.
const (
	players, limbsEach, clients = 32, 15, 4
	productionRate              = 64
)

// Production is a shooter of a real one's size: 32 characters of 15 hitboxes at 64 Hz, printed to three decimals. Each of four clients
// gets 32 snapshots, draws 144 frames and fires 4 shots a second. The server's history is a tick off, so some of those are disputed.
func Production(limbs Limbs) Game {
	s := record.Session{TickRate: productionRate, Game: "production", Units: "m", InterpTicks: record.Some(6.0), MaxRewindTicks: record.Some(32.0)}
	return Game{s, func(length time.Duration, emit func(record.Event)) {
		const framesASecond, delay = 144, 3
		c := crowd{limbs: limbs, poses: map[int64][]geom.Vec{}}
		rng := rand.New(rand.NewPCG(5, 5))
		tick := int64(-1)
		var underWay []record.Shot
		for frame := range int64(length.Seconds() * framesASecond) {
			now := (time.Duration(frame) * time.Second / framesASecond).Round(time.Microsecond)
			for ; (tick+1)*framesASecond <= frame*productionRate; tick++ {
				underWay = c.step(now, tick+1, delay, underWay, emit)
			}
			drawnAt := math.Round(1e4*(now.Seconds()*productionRate-delay-6)) / 1e4
			for n := 0; n < clients && drawnAt >= 0; n++ {
				client := record.Int(n + 1)
				emit(record.Frame{T: now, Client: client, RenderTick: drawnAt, Entities: c.rows(drawnAt, n, limbs != Lean)})
				if (frame+7*int64(n))%(framesASecond/4) != 0 || length-now < time.Second/3 {
					continue
				}
				if limbs == Lean {
					emit(record.Frame{T: now, Client: client, RenderTick: drawnAt, Entities: c.rows(drawnAt, n, true)})
				}
				shot := c.aim(rng, drawnAt, n)
				shot.T, shot.Client, shot.Shot = now, client, record.Int(1+frame/(framesASecond/4))
				emit(shot)
				underWay = append(underWay, shot)
			}
		}
	}}
}

// crowd is the characters, who weave about a ring.
type crowd struct {
	limbs Limbs
	poses map[int64][]geom.Vec // of the last ticks: each character's root, and then its limbs
	list  []record.Entity
}

func thousandths(v geom.Vec) geom.Vec {
	return geom.Vec{X: math.Round(1e3*v.X) / 1e3, Y: math.Round(1e3*v.Y) / 1e3, Z: math.Round(1e3*v.Z) / 1e3}
}

func (c *crowd) pose(tick int64) []geom.Vec {
	if c.poses[tick] != nil {
		return c.poses[tick]
	}
	t := float64(tick) / productionRate
	for player := range players {
		p := float64(player)
		sin, cos := math.Sincos(2 * math.Pi * p / players)
		root := geom.Vec{X: 25*cos + 2*math.Sin(2.1*t+p), Z: 25*sin + 2*math.Cos(1.7*t+2*p)}
		c.poses[tick] = append(c.poses[tick], thousandths(root))
		for limb := range limbsEach {
			sway := 0.03 * math.Sin(9*t+float64(limb))
			c.poses[tick] = append(c.poses[tick], thousandths(root.Add(geom.Vec{X: 0.25*float64(limb%3-1) + sway, Y: 0.2 + 0.35*float64(limb/3)})))
		}
	}
	delete(c.poses, tick-productionRate)
	return c.poses[tick]
}

var limbNames = func() (names [limbsEach]record.Extra) {
	for i := range names {
		names[i] = record.Extra(fmt.Sprintf(`{"part":"limb%d"}`, i))
	}
	return names
}()

func (c *crowd) id(player, limb int) record.ID {
	if c.limbs == AsEntities {
		return record.Int(player*limbsEach + limb + 1)
	}
	return record.Int(player + 1)
}

// rows returns everyone but one player, and is valid until the next call.
func (c *crowd) rows(tick float64, without int, withLimbs bool) []record.Entity {
	whole := int64(math.Floor(tick))
	from, to := c.pose(whole), c.pose(whole+1)
	c.list = c.list[:0]
	for i := range from {
		player, limb := i/(limbsEach+1), i%(limbsEach+1)-1
		if player == without || limb < 0 && c.limbs == AsEntities || limb >= 0 && !withLimbs {
			continue
		}
		e := record.Entity{ID: c.id(player, limb), Pos: thousandths(from[i].Lerp(to[i], tick-float64(whole)))}
		if limb >= 0 {
			e.Radius = 0.12
		}
		if limb >= 0 && c.limbs != AsEntities {
			e.Extra = limbNames[limb]
		}
		c.list = append(c.list, e)
	}
	return c.list
}

// step is the server's. It returns the shots that have yet to reach it.
func (c *crowd) step(now time.Duration, tick, delay int64, underWay []record.Shot, emit func(record.Event)) []record.Shot {
	const nobody = -1
	emit(record.Tick{T: now, Tick: tick, Entities: c.rows(float64(tick), nobody, c.limbs != Lean)})
	for len(underWay) > 0 && (now-underWay[0].T).Seconds()*productionRate >= float64(delay) {
		shot := underWay[0]
		shooter := slices.IndexFunc([]int{0, 1, 2, 3}, func(n int) bool { return c.id(n, 0) == shot.Shooter })
		emit(verdict(now, tick, shot, c.rows(shot.RenderTick+1, shooter, true)))
		underWay = underWay[1:]
	}
	for n := 0; n < clients && tick >= delay && (tick-delay)%2 == 0; n++ {
		emit(record.Snapshot{T: now, Client: record.Int(n + 1), Tick: tick - delay, Entities: c.rows(float64(tick-delay), nobody, c.limbs != Lean)})
	}
	return underWay
}

// aim returns a player's shot at about some limb of another.
func (c *crowd) aim(rng *rand.Rand, tick float64, player int) record.Shot {
	pose := c.pose(int64(math.Round(tick)))
	target := (player + 1 + rng.IntN(players-1)) % players
	shake := geom.Vec{X: rng.NormFloat64(), Y: rng.NormFloat64(), Z: rng.NormFloat64()}.Scale(0.08)
	return record.Shot{
		Shooter: c.id(player, 0), RenderTick: tick, Origin: thousandths(pose[player*(limbsEach+1)].Add(geom.Vec{Y: 2.2})),
		Aim: thousandths(pose[target*(limbsEach+1)+1+rng.IntN(limbsEach)].Add(shake)),
	}
}
