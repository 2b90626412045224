package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// drawShot shows the selected shot, and says which moment each pose of its target belongs to.
func (w *World) drawShot(s *Stage, now *model.Moment) {
	shot, ev := w.Selected, w.Evidence()
	rewound := rewoundPen(shot.Verdict)
	var names []func()
	// e is the hitbox that matters, among the rows of its moment.
	pose := func(layer int, rows []record.Entity, e *record.Entity, p Pen, label string) {
		if !w.hidden[layer] && e != nil {
			s.body(rows, e.ID, p)
			s.Entity(e, p)
			s.reserve(e)
			names = append(names, func() { s.name(e, label, p.Color) })
		}
	}
	atTick := func(layer int, tick *record.Tick, p Pen, format string) {
		if body := model.BodyOf(tick.Entities, shot.Target); len(body) > 0 {
			pose(layer, tick.Entities, body[0], p, fmt.Sprintf(format, tick.Tick))
		}
	}
	if !w.hidden[layerRewound] {
		s.All(ev.Rewound, Pen{Color: widget.Faded(rewound.Color, 0x90), Width: 1})
	}
	seen := Pen{Color: widget.Accent, Width: 1.5, dashed: w.Cursor != w.SeenAt(shot)}
	if shot.Flights != nil {
		pose(layerDrawn, nil, shot.Seen.Entity, seen, "as the screen's flight met it"+partNote(&shot.Seen))
		pose(layerRewound, nil, shot.Tested.Entity, rewound, "as the server's flight met it"+partNote(&shot.Tested))
		s.flights(shot.Flights)
		for _, name := range names {
			name()
		}
		w.nameFlights(s, shot)
		return
	}
	pose(layerDrawn, ev.DrawnRows(), shot.Seen.Entity, seen, fmt.Sprintf("drawn when fired, tick %.1f%s", shot.DrawnTick.Value, partNote(&shot.Seen)))
	when := fmt.Sprintf("on tick %.0f", shot.JudgedTick.Value)
	if shot.UsedTick.Set {
		when = fmt.Sprintf("to tick %.1f", shot.UsedTick.Value)
	}
	pose(layerRewound, ev.Rewound, shot.Tested.Entity, rewound, "rewound "+when+partNote(&shot.Tested))
	pose(layerPresent, ev.Present, shot.Present.Entity, judgedPen, fmt.Sprintf("server when judged, tick %.0f", shot.JudgedTick.Value))
	if tick := model.Last(now.Ticks); tick != nil && float64(tick.Tick) != shot.JudgedTick.Value {
		atTick(layerPresent, tick, PresentPen, "server now, tick %d")
	}
	for i := range ev.History {
		atTick(layerBlended, &ev.History[i], historyPen, "history entry %d")
	}

	for _, pellet := range ev.Pellets {
		if pellet != shot {
			s.sweep(shotTest(pellet), Pen{Color: widget.Faded(widget.RayYellow, 0x50), Width: 0.75})
		}
	}
	drawRays(s, shot)
	for _, name := range names {
		name()
	}
	if !w.hidden[layerRewound] {
		s.nameOtherHit(ev)
	}
	if ev.Drawn != nil && !w.hidden[layerDrawn] {
		if e := record.Find(ev.Drawn.Entities, shot.Obstacle); e != nil {
			s.Entity(e, seen)
			s.name(e, explain.Name(e)+" as drawn", seen.Color)
		}
	}
	e := cmp.Or(record.Find(ev.Rewound, shot.Obstacle), record.Find(w.Session.Scenery, shot.Obstacle))
	if e != nil && !w.hidden[layerRewound] && e.ID != shot.Judgement().Target {
		s.Entity(e, rewound)
		s.name(e, explain.Name(e)+" as tested", rewound.Color)
	}
	if ray := shotRay(shot); ray.Valid() {
		s.callout(s.At(ray.Origin), nil, "shot "+shot.Number(), widget.RayYellow)
	}
	if t := shotTest(shot); t.AtWall && t.Known() && t.Along == t.Ray.Range {
		s.callout(s.At(t.Ray.At(t.Along)), nil, map[bool]string{false: "wall", true: "wall (derived)"}[t.WallDerived], widget.RayYellow)
	}
	if ray := shot.Tested.Ray; ray.Valid() && shot.Seen.Ray.Valid() && ray != shot.Seen.Ray {
		s.callout(s.At(ray.At(shot.Tested.Along/2)), nil, "ray tested", widget.Warning)
	}
}

// nameOtherHit labels those whom the server hit beside the shot's target, or in its place.
func (s *Stage) nameOtherHit(ev *model.Evidence) {
	for _, struck := range ev.Shot.Hits {
		body := model.BodyOf(ev.Rewound, struck.Target)
		if len(body) == 0 || struck.Target == ev.Shot.Target {
			continue
		}
		e := body[max(0, slices.IndexFunc(body, func(e *record.Entity) bool { return e.Part() == struck.Part }))]
		how := " was hit instead"
		if slices.ContainsFunc(ev.Shot.SeenHits, func(seen record.Struck) bool { return seen.Target == e.ID }) {
			how = " was hit too"
		}
		s.Entity(e, rewoundPen(record.Hit))
		s.name(e, explain.Name(record.Find(ev.Rewound, e.ID))+how, widget.HitGreen)
	}
}

func drawRays(s *Stage, shot *explain.Shot) {
	if shot.Tested.Ray != shotRay(shot) {
		s.sweep(&shot.Tested, Pen{Color: widget.Warning, Width: 1.5, dashed: true})
	}
	s.sweep(shotTest(shot), Pen{Color: widget.RayYellow, Width: 1.5})
}
