package scene

import (
	"cmp"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/ui"
)

// seat is someone's eye. Its caption says whether that was recorded or is derived.
type seat struct {
	sight     geom.Ray // not valid if there is nothing to tell it from
	fov       float64  // vertical, in degrees
	own       record.ID
	caption   string
	crosshair bool
	magnified bool // it may be, to show the selected shot's target
}

const (
	usualFOV    = 70
	mostMagnify = 8
)

// recordedSeat returns that of a frame's camera. The frame may be nil.
func recordedSeat(frame *record.Frame, own record.ID) seat {
	if frame == nil || !frame.Camera().Set {
		return seat{}
	}
	camera := frame.Camera().Value
	s := seat{sight: geom.Aim(camera.Pos, camera.Aim, math.Inf(1)), fov: camera.FOV.Value, own: own, crosshair: true}
	s.caption = fmt.Sprintf("Client %v's own camera", frame.Client)
	if !(s.fov >= 1 && s.fov < 179) {
		s.fov, s.caption = usualFOV, s.caption+", with an assumed field of view"
	}
	return s
}

// shooterSeat returns the camera of a frame or else, derived, the ray of the selected shot or of the latest. Either may be nil.
func (w *World) shooterSeat(frame *record.Frame, latest *record.Shot) seat {
	own := w.Lanes().Ship
	if w.Shot() != nil {
		own = cmp.Or(w.Shot().Shooter, own)
	}
	s := recordedSeat(frame, own)
	derive := func(ray geom.Ray, shot string) {
		s = seat{sight: ray, fov: usualFOV, own: own, crosshair: true, caption: "Derived camera: along the ray of shot " + shot}
	}
	switch {
	case s.sight.Valid():
	case latest != nil && !w.ShotOnShow() && !w.Split:
		derive(geom.Aim(latest.Origin, latest.Aim, math.Inf(1)), latest.Shot.String())
	case w.Shot() != nil:
		derive(launchOf(w.Shot()), w.Shot().Number())
	}
	s.magnified = true
	return s
}

// victimSeat returns the camera of the target's own client or else, derived, its eye turned to the shooter. The frame may be nil.
func (w *World) victimSeat(frame *record.Frame) seat {
	shot := w.Shot()
	if shot == nil {
		return seat{}
	}
	if s := recordedSeat(frame, shot.Target); s.sight.Valid() {
		return s
	}
	s := seat{fov: usualFOV, own: shot.Target, caption: "Derived camera: the target's eye, turned to the shooter"}
	seen, tested := w.seenAndTested()
	var body []*record.Entity
	switch {
	case frame != nil:
		body = model.BodyOf(frame.Entities, shot.Target)
	case tested.hitbox != nil:
		body = tested.hitboxes()
	case seen.hitbox != nil:
		body = seen.hitboxes()
	}
	if len(body) == 0 || !launchOf(shot).Valid() {
		return s
	}
	head := body[0]
	for _, part := range body {
		if part.Pos.Dot(w.Index.Up) > head.Pos.Dot(w.Index.Up) {
			head = part
		}
	}
	shape, _ := head.Shape()
	eye := head.Pos.Add(w.Index.Up.Scale(0.8 * math.Abs(shape.Rot.Rotate(shape.Box.Add(shape.Capsule)).Dot(w.Index.Up))))
	s.sight = geom.Aim(eye, launchOf(shot).Origin, math.Inf(1))
	return s
}

// lookFrom returns the vantage of a seat or, if there is none, the orbit's.
func (w *World) lookFrom(s seat, r ui.Rect, now *model.Moment) vantage {
	if !s.sight.Valid() {
		v := w.orbiting(r, now)
		v.caption = "No camera is recorded here and no shot gives one, so this is the orbit"
		return v
	}
	v := vantage{Lens: w.lensOf(s, r), own: s.own, crosshair: s.crosshair, caption: s.caption}
	whole, c := v.scale, &w.camera
	switch {
	case c.framing == byHand && !w.Split && c.lens.perspective():
		v.center, v.scale = c.lens.center, c.lens.scale
	case s.magnified && w.Shot() != nil && (w.Split || c.framing == fitShot && w.ShotOnShow()):
		v.scale *= w.magnification(r)
	}
	if times := v.scale / whole; math.Abs(times-1) > 0.05 {
		v.caption += fmt.Sprintf(", magnified %.2g×", times)
	}
	return v
}

func (w *World) lensOf(s seat, r ui.Rect) Lens {
	return Lens{
		Plane: w.axes().across(s.sight.Dir), Rect: r, scale: r.H / 2 / math.Tan(s.fov*math.Pi/360),
		eye: s.sight.Origin, near: w.Index.Size() / 10,
	}
}

// magnification makes the target large about the crosshair. It is that of the shot's own frame, so it stays the same in play.
func (w *World) magnification(r ui.Rect) float64 {
	s, balls := w.shooterSeat(w.Evidence().Drawn, nil), w.targetBalls()
	if !s.sight.Valid() || len(balls) == 0 {
		return 1
	}
	lens, times := w.lensOf(s, r), float64(mostMagnify)
	for _, b := range balls {
		off, reach := lens.At(b.center).Sub(r.Center()), b.Radius*lens.scaleAt(b.center)
		times = min(times, finite(0.4*r.W/(math.Abs(off.X)+reach+1)), finite(0.42*r.H/(math.Abs(off.Y)+reach+1)))
	}
	return max(1, times)
}
