package recordtest

import "github.com/hindsight/hindsight/record"

// Judge is a game's own server-side code. Neither method may keep an event's slices.
type Judge interface {
	// Tick takes the truth of one tick, to store in the game's history.
	Tick(record.Tick)
	// Judge decides a shot at the last tick given. It sets Outcome and Target,
	// and for a full diagnosis Reason, RewindTick and Rewound.
	Judge(record.Shot) record.Verdict
}

// Rejudged returns the recording with each verdict replaced by the game's own,
// given at the same tick as the recorded one.
func (r *Recording) Rejudged(judge Judge) *Recording {
	r.t.Helper()
	f := &rejudging{judge: judge, shots: map[[2]record.ID]record.Shot{}}
	return r.Through(func(_ record.Session, emit func(record.Event)) func(record.Event) {
		f.emit = emit
		return f.add
	})
}

type rejudging struct {
	judge Judge
	emit  func(record.Event)
	shots map[[2]record.ID]record.Shot
	early []record.Verdict // written before their own tick
	tick  record.Opt[int64]
}

func (f *rejudging) add(event record.Event) {
	switch e := event.(type) {
	case record.Tick:
		f.judge.Tick(e)
		f.tick = record.Some(e.Tick)
		f.emit(e)
	case record.Shot:
		f.shots[[2]record.ID{e.Client, e.Shot}] = e
		f.emit(e)
	case record.Verdict:
		f.early = append(f.early, e)
	default:
		f.emit(e)
	}
	for ; len(f.early) > 0 && f.tick.Set && f.early[0].Tick <= f.tick.Value; f.early = f.early[1:] {
		f.rejudge(f.early[0])
	}
}

func (f *rejudging) rejudge(was record.Verdict) {
	shot, fired := f.shots[[2]record.ID{was.Client, was.Shot}]
	if !fired { // a server's recording has only what its verdicts say of the shot
		if !was.Origin.Set || !was.Aim.Set || !was.RenderTick.Set {
			return
		}
		shot = record.Shot{T: was.T, Client: was.Client, Shot: was.Shot, Origin: was.Origin.Value, Aim: was.Aim.Value, RenderTick: was.RenderTick.Value}
	}
	v := f.judge.Judge(shot)
	v.T, v.Client, v.Shot, v.Tick, v.Received = was.T, was.Client, was.Shot, was.Tick, was.Received
	f.emit(v)
}
