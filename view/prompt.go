package view

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

const maxPrompt = 2000 // characters

// prompt is a line of text being typed.
type prompt struct {
	title, problem string
	text           []rune
	caret          int
	accept         func(text string) error
}

func (v *Viewer) typeIn(e ui.Event) {
	p := v.prompt
	if e.Action == ui.Type {
		typed := slices.DeleteFunc([]rune(e.Key), unicode.IsControl)
		typed = typed[:max(0, min(len(typed), maxPrompt-len(p.text)))]
		p.text, p.caret = slices.Insert(p.text, p.caret, typed...), p.caret+len(typed)
	}
	if e.Action != ui.KeyDown {
		return
	}
	switch before, after := max(0, p.caret-1), min(len(p.text), p.caret+1); e.Key {
	case "Left":
		p.caret = before
	case "Right":
		p.caret = after
	case "Home":
		p.caret = 0
	case "End":
		p.caret = len(p.text)
	case "Backspace":
		p.text, p.caret = slices.Delete(p.text, before, p.caret), before
	case "Delete":
		p.text = slices.Delete(p.text, p.caret, after)
	case "Escape":
		v.prompt = nil
	case "Enter":
		if err := p.accept(strings.TrimSpace(string(p.text))); err != nil {
			p.problem = err.Error()
		} else {
			v.prompt = nil
		}
	}
}

func (v *Viewer) askWhere() {
	v.prompt = &prompt{title: "Go to a time (8.3, 1:02.5, or +5 from the start), a tick (t500) or a shot (#12)", accept: func(text string) error {
		if id, ok := strings.CutPrefix(text, "#"); ok {
			i := slices.IndexFunc(v.model.Index.Shots, func(s *explain.Shot) bool {
				return s.Client == v.model.Client && (s.ID.String() == id || s.Number() == id)
			})
			if i < 0 {
				return fmt.Errorf("client %v has no shot %s", v.model.Client, id)
			}
			shot := v.model.Index.Shots[i]
			if shot.Number() != id {
				shot = explain.PullOf(v.model.Index.Shots, shot).Telling()
			}
			v.model.SelectShot(shot)
			return nil
		}
		if number, ok := strings.CutPrefix(text, "t"); ok {
			tick, err := strconv.ParseInt(strings.TrimLeft(number, "ick "), 10, 64)
			i := slices.Index(v.model.Index.Ticks, tick)
			if err != nil || i < 0 {
				return errors.New("the recording has no such tick")
			}
			t, after := v.model.Index.TickTimes.CursorAt(i)
			v.model.MoveTo(model.Cursor{T: t, TicksAfter: after})
			return nil
		}
		text, relative := strings.CutPrefix(text, "+")
		t, err := explain.ParseClock(text)
		if relative {
			t += v.model.Load.Start
		}
		if err == nil {
			v.model.MoveTo(model.Cursor{T: t})
		}
		return err
	}}
}

func (v *Viewer) drawPrompt(screen ui.Rect) {
	p := v.prompt
	box := v.screen.Dialog(screen, 620, 112, func() {})
	v.screen.Label(box.CutTop(20), p.title, widget.Bold, widget.Ink)
	box.CutTop(4)
	field := box.CutTop(28)
	v.screen.List.Fill(field, widget.Backdrop)
	v.screen.Frame(field, widget.Accent)
	field = field.Inset(8, 0)
	caret := widget.Normal.Width(string(p.text[:p.caret]))
	x := field.X + min(0, field.W-2-caret)
	restore := v.screen.List.Clip(field)
	v.screen.List.Text(x, field.Center().Y, string(p.text), widget.Normal, widget.Ink)
	v.screen.List.Fill(ui.Rect{X: x + caret, Y: field.Y + 6, W: 1, H: 16}, widget.Ink)
	restore()

	buttons := box.CutBottom(22)
	for _, b := range [][2]string{{"Cancel", "Escape"}, {"OK", "Enter"}} {
		v.screen.Button(buttons.CutRight(64).Inset(2, 0), b[0], b[1], false, func() { v.typeIn(ui.Event{Key: b[1]}) })
	}
	v.screen.Label(buttons, p.problem, widget.Small, widget.Warning)
}
