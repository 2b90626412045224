package scene

import (
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// DrawLegend names each layer beside a sample of it. A click switches the layer.
func (w *World) DrawLegend(bar ui.Rect) {
	bar = bar.Inset(6, 4)
	roomy := bar.W > 700
	short := func(long, brief string) string {
		if roomy {
			return long
		}
		return brief
	}
	w.KeyButton(bar.CutRight, short("Side by side", "Split"), "s", "shooter, server and victim side by side", w.Split)
	w.KeyButton(bar.CutRight, short("Fit all", "All"), "a", "show the whole world", w.camera.framing == fitAll)
	w.KeyButton(bar.CutRight, short("Fit shot", "Shot"), "f", "frame the selected shot", w.camera.framing == fitShot)
	if w.Is3D() {
		w.KeyButton(bar.CutRight, short(projections[w.camera.projection], "3D"), "p", "next projection", false)
	}

	rewound := rewoundPen(record.Hit)
	if w.Selected != nil && w.Selected.Verdict == record.Miss {
		rewound = rewoundPen(record.Miss)
	}
	for layer, l := range [layers]struct {
		name, tip string
		pen       Pen
	}{
		{"drawn", "What the client drew. Pale is its own entity, and faint is one that shots pass through.", DrawnPen},
		{"server now", "The server's latest tick. Dashed is the target on the tick that the shot was judged.", PresentPen},
		{"rewound", "What the server tested the selected shot against: green for a hit, grey for a miss.", rewound},
		{"blended", "The snapshots (teal) and history entries (violet) around the ticks drawn and rewound to. Derived from the ticks.", blendedPen},
		{"trails", "The last second of each entity: blue as drawn, red on the server.", Pen{}},
	} {
		chip, text := bar.CutLeft(widget.Small.Width(l.name)+30), widget.Ink
		w.OnClick(chip, fmt.Sprintf("%s  [%d]", l.tip, layer+1), func() { w.Run(fmt.Sprint(layer + 1)) })
		at := ui.Pt(chip.X+10, chip.Center().Y)
		if sample := (Stage{Lens: &Lens{Plane: Flat, Rect: ui.Rect{X: at.X, Y: at.Y}, scale: 1}, List: &w.List}); layer == layerTrails {
			w.List.Line(1.5, widget.DrawnBlue, at.Add(ui.Pt(-6, 4)), at.Add(ui.Pt(0, -2)), at.Add(ui.Pt(6, -3)))
		} else {
			sample.Entity(&record.Entity{Radius: 5.5}, l.pen)
		}
		if chip.CutLeft(20); w.hidden[layer] {
			text = widget.Dim
			w.List.Fill(ui.Rect{X: chip.X, Y: at.Y, W: widget.Small.Width(l.name), H: 1}, widget.Dim)
		}
		w.Label(chip, l.name, widget.Small, text)
	}
}
