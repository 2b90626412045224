package screen

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Table is rows of cells under a heading for each column. Fitting it to a screen never leaves text out.
type Table struct {
	Indent   string
	Headings []string
	Rows     [][]string // each as long as Headings
	// Style, if set, chooses how a cell is painted.
	Style func(heading, cell string) Style
}

const (
	gutter = 2 // columns between two cells
	// proseWidth is the least room in which a sentence is still easy to read.
	proseWidth = 40
	// wholeWord is the longest word that is never broken. It holds a time, or any likely number.
	wholeWord   = 12
	proseIndent = "    "
)

// Lines lays out a table on a terminal. It takes the first of these that fits: the table as it is; its headings
// on several lines; its last column wrapped or, if that holds sentences and has little room, moved under each row;
// its widest columns wrapped; and each row as a list of headings and values.
func (s Screen) Lines(t Table) []string {
	room := s.Width - width(t.Indent)
	widths := t.widths(width)
	if span(widths) > room {
		widths = t.widths(longestWord)
	}
	last := len(widths) - 1
	left := room - span(widths[:last]) - gutter
	if last > 0 && widths[last] > max(left, proseWidth) && left < proseWidth {
		widths = widths[:last]
	}
	if !narrow(widths, t.leastWidths(), room) {
		return s.stacked(t)
	}

	lines := s.row(t, t.Headings, widths, func(string, string) Style { return Bold })
	under := func(text string, style Style) {
		if len(widths) > last || text == "" {
			return
		}
		for _, line := range fold(text, room-len(proseIndent)) {
			lines = append(lines, t.Indent+proseIndent+s.Paint(style, line))
		}
	}
	under(t.Headings[last], Bold)
	for _, row := range t.Rows {
		lines = append(lines, s.row(t, row, widths, t.style)...)
		under(row[last], t.style(t.Headings[last], row[last]))
	}
	return lines
}

func (t Table) style(heading, cell string) Style {
	if t.Style == nil {
		return Plain
	}
	return t.Style(heading, cell)
}

// widths returns the room that each column needs, given what its heading does.
func (t Table) widths(ofHeading func(string) int) []int {
	widths := make([]int, len(t.Headings))
	for i, heading := range t.Headings {
		widths[i] = ofHeading(heading)
		for _, row := range t.Rows {
			widths[i] = max(widths[i], width(row[i]))
		}
	}
	return widths
}

func longestWord(text string) (longest int) {
	for word := range strings.FieldsSeq(text) {
		longest = max(longest, width(word))
	}
	return longest
}

// span returns the width of columns side by side.
func span(widths []int) int {
	total := -gutter
	for _, w := range widths {
		total += w + gutter
	}
	return total
}

// leastWidths returns how far each column can be narrowed.
func (t Table) leastWidths() []int {
	least := make([]int, len(t.Headings))
	for _, row := range append([][]string{t.Headings}, t.Rows...) {
		for i := range least {
			least[i] = max(least[i], min(longestWord(row[i]), wholeWord))
		}
	}
	return least
}

// narrow takes from the widest columns until all fit in room, and reports whether they do.
func narrow(widths, least []int, room int) bool {
	for i := range widths {
		widths[i] = min(widths[i], room)
	}
	for span(widths) > room {
		widest := -1
		for i, w := range widths {
			if w > least[i] && (widest < 0 || w > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return false
		}
		widths[widest]--
	}
	return true
}

// row returns as many lines as the tallest of the cells needs.
func (s Screen) row(t Table, cells []string, widths []int, style func(heading, cell string) Style) []string {
	folded := make([][]string, len(widths))
	height := 0
	for i, room := range widths {
		folded[i] = fold(cells[i], room)
		height = max(height, len(folded[i]))
	}
	lines := make([]string, height)
	for n := range lines {
		line := t.Indent
		for i, room := range widths {
			text := ""
			if n < len(folded[i]) {
				text = folded[i][n]
			}
			line += s.Paint(style(t.Headings[i], cells[i]), text) + spaces(room-width(text)+gutter)
		}
		lines[n] = strings.TrimRight(line, " ")
	}
	return lines
}

// stacked gives each cell a line of its own, for a table of more columns than the screen has room for.
func (s Screen) stacked(t Table) []string {
	room := s.Width - width(t.Indent) - gutter
	label := 1
	for _, heading := range t.Headings {
		label = min(max(label, width(heading)), room/2)
	}
	var lines []string
	for n, row := range t.Rows {
		if n > 0 {
			lines = append(lines, "")
		}
		for i, heading := range t.Headings {
			pair := Table{Indent: t.Indent, Headings: []string{"", heading}, Style: t.Style}
			lines = append(lines, s.row(pair, []string{heading, row[i]}, []int{label, room - label}, pair.style)...)
		}
	}
	return lines
}

// fold is fill that also breaks a word which is too long: after a slash if it can, and otherwise anywhere.
func fold(text string, room int) []string {
	if width(text) <= room {
		return []string{text}
	}
	var lines []string
	for width(text) > room {
		end := fitting(text, room)
		if end < len(text) && text[end] != ' ' {
			end = breakBefore(text, end)
		}
		lines = append(lines, strings.TrimRight(text[:end], " "))
		text = strings.TrimLeft(text[end:], " ")
	}
	if text != "" {
		lines = append(lines, text)
	}
	return lines
}

// fitting returns how many bytes of text fit in room. Text must be wider than that, and room hold any one character.
func fitting(text string, room int) (end int) {
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		room -= characters.Width()
		if room < 0 {
			break
		}
		_, end = characters.Positions()
	}
	return max(end, 1)
}

// breakBefore returns the best place to break a line at or before end.
func breakBefore(text string, end int) int {
	for _, separator := range []string{" ", "/"} {
		if at := strings.LastIndex(text[:end], separator); at > 0 {
			return at + 1
		}
	}
	return end
}
