package markup

import (
	"html"
	"strings"
)

// writer makes HTML. Tags and the names of attributes are this package's own
// constants. Every other string goes through text or open, which escape it.
type writer struct{ out strings.Builder }

func (w *writer) text(text string) { w.out.WriteString(html.EscapeString(text)) }

// open starts an element. Attributes come as names and values in turn, and one with no value is left out.
func (w *writer) open(tag string, attributes ...string) {
	w.out.WriteString("<" + tag)
	for i := 0; i < len(attributes); i += 2 {
		if attributes[i+1] != "" {
			w.out.WriteString(" " + attributes[i] + `="`)
			w.text(attributes[i+1])
			w.out.WriteString(`"`)
		}
	}
	w.out.WriteString(">")
}

func (w *writer) close(tag string) { w.out.WriteString("</" + tag + ">") }

// element writes one that holds a text.
func (w *writer) element(tag, text string, attributes ...string) {
	w.open(tag, attributes...)
	w.text(text)
	w.close(tag)
}

// within writes one that holds what body writes.
func (w *writer) within(tag string, body func(), attributes ...string) {
	w.open(tag, attributes...)
	body()
	w.close(tag)
}

// when returns a value for an attribute that is only there on a condition.
func when(condition bool, value string) string {
	if condition {
		return value
	}
	return ""
}
