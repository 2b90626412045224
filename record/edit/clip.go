package edit

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/hindsight/hindsight/record"
)

// ClipOptions are the extras of Clip.
type ClipOptions struct {
	// Notes, unless nil, take the place of the recording's own.
	Notes []Note
	// Scrubber, unless nil, cleans everything that goes into the clip.
	Scrubber *Scrubber
	// Say, unless nil, is told in a sentence of each thing that was left out on purpose.
	Say func(string)
}

// Clip writes a part of a seekable recording to out, with the ticks, frames and
// verdicts that its shots need, from the checkpoint before. Of the level it takes only the triangles near those shots.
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

	e := newExtent(session, part)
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
	mesh := e.level.mesh()
	if mesh != nil && opts.Say != nil {
		opts.Say(describeExcerpt(mesh))
	}
	err = e.copy(r, opts.Notes, func(event record.Event) {
		if mesh != nil {
			for _, triangles := range mesh.Events(event.Time()) {
				w.Write(triangles)
			}
			mesh = nil
		}
		if cleaned := opts.Scrubber.clean(event); cleaned != nil {
			w.Write(cleaned)
		}
	})
	return cmp.Or(w.Close(), err)
}

func (x *extent) copy(r *record.Reader, notes []Note, write func(record.Event)) error {
	for _, shot := range x.taken {
		if !shot.judged {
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
		if atCheckpoint = atCheckpoint && !isCheckpoint; atCheckpoint || isMesh(e) || notes != nil && e.Type() == "note" {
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
