package widget

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/view/ui"
)

// MaxField is the most characters that can be typed or pasted into a field.
const MaxField = 2000

// Field is a line of text being typed.
type Field struct {
	text    []rune
	caret   int
	leftOut int // how many characters did not fit, since the last that did
}

// NewField returns one with the caret at the end of a text.
func NewField(text string) Field { return Field{text: []rune(text), caret: len([]rune(text))} }

func (f *Field) String() string { return string(f.text) }

// oneLine keeps apart the words of text that is pasted from several lines or columns.
var oneLine = strings.NewReplacer("\n", " ", "\t", " ")

// Edit applies typed or pasted text, or a key that edits.
func (f *Field) Edit(e ui.Event) {
	if e.Action == ui.Type || e.Action == ui.Paste {
		f.takeBack(e.Replaces)
		f.insert(e.Key)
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

func (f *Field) insert(text string) {
	typed := slices.DeleteFunc([]rune(oneLine.Replace(text)), unicode.IsControl)
	fitting := max(0, min(len(typed), MaxField-len(f.text)))
	if fitting > 0 {
		f.leftOut = 0
	}
	f.leftOut += len(typed) - fitting
	f.text = slices.Insert(f.text, f.caret, typed[:fitting]...)
	f.caret += fitting
}

// takeBack removes the characters typed last. Those that did not fit count among them.
func (f *Field) takeBack(count int) {
	absent := min(count, f.leftOut)
	f.leftOut -= absent
	from := max(0, f.caret-(count-absent))
	f.text = slices.Delete(f.text, from, f.caret)
	f.caret = from
}

// Overflowed reports whether some of the text that was last typed or pasted did not fit.
func (f *Field) Overflowed() bool { return f.leftOut > 0 }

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
