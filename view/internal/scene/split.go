package scene

import (
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// DrawSplit shows one shot from three seats, all framed alike.
func (w *World) DrawSplit(r ui.Rect) {
	shot, ev := w.Selected, w.Evidence()
	var own *record.Entity
	balls := bodyBalls(ev)
	if ev.Victim != nil {
		for _, hitbox := range model.BodyOf(ev.Victim.Entities, shot.Target) {
			if own == nil || hitbox.Part() == shot.Tested.Part {
				own = hitbox
			}
			balls = append(balls, BallOf(hitbox))
		}
	}

	width := r.W / 3
	pane := func(title, moment string, draw func(*Stage) (caption string)) {
		area := r.CutLeft(width)
		w.List.Fill(area.CutRight(1), widget.Rule)
		defer w.List.Clip(area)()
		head, foot := area.CutTop(38), area.CutBottom(4*widget.LineHeight(widget.Small)+8)
		s := &Stage{Lens: &Lens{Plane: w.plane(), Rect: area}, List: &w.List}
		s.Fit(balls, 30)
		restore := w.List.Clip(area)
		w.drawSetting(s, nil)
		caption := draw(s)
		restore()

		w.List.Fill(head, widget.Raised)
		w.List.Fill(foot, widget.Panel)
		head, foot = head.Inset(8, 3), foot.Inset(8, 4)
		w.Label(head.CutTop(17), title, widget.Bold, widget.Ink)
		w.Label(head, moment, widget.Small, widget.Dim)
		w.Paragraph(&foot, caption, widget.Small, widget.Ink)
	}

	fired, judged := "when it fired", "when the shot was judged"
	if shot.Fired.Set {
		fired += ", " + explain.Clock(shot.Fired.Value)
	}
	if shot.Judged.Set {
		judged += ", " + explain.Clock(shot.Judged.Value)
	}
	pane("Shooter: client "+shot.Client.String(), fired, func(s *Stage) string { return w.shooterPane(s, ev) })
	pane("Server", judged, func(s *Stage) string { return w.serverPane(s, ev) })
	title := "Victim"
	if ev.Victim != nil {
		title += ": client " + ev.Victim.Client.String()
	}
	pane(title, judged, func(s *Stage) string { return w.victimPane(s, ev, own) })
}

func (w *World) shooterPane(s *Stage, ev *model.Evidence) string {
	if ev.Drawn == nil {
		return "What the shooter drew is not in the recording."
	}
	s.Drawn(ev.Drawn.Entities)
	if f := ev.Shot.Flights; f != nil {
		s.flight(f.Seen, f.SeenBlast, seenFlightPen)
		return fmt.Sprintf("At the impact it drew tick %.1f, and the projectile was a %s.", ev.Drawn.RenderTick, ev.Shot.OnScreen)
	}
	s.sweep(&ev.Shot.Seen, Pen{Color: widget.RayYellow, Width: 1.5})
	if e := ev.Shot.Seen.Entity; e != nil {
		s.name(e, explain.Name(e)+partNote(&ev.Shot.Seen), widget.Accent)
	}
	return fmt.Sprintf("It drew tick %.1f, where the shot is a %s.", ev.Shot.DrawnTick.Value, ev.Shot.OnScreen)
}

func (w *World) serverPane(s *Stage, ev *model.Evidence) string {
	shot := ev.Shot
	if !shot.Judged.Set {
		return "The recording has no verdict for this shot."
	}
	s.All(ev.Present, judgedPen)
	s.All(ev.Rewound, rewoundPen(shot.Verdict))
	if f := shot.Flights; f != nil {
		s.flight(f.Tested, f.TestedBlast, testedFlightPen)
	} else {
		s.sweep(&shot.Tested, Pen{Color: widget.RayYellow, Width: 1.5})
	}
	s.reserve(shot.Tested.Entity)
	s.reserve(shot.Present.Entity)
	if s.nameOtherHit(ev); shot.Tested.Entity != nil {
		s.name(shot.Tested.Entity, explain.Name(shot.Tested.Entity)+" rewound"+partNote(&shot.Tested), widget.VerdictColor(shot.Verdict))
	}
	s.name(shot.Present.Entity, fmt.Sprintf("tick %.0f", shot.JudgedTick.Value), widget.ServerRed)
	if !shot.UsedTick.Set {
		return fmt.Sprintf("On tick %.0f its verdict was: %s.", shot.JudgedTick.Value, shot.Verdict)
	}
	return fmt.Sprintf("On tick %.0f it rewound to %.1f and judged a %v.", shot.JudgedTick.Value, shot.UsedTick.Value, shot.Ruling())
}

func (w *World) victimPane(s *Stage, ev *model.Evidence, own *record.Entity) string {
	shot := ev.Shot
	if own == nil {
		return "No recorded client was playing the target."
	}
	s.Drawn(ev.Victim.Entities)
	if f := shot.Flights; f != nil {
		s.flight(f.Tested, f.TestedBlast, testedFlightPen)
	} else {
		s.sweep(shotTest(shot), Pen{Color: widget.RayYellow, Width: 1.5, dashed: true})
	}
	s.reserve(own)
	tested := shot.Tested.Entity
	if tested == nil {
		s.name(own, "itself", widget.OwnBlue)
		return "The server tested no pose of it."
	}
	s.body(ev.Rewound, tested.ID, rewoundPen(shot.Verdict))
	s.Entity(tested, rewoundPen(shot.Verdict))
	s.reserve(tested)
	s.name(own, "itself", widget.OwnBlue)
	s.name(tested, "rewound", widget.VerdictColor(shot.Verdict))
	caption := fmt.Sprintf("On its own screen it was %s from the pose tested", w.Dist(own.Pos.Dist(tested.Pos)))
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
	from := shotRay(shot).Origin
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
