package view

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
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

func (v *Viewer) drawWorld(r ui.Rect, now *scene) {
	defer v.list.Clip(r)()
	v.drawLegend(r.CutTop(28))
	v.drawStandingNotices(&r)
	v.list.Fill(r, backdrop)
	free := v.drawPassingNotices(r, now)
	if v.split && v.selected != nil {
		v.drawSplit(free)
		return
	}

	defer v.list.Clip(free)()
	s := &stage{lens: v.aim(r, now), list: &v.list, labels: []ui.Rect{{X: r.X, Y: r.Y, W: r.W, H: free.Y - r.Y}}}
	v.on(region{Rect: r, scroll: func(e ui.Event) { v.camera.zoom(e.Pos, math.Pow(1.25, -e.Notches)) }, press: func(e ui.Event) func(ui.Point) {
		if id := v.entityAt(e.Pos); !id.IsZero() {
			v.inspected = id
		}
		from := e.Pos
		return func(to ui.Point) {
			v.camera.pan(to.Sub(from))
			from = to
		}
	}})
	v.drawSetting(s, now.drawn())
	v.drawMoment(s, now)
	v.drawScale(s)

	inspector := v.inspectorRect(free, now)
	s.labels = append(s.labels, inspector)
	if v.shotOnShow() {
		closeUp := v.closeUpRect(s, free, inspector)
		s.labels = append(s.labels, closeUp)
		v.drawShot(s, now)
		v.drawCloseUp(closeUp)
	}
	if v.correctionOnShow() {
		v.drawCorrection(s)
	}
	v.drawInspector(inspector, now)
}

func (v *Viewer) drawMoment(s *stage, now *scene) {
	if !v.hidden[layerTrails] {
		drawTrails(s, now.ticks, func(t *record.Tick) []record.Entity { return t.Entities }, faded(serverRed, 0x90))
		drawTrails(s, now.frames, func(f *record.Frame) []record.Entity { return f.Entities }, drawnBlue)
	}
	if !v.hidden[layerDrawn] {
		s.drawn(now.drawn())
	}
	if !v.hidden[layerPresent] {
		s.all(now.present(), presentPen)
	}
	if !v.hidden[layerBlended] {
		for _, snapshot := range blendedSnapshots(now) {
			s.all(snapshot.Entities, blendedPen)
		}
	}
	if sides := v.sides(now); len(sides) > 0 {
		for _, hitbox := range bodyOf(sides[0].rows, v.inspected) {
			s.entity(hitbox, pen{color: ink, width: 3})
		}
	}
	for _, shot := range now.shots {
		// A paused picture of one shot has only that shot's ray.
		if v.cursor.t-shot.T <= tracerTime && !shot.Details().Projectile && (!v.shotOnShow() || v.playback.playing && shot.Shot != v.selected.ID) {
			s.ray(tracer(&v.session, &shot), pen{color: faded(rayYellow, 0x70), width: 1})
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

// drawShot shows the selected shot, and says which moment each pose of its target belongs to.
func (v *Viewer) drawShot(s *stage, now *scene) {
	shot, ev := v.selected, v.evidence()
	rewound := rewoundPen(shot.Verdict)
	var names []func()
	// e is the hitbox that matters, among the rows of its moment.
	pose := func(layer int, rows []record.Entity, e *record.Entity, p pen, label string) {
		if !v.hidden[layer] && e != nil {
			s.body(rows, e.ID, p)
			s.entity(e, p)
			s.reserve(e)
			names = append(names, func() { s.name(e, label, p.color) })
		}
	}
	atTick := func(layer int, tick *record.Tick, p pen, format string) {
		if body := bodyOf(tick.Entities, shot.Target); len(body) > 0 {
			pose(layer, tick.Entities, body[0], p, fmt.Sprintf(format, tick.Tick))
		}
	}
	if !v.hidden[layerRewound] {
		s.all(ev.rewound, pen{color: faded(rewound.color, 0x90), width: 1})
	}
	seen := pen{color: accent, width: 1.5, dashed: v.cursor != v.seenAt(shot)}
	if shot.Flights != nil {
		pose(layerDrawn, nil, shot.Seen.Entity, seen, "as the screen's flight met it"+partNote(&shot.Seen))
		pose(layerRewound, nil, shot.Tested.Entity, rewound, "as the server's flight met it"+partNote(&shot.Tested))
		s.flights(shot.Flights)
		for _, name := range names {
			name()
		}
		v.nameFlights(s, shot)
		return
	}
	pose(layerDrawn, ev.drawnRows(), shot.Seen.Entity, seen, fmt.Sprintf("drawn when fired, tick %.1f%s", shot.DrawnTick.Value, partNote(&shot.Seen)))
	when := fmt.Sprintf("on tick %.0f", shot.JudgedTick.Value)
	if shot.UsedTick.Set {
		when = fmt.Sprintf("to tick %.1f", shot.UsedTick.Value)
	}
	pose(layerRewound, ev.rewound, shot.Tested.Entity, rewound, "rewound "+when+partNote(&shot.Tested))
	pose(layerPresent, ev.present, shot.Present.Entity, judgedPen, fmt.Sprintf("server when judged, tick %.0f", shot.JudgedTick.Value))
	if tick := last(now.ticks); tick != nil && float64(tick.Tick) != shot.JudgedTick.Value {
		atTick(layerPresent, tick, presentPen, "server now, tick %d")
	}
	for i := range ev.history {
		atTick(layerBlended, &ev.history[i], historyPen, "history entry %d")
	}

	for _, pellet := range ev.pellets {
		if pellet != shot {
			s.sweep(shotTest(pellet), pen{color: faded(rayYellow, 0x50), width: 0.75})
		}
	}
	drawRays(s, shot)
	for _, name := range names {
		name()
	}
	if !v.hidden[layerRewound] {
		s.nameOtherHit(ev)
	}
	if ev.drawn != nil && !v.hidden[layerDrawn] {
		if e := record.Find(ev.drawn.Entities, shot.Obstacle); e != nil {
			s.entity(e, seen)
			s.name(e, explain.Name(e)+" as drawn", seen.color)
		}
	}
	e := cmp.Or(record.Find(ev.rewound, shot.Obstacle), record.Find(v.session.Scenery, shot.Obstacle))
	if e != nil && !v.hidden[layerRewound] && e.ID != shot.Judgement().Target {
		s.entity(e, rewound)
		s.name(e, explain.Name(e)+" as tested", rewound.color)
	}
	if ray := shotRay(shot); ray.Valid() {
		s.callout(s.at(ray.Origin), nil, "shot "+shot.Number(), rayYellow)
	}
	if t := shotTest(shot); t.AtWall && t.Known() && t.Along == t.Ray.Range {
		s.callout(s.at(t.Ray.At(t.Along)), nil, map[bool]string{false: "wall", true: "wall (derived)"}[t.WallDerived], rayYellow)
	}
	if ray := shot.Tested.Ray; ray.Valid() && shot.Seen.Ray.Valid() && ray != shot.Seen.Ray {
		s.callout(s.at(ray.At(shot.Tested.Along/2)), nil, "ray tested", warning)
	}
}

// nameOtherHit labels those whom the server hit beside the shot's target, or in its place.
func (s *stage) nameOtherHit(ev *evidence) {
	for _, struck := range ev.shot.Hits {
		body := bodyOf(ev.rewound, struck.Target)
		if len(body) == 0 || struck.Target == ev.shot.Target {
			continue
		}
		e := body[max(0, slices.IndexFunc(body, func(e *record.Entity) bool { return e.Part() == struck.Part }))]
		how := " was hit instead"
		if slices.ContainsFunc(ev.shot.SeenHits, func(seen record.Struck) bool { return seen.Target == e.ID }) {
			how = " was hit too"
		}
		s.entity(e, rewoundPen(record.Hit))
		s.name(e, explain.Name(record.Find(ev.rewound, e.ID))+how, hitGreen)
	}
}

func drawRays(s *stage, shot *explain.Shot) {
	if shot.Tested.Ray != shotRay(shot) {
		s.sweep(&shot.Tested, pen{color: warning, width: 1.5, dashed: true})
	}
	s.sweep(shotTest(shot), pen{color: rayYellow, width: 1.5})
}

func (v *Viewer) drawScale(s *stage) {
	length := roundStep(50 / s.scale)
	bar := ui.Rect{X: s.rect.X + 12, Y: s.rect.Bottom() - 12, W: length * s.scale, H: 2}
	text := fmt.Sprintf("%.6g %s", length, v.session.Units)
	if v.is3D() && v.camera.projection < 3 {
		axis := func(dir geom.Vec) byte { return "xyz"[int(math.Abs(dir.Y+2*dir.Z))] }
		text += fmt.Sprintf("    %c →   %c ↑", axis(s.right), axis(s.down))
	}
	text = small.Elide(text, 200)
	if caption := v.levelCaption(); caption != "" {
		text += "    " + caption
	}
	box := ui.Rect{X: bar.X - 4, Y: bar.Y - 8, W: bar.W + 14 + small.Width(text), H: 16}
	v.list.Fill(box, backdrop)
	v.list.Fill(bar, dim)
	v.list.Text(bar.Right()+6, bar.Y, text, small, dim)
	s.labels = append(s.labels, box)
}

// drawLegend names each layer beside a sample of it. A click switches the layer.
func (v *Viewer) drawLegend(bar ui.Rect) {
	bar = bar.Inset(6, 4)
	roomy := bar.W > 700
	short := func(long, brief string) string {
		if roomy {
			return long
		}
		return brief
	}
	v.keyButton(bar.CutRight, short("Side by side", "Split"), "s", "shooter, server and victim side by side", v.split)
	v.keyButton(bar.CutRight, short("Fit all", "All"), "a", "show the whole world", v.camera.framing == fitAll)
	v.keyButton(bar.CutRight, short("Fit shot", "Shot"), "f", "frame the selected shot", v.camera.framing == fitShot)
	if v.is3D() {
		v.keyButton(bar.CutRight, short(projections[v.camera.projection], "3D"), "p", "next projection", false)
	}

	rewound := rewoundPen(record.Hit)
	if v.selected != nil && v.selected.Verdict == record.Miss {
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
		v.onClick(chip, fmt.Sprintf("%s  [%d]", l.tip, layer+1), func() { v.run(fmt.Sprint(layer + 1)) })
		at := ui.Pt(chip.X+10, chip.Center().Y)
		if sample := (stage{lens: &lens{plane: flat, rect: ui.Rect{X: at.X, Y: at.Y}, scale: 1}, list: &v.list}); layer == layerTrails {
			v.list.Line(1.5, drawnBlue, at.Add(ui.Pt(-6, 4)), at.Add(ui.Pt(0, -2)), at.Add(ui.Pt(6, -3)))
		} else {
			sample.entity(&record.Entity{Radius: 5.5}, l.pen)
		}
		if chip.CutLeft(20); v.hidden[layer] {
			text = dim
			v.list.Fill(ui.Rect{X: chip.X, Y: at.Y, W: small.Width(l.name), H: 1}, dim)
		}
		v.label(chip, l.name, small, text)
	}
}
