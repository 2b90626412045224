package shots

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Fact is one labelled line about a shot.
type Fact struct{ Label, Text string }

// Facts lists the shot's moments, its age, and its outcome without rewind.
func (s *Shot) Facts() []Fact {
	var facts []Fact
	add := func(known bool, label string, text func() string) {
		if known {
			facts = append(facts, Fact{label, text()})
		}
	}
	add(s.Fired.Set, "Fired", func() string {
		text := "at " + words.Clock(s.Fired.Value)
		if s.Leg.Value > 0 { // the ticks are those of the leg that decided it
			return text
		}
		if s.DrawnTick.Set {
			text += s.sayf(", drawing tick %s", words.Ticks(s.DrawnTick.Value))
		}
		if s.ClaimedTick.Set {
			text += ", claiming " + words.Ticks(s.ClaimedTick.Value)
		}
		return text
	})
	add(s.Judged.Set, "Judged", func() string {
		text := s.sayf("at %s, on tick %.0f", words.Clock(s.Judged.Value), s.JudgedTick.Value)
		if s.UsedTick.Set && s.setup.Rewinds() {
			text += ", rewinding to " + words.Ticks(s.UsedTick.Value)
		} else if s.UsedTick.Set && s.UsedTick != s.JudgedTick {
			text += s.sayf(", against the poses of tick %s", words.Ticks(s.UsedTick.Value))
		}
		if s.asked.Set {
			text += " (derived from the pose; the verdict says " + words.Ticks(s.asked.Value) + ")"
		}
		return text
	})
	facts = append(facts, s.flightFacts()...)
	add(s.Age.Set, "Age", s.ageText)
	add(s.AgeParts != nil, "Made of", s.agePartsText)
	add(s.WithoutRewind != "" && s.setup.Rewinds(), "No rewind", func() string { return "it would have " + s.withoutRewind() })
	add(s.cover != "", "Cover", func() string { return "on their own screen the victim was already behind " + s.cover + " (derived)" })
	add(s.Legs != nil, "Legs", s.legsText)
	add(s.Also != "", "Also", func() string {
		return "it would not have been disputed without " + words.List(strings.Fields(string(s.Also)))
	})
	return facts
}

// StepsMatter reports whether the Walk bears on the shot's cause. For a shot
// that was agreed, it does if some step moved the margin by enough to see.
func (s *Shot) StepsMatter() bool {
	if s.Cause == Agreed {
		return slices.ContainsFunc(s.Steps, func(step Step) bool { return !step.Undone && math.Abs(step.Change) > s.slack(noticeable) })
	}
	return s.step(s.Cause) != nil || s.Steps != nil && (s.Cause == Unexplained || s.Cause == Rounding)
}

// Negligible reports whether a change of the margin is too small, for the target's size, to be worth a number.
func (b *Basis) Negligible(change float64) bool { return math.Abs(change) < b.size/200 }

// To names the value swapped in, such as "truth at the tick drawn, 100.5".
func (s *Step) To() string {
	if s.Tick.Set {
		return s.Value + ", " + words.Ticks(s.Tick.Value)
	}
	return s.Value
}

// Note is like "2.0 ticks ahead", or is empty.
func (s *Step) Note() string {
	switch {
	case s.Remark != "" || !s.ahead.Set:
		return s.Remark
	case s.isPresent:
		return "the present"
	}
	return aheadOrBehind(s.ahead.Value, s.inMillis)
}

func aheadOrBehind(offset float64, inMillis bool) string {
	if inMillis {
		return strings.Replace(words.AheadOrBehind(offset), "ticks", "ms", 1)
	}
	return words.AheadOrBehind(offset)
}

func (s *Shot) legsText() string {
	var legs []string
	for _, leg := range s.Legs {
		seen, judged := "not predicted", "not judged"
		if leg.OnScreen != "" {
			seen = string(leg.OnScreen) + " on screen"
		}
		if leg.Verdict != None {
			judged = words.Short(string(leg.Verdict)) + " on the server"
		}
		legs = append(legs, fmt.Sprintf("%d: %s, %s", leg.Number, seen, judged))
	}
	return strings.Join(legs, "; ")
}

// Walk returns the steps as a table with a heading and a row for the start:
// what was swapped in, the margin, its change, and what the step checks.
func (s *Shot) Walk() [][4]string {
	if s.Steps == nil {
		return nil
	}
	signed := func(x float64) string {
		if math.Abs(x) < 1e-6*s.size {
			return "0"
		} else if x > 0 {
			return "+" + words.Length(x, s.setup.Units)
		}
		return words.Length(x, s.setup.Units)
	}
	rows := [][4]string{{"step", "margin", "change", "checks"}, {"pose drawn", signed(s.Seen.Margin), "", ""}}
	part := s.Seen.Part
	if part != "" {
		rows[1][3] = "to the " + words.Short(part)
	}
	for _, step := range s.Steps {
		meaning := causeOf(step.Cause).checks
		if step.Undone {
			meaning += ", cancelled out"
		} else if note := step.Note(); note != "" {
			meaning += ", " + note
		}
		if step.Part != part && step.Part != "" {
			part = step.Part
			meaning += "; " + words.Short(part)
		}
		change := signed(step.Change)
		if change != "0" && s.Negligible(step.Change) {
			change = "~0"
		}
		rows = append(rows, [4]string{step.To(), signed(step.Margin), change, meaning})
	}
	return rows
}

// Title is like "Shot 12 of client 3 (shotgun, pellet 4)".
func (s *Shot) Title(withPellet bool) string {
	var notes []string
	if s.Weapon != "" {
		notes = append(notes, words.Short(s.Weapon))
	}
	if s.Pellet.Set && withPellet {
		notes = append(notes, fmt.Sprint("pellet ", s.Pellet.Value))
	}
	if s.Legs != nil && withPellet {
		notes = append(notes, fmt.Sprint("leg ", s.Leg.Value))
	}
	title := fmt.Sprintf("Shot %s of client %s", words.Short(s.ID.String()), words.Short(s.Client.String()))
	if notes != nil {
		title += " (" + strings.Join(notes, ", ") + ")"
	}
	return title
}

// Standing is the cause with its detail, marked if the shot is disputed.
func (s *Shot) Standing() string {
	text := only(s.Proof == incident.Likely, "may be ") + string(s.Cause)
	if s.Detail != "" {
		text += ", " + string(s.Detail)
	}
	if s.Disputed.Value {
		text += " (disputed)"
	}
	return text
}

// Account returns everything about the shot as plain text, safe to print.
func (s *Shot) Account() string {
	var b strings.Builder
	standing := string(s.Cause)
	if s.Detail != "" {
		standing += ", " + string(s.Detail)
	}
	standing = s.Label(standing)
	if s.Disputed.Value {
		standing = "disputed, " + standing
	}
	fmt.Fprintf(&b, "%s: %s (%s)\n\n%s\n\n", s.Title(true), words.Short(string(s.Verdict)), standing, words.Lead(s.Headline(), s.Advice(), s.Qualify(s.Explanation)))

	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, f := range s.Facts() {
		fmt.Fprintf(table, "  %s\t%s\n", f.Label, f.Text)
	}
	if rows := s.Walk(); s.StepsMatter() {
		from := "ray"
		if s.Flights != nil {
			from = "flight, or its blast,"
		}
		fmt.Fprintf(table, "\nFrom what was drawn to what was tested. The margin is from the %s to the hitbox, below zero inside.\n\n", from)
		for i, row := range rows {
			if step := i - 2; step >= 0 && s.Steps[step].Cause == s.Cause {
				row[3] += "  <- the cause"
			}
			fmt.Fprintf(table, "  %s\t%9s\t%9s\t%s\n", row[0], row[1], row[2], row[3])
		}
	}
	_ = table.Flush() // into memory
	return b.String()
}
