//go:build cgo || windows

package window

import (
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"

	"github.com/hindsight/hindsight/view/ui"
)

// maxTyped is how much typed text is remembered. An input method only goes back over what it is composing.
const maxTyped = 256

// typing is the text as an input method sees it. While someone composes a word, each key replaces
// a range of what came before, so the window keeps the latest text and tells Gio what that is.
type typing struct {
	text      []rune
	selection key.Range
	composing bool
	moved     bool // a key or a click may have moved the program's caret away from the end of text
	changed   bool // since Gio was last told
}

// edit returns the event that makes the same change at the program's caret.
func (t *typing) edit(e key.EditEvent) ui.Event {
	start := max(0, min(e.Range.Start, e.Range.End, len(t.text)))
	end := max(start, min(max(e.Range.Start, e.Range.End), len(t.text)))
	out := ui.Event{Action: ui.Type, Key: e.Text}
	if start < end {
		out.Key += string(t.text[end:])
		out.Replaces = len(t.text) - start
	}
	t.text = slices.Concat(t.text[:start], []rune(out.Key))
	t.changed = true
	return out
}

// report comes after a frame's input. Gio cancels a composition whose text and selection are not confirmed.
func (t *typing) report(source input.Source, tag event.Tag) {
	if !t.composing && (t.moved || len(t.text) > maxTyped) {
		*t = typing{changed: t.changed || len(t.text) > 0}
	}
	if t.changed {
		source.Execute(key.SnippetCmd{Tag: tag, Snippet: key.Snippet{Range: key.Range{End: len(t.text)}, Text: string(t.text)}})
		source.Execute(key.SelectionCmd{Tag: tag, Range: t.selection})
	}
	t.moved, t.changed = false, false
}
