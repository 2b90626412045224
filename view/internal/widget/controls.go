package widget

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/ui"
)

// KeyButton returns a button that does what a key does.
func KeyButton(label, key, tip string) viewmodel.Control {
	return viewmodel.Control{Label: label, Tip: tip + "  [" + key + "]", Command: viewmodel.Command{Name: key}}
}

// SignButton is KeyButton for one that shows a sign, such as an arrow, in place of its label.
func SignButton(sign, label, key string) viewmodel.Control {
	c := KeyButton(label, key, label)
	c.Sign = sign
	return c
}

// KeyToggle is KeyButton for one that is lit while something is on.
func KeyToggle(label, key, tip string, on bool) viewmodel.Control {
	c := KeyButton(label, key, tip)
	c.Kind, c.On = viewmodel.Toggle, on
	return c
}

// NewIcon returns what draw draws around a point.
func NewIcon(draw func(l *ui.List, at ui.Point)) viewmodel.Icon {
	var l ui.List
	l.Reset(ui.Pt(viewmodel.IconSize, viewmodel.IconSize), 1)
	draw(&l, ui.Pt(viewmodel.IconSize/2, viewmodel.IconSize/2))
	return l.Ops
}

// Icon draws one around a point.
func (w *Screen) Icon(icon viewmodel.Icon, at ui.Point) {
	corner := at.Sub(ui.Pt(viewmodel.IconSize/2, viewmodel.IconSize/2))
	clip := w.List.Visible(ui.Rect{X: corner.X, Y: corner.Y, W: viewmodel.IconSize, H: viewmodel.IconSize})
	if clip.Empty() {
		return
	}
	for _, op := range icon {
		op.Clip, op.Points = clip, slices.Clone(op.Points)
		for i := range op.Points {
			op.Points[i] = op.Points[i].Add(corner)
		}
		w.List.Ops = append(w.List.Ops, op)
	}
}

// The sizes of controls, with the gap around each.
const (
	BarHeight   = 24
	switchWidth = 26
	longestMenu = 170
)

func textOf(c *viewmodel.Control) string {
	if c.Kind == viewmodel.Menu {
		return Small.Elide(c.Chosen(), longestMenu)
	}
	return cmp.Or(c.Sign, c.Label)
}

// WidthOf returns the room that some controls take in a row.
func WidthOf(controls ...viewmodel.Control) (width float64) {
	for i := range controls {
		c := &controls[i]
		switch text := Small.Width(textOf(c)); c.Kind {
		case viewmodel.Menu:
			width += text + 32
		case viewmodel.Switch:
			width += text + switchWidth + viewmodel.IconSize + 14
		default:
			width += max(text+18, 28)
		}
	}
	return width
}

// Control draws one in r. One that has no command is only a label.
func (w *Screen) Control(r ui.Rect, c viewmodel.Control) {
	r = r.Inset(2, 2)
	run := func() { w.Run(c.Command) }
	switch {
	case c.Command.Name == "":
		w.LabelCentered(r, c.Label, Small, Dim)
		w.OnClick(r, "", func() {})
	case c.Kind == viewmodel.Menu:
		w.Button(r, "", c.Tip, c.On, func() { w.menu = &openMenu{control: c, under: r} })
		arrow := r.CutRight(18).Center()
		w.List.Polygon(Ink, arrow.Add(ui.Pt(-4, -2)), arrow.Add(ui.Pt(4, -2)), arrow.Add(ui.Pt(0, 3)))
		r.CutLeft(7)
		w.Label(r, textOf(&c), Small, Ink)
	case c.Kind == viewmodel.Switch:
		w.OnClick(r, c.Tip, run)
		w.drawSwitch(r.CutLeft(switchWidth).Center(), c.On)
		w.Icon(c.Icon, r.CutLeft(viewmodel.IconSize+2).Center())
		w.Label(r, c.Label, Small, Ink)
	default:
		w.Button(r, textOf(&c), c.Tip, c.On, run)
	}
}

func (w *Screen) drawSwitch(at ui.Point, on bool) {
	track, knob, ink := Rule, -5.0, Dim
	if on {
		track, knob, ink = DrawnBlue, 5, Ink
	}
	w.List.Line(12, track, at.Add(ui.Pt(-5, 0)), at.Add(ui.Pt(5, 0)))
	w.List.Circle(at.Add(ui.Pt(-5, 0)), 6, 0, track)
	w.List.Circle(at.Add(ui.Pt(5, 0)), 6, 0, track)
	w.List.Circle(at.Add(ui.Pt(knob, 0)), 4.5, 0, ink)
}
