package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/hindsight/hindsight/record/explain"
)

// printer writes results, in which text from a recording stays text. It keeps the first error.
type printer struct {
	out io.Writer
	err error
}

func (p *printer) Write(b []byte) (int, error) {
	if p.err == nil {
		_, p.err = p.out.Write(b)
	}
	return len(b), nil
}

func (p *printer) line(format string, args ...any) {
	fmt.Fprintln(p, explain.Printable(fmt.Sprintf(format, args...)))
}

// block prints several lines, indented.
func (p *printer) block(indent, text string) {
	for line := range strings.Lines(text) {
		p.line("%s%s", indent, strings.ReplaceAll(strings.TrimRight(line, " \n"), "\t", "  "))
	}
}

// paragraph prints sentences in lines that fit a page.
func (p *printer) paragraph(indent, text string) {
	const width = 96
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(line)+1+len(word) > width {
			p.line("%s%s", indent, line)
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	p.line("%s%s", indent, line)
}

func (p *printer) table(indent string, rows [][]string) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = explain.Printable(cell)
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush() // into memory
	p.block(indent, text.String())
}

// json prints one line. It also escapes the controls that encoding/json lets through.
func (p *printer) json(v any) {
	text, err := json.Marshal(v)
	if err != nil && p.err == nil {
		p.err = err
	}
	var line []byte
	for _, r := range string(text) {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			line = fmt.Appendf(line, `\u%04x`, r)
		} else {
			line = append(line, string(r)...)
		}
	}
	fmt.Fprintf(p, "%s\n", line)
}

func plural(n int, what string) string {
	if n == 1 {
		return "1 " + what
	}
	return fmt.Sprintf("%d %ss", n, what)
}

func orDash(text string) string {
	if text == "" {
		return "-"
	}
	return text
}
