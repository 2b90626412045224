package scene

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/ui"
)

// orbit is how far the user has moved the camera from the view that frames the subject. The zero orbit is that view.
type orbit struct {
	turn, tilt float64 // in radians
	closer     float64 // the logarithm of the zoom
	pan        geom.Vec
	distance   float64 // to the pivot, in the last picture
}

const (
	orbitFOV = 40 * math.Pi / 180
	// The camera looks down by an angle between these.
	leastPitch, mostPitch = 0.02, math.Pi/2 - 0.02
)

func (o *orbit) turnBy(drag ui.Point) {
	const radiansEach = 0.007
	o.turn += radiansEach * drag.X
	o.tilt += radiansEach * drag.Y
}

func (o *orbit) panBy(l *Lens, drag ui.Point) {
	if l.scale > 0 {
		drag = drag.Mul(o.distance / l.scale)
		o.pan = o.pan.Sub(l.right.Scale(drag.X)).Sub(l.down.Scale(drag.Y))
	}
}

// opening is the view from which the orbit starts.
type opening struct {
	pivot, heading geom.Vec
	turn, pitch    float64 // away from the heading, and down
	balls          []Ball
}

// startOfOrbit looks over the shooter's shoulder at a ray, and from the side at a flight or a walk.
func (w *World) startOfOrbit(now *model.Moment) opening {
	start := opening{turn: 1.2, pitch: 0.5, balls: w.subject()}
	box := extentOf(start.balls)
	start.pivot = box.Lo.Lerp(box.Hi, 0.5)
	switch shot := w.Shot(); {
	case w.camera.framing == fitAll:
		start.balls, start.pitch = w.everything(), 0.9
		box = extentOf(start.balls)
		start.pivot = box.Lo.Lerp(box.Hi, 0.5)
	case len(start.balls) == 0:
		start.pivot = w.focus(now)
		start.balls = []Ball{{start.pivot, 12 * w.Index.Size()}}
	case w.Correction() != nil:
		start.heading, start.pitch = w.Correction().From.Sub(start.balls[len(start.balls)-1].center), 0.6
	case w.Glitch() != nil: // from the side of its path
		start.heading, start.pitch = w.Index.Up.Cross(start.balls[len(start.balls)/2].center.Sub(start.balls[0].center)), 0.6
	case shot == nil:
	case shot.Flights != nil:
		start.heading, start.turn = launchOf(shot).Dir, 1
	default:
		start.heading = launchOf(shot).Dir
		if t := shotTest(shot); t.Known() && t.Along > 10*w.Index.Size() {
			start.pivot, start.turn, start.pitch = t.Ray.At(t.Along), 0.3, 0.3
		}
	}
	return start
}

func (w *World) orbiting(r ui.Rect, now *model.Moment) vantage {
	start, o, axes := w.startOfOrbit(now), &w.camera.orbit, w.axes()
	heading := cmp.Or(start.heading.Sub(axes.up.Scale(start.heading.Dot(axes.up))).Unit(), axes.top().down.Scale(-1))
	facing := func(turn, pitch float64) Plane {
		level := heading.Scale(math.Cos(turn)).Add(axes.rightOf(heading, axes.up).Scale(math.Sin(turn)))
		return axes.across(level.Scale(math.Cos(pitch)).Sub(axes.up.Scale(math.Sin(pitch))))
	}
	v := vantage{Lens: Lens{Rect: r, scale: r.H / 2 / math.Tan(orbitFOV/2)}, cut: w.ceiling(now)}

	// The distance is the one that frames it at the start, so that it does not change while turning.
	v.Plane = facing(-start.turn, start.pitch)
	distance := w.Index.Size()
	for _, b := range start.balls {
		off := b.center.Sub(start.pivot)
		wide := (math.Abs(off.Dot(v.right)) + b.Radius) * v.scale / (0.44 * r.W)
		high := (math.Abs(off.Dot(v.down)) + b.Radius) * v.scale / (0.42 * r.H)
		distance = max(distance, finite(max(wide, high)-off.Dot(v.forward)))
	}

	o.tilt = max(leastPitch-start.pitch, min(o.tilt, mostPitch-start.pitch))
	o.distance = distance * math.Exp(-o.closer)
	pivot := start.pivot.Add(o.pan)
	if followed := w.followed(now); followed != nil {
		pivot = followed.Pos
	}
	v.Plane = facing(o.turn-start.turn, start.pitch+o.tilt)
	v.eye, v.near = pivot.Sub(v.forward.Scale(o.distance)), o.distance/100
	v.caption = "Drag to turn, with Shift to pan"
	return v
}
