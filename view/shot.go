package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// drawShot shows the selected shot, and says which moment each pose of its target belongs to.
func (w *worldView) drawShot(s *stage, now *scene) {
	shot, ev := w.selected, w.evidence()
	rewound := rewoundPen(shot.Verdict)
	var names []func()
	// e is the hitbox that matters, among the rows of its moment.
	pose := func(layer int, rows []record.Entity, e *record.Entity, p pen, label string) {
		if !w.hidden[layer] && e != nil {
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
	if !w.hidden[layerRewound] {
		s.all(ev.rewound, pen{color: faded(rewound.color, 0x90), width: 1})
	}
	seen := pen{color: accent, width: 1.5, dashed: w.cursor != w.seenAt(shot)}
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
	if !w.hidden[layerRewound] {
		s.nameOtherHit(ev)
	}
	if ev.drawn != nil && !w.hidden[layerDrawn] {
		if e := record.Find(ev.drawn.Entities, shot.Obstacle); e != nil {
			s.entity(e, seen)
			s.name(e, explain.Name(e)+" as drawn", seen.color)
		}
	}
	e := cmp.Or(record.Find(ev.rewound, shot.Obstacle), record.Find(w.session.Scenery, shot.Obstacle))
	if e != nil && !w.hidden[layerRewound] && e.ID != shot.Judgement().Target {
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
