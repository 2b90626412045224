package edit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// Anonymizing does not look for what is personal. It builds each event anew from the fields that Hindsight
// understands, and lets text through only if all of it is on a list. So a field that nobody thought of is left out.

// timelineEvents are the game's own that the viewer shows. They stay, without their text.
var timelineEvents = []string{"join", "leave", "change"}

func (s *Scrubber) keeps(name string) bool {
	return slices.ContainsFunc(s.Keep, func(kept string) bool { return strings.EqualFold(kept, name) })
}

// anonymous returns nil for an event that is left out.
func (s *Scrubber) anonymous(event record.Event) record.Event {
	keptWhole := s.keeps(event.Type())
	if e, own := event.(record.Custom); own && !keptWhole && !slices.Contains(timelineEvents, e.Name) {
		built := s.anonymousPlay(e)
		if built == nil {
			s.leave("events", e.Name)
		}
		return built
	}
	bare := record.Mapping{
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
				return s.extra(extra)
			}
			return s.keptFields(extra, understood(event))
		},
	}.Apply(event)
	return s.withDetails(bare, event)
}

// withDetails gives the bare copy of an event the details of the original.
func (s *Scrubber) withDetails(bare, original record.Event) record.Event {
	switch e := original.(type) {
	case record.Session:
		return bare.(record.Session).With(e.Details())
	case record.Frame:
		frame := bare.(record.Frame)
		if camera := e.Camera(); camera.Set {
			frame = frame.WithCamera(camera.Value)
		}
		return frame
	case record.Shot:
		d := e.Details()
		d.Weapon = s.name("weapon", d.Weapon)
		return bare.(record.Shot).With(d)
	case record.Verdict:
		d := e.Details()
		d.Weapon, d.Part = s.name("weapon", d.Weapon), s.name("part", d.Part)
		s.anonymousHits(d.Hits)
		verdict := bare.(record.Verdict)
		if !slices.Contains([]record.Outcome{record.Hit, record.Miss, record.Refused}, verdict.Outcome) { // only a Go program can write another
			verdict.Outcome = record.Outcome(s.alias("verdict", string(verdict.Outcome)))
		}
		return verdict.With(d)
	case record.Gap:
		return bare.(record.Gap).WithUnrecovered(e.Unrecovered())
	}
	return bare
}

func (s *Scrubber) anonymousHits(hits []record.Struck) {
	for i, hit := range hits {
		hits[i] = record.Struck{Target: s.anonymousID("target", hit.Target), Part: s.name("part", hit.Part)}
	}
}

// understood returns the details of an event as they would be written, to tell which of its fields are not lost.
func understood(event record.Event) record.Extra {
	switch e := event.(type) {
	case record.Session:
		return record.Session{}.With(e.Details()).Extra
	case record.Frame:
		if camera := e.Camera(); camera.Set {
			return record.Frame{}.WithCamera(camera.Value).Extra
		}
	case record.Shot:
		return record.Shot{}.With(e.Details()).Extra
	case record.Verdict:
		return record.Verdict{}.With(e.Details()).Extra
	}
	return ""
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
	if text == "" || s.keeps(field) {
		return s.text(text)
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
	case (field == "build" || field == "rules") && plainVersion.MatchString(text), isCommon(text):
		return text
	}
	s.leave("names and IDs, for stand-ins", field)
	return s.alias(field, text)
}
