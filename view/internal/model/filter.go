package model

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// Filter chooses the incidents to list. Its zero value passes all of one client's.
type Filter struct {
	Everyone bool
	// Verdict and Cause apply only to shots.
	Verdict string // an outcome, or "disputed"
	Cause   explain.Cause
	// Search is words that must all match. It looks at every client.
	Search string
	// Finding, unless nil, passes only what that finding is about.
	Finding *explain.Finding
}

// AllClients reports whether the lists may have more than the chosen client's.
func (f Filter) AllClients() bool { return f.Finding == nil && (f.Everyone || f.Search != "") }

// VerdictFilters are the values of Filter.Verdict, in the order of the button.
var VerdictFilters = []string{"", "disputed", "hit", "miss", "refused", "none"}

// passes applies all of the filter but its choice of clients. words is its Search, parsed.
func (m *Model) passes(words query, in *incident.Incident) bool {
	f := &m.Filter
	if s, ok := in.Facts.(*explain.Shot); ok {
		byVerdict := f.Verdict == "" || f.Verdict == string(s.Verdict) || f.Verdict == "disputed" && in.Fault
		if !byVerdict || f.Cause != "" && f.Cause != s.Cause {
			return false
		}
	}
	return (f.Finding == nil || f.Finding.Covers(in)) && (len(words) == 0 || words.matches(m.termsOf(in)))
}

// Refilter makes the lists again, after a change of the filter, the client or the incidents.
func (m *Model) Refilter() {
	words := parseQuery(m.Filter.Search)
	m.follows.Relisted()
	for _, l := range m.Lists {
		l.Listed, l.ListedAt, l.FaultsAt = l.Listed[:0], l.ListedAt[:0], l.FaultsAt[:0]
		l.HasLikely = false
		clock := time.Duration(math.MinInt64)
		for _, in := range l.All {
			if m.RoundOf(in) != m.Index.Round {
				continue
			}
			if (m.Filter.AllClients() || in.Client == m.Client) && m.passes(words, in) {
				clock = max(clock, in.T)
				l.Listed, l.ListedAt = append(l.Listed, in), append(l.ListedAt, clock)
				l.HasLikely = l.HasLikely || in.Proof == incident.Likely
				if in.Fault {
					l.FaultsAt = append(l.FaultsAt, clock)
				}
			}
		}
	}
}

// CausesPresent returns no cause, and then each that some shot has.
func (m *Model) CausesPresent() []explain.Cause {
	return append([]explain.Cause{""}, slices.DeleteFunc(explain.Causes(), func(c explain.Cause) bool {
		return !slices.ContainsFunc(m.Shots.All, func(in *incident.Incident) bool {
			return explain.Cause(in.Cause) == c && (m.Filter.Everyone || in.Client == m.Client)
		})
	})...)
}
