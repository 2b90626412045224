package view

import (
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// drawSplit shows one shot from three seats, all framed alike.
func (w *worldView) drawSplit(r ui.Rect) {
	shot, ev := w.selected, w.evidence()
	var own *record.Entity
	balls := bodyBalls(ev)
	if ev.victim != nil {
		for _, hitbox := range bodyOf(ev.victim.Entities, shot.Target) {
			if own == nil || hitbox.Part() == shot.Tested.Part {
				own = hitbox
			}
			balls = append(balls, ballOf(hitbox))
		}
	}

	width := r.W / 3
	pane := func(title, moment string, draw func(*stage) (caption string)) {
		area := r.CutLeft(width)
		w.list.Fill(area.CutRight(1), rule)
		defer w.list.Clip(area)()
		head, foot := area.CutTop(38), area.CutBottom(4*lineHeight(small)+8)
		s := &stage{lens: &lens{plane: w.plane(), rect: area}, list: &w.list}
		s.fit(balls, 30)
		restore := w.list.Clip(area)
		w.drawSetting(s, nil)
		caption := draw(s)
		restore()

		w.list.Fill(head, raised)
		w.list.Fill(foot, panel)
		head, foot = head.Inset(8, 3), foot.Inset(8, 4)
		w.label(head.CutTop(17), title, bold, ink)
		w.label(head, moment, small, dim)
		w.paragraph(&foot, caption, small, ink)
	}

	fired, judged := "when it fired", "when the shot was judged"
	if shot.Fired.Set {
		fired += ", " + explain.Clock(shot.Fired.Value)
	}
	if shot.Judged.Set {
		judged += ", " + explain.Clock(shot.Judged.Value)
	}
	pane("Shooter: client "+shot.Client.String(), fired, func(s *stage) string { return w.shooterPane(s, ev) })
	pane("Server", judged, func(s *stage) string { return w.serverPane(s, ev) })
	title := "Victim"
	if ev.victim != nil {
		title += ": client " + ev.victim.Client.String()
	}
	pane(title, judged, func(s *stage) string { return w.victimPane(s, ev, own) })
}

func (w *worldView) shooterPane(s *stage, ev *evidence) string {
	if ev.drawn == nil {
		return "What the shooter drew is not in the recording."
	}
	s.drawn(ev.drawn.Entities)
	if f := ev.shot.Flights; f != nil {
		s.flight(f.Seen, f.SeenBlast, seenFlightPen)
		return fmt.Sprintf("At the impact it drew tick %.1f, and the projectile was a %s.", ev.drawn.RenderTick, ev.shot.OnScreen)
	}
	s.sweep(&ev.shot.Seen, pen{color: rayYellow, width: 1.5})
	if e := ev.shot.Seen.Entity; e != nil {
		s.name(e, explain.Name(e)+partNote(&ev.shot.Seen), accent)
	}
	return fmt.Sprintf("It drew tick %.1f, where the shot is a %s.", ev.shot.DrawnTick.Value, ev.shot.OnScreen)
}

func (w *worldView) serverPane(s *stage, ev *evidence) string {
	shot := ev.shot
	if !shot.Judged.Set {
		return "The recording has no verdict for this shot."
	}
	s.all(ev.present, judgedPen)
	s.all(ev.rewound, rewoundPen(shot.Verdict))
	if f := shot.Flights; f != nil {
		s.flight(f.Tested, f.TestedBlast, testedFlightPen)
	} else {
		s.sweep(&shot.Tested, pen{color: rayYellow, width: 1.5})
	}
	s.reserve(shot.Tested.Entity)
	s.reserve(shot.Present.Entity)
	if s.nameOtherHit(ev); shot.Tested.Entity != nil {
		s.name(shot.Tested.Entity, explain.Name(shot.Tested.Entity)+" rewound"+partNote(&shot.Tested), verdictColor(shot.Verdict))
	}
	s.name(shot.Present.Entity, fmt.Sprintf("tick %.0f", shot.JudgedTick.Value), serverRed)
	if !shot.UsedTick.Set {
		return fmt.Sprintf("On tick %.0f its verdict was: %s.", shot.JudgedTick.Value, shot.Verdict)
	}
	return fmt.Sprintf("On tick %.0f it rewound to %.1f and judged a %v.", shot.JudgedTick.Value, shot.UsedTick.Value, shot.Ruling())
}

func (w *worldView) victimPane(s *stage, ev *evidence, own *record.Entity) string {
	shot := ev.shot
	if own == nil {
		return "No recorded client was playing the target."
	}
	s.drawn(ev.victim.Entities)
	if f := shot.Flights; f != nil {
		s.flight(f.Tested, f.TestedBlast, testedFlightPen)
	} else {
		s.sweep(shotTest(shot), pen{color: rayYellow, width: 1.5, dashed: true})
	}
	s.reserve(own)
	tested := shot.Tested.Entity
	if tested == nil {
		s.name(own, "itself", ownBlue)
		return "The server tested no pose of it."
	}
	s.body(ev.rewound, tested.ID, rewoundPen(shot.Verdict))
	s.entity(tested, rewoundPen(shot.Verdict))
	s.reserve(tested)
	s.name(own, "itself", ownBlue)
	s.name(tested, "rewound", verdictColor(shot.Verdict))
	caption := fmt.Sprintf("On its own screen it was %s from the pose tested", w.dist(own.Pos.Dist(tested.Pos)))
	if cover := w.coverOf(own, shot, ev.victim.Entities); cover != nil {
		return caption + ", and already behind " + explain.Name(cover) + " (derived)."
	}
	if shot.BehindCover.Value {
		return caption + ", and already behind the level (derived)."
	}
	return caption + "."
}

// coverOf returns a blocker on the line from the shooter to an entity's centre, or nil.
func (w *worldView) coverOf(e *record.Entity, shot *explain.Shot, around []record.Entity) *record.Entity {
	from := shotRay(shot).Origin
	sight := geom.Aim(from, e.Pos, from.Dist(e.Pos))
	for _, list := range [][]record.Entity{w.session.Scenery, around} {
		for i := range list {
			if shape, solid := list[i].Shape(); solid && list[i].Blocks && sight.Test(shape).Hit() {
				return &list[i]
			}
		}
	}
	return nil
}
