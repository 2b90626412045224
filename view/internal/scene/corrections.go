package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// pathsOf returns each side's positions after the correction's inputs.
func pathsOf(c *explain.Correction) (predicted, applied []geom.Vec) {
	for _, in := range c.Inputs {
		if in.Predicted != nil && !in.Repeat {
			predicted = append(predicted, in.Predicted.Pos)
		}
		if in.Applied != nil {
			applied = append(applied, in.Applied.Pos)
		}
	}
	return predicted, applied
}

func (w *World) correctionBalls(now *model.Moment) (balls []Ball) {
	c := w.Correction
	predicted, applied := pathsOf(c)
	around := 0.0
	for _, row := range model.BodyOf(now.Drawn(), w.Lanes().Ship) {
		around = max(around, BallOf(row).Radius)
	}
	for _, p := range slices.Concat(predicted, applied, []geom.Vec{c.From, c.To}) {
		balls = append(balls, Ball{p, around})
	}
	return balls
}

func (w *World) drawCorrection(s *Stage) {
	c := w.Correction
	predicted, applied := pathsOf(c)
	s.track(applied, Pen{Color: widget.ServerRed, Width: 2.5})
	s.track(predicted, Pen{Color: widget.Ink, Width: 1})
	s.track([]geom.Vec{c.From, c.To}, Pen{Color: widget.Backdrop, Width: 12}) // it lies on the player
	s.track([]geom.Vec{c.From, c.To}, Pen{Color: widget.Teal, Width: 2.5})
	if c.To.Finite() {
		s.List.Circle(s.At(c.To), 5, 1.5, widget.Teal)
		s.callout(s.At(c.To), nil, "corrected to here, by "+w.Dist(c.Distance()), widget.Teal)
	}
	if i := slices.IndexFunc(c.Inputs, func(in explain.Input) bool { return in.Parted }); i >= 0 {
		s.mark(cmp.Or[*record.Move](c.Inputs[i].Applied, c.Inputs[i].Predicted).Pos, fmt.Sprint("they part at input ", c.Inputs[i].Number), widget.RayYellow)
	}
	if len(predicted) > 0 {
		s.mark(predicted[0], "client's path, as predicted", widget.Ink)
	}
	if len(applied) > 0 {
		s.mark(applied[len(applied)-1], "server's path", widget.ServerRed)
	}
}
