package scene

import (
	"cmp"
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// pane is one party's part of the picture side by side.
type pane struct {
	title, moment string
	seat          seat                          // its own, for the victim's projection
	draw          func(*Stage) (caption string) // nil if that party was not recorded
}

// emptyPane is the width of a pane that has no picture, and only says why.
const emptyPane = 130

// DrawSplit shows one shot as the shooter, the server and the victim had it. All three are
// framed alike, except in the victim's projection, where each is seen from its own seat.
func (w *World) DrawSplit(r ui.Rect, now *model.Moment) {
	shot, ev := w.Shot(), w.Evidence()
	fired, judged := "when it fired", "when the shot was judged"
	switch {
	case shot.Flights != nil && shot.Flights.Landed.Set:
		fired = "at the impact on its screen, " + explain.Clock(shot.Flights.Landed.Value)
	case shot.Cause == explain.Unpredicted:
		fired = "its screen at " + explain.Clock(model.StartOf(shot))
	case shot.Leg.Value > 0:
		fired = fmt.Sprintf("at leg %d, %s", shot.Leg.Value, explain.Clock(model.StartOf(shot)))
	case shot.Fired.Set:
		fired += ", " + explain.Clock(shot.Fired.Value)
	}
	if shot.Judged.Set {
		judged += ", " + explain.Clock(shot.Judged.Value)
	}
	victim := pane{title: "Victim", moment: "not recorded"}
	if ev.Victim != nil {
		victim = pane{"Victim: client " + ev.Victim.Client.String(), judged, w.victimSeat(ev.Victim), w.victimPane}
	}
	shooter := w.shooterSeat(ev.Drawn, nil)
	server := shooter
	if shot.Flights == nil && shot.Tested.Ray.Valid() {
		server.sight, server.caption = shot.Tested.Ray, "Derived camera: along the ray tested"
	}
	widths := []float64{r.W / 3, r.W / 3, r.W / 3}
	if victim.draw == nil && r.W > 3*emptyPane {
		widths = []float64{(r.W - emptyPane) / 2, (r.W - emptyPane) / 2, emptyPane}
	}
	for i, p := range []pane{
		{"Shooter: client " + shot.Client.String(), fired, shooter, w.shooterPane},
		{"Server", judged, server, w.serverPane},
		victim,
	} {
		if w.Projection() != Victim {
			p.seat = shooter
		}
		w.drawPane(r.CutLeft(widths[i]), i, p, now)
	}
}

func (w *World) drawPane(area ui.Rect, index int, p pane, now *model.Moment) {
	w.List.Fill(area.CutRight(1), widget.Rule)
	defer w.List.Clip(area)()
	head, foot := area.CutTop(38), area.CutBottom(4*widget.LineHeight(widget.Small)+8)
	told := "No recorded client was playing the target."
	if p.draw != nil {
		told = w.drawPanePicture(area, index, p, now)
	}
	w.List.Fill(head, widget.Raised)
	w.List.Fill(foot, widget.Panel)
	head, foot = head.Inset(8, 3), foot.Inset(8, 4)
	w.Label(head.CutTop(17), p.title, widget.Bold, widget.Ink)
	w.Label(head, p.moment, widget.Small, widget.Dim)
	w.Paragraph(&foot, told, widget.Small, widget.Ink)
}

func (w *World) drawPanePicture(area ui.Rect, index int, p pane, now *model.Moment) (told string) {
	var v vantage
	switch w.Projection() {
	case Eye, Victim:
		v = w.lookFrom(p.seat, area, now)
	case Orbit:
		v = w.orbiting(area, now)
		w.camera.lens = v.Lens
	default:
		v = w.lookAlong(area, now, 30)
	}
	defer w.List.Clip(area)()
	s := w.open(&v, index, now)
	w.listen(s)
	var under caption
	if p := w.Projection(); p == Eye || p == Victim {
		under = wrapCaption(area, 0, v.caption)
		s.labels = append(s.labels, under.box)
	}
	s.crosshair(&v)
	told = p.draw(s)
	s.close()
	w.drawCaption(under)
	return told
}

// drawAttack draws one side's ray with its other pellets, its legs, or its whole flight.
func (w *World) drawAttack(s *Stage, onServer bool, p Pen) {
	if w.Shot().Flights != nil {
		tested, f := flightsOf(w.Shot())
		if onServer {
			f = tested
		}
		w.drawFlight(s, f, f.ended)
		return
	}
	if w.Shot().Legs != nil {
		s.drawLegs(w.Shot(), onServer)
		return
	}
	for _, pellet := range w.Evidence().Pellets {
		if !onServer && pellet.Cause == explain.Unpredicted {
			continue
		}
		t, pen := shotTest(pellet), p
		if onServer && pellet.Tested.Ray.Valid() {
			t = &pellet.Tested
		}
		if pellet != w.Shot() {
			pen.Width, pen.Color = 0.6, widget.Faded(p.Color, 0xa0)
		}
		s.sweep(t, pen)
	}
}

func (w *World) shooterPane(s *Stage) string {
	shot, ev := w.Shot(), w.Evidence()
	if ev.Drawn == nil {
		return "What the shooter drew is not in the recording."
	}
	s.struck = record.Struck{Target: shot.Target, Part: onScreen(shot).part}
	s.Drawn(ev.Drawn.Entities)
	seen, _ := w.seenAndTested()
	s.pose(seen)
	w.drawAttack(s, false, seenRayPen)
	s.name(seen.hitbox, seen.label, seen.pen.Color)
	switch {
	case shot.Cause == explain.Unpredicted:
		return fmt.Sprintf("It drew %s, and did not predict what the server tested.", w.TickName(ev.Drawn.RenderTick, 1))
	case shot.OnScreen == "":
		return fmt.Sprintf("It drew %s. How the shot ended on screen is not known.", w.TickName(ev.Drawn.RenderTick, 1))
	case shot.Flights != nil:
		return fmt.Sprintf("At the impact it drew %s, and the projectile was a %s.", w.TickName(ev.Drawn.RenderTick, 1), shot.OnScreen)
	}
	return fmt.Sprintf("It drew %s, where the shot is a %s.", w.TickName(shot.DrawnTick.Value, 1), shot.OnScreen)
}

func (w *World) serverPane(s *Stage) string {
	shot, ev := w.Shot(), w.Evidence()
	if !shot.Judged.Set && shot.Detail == explain.OtherWeapon {
		return "It fired another weapon under this number, which is listed by itself."
	}
	if !shot.Judged.Set {
		return "The recording has no verdict for this shot."
	}
	_, tested := w.seenAndTested()
	withPresent := w.shows(layerPresent) || tested.hitbox == nil
	if withPresent {
		s.All(ev.Present, Pen{Color: judgedPen.Color, Width: judgedPen.Width, dashed: true, behind: vanishes})
		s.reserve(shot.Present.Entity)
	}
	s.All(ev.Rewound, Pen{Color: widget.Faded(tested.pen.Color, 0x70), Width: 1, behind: vanishes})
	s.pose(tested)
	w.drawAttack(s, true, rayPenOf(shot))
	s.nameOtherHit(ev)
	s.name(tested.hitbox, tested.label, tested.pen.Color)
	if withPresent {
		s.name(cmp.Or(shot.Present.Entity, record.Find(ev.Present, shot.Target)), w.TickName(shot.JudgedTick.Value, 0), widget.ServerRed)
	}
	return w.judgement(shot)
}

// judgement says when the server judged a shot, and which moment the pose tested is of.
func (w *World) judgement(shot *explain.Shot) string {
	when, used := "On "+w.TickName(shot.JudgedTick.Value, 0), w.Count(shot.UsedTick.Value, 1)
	if w.Index.Tickless() {
		when, used = "At "+w.TickName(shot.JudgedTick.Value, 0), w.TickName(shot.UsedTick.Value, 1)
	}
	switch {
	case shot.Flights != nil && shot.Tested.Entity != nil: // a flight may pass its target long before it ends
		return fmt.Sprintf("%s its verdict was: %v. The pose tested is the one that the projectile met or passed.", when, shot.Ruling())
	case shot.Flights != nil || !shot.UsedTick.Set:
		return fmt.Sprintf("%s its verdict was: %s.", when, shot.Verdict)
	case shot.UsedTick.Value == shot.JudgedTick.Value:
		return fmt.Sprintf("%s it tested the present. Its verdict: %v.", when, shot.Ruling())
	case w.NeverRewinds():
		return fmt.Sprintf("%s it tested the poses of %s. Its verdict: %v.", when, w.TickName(shot.UsedTick.Value, 1), shot.Ruling())
	}
	return fmt.Sprintf("%s it rewound to %s. Its verdict: %v.", when, used, shot.Ruling())
}

func (w *World) victimPane(s *Stage) string {
	shot, ev := w.Shot(), w.Evidence()
	var own *record.Entity
	for _, hitbox := range model.BodyOf(ev.Victim.Entities, shot.Target) {
		if own == nil || hitbox.Part() == shot.Tested.Part {
			own = hitbox
		}
	}
	s.Drawn(ev.Victim.Entities)
	if own == nil {
		return "Its own screen did not have it then."
	}
	_, tested := w.seenAndTested()
	s.pose(tested)
	w.drawAttack(s, true, Pen{Color: rayPenOf(shot).Color, Width: 1.5, dashed: true})
	s.reserve(own)
	s.name(own, "itself", widget.OwnBlue)
	s.name(record.Find(ev.Victim.Entities, shot.Shooter), "the shooter", widget.Accent)
	if tested.hitbox == nil {
		return "The server tested no pose of it."
	}
	s.name(tested.hitbox, "as tested", tested.pen.Color)
	caption := fmt.Sprintf("On its own screen it was %s from the pose tested", w.Dist(own.Pos.Dist(tested.hitbox.Pos)))
	if cover := w.coverOf(own, shot, ev.Victim.Entities); cover != nil {
		return caption + ", and already behind " + explain.Name(cover) + " (derived)."
	}
	if shot.BehindCover.Value {
		return caption + ", and already behind the level (derived)."
	}
	return caption + "."
}

// coverOf returns a blocker on the line from the shooter to an entity's centre, or nil.
func (w *World) coverOf(e *record.Entity, shot *explain.Shot, around []record.Entity) *record.Entity {
	from := shotTest(shot).Ray.Origin
	sight := geom.Aim(from, e.Pos, from.Dist(e.Pos))
	for _, list := range [][]record.Entity{w.Session.Scenery, around} {
		for i := range list {
			if shape, solid := list[i].Shape(); solid && list[i].Blocks && sight.Test(shape).Hit() {
				return &list[i]
			}
		}
	}
	return nil
}
