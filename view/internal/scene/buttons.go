package scene

import (
	"strconv"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

var projectionNames = []viewmodel.Option{
	{Label: "Shooter's eye", Value: string(Eye)}, {Label: "Victim's eye", Value: string(Victim)}, {Label: "Orbit", Value: string(Orbit)},
	{Label: "Top", Value: string(Top)}, {Label: "Side", Value: string(Side)}, {Label: "Front", Value: string(Front)},
	{Label: "Down the ray", Value: string(DownRay)},
}

// Camera returns the controls of the picture, and the legend of the one drawn last.
func (w *World) Camera() viewmodel.Camera {
	c := viewmodel.Camera{Legend: w.legend.swatches}
	if w.Is3D() {
		views := viewmodel.Control{
			Kind: viewmodel.Menu, Label: "View", Tip: "where to look from  [p]",
			Command: viewmodel.Command{Name: viewmodel.Project, Value: string(w.camera.projection)},
		}
		for _, o := range projectionNames {
			if w.ShowsPeers() && o.Value == string(Eye) {
				o.Label = "Own cameras"
			}
			if w.Shot() != nil || !Projection(o.Value).needsShot() || o.Value == views.Command.Value {
				views.Options = append(views.Options, o)
			}
		}
		c.Views = append(c.Views, views)
	}
	if w.Shot() != nil {
		c.Views = append(c.Views, widget.KeyToggle("Side by side", "s", "shooter, server and victim side by side", w.Split))
	}
	if w.SideBySide() {
		return c
	}
	if in := w.Selected; in != nil {
		c.Framing = append(c.Framing, widget.KeyToggle("Fit "+in.Kind.Name, "f", "frame the selected "+in.Kind.Name, w.camera.framing == fitShot))
	}
	c.Framing = append(c.Framing,
		widget.KeyToggle("Fit all", "a", "show the whole world, or the whole screen", w.camera.framing == fitAll),
		widget.SignButton("−", "Zoom out", "X"), widget.SignButton("+", "Zoom in", "x"))
	if !w.ShowsPeers() {
		c.Layers = w.layerSwitches()
	}
	return c
}

// layerSwitches returns one for each layer that has something to draw, with a sample of it.
func (w *World) layerSwitches() (switches []viewmodel.Control) {
	add := func(has bool, layer int, name, tip string, sample Pen) {
		if has {
			c := widget.KeyToggle(name, strconv.Itoa(layer+1), w.Reword(tip), w.shows(layer))
			c.Kind, c.Icon = viewmodel.Switch, bodyIcon(sample)
			if layer == layerTrails {
				c.Icon = widget.NewIcon(func(l *ui.List, at ui.Point) {
					l.Line(1.5, sample.Color, at.Add(ui.Pt(-6, 4)), at.Add(ui.Pt(0, -2)), at.Add(ui.Pt(6, -3)))
				})
			}
			switches = append(switches, c)
		}
	}
	shot, frames, ticks := w.Shot(), len(w.Lanes().Frames) > 0, len(w.Index.Ticks) > 0
	drawn, tested, blended := "drawn", "rewound to and tested", "The snapshots and the history entries around the ticks drawn and rewound to. Derived from the ticks."
	if w.Projection() == Victim && shot != nil {
		drawn = "victim's screen"
	}
	if w.NeverRewinds() {
		tested, blended = "tested", "The snapshots around the tick drawn."
	}
	verdict := record.Miss
	if shot != nil {
		verdict = shot.Verdict
	}
	add(frames, layerDrawn, drawn, "What the client drew.", DrawnPen)
	add(ticks, layerPresent, "server now", "The server's latest tick.", PresentPen)
	add(shot != nil, layerRewound, "tested", "What the server "+tested+" the selected shot against: green for a hit, grey for a miss.", rewoundPen(verdict))
	add(frames, layerBlended, "blended", blended, blendedPen)
	add(frames || ticks, layerTrails, "trails", "The last second of each entity: blue as drawn, red on the server.", DrawnPen)
	return switches
}
