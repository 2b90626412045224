package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// caption is the lines at the foot of a picture, after a bar of a known length if the picture has one scale.
type caption struct {
	box   ui.Rect
	bar   float64
	lines []string
}

func (w *World) captionOf(v *vantage) caption {
	var parts []string
	var bar float64
	if !v.perspective() {
		length := widget.RoundStep(50 / v.scale)
		bar = length*v.scale + 6
		parts = append(parts, widget.Small.Elide(strings.TrimSpace(fmt.Sprintf("%.6g %s", length, w.Session.Units)), 120))
	}
	if p := w.Projection(); p == Top || p == Side || p == Front {
		parts = append(parts, v.arrows())
	}
	if w.Projection() == Victim && w.Shot() != nil && w.Evidence().Victim == nil {
		parts = append(parts, "No recorded client was playing the target")
	}
	if w.ShotOnShow() && w.Shot().Flights != nil && w.Cursor.T < model.EndOf(w.Shot()) {
		parts = append(parts, "Dashed is still to be flown (timing derived)")
	}
	parts = slices.DeleteFunc(append(parts, v.caption, w.levelCaption(v)), func(part string) bool { return part == "" })
	return wrapCaption(v.Rect, bar, strings.Join(parts, "  ·  "))
}

func wrapCaption(picture ui.Rect, bar float64, text string) caption {
	c := caption{bar: bar, lines: widget.Small.Wrap(text, picture.W-bar-24)}
	for _, line := range c.lines {
		c.box.W = max(c.box.W, c.bar+widget.Small.Width(line)+12)
	}
	c.box.H = float64(len(c.lines))*widget.LineHeight(widget.Small) + 2
	c.box.X, c.box.Y = picture.X+6, picture.Bottom()-4-c.box.H
	return c
}

func (w *World) drawCaption(c caption) {
	w.List.Fill(c.box, widget.Faded(widget.Backdrop, 0xe8))
	r := c.box.Inset(6, 1)
	if bar := r.CutLeft(c.bar); c.bar > 0 {
		w.List.Fill(ui.Rect{X: bar.X, Y: bar.Y + 7, W: bar.W - 6, H: 2}, widget.Dim)
	}
	for _, line := range c.lines {
		w.List.Text(r.X, r.CutTop(widget.LineHeight(widget.Small)).Center().Y, line, widget.Small, widget.Dim)
	}
}
