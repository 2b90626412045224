package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// prompt is a question, whose answer is typed or picked from a list.
type prompt struct {
	title, hint, problem string
	field                widget.Field
	long                 bool // the answer may be a paragraph
	accept               func(text string) error
	// buttons, unless nil, take the place of the field. Only a page asks such a question.
	buttons []viewmodel.Control

	choices []string // nil if it has no list
	chosen  int      // among those that match what is typed
	scroll  float64
}

const choiceHeight = 20

func (p *prompt) matching() []string {
	typed := strings.ToLower(p.field.String())
	return slices.DeleteFunc(slices.Clone(p.choices), func(c string) bool { return !strings.Contains(strings.ToLower(c), typed) })
}

// Typing reports whether keys now go into a line of text, for a host that must bring up a keyboard.
func (v *Viewer) Typing() bool { return v.prompt != nil || v.sidebar.Searching }

func (v *Viewer) typeIn(e ui.Event) {
	p := v.prompt
	before := p.field.String()
	p.field.Edit(e)
	if p.field.Overflowed() {
		p.problem = fmt.Sprintf("Only %d characters fit, so the rest is left out.", widget.MaxField)
	}
	if p.field.String() != before {
		p.chosen, p.scroll = 0, 0
	}
	if e.Action != ui.KeyDown {
		return
	}
	switch matching := p.matching(); e.Key {
	case "Up":
		p.chosen = max(0, p.chosen-1)
		p.scroll = min(p.scroll, float64(p.chosen)*choiceHeight)
	case "Down":
		p.chosen = max(0, min(p.chosen+1, len(matching)-1))
		p.scroll = max(p.scroll, float64(p.chosen-9)*choiceHeight)
	case "Escape":
		v.prompt = nil
	case "Enter":
		answer := strings.TrimSpace(p.field.String())
		if len(matching) > 0 {
			answer = matching[p.chosen]
		}
		v.answer(answer)
	}
}

func (p *prompt) describe() *viewmodel.Prompt {
	if p == nil {
		return nil
	}
	return &viewmodel.Prompt{Title: p.title, Hint: p.hint, Text: p.field.String(), Problem: p.problem, Long: p.long, Choices: p.buttons}
}

// takeAnswer takes the whole of one, which was typed in a field of a page's own.
func (v *Viewer) takeAnswer(text string) {
	if v.prompt != nil {
		v.prompt.field = widget.Field{}
		v.prompt.field.Edit(ui.Event{Action: ui.Paste, Key: text})
		v.answer(strings.TrimSpace(v.prompt.field.String()))
	}
}

func (v *Viewer) answer(text string) {
	if err := v.prompt.accept(text); err != nil {
		v.prompt.problem = err.Error()
	} else {
		v.prompt = nil
	}
}

// Offer answers an Open effect with the names in a folder. The one that is picked, or any that is typed, comes as another Open.
func (v *Viewer) Offer(folder string, names []string) {
	v.model.Playback.Playing = false
	v.prompt = &prompt{title: "Open from " + folder, hint: "Type to narrow the list, or type a path", choices: append([]string{}, names...)}
	v.prompt.accept = func(name string) error {
		if name == "" {
			return errors.New("pick a file, or type its path")
		}
		v.effects = append(v.effects, Open{name})
		return nil
	}
}

func (v *Viewer) drawPrompt(screen ui.Rect) {
	p, height := v.prompt, 128.0
	if p.choices != nil {
		height += 10 * choiceHeight
	}
	box := v.screen.Dialog(screen, 620, height, func() {})
	v.screen.Label(box.CutTop(20), p.title, widget.Bold, widget.Ink)
	box.CutTop(4)
	v.screen.Field(box.CutTop(28), &p.field, widget.Normal, p.hint, true)

	buttons := box.CutBottom(22)
	for _, b := range [][2]string{{"Cancel", "Escape"}, {"OK", "Enter"}} {
		v.screen.Button(buttons.CutRight(64).Inset(2, 0), b[0], b[1], false, func() { v.typeIn(ui.Event{Key: b[1]}) })
	}
	v.screen.Label(box.CutBottom(26), p.problem, widget.Small, widget.Warning)
	box.CutTop(4)
	v.screen.Scrolled(box, &p.scroll, func(rows *ui.Rect) {
		for i, choice := range p.matching() {
			row := rows.CutTop(choiceHeight)
			if i == p.chosen {
				v.screen.List.Fill(row, widget.Chosen)
			}
			v.screen.Label(row.Inset(6, 0), choice, widget.Normal, widget.Ink)
			v.screen.OnClick(row, "", func() { v.answer(choice) })
		}
	})
}
