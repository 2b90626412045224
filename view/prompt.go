package view

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/record/explain"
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
			i := slices.IndexFunc(v.index.shots, func(s *explain.Shot) bool { return s.Client == v.client && (s.ID.String() == id || s.Number() == id) })
			if i < 0 {
				return fmt.Errorf("client %v has no shot %s", v.client, id)
			}
			shot := v.index.shots[i]
			if shot.Number() != id {
				shot = explain.PullOf(v.index.shots, shot).Telling()
			}
			v.selectShot(shot)
			return nil
		}
		if number, ok := strings.CutPrefix(text, "t"); ok {
			tick, err := strconv.ParseInt(strings.TrimLeft(number, "ick "), 10, 64)
			i := slices.Index(v.index.ticks, tick)
			if err != nil || i < 0 {
				return errors.New("the recording has no such tick")
			}
			t, after := v.index.tickTimes.cursorAt(i)
			v.moveTo(cursor{t: t, ticksAfter: after})
			return nil
		}
		text, relative := strings.CutPrefix(text, "+")
		t, err := explain.ParseClock(text)
		if relative {
			t += v.load.Start
		}
		if err == nil {
			v.moveTo(cursor{t: t})
		}
		return err
	}}
}

func (v *Viewer) drawPrompt(screen ui.Rect) {
	p := v.prompt
	box := v.dialog(screen, 620, 112, func() {})
	v.label(box.CutTop(20), p.title, bold, ink)
	box.CutTop(4)
	field := box.CutTop(28)
	v.list.Fill(field, backdrop)
	v.frame(field, accent)
	field = field.Inset(8, 0)
	caret := normal.Width(string(p.text[:p.caret]))
	x := field.X + min(0, field.W-2-caret)
	restore := v.list.Clip(field)
	v.list.Text(x, field.Center().Y, string(p.text), normal, ink)
	v.list.Fill(ui.Rect{X: x + caret, Y: field.Y + 6, W: 1, H: 16}, ink)
	restore()

	buttons := box.CutBottom(22)
	for _, b := range [][2]string{{"Cancel", "Escape"}, {"OK", "Enter"}} {
		v.button(buttons.CutRight(64).Inset(2, 0), b[0], b[1], false, func() { v.typeIn(ui.Event{Key: b[1]}) })
	}
	v.label(buttons, p.problem, small, warning)
}
