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

// judge refuses a shot, launches its rocket, or tests its ray.
func (s *Server) judge(c *Conn, shot Pending) {
	w, known := s.env.weapon(shot.Weapon, s.Policy.Bug)
	bug := s.Policy.Bug
	if w.flies() { // the bugs here are those of rays
		bug = Healthy
	}
	c.Tally.Judged = shot.Number
	if bug == Unanswered && shot.Number%unansweredEvery == 0 {
		return
	}
	origin := geom.Vec{X: shot.OriginX, Y: shot.OriginY}
	aim := bug.aim(origin, geom.Vec{X: shot.AimX, Y: shot.AimY})
	ray, now := geom.Aim(origin, aim, w.Reach), float64(s.World.Tick)
	if bug == HitTest {
		ray.Range *= reachShare
	}
	v := record.Verdict{
		T: s.now, Client: record.Int(c.Client), Shot: record.Int(shot.Number), Tick: s.World.Tick, Received: record.Some(shot.Received),
		Origin: record.Some(origin), Aim: record.Some(aim), RenderTick: record.Some(shot.RenderTick),
	}

	present, _ := s.History.at(now)
	if _, wouldHit := s.env.firstHit(ray, w.Radius, s.describe(present, c.Ship)); wouldHit && known && !w.flies() {
		c.Tally.HitsWithoutRewind++
	}

	tick := s.tickFor(shot.RenderTick, bug)
	result, rewound := invalid, []wire.Placed(nil)
	if known && origin.Finite() && aim.Finite() && geom.Finite(shot.RenderTick) {
		rewound, result = s.rewind(c, tick, now-shot.RenderTick)
		c.Tally.LastAge = now - shot.RenderTick
	}
	if result == noResult {
		result = s.checkGun(c, &w, origin)
	}
	if bug == WrongHistory && !result.Refused() {
		rewound, _ = s.History.at(tick + historySlipTicks)
	}

	switch {
	case result.Refused():
		v.Outcome, v.Reason = record.Refused, result.String()
		c.Tally.Refused++
	case w.flies():
		s.launch(c, shot, Trigger{shot.Weapon, origin, record.Some(aim)}, &w, tick)
		return
	default:
		v.RewindTick, v.Rewound = record.Some(tick), bug.spoil(s.describe(rewound, c.Ship))
		result = s.resolve(c, ray, w.Radius, &v)
	}
	c.Tally.Last = uint8(result)
	s.env.Emit(v.With(record.VerdictDetails{Weapon: w.Name}))
}

// tickFor returns the tick to rewind to for a claim.
func (s *Server) tickFor(claim float64, bug Bug) float64 {
	now := float64(s.World.Tick)
	if bug == RewindTime {
		claim = min(now, claim+float64(s.Policy.InterpTicks))
	}
	if s.Policy.Clamp {
		return max(claim, now-float64(s.Policy.MaxRewindTicks))
	}
	return claim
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
func (s *Server) checkGun(c *Conn, w *Weapon, origin geom.Vec) Result {
	rules, ok := s.env.ships()
	if !ok {
		return noResult
	}
	cooldown := int64(math.Floor(toTicks(w.Cooldown, s.Policy.TickRate)))
	if s.Policy.Bug == Rule {
		cooldown *= cooldownTimes
	}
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

// fastestShip is how many of its own widths a ship flies in a second, at most.
const fastestShip = 15

// checkOrigin accepts a point where a ship has lately been
// or is about to be, since its client draws it a little ahead.
func (s *Server) checkOrigin(ship *wire.Object, point geom.Vec) Result {
	slack := float64(2 * s.env.Rules.Entity(ship.Placed).Radius)
	for _, seconds := range [...]float64{0, 0.05, 0.1} {
		if Position(ship.Pose.Plus(ship.Rates[0], seconds)).Dist(point) <= slack {
			return noResult
		}
	}
	refusal := badOrigin
	for _, past := range slices.Backward(s.History[max(0, len(s.History)-int(s.Policy.MaxRewindTicks)-1):]) {
		i := slices.IndexFunc(past.Objects, func(p wire.Placed) bool { return p.ID == ship.ID })
		if i < 0 {
			continue
		}
		reach := slack
		if past.Objects[i].Life != ship.Life { // it was hit first, and its client flew on until it heard
			if s.env.Version == wire.First {
				return respawned
			}
			refusal = respawned
			reach += float64(slack*fastestShip*float64(s.World.Tick-past.Tick)) / float64(s.World.TickRate)
		}
		if Position(past.Objects[i].Pose).Dist(point) <= reach {
			return noResult
		}
	}
	return refusal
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
func (s *Server) resolve(c *Conn, ray geom.Ray, radius float64, v *record.Verdict) Result {
	s.ignoreTheDead(v.Rewound)
	target, ok := s.env.firstHit(ray, radius, v.Rewound)
	if !ok {
		v.Outcome = record.Miss
		return miss
	}
	v.Outcome, v.Target = record.Hit, v.Rewound[target].ID
	c.Tally.Hits++
	s.kill(v.Target)
	return hit
}

// ignoreTheDead marks the rewound targets whose life is over, since it can end only once.
func (s *Server) ignoreTheDead(rewound []record.Entity) {
	for i := range rewound {
		e := &rewound[i]
		alive := slices.ContainsFunc(s.World.Objects, func(o wire.Object) bool { return record.Int(o.ID) == e.ID && int64(o.Life) == e.Life.Value })
		if c := s.pilot(e.ID); s.Policy.Bug == TargetState && c != nil && c.Respawned {
			alive = false
		}
		e.Ignored = e.Ignored || !alive && !e.Blocks
	}
}

// pilot returns the connection that steers an entity, or nil.
func (s *Server) pilot(id record.ID) *Conn {
	for _, c := range s.Conns {
		if c.Ship != 0 && record.Int(c.Ship) == id {
			return c
		}
	}
	return nil
}

// kill respawns an entity, if it is a player's ship.
func (s *Server) kill(id record.ID) {
	rules, ok := s.env.ships()
	if c := s.pilot(id); ok && c != nil {
		rules.Spawn(&s.World, s.World.Find(c.Ship))
		c.Push, c.Respawned = geom.Vec{}, true
	}
}
