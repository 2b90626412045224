package scene

import (
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// line draws a path through points of the world. Where the level hides it, the pen says what is left of it.
func (s *Stage) line(p Pen, points ...geom.Vec) {
	var run []ui.Point
	var hidden bool
	flush := func() {
		if len(run) > 1 {
			s.stroke(p, hidden, run)
		}
		run = run[:0]
	}
	for i := 1; i < len(points); i++ {
		from, to, seen := s.inView(points[i-1], points[i])
		if !seen {
			flush()
			continue
		}
		if len(run) == 0 || from != points[i-1] {
			flush()
			run, hidden = append(run, s.At(from)), s.hides(from)
		}
		for _, turn := range s.turns(from, to, hidden) {
			run = append(run, turn)
			flush()
			run, hidden = append(run, turn), !hidden
		}
		run = append(run, s.At(to))
	}
	flush()
}

func (s *Stage) hides(p geom.Vec) bool { return s.canvas != nil && s.canvas.Hides(p) }

// turns returns the places at which a segment in view goes behind the level or comes out again.
func (s *Stage) turns(from, to geom.Vec, hidden bool) (turns []ui.Point) {
	if s.canvas == nil {
		return nil
	}
	const apart = 3 // on the screen, between the places that are looked at
	count := int(finite(s.At(to).Sub(s.At(from)).Len())/apart) + 1
	near, far := s.shrink(from), s.shrink(to)
	for i := 1; i <= count; i++ {
		share := float64(i) / float64(count)
		p := from.Lerp(to, share*near/(share*near+(1-share)*far))
		if s.hides(p) != hidden {
			turns, hidden = append(turns, s.At(p)), !hidden
		}
	}
	return turns
}

func (s *Stage) stroke(p Pen, hidden bool, points []ui.Point) {
	switch {
	case hidden && p.behind == vanishes, !hidden && p.behind == showsOnlyThere:
	case hidden:
		p.Color, p.Width = widget.Faded(p.Color, p.Color.A/2), min(p.Width, 1.25)
		s.path(p, points...)
	default:
		s.path(p, points...)
	}
}

// path draws a line on the screen, in dashes if the pen has them.
func (s *Stage) path(p Pen, points ...ui.Point) {
	const dash = 5
	s.legend.note(p, lineIcon)
	if !p.dashed {
		s.List.Line(max(p.Width, 1), p.Color, points...)
		return
	}
	var run []ui.Point
	left, inked := float64(dash), true
	for i, from := range points[:len(points)-1] {
		to := points[i+1]
		for to.Sub(from).Len() >= left {
			end := from.Add(to.Sub(from).Mul(left / to.Sub(from).Len()))
			if inked {
				s.List.Line(p.Width, p.Color, append(run, from, end)...)
			}
			run, from, left, inked = run[:0], end, dash, !inked
		}
		run, left = append(run, from), left-to.Sub(from).Len()
	}
	if inked {
		s.List.Line(p.Width, p.Color, append(run, points[len(points)-1])...)
	}
}

// avoid keeps labels off a segment, if they can go elsewhere.
func (s *Stage) avoid(from, to geom.Vec) {
	if from, to, seen := s.inView(from, to); seen {
		s.lines = append(s.lines, [2]ui.Point{s.At(from), s.At(to)})
	}
}

// dot draws a point of the world: a disc, or with a width a ring.
func (s *Stage) dot(at geom.Vec, radius float64, p Pen) {
	if s.hides(at) {
		p.Color = widget.Faded(p.Color, p.Color.A/2)
	} else if s.canvas != nil && radius > 2.5 { // so that it shows on a solid of any colour
		s.List.Circle(s.At(at), radius+max(1, p.Width), 0, widget.Faded(widget.Backdrop, 0xc0))
	}
	s.List.Circle(s.At(at), radius, p.Width, p.Color)
}
