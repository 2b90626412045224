package view

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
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

const tracerTime = 250 * time.Millisecond

// worldView draws the game at the cursor.
type worldView struct {
	*state
	*widgets
	// split shows the selected shot from three seats, side by side.
	split bool

	camera  camera
	hidden  [layers]bool
	section section
}

// newWorldView returns one with the usual layers.
func newWorldView(m *state, screen *widgets) *worldView {
	w := &worldView{state: m, widgets: screen}
	w.hidden[layerBlended], w.hidden[layerTrails] = true, true
	if !m.session.Bounds.Set { // all that the entities ever reached may be far larger than any fight
		w.camera.framing = fitShot
	}
	return w
}

// toggleLayer switches a layer, counted from 0 in the order of the legend.
func (w *worldView) toggleLayer(layer int) { w.hidden[layer] = !w.hidden[layer] }

// draw draws the world in r. Notices cover all of r but free, and labels keep clear of those and of card.
func (w *worldView) draw(r, free, card ui.Rect, now *scene) {
	defer w.list.Clip(free)()
	s := &stage{lens: w.aim(r, now), list: &w.list, labels: []ui.Rect{{X: r.X, Y: r.Y, W: r.W, H: free.Y - r.Y}}}
	w.on(region{Rect: r, scroll: func(e ui.Event) { w.camera.zoom(e.Pos, math.Pow(1.25, -e.Notches)) }, press: func(e ui.Event) func(ui.Point) {
		if id := w.entityAt(e.Pos); !id.IsZero() {
			w.inspected = id
		}
		from := e.Pos
		return func(to ui.Point) {
			w.camera.pan(to.Sub(from))
			from = to
		}
	}})
	w.drawSetting(s, now.drawn())
	w.drawMoment(s, now)
	w.drawScale(s)

	s.labels = append(s.labels, card)
	if w.shotOnShow() {
		closeUp := w.closeUpRect(s, free, card)
		s.labels = append(s.labels, closeUp)
		w.drawShot(s, now)
		w.drawCloseUp(closeUp)
	}
	if w.correctionOnShow() {
		w.drawCorrection(s)
	}
}

func (w *worldView) drawMoment(s *stage, now *scene) {
	if !w.hidden[layerTrails] {
		drawTrails(s, now.ticks, func(t *record.Tick) []record.Entity { return t.Entities }, faded(serverRed, 0x90))
		drawTrails(s, now.frames, func(f *record.Frame) []record.Entity { return f.Entities }, drawnBlue)
	}
	if !w.hidden[layerDrawn] {
		s.drawn(now.drawn())
	}
	if !w.hidden[layerPresent] {
		s.all(now.present(), presentPen)
	}
	if !w.hidden[layerBlended] {
		for _, snapshot := range blendedSnapshots(now) {
			s.all(snapshot.Entities, blendedPen)
		}
	}
	if sides := w.sides(now); len(sides) > 0 {
		for _, hitbox := range bodyOf(sides[0].rows, w.inspected) {
			s.entity(hitbox, pen{color: ink, width: 3})
		}
	}
	for _, shot := range now.shots {
		// A paused picture of one shot has only that shot's ray.
		if w.cursor.t-shot.T <= tracerTime && !shot.Details().Projectile && (!w.shotOnShow() || w.playback.playing && shot.Shot != w.selected.ID) {
			s.ray(tracer(&w.session, &shot), pen{color: faded(rayYellow, 0x70), width: 1})
		}
	}
}

// tracer returns a shot's ray as far as the first wall.
func tracer(s *record.Session, shot *record.Shot) geom.Ray {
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
func blendedSnapshots(now *scene) []record.Snapshot {
	frame := last(now.frames)
	if frame == nil {
		return nil
	}
	before, after := math.Inf(-1), math.Inf(1)
	for _, s := range now.snapshots {
		if tick := float64(s.Tick); tick <= frame.RenderTick {
			before = max(before, tick)
		} else {
			after = min(after, tick)
		}
	}
	return slices.DeleteFunc(slices.Clone(now.snapshots), func(s record.Snapshot) bool {
		return float64(s.Tick) != before && float64(s.Tick) != after
	})
}

// drawTrails follows each entity back to the start of its life.
func drawTrails[E any](s *stage, events []E, entities func(*E) []record.Entity, c color.NRGBA) {
	if len(events) == 0 {
		return
	}
	var path []ui.Point
	for n, newest := 0, entities(last(events)); n < min(len(newest), 256); n++ {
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
			path = append(path, s.at(e.Pos))
		}
		s.list.Line(1, c, path...)
	}
}

func (w *worldView) drawScale(s *stage) {
	length := roundStep(50 / s.scale)
	bar := ui.Rect{X: s.rect.X + 12, Y: s.rect.Bottom() - 12, W: length * s.scale, H: 2}
	text := fmt.Sprintf("%.6g %s", length, w.session.Units)
	if w.is3D() && w.camera.projection < 3 {
		axis := func(dir geom.Vec) byte { return "xyz"[int(math.Abs(dir.Y+2*dir.Z))] }
		text += fmt.Sprintf("    %c →   %c ↑", axis(s.right), axis(s.down))
	}
	text = small.Elide(text, 200)
	if caption := w.levelCaption(); caption != "" {
		text += "    " + caption
	}
	box := ui.Rect{X: bar.X - 4, Y: bar.Y - 8, W: bar.W + 14 + small.Width(text), H: 16}
	w.list.Fill(box, backdrop)
	w.list.Fill(bar, dim)
	w.list.Text(bar.Right()+6, bar.Y, text, small, dim)
	s.labels = append(s.labels, box)
}

// entityAt returns the entity nearest to a point of the screen, among those that reach it.
func (w *worldView) entityAt(p ui.Point) (id record.ID) {
	now, s, nearest := w.scene(), stage{lens: &w.camera.lens}, math.Inf(1)
	for _, e := range slices.Concat(now.drawn(), now.present(), w.session.Scenery) {
		if d := s.at(e.Pos).Sub(p).Len(); d <= s.reach(&e)+4 && d < nearest {
			id, nearest = e.ID, d
		}
	}
	return id
}
