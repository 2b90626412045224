package explain

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
)

func (a *Analyzer) read(r *record.Reader) error {
	for e := range r.Events() {
		a.Add(e)
	}
	return r.Err()
}

// Shots diagnoses every shot of a recording, in firing order.
func Shots(r *record.Reader) ([]*Shot, error) {
	a := NewAnalyzerOf(r.Session(), ShotKind)
	err := a.read(r)
	return a.Shots(), err
}

// Corrections diagnoses every correction of a recording, in order.
func Corrections(r *record.Reader) ([]*Correction, error) {
	a := NewAnalyzerOf(r.Session(), CorrectionKind)
	err := a.read(r)
	return a.Corrections(), err
}

// EachIncident reads a recording to its end, and calls take as Analyzer.StreamIncidents does.
// After an error, what was still being held is not handed on.
func EachIncident(r *record.Reader, take func(*incident.Incident), kinds ...*incident.Kind) error {
	a := NewAnalyzerOf(r.Session(), kinds...)
	a.StreamIncidents(take, kinds...)
	return a.readAndFinish(r)
}

// Each is EachIncident for shots and corrections. Either function may be nil.
func Each(r *record.Reader, shot func(*Shot), correction func(*Correction)) error {
	a := NewAnalyzerOf(r.Session(), ShotKind, CorrectionKind)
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
