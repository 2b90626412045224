package main

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/screen"
	"github.com/hindsight/hindsight/record/explain"
)

// printer writes results, in which text from a recording stays text. It keeps the first error.
// On a terminal it wraps sentences, fits tables and colours verdicts. Anywhere else a line stays one line.
type printer struct {
	out io.Writer
	err error
	// screen is found from out when it is first needed. Set it if out is a buffer in front of the real output.
	screen *screen.Screen
}

func (p *printer) Write(b []byte) (int, error) {
	cli.HideProgress(p.out)
	if p.err == nil {
		_, p.err = p.out.Write(b)
	}
	return len(b), nil
}

func (p *printer) on() screen.Screen {
	if p.screen == nil {
		p.screen = new(screen.Of(p.out))
	}
	return *p.screen
}

func (p *printer) line(format string, args ...any) {
	p.judged("", format, args...)
}

// judged is line for one that holds a verdict, which is coloured where it first stands as a word.
func (p *printer) judged(verdict, format string, args ...any) {
	text := explain.Printable(fmt.Sprintf(format, args...))
	if !strings.HasPrefix(strings.TrimLeft(text, " "), "replay ") { // a command must stay fit to be copied
		text = p.on().Fit(text)
	}
	if verdict != "" && p.on().Color {
		word := regexp.MustCompile(`(?i)(?:^|\s)(` + regexp.QuoteMeta(verdict) + `)(?:$|[\s:,;]|\.\s|\.$)`)
		if at := word.FindStringSubmatchIndex(text); at != nil {
			text = text[:at[2]] + p.on().Paint(verdictStyle(verdict), text[at[2]:at[3]]) + text[at[3]:]
		}
	}
	fmt.Fprintln(p, text)
}

// block prints several lines, indented.
func (p *printer) block(indent, text string) {
	for line := range strings.Lines(text) {
		p.line("%s%s", indent, strings.ReplaceAll(strings.TrimRight(line, " \n"), "\t", "  "))
	}
}

// account prints an explanation whose first line has the verdict. Its paragraphs come wrapped for a page.
func (p *printer) account(verdict, text string) {
	if p.on().IsTerminal() && p.on().Width < pageWidth {
		text = screen.Unwrap(text)
	}
	headline, rest, _ := strings.Cut(text, "\n")
	p.judged(verdict, "%s", headline)
	p.block("", rest)
}

// pageWidth is the longest line of a paragraph, in a pipe and on a wide terminal alike.
const pageWidth = 96

// paragraph prints sentences in lines that fit a page.
func (p *printer) paragraph(indent, text string) {
	page := screen.Screen{Width: len(indent) + pageWidth}
	if p.on().IsTerminal() {
		page.Width = min(page.Width, p.on().Width)
	}
	fmt.Fprintln(p, page.Fit(indent+explain.Printable(strings.Join(strings.Fields(text), " "))))
}

// table prints rows under the first, which holds the headings. Put a column of sentences last.
func (p *printer) table(indent string, rows [][]string) {
	if !p.on().IsTerminal() || len(rows) == 0 {
		p.columns(indent, rows)
		return
	}
	makePrintable(rows)
	for _, line := range p.on().Lines(screen.Table{Indent: indent, Headings: rows[0], Rows: rows[1:], Style: cellStyle}) {
		fmt.Fprintln(p, line)
	}
}

// section prints a table, indented and with a blank line after it, unless it has only its headings.
func (p *printer) section(rows [][]string) {
	if len(rows) > 1 {
		p.table("  ", rows)
		p.line("")
	}
}

// columns prints rows that have no headings, such as names with their values.
func (p *printer) columns(indent string, rows [][]string) {
	makePrintable(rows)
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush() // into memory
	p.block(indent, text.String())
}

func makePrintable(rows [][]string) {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = explain.Printable(cell)
		}
	}
}

// cellStyle colours the columns that hold verdicts, and brings out the causes that are starred.
func cellStyle(heading, cell string) screen.Style {
	switch heading {
	case "SEEN", "VERDICT", "NO REWIND", "WAS", "WOULD BE", "A", "B", "RESULT":
		word, _, _ := strings.Cut(cell, " ")
		return verdictStyle(word)
	case "CAUSE":
		if strings.HasSuffix(cell, " *") {
			return screen.Bold
		}
	case "WHY":
		return screen.Faint
	}
	return screen.Plain
}

func verdictStyle(word string) screen.Style {
	switch strings.ToLower(word) {
	case "hit", "ok", "better":
		return screen.Green
	case "miss", "failed", "mistake", "worse":
		return screen.Red
	case "refused", "doubt":
		return screen.Yellow
	}
	return screen.Plain
}

// json prints one line. It also escapes the controls that encoding/json lets through.
func (p *printer) json(v any) {
	text, err := json.Marshal(v)
	if err != nil && p.err == nil {
		p.err = err
	}
	line := make([]byte, 0, len(text)+1)
	for _, r := range string(text) {
		if r > '~' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			line = fmt.Appendf(line, `\u%04x`, r)
		} else {
			line = utf8.AppendRune(line, r)
		}
	}
	_, _ = p.Write(append(line, '\n')) // p keeps the error
}

// answer prints one result of a command: as a JSON object if the command was given --json, and otherwise by calling asText.
func answer(cmd *cobra.Command, result any, asText func(*printer)) error {
	p := &printer{out: cmd.OutOrStdout()}
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		p.json(result)
	} else {
		asText(p)
	}
	return p.err
}

// failedUnless returns the error that makes the exit code 1, unless a check has passed.
func failedUnless(passed bool) error {
	if passed {
		return nil
	}
	return cli.ErrFailed
}

// plural is like "1 shot", "2 shots" or "2 matches".
func plural(n int, what string) string {
	switch {
	case n == 1:
		return "1 " + what
	case strings.HasSuffix(what, "ch"):
		what += "e"
	}
	return fmt.Sprintf("%d %ss", n, what)
}
