package scene

import (
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// legPens returns each side's pen for a leg. The server's is wider and goes underneath, so that both show where they agree.
func legPens(deciding bool) (seen, tested Pen) {
	seen, tested = seenRayPen, testedRayPen
	seen.Width, tested.Width = 1, 2.5
	seen.means, tested.means = "leg on screen", "leg on the server"
	if deciding {
		seen.Width, tested.Width = 2.5, 5
		seen.means, tested.means = "deciding leg on screen", "deciding leg on the server"
	}
	return seen, tested
}

// drawLegs draws one side's stretches of a beam.
func (s *Stage) drawLegs(shot *explain.Shot, onServer bool) {
	for _, leg := range shot.Legs {
		deciding := leg.Number == shot.Leg.Value
		seenPen, testedPen := legPens(deciding)
		ray, test, pen := leg.Seen, &shot.Seen, seenPen
		if onServer {
			ray, test, pen = leg.Tested, &shot.Tested, testedPen
		}
		switch {
		case !ray.Set:
		case deciding:
			s.sweep(test, pen)
		default:
			s.Ray(ray.Value, pen)
		}
	}
}

// nameLegs numbers the legs of the selected beam, and says which decided it and which only one side has.
func (w *World) nameLegs(s *Stage) {
	shot := w.Shot()
	for _, leg := range shot.Legs {
		text, ray, c := fmt.Sprint("leg ", leg.Number), leg.Seen.Or(leg.Tested.Value), widget.RayYellow
		if leg.Number == 0 {
			text = "shot " + shot.Number() + ", " + text
		}
		if leg.Number == shot.Leg.Value {
			text += " decided it"
		}
		switch {
		case !ray.Valid():
			continue
		case !leg.Seen.Set:
			text, c = text+", only on the server", widget.Warning
		case !leg.Tested.Set:
			text += ", only on screen"
		}
		s.mark(w.wayInto(ray), text, c)
	}
}

// wayInto returns a point of a leg that is clear of its corners, and near even if the leg has no end.
func (w *World) wayInto(r geom.Ray) geom.Vec { return r.At(min(r.Range/2, 6*w.Index.Size())) }

// legBalls frames every corner of the selected beam, and enough of its last leg to show where that heads.
func (w *World) legBalls() (balls []Ball) {
	for _, leg := range w.Shot().Legs {
		for _, ray := range []record.Opt[geom.Ray]{leg.Seen, leg.Tested} {
			if ray.Set {
				balls = append(balls, Ball{ray.Value.Origin, 2 * w.Index.Size()}, Ball{w.wayInto(ray.Value), w.Index.Size()})
			}
		}
	}
	return balls
}
