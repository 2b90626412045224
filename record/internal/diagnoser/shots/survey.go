package shots

import (
	"encoding/json"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
)

// Namings counts trigger pulls by the client's name for the weapon, and then by the server's. It is the form of record.Survey.Weapons.
type Namings map[string]map[string]int

// Add counts some more.
func (n Namings) Add(fired, judged string, pulls int) {
	if n[fired] == nil {
		n[fired] = map[string]int{}
	}
	n[fired][judged] += pulls
}

// Extra returns them as JSON.
func (n Namings) Extra() record.Extra {
	text, _ := json.Marshal(n) // such a map always has JSON
	return record.Extra(text)
}

// NamingsIn returns those of a survey, or nil if it has none that can be read.
func NamingsIn(s record.Survey) (n Namings) {
	if json.Unmarshal([]byte(s.Weapons), &n) != nil {
		return nil
	}
	return n
}

// Surveyor follows a match only for what a clip of it must carry. Call the function that it returns after the last event.
func Surveyor(m *match.Match) func() Namings {
	r := &run{match: m, namings: map[naming]int{}}
	m.On.Settled.Add(r.noteNaming)
	m.On.Event.Add(r.carryNamings)
	return func() Namings {
		all := Namings{}
		for n, pulls := range r.namings {
			all.Add(n.fired, n.judged, pulls)
		}
		return all
	}
}

// carryNamings takes them from the survey of a clip, in place of the few that the clip shows.
func (r *run) carryNamings(event record.Event) {
	if !r.match.Clip.Set {
		return
	}
	custom, _ := event.(record.Custom)
	survey, ok := custom.Survey()
	if !ok {
		return
	}
	for fired, byJudged := range NamingsIn(survey) {
		for judged, pulls := range byJudged {
			r.namings[naming{strings.ToLower(fired), strings.ToLower(judged)}] += pulls
			r.hasAllNamings = true
		}
	}
}
