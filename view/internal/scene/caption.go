package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// caption is the strip under a picture. It is never on the picture, where it could hide someone.
type caption struct {
	// bar is the length of a bar of scale, which the first of the parts names. It is 0 if the picture has no one scale.
	bar   float64
	parts []string
}

func (w *World) captionOf(v *vantage) (c caption) {
	if !v.perspective() {
		length := widget.RoundStep(40 / v.scale)
		c.bar = length * v.scale
		c.parts = append(c.parts, widget.Small.Elide(strings.TrimSpace(fmt.Sprintf("%.6g %s", length, w.Session.Units)), 120))
	}
	if p := w.Projection(); p == Top || p == Side || p == Front {
		c.parts = append(c.parts, v.arrows())
	}
	if w.Projection() == Victim && w.Shot() != nil && w.Evidence().Victim == nil {
		c.parts = append(c.parts, noVictim)
	}
	if w.ShotOnShow() && w.Shot().Flights != nil && w.Cursor.T < model.EndOf(w.Shot()) {
		c.parts = append(c.parts, "Dashed is still to be flown (timing derived)")
	}
	c.parts = slices.DeleteFunc(append(c.parts, v.caption, w.levelCaption(v)), func(part string) bool { return part == "" })
	return c
}

const noVictim = "No recorded client was playing the target"

// cutCaption takes the room for a caption off the bottom of r.
func (w *World) cutCaption(r *ui.Rect, c caption) ui.Rect {
	needed := widget.HeightOf(r.W, func(screen *widget.Screen, r *ui.Rect) { w.flowCaption(screen, r, c) })
	w.legend.captionHeight = max(w.legend.captionHeight, needed+4)
	return r.CutBottom(min(w.legend.captionHeight, r.H/2))
}

func (w *World) drawCaption(strip ui.Rect, c caption) {
	defer w.List.Clip(strip)()
	w.List.Fill(strip, widget.Panel)
	strip.CutTop(2)
	w.flowCaption(w.Screen, &strip, c)
}

func (w *World) flowCaption(screen *widget.Screen, r *ui.Rect, c caption) {
	flow := screen.Flow(r, widget.LineHeight(widget.Small))
	if text := w.landmarkHere(); text != "" {
		width := widget.Small.Width(text) + 10
		flow.Need(width)
		badge := flow.Line.CutLeft(width)
		screen.List.Fill(badge, widget.Chosen)
		screen.LabelCentered(badge, text, widget.Small, widget.Ink)
		flow.Line.CutLeft(10)
	}
	if c.bar > 0 {
		flow.Need(c.bar + 6 + widget.Small.Width(c.parts[0]))
		bar := flow.Line.CutLeft(c.bar + 6)
		screen.List.Fill(ui.Rect{X: bar.X, Y: bar.Y + 7, W: c.bar, H: 2}, widget.Dim)
	}
	for _, part := range c.parts {
		for _, line := range widget.Small.Wrap(part, r.W-12) {
			flow.Need(widget.Small.Width(line))
			flow.Line.CutLeft(screen.Label(flow.Line, line, widget.Small, widget.Dim) + 16)
		}
	}
}

// landmarkHere says which moments of the selected shot the cursor is on, such as "At the firing". It is empty between them.
func (w *World) landmarkHere() string {
	var names []string
	for _, l := range w.Landmarks() {
		if l.At == w.Cursor {
			names = append(names, "the "+l.Name)
		}
	}
	if names == nil {
		return ""
	}
	return "At " + strings.Join(names, " and ")
}
