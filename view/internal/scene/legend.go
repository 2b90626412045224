package scene

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

var projectionTips = map[Projection]string{
	Eye: "through the shooter's eyes", Victim: "what the target's client saw", Orbit: "turn about the shot with the mouse",
	Top: "from above", Side: "from the side", Front: "from the front", DownRay: "down the ray, without perspective",
}

// DrawBars cuts the buttons of the camera, and the legend, off the top of r.
func (w *World) DrawBars(r *ui.Rect) {
	bar := r.CutTop(28).Inset(6, 4)
	roomy := bar.W > 700 || w.Is3D() && bar.W > 560
	short := func(long, brief string) string {
		if roomy {
			return long
		}
		return brief
	}
	w.KeyButton(bar.CutRight, short("Side by side", "Split"), "s", "shooter, server and victim side by side", w.Split)
	w.KeyButton(bar.CutRight, short("Fit all", "All"), "a", "show the whole world, or the whole screen", w.camera.framing == fitAll)
	w.KeyButton(bar.CutRight, short("Fit shot", "Shot"), "f", "frame the selected shot", w.camera.framing == fitShot)
	if w.Is3D() {
		w.drawProjections(bar)
	}
	if w.Is3D() || w.Index.HasLegs || bar.W < 370 {
		bar = r.CutTop(20).Inset(6, 0)
		bar.Y -= 2
	}
	w.drawLayers(&bar)
	w.drawColors(bar)
}

func (w *World) drawProjections(bar ui.Rect) {
	if bar.W < 320 {
		w.KeyButton(bar.CutLeft, "view: "+string(w.camera.projection), "p", "the next projection", false)
		return
	}
	for _, p := range []Projection{Eye, Victim, Orbit, Top, Side, Front, DownRay} {
		name := strings.ToUpper(string(p[:1])) + string(p[1:])
		w.Button(bar.CutLeft(widget.Small.Width(name)+18).Inset(2, 0), name, projectionTips[p]+"  [p]", p == w.camera.projection, func() {
			if p.needsShot() && w.Shot() == nil {
				w.AskForShot()
			} else {
				w.Project(p)
			}
		})
	}
}

// drawLayers names each layer beside a sample of it. A click switches the layer.
func (w *World) drawLayers(bar *ui.Rect) {
	rewound := rewoundPen(record.Hit)
	if w.Shot() != nil && w.Shot().Verdict == record.Miss {
		rewound = rewoundPen(record.Miss)
	}
	tested, blended := "rewound to and tested", "The snapshots (teal) and history entries (violet) around the ticks drawn and rewound to. Derived from the ticks."
	if w.NeverRewinds() {
		tested, blended = "tested", "The snapshots (teal) around the tick drawn."
	}
	for layer, l := range [layers]struct {
		name, tip string
		pen       Pen
	}{
		{"drawn", "What the client drew. Pale is its own entity, and dark is one that shots pass through.", DrawnPen},
		{"server now", "The server's latest tick. Dashed is the target on the tick that the shot was judged.", PresentPen},
		{"tested", "What the server " + tested + " the selected shot against: green for a hit, grey for a miss.", rewound},
		{"blended", blended, blendedPen},
		{"trails", "The last second of each entity: blue as drawn, red on the server.", Pen{}},
	} {
		if bar.W < widget.Small.Width(l.name)+22 {
			return
		}
		chip, text := bar.CutLeft(widget.Small.Width(l.name)+28), widget.Ink
		w.OnClick(chip, fmt.Sprintf("%s  [%d]", w.Reword(l.tip), layer+1), func() { w.Run(fmt.Sprint(layer + 1)) })
		at := ui.Pt(chip.X+10, chip.Center().Y)
		if layer == layerTrails {
			w.List.Line(1.5, widget.DrawnBlue, at.Add(ui.Pt(-6, 4)), at.Add(ui.Pt(0, -2)), at.Add(ui.Pt(6, -3)))
		} else {
			sample := Stage{Lens: &Lens{Plane: Flat, Rect: ui.Rect{X: at.X, Y: at.Y}, scale: 1}, List: &w.List}
			sample.Entity(&record.Entity{Radius: 5.5}, l.pen)
		}
		chip.CutLeft(20)
		if !w.shows(layer) {
			text = widget.Dim
			w.List.Fill(ui.Rect{X: chip.X, Y: at.Y, W: widget.Small.Width(l.name), H: 1}, widget.Dim)
		}
		w.Label(chip, l.name, widget.Small, text)
	}
}

// drawLegKey explains the lines of a beam, as far as there is room.
func (w *World) drawLegKey(bar *ui.Rect) {
	entry := func(name string, p Pen) {
		if bar.W >= widget.Small.Width(name)+22 {
			at := bar.CutLeft(20).Center()
			(&Stage{List: &w.List}).path(p, at.Add(ui.Pt(-8, 0)), at.Add(ui.Pt(7, 0)))
			bar.CutLeft(w.Label(*bar, name, widget.Small, widget.Dim) + 8)
		}
	}
	seen, tested := legPens(false)
	deciding, _ := legPens(true)
	entry("leg on screen", seen)
	entry("on the server", tested)
	entry("thick: deciding leg", deciding)
}

// drawColors explains the other colours that the picture may have, as far as there is room.
func (w *World) drawColors(bar ui.Rect) {
	entry := func(needed bool, name string, c color.NRGBA) {
		if needed && bar.W >= widget.Small.Width(name)+20 {
			w.List.Circle(bar.CutLeft(18).Center(), 4.5, 0, c)
			bar.CutLeft(w.Label(bar, name, widget.Small, widget.Dim) + 8)
		}
	}
	shot := w.Shot()
	bar.CutLeft(8)
	if shot != nil && shot.Legs != nil {
		w.drawLegKey(&bar)
	}
	entry(shot != nil && shot.SeenPart() != "", "part hit on screen", widget.StruckGold)
	entry(shot != nil && len(w.Evidence().Pellets) > 1, "pellets", widget.RayYellow)
	entry(w.Is3D() && w.Projection() != Eye, "the player", widget.OwnBlue)
	entry(w.Index.HasIgnored, "shots pass through", widget.GhostBlue)
	entry(w.Is3D() && len(w.Session.Scenery) > 0, "scenery", widget.SceneryStone)
}
