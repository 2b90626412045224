package edit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/loosejson"
	"github.com/hindsight/hindsight/record/internal/registry"
)

// Anonymizing does not look for what is personal. It builds each event anew from the fields that Hindsight
// understands, and lets text through only if all of it is on a list. So a field that nobody thought of is left out.

func (s *Scrubber) keeps(name string) bool {
	return slices.ContainsFunc(s.Keep, func(kept string) bool { return strings.EqualFold(kept, name) })
}

// anonymous returns nil for an event that is left out.
func (s *Scrubber) anonymous(event record.Event) record.Event {
	keptWhole := s.keeps(event.Type())
	t := registry.Find(event.Type())
	custom, isCustom := event.(record.Custom)
	switch {
	case !isCustom, keptWhole, t.Role == registry.Timeline:
	case t.Role == registry.Play && t.Fits(event):
		return s.anonymousPlay(custom, t)
	default:
		s.leave("events", custom.Name)
		return nil
	}
	// withDetails puts the event's details, mapped, in front of other fields. A Custom that gets this far keeps none.
	withDetails := func(m record.Mapping, rest record.Extra) record.Extra {
		if isCustom || t.Rewrite == nil {
			return rest
		}
		return record.Extra(t.Rewrite(event, m, string(rest)))
	}
	clean := record.Mapping{
		ID: s.anonymousID,
		Text: func(field, text string) string {
			if s.keeps(field) || keptWhole && field == "text" {
				return s.field(field, text)
			}
			return s.label(field, text)
		},
		Extra: func(of string, extra record.Extra) record.Extra {
			if of == "entity" {
				return s.anonymousRow(extra)
			}
			if keptWhole {
				return withDetails(s.detailMapping(), s.extra(extra))
			}
			return withDetails(s.detailMapping(), s.keptFields(extra, withDetails(record.Mapping{}, "")))
		},
	}.Apply(event)

	switch e := clean.(type) {
	case record.Verdict:
		if !slices.Contains([]record.Outcome{record.Hit, record.Miss, record.Refused}, e.Outcome) { // only a Go program can write another
			e.Outcome = record.Outcome(s.alias("verdict", string(e.Outcome)))
		}
		return e
	case record.Gap:
		return e.WithUnrecovered(event.(record.Gap).Unrecovered())
	}
	return clean
}

// detailMapping anonymizes every ID, text and object among an event's details, whichever fields hold them.
func (s *Scrubber) detailMapping() record.Mapping {
	return record.Mapping{ID: s.anonymousID, Text: s.name, Extra: s.anonymousValues}
}

func (s *Scrubber) anonymousRow(extra record.Extra) record.Extra {
	if extra == "" {
		return ""
	}
	return record.Extra(s.remembered("row "+string(extra), func() string {
		part := (&record.Entity{Extra: extra}).Part()
		kept := record.Entity{Extra: s.keptFields(extra, record.Entity{}.WithPart(part).Extra)}
		return string(kept.WithPart(s.name("part", part)).Extra)
	}))
}

// keptFields returns those that were asked for, and a frame's mode.
func (s *Scrubber) keptFields(extra, details record.Extra) record.Extra {
	object, _, err := loosejson.Scan([]byte(extra))
	if err != nil || !object.IsObject() {
		return ""
	}
	var kept []string
	for key, value := range object.Members() {
		text, _ := key.Text()
		switch name := string(text); {
		case s.keeps(name), name == "mode" && slices.Contains([]string{`"extrapolate"`, `"snap"`}, string(value)):
			kept = append(kept, string(key)+":"+string(value))
		case details.Get(strings.ToLower(name)) == "":
			s.leave("fields", name)
		}
	}
	if kept == nil {
		return ""
	}
	return s.extra(record.Extra("{" + strings.Join(kept, ",") + "}"))
}

// An ID with more digits than these may be an account's. A shot's is a counter, or a time in milliseconds.
const (
	maxIDDigits   = 5
	maxShotDigits = 9
)

func (s *Scrubber) anonymousID(field string, id record.ID) record.ID {
	if field == "by_design" && slices.Contains(explain.FindingNames(), id.String()) { // Hindsight's own words
		return id
	}
	digits := maxIDDigits
	if field == "shot" {
		digits = maxShotDigits
	}
	// An entity's ID stands in several fields, which must all keep it or none.
	sort := sortOf(field)
	if _, isNumber := asNumber(id); isNumber && len(id.String()) <= digits || s.keeps(sort) || sort == "entity" && s.keeps("id") {
		return s.id(field, id)
	}
	s.leave("names and IDs, for stand-ins", sort)
	return record.Text(s.alias("anon", id.String()))
}

// name is label for a detail, which may be absent or asked for.
func (s *Scrubber) name(field, text string) string {
	switch {
	case text == "" || s.keeps(field):
		return s.comparedName(field, text)
	case field == "weapon":
		return s.weapon(text, func() string { return s.label(field, text) })
	}
	return s.label(field, text)
}

var plainVersion = regexp.MustCompile(`^(hindsight-sim/|v)?\d{1,4}(\.\d{1,4}){0,2}$`)

// label returns text that is safe to post, and otherwise a stand-in that keeps different texts different.
func (s *Scrubber) label(field, text string) string {
	switch {
	case field == "text":
		s.leave("fields", field)
		return removed
	case field == "name":
		s.leave("names and IDs, for stand-ins", field)
		return s.alias("anon", text)
	case (field == "build" || field == "rules") && plainVersion.MatchString(text), s.isHarmless(text):
		return text
	}
	s.leave("names and IDs, for stand-ins", field)
	return s.alias(field, text)
}

// isHarmless reports whether text is made of common words, and is no secret that happens to be one.
func (s *Scrubber) isHarmless(text string) bool {
	return isCommon(text) && s.withoutKnownSecrets(text) == text
}
