package netcode

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// Result is how a shot ended, as a Tally carries it.
type Result uint8

// The results. All from invalid on are refusals.
const (
	noResult Result = iota
	hit
	miss
	invalid
	future
	tooOld
	tooSlow
	notLive
	respawned
	badOrigin
	tooSoon
	results
)

func (r Result) String() string {
	names := [...]string{"", "hit", "miss", "invalid", "future", "too_old", "latency", "not_live", "respawned", "origin", "cooldown", "unknown"}
	return names[min(r, results)]
}

// Refused reports whether the shot was not tested.
func (r Result) Refused() bool { return r >= invalid }

func (s *Server) judge(c *Conn, shot Pending) {
	origin, aim := geom.Vec{X: shot.OriginX, Y: shot.OriginY}, geom.Vec{X: shot.AimX, Y: shot.AimY}
	ray, now := geom.Aim(origin, aim, s.env.Rules.Reach()), float64(s.World.Tick)
	v := record.Verdict{
		T: s.now, Client: record.Int(c.Client), Shot: record.Int(shot.Number), Tick: s.World.Tick, Received: record.Some(shot.Received),
		Origin: record.Some(origin), Aim: record.Some(aim), RenderTick: record.Some(shot.RenderTick),
	}

	present, _ := s.History.at(now)
	if _, wouldHit := s.firstHit(ray, s.describe(present, c.Ship)); wouldHit {
		c.Tally.HitsWithoutRewind++
	}

	tick := shot.RenderTick
	if s.Policy.Clamp {
		tick = max(tick, now-float64(s.Policy.MaxRewindTicks))
	}
	result, rewound := invalid, []wire.Placed(nil)
	if origin.Finite() && aim.Finite() && geom.Finite(shot.RenderTick) {
		rewound, result = s.rewind(c, tick, now-shot.RenderTick)
	}
	if result == noResult {
		result = s.checkGun(c, origin)
	}

	if result.Refused() {
		v.Outcome, v.Reason = record.Refused, result.String()
		c.Tally.Refused++
	} else {
		v.RewindTick, v.Rewound = record.Some(tick), s.describe(rewound, c.Ship)
		result = s.resolve(c, ray, &v)
	}
	if c.Tally.Judged, c.Tally.Last = shot.Number, uint8(result); result != invalid {
		c.Tally.LastAge = now - shot.RenderTick
	}
	s.env.Emit(v)
}

// rewind returns the world at a tick, or why a shot may not have it.
func (s *Server) rewind(c *Conn, tick, claimedAge float64) ([]wire.Placed, Result) {
	p, age := &s.Policy, float64(s.World.Tick)-tick
	// Snapshots are a step apart, and the clocks are good to a few ticks.
	explained := c.RoundTrip + float64(p.InterpTicks+p.TickRate/p.SnapshotRate) + 3
	objects, held := s.History.at(tick)
	switch {
	case age < 0:
		return nil, future
	case age > float64(p.MaxRewindTicks) || !held:
		return nil, tooOld
	case p.CheckLatency && claimedAge > explained:
		return nil, tooSlow
	}
	return objects, noResult
}

// checkGun returns why a ship could not have fired from origin now, if it could not.
func (s *Server) checkGun(c *Conn, origin geom.Vec) Result {
	rules, ok := s.env.ships()
	if !ok {
		return noResult
	}
	cooldown := int64(math.Floor(toTicks(rules.Cooldown(), s.Policy.TickRate)))
	switch wrongPlace := s.checkOrigin(s.World.Find(c.Ship), origin); {
	case !rules.Live(s.World.Match):
		return notLive
	case wrongPlace != noResult:
		return wrongPlace
	case s.World.Tick < c.ReadyAt:
		return tooSoon
	}
	// Jitter bunches shots up, so one may be half a cooldown early. The rate still holds.
	c.ReadyAt = max(c.ReadyAt, s.World.Tick-cooldown/2) + cooldown
	return noResult
}

// checkOrigin accepts a point where a ship, in its present life, has lately been
// or is about to be, since its client draws it a little ahead.
func (s *Server) checkOrigin(ship *wire.Object, point geom.Vec) Result {
	slack := float64(2 * s.env.Rules.Entity(ship.Placed).Radius)
	for _, seconds := range [...]float64{0, 0.05, 0.1} {
		if Position(ship.Pose.Plus(ship.Rates[0], seconds)).Dist(point) <= slack {
			return noResult
		}
	}
	for _, past := range slices.Backward(s.History[max(0, len(s.History)-int(s.Policy.MaxRewindTicks)-1):]) {
		switch i := slices.IndexFunc(past.Objects, func(p wire.Placed) bool { return p.ID == ship.ID }); {
		case i < 0:
		case past.Objects[i].Life != ship.Life: // it was hit first, and its client had yet to hear
			return respawned
		case Position(past.Objects[i].Pose).Dist(point) <= slack:
			return noResult
		}
	}
	return badOrigin
}

// describe returns the objects, but for the shooter, as entities. They are valid until the next call.
func (s *Server) describe(objects []wire.Placed, shooter uint16) []record.Entity {
	s.entities = append(s.entities[:0], record.Entity{})[:0] // not nil, which would mean "not recorded"
	for _, p := range objects {
		if p.ID != shooter {
			s.entities = append(s.entities, s.env.Rules.Entity(p))
		}
	}
	return s.entities
}

// resolve tests a ray against v.Rewound, completes v, and applies a hit.
func (s *Server) resolve(c *Conn, ray geom.Ray, v *record.Verdict) Result {
	objects := make([]*wire.Object, len(v.Rewound))
	for i := range v.Rewound {
		e := &v.Rewound[i]
		for j := range s.World.Objects {
			if o := &s.World.Objects[j]; record.Int(o.ID) == e.ID && int64(o.Life) == e.Life.Value {
				objects[i] = o
			}
		}
		e.Ignored = e.Ignored || objects[i] == nil // a life can end only once
	}
	target, ok := s.firstHit(ray, v.Rewound)
	if !ok {
		v.Outcome = record.Miss
		return miss
	}
	v.Outcome, v.Target = record.Hit, v.Rewound[target].ID
	c.Tally.Hits++
	if rules, ok := s.env.ships(); ok {
		rules.Spawn(&s.World, objects[target])
	}
	return hit
}

// firstHit returns the index of the nearest entity on the ray, unless scenery is nearer.
func (s *Server) firstHit(ray geom.Ray, entities []record.Entity) (index int, ok bool) {
	nearest := math.Inf(1)
	nearer := func(e *record.Entity) bool {
		shape, _ := e.Shape()
		if a := ray.Test(shape); !e.Ignored && a.Hit() && a.Entry < nearest {
			nearest = a.Entry
			return true
		}
		return false
	}
	for i := range entities {
		if nearer(&entities[i]) {
			index, ok = i, true
		}
	}
	scenery := s.env.Rules.Scenery()
	for i := range scenery {
		ok = ok && !nearer(&scenery[i])
	}
	return index, ok
}
