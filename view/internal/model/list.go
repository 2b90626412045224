package model

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// List is the incidents of one kind, in order.
type List struct {
	Kind *incident.Kind
	All  []*incident.Incident
	// Show and Cause, unless empty, filter this list alone. Show is FaultWord or, for shots, a verdict.
	Show  string
	Cause incident.Cause
	// Listed is those of the round on show that pass the filter.
	Listed []*incident.Incident
	// ListedAt has the time of each listed one, and FaultsAt of each fault among them.
	// A time that runs backward is raised to the one before it, so that both stay sorted.
	ListedAt, FaultsAt Times
	// HasLikely says that the cause of some listed one is only likely.
	HasLikely bool

	// These are the ones that occur in All.
	causes   map[incident.Cause]bool
	verdicts map[record.Outcome]bool
}

func (l *List) set(all []*incident.Incident) {
	l.All, l.causes, l.verdicts = all, map[incident.Cause]bool{}, map[record.Outcome]bool{}
	for _, in := range all {
		l.causes[in.Cause] = true
		if shot, ok := in.Facts.(*explain.Shot); ok {
			l.verdicts[shot.Verdict] = true
		}
	}
}

// Has reports whether some shot of the list has a verdict.
func (l *List) Has(verdict record.Outcome) bool { return l.verdicts[verdict] }

// ListOf returns the list of a kind. That of a kind which is not registered is empty.
func (m *Model) ListOf(kind *incident.Kind) *List {
	for _, l := range m.Lists {
		if l.Kind == kind {
			return l
		}
	}
	return &List{Kind: kind}
}

// ListsInUse returns those of the kinds that the recording has incidents of.
func (m *Model) ListsInUse() []*List {
	return slices.DeleteFunc(slices.Clone(m.Lists), func(l *List) bool { return len(l.All) == 0 })
}

// Newest returns the latest diagnosis of an incident, which more events may have changed. If there is none it returns old.
func (m *Model) Newest(old *incident.Incident) *incident.Incident {
	all := m.ListOf(old.Kind).All
	if slices.Contains(all, old) {
		return old
	}
	newest := old
	for _, in := range slices.Backward(all) {
		if in.Client != old.Client || in.Number != old.Number || !sameMoment(in, old) { // a number may come round again
			continue
		}
		if m.RoundOf(in) == m.Index.Round { // and so may a time, in another round
			return in
		}
		newest = in
	}
	return newest
}

// sameMoment also knows a shot by the time of its verdict, since its own time changes if the firing is read after that.
func sameMoment(a, b *incident.Incident) bool {
	shot, isShot := a.Facts.(*explain.Shot)
	return a.T == b.T || isShot && shot.Judged.Set && shot.Judged == b.Facts.(*explain.Shot).Judged
}

// FactsOf returns the Facts of some incidents, which must all have the type T.
func FactsOf[T incident.Facts](incidents []*incident.Incident) []T {
	facts := make([]T, len(incidents))
	for i, in := range incidents {
		facts[i] = in.Facts.(T)
	}
	return facts
}

// NameOf returns what a row or a tip calls an incident, such as "#12".
func NameOf(in *incident.Incident) string {
	if in.Kind == explain.CorrectionKind {
		return "input " + in.Number
	}
	if g, ok := in.Facts.(*explain.Glitch); ok {
		return string(g.Look)
	}
	if IsOfPeers(in.Kind) {
		return "tick " + in.Number
	}
	return "#" + in.Number
}

// FaultWord returns the adjective for those incidents of the list that are a Fault.
func (l *List) FaultWord() string {
	if l.Kind == explain.ShotKind {
		return "disputed"
	}
	if l.Kind == explain.DesyncKind {
		return "to mend"
	}
	return "avoidable"
}

// CauseWords returns a cause of a kind in plain words.
func CauseWords(kind *incident.Kind, cause incident.Cause) string {
	return cmp.Or(kind.Entry(cause, "").Title, string(cause))
}

// FaultName returns the noun for one of those.
func (l *List) FaultName() string {
	if l.Kind == explain.ShotKind {
		return "dispute"
	}
	if l.Kind == explain.DesyncKind {
		return l.Kind.Name
	}
	return l.FaultWord() + " " + l.Kind.Name
}
