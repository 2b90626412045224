package edit

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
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
// verdicts that its shots need and the moves that its corrections need, from the checkpoint before. Of the level it takes only the
// triangles near those shots. If the recording has lost events that the clip needs, so has the clip.
//
// The clip is diagnosed before it is written. If that gives an incident another cause, detail, proof, verdict or dispute than
// the whole recording does, the clip takes more of the recording. If that does not help, nothing is written, and the error says why.
//
// A part with a Kind is about an incident that has no event of its own, and holds the incident's From and To.
// A clip of a clip is about the same subject, unless part names another.
func Clip(out io.Writer, r *record.Reader, part record.Clip, opts ClipOptions) error {
	part = partWithin(r.Session(), part)
	listed, err := listedIn(r, part)
	if err != nil {
		return err
	}
	q := &request{source: r, part: part, listed: listed, ClipOptions: opts}
	if whole := r.Session().Clip.Value; whole.Client == part.Client && whole.Shot == part.Shot {
		q.pellet = r.Session().Details().ClipPellet
	}
	return q.write(out)
}

// ClipIncident is Clip for one incident of the recording. Unlike a part, that tells apart
// the pellets of a shot, shots that share a number, and rounds whose clocks each start again.
func ClipIncident(out io.Writer, r *record.Reader, in *incident.Incident, opts ClipOptions) error {
	if done, err := clipNearby(out, r, in, opts); done || err != nil {
		return err
	}
	part := partWithin(r.Session(), in.Clip())
	listed, err := listedIn(r, part)
	if err != nil {
		return err
	}
	q := &request{source: r, part: part, listed: listed, ClipOptions: opts}
	if !q.pick(in) {
		return fmt.Errorf("the %s is not in the recording", in.Kind.Name)
	}
	return q.write(out)
}

// partWithin confines a part to the recording's own, if that is a clip.
func partWithin(s record.Session, part record.Clip) record.Clip {
	if whole := s.Clip.Value; s.Clip.Set {
		part.From, part.To = max(part.From, whole.From), min(part.To, whole.To)
		if !part.HasSubject() {
			whole.From, whole.To = part.From, part.To
			part = whole
		}
	}
	return part
}

// request is a clip that has been asked for.
type request struct {
	ClipOptions
	source  *record.Reader
	part    record.Clip
	listed  []*incident.Incident // those of the whole recording that the part picks
	subject *incident.Incident   // one of them, or nil
	pellet  record.Opt[int64]    // to open on
}

// pick makes an incident the subject, and reports whether it is listed.
func (q *request) pick(in *incident.Incident) bool {
	// A recording that has grown since may now give the incident another row.
	i := slices.IndexFunc(q.listed, func(other *incident.Incident) bool { return rowOf(other) == rowOf(in) })
	if i < 0 {
		i = slices.IndexFunc(q.listed, func(other *incident.Incident) bool { return rowOf(other).moment == rowOf(in).moment })
	}
	if i < 0 {
		return false
	}
	q.subject = q.listed[i]
	if shot, ok := q.subject.Facts.(*explain.Shot); ok {
		q.narrowTo(shot)
	}
	return true
}

// narrowTo makes the clip open on one shot: it names the pellet, and leaves other shots with that number out of its range.
func (q *request) narrowTo(shot *explain.Shot) {
	var shots []*explain.Shot
	for _, in := range q.listed {
		shots = append(shots, in.Facts.(*explain.Shot))
	}
	pull := explain.PullOf(shots, shot)
	if pull.Telling() != shot {
		q.pellet = shot.Pellet
	}
	first, last := shot.Time(), shot.Time()
	for _, pellet := range pull {
		first, last = min(first, pellet.Time()), max(last, pellet.Time())
	}
	for _, other := range shots {
		if t := other.Time(); t < first {
			q.part.From = max(q.part.From, first-(first-t)/2)
		} else if t > last {
			q.part.To = min(q.part.To, last+(t-last)/2)
		}
	}
	q.listed = slices.DeleteFunc(q.listed, func(in *incident.Incident) bool { return !in.ListedIn(q.part) })
}

func (q *request) write(out io.Writer) error {
	d, err := q.draft()
	if err != nil {
		return err
	}
	if d.details.ClipRuledOut, err = ruledOut(q.source, d.file); err != nil {
		return err
	}
	if q.Scrubber != nil {
		err = d.scrub(q.Scrubber)
	} else if d.details.ClipRuledOut != "" {
		d.file, err = d.write(nil)
	}
	if err != nil {
		return err
	}
	return q.deliver(out, d)
}

func (q *request) deliver(out io.Writer, d *draft) error {
	if q.Say != nil {
		d.tell(q.Say)
	}
	_, err := out.Write(d.file)
	return err
}

// draft returns a clip that tells the recording's story, from the first take that gives one.
func (q *request) draft() (*draft, error) {
	var refusal error
	for skip := 0; ; skip++ {
		x, err := measure(q.source, q.part, skip)
		if err != nil {
			return nil, err
		}
		d := newDraft(q, x, skip)
		change, err := d.mend()
		if err != nil || change == "" {
			return d, err
		}
		refusal = cmp.Or(refusal, fmt.Errorf("a clip would tell another story, even with a minute more on each side: %s. Pass on the whole recording instead", change))
		if !x.otherTakes || !q.part.HasSubject() {
			return nil, refusal
		}
	}
}
