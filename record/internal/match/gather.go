package match

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/pairing"
	"github.com/hindsight/hindsight/record/internal/world"
)

// This file gathers the evidence of a shot as its events come.

// gapReach is how long after a shot a gap may have swallowed its verdict.
const gapReach = 5 * time.Second

// shotOf returns the shot of an entry, which it makes if the entry is new.
func (f *Feed) shotOf(e *pairing.Entry[*Shot], t time.Duration) *Shot {
	if e.Data == nil {
		e.Data = &Shot{Entry: e, Trigger: f.triggerOf(e, t)}
		if e.Head != nil {
			e.Head.Data.Legs = append(e.Head.Data.Legs, e.Data)
		}
	}
	return e.Data
}

// triggerOf finds the pull of a new shot among its client's last few, whatever its pellet, or starts one.
func (f *Feed) triggerOf(e *pairing.Entry[*Shot], t time.Duration) *Trigger {
	const remembered = 16
	recent := f.triggers[e.Client]
	for _, trigger := range slices.Backward(recent) {
		if trigger.shot == e.Shot && (t-trigger.t).Abs() < pairing.SameMoment {
			return trigger
		}
	}
	trigger := &Trigger{shot: e.Shot, t: t}
	f.triggers[e.Client] = append(recent[max(0, len(recent)-remembered):], trigger)
	return trigger
}

func (f *Feed) addShot(e record.Shot) {
	c := f.client(e.Client)
	fired := &Firing{
		Shot: e, Details: e.Details(), Now: f.line.Now(), ServerTick: f.history.Newest(),
		Screen: c.holdScreen(e.T), ClientKnown: c.Newest.Set && !c.unsureOfSelf,
	}
	if c.Screen != nil {
		fired.LastDrawn = record.Some(c.Screen.T)
	}
	if move := c.Predicted.Newest(); move != nil {
		fired.Input = record.Some(move.Input)
	}
	c.shooter, c.Heard = e.Shooter, record.Some(e.T)
	if fired.Details.Projectile {
		c.launched = c.Heard
	}
	f.Walls.AddWall(fired.Details.Wall)

	s := f.shotOf(f.ledger.Fire(&fired.Shot, &fired.Details), e.T)
	s.Fired, s.Trigger.Fired = fired, fired.Details.Weapon
	s.InGap = s.InGap || f.gap.Set && f.gap.Value.T <= e.T && e.T < f.gap.Value.End
	f.moveOn(s, &f.underWay)
}

func (f *Feed) addVerdict(e record.Verdict) {
	f.settle(e.T, false)
	f.ServerHeard = record.Some(e.T)
	judged := &Judging{Verdict: e, Details: e.Details(), Now: f.line.Now(), NewestTick: f.history.Newest()}
	judged.Rewound = nil // it is the reader's memory
	judged.Claim = claimOf(e.Outcome, e.Target, judged.Details.Part, judged.Details.Hits)
	f.Walls.AddWall(judged.Details.Wall)

	s := f.shotOf(f.ledger.Judge(&judged.Verdict, &judged.Details), e.T)
	ruling := Ruling{e.Outcome, judged.Claim.Struck}
	if s.Verdicts > 1 {
		s.LastOutcome = e.Outcome
		// To refuse the copy of a shot is no second opinion.
		s.Conflict = s.Conflict || e.Outcome != record.Refused && !ruling.Same(s.first)
		return
	}
	if e.Rewound != nil {
		judged.Poses = new(f.spares.take())
		f.loader.Load(judged.Poses, e.Rewound)
	}
	judged.Victim = f.holdVictimsScreen(judged.Claim, e.Client, e.T)
	judged.EarlierHits = f.notePellet(s, judged.Claim.Struck)
	if c := f.Clients[e.Client]; c != nil && !s.HasShot && !judged.Details.Bot {
		judged.Screen = c.holdScreen(e.T)
	}
	if !judged.Details.Bot {
		s.Trigger.Judged = judged.Details.Weapon
	}
	s.Judged, s.first = judged, ruling
	f.moveOn(s, nil)
}

// notePellet takes whom a verdict names, and returns whom the earlier pellets of its trigger pull hit.
func (f *Feed) notePellet(s *Shot, hits []record.Struck) (earlier []record.Struck) {
	if !s.Pellet.Set {
		return nil
	}
	pull := f.pulls[s.Client]
	if pull.number != s.Pull {
		pull = pullHits{number: s.Pull}
	}
	f.pulls[s.Client] = pullHits{s.Pull, append(pull.hits, hits...)}
	return pull.hits
}

// pullHits is whom the pellets of one trigger pull have hit so far.
type pullHits struct {
	number int
	hits   []record.Struck
}

func (f *Feed) addImpact(e record.Impact) {
	c := f.client(e.Client)
	c.WritesImpacts = true
	entry := f.ledger.Land(&e)
	if entry == nil {
		return
	}
	entry.Data.Landed = &Landing{Impact: e, Claim: claimOf(e.Outcome, e.Target, e.Part, e.Hits), Now: f.line.Now(), Screen: c.holdScreen(e.T)}
	f.moveOn(entry.Data, &f.airborne)
}

// moveOn queues a shot of which more is known: to be settled if it is judged, and otherwise in the queue given.
func (f *Feed) moveOn(s *Shot, unjudged *[]*Shot) {
	s.Revision++
	switch {
	case s.Judged == nil:
		*unjudged = append(*unjudged, s)
	case !s.Waiting:
		s.Waiting = true
		f.waiting = append(f.waiting, s)
	}
}

// markShotsBefore marks those whose verdict may be among the events that a gap has lost.
func (f *Feed) markShotsBefore(gap record.Gap) {
	for _, e := range slices.Backward(f.ledger.Entries()) {
		if e.Verdicts > 0 {
			continue
		}
		if gap.T-e.Data.Fired.T > gapReach {
			break
		}
		e.Data.InGap = true
		e.Data.Revision++
	}
}

// watchArrivals looks at the shooters of the shots that should have reached the server by now, while the truth still has that tick.
func (f *Feed) watchArrivals() {
	for len(f.underWay) > 0 {
		if s := f.underWay[0]; s.Verdicts == 0 {
			arrival := f.arrivalOf(s.Fired)
			if f.history.Newest() <= arrival {
				return
			}
			s.Fired.ShooterDead = f.shooterDead(s.Fired, arrival)
			s.Revision++
		}
		f.underWay = f.underWay[1:]
	}
}

// arrivalOf estimates the tick at which a shot reaches the server, taking the way up to be as long as the way down.
func (f *Feed) arrivalOf(fired *Firing) float64 {
	drawnFrom := f.line.Place(fired.RenderTick, fired.Now) + f.InterpTicks.Value
	down := fired.ServerTick - fired.NewestSnapshot().Or(drawnFrom)
	if !(down > 0) {
		return fired.ServerTick + 1
	}
	return fired.ServerTick + math.Ceil(min(down, f.TickRate)) + 1
}

// shooterDead reports whether the server had a shot's shooter out of play, or in another life, at a tick.
func (f *Feed) shooterDead(fired *Firing, tick float64) bool {
	var drawn *world.Body
	if fired.Screen != nil {
		drawn = fired.Screen.Find(fired.Shooter)
	}
	then, before := f.history.At(tick), f.history.At(f.line.Place(fired.RenderTick, fired.Now))
	if !then.Known() || fired.Shooter.IsZero() {
		return false
	}
	was, _ := before.Around(fired.Shooter)
	is, _ := then.Around(fired.Shooter)
	if is == nil {
		return was != nil // some games never list the shooter
	}
	drawn = cmp.Or(drawn, was)
	return is.Ignored || is.Blocks || drawn != nil && LivesDiffer(drawn.Life, is.Life)
}
