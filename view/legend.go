package view

import (
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view/ui"
)

// drawLegend names each layer beside a sample of it. A click switches the layer.
func (w *worldView) drawLegend(bar ui.Rect) {
	bar = bar.Inset(6, 4)
	roomy := bar.W > 700
	short := func(long, brief string) string {
		if roomy {
			return long
		}
		return brief
	}
	w.keyButton(bar.CutRight, short("Side by side", "Split"), "s", "shooter, server and victim side by side", w.split)
	w.keyButton(bar.CutRight, short("Fit all", "All"), "a", "show the whole world", w.camera.framing == fitAll)
	w.keyButton(bar.CutRight, short("Fit shot", "Shot"), "f", "frame the selected shot", w.camera.framing == fitShot)
	if w.is3D() {
		w.keyButton(bar.CutRight, short(projections[w.camera.projection], "3D"), "p", "next projection", false)
	}

	rewound := rewoundPen(record.Hit)
	if w.selected != nil && w.selected.Verdict == record.Miss {
		rewound = rewoundPen(record.Miss)
	}
	for layer, l := range [layers]struct {
		name, tip string
		pen       pen
	}{
		{"drawn", "What the client drew. Pale is its own entity, and faint is one that shots pass through.", drawnPen},
		{"server now", "The server's latest tick. Dashed is the target on the tick that the shot was judged.", presentPen},
		{"rewound", "What the server tested the selected shot against: green for a hit, grey for a miss.", rewound},
		{"blended", "The snapshots (teal) and history entries (violet) around the ticks drawn and rewound to. Derived from the ticks.", blendedPen},
		{"trails", "The last second of each entity: blue as drawn, red on the server.", pen{}},
	} {
		chip, text := bar.CutLeft(small.Width(l.name)+30), ink
		w.onClick(chip, fmt.Sprintf("%s  [%d]", l.tip, layer+1), func() { w.run(fmt.Sprint(layer + 1)) })
		at := ui.Pt(chip.X+10, chip.Center().Y)
		if sample := (stage{lens: &lens{plane: flat, rect: ui.Rect{X: at.X, Y: at.Y}, scale: 1}, list: &w.list}); layer == layerTrails {
			w.list.Line(1.5, drawnBlue, at.Add(ui.Pt(-6, 4)), at.Add(ui.Pt(0, -2)), at.Add(ui.Pt(6, -3)))
		} else {
			sample.entity(&record.Entity{Radius: 5.5}, l.pen)
		}
		if chip.CutLeft(20); w.hidden[layer] {
			text = dim
			w.list.Fill(ui.Rect{X: chip.X, Y: at.Y, W: small.Width(l.name), H: 1}, dim)
		}
		w.label(chip, l.name, small, text)
	}
}
