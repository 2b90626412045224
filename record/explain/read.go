package explain

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/truth"
)

func (a *Analyzer) read(r *record.Reader) error {
	for e := range r.Events() {
		a.Add(e)
	}
	return r.Err()
}

// Shots diagnoses every shot of a recording, in firing order.
func Shots(r *record.Reader) ([]*Shot, error) {
	a := NewAnalyzer(r.Session(), nil)
	err := a.read(r)
	return a.Shots(), err
}

// Corrections diagnoses every correction of a recording, in order.
func Corrections(r *record.Reader) ([]*Correction, error) {
	a := NewAnalyzer(r.Session(), nil)
	err := a.read(r)
	return a.Corrections(), err
}

// EachIncident reads a recording to its end, and calls take as Analyzer.StreamIncidents does.
// After an error, what was still being held is not handed on.
func EachIncident(r *record.Reader, take func(*incident.Incident), kinds ...*incident.Kind) error {
	a := NewAnalyzer(r.Session(), nil)
	a.StreamIncidents(take, kinds...)
	return a.readAndFinish(r)
}

// Each is EachIncident for shots and corrections. Either function may be nil.
func Each(r *record.Reader, shot func(*Shot), correction func(*Correction)) error {
	a := NewAnalyzer(r.Session(), nil)
	a.Stream(shot, correction)
	return a.readAndFinish(r)
}

func (a *Analyzer) readAndFinish(r *record.Reader) error {
	if err := a.read(r); err != nil {
		return err
	}
	a.Finish()
	return nil
}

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
	leadIn := match.Recall + time.Duration(min(truth.Ticks*truth.UsualTick(session.TickRate)/session.TickRate, 600)*float64(time.Second))
	if err := r.Seek(place.From - leadIn); err != nil {
		return nil, err
	}
	start, _, err := r.Span()
	if err != nil {
		return nil, err
	}
	number := record.Int(n).String()
	wanted := func(id record.ID) bool { return id.String() == number }
	a := newAnalyzer(session, registration{ShotKind, shots.Options{Only: wanted}.Start})
	primed, reached := place.From-leadIn <= start, false
	for e := range r.Events() {
		if e.Time() > place.To && !awaitsTicks(a.feed.Match, wanted) {
			break
		}
		reached = reached || e.Time() >= place.From
		primed = primed || !reached && a.feed.Truth.Full()
		a.Add(e)
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	found := a.Shots()
	levelKnown := !place.HasMesh || !a.feed.Walls.MeshStopsShots()
	if len(found) == 0 || !primed || !levelKnown || slices.ContainsFunc(found, func(s *Shot) bool { return s.internal().MayRestOnMore() }) {
		return nil, r.Seek(math.MinInt64)
	}
	return found, nil
}

func awaitsTicks(m *match.Match, wanted func(record.ID) bool) bool {
	for s := range m.Shots() {
		if s.Waiting && wanted(s.Shot) {
			return true
		}
	}
	return false
}
