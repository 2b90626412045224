package scene

import (
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// shooterStory needs the frame of the shot.
func (w *World) shooterStory() string {
	shot, drew := w.Shot(), w.TickName(w.Evidence().Drawn.RenderTick, 1)
	switch {
	case shot.Cause == explain.Unpredicted:
		return fmt.Sprintf("It drew %s, and did not predict what the server tested.", drew)
	case shot.OnScreen == "":
		return fmt.Sprintf("It drew %s. How the shot ended on screen is not known.", drew)
	case shot.Flights != nil:
		return fmt.Sprintf("At the impact it drew %s, and the projectile was a %s.", drew, shot.OnScreen)
	}
	return fmt.Sprintf("It drew %s, where the shot is a %s.", w.TickName(shot.DrawnTick.Value, 1), shot.OnScreen)
}

func (w *World) serverStory() string {
	switch shot := w.Shot(); {
	case shot.Judged.Set:
		return w.judgement(shot)
	case shot.Detail == explain.OtherWeapon:
		return "It fired another weapon under this number, which is listed by itself."
	}
	return "The recording has no verdict for this shot."
}

// victimStory needs the victim's frame of the moment of the verdict.
func (w *World) victimStory() string {
	shot, screen := w.Shot(), w.Evidence().Victim.Entities
	own, tested := w.victimsOwn(screen), shot.Tested.Entity
	switch {
	case own == nil:
		return "At the verdict its own screen did not have it."
	case tested == nil:
		return "The server tested no pose of it."
	}
	story := fmt.Sprintf("At the verdict, on its own screen it was %s from the pose tested", w.Dist(own.Pos.Dist(tested.Pos)))
	if cover := w.coverOf(own, shot, screen); cover != nil {
		return story + ", and already behind " + explain.Name(cover) + " (derived)."
	}
	if shot.BehindCover.Value {
		return story + ", and already behind the level (derived)."
	}
	return story + "."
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
