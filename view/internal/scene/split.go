package scene

import (
	"cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// pane is one party's part of the picture side by side.
type pane struct {
	title, moment string
	seat          seat // its own, for the victim's projection
	// story says what that party made of the shot, wherever the cursor is.
	story string
	draw  func(*Stage, *model.Moment)
}

// leastPane is the narrowest that panes are laid beside each other. Below that they are stacked.
const leastPane = 180

// panes returns one for each party that was recorded, and a sentence for each that was not.
func (w *World) panes(now *model.Moment) (panes []pane, missing []string) {
	shot, ev := w.Shot(), w.Evidence()
	shooter := w.shooterSeat(cmp.Or(model.Last(now.Frames), ev.Drawn), nil)
	if ev.Drawn != nil {
		panes = append(panes, pane{"Shooter: " + w.PlayerName(shot.Client), w.frameName(model.Last(now.Frames)), shooter, w.shooterStory(), w.drawShooterPane})
	} else {
		missing = append(missing, "What the shooter drew is not in the recording")
	}

	server := pane{"Server", "no tick here", shooter, w.serverStory(), w.drawServerPane}
	if tick := model.Last(now.Ticks); tick != nil {
		server.moment = "at " + w.TickName(float64(tick.Tick), 0)
	}
	if shot.Flights == nil && shot.Tested.Ray.Valid() {
		server.seat.sight, server.seat.caption = shot.Tested.Ray, "Derived camera: along the ray tested"
	}
	if shot.Judged.Set || len(w.Index.Ticks) > 0 {
		panes = append(panes, server)
	} else {
		missing = append(missing, server.story)
	}

	if ev.Victim != nil {
		seat := w.victimSeat(cmp.Or(now.Victim, ev.Victim))
		panes = append(panes, pane{"Victim: " + w.PlayerName(ev.Victim.Client), w.frameName(now.Victim), seat, w.victimStory(), w.drawVictimPane})
	} else {
		missing = append(missing, noVictim)
	}
	for i := range panes {
		if w.Projection() != Victim {
			panes[i].seat = shooter
		}
	}
	return panes, missing
}

func (w *World) frameName(f *record.Frame) string {
	if f == nil {
		return "no frame here"
	}
	return "drawing " + w.TickName(f.RenderTick, 1)
}

// drawSplit shows the moment at the cursor as the shooter, the server and the victim had it, with the selected shot
// laid over each. All are framed alike, except in the victim's projection, where each is seen from its own seat.
func (w *World) drawSplit(r ui.Rect, now *model.Moment) {
	panes, missing := w.panes(now)
	under := caption{parts: missing}
	w.drawCaption(w.cutCaption(&r, under), under)
	count := float64(len(panes))
	cut, each, width := r.CutLeft, r.W/count, r.W/count
	if width < leastPane {
		cut, each, width = r.CutTop, r.H/count, r.W
	}
	lines := 0 // the same for all, so that their pictures are of one size
	for i := range panes {
		if p := w.Projection(); p == Eye || p == Victim {
			panes[i].story += " " + panes[i].seat.caption + "."
		}
		lines = max(lines, len(widget.Small.Wrap(panes[i].story, width-17)))
	}
	for i, p := range panes {
		w.drawPane(cut(each), i, p, lines, now)
	}
}

func (w *World) drawPane(area ui.Rect, index int, p pane, lines int, now *model.Moment) {
	w.List.Fill(area.CutRight(1), widget.Rule)
	defer w.List.Clip(area)()
	head, foot := area.CutTop(36), area.CutBottom(float64(lines)*widget.LineHeight(widget.Small)+8)
	w.List.Fill(head, widget.Raised)
	w.List.Fill(foot, widget.Panel)
	head, foot = head.Inset(8, 2), foot.Inset(8, 4)
	w.Label(head.CutTop(17), p.title, widget.Bold, widget.Ink)
	w.Label(head, p.moment, widget.Small, widget.Dim)
	w.Paragraph(&foot, p.story, widget.Small, widget.Ink)
	if area.Empty() {
		return
	}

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
	s := w.stage(&v, index, now)
	s.crosshair(&v)
	p.draw(s, now)
	s.close()
}

func (w *World) drawShooterPane(s *Stage, now *model.Moment) {
	shot := w.Shot()
	seen, _ := w.seenAndTested()
	if w.Cursor == w.OwnMoment() {
		s.struck = record.Struck{Target: shot.Target, Part: onScreen(shot).part}
	} else {
		seen.pen.dashed, seen.pen.means = true, asSeen
	}
	s.Drawn(now.Drawn())
	if w.OnShow() {
		s.pose(seen)
		w.drawAttack(s, false, seenRayPen)
		s.name(seen.hitbox, seen.label, seen.pen.Color)
	}
}

func (w *World) drawServerPane(s *Stage, now *model.Moment) {
	shot, ev := w.Shot(), w.Evidence()
	present := PresentPen
	present.means = "server now"
	s.All(now.Present(), present)
	if !w.OnShow() || !shot.Judged.Set {
		return
	}
	_, tested := w.seenAndTested()
	s.All(ev.Rewound, Pen{Color: widget.Faded(tested.pen.Color, 0x70), Width: 1, behind: vanishes})
	tested.pen.means = "tested"
	s.pose(tested)
	w.drawAttack(s, true, rayPenOf(shot))
	s.nameOtherHit(ev)
	s.name(tested.hitbox, tested.label, tested.pen.Color)
}

func (w *World) drawVictimPane(s *Stage, now *model.Moment) {
	shot := w.Shot()
	s.showVictimsScreen(shot)
	var screen []record.Entity
	if now.Victim != nil {
		screen = now.Victim.Entities
	}
	s.Drawn(screen)
	if !w.OnShow() {
		return
	}
	_, tested := w.seenAndTested()
	own := w.victimsOwn(screen)
	s.pose(tested)
	w.drawAttack(s, true, Pen{Color: rayPenOf(shot).Color, Width: 1.5, dashed: true})
	s.reserve(own)
	s.name(own, "itself", widget.OwnBlue)
	s.name(record.Find(screen, shot.Shooter), "the shooter", widget.Accent)
	s.name(tested.hitbox, "as tested", tested.pen.Color)
}

// victimsOwn returns the part of the target that was tested, as a frame of its own client has it. It may be nil.
func (w *World) victimsOwn(screen []record.Entity) (own *record.Entity) {
	for _, hitbox := range model.BodyOf(screen, w.Shot().Target) {
		if own == nil || hitbox.Part() == w.Shot().Tested.Part {
			own = hitbox
		}
	}
	return own
}

// drawAttack draws one side's ray with its other pellets, its legs, or its whole flight.
func (w *World) drawAttack(s *Stage, onServer bool, p Pen) {
	if w.Shot().Flights != nil {
		tested, f := flightsOf(w.Shot())
		if onServer {
			f = tested
		}
		w.drawFlight(s, f, w.Cursor.T)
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
			pen.Width, pen.Color, pen.means = 0.6, widget.Faded(p.Color, 0xa0), "other pellets"
		}
		s.sweep(t, pen)
	}
}
