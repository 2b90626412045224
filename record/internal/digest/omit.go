package digest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// Match is a recording in memory.
type Match struct {
	Name    string
	Session record.Session
	Events  []record.Event
}

// Load reads a recording or a trace.
func Load(t *testing.T, path string) Match {
	t.Helper()
	r, err := record.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	m := Match{Name: filepath.Base(path), Session: r.Session()}
	for e := range r.Events() {
		m.Events = append(m.Events, record.Clone(e))
	}
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	return m
}

// Analyze reads it to its end.
func (m Match) Analyze() *explain.Analyzer {
	a := explain.NewAnalyzer(m.Session, func(explain.FrameStats) {})
	for _, e := range m.Events {
		a.Add(e)
	}
	return a
}

// Without returns the match as a game would record it that leaves something out. That is a type
// of event, such as "snapshot", or some fields of one, such as "verdict origin aim".
func (m Match) Without(t *testing.T, omission string) Match {
	t.Helper()
	kind, fields, _ := strings.Cut(omission, " ")
	if kind == "session" {
		m.Session = lessFields(t, m.Session, fields).(record.Session)
		return m
	}
	m.Events = slices.Clone(m.Events)
	if fields == "" {
		m.Events = slices.DeleteFunc(m.Events, func(e record.Event) bool { return e.Type() == kind })
	}
	for i, e := range m.Events {
		if e.Type() == kind {
			m.Events[i] = lessFields(t, e, fields)
		}
	}
	return m
}

func lessFields(t *testing.T, e record.Event, fields string) record.Event {
	t.Helper()
	var object map[string]json.RawMessage
	if err := json.Unmarshal(record.AppendJSON(nil, e), &object); err != nil {
		return e // it has a number that is not finite
	}
	for field := range strings.FieldsSeq(fields) {
		delete(object, field)
	}
	line, err := json.Marshal(object)
	if err == nil {
		e, err = record.ParseJSON(line)
	}
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// AddOmissions leaves each of some things out of some matches in turn, and counts the causes that are then given.
// It fails the test if less evidence shows another cause than all of it gave, unless mayBecome, which may be nil, allows that.
func (d *Digest) AddOmissions(t *testing.T, matches []Match, omissions []string, mayBecome func(whole, thinned *incident.Incident) bool) {
	t.Helper()
	wholes := make([][]*incident.Incident, len(matches))
	for i, m := range matches {
		wholes[i] = m.Analyze().Incidents(d.Kind)
	}
	for _, omission := range omissions {
		var all []*incident.Incident
		for i, m := range matches {
			thinned := m.Without(t, omission).Analyze().Incidents(d.Kind)
			all = append(all, thinned...)
			for n, in := range thinned {
				if whole := wholes[i]; len(whole) == len(thinned) && whole[n].Number == in.Number && contradicts(whole[n], in) && (mayBecome == nil || !mayBecome(whole[n], in)) {
					t.Errorf("%s without %s: %s becomes %s\n%s", m.Name, omission, whole[n].Standing(), in.Standing(), in.Facts.Account())
					break
				}
			}
		}
		d.addIncidents(fmt.Sprintf("Without `%s`", omission), all)
	}
}

func contradicts(whole, thinned *incident.Incident) bool {
	return thinned.Proof == incident.Shown && thinned.Cause != whole.Cause && !slices.Contains((whole.Rivals+" "+whole.Also).All(), thinned.Cause)
}
