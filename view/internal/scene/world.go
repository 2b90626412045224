// Package scene draws the game's world, through a projection, with its labels.
package scene

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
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

	camera  camera
	hidden  [layers]bool
	section section
}

// New returns one with the usual layers.
func New(m *model.Model, screen *widget.Screen) *World {
	w := &World{Model: m, Screen: screen}
	w.hidden[layerBlended], w.hidden[layerTrails] = true, true
	if !m.Session.Bounds.Set { // all that the entities ever reached may be far larger than any fight
		w.camera.framing = fitShot
	}
	return w
}

// ToggleLayer switches a layer, counted from 0 in the order of the legend.
func (w *World) ToggleLayer(layer int) { w.hidden[layer] = !w.hidden[layer] }

// Draw draws the world in r. Notices cover all of r but free, and labels keep clear of those and of card.
func (w *World) Draw(r, free, card ui.Rect, now *model.Moment) {
	defer w.List.Clip(free)()
	s := &Stage{Lens: w.aim(r, now), List: &w.List, labels: []ui.Rect{{X: r.X, Y: r.Y, W: r.W, H: free.Y - r.Y}}}
	w.On(widget.Region{Rect: r, Scroll: func(e ui.Event) { w.camera.zoom(e.Pos, math.Pow(1.25, -e.Notches)) }, Press: func(e ui.Event) func(ui.Point) {
		if id := w.entityAt(e.Pos); !id.IsZero() {
			w.Inspected = id
		}
		from := e.Pos
		return func(to ui.Point) {
			w.camera.pan(to.Sub(from))
			from = to
		}
	}})
	w.drawSetting(s, now.Drawn())
	w.drawMoment(s, now)
	w.drawScale(s)

	s.labels = append(s.labels, card)
	if w.ShotOnShow() {
		closeUp := w.closeUpRect(s, free, card)
		s.labels = append(s.labels, closeUp)
		w.drawShot(s, now)
		w.drawCloseUp(closeUp)
	}
	if w.CorrectionOnShow() {
		w.drawCorrection(s)
	}
}

func (w *World) drawMoment(s *Stage, now *model.Moment) {
	if !w.hidden[layerTrails] {
		drawTrails(s, now.Ticks, func(t *record.Tick) []record.Entity { return t.Entities }, widget.Faded(widget.ServerRed, 0x90))
		drawTrails(s, now.Frames, func(f *record.Frame) []record.Entity { return f.Entities }, widget.DrawnBlue)
	}
	if !w.hidden[layerDrawn] {
		s.Drawn(now.Drawn())
	}
	if !w.hidden[layerPresent] {
		s.All(now.Present(), PresentPen)
	}
	if !w.hidden[layerBlended] {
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
		if w.Cursor.T-shot.T <= TracerTime && !shot.Details().Projectile && (!w.ShotOnShow() || w.Playback.Playing && shot.Shot != w.Selected.ID) {
			s.Ray(Tracer(&w.Session, &shot), Pen{Color: widget.Faded(widget.RayYellow, 0x70), Width: 1})
		}
	}
}

// Tracer returns a shot's ray as far as the first wall.
func Tracer(s *record.Session, shot *record.Shot) geom.Ray {
	ray := geom.Aim(shot.Origin, shot.Aim, shot.Range.Or(s.Range.Or(math.Inf(1))))
	ray.Range = min(ray.Range, shot.Details().Wall.Or(ray.Range))
	for i := range s.Scenery {
		if shape, solid := s.Scenery[i].Shape(); solid && s.Scenery[i].Blocks {
			if a := ray.Test(shape); a.Hit() {
				ray.Range = a.Entry
			}
		}
	}
	return ray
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
	var path []ui.Point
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
			path = append(path, s.At(e.Pos))
		}
		s.List.Line(1, c, path...)
	}
}

func (w *World) drawScale(s *Stage) {
	length := widget.RoundStep(50 / s.scale)
	bar := ui.Rect{X: s.Rect.X + 12, Y: s.Rect.Bottom() - 12, W: length * s.scale, H: 2}
	text := fmt.Sprintf("%.6g %s", length, w.Session.Units)
	if w.Is3D() && w.camera.projection < 3 {
		text += "    " + s.arrows()
	}
	text = widget.Small.Elide(text, 200)
	if caption := w.levelCaption(); caption != "" {
		text += "    " + caption
	}
	box := ui.Rect{X: bar.X - 4, Y: bar.Y - 8, W: bar.W + 14 + widget.Small.Width(text), H: 16}
	w.List.Fill(box, widget.Backdrop)
	w.List.Fill(bar, widget.Dim)
	w.List.Text(bar.Right()+6, bar.Y, text, widget.Small, widget.Dim)
	s.labels = append(s.labels, box)
}

// entityAt returns the entity nearest to a point of the screen, among those that reach it.
func (w *World) entityAt(p ui.Point) (id record.ID) {
	now, s, nearest := w.Moment(), Stage{Lens: &w.camera.lens}, math.Inf(1)
	for _, e := range slices.Concat(now.Drawn(), now.Present(), w.Session.Scenery) {
		if d := s.At(e.Pos).Sub(p).Len(); d <= s.Reach(&e)+4 && d < nearest {
			id, nearest = e.ID, d
		}
	}
	return id
}
