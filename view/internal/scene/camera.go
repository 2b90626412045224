package scene

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/solid"
	"github.com/hindsight/hindsight/view/ui"
)

type framing int

const (
	fitAll framing = iota
	fitShot
	byHand
)

// camera is how the user has asked to look at the world.
type camera struct {
	projection Projection
	best       bool // the projection follows the selection
	framing    framing
	follow     bool
	lens       Lens // of the last picture; its centre and scale stay while the framing is by hand
	orbit      orbit
}

// vantage is where one picture is seen from.
type vantage struct {
	Lens
	cut       solid.Cut
	own       record.ID // whose eye it is
	crosshair bool
	caption   string
}

// aim returns the vantage for the world at the cursor.
func (w *World) aim(r ui.Rect, now *model.Moment) vantage {
	var v vantage
	switch w.Projection() {
	case Eye:
		v = w.lookFrom(w.shooterSeat(model.Last(now.Frames), model.Last(now.Shots)), r, now)
	case Victim:
		v = w.lookFrom(w.victimSeat(now.Victim), r, now)
	case Orbit:
		v = w.orbiting(r, now)
	default:
		v = w.lookAlong(r, now, min(r.H, r.W)/6)
	}
	w.camera.lens = v.Lens
	return v
}

// lookAlong returns an orthographic vantage. The level is cut away above the subject or in front of it.
func (w *World) lookAlong(r ui.Rect, now *model.Moment, margin float64) vantage {
	c := &w.camera
	v := vantage{Lens: Lens{Plane: w.plane(), Rect: r, center: c.lens.center, scale: c.lens.scale}}
	switch balls := w.subject(); {
	case c.framing == byHand && !w.Split:
	case (c.framing == fitShot || w.Split) && len(balls) > 0:
		v.Fit(balls, margin)
	case w.Session.Bounds.Set:
		v.Fit(w.everything(), 10)
	case w.ShowsPeers(): // whose panes may be small
		v.Fit(w.everything(), min(margin, 30))
	default:
		v.Fit(w.everything(), 30)
	}
	if followed := w.followed(now); followed != nil {
		v.center = v.of(followed.Pos)
	}
	switch toViewer := v.forward.Scale(-1); w.Projection() {
	case "":
	case Top:
		v.cut = w.ceiling(now)
	case DownRay:
		if w.Shot() != nil {
			v.own = w.Shot().Shooter
		}
		fallthrough
	default:
		v.cut = solid.Cut{Normal: toViewer, Offset: w.focus(now).Dot(toViewer)}
	}
	return v
}

func (w *World) plane() Plane {
	if !w.Is3D() {
		return w.flat()
	}
	axes := w.axes()
	switch projection := w.camera.projection; {
	case projection == Side:
		return axes.facing(geom.Vec{Y: axes.up.Z, Z: axes.up.Y})
	case projection == Front:
		return axes.facing(geom.Vec{X: 1})
	case projection == DownRay && w.Shot() != nil && shotTest(w.Shot()).Ray.Valid():
		return axes.across(shotTest(w.Shot()).Ray.Dir)
	}
	return axes.top()
}

// followed returns the entity that the camera keeps in the middle, or nil.
func (w *World) followed(now *model.Moment) *record.Entity {
	e := cmp.Or(record.Find(now.Drawn(), w.Inspected), record.Find(now.Present(), w.Inspected))
	if !w.camera.follow || w.Split || e == nil || !e.Pos.Finite() {
		return nil
	}
	return e
}

// subject returns what a picture of the selected incident must hold. It is nil for a kind that has no drawing.
func (w *World) subject() []Ball {
	switch shot := w.Shot(); {
	case w.Correction() != nil:
		return w.correctionBalls()
	case w.Glitch() != nil:
		return w.glitchBalls()
	case shot == nil:
		return w.sidesBalls()
	case shot.Flights != nil && len(shot.Flights.Seen)+len(shot.Flights.Tested) == 0:
		return append(w.targetBalls(), w.shooterBalls()...)
	case shot.Flights != nil:
		return append(w.targetBalls(), flightBalls(shot)...)
	}
	balls := append(w.targetBalls(), w.legBalls()...)
	if ray := launchOf(w.Shot()); ray.Valid() {
		balls = append(balls, Ball{ray.Origin, 2 * w.Index.Size()}) // enough to show the shooter too
	}
	return balls
}

// shooterBalls frames the surroundings of whoever fired, for a projectile that has no path.
func (w *World) shooterBalls() []Ball {
	shooter := record.Find(w.Evidence().DrawnRows(), cmp.Or(w.Shot().Shooter, w.Lanes().Ship))
	if shooter == nil {
		return nil
	}
	return []Ball{{shooter.Pos, 8 * w.Index.Size()}}
}

// targetBalls returns every part of the selected shot's target in the poses on show, and where the rays pass it.
func (w *World) targetBalls() (balls []Ball) {
	shot, ev := w.Shot(), w.Evidence()
	seen, tested := w.seenAndTested()
	poses := []pose{seen, tested}
	if w.shows(layerPresent) {
		poses = append(poses, pose{hitbox: shot.Present.Entity, rows: ev.Present})
	}
	for _, p := range poses {
		if p.hitbox == nil {
			continue
		}
		for _, hitbox := range p.hitboxes() {
			balls = append(balls, BallOf(hitbox))
		}
	}
	if w.Split && ev.Victim != nil && w.Projection() != Victim {
		for _, hitbox := range model.BodyOf(ev.Victim.Entities, shot.Target) {
			balls = append(balls, BallOf(hitbox))
		}
	}
	for _, t := range []*explain.Test{&shot.Seen, &shot.Tested} {
		if t.Known() {
			balls = append(balls, Ball{center: t.Ray.At(t.Along)})
		}
	}
	return balls
}

func (w *World) everything() []Ball {
	if bounds := w.Session.Bounds; bounds.Set {
		return Corners(bounds.Value[0], bounds.Value[1])
	}
	return Corners(w.Index.Extent.Lo, w.Index.Extent.Hi)
}

// focus returns the point that the picture is about: where the shot passes its target, the correction, or else the player.
func (w *World) focus(now *model.Moment) geom.Vec {
	if w.Shot() != nil && (w.Split || w.ShotOnShow()) {
		if t := shotTest(w.Shot()); t.Known() {
			return t.Ray.At(t.Along)
		}
		if ray := launchOf(w.Shot()); ray.Valid() {
			return ray.Origin
		}
	}
	if w.correctionOnShow() && w.Correction().To.Finite() {
		return w.Correction().To
	}
	for _, rows := range [][]record.Entity{now.Drawn(), now.Present()} {
		if own := record.Find(rows, w.Lanes().Ship); own != nil && own.Pos.Finite() {
			return own.Pos
		}
	}
	return w.Index.Extent.Lo.Lerp(w.Index.Extent.Hi, 0.5)
}

// ceiling returns the cut that takes away what is above the heads of those whom the picture is about.
func (w *World) ceiling(now *model.Moment) solid.Cut {
	up := w.Index.Up
	height := w.focus(now).Dot(up)
	if w.Shot() != nil && (w.Split || w.ShotOnShow()) && launchOf(w.Shot()).Valid() {
		height = max(height, launchOf(w.Shot()).Origin.Dot(up))
	}
	if w.Shot() == nil || !w.Split && !w.ShotOnShow() {
		for _, hitbox := range model.BodyOf(now.Drawn(), w.Lanes().Ship) {
			height = max(height, finite(hitbox.Pos.Dot(up)))
		}
	}
	// In steps, so that the walls do not waver as a player bobs.
	step := w.Index.Size() / 4
	return solid.Cut{Normal: up, Offset: (math.Floor(height/step) + 3) * step}
}
