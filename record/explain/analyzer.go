package explain

import (
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/diagnoser/frames"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
	"github.com/hindsight/hindsight/record/internal/holes"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/level"
)

// Analyzer diagnoses a recording as its events stream through it. Its memory grows only
// with the number of incidents, and after a call of Stream not even with that.
type Analyzer struct {
	feed   *match.Feed
	passes []*pass
	meters *frames.Meters // nil unless frames are measured
	delays delays
	holes  *holes.Finder
	stream *stream // nil unless Stream has been called
}

// pass is one diagnoser at work.
type pass struct {
	diagnoser.Pass
	kind     *incident.Kind
	reported []*incident.Incident // unless the analyzer streams
}

// stream is where the incidents of a streaming analyzer go.
type stream struct {
	take     func(*incident.Incident)
	kinds    []*incident.Kind // that take is called for
	coverage shots.CoverageCounter
	summary  *summary // nil unless frames are measured
}

// NewAnalyzer starts on a recording. If onFrame is not nil every frame is
// measured too, which Stats needs, and passed to it, each client's in order.
func NewAnalyzer(s record.Session, onFrame func(FrameStats)) *Analyzer {
	a := newAnalyzer(s, diagnosers...)
	a.delays = watchDelays(a.feed.Match)
	a.holes = holes.Watch(a.feed.Match)
	if onFrame != nil {
		a.meters = frames.Watch(a.feed.Match, func(f frames.Stats) { onFrame(FrameStats(f)) })
	}
	return a
}

// NewAnalyzerOf starts on a recording for some kinds of incident only, which takes less time. Such an analyzer has no Stats or Coverage.
func NewAnalyzerOf(s record.Session, kinds ...*incident.Kind) *Analyzer {
	isOther := func(d registration) bool { return !slices.Contains(kinds, d.kind) }
	return newAnalyzer(s, slices.DeleteFunc(slices.Clone(diagnosers), isOther)...)
}

func newAnalyzer(s record.Session, diagnosers ...registration) *Analyzer {
	a := &Analyzer{feed: match.NewFeed(s)}
	for _, d := range diagnosers {
		p := &pass{kind: d.kind}
		p.Pass = diagnoser.Pass{
			Match:     a.feed.Match,
			Report:    func(in *incident.Incident) { a.report(p, in) },
			Held:      func() []*incident.Incident { return nil },
			Finish:    func() {},
			NewFinder: diagnoser.NewCounter,
		}
		d.start(&p.Pass)
		a.passes = append(a.passes, p)
	}
	return a
}

// Add takes the next event, and keeps none of its memory.
func (a *Analyzer) Add(event record.Event) { a.feed.Add(event) }

// Level returns the triangles of the mesh events so far.
func (a *Analyzer) Level() *level.Level { return a.feed.Level() }

// Unwrap takes a tick of the event that was added last, and counts it on through every
// wrap and new round before it. Differences of such ticks are times.
func (a *Analyzer) Unwrap(tick float64) float64 { return a.feed.Unwrap(tick) }

// admit gives an incident its kind, and reports whether the recording lists it, which a clip may not.
func (a *Analyzer) admit(p *pass, in *incident.Incident) bool {
	if in.Kind == nil {
		in.Kind = p.kind
	}
	return !a.feed.Clip.Set || publish(in).ListedIn(a.feed.Clip.Value)
}

func (a *Analyzer) report(p *pass, in *incident.Incident) {
	switch {
	case !a.admit(p, in):
	case a.stream == nil:
		p.reported = append(p.reported, publish(in))
	default:
		a.stream.add(in)
	}
}

func (s *stream) add(in *incident.Incident) {
	own := unpublished(in)
	if shot, ok := own.Facts.(*shots.Shot); ok {
		s.coverage.Add(shot)
	}
	if s.summary != nil {
		s.summary.add(own)
	}
	if slices.Contains(s.kinds, in.Kind) {
		s.take(publish(in))
	}
}

// Incidents returns those of one kind so far, in order, as if the recording ended here. More events may be
// added afterwards. Of a clip it returns only those that the clip lists, and it leaves out what has been streamed.
func (a *Analyzer) Incidents(kind *incident.Kind) []*incident.Incident {
	for _, p := range a.passes {
		if p.kind != kind {
			continue
		}
		all := slices.Clone(p.reported)
		for _, in := range p.Held() {
			if a.admit(p, in) {
				all = append(all, publish(in))
			}
		}
		return all
	}
	return nil
}

// Scope says how much of the recording so far could be checked for a kind. Only desyncs have one, and only in a rollback game.
func (a *Analyzer) Scope(kind *incident.Kind) record.Opt[incident.Scope] {
	for _, p := range a.passes {
		if p.kind == kind && p.Scope != nil {
			return p.Scope()
		}
	}
	return record.Opt[incident.Scope]{}
}

// Shots is Incidents for shots, which come in firing order.
func (a *Analyzer) Shots() []*Shot {
	return append([]*Shot{}, convert(a.Incidents(ShotKind), factsOf[*Shot])...)
}

// Corrections is Incidents for corrections.
func (a *Analyzer) Corrections() []*Correction {
	return convert(a.Incidents(CorrectionKind), factsOf[*Correction])
}

func factsOf[T incident.Facts](in *incident.Incident) T { return in.Facts.(T) }

// StreamIncidents makes the analyzer hand on each incident of some kinds once nothing can change it, those of one kind
// in order. It then forgets them, as it does those of other kinds, so that its memory does not grow with their number.
// Call it before the first event, and Finish after the last. Stats and Coverage still count every incident.
func (a *Analyzer) StreamIncidents(take func(*incident.Incident), kinds ...*incident.Kind) {
	a.stream = &stream{take: take, kinds: kinds}
	if a.meters != nil {
		a.stream.summary = a.newSummary(false)
	}
}

// Stream is StreamIncidents for shots and corrections. Either function may be nil.
func (a *Analyzer) Stream(shot func(*Shot), correction func(*Correction)) {
	var kinds []*incident.Kind
	if shot != nil {
		kinds = append(kinds, ShotKind)
	}
	if correction != nil {
		kinds = append(kinds, CorrectionKind)
	}
	a.StreamIncidents(func(in *incident.Incident) {
		if s, ok := in.Facts.(*Shot); ok {
			shot(s)
		} else {
			correction(in.Facts.(*Correction))
		}
	}, kinds...)
}

// Finish hands on what a streaming analyzer still holds. No event may be added afterwards.
func (a *Analyzer) Finish() {
	a.feed.Finish()
	for _, p := range a.passes {
		p.Finish()
	}
}
