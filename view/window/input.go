//go:build cgo || windows

package window

import (
	"cmp"
	"io"
	"math"

	"gioui.org/io/clipboard"
	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/transfer"
	"gioui.org/op"

	"github.com/hindsight/hindsight/view/ui"
)

// plainText is Gio's name for text on the clipboard.
const plainText = "application/text"

var keyNames = map[key.Name]string{
	key.NameLeftArrow: "Left", key.NameRightArrow: "Right", key.NameUpArrow: "Up", key.NameDownArrow: "Down",
	key.NameHome: "Home", key.NameEnd: "End", key.NamePageUp: "PageUp", key.NamePageDown: "PageDown",
	key.NameReturn: "Enter", key.NameEnter: "Enter", key.NameEscape: "Escape",
	key.NameDeleteBackward: "Backspace", key.NameDeleteForward: "Delete",
}

// listen asks for all of the window's input.
func listen(ops *op.Ops, source input.Source, tag event.Tag) {
	event.Op(ops, tag)
	if !source.Focused(tag) {
		source.Execute(key.FocusCmd{Tag: tag})
	}
}

func readInput(source input.Source, tag event.Tag, density float64, typed *typing) (events []ui.Event) {
	const modifiers = key.ModShift | key.ModCtrl | key.ModCommand
	filters := []event.Filter{
		key.FocusFilter{Target: tag}, key.Filter{Optional: modifiers},
		key.Filter{Name: key.NameTab, Optional: modifiers}, // which would otherwise move the focus
		transfer.TargetFilter{Target: tag, Type: plainText},
		pointer.Filter{
			Target: tag, Kinds: pointer.Press | pointer.Release | pointer.Move | pointer.Drag | pointer.Scroll | pointer.Leave,
			ScrollX: pointer.ScrollRange{Min: -1 << 20, Max: 1 << 20},
			ScrollY: pointer.ScrollRange{Min: -1 << 20, Max: 1 << 20},
		},
	}
	for {
		e, ok := source.Event(filters...)
		if !ok {
			typed.report(source, tag)
			return events
		}
		switch e := e.(type) {
		case key.Event:
			out := ui.Event{Key: cmp.Or(keyNames[e.Name], string(e.Name)), Shift: e.Modifiers.Contain(key.ModShift), Ctrl: e.Modifiers&(key.ModCtrl|key.ModCommand) != 0}
			if e.State == key.Release {
				out.Action = ui.KeyUp
			}
			if out.Action == ui.KeyDown && out.Ctrl && out.Key == "V" {
				source.Execute(clipboard.ReadCmd{Tag: tag})
			}
			typed.moved = typed.moved || out.Action == ui.KeyDown && (keyNames[e.Name] != "" || out.Ctrl)
			events = append(events, out)
		case transfer.DataEvent:
			events = append(events, ui.Event{Action: ui.Paste, Key: pasted(e)})
		case key.EditEvent:
			events = append(events, typed.edit(e))
		case key.SelectionEvent:
			typed.selection, typed.changed = key.Range(e), true
		case key.CompositionEvent:
			typed.composing = e.Start >= 0
		case key.FocusEvent:
			if !e.Focus {
				events = append(events, ui.Event{Action: ui.Blur})
			}
		case pointer.Event:
			typed.moved = typed.moved || e.Kind == pointer.Press
			events = append(events, pointerEvent(e, density))
		}
	}
}

func pasted(e transfer.DataEvent) string {
	data := e.Open()
	defer func() { _ = data.Close() }()                // only read
	text, _ := io.ReadAll(io.LimitReader(data, 1<<16)) // what came is what is pasted
	return string(text)
}

func pointerEvent(e pointer.Event, density float64) ui.Event {
	out := ui.Event{Action: ui.Move, Pos: ui.Pt(float64(e.Position.X), float64(e.Position.Y)).Mul(1 / density), Shift: e.Modifiers.Contain(key.ModShift)}
	switch e.Kind {
	case pointer.Press:
		out.Action, out.Shift = ui.Press, out.Shift || !e.Buttons.Contain(pointer.ButtonPrimary) // any other button is a shifted one
	case pointer.Release:
		out.Action = ui.Release
	case pointer.Leave:
		out.Pos = ui.Pt(-1, -1)
	case pointer.Scroll: // a notch is 10 to 120 px by system, and a touchpad sends fractions of one
		distance := float64(e.Scroll.Y)
		if sideways := float64(e.Scroll.X); math.Abs(sideways) > math.Abs(distance) { // as the wheel is with Shift
			distance, out.Shift = sideways, true
		}
		out.Action, out.Notches = ui.Scroll, math.Max(-1, math.Min(distance/10, 1))
	}
	return out
}
