//go:build cgo || windows

package window

import (
	"testing"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/op"

	"github.com/hindsight/hindsight/view/ui"
)

// headless is Gio's routing of input, with no window.
type headless struct {
	input.Router
	typed typing
}

func newHeadless() *headless {
	h := new(headless)
	h.frame()
	h.frame()
	return h
}

func (h *headless) frame(events ...event.Event) []ui.Event {
	h.Queue(events...)
	read := readInput(h.Source(), h, 1, &h.typed)
	var ops op.Ops
	listen(&ops, h.Source(), h)
	h.Frame(&ops)
	return read
}

func TestTheWheelWithShiftScrollsSideways(t *testing.T) {
	for scroll, want := range map[f32.Point]ui.Event{
		{X: 10}:       {Action: ui.Scroll, Notches: 1, Shift: true},
		{X: -120}:     {Action: ui.Scroll, Notches: -1, Shift: true},
		{X: 1, Y: -5}: {Action: ui.Scroll, Notches: -0.5},
	} {
		if got := newHeadless().frame(pointer.Event{Kind: pointer.Scroll, Scroll: scroll}); len(got) != 1 || got[0] != want {
			t.Errorf("%v gives %+v", scroll, got)
		}
	}
}

func TestComposedTextIsTypedOnce(t *testing.T) {
	h := newHeadless()
	var field []rune
	// replace does what Gio's drivers do for an input method.
	replace := func(start, end int, text string, composing bool) {
		t.Helper()
		caret := start + len([]rune(text))
		composition := key.CompositionEvent{Start: -1, End: -1}
		if composing {
			composition = key.CompositionEvent{Start: start, End: caret}
		}
		for _, e := range h.frame(key.EditEvent{Range: key.Range{Start: start, End: end}, Text: text}, composition, key.SelectionEvent{Start: caret, End: caret}) {
			field = append(field[:len(field)-e.Replaces], []rune(e.Key)...)
		}
		if state := h.EditorState(); state.Selection.End != caret || len([]rune(state.Snippet.Text)) != caret {
			t.Errorf("after %q, Gio is told %+v", text, state)
		}
	}
	replace(0, 0, "a", false)
	replace(1, 1, "n", true)
	replace(1, 2, "ni", true)
	replace(1, 3, "你", false)
	replace(2, 2, "h", true)
	replace(2, 3, "", false) // cancelled
	replace(2, 2, "e", false)
	replace(2, 3, "é", false) // picked from the accents of a key that is held
	h.frame(key.Event{Name: key.NameEnd})
	if state := h.EditorState(); state.Selection.End != 0 || state.Snippet.Text != "" {
		t.Errorf("after the caret has moved, Gio is told %+v", state)
	}
	replace(0, 0, "!", false)
	if string(field) != "a你é!" {
		t.Errorf("the field has %q", string(field))
	}
}
