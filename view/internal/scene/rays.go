package scene

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

var (
	seenRayPen   = Pen{Color: widget.RayYellow, Width: 1.5, means: "the shot"}
	testedRayPen = Pen{Color: widget.Warning, Width: 1.5, dashed: true, means: "the shot on the server"}
)

// Tracer returns a shot's ray as far as the first wall.
func Tracer(s *record.Session, shot *record.Shot) geom.Ray {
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

// endOn reports whether a ray is seen so nearly from behind that it is a point and not a line.
func (s *Stage) endOn(r geom.Ray) bool {
	if s.perspective() {
		return r.Origin.Dist(s.eye) < 15*s.near
	}
	return s.of(r.Dir).Len() < 1e-6
}

// length returns how much of a ray, which may have no end, can be in view.
func (s *Stage) length(r geom.Ray) float64 {
	if s.perspective() {
		return min(r.Range, r.Origin.Dist(s.eye)+1e5*s.near)
	}
	toMiddle := s.At(r.Origin).Sub(s.Rect.Center()).Len()
	return min(r.Range, (toMiddle+s.Rect.W+s.Rect.H)/s.scale/max(s.of(r.Dir).Len(), 1e-6))
}

// Ray draws a ray, or a small mark at its end if it is seen end on.
func (s *Stage) Ray(r geom.Ray, p Pen) {
	if !r.Valid() {
		return
	}
	end := r.At(s.length(r))
	if s.endOn(r) {
		s.pierced(end, 2, p)
		return
	}
	s.line(p, r.Origin, end)
	s.avoid(r.Origin, end)
	s.dot(r.Origin, 3, Pen{Color: p.Color})
}

// pierced marks where a ray that is seen end on goes through: a disc, or for a dashed one a ring.
func (s *Stage) pierced(at geom.Vec, radius float64, p Pen) {
	if s.Rect.Contains(s.At(at)) {
		s.legend.note(p, piercedIcon)
	}
	s.bodies = append(s.bodies, ui.Rect{X: s.At(at).X - 4, Y: s.At(at).Y - 4, W: 8, H: 8})
	if p.dashed {
		s.List.Circle(s.At(at), radius+2, 3.5, widget.Faded(widget.Backdrop, p.Color.A))
		s.List.Circle(s.At(at), radius+2, 1.5, p.Color)
		return
	}
	s.List.Circle(s.At(at), radius+1, 0, widget.Faded(widget.Backdrop, p.Color.A))
	s.List.Circle(s.At(at), radius, 0, p.Color)
}

// passing returns the point of a ray that a test is about: where it passes its target, or else where it ends.
func (s *Stage) passing(t *explain.Test) geom.Vec {
	if t.Known() && t.Along > 0 {
		return t.Ray.At(t.Along)
	}
	return t.Ray.At(s.length(t.Ray))
}

// sweep draws a shot's ray, with the width of a thick one, and a bar where a wall ends it.
func (s *Stage) sweep(t *explain.Test, p Pen) {
	if !t.Ray.Valid() {
		return
	}
	width := Pen{Color: widget.Faded(p.Color, 0xa0), Width: 1}
	if s.endOn(t.Ray) && t.Ray.Range > 0 {
		s.pierced(s.passing(t), 1+1.5*p.Width, p)
		if t.Radius > 0 {
			s.Entity(&record.Entity{Pos: s.passing(t), Radius: t.Radius}, width)
		}
		return
	}
	s.Ray(t.Ray, p)
	if t.Radius > 0 {
		half := t.Ray.Dir.Scale(s.length(t.Ray) / 2)
		s.Entity(&record.Entity{Pos: t.Ray.Origin.Add(half), Capsule: half, Radius: t.Radius}, width)
	}
	end := t.Ray.At(s.length(t.Ray))
	if dir := s.At(end).Sub(s.At(t.Ray.At(0.99 * s.length(t.Ray)))); t.AtWall && dir.Len() > 0 && !s.hides(end) {
		across := ui.Pt(-dir.Y, dir.X).Mul((2*p.Width + 2) / dir.Len())
		s.List.Line(2*p.Width, p.Color, s.At(end).Sub(across), s.At(end).Add(across))
	}
}

// shotTest returns the client's test or, if that has no ray, the server's.
func shotTest(s *explain.Shot) *explain.Test {
	if s.Seen.Ray.Valid() {
		return &s.Seen
	}
	return &s.Tested
}

// launchOf returns the ray that a shot set out along. It is not valid if that is unknown.
func launchOf(s *explain.Shot) geom.Ray {
	if s.Flights == nil {
		return shotTest(s).Ray
	}
	for _, path := range [][]record.Waypoint{s.Flights.Seen, s.Flights.Tested} {
		if len(path) > 1 {
			return geom.Aim(path[0].Pos, path[1].Pos, math.Inf(1))
		}
	}
	return geom.Ray{}
}

// raysDiffer reports whether the server's ray starts, or passes the target, further from the client's than rounding explains.
func (w *World) raysDiffer(shot *explain.Shot) bool {
	seen, tested := shot.Seen.Ray, shot.Tested.Ray
	if !seen.Valid() || !tested.Valid() {
		return false
	}
	if shot.Cause == explain.Ray && shot.Detail != explain.OtherWeapon || shot.Cause == explain.Blocked && seen != tested {
		return true
	}
	if shot.Disputed.Value && math.Abs(seen.Range-tested.Range) > w.slack() && (shot.Seen.Walled() || shot.Tested.Walled()) { // a wall ends only one
		return true
	}
	along := min(seen.Range, tested.Range, 50*w.Index.Size())
	if shot.Seen.Known() {
		along = shot.Seen.Along
	}
	return max(seen.Origin.Dist(tested.Origin), seen.At(along).Dist(tested.At(along))) > w.slack()
}

// drawRays draws the selected shot's rays, and those of the other pellets of its trigger pull as a pattern around them.
func (w *World) drawRays(s *Stage) {
	for _, pellet := range w.Evidence().Pellets {
		if pellet != w.Shot() {
			w.drawPellet(s, pellet)
		}
	}
	if w.Shot().Legs != nil {
		s.drawLegs(w.Shot(), true)
		s.drawLegs(w.Shot(), false)
		return
	}
	if w.raysDiffer(w.Shot()) {
		s.sweep(&w.Shot().Tested, testedRayPen)
	}
	s.sweep(shotTest(w.Shot()), rayPenOf(w.Shot()))
}

// rayPenOf returns the pen for the ray of shotTest: the server's, if the client fired nothing.
func rayPenOf(shot *explain.Shot) Pen {
	if shot.Cause == explain.Unpredicted {
		return testedRayPen
	}
	return seenRayPen
}

// drawPellet marks where a pellet is at the distance of the selected one's target, so that all of them lie in one plane.
func (w *World) drawPellet(s *Stage, pellet *explain.Shot) {
	draw := func(t *explain.Test, p Pen) {
		p.Width, p.means = 0.5, map[bool]string{false: "other pellets", true: "other pellets on the server"}[p.dashed]
		if !s.endOn(shotTest(w.Shot()).Ray) {
			s.sweep(t, Pen{Color: widget.Faded(p.Color, 0x50), Width: 0.75, means: p.means})
		}
		if at := shotTest(w.Shot()); at.Known() && w.Is3D() && t.Ray.Valid() {
			s.pierced(t.Ray.At(min(at.Along, t.Ray.Range)), 1.8, p)
		}
	}
	if w.raysDiffer(pellet) {
		draw(&pellet.Tested, testedRayPen)
	}
	draw(shotTest(pellet), rayPenOf(pellet))
}
