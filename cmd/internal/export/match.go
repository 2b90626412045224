package export

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// match is one recording, diagnosed.
type match struct {
	origin    origin
	session   record.Session
	duration  time.Duration
	warnings  int
	stats     *explain.Stats
	incidents map[*incident.Kind][]*incident.Incident
	latency   map[record.ID]*float64
}

// read diagnoses a recording, and names it by a sum of its events. So a trace and
// its import get one name, and so does a recording in every version of Hindsight.
func read(r *record.Reader, byDesign []string) (*match, error) {
	m := &match{session: r.Session(), incidents: map[*incident.Kind][]*incident.Incident{}, latency: map[record.ID]*float64{}}
	r.AddByDesign(byDesign...) // only for the diagnosis: it makes no other recording
	a := explain.NewAnalyzer(r.Session(), func(explain.FrameStats) {})
	sum := sha256.New()
	text := record.AppendJSON(nil, m.session)
	sum.Write(text)
	var first, last time.Duration
	events := 0
	for e := range r.Events() {
		a.Add(e)
		if _, isMark := e.(record.Mark); isMark {
			continue // a note makes no other match
		}
		if tellsApart(e, events) {
			text = record.AppendJSON(text[:0], e)
			sum.Write(text)
		}
		if events == 0 {
			first, last = e.Time(), e.Time()
		}
		first, last = min(first, e.Time()), max(last, e.Time())
		events++
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	fmt.Fprint(sum, events)

	m.origin = origin{hex.EncodeToString(sum.Sum(nil)[:16]), valid(r.Name()), orNull(m.session.Match.String()), orNull(m.session.Build)}
	m.duration, m.warnings = last-first, len(r.Warnings())
	m.stats = a.Stats()
	for _, kind := range explain.Kinds() {
		m.incidents[kind] = a.Incidents(kind)
	}
	for _, t := range m.stats.Clients {
		m.latency[t.Client] = t.Latency
	}
	return m, nil
}

// tellsApart reports whether the nth event goes into a recording's name. To print
// every one would cost more than the diagnosis, so the bulky sorts are sampled.
func tellsApart(e record.Event, n int) bool {
	const sampled = 61
	switch e := e.(type) {
	case record.Shot, record.Verdict:
		return true
	case record.Custom:
		return e.Known() == "correction" || e.Known() == "impact" || n%sampled == 0
	}
	return n%sampled == 0
}
