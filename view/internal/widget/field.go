package widget

import (
	"slices"
	"unicode"

	"github.com/hindsight/hindsight/view/ui"
)

const maxField = 2000 // characters

// Field is a line of text being typed.
type Field struct {
	text  []rune
	caret int
}

// NewField returns one with the caret at the end of a text.
func NewField(text string) Field { return Field{[]rune(text), len([]rune(text))} }

func (f *Field) String() string { return string(f.text) }

// Edit applies typed or pasted text, or a key that edits.
func (f *Field) Edit(e ui.Event) {
	if e.Action == ui.Type || e.Action == ui.Paste {
		typed := slices.DeleteFunc([]rune(e.Key), unicode.IsControl)
		typed = typed[:max(0, min(len(typed), maxField-len(f.text)))]
		f.text, f.caret = slices.Insert(f.text, f.caret, typed...), f.caret+len(typed)
	}
	if e.Action != ui.KeyDown {
		return
	}
	switch before, after := max(0, f.caret-1), min(len(f.text), f.caret+1); e.Key {
	case "Left":
		f.caret = before
	case "Right":
		f.caret = after
	case "Home":
		f.caret = 0
	case "End":
		f.caret = len(f.text)
	case "Backspace":
		f.text, f.caret = slices.Delete(f.text, before, f.caret), before
	case "Delete":
		f.text = slices.Delete(f.text, f.caret, after)
	}
}

// Field draws one, with its caret if it has the keyboard, and a hint while it is empty.
func (w *Screen) Field(r ui.Rect, f *Field, font ui.Font, hint string, active bool) {
	edge := Rule
	if active {
		edge = Accent
	}
	w.List.Fill(r, Backdrop)
	w.Frame(r, edge)
	r = r.Inset(6, 0)
	caret := font.Width(string(f.text[:f.caret]))
	x := r.X + min(0, r.W-2-caret)
	defer w.List.Clip(r)()
	if len(f.text) == 0 {
		w.Label(r.Inset(3, 0), hint, font, Dim)
	}
	w.List.Text(x, r.Center().Y, f.String(), font, Ink)
	if active {
		w.List.Fill(ui.Rect{X: x + caret, Y: r.Center().Y - font.Size/2 - 1, W: 1, H: font.Size + 2}, Ink)
	}
}
