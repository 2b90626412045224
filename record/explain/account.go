package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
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
		text := "at " + Clock(s.Fired.Value)
		if s.DrawnTick.Set {
			text += ", drawing tick " + ticks(s.DrawnTick.Value)
		}
		if s.ClaimedTick.Set {
			text += ", claiming " + ticks(s.ClaimedTick.Value)
		}
		return text
	})
	add(s.Judged.Set, "Judged", func() string {
		text := fmt.Sprintf("at %s, on tick %.0f", Clock(s.Judged.Value), s.JudgedTick.Value)
		if s.UsedTick.Set {
			text += ", rewinding to " + ticks(s.UsedTick.Value)
		}
		if s.askedTick.Set {
			text += " (derived from the pose; the verdict says " + ticks(s.askedTick.Value) + ")"
		}
		return text
	})
	facts = append(facts, s.flightFacts()...)
	add(s.Age.Set, "Age", s.ageText)
	add(s.AgeParts != nil, "Made of", s.agePartsText)
	add(s.WithoutRewind != "", "No rewind", func() string { return "it would have " + s.withoutRewind() })
	add(s.cover != "", "Cover", func() string { return "on their own screen the victim was already behind " + s.cover + " (derived)" })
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

// stepSubjects name, in plain words, the part of a game that each step puts to the test.
var stepSubjects = map[Cause]string{
	ClientView: "the client's drawing", ShotStamp: "the shot's time", RewindTime: "the rewind", Clamped: "the rewind limit",
	History: "the stored history", Hitbox: "the hitbox", Ray: "the aim", CatchUp: "the flight's timing",
	Flight: "the flight", Blast: "the blast", NoEvidence: "not recorded",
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
			return "+" + Length(x, s.setup.Units)
		}
		return Length(x, s.setup.Units)
	}
	rows := [][4]string{{"step", "margin", "change", "checks"}, {"pose drawn", signed(s.Seen.Margin), "", ""}}
	part := s.Seen.Part
	if part != "" {
		rows[1][3] = "to the " + short(part)
	}
	for _, step := range s.Steps {
		meaning := stepSubjects[step.Cause]
		if step.Undone {
			meaning += ", cancelled out"
		} else if step.Note != "" {
			meaning += ", " + step.Note
		}
		if step.Part != part && step.Part != "" {
			part = step.Part
			meaning += "; " + short(part)
		}
		change := signed(step.Change)
		if change != "0" && math.Abs(step.Change) < s.size/200 {
			change = "~0"
		}
		rows = append(rows, [4]string{step.To, signed(step.Margin), change, meaning})
	}
	return rows
}

// title is like "Shot 12 of client 3 (shotgun, pellet 4)".
func (s *Shot) title(withPellet bool) string {
	var notes []string
	if s.Weapon != "" {
		notes = append(notes, short(s.Weapon))
	}
	if s.Pellet.Set && withPellet {
		notes = append(notes, fmt.Sprint("pellet ", s.Pellet.Value))
	}
	title := fmt.Sprintf("Shot %s of client %s", short(s.ID.String()), short(s.Client.String()))
	if notes != nil {
		title += " (" + strings.Join(notes, ", ") + ")"
	}
	return title
}

// standing is the cause with its detail, marked if the shot is disputed.
func (s *Shot) standing() string {
	text := string(s.Cause)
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
	standing := "cause: " + string(s.Cause)
	if s.Detail != "" {
		standing += ", " + string(s.Detail)
	}
	if s.Disputed.Value {
		standing = "disputed, " + standing
	}
	fmt.Fprintf(&b, "%s: %s (%s)\n\n%s\n\n", s.title(true), short(string(s.Verdict)), standing, lead(s.Headline(), s.Advice(), s.Explanation))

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

// lead is how every account starts: the story, what to check, and the evidence in a sentence or two.
func lead(headline, advice, explanation string) string {
	paragraphs := []string{wrap(headline)}
	if advice != "" {
		paragraphs = append(paragraphs, wrap("What to check: "+advice))
	}
	return strings.Join(append(paragraphs, wrap("Evidence: "+explanation)), "\n\n")
}

func wrap(text string) string {
	const width = 96
	var b strings.Builder
	column := 0
	for word := range strings.FieldsSeq(text) {
		if column > 0 && column+1+len(word) > width {
			b.WriteByte('\n')
			column = 0
		} else if column > 0 {
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += len(word)
	}
	return b.String()
}
