package model

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/explain"
)

// Filter chooses the shots to list. Its zero value passes all of one client's.
type Filter struct {
	Everyone bool
	Verdict  string // an outcome, or "disputed"
	Cause    explain.Cause
	// Search is words that must all match. It looks at every client.
	Search string
	// Finding, unless nil, passes only what that finding is about.
	Finding *explain.Finding
}

// AllClients reports whether the lists may have more than the chosen client's.
func (f Filter) AllClients() bool { return f.Finding == nil && (f.Everyone || f.Search != "") }

// VerdictFilters are the values of Filter.Verdict, in the order of the button.
var VerdictFilters = []string{"", "disputed", "hit", "miss", "refused", "none"}

// passes looks at the verdict and the cause, whoever the client is.
func (f Filter) passes(s *explain.Shot) bool {
	byVerdict := f.Verdict == "" || f.Verdict == string(s.Verdict) || f.Verdict == "disputed" && Disputed(s)
	return byVerdict && (f.Cause == "" || f.Cause == s.Cause) && (f.Finding == nil || f.Finding.Includes(s))
}

// Refilter makes the lists again, after a change of the filter, the client or the shots.
func (m *Model) Refilter() {
	f, words := m.Filter, parseQuery(m.Filter.Search)
	m.Listed, m.ListedAt, m.DisputedAt = m.Listed[:0], m.ListedAt[:0], m.DisputedAt[:0]
	m.follows.Relisted()
	m.ListedCorrections = slices.DeleteFunc(slices.Clone(m.Index.Corrections), func(c *explain.Correction) bool {
		return !f.AllClients() && c.Client != m.Client || f.Finding != nil && !f.Finding.IncludesCorrection(c) || !m.correctionMatches(words, c)
	})
	clock := time.Duration(math.MinInt64)
	for _, s := range m.Index.Shots {
		if (f.AllClients() || s.Client == m.Client) && f.passes(s) && m.shotMatches(words, s) {
			clock = max(clock, s.Time())
			if m.Listed, m.ListedAt = append(m.Listed, s), append(m.ListedAt, clock); Disputed(s) {
				m.DisputedAt = append(m.DisputedAt, clock)
			}
		}
	}
}

// CausesPresent returns no cause, and then each that some shot has.
func (m *Model) CausesPresent() []explain.Cause {
	return append([]explain.Cause{""}, slices.DeleteFunc(explain.Causes(), func(c explain.Cause) bool {
		return !slices.ContainsFunc(m.Index.Shots, func(s *explain.Shot) bool {
			return s.Cause == c && (m.Filter.Everyone || s.Client == m.Client)
		})
	})...)
}
