package scene

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/solid"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// setting is the level and the scenery, ready to draw.
type setting struct {
	triangles int // in the level when it was made
	up        geom.Vec
	mesh      *solid.Mesh // in 3D
	flat      flatLevel   // in 2D
}

// updateSetting makes it again if more of the level has been read.
func (w *World) updateSetting() {
	triangles := w.Index.Analyzer.Level().Triangles()
	if w.setting.triangles == len(triangles) && w.setting.up == w.Index.Up {
		return
	}
	w.setting = setting{triangles: len(triangles), up: w.Index.Up}
	if w.Is3D() {
		var scenery []geom.Shape
		model.Hitboxes(w.Session.Scenery, func(e, _ *record.Entity) {
			if shape, solid := e.Shape(); solid {
				scenery = append(scenery, shape)
			}
		})
		w.setting.mesh = solid.NewMesh(triangles, scenery, w.Index.Up)
		return
	}
	w.setting.flat = newFlatLevel(triangles)
}

// The most pixels of a picture with depth: while it moves, and at rest.
const (
	draftPixels = 1 << 19
	finePixels  = 1 << 22
)

var settingColors = solid.Colors{Backdrop: widget.Backdrop, Level: widget.LevelStone, Scenery: widget.SceneryStone, Cut: widget.LevelCut}

// open starts a picture with what never moves. Each picture of one screen needs a pane of its own, and must be closed.
func (w *World) open(v *vantage, pane int, now *model.Moment) *Stage {
	w.updateSetting()
	s := &Stage{Lens: &v.Lens, List: &w.List, own: v.own}
	if !w.Is3D() {
		w.setting.flat.draw(s)
		s.Setting(&w.Session)
		return s
	}
	for len(w.canvases) <= pane {
		w.canvases = append(w.canvases, &solid.Canvas{})
	}
	s.canvas = w.canvases[pane]
	s.canvas.Begin(w.cameraFor(v, now), w.setting.mesh)
	w.List.Image(v.Rect, &s.canvas.Bitmap)
	if w.hasGrid() {
		w.drawGrid(s, now)
	}
	return s
}

func (s *Stage) close() {
	s.drawLabels()
	if s.canvas != nil {
		s.canvas.Finish(settingColors)
	}
}

func (w *World) cameraFor(v *vantage, now *model.Moment) solid.Camera {
	most := float64(finePixels)
	if w.Playback.Playing || w.Dragging() {
		most = draftPixels
	}
	density := min(w.List.Scale*w.Density, math.Sqrt(most/max(1, v.Rect.W*v.Rect.H)))
	size := v.Rect.Pixels(density).Size()
	ahead := ui.Pt(v.Rect.W/2, v.Rect.H/2).Sub(v.center.Mul(v.scale)).Mul(density)
	c := solid.Camera{
		Width: max(1, size.X), Height: max(1, size.Y), Eye: v.eye, Right: v.right, Down: v.down, Forward: v.forward,
		X: ahead.X, Y: ahead.Y, Scale: v.scale * density, Perspective: v.perspective(), Near: v.near, Fade: 40 * w.Index.Size(), Cut: v.cut,
	}
	if c.Perspective {
		c.Fade = max(c.Fade, 200*v.near)
		return c
	}
	all := w.Index.Extent
	if mesh := w.setting.mesh; !mesh.Empty() {
		all.Add(mesh.Lo, 0)
		all.Add(mesh.Hi, 0)
	}
	c.Far = all.Hi.Dist(all.Lo) + w.Index.Size()
	c.Eye, c.Near, c.Fade = v.forward.Scale(w.focus(now).Dot(v.forward)), -c.Far, 12*w.Index.Size()
	if v.cut.Normal != (geom.Vec{}) {
		c.Eye = v.cut.Normal.Scale(v.cut.Offset)
	}
	return c
}

// hasGrid reports whether a grid stands in for the floor, without which a perspective has no depth.
func (w *World) hasGrid() bool { return w.setting.triangles == 0 && w.Projection().perspective() }

func (w *World) gridStep() float64 { return widget.RoundStep(w.Index.Size()) }

func (w *World) drawGrid(s *Stage, now *model.Moment) {
	const lines = 16 // to each side
	top, step, focus := w.axes().top(), w.gridStep(), w.focus(now)
	middle := w.Index.Up.Scale(w.Index.Floor())
	for _, axis := range []geom.Vec{top.right, top.down} {
		middle = middle.Add(axis.Scale(step * math.Round(focus.Dot(axis)/step)))
	}
	for _, axes := range [][2]geom.Vec{{top.right, top.down}, {top.down, top.right}} {
		half := axes[1].Scale(lines * step)
		for i := -lines; i <= lines; i++ {
			at := middle.Add(axes[0].Scale(float64(i) * step))
			s.canvas.AddLine(at.Sub(half), at.Add(half))
		}
	}
}

// levelCaption says what is grey in a picture, or is empty if nothing is.
func (w *World) levelCaption(v *vantage) string {
	if w.hasGrid() {
		return "no level is recorded: the grid has squares of " + w.Dist(w.gridStep())
	}
	if w.setting.triangles == 0 {
		return ""
	}
	text := "grey: the level"
	if w.Index.Analyzer.Level().ExcerptOf() > 0 {
		text = "grey: only the part of the level that this clip needs"
	}
	switch v.cut.Normal {
	case geom.Vec{}:
		return text
	case w.Index.Up:
		return text + ", cut away above " + w.Dist(v.cut.Offset)
	}
	return text + ", cut away in front"
}
