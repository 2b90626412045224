package explain

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// Numbered diagnoses the shots of all clients whose number is n, from only the part of a recording
// around them. It returns them only if it is sure that they are what Shots would give. Otherwise it
// returns nil, with the reader back at its start, and the whole recording must be read.
func Numbered(r *record.Reader, n int64) ([]*Shot, error) {
	place, known := r.FindShot(n)
	session := r.Session()
	if !known || session.Clip.Set || session.Details().TickWrap.Set {
		return nil, nil
	}
	start, _, err := r.Span()
	if err != nil {
		return nil, err
	}
	timeOf := func(ticks float64) time.Duration {
		return time.Duration(min(ticks*truth.UsualTick(session.TickRate)/session.TickRate, 600) * float64(time.Second))
	}
	// The short lead fills each client's memory, and has the ticks that most diagnoses look at. The long one fills the truth too.
	short, long := max(match.Recall, timeOf(2*truth.SearchTicks)), match.Recall+timeOf(truth.Ticks)
	s := search{place: place, number: record.Int(n).String(), lead: short}
	for {
		a, found, err := s.read(r)
		if err != nil {
			return nil, err
		}
		anyShot := func(is func(*shots.Shot) bool) bool {
			return slices.ContainsFunc(found, func(s *Shot) bool { return is(s.internal()) })
		}
		lacksStart := place.From-s.lead > start
		lacksTicks := lacksStart && anyShot((*shots.Shot).Overran)
		switch {
		case len(found) == 0 || anyShot((*shots.Shot).MayRestOnMore):
		case lacksTicks && s.lead < long:
			s.lead = long
			continue
		case lacksTicks:
		case lacksStart && place.HasMesh && a.feed.UsedLevel() && !s.withLevel:
			s.withLevel = true
			continue
		case anyShot(endsAtTheMesh): // a "wall" anywhere in the recording would make the mesh only a picture
		default:
			return found, nil
		}
		return nil, r.Seek(math.MinInt64)
	}
}

func endsAtTheMesh(s *shots.Shot) bool { return s.Seen.WallDerived || s.Tested.WallDerived }

// search is how the part around some shots is read.
type search struct {
	place     record.ShotPlace
	number    string
	lead      time.Duration // before the place
	withLevel bool
}

func (s *search) wants(id record.ID) bool { return id.String() == s.number }

func (s *search) read(r *record.Reader) (a *Analyzer, found []*Shot, err error) {
	if s.withLevel {
		r, err = r.Within(s.place.From-s.lead, math.MaxInt64)
	} else {
		err = r.Seek(s.place.From - s.lead)
	}
	if err != nil {
		return nil, nil, err
	}
	a = newAnalyzer(r.Session(), registration{ShotKind, shots.Options{Only: s.wants}.Start})
	for e := range r.Events() {
		if e.Time() > s.place.To && !s.awaitsTicks(a.feed.Match) {
			break
		}
		a.Add(e)
	}
	return a, a.Shots(), r.Err()
}

func (s *search) awaitsTicks(m *match.Match) bool {
	for shot := range m.Shots() {
		if shot.Waiting && s.wants(shot.Shot) {
			return true
		}
	}
	return false
}
