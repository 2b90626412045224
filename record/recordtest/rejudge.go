package recordtest

import (
	"cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/pairing"
	"github.com/hindsight/hindsight/record/internal/tickline"
)

// Judge is a game's own server-side code. Neither method may keep an event's slices.
type Judge interface {
	// Tick takes the truth of one tick, to store in the game's history.
	Tick(record.Tick)
	// Judge decides a shot at the last tick given. It sets Outcome and Target,
	// and for a full diagnosis Reason, RewindTick and Rewound. It is called once for each pellet,
	// and for each leg of a beam that the client has a shot event for.
	Judge(record.Shot) record.Verdict
}

// Rejudged returns the recording with each verdict replaced by the game's own, given
// at the same tick as the recorded one. Those of bots, of projectiles and of later legs that only the server has stay as they are.
func (r *Recording) Rejudged(judge Judge) *Recording {
	r.t.Helper()
	rejudged := r.Through(func(s record.Session, emit func(record.Event)) func(record.Event) {
		line := tickline.New(s)
		f := &rejudging{judge: judge, emit: emit, line: line, ledger: pairing.New[record.Shot](s, line)}
		return f.add
	})
	rejudged.flightsKept = true
	return rejudged
}

// rejudging is the filter that replaces verdicts. It holds each back until the judge has had the verdict's tick.
type rejudging struct {
	judge   Judge
	emit    func(record.Event)
	line    *tickline.Line
	ledger  *pairing.Ledger[record.Shot]
	held    []heldVerdict // in the order written
	started bool          // the judge has had a tick
}

type heldVerdict struct {
	record.Verdict
	shot *pairing.Entry[record.Shot]
}

func (f *rejudging) add(event record.Event) {
	f.line.Add(event)
	switch e := event.(type) {
	case record.Tick:
		f.judge.Tick(e)
		f.started = true
		f.emit(e)
	case record.Shot:
		f.ledger.Fire(&e, new(e.Details())).Data = e
		f.emit(e)
	case record.Verdict:
		f.held = append(f.held, heldVerdict{record.Clone(e).(record.Verdict), f.ledger.Judge(&e, new(e.Details()))})
	default:
		f.emit(e)
	}
	for len(f.held) > 0 && f.started && f.line.Place(float64(f.held[0].Tick), f.line.Now()) <= f.line.Now() {
		f.rejudge(f.held[0].Verdict, f.held[0].shot)
		f.held = f.held[1:]
	}
	f.ledger.Expire(event.Time(), nil)
}

func (f *rejudging) rejudge(was record.Verdict, entry *pairing.Entry[record.Shot]) {
	details := was.Details()
	shot := entry.Data
	if details.Bot || entry.Flies || details.Path != nil || details.Leg.Value > 0 && !entry.HasShot {
		f.emit(was)
		return
	}
	if !entry.HasShot { // a server's recording has only what its verdicts say of the shot
		if !was.Origin.Set || !was.Aim.Set || !was.RenderTick.Set {
			return
		}
		shot = record.Shot{T: was.T, Client: was.Client, Shot: was.Shot, Origin: was.Origin.Value, Aim: was.Aim.Value, RenderTick: was.RenderTick.Value}
		shot = shot.With(record.ShotDetails{Weapon: details.Weapon, Pellet: details.Pellet, Wall: details.Wall, Leg: details.Leg})
	}
	v := f.judge.Judge(shot)
	v.T, v.Client, v.Shot, v.Tick, v.Received = was.T, was.Client, was.Shot, was.Tick, was.Received
	reach := cmp.Or(v.Details().Range, details.Range) // a judge need not know where the leg ended
	f.emit(v.With(record.VerdictDetails{Weapon: details.Weapon, Pellet: details.Pellet, Leg: details.Leg, Range: reach}))
}
