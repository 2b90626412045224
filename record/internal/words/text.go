package words

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/hindsight/hindsight/record"
)

// Printable returns text from a recording with everything that could command a
// terminal, break a line or reorder one written as an escape.
func Printable(s string) string {
	safe := func(r rune) bool { return unicode.IsGraphic(r) && r != unicode.ReplacementChar }
	if strings.IndexFunc(s, func(r rune) bool { return !safe(r) }) < 0 {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if safe(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// Short is Printable, cut to fit in a sentence.
func Short(s string) string { return Cut(s, 40) }

// Cut is Printable, cut after some characters.
func Cut(s string, most int) string {
	count := 0
	for i := range s {
		if count++; count > most {
			return Printable(s[:i]) + "…"
		}
	}
	return Printable(s)
}

// Name returns what to call an entity: its name, or its kind and ID.
func Name(e *record.Entity) string {
	switch {
	case e.Name != "":
		return Short(e.Name)
	case e.Kind != "":
		return Short(e.Kind) + " " + Short(e.ID.String())
	}
	return "entity " + Short(e.ID.String())
}

// List joins items as "a, b and c".
func List(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Counted is like "1 shot" or "3 shots".
func Counted(n int, what string) string {
	if n == 1 {
		return "1 " + what
	}
	return fmt.Sprintf("%d %ss", n, what)
}

// Lead is how every account starts: the story, what to check, and the evidence, each as a wrapped paragraph.
func Lead(headline, advice, explanation string) string {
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

// ticklessForms turn talk of ticks into talk of times. A verb of a format stands for the number.
var ticklessForms = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`: one that is counted in ticks[^.]*`), ""},
	{regexp.MustCompile(`\b(?:at|on) tick (%[\w.]+)`), "at $1 ms"},
	{regexp.MustCompile(`\bticks? (%[\w.]+)`), "$1 ms"},
	{regexp.MustCompile(`(%[\w.]+) ticks\b`), "$1 ms"},
	{regexp.MustCompile(`\b(server's|its|their) ticks\b`), "$1 states"},
	{regexp.MustCompile(`\bticks\b`), "times"},
	{regexp.MustCompile(`\btick\b`), "time"},
}

var withoutTicks sync.Map // the same few texts come again and again

// WithoutTicks rewords one of Hindsight's own texts or formats for a game that stamps milliseconds. It must hold nothing from a recording.
func WithoutTicks(text string) string {
	if known, ok := withoutTicks.Load(text); ok {
		return known.(string)
	}
	reworded := text
	for _, form := range ticklessForms {
		reworded = form.pattern.ReplaceAllString(reworded, form.with)
	}
	withoutTicks.Store(text, reworded)
	return reworded
}
