package match

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/pairing"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/words"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Shot is the evidence of one shot, or of one pellet.
type Shot struct {
	*pairing.Entry[*Shot]
	// These are nil until their event comes, and again once the shot has been settled with all of them in.
	Fired  *Firing
	Judged *Judging
	Landed *Landing

	// Legs has the later ones of a beam, in order, if this is its first. Each is a Shot too.
	Legs []*Shot
	// Trigger is shared with every other pellet and leg of this number.
	Trigger *Trigger

	// Revision changes whenever more is known, further verdicts aside.
	Revision int
	// Waiting says that it is judged but not settled, so each tick may still add to its evidence.
	Waiting bool
	// InGap says that events were lost as it was fired or soon after, and before it had a verdict.
	InGap bool

	// Of several verdicts, LastOutcome is that of the last, and Conflict says that one contradicts the first.
	LastOutcome record.Outcome
	Conflict    bool

	first Ruling
	saved *truth.History // around the first end of a projectile that flew on for long on the other side
}

// Trigger is one pull of the trigger, as each side had it.
type Trigger struct {
	// Fired and Judged are the weapon that each side names. They are empty until it has.
	Fired, Judged string

	shot record.ID
	t    time.Duration
}

// Firing is a shot event, with what was known when it was written.
type Firing struct {
	record.Shot
	Details record.ShotDetails
	Now     float64 // the clock's, with which its ticks are unwrapped
	// Screen is nil if there was no frame, or only a stale one. LastDrawn is the time of the frame even then.
	Screen    *Screen
	LastDrawn record.Opt[time.Duration]
	// ServerTick is the newest that had been written, or -Inf.
	ServerTick float64
	// Input is the newest that the client had predicted.
	Input record.Opt[int64]
	// ClientKnown says that the match had seen a snapshot of this client, and knew which entity it plays.
	ClientKnown bool
	// ShooterDead says, of a shot with no verdict, that the server had the shooter out of play when it should have arrived.
	ShooterDead bool
}

// Judging is a shot's first verdict, with what was known when it was written.
type Judging struct {
	record.Verdict
	Details record.VerdictDetails
	Claim   probe.Claim
	Now     float64
	// Poses takes the place of Rewound. It is nil if they were not recorded.
	Poses *world.World
	// Victim is the screen of the client that plays the target, or nil.
	Victim *Screen
	// Screen is that of the shooter, if the shot's own event had not come. Otherwise it is nil.
	Screen *Screen
	// NewestTick is the last that had been written, or -Inf.
	NewestTick float64
	// EarlierHits is whom the pellets before this one hit.
	EarlierHits []record.Struck
}

// Landing is a projectile's impact on screen, with what was known when it was written.
type Landing struct {
	record.Impact
	Claim  probe.Claim
	Now    float64
	Screen *Screen // nil if there was no frame, or only a stale one
}

// NewestSnapshot returns the newest tick that the client held when it drew the frame of the shot.
func (f *Firing) NewestSnapshot() record.Opt[float64] {
	if f.Screen == nil {
		return record.Opt[float64]{}
	}
	return f.Screen.Newest
}

// TruthFor is Truth.At, but also finds what was saved for a long flight.
func (m *Match) TruthFor(s *Shot, tick float64) truth.Moment {
	if s.saved != nil && tick < m.Truth.Oldest() {
		return s.saved.At(tick)
	}
	return m.Truth.At(tick)
}

// claimOf gathers whom an event says was hit, with its own target first.
func claimOf(outcome record.Outcome, target record.ID, part string, hits []record.Struck) probe.Claim {
	c := probe.Claim{Hit: outcome == record.Hit, Whole: len(hits) > 0}
	switch {
	case !c.Hit:
	case c.Whole:
		c.Struck = slices.Clone(hits)
		if first := c.Names(target); first != nil {
			first.Part = cmp.Or(first.Part, part)
			*first, c.Struck[0] = c.Struck[0], *first
		}
	case !target.IsZero():
		c.Struck = []record.Struck{{Target: target, Part: part}}
	}
	return c
}

// Ruling is how a shot ended, with everyone that it hit.
type Ruling struct {
	Outcome record.Outcome
	Hits    []record.Struck
}

// Same reports whether two rulings agree on the outcome and, where both name them, on the targets and the parts.
func (r Ruling) Same(other Ruling) bool {
	if len(r.Hits) == 0 || len(other.Hits) == 0 || r.Outcome != other.Outcome {
		return r.Outcome == other.Outcome
	}
	for _, a := range r.Hits {
		alike := func(b record.Struck) bool {
			return a.Target == b.Target && (a.Part == b.Part || a.Part == "" || b.Part == "")
		}
		if !slices.ContainsFunc(other.Hits, alike) {
			return false
		}
	}
	return len(r.Hits) == len(other.Hits)
}

// String is like "hit on 2 (head) and 3".
func (r Ruling) String() string {
	var names []string
	for _, struck := range r.Hits {
		name := words.Short(struck.Target.String())
		if struck.Part != "" {
			name += " (" + words.Short(struck.Part) + ")"
		}
		names = append(names, name)
	}
	if names == nil {
		return string(r.Outcome)
	}
	return string(r.Outcome) + " on " + words.List(names)
}
