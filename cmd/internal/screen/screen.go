// Package screen fits sentences and tables to a terminal. Its input must hold no control characters.
package screen

import (
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Screen is where output is shown. The zero Screen is a pipe or a file, for which nothing is wrapped or coloured.
type Screen struct {
	Width int // in columns
	Color bool
}

const (
	// usualWidth stands in for that of a terminal which does not know its own, such as a serial line.
	usualWidth = 80
	// leastWidth is the narrowest layout. On a narrower terminal the lines run over.
	leastWidth = 20
	// pointer starts a remark on a row's last column, and so is no column itself.
	pointer = "  <- "
)

// Of returns the screen that out writes to.
func Of(out io.Writer) Screen {
	file, ok := out.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return Screen{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width <= 0 {
		width = usualWidth
	}
	wanted := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return Screen{Width: max(width, leastWidth), Color: wanted && takesColor(file)}
}

// IsTerminal reports whether a person is reading.
func (s Screen) IsTerminal() bool { return s.Width > 0 }

// Style is a colour or a weight, as the parameter of its escape sequence.
type Style string

// The styles use the terminal's own palette, so they suit a light and a dark one.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

// Paint returns text in a style, if the screen has colour. Paint last: the escapes have no width.
func (s Screen) Paint(style Style, text string) string {
	if !s.Color || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Wrap breaks a line between words so that it fits. The later lines start under the first one's
// text or, if it has a label set off by two spaces, under what follows the label. After a long label, all of that moves down.
// A word that is too long for any line, such as a path, stays whole so that it can be copied.
func (s Screen) Wrap(line string) []string {
	if !s.IsTerminal() || width(line) <= s.Width {
		return []string{line}
	}
	text := strings.TrimLeft(line, " ")
	head := line[:len(line)-len(text)]
	columns, _, _ := strings.Cut(line, pointer)
	end := strings.LastIndex(columns, "  ") + len("  ")
	switch label := width(line[:end]); {
	case end <= max(len(head), len("  ")):
	case label <= s.Width/2:
		head, text = line[:end], line[end:]
	case label <= s.Width: // a row of a table, whose columns must stay
		return append([]string{strings.TrimRight(line[:end], " ")}, s.Wrap(head+proseIndent+line[end:])...)
	}
	lines := fill(text, s.Width-width(head))
	for i := range lines {
		lines[i] = head + lines[i]
		head = spaces(width(head))
	}
	return lines
}

// Fit wraps each line of a text.
func (s Screen) Fit(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, s.Wrap(line)...)
	}
	return strings.Join(lines, "\n")
}

// Unwrap joins the lines of each paragraph, so that it can be wrapped anew. An indented line stays a line of its own.
func Unwrap(text string) string {
	flows := func(line string) bool { return line != "" && line[0] != ' ' && line[0] != '\t' }
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if last := len(lines) - 1; last >= 0 && flows(lines[last]) && flows(line) {
			lines[last] += " " + line
		} else {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// fill sets the words of text in lines of at most room columns. It returns at least one line.
func fill(text string, room int) []string {
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(text) {
		switch {
		case line == "":
			line = word
		case width(line)+1+width(word) <= room:
			line += " " + word
		default:
			lines = append(lines, line)
			line = word
		}
	}
	return append(lines, line)
}

// width counts columns: two for a Chinese character, none for an accent.
func width(text string) int {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return uniseg.StringWidth(text)
		}
	}
	return len(text)
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
