package explain

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// undiagnosed stands for the result of a shot that nobody has asked for.
var undiagnosed = new(Shot)

// Numbered diagnoses the shots of all clients whose number is n, from only the part of a recording
// around them. It returns them only if it is sure that they are what Shots would give. Otherwise it
// returns nil, with the reader back at its start, and the whole recording must be read.
func Numbered(r *record.Reader, n int64) ([]*Shot, error) {
	place, known := r.FindShot(n)
	session := r.Session()
	if !known || session.Clip.Set || session.Details().TickWrap.Set {
		return nil, nil
	}
	// That fills the truth and each client's memory, in a game whose every tick is recorded.
	leadIn := recall + time.Duration(min(truth.Ticks/session.TickRate, 600)*float64(time.Second))
	if err := r.Seek(place.From - leadIn); err != nil {
		return nil, err
	}
	start, _, err := r.Span()
	if err != nil {
		return nil, err
	}
	a, number := NewAnalyzer(session, nil), record.Int(n).String()
	wanted := func(ev *evidence) bool { return ev.key.shot.String() == number }
	a.only = wanted
	primed, reached := place.From-leadIn <= start, false
	for e := range r.Events() {
		if e.Time() > place.To && !slices.ContainsFunc(a.waiting, wanted) {
			break
		}
		reached = reached || e.Time() >= place.From
		primed = primed || !reached && a.truth.Full()
		a.Add(e)
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	shots := filter(a.Shots(), func(s *Shot) bool { return s.ID.String() == number })
	levelKnown := !place.HasMesh || a.levelIsScenery
	if shots == nil || !primed || !levelKnown || slices.ContainsFunc(shots, (*Shot).mayRestOnMore) {
		return nil, r.Seek(math.MinInt64)
	}
	return shots, nil
}

// mayRestOnMore reports whether a shot's diagnosis could depend on events far from it. That of one with missing, late
// or repeated evidence does, and so does a projectile's, or one whose client's state the analyzer had yet to learn.
func (s *Shot) mayRestOnMore() bool {
	return !s.primed || s.Cause == Duplicate || !s.Compared() || s.Flights != nil || (s.Judged.Value-s.Fired.Value).Abs() > settleTime
}
