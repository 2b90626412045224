package edit

import (
	"io"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// How much of a recording is read around a shot, for its clip.
const (
	nearbyBefore = 5 * time.Second
	nearbyAfter  = 3 * time.Second
)

// clipNearby is ClipIncident for an ordinary shot, from only the seconds around it. If anything might depend on
// the rest of the recording, it writes nothing, leaves the scrubber as it was and reports false.
func clipNearby(out io.Writer, r *record.Reader, in *incident.Incident, opts ClipOptions) (done bool, err error) {
	q, err := requestNearby(r, in, opts)
	if q == nil {
		return false, err
	}
	x, err := measure(q.source, q.part, 0)
	if err != nil {
		return false, nil //nolint:nilerr // reading the whole recording gives the error that holds
	}
	start, _, err := r.Span()
	lacksStart := x.from < in.T-nearbyBefore && in.T-nearbyBefore > start
	if err != nil || lacksStart || !x.seekable || x.checkpoints != nil || x.gaps != nil {
		return false, err
	}

	var scrubber *Scrubber
	if opts.Scrubber != nil {
		scrubber = new(*opts.Scrubber)
		if err := scrubber.learnNearby(r, q.source); err != nil {
			return false, err
		}
	}
	d := newDraft(q, x, 0)
	var checker *check.Checker
	change, err := d.try(scrubber, func(clip record.Session) func(record.Event) {
		checker = check.New(clip)
		return checker.Add
	})
	if err != nil || change != "" || len(checker.Problems()) > 0 { // the rest may rule those out
		return false, err
	}
	if scrubber != nil {
		*opts.Scrubber = *scrubber
	}
	return true, q.deliver(out, d)
}

// requestNearby returns nil unless the incident is a shot that can be diagnosed from the seconds around it.
func requestNearby(r *record.Reader, in *incident.Incident, opts ClipOptions) (*request, error) {
	// A game that can be simulated again needs its checkpoints, and its own redactor may learn from any event.
	shot, isShot := in.Facts.(*explain.Shot)
	if !isShot || r.Session().Rules != "" || opts.Scrubber != nil && opts.Scrubber.Game != nil {
		return nil, nil
	}
	number, err := strconv.ParseInt(shot.ID.String(), 10, 64)
	if err != nil {
		return nil, nil //nolint:nilerr // such a shot is just not in the recording's directory
	}
	numbered, err := explain.Numbered(r, number)
	q := &request{part: in.Clip(), ClipOptions: opts}
	for _, other := range numbered {
		if other.Incident().ListedIn(q.part) {
			q.listed = append(q.listed, other.Incident())
		}
	}
	if !q.pick(in) {
		return nil, err
	}
	if q.source, err = r.Within(in.T-nearbyBefore, in.T+nearbyAfter); err != nil {
		return nil, err
	}
	return q, nil
}

// learnNearby has a scrubber learn from a part of a recording, and from wherever the whole may name a secret.
func (s *Scrubber) learnNearby(whole, part *record.Reader) error {
	s.learn(whole.Session())
	if err := whole.Skim(mayNameASecret, s.learn); err != nil {
		return err
	}
	if !s.Anonymize { // the rest is of use only for stand-ins
		return nil
	}
	return scan(part, s.learn)
}
