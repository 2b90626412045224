package shots

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Policy is explain.Policy, where its fields are described.
type Policy struct {
	MaxRewindTicks record.Opt[float64]
	Clamp          record.Opt[bool]
	NoRewind       bool
	WholeTicks     bool
	HitboxScale    record.Opt[float64]
	AsClaimed      bool
}

// Rejudgement is what a policy makes of one shot.
type Rejudgement struct {
	match.Ruling
	// Flipped says that the ruling is not the recorded one, and Disputed that it then differs from the screen.
	Flipped, Disputed bool
}

// limitHabit is how the server has been seen to treat a claim that is past its limit.
type limitHabit struct {
	clamps         bool // it rewinds as far as it can, rather than refuse
	countsFromTick bool // it counts the limit from its newest tick event, rather than from the verdict's tick
}

func (h *limitHabit) learn(d *ray) {
	if d.clamped() {
		start, _ := d.limitsStart()
		h.clamps, h.countsFromTick = true, start != d.judgedAt
	}
}

// rejudge returns nil if the evidence is missing.
func (d *ray) rejudge(p *Policy, scaledScenery *probe.Scenery) *Rejudgement {
	stands := &Rejudgement{Ruling: d.Ruling()}
	place, refused := d.tickUnder(p)
	if refused {
		return &Rejudgement{match.Ruling{Outcome: record.Refused}, d.Verdict != record.Refused, d.OnScreen == record.Hit}
	}
	sameTick := place == d.usedAt || math.IsNaN(place) && math.IsNaN(d.usedAt)
	unmoved := sameTick && d.Verdict != record.Refused && !p.AsClaimed
	if unmoved && p.HitboxScale.Or(1) == 1 {
		return stands
	}
	if !d.Consistent.Or(true) { // this server's ray test is not ours, so there is no telling
		return nil
	}

	scene := d.server.scene
	if !unmoved || !d.server.tested {
		m := d.truthAt(place)
		scene.World = m.World()
		if scene.World == nil || !scene.World.HasHitboxes() || !d.server.sweep.Valid() || d.fired == nil && !d.present.tested {
			return nil
		}
		if d.server.tested && !p.NoRewind {
			scene.World = d.withTheDead(scene.World)
		}
	}
	if p.HitboxScale.Set {
		scene.World = scene.World.Scaled(p.HitboxScale.Value)
		scene.Scenery = scaledScenery
	}
	result := d.server.sweep.Against(scene)
	_, flipped := result.Differs(d.claim)
	if _, changed := result.Differs(d.server.result.Claim()); d.server.tested && !changed {
		flipped = false // the geometry gives what it gave, so the server's rounding would too
	}
	if !flipped && d.Verdict != record.Refused {
		return stands
	}
	now := &Rejudgement{Ruling: match.Ruling{Outcome: record.Miss, Hits: result.Struck()}, Flipped: true}
	if len(result.Hits) > 0 {
		now.Outcome = record.Hit
	}
	if d.screen.tested {
		_, now.Disputed = d.screen.result.Differs(result.Claim())
	}
	return now
}

// withTheDead returns the truth of another tick, but with those as the server tested them who
// had died or respawned by the time of the verdict. No rewind brings a target back to life.
func (d *ray) withTheDead(then *world.World) *world.World {
	out := &world.World{Bodies: make([]world.Body, 0, len(then.Bodies))}
	for i := range then.Bodies {
		b := &then.Bodies[i]
		tested := d.judged.Poses.Find(b.ID)
		switch {
		case tested == nil && d.present.tested && stateOf(d.present.scene.Find(b.ID)) != stateOf(b):
		case tested != nil && (stateOf(tested) != stateOf(b) || match.LivesDiffer(tested.Life, b.Life)):
			out.Bodies = append(out.Bodies, *tested)
		default:
			out.Bodies = append(out.Bodies, *b)
		}
	}
	return out
}

// tickUnder returns the place on the line that a policy rewinds to, which may be NaN, or that it refuses the shot.
func (d *ray) tickUnder(p *Policy) (place float64, refused bool) {
	refused = d.Verdict == record.Refused
	switch {
	case refused && d.Cause != TooOld && (d.Cause != Future || !p.NoRewind):
		return 0, true
	case p.NoRewind:
		return d.judgedAt, false
	}

	place = d.usedAt
	if p.AsClaimed {
		place, refused = d.claimedAt, false
	}
	limit := p.MaxRewindTicks
	if !limit.Set && p.Clamp.Set {
		limit = d.setup.MaxRewindTicks
	}
	start, _ := d.limitsStart()
	if d.countsFromTick {
		start = d.judged.NewestTick
	}
	wasCut := d.clamped() || d.neverRewinds()
	switch {
	case !limit.Set || !d.Age.Set:
		if refused {
			return 0, true
		}
	case start-d.claimedAt <= limit.Value:
		if refused || wasCut {
			place = d.claimedAt
		}
	case p.Clamp.Or(wasCut || d.clamps):
		place = start - limit.Value
	default:
		return 0, true
	}
	if math.IsNaN(place) && (p.WholeTicks || p.HitboxScale.Set && !d.server.tested) {
		place = d.claimedAt
	}
	if p.WholeTicks {
		place = math.Floor(place)
	}
	return place, false
}
