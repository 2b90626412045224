package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// pose is the shot's target at one moment.
type pose struct {
	hitbox *record.Entity  // the one that matters
	rows   []record.Entity // of that moment, if the rest of its body is known
	pen    Pen
	label  string
}

func (p *pose) hitboxes() []*record.Entity {
	if body := model.BodyOf(p.rows, p.hitbox.ID); len(body) > 0 {
		return body
	}
	return []*record.Entity{p.hitbox}
}

// asSeen is the meaning of the outline that stays where the target was in the shot's frame.
const asSeen = "target as the shooter saw it"

// slack is the distance below which two things are not shown as different.
func (w *World) slack() float64 { return max(w.Index.Details.Tolerance.Value, w.Index.Size()/100) }

func (w *World) samePose(a, b pose) bool {
	return a.hitbox != nil && b.hitbox != nil && slices.EqualFunc(a.hitboxes(), b.hitboxes(), func(e, f *record.Entity) bool {
		s, _ := e.Shape()
		t, _ := f.Shape()
		turned := s.Rot.Rotate(s.Box.Add(s.Capsule)).Dist(t.Rot.Rotate(t.Box.Add(t.Capsule)))
		return e.Pos.Dist(f.Pos)+math.Abs(e.Radius-f.Radius)+turned <= w.slack()
	})
}

// outcome is what one side made of a shot's target.
type outcome struct {
	hit  bool
	part string // may be empty for a hit too
}

func outcomeOn(target record.ID, verdict record.Outcome, hits []record.Struck) outcome {
	if i := slices.IndexFunc(hits, func(h record.Struck) bool { return h.Target == target }); i >= 0 {
		return outcome{hit: true, part: hits[i].Part}
	}
	return outcome{hit: verdict == record.Hit && len(hits) == 0}
}

func onScreen(s *explain.Shot) outcome { return outcomeOn(s.Target, s.OnScreen, s.SeenHits) }

func onServer(s *explain.Shot) outcome { return outcomeOn(s.Target, s.Verdict, s.Hits) }

func (o outcome) String() string {
	switch {
	case o.part != "":
		return "hit in the " + o.part
	case o.hit:
		return "hit"
	}
	return "not hit"
}

// lateness says how the moment tested differs from the one drawn, as ", 67 ms later", or is empty.
func (w *World) lateness(shot *explain.Shot) string {
	ticks := shot.DrawnAge.Value - shot.UsedAge.Value
	if shot.Flights != nil {
		ticks = shot.Flights.Lag.Value
	} else if !shot.DrawnAge.Set || !shot.UsedAge.Set {
		return ""
	}
	switch ms := math.Round(1000 * ticks / w.Session.TickRate); {
	case ms >= 1:
		return fmt.Sprintf(", %.0f ms later", ms)
	case ms <= -1:
		return fmt.Sprintf(", %.0f ms earlier", -ms)
	}
	return ""
}

// seenAndTested returns the target as the client drew it and as the server tested it. A hitbox is nil if that side is unknown.
func (w *World) seenAndTested() (seen, tested pose) {
	shot, ev := w.Shot(), w.Evidence()
	var name string
	if e := cmp.Or(shot.Seen.Entity, shot.Tested.Entity); e != nil {
		name = explain.Name(e)
	}
	seen = pose{shot.Seen.Entity, ev.SeenBody, Pen{Color: widget.Accent, Width: 1.5}, name + " as drawn: " + onScreen(shot).String()}
	tested = pose{shot.Tested.Entity, ev.TestedBody, rewoundPen(shot.Verdict), name + " as tested" + w.lateness(shot) + ": " + onServer(shot).String()}
	if e := tested.hitbox; e != nil && shot.Cause == explain.TargetState && (e.Ignored || e.Blocks) {
		tested.label = name + " as tested: dead or out of play"
	}
	tested.label += otherOnServer(shot)
	tested.pen.glassy = true
	return seen, tested
}

// otherOnServer ends a label with a difference that no pose or ray can show, or is empty.
func otherOnServer(shot *explain.Shot) string {
	switch {
	case shot.Cause == explain.Effect:
		return ", but " + explain.Printable(shot.Field) + " differs"
	case shot.Detail == explain.OtherWeapon:
		return ", but the weapon differs"
	}
	return ""
}

// isOnScreen reports whether a pose is the one in the shot's frame. A flight may have come by before that.
func (w *World) isOnScreen(p pose) bool {
	return p.hitbox != nil && w.samePose(p, pose{hitbox: p.hitbox, rows: w.Evidence().DrawnRows()})
}

// poses returns those of the target that the layers show, each with its label.
func (w *World) poses(now *model.Moment) (poses []pose) {
	shot, ev := w.Shot(), w.Evidence()
	add := func(layer int, p pose) {
		if w.shows(layer) && p.hitbox != nil {
			poses = append(poses, p)
		}
	}
	seen, tested := w.seenAndTested()
	seen.pen.dashed = w.Cursor != w.OwnMoment() || w.camera.projection == Victim || !w.isOnScreen(seen)
	if seen.pen.dashed {
		seen.pen.means = asSeen
	}
	if w.shows(layerDrawn) && w.shows(layerRewound) && w.samePose(seen, tested) {
		seen.label, tested.label = "", explain.Name(seen.hitbox)+" as drawn and as tested: "+onScreen(shot).String()
		tested.pen.glassy = false
		if onScreen(shot) != onServer(shot) {
			tested.label += " on screen, " + onServer(shot).String() + " on the server"
		}
		tested.label += otherOnServer(shot)
	}
	add(layerDrawn, seen)
	add(layerRewound, tested)
	if shot.Flights != nil {
		return poses
	}

	if e := shot.Present.Entity; e != nil {
		judged := pose{e, ev.Present, judgedPen, explain.Name(e) + " when judged, " + w.TickName(shot.JudgedTick.Value, 0)}
		if !w.samePose(judged, tested) {
			add(layerPresent, judged)
		}
	}
	atTick := func(layer int, tick *record.Tick, p Pen, label string) {
		if body := model.BodyOf(tick.Entities, shot.Target); len(body) > 0 {
			add(layer, pose{body[0], tick.Entities, p, label})
		}
	}
	if tick := model.Last(now.Ticks); tick != nil && float64(tick.Tick) != shot.JudgedTick.Value {
		atTick(layerPresent, tick, PresentPen, "server now, "+w.TickName(float64(tick.Tick), 0))
	}
	for i := range ev.History {
		atTick(layerBlended, &ev.History[i], historyPen, "history entry "+w.Count(float64(ev.History[i].Tick), 0))
	}
	return poses
}

// pose outlines one, and keeps labels off it.
func (s *Stage) pose(p pose) {
	if p.hitbox == nil {
		return
	}
	if p.pen.Color == widget.Accent && !p.pen.dashed && s.canvas != nil { // it is there as a solid
		p.pen.behind = showsOnlyThere
	}
	s.body(p.rows, p.hitbox.ID, p.pen)
	s.Entity(p.hitbox, p.pen)
	s.reserve(p.hitboxes()...)
	s.noteOutline(p.hitbox)
}

// drawShot shows the selected shot, and says which moment each pose of its target belongs to.
func (w *World) drawShot(s *Stage, now *model.Moment) {
	shot, ev := w.Shot(), w.Evidence()
	if w.shows(layerRewound) && (!w.Is3D() || ev.Drawn == nil) {
		s.All(ev.Rewound, Pen{Color: widget.Faded(widget.VerdictColor(shot.Verdict), 0x90), Width: 1, behind: vanishes})
	}
	poses := w.poses(now)
	for _, p := range poses {
		s.pose(p)
	}
	if shot.Flights != nil {
		w.drawFlights(s)
	} else {
		w.drawRays(s)
	}
	for _, p := range poses {
		s.name(p.hitbox, p.label, p.pen.Color)
	}
	if shot.Flights != nil {
		w.nameFlights(s)
		return
	}
	w.nameObstacles(s)
	w.nameRays(s)
	if len(poses) > 0 && w.shows(layerDrawn) && w.Cursor == w.OwnMoment() {
		s.nameParts(poses[0])
	}
}

func (w *World) nameObstacles(s *Stage) {
	shot, ev := w.Shot(), w.Evidence()
	if e := record.Find(ev.DrawnRows(), shot.Obstacle); e != nil && w.shows(layerDrawn) {
		s.Entity(e, Pen{Color: widget.Accent, Width: 1.5, dashed: w.Cursor != w.OwnMoment()})
		s.name(e, explain.Name(e)+" as drawn", widget.Accent)
	}
	if !w.shows(layerRewound) {
		return
	}
	s.nameOtherHit(ev)
	rewound := rewoundPen(shot.Verdict)
	if e := cmp.Or(record.Find(ev.Rewound, shot.Obstacle), record.Find(w.Session.Scenery, shot.Obstacle)); e != nil && e.ID != shot.Judgement().Target {
		rewound.glassy = true
		s.Entity(e, rewound)
		s.name(e, explain.Name(e)+" as tested: in the way", rewound.Color)
	}
	if shot.Detail == explain.OutOfBounds {
		s.name(s.bounds(ev.Rewound, shot.Target, widget.Warning), "the rough box that the server tests first", widget.Warning)
	}
}

func (w *World) nameRays(s *Stage) {
	shot, t := w.Shot(), shotTest(w.Shot())
	if !t.Ray.Valid() {
		return
	}
	name, differ := "shot "+shot.Number(), w.raysDiffer(shot)
	if shot.Cause == explain.Unpredicted {
		name += ", only on the server"
	}
	c := rayPenOf(shot).Color
	switch {
	case shot.Legs != nil:
		w.nameLegs(s)
	case s.endOn(t.Ray) && differ:
		s.mark(s.passing(t), name+" as fired", widget.RayYellow)
		s.mark(s.passing(&shot.Tested), name+" as tested", widget.Warning)
	case s.endOn(t.Ray):
		s.mark(s.passing(t), name, c)
	case differ:
		s.mark(shot.Tested.Ray.At(shot.Tested.Along/2), "the ray as tested", widget.Warning)
		fallthrough
	default:
		s.mark(t.Ray.Origin, name, c)
	}
	if t.Walled() && shot.Legs == nil { // a beam goes on from its wall
		s.mark(t.Ray.At(t.Along), map[bool]string{false: "a wall ends it", true: "a wall ends it (derived)"}[t.WallDerived], c)
	}
}

// nameParts labels the other parts of a pose, if it is large enough on the screen to tell them apart.
func (s *Stage) nameParts(p pose) {
	const roomEach = 22
	parts := p.hitboxes()
	if box := s.around(parts); len(parts) < 2 || max(box.W, box.H) < roomEach*float64(len(parts)) {
		return
	}
	for _, part := range parts {
		if part.Pos.Dist(p.hitbox.Pos) > 1e-6*BallOf(part).Radius {
			s.name(part, part.Part(), widget.Dim)
		}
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
		s.pose(pose{hitbox: e, rows: ev.Rewound, pen: rewoundPen(record.Hit)})
		s.name(e, explain.Name(record.Find(ev.Rewound, e.ID))+how, widget.HitGreen)
	}
}
