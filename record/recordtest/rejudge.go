package recordtest

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/tickline"
)

// Judge is a game's own server-side code. Neither method may keep an event's slices.
type Judge interface {
	// Tick takes the truth of one tick, to store in the game's history.
	Tick(record.Tick)
	// Judge decides a shot at the last tick given. It sets Outcome and Target,
	// and for a full diagnosis Reason, RewindTick and Rewound. It is called once for each pellet.
	Judge(record.Shot) record.Verdict
}

// Rejudged returns the recording with each verdict replaced by the game's own, given
// at the same tick as the recorded one. Those of bots and of projectiles stay as they are.
func (r *Recording) Rejudged(judge Judge) *Recording {
	r.t.Helper()
	rejudged := r.Through(func(s record.Session, emit func(record.Event)) func(record.Event) {
		f := &rejudging{judge: judge, emit: emit, line: tickline.New(s), shots: map[shotKey]record.Shot{}}
		return f.add
	})
	rejudged.flightsKept = true
	return rejudged
}

type shotKey struct {
	client, shot record.ID
	pellet       record.Opt[int64]
}

type rejudging struct {
	judge   Judge
	emit    func(record.Event)
	line    *tickline.Line
	shots   map[shotKey]record.Shot
	early   []record.Verdict // written before their own tick
	started bool             // the judge has had a tick
}

func (f *rejudging) add(event record.Event) {
	f.line.Add(event)
	switch e := event.(type) {
	case record.Tick:
		f.judge.Tick(e)
		f.started = true
		f.emit(e)
	case record.Shot:
		f.shots[shotKey{e.Client, e.Shot, e.Details().Pellet}] = e
		f.emit(e)
	case record.Verdict:
		f.early = append(f.early, record.Clone(e).(record.Verdict))
	default:
		f.emit(e)
	}
	for len(f.early) > 0 && f.started && f.line.Place(float64(f.early[0].Tick), f.line.Now()) <= f.line.Now() {
		f.rejudge(f.early[0])
		f.early = f.early[1:]
	}
}

func (f *rejudging) rejudge(was record.Verdict) {
	details := was.Details()
	shot, fired := f.shots[shotKey{was.Client, was.Shot, details.Pellet}]
	if details.Bot || shot.Details().Projectile || details.Path != nil {
		f.emit(was)
		return
	}
	if !fired { // a server's recording has only what its verdicts say of the shot
		if !was.Origin.Set || !was.Aim.Set || !was.RenderTick.Set {
			return
		}
		shot = record.Shot{T: was.T, Client: was.Client, Shot: was.Shot, Origin: was.Origin.Value, Aim: was.Aim.Value, RenderTick: was.RenderTick.Value}
		shot = shot.With(record.ShotDetails{Weapon: details.Weapon, Pellet: details.Pellet, Wall: details.Wall})
	}
	v := f.judge.Judge(shot)
	v.T, v.Client, v.Shot, v.Tick, v.Received = was.T, was.Client, was.Shot, was.Tick, was.Received
	f.emit(v.With(record.VerdictDetails{Weapon: details.Weapon, Pellet: details.Pellet}))
}
