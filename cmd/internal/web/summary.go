package web

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// summary is a recording's line in the list.
type summary struct {
	Game        string  `json:"game"`
	Length      string  `json:"length"`
	Shots       int     `json:"shots"`
	Disputes    int     `json:"disputes"`
	Corrections int     `json:"corrections"`
	Glitches    int     `json:"glitches"`
	Seconds     float64 `json:"seconds"`
	// Findings counts those that are not by design, and Faults the incidents that they caused. Other disputes need no mending.
	Findings int `json:"findings"`
	Faults   int `json:"faults"`
	// Harm is the sum of theirs, by which the worst match is found.
	Harm    float64 `json:"harm"`
	Finding string  `json:"finding"`
	Warning string  `json:"warning"`
}

func (l *library) summarize(ctx context.Context, name string, byDesign []string) (summary, error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return summary{}, ctx.Err()
	}
	file, err := l.open(name)
	if err != nil {
		return summary{}, err
	}
	defer func() { _ = file.Close() }() // only read
	info, err := file.Stat()
	if err != nil {
		return summary{}, plain(name, err)
	}
	key := entry{name, info.Size(), info.ModTime().UTC()}
	if known, ok := l.summaries[key]; ok {
		return known, nil
	}
	s, err := summaryOf(ctx, file, name, byDesign)
	if len(l.summaries) > maxListed {
		clear(l.summaries)
	}
	if err == nil {
		l.summaries[key] = s
	}
	return s, err
}

func summaryOf(ctx context.Context, file *os.File, name string, byDesign []string) (summary, error) {
	r, err := record.NewReader(file, name)
	if err != nil {
		return summary{}, err
	}
	defer func() { _ = r.Close() }() // only read
	r.AddByDesign(byDesign...)
	s := summary{Game: r.Session().Game}
	a := explain.NewAnalyzer(r.Session(), func(explain.FrameStats) {})
	a.StreamIncidents(s.count, explain.Kinds()...)
	var start record.Opt[time.Duration]
	var end time.Duration
	for e := range r.Events() {
		if ctx.Err() != nil {
			return summary{}, fmt.Errorf("%s: it is too long to sum up here", name)
		}
		a.Add(e)
		start, end = record.Some(start.Or(e.Time())), e.Time()
	}
	a.Finish()
	s.Length, s.Seconds = explain.Clock(end-start.Value), (end - start.Value).Seconds()
	for _, f := range a.Stats().Findings {
		s.addFinding(&f)
	}
	if scope := a.Scope(explain.DesyncKind); s.Findings == 0 && 2*scope.Value.Checked < scope.Value.Of { // so that none is not taken for checked
		s.Warning = scope.Value.Text
	}
	if warnings := r.Warnings(); len(warnings) > 0 {
		s.Warning = warnings[0].Text
	}
	return s, r.Err()
}

// count leaves out the shots of bots, which cannot be disputed.
func (s *summary) count(in *incident.Incident) {
	switch facts := in.Facts.(type) {
	case *explain.Shot:
		if facts.Cause != explain.Bot {
			s.Shots++
		}
		if facts.Disputed.Value {
			s.Disputes++
		}
	case *explain.Correction:
		s.Corrections++
	case *explain.Glitch:
		s.Glitches++
	}
}

// addFinding takes them in their order, in which the most harmful is first.
func (s *summary) addFinding(f *explain.Finding) {
	if s.Finding == "" && f.Kind == explain.DesyncKind.Name {
		s.Finding = "Desync: " + f.Brief("")
	} else if s.Finding == "" {
		s.Finding = fmt.Sprintf("For client %v, %s", f.Client, f.Brief(""))
	}
	if f.ByDesign {
		return
	}
	s.Findings++
	s.Harm += f.Harm
	if f.Disputes != nil {
		s.Faults += *f.Disputes
	}
}
