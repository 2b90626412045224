package scene

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

func (w *World) correctionOnShow() bool { return w.Correction() != nil && w.OnShow() }

// correctionBalls frames the inputs that a correction is about, and the correction itself.
func (w *World) correctionBalls() []Ball {
	c := w.Correction()
	around := max(1.2*w.Index.Size(), c.Distance()/4)
	balls := []Ball{{c.From, around}, {c.To, around}}
	for _, in := range c.Inputs {
		for _, move := range []*record.Move{in.Predicted, in.Applied} {
			if move != nil {
				balls = append(balls, Ball{move.Pos, around})
			}
		}
	}
	return balls
}

// drawCorrection draws each side's moves of the last second, which grow as the cursor moves, and the correction among them.
func (w *World) drawCorrection(s *Stage, now *model.Moment) {
	c := w.Correction()
	applied := s.moves(now.Moves, "server", Pen{Color: widget.ServerRed, Width: 2.5, means: "the server's moves"})
	predicted := s.moves(now.Moves, "client", Pen{Color: widget.Ink, Width: 1, means: "the client's moves"})

	pull := Pen{Color: widget.Teal, Width: 3, dashed: w.Cursor.T < c.T, means: "the correction"}
	s.line(Pen{Color: widget.Backdrop, Width: 7}, c.From, c.To)
	s.line(pull, c.From, c.To)
	s.dot(c.To, 5, Pen{Color: widget.Teal, Width: 2})
	s.mark(c.To, "pulled to here, by "+w.Dist(c.Distance()), widget.Teal)

	if i := slices.IndexFunc(c.Inputs, func(in explain.Input) bool { return in.Parted }); i >= 0 {
		parted := cmp.Or(c.Inputs[i].Applied, c.Inputs[i].Predicted).Pos
		s.dot(parted, 4, Pen{Color: widget.RayYellow})
		s.mark(parted, partingAt(c, c.Inputs[i]), widget.RayYellow)
	}
	head := func(m *record.Move, format string, c color.NRGBA) {
		if m != nil {
			s.mark(m.Pos, fmt.Sprintf(format, m.Input), c)
		}
	}
	head(predicted, "the client's path, up to input %d", widget.Ink)
	head(applied, "the server's path, up to input %d", widget.ServerRed)
}

func partingAt(c *explain.Correction, in explain.Input) string {
	switch {
	case in.Applied == nil:
		return fmt.Sprintf("input %d was never applied", in.Number)
	case in.Repeat:
		return fmt.Sprintf("input %d was applied again", in.Number)
	case c.Cause == explain.InputLate:
		return fmt.Sprintf("input %d was applied with older controls", in.Number)
	}
	text := fmt.Sprint("they part at input ", in.Number)
	if in.Again {
		text = fmt.Sprint("they part again at input ", in.Number)
	}
	if c.Field != "" {
		text += ": " + c.Field + " differs"
	}
	return text
}

// moves draws one side's path within its present life, and returns its newest move, or nil.
func (s *Stage) moves(all []record.Move, side string, p Pen) (newest *record.Move) {
	var path []geom.Vec
	for i := range all {
		if m := &all[i]; m.Side == side {
			if newest != nil && newest.Life != m.Life {
				path = nil
			}
			path, newest = append(path, m.Pos), m
		}
	}
	s.track(path, p)
	return newest
}
