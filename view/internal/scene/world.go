// Package scene draws the game's world, through a projection, with its labels.
package scene

import (
	"image/color"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/solid"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// The layers of the world, in the order of their keys.
const (
	layerDrawn = iota
	layerPresent
	layerRewound
	layerBlended
	layerTrails
	layers
)

// TracerTime is how long a shot's ray stays in the picture.
const TracerTime = 250 * time.Millisecond

// World draws the game at the cursor.
type World struct {
	*model.Model
	*widget.Screen
	// Split shows the selected shot from three seats, side by side.
	Split bool

	camera   camera
	switched [layers]record.Opt[bool] // by the user, on or off
	setting  setting
	legend   legend
	canvases []*solid.Canvas // one for each pane
}

// New returns one with the usual layers.
func New(m *model.Model, screen *widget.Screen) *World {
	w := &World{Model: m, Screen: screen, camera: camera{projection: Top}}
	if !m.Session.Bounds.Set { // all that the entities ever reached may be far larger than any fight
		w.camera.framing = fitShot
	}
	return w
}

// shows reports whether a layer is on. In perspective a client's screen starts without the server's present, which would crowd it.
func (w *World) shows(layer int) bool {
	usually := layer == layerDrawn || layer == layerRewound
	if layer == layerPresent {
		usually = !w.Projection().perspective() || len(w.Lanes().Frames) == 0
	}
	return w.switched[layer].Or(usually)
}

// ToggleLayer switches a layer, counted from 0 in the order of the legend.
func (w *World) ToggleLayer(layer int) { w.switched[layer] = record.Some(!w.shows(layer)) }

// SideBySide reports whether the picture is in panes.
func (w *World) SideBySide() bool { return w.Split && w.Shot() != nil }

// Draw draws the world in r, with its caption below. Notices cover all of r but free, and labels keep clear of those and of card.
func (w *World) Draw(r, free, card ui.Rect, now *model.Moment) {
	defer w.List.Clip(free)()
	w.updateSetting()
	w.startLegend(r.W)
	if w.ShowsPeers() {
		w.drawPeers(r, now)
		return
	}
	if w.SideBySide() {
		w.drawSplit(free, now)
		return
	}
	strip := w.cutCaption(&r, w.captionOf(new(w.aim(r, now))))
	v := w.aim(r, now)
	w.drawCaption(strip, w.captionOf(&v))

	free = free.Intersect(r)
	defer w.List.Clip(free)()
	s := w.stage(&v, 0, now)
	s.labels = append(s.labels, ui.Rect{X: r.X, Y: r.Y, W: r.W, H: free.Y - r.Y}, card)
	if w.ShotOnShow() && w.Cursor == w.OwnMoment() && w.Projection() != Victim {
		s.struck = record.Struck{Target: w.Shot().Target, Part: onScreen(w.Shot()).part}
	}
	if w.Projection() == Victim && w.Shot() != nil {
		s.showVictimsScreen(w.Shot())
	}
	w.drawMoment(s, now)
	s.crosshair(&v)
	var closeUp ui.Rect
	if w.ShotOnShow() {
		closeUp = w.closeUpRect(s, free, card)
		s.labels = append(s.labels, closeUp)
		w.drawShot(s, now)
	}
	if w.correctionOnShow() {
		w.drawCorrection(s, now)
	}
	if w.GlitchOnShow() {
		w.drawGlitch(s)
	}
	s.close()
	w.drawCloseUp(closeUp)
}

// stage starts a picture that has the level in it, fills the legend, and answers the pointer.
func (w *World) stage(v *vantage, pane int, now *model.Moment) *Stage {
	s := w.open(v, pane, now)
	s.legend, s.player = &w.legend, "the player"
	switch {
	case w.ShotOnShow():
		s.target, s.player = w.Shot().Target, "the shooter"
	case w.GlitchOnShow() && len(w.Glitch().Entities) > 0:
		s.target, s.targetName = w.Glitch().Entities[0], w.Motion().Name
	}
	if len(w.Session.Scenery) > 0 {
		scenery := Pen{Color: widget.SceneryInk, means: "scenery"}
		if w.Is3D() {
			scenery.Color = widget.SceneryStone
		}
		s.legend.note(scenery, bodyIcon)
	}
	w.listen(s)
	return s
}

// showVictimsScreen is for a frame of the target's own client, on which the shooter is the one to look for.
func (s *Stage) showVictimsScreen(shot *explain.Shot) {
	s.target, s.targetName, s.player = shot.Shooter, "the shooter", "the victim"
}

// screenOf returns the solids of the picture: what the client drew, or in the victim's projection what theirs did.
func (w *World) screenOf(now *model.Moment) []record.Entity {
	if w.Projection() != Victim || w.Shot() == nil {
		return now.Drawn()
	}
	if now.Victim == nil {
		return nil
	}
	return now.Victim.Entities
}

func (w *World) drawMoment(s *Stage, now *model.Moment) {
	if w.shows(layerTrails) {
		drawTrails(s, now.Ticks, func(t *record.Tick) []record.Entity { return t.Entities }, widget.Faded(widget.ServerRed, 0x90))
		drawTrails(s, now.Frames, func(f *record.Frame) []record.Entity { return f.Entities }, widget.DrawnBlue)
	}
	screen := w.screenOf(now)
	if w.shows(layerDrawn) {
		w.drawScreen(s, screen)
	}
	if w.shows(layerPresent) || screen == nil && !w.switched[layerPresent].Set {
		s.All(now.Present(), PresentPen)
		model.Hitboxes(now.Present(), func(e, _ *record.Entity) { s.show(e) })
	}
	if w.shows(layerBlended) {
		for _, snapshot := range blendedSnapshots(now) {
			s.All(snapshot.Entities, blendedPen)
		}
	}
	if sides := w.Sides(now); len(sides) > 0 {
		for _, hitbox := range model.BodyOf(sides[0].Rows, w.Inspected) {
			s.Entity(hitbox, Pen{Color: widget.Ink, Width: 3})
		}
	}
	for _, shot := range now.Shots {
		// A paused picture of one shot has only that shot's ray.
		if w.Cursor.T-shot.T <= TracerTime && !shot.Details().Projectile && (!w.ShotOnShow() || w.Playback.Playing && shot.Shot != w.Shot().ID) {
			s.Ray(Tracer(&w.Session, &shot), Pen{Color: widget.Faded(widget.RayYellow, 0x70), Width: 1, behind: vanishes, means: "other shots"})
		}
	}
}

// drawScreen draws a client's frame. The paths of a correction run through the player, who is then only an outline.
func (w *World) drawScreen(s *Stage, rows []record.Entity) {
	if !w.correctionOnShow() || s.canvas == nil || !s.own.IsZero() {
		s.Drawn(rows)
		return
	}
	for _, hitbox := range model.BodyOf(rows, w.Lanes().Ship) {
		s.Entity(hitbox, Pen{Color: widget.Faded(widget.OwnBlue, 0x90), Width: 1, glassy: true, means: s.player})
	}
	s.own = w.Lanes().Ship
	s.Drawn(rows)
	s.own = record.ID{}
}

// crosshair marks where the camera points, with a gap so that it hides nothing there.
func (s *Stage) crosshair(v *vantage) {
	if !v.crosshair {
		return
	}
	at := s.At(s.eye.Add(s.forward.Scale(10 * s.near)))
	for _, arm := range []ui.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		from, to := at.Add(arm.Mul(7)), at.Add(arm.Mul(16))
		s.List.Line(3.5, widget.Faded(widget.Backdrop, 0xc0), from, to)
		s.List.Line(1.5, widget.Ink, from, to)
	}
	s.labels = append(s.labels, ui.Rect{X: at.X - 16, Y: at.Y - 16, W: 32, H: 32})
}

// blendedSnapshots returns those that the client held on either side of the tick that it drew.
func blendedSnapshots(now *model.Moment) []record.Snapshot {
	frame := model.Last(now.Frames)
	if frame == nil {
		return nil
	}
	before, after := math.Inf(-1), math.Inf(1)
	for _, s := range now.Snapshots {
		if tick := float64(s.Tick); tick <= frame.RenderTick {
			before = max(before, tick)
		} else {
			after = min(after, tick)
		}
	}
	return slices.DeleteFunc(slices.Clone(now.Snapshots), func(s record.Snapshot) bool {
		return float64(s.Tick) != before && float64(s.Tick) != after
	})
}

// drawTrails follows each entity back to the start of its life.
func drawTrails[E any](s *Stage, events []E, entities func(*E) []record.Entity, c color.NRGBA) {
	if len(events) == 0 {
		return
	}
	var path []geom.Vec
	for n, newest := 0, entities(model.Last(events)); n < min(len(newest), 256); n++ {
		if newest[n].Part() != "" {
			continue
		}
		path = path[:0]
		for i := range slices.Backward(events) {
			list := entities(&events[i])
			e := record.Find(list[min(n, len(list)):], newest[n].ID) // mostly the first tried
			if e == nil {
				e = record.Find(list, newest[n].ID)
			}
			if e == nil || e.Life != newest[n].Life {
				break
			}
			path = append(path, e.Pos)
		}
		s.line(Pen{Color: c, Width: 1, behind: vanishes}, path...)
	}
}
