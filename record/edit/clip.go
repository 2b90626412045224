package edit

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
)

// What a clip takes beyond its range, so that its shots are diagnosed as in the whole.
const (
	historyTicks    = 96  // before the oldest tick of a shot: as far as diagnosis looks for a pose
	oldestTicks     = 512 // a claim older than this is past what diagnosis holds
	afterVerdict    = 1250 * time.Millisecond
	awaitingVerdict = 5 * time.Second  // for a shot that has none
	checkpointReach = 30 * time.Second // back, for a checkpoint to re-simulate from
)

// ClipOptions are the extras of Clip.
type ClipOptions struct {
	// Notes, unless nil, take the place of the recording's own.
	Notes []Note
	// Scrubber, unless nil, cleans everything that goes into the clip.
	Scrubber *Scrubber
}

// Clip writes a part of a seekable recording to out, with the ticks, frames and
// verdicts that its shots need, from the checkpoint before.
func Clip(out io.Writer, r *record.Reader, part record.Clip, opts ClipOptions) error {
	session := r.Session()
	if whole := session.Clip; whole.Set {
		if part.From, part.To = max(part.From, whole.Value.From), min(part.To, whole.Value.To); part.Shot.IsZero() {
			part.Client, part.Shot = whole.Value.Client, whole.Value.Shot
		}
	}
	start, end, err := r.Span()
	if err != nil {
		return err
	}
	if part.From, part.To = max(part.From, start), min(part.To, end); part.From > part.To {
		return errors.New("the recording has nothing in that range")
	}

	e := extent{part: part, tickRate: session.TickRate, shots: map[shotKey]*clippedShot{}, clients: map[record.ID]*lastSeen{}}
	e.from, e.to = part.From-e.ticks(historyTicks), part.To
	err = scan(r, func(event record.Event) {
		e.add(event)
		opts.Scrubber.learn(event)
	})
	if err != nil {
		return err
	}
	opts.Scrubber.learn(session)
	session.Clip = record.Some(part)
	w, err := record.NewWriter(out, opts.Scrubber.clean(session).(record.Session), record.Lossless())
	if err != nil {
		return err
	}
	err = e.copy(r, opts.Notes, func(event record.Event) {
		if event = opts.Scrubber.clean(event); event != nil {
			w.Write(event)
		}
	})
	return cmp.Or(w.Close(), err)
}

// extent works out which events a clip needs.
type extent struct {
	part        record.Clip
	tickRate    float64
	from, to    time.Duration
	shots       map[shotKey]*clippedShot // nil for those outside the range
	clients     map[record.ID]*lastSeen
	checkpoints []time.Duration
}

type clippedShot struct {
	fired  time.Duration
	oldest float64 // of the ticks drawn and claimed
	judged bool
}

type lastSeen struct {
	frame, snapshot record.Opt[time.Duration]
	snapshotShown   record.Opt[time.Duration] // the last before the frame
	renderTick      float64
}

func (x *extent) ticks(n float64) time.Duration {
	if !(n > 0) {
		return 0
	}
	return time.Duration(min(min(n, oldestTicks+historyTicks)/x.tickRate, 3600) * 1e9)
}

func (x *extent) client(id record.ID) *lastSeen {
	if x.clients[id] == nil {
		x.clients[id] = new(lastSeen)
	}
	return x.clients[id]
}

func (x *extent) inRange(t time.Duration) bool { return x.part.From <= t && t <= x.part.To }

func (x *extent) add(event record.Event) {
	switch e := event.(type) {
	case record.Checkpoint:
		x.checkpoints = append(x.checkpoints, e.T)
	case record.Snapshot:
		x.client(e.Client).snapshot = record.Some(e.T)
	case record.Frame:
		c := x.client(e.Client)
		c.frame, c.snapshotShown, c.renderTick = record.Some(e.T), c.snapshot, e.RenderTick
	case record.Shot:
		key, c := shotKey{e.Client, e.Shot}, x.client(e.Client)
		if x.shots[key] = nil; x.inRange(e.T) {
			x.shots[key] = &clippedShot{fired: e.T, oldest: min(e.RenderTick, c.renderTick)}
			x.from = min(x.from, c.frame.Or(e.T), c.snapshotShown.Or(e.T))
		}
	case record.Verdict:
		shot, fired := x.shots[shotKey{e.Client, e.Shot}]
		if !fired && x.inRange(e.T) {
			shot = &clippedShot{fired: e.T, oldest: e.RenderTick.Or(float64(e.Tick))}
			x.shots[shotKey{e.Client, e.Shot}] = shot
		}
		if shot != nil {
			age := float64(e.Tick) - min(shot.oldest, e.RewindTick.Or(shot.oldest))
			x.from, x.to, shot.judged = min(x.from, e.T-x.ticks(age+historyTicks)), max(x.to, e.T+afterVerdict), true
		}
	}
}

func (x *extent) copy(r *record.Reader, notes []Note, write func(record.Event)) error {
	for _, shot := range x.shots {
		if shot != nil && !shot.judged {
			x.to = max(x.to, shot.fired+awaitingVerdict)
		}
	}
	// Events of a checkpoint's own moment may come before it, so it must be strictly earlier.
	atCheckpoint := false
	for _, t := range slices.Backward(x.checkpoints) {
		if t < x.from && x.from-t <= checkpointReach {
			x.from, atCheckpoint = t, true
			break
		}
	}
	if err := r.Seek(x.from); err != nil {
		return err
	}

	pending := slices.DeleteFunc(slices.Clone(notes), func(n Note) bool { return n.T < x.from || n.T > x.to })
	slices.SortStableFunc(pending, func(a, b Note) int { return cmp.Compare(a.T, b.T) })
	for e := range r.Events() {
		if e.Time() > x.to {
			break
		}
		_, isCheckpoint := e.(record.Checkpoint)
		if atCheckpoint = atCheckpoint && !isCheckpoint; atCheckpoint || notes != nil && e.Type() == "note" {
			continue
		}
		for ; len(pending) > 0 && pending[0].T < e.Time(); pending = pending[1:] {
			write(pending[0].event())
		}
		write(e)
	}
	for _, n := range pending {
		write(n.event())
	}
	return r.Err()
}
