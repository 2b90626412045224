package model

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// Filter chooses the incidents of every list. Its zero value passes all of one client's.
type Filter struct {
	Everyone bool
	// Search is words that must all match. It looks at every client.
	Search string
	// Finding, unless nil, passes only what that finding is about.
	Finding *explain.Finding
}

// AllClients reports whether the lists may have more than the chosen client's.
func (f Filter) AllClients() bool { return f.Finding == nil && (f.Everyone || f.Search != "") }

// Shows returns the values that a list's Show can take.
func (l *List) Shows() []string {
	if l.Kind == explain.ShotKind {
		return []string{"", l.FaultWord(), "hit", "miss", "refused", "none"}
	}
	if IsOfPeers(l.Kind) { // every desync is a fault, and no rollback is
		return []string{""}
	}
	return []string{"", l.FaultWord()}
}

// passes applies every filter but the choice of clients.
func (m *Model) passes(l *List, in *incident.Incident) bool {
	shot, isShot := in.Facts.(*explain.Shot)
	shown := l.Show == "" || l.Show == l.FaultWord() && in.Fault || isShot && l.Show == string(shot.Verdict)
	if !shown || l.Cause != "" && l.Cause != in.Cause {
		return false
	}
	return (m.Filter.Finding == nil || m.Filter.Finding.Covers(in)) && m.matches(in)
}

// Refilter makes the lists again, after a change of the filter, the client or the incidents.
func (m *Model) Refilter() {
	m.follows.Relisted()
	m.query = parseQuery(m.Filter.Search)
	if found := m.relist(); found == 0 && len(m.query.words) > 0 {
		m.query.inProse = true
		m.relist()
	}
}

// relist returns how many incidents are listed in all.
func (m *Model) relist() (count int) {
	for _, l := range m.Lists {
		l.Listed, l.ListedAt, l.FaultsAt = l.Listed[:0], l.ListedAt[:0], l.FaultsAt[:0]
		l.HasLikely = false
		clock := time.Duration(math.MinInt64)
		for _, in := range l.All {
			ofAnother := in.Client != m.Client && l.Kind != explain.DesyncKind // which is of every peer
			if m.RoundOf(in) != m.Index.Round || !m.Filter.AllClients() && ofAnother || !m.passes(l, in) {
				continue
			}
			clock = max(clock, in.T)
			l.Listed, l.ListedAt = append(l.Listed, in), append(l.ListedAt, clock)
			l.HasLikely = l.HasLikely || in.Proof == incident.Likely
			if in.Fault {
				l.FaultsAt = append(l.FaultsAt, clock)
			}
		}
		count += len(l.Listed)
	}
	return count
}

// CausesPresent returns no cause, and then each that some incident of a list has, for any client.
func (l *List) CausesPresent() []incident.Cause {
	causes := []incident.Cause{""}
	for _, entry := range l.Kind.Causes {
		if l.causes[entry.Cause] {
			causes = append(causes, entry.Cause)
		}
	}
	return causes
}
