package edit

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser/corrections"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
	"github.com/hindsight/hindsight/record/internal/match"
)

// Some conclusions rest on the whole recording. This file has what a clip carries so that they still stand.

// surveysFor reads the whole recording, and returns what it shows of each client that has a shot or a correction among some incidents.
func surveysFor(r *record.Reader, listed []*incident.Incident) ([]record.Survey, error) {
	feed := match.NewFeed(r.Session())
	ofCorrections, ofWeapons := corrections.Surveyor(feed.Match), shots.Surveyor(feed.Match)
	err := scan(r, func(event record.Event) {
		if !isMesh(event) {
			feed.Add(event)
		}
	})
	feed.Finish()
	all := map[record.ID]record.Survey{}
	for _, s := range ofCorrections() {
		all[s.Client] = s
	}

	var surveys []record.Survey
	hasShots := false
	for _, in := range listed {
		hasShots = hasShots || in.Kind == explain.ShotKind
		isNew := !slices.ContainsFunc(surveys, func(s record.Survey) bool { return s.Client == in.Client })
		if client := feed.Clients[in.Client]; client != nil && isNew && hasOwnEvent(in) {
			s := all[in.Client]
			s.Client, s.WritesImpacts, s.Weapons = in.Client, client.WritesImpacts, ""
			surveys = append(surveys, s)
		}
	}
	if namings := ofWeapons(); hasShots && len(namings) > 0 && len(surveys) > 0 {
		surveys[0].Weapons = namings.Extra()
	}
	return surveys, err
}

// hasOwnEvent reports whether an incident is a shot or a correction. An extent finds what those need from their events.
func hasOwnEvent(in *incident.Incident) bool {
	return in.Kind == explain.ShotKind || in.Kind == explain.CorrectionKind
}

func isSurvey(e record.Event) bool {
	custom, _ := e.(record.Custom)
	_, ok := custom.Survey()
	return ok
}

// cleanSurvey gives a survey the names that the clip's other events get. Its numbers are Hindsight's own, and stay.
func (s *Scrubber) cleanSurvey(survey record.Survey) record.Survey {
	if s == nil {
		return survey
	}
	id, name := s.id, s.comparedName
	if s.Anonymize {
		id, name = s.anonymousID, s.name
	}
	survey.Client = id("client", survey.Client)
	survey.Controls, survey.Late, survey.State = s.cleanResults(survey.Controls), s.cleanResults(survey.Late), s.cleanResults(survey.State)
	// A survey has weapons in lower case, in which a secret might not be recognised.
	weapon := func(lower string) string { return name("weapon", cmp.Or(s.spelt[lower], lower)) }
	namings, clean := shots.NamingsIn(survey), shots.Namings{}
	for _, fired := range slices.Sorted(maps.Keys(namings)) {
		for _, judged := range slices.Sorted(maps.Keys(namings[fired])) {
			clean.Add(weapon(fired), weapon(judged), namings[fired][judged])
		}
	}
	if namings != nil {
		survey.Weapons = clean.Extra()
	}
	return survey
}

// cleanResults takes an object with a number for some keys of the moves.
func (s *Scrubber) cleanResults(results record.Extra) record.Extra {
	var fields []string
	for key, value := range results.Fields {
		if _, err := strconv.ParseFloat(value, 64); err != nil {
			continue
		}
		key = s.key(key)
		if s.Anonymize && !s.keepsValues() {
			key = s.label("field", key)
		}
		fields = append(fields, quote(key)+":"+value)
	}
	if fields == nil {
		return ""
	}
	return record.Extra("{" + strings.Join(fields, ",") + "}")
}

// ruledOut returns the kinds of problem that check finds in a clip, but not in the whole recording or only as a doubt.
func ruledOut(whole *record.Reader, clip []byte) (string, error) {
	r, err := record.NewReader(bytes.NewReader(clip), "clip")
	if err != nil {
		return "", err
	}
	var kinds []string
	suspected, err := problemsOf(r, nil)
	if err != nil || len(suspected) == 0 {
		return "", err
	}
	found, err := problemsOf(whole, nil)
	for len(suspected) > 0 && err == nil {
		before := len(kinds)
		for _, p := range suspected {
			confirms := func(q check.Problem) bool { return q.Kind == p.Kind && (q.IsMistake() || !p.IsMistake()) }
			if !slices.ContainsFunc(found, confirms) && !slices.Contains(kinds, string(p.Kind)) {
				kinds = append(kinds, string(p.Kind))
			}
		}
		if len(kinds) == before {
			break
		}
		suspected, err = problemsOf(r, kinds) // one problem can hide another that follows from it
	}
	return strings.Join(kinds, " "), err
}

// problemsOf checks a recording or, with some kinds ruled out, a clip.
func problemsOf(r *record.Reader, without []string) ([]check.Problem, error) {
	session := r.Session()
	if without != nil {
		session = session.With(record.SessionDetails{ClipRuledOut: strings.Join(without, " ")})
	}
	checker := check.New(session)
	err := scan(r, checker.Add)
	return checker.Problems(), err
}
