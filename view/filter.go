package view

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/explain"
)

// filter chooses the shots to list. Its zero value passes all of one client's.
type filter struct {
	everyone bool
	verdict  string // an outcome, or "disputed"
	cause    explain.Cause
}

var verdictFilters = []string{"", "disputed", "hit", "miss", "refused", "none"}

func (m *state) refilter() {
	f := m.filter
	m.listed, m.listedAt, m.disputedAt = m.listed[:0], m.listedAt[:0], m.disputedAt[:0]
	m.follows.relisted()
	m.listedCorrections = slices.DeleteFunc(slices.Clone(m.index.corrections), func(c *explain.Correction) bool {
		return !f.everyone && c.Client != m.client
	})
	clock := time.Duration(math.MinInt64)
	for _, s := range m.index.shots {
		if (f.everyone || s.Client == m.client) && (f.cause == "" || f.cause == s.Cause) &&
			(f.verdict == "" || f.verdict == string(s.Verdict) || f.verdict == "disputed" && disputed(s)) {
			clock = max(clock, s.Time())
			if m.listed, m.listedAt = append(m.listed, s), append(m.listedAt, clock); disputed(s) {
				m.disputedAt = append(m.disputedAt, clock)
			}
		}
	}
}

// causesPresent returns no cause, and then each that some shot has.
func (m *state) causesPresent() []explain.Cause {
	return append([]explain.Cause{""}, slices.DeleteFunc(explain.Causes(), func(c explain.Cause) bool {
		return !slices.ContainsFunc(m.index.shots, func(s *explain.Shot) bool {
			return s.Cause == c && (m.filter.everyone || s.Client == m.client)
		})
	})...)
}
