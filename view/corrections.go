package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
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

func (w *worldView) correctionBalls(now *scene) (balls []ball) {
	c := w.correction
	predicted, applied := pathsOf(c)
	around := 0.0
	for _, row := range bodyOf(now.drawn(), w.lanes().ship) {
		around = max(around, ballOf(row).radius)
	}
	for _, p := range slices.Concat(predicted, applied, []geom.Vec{c.From, c.To}) {
		balls = append(balls, ball{p, around})
	}
	return balls
}

func (w *worldView) drawCorrection(s *stage) {
	c := w.correction
	predicted, applied := pathsOf(c)
	s.track(applied, pen{color: serverRed, width: 2.5})
	s.track(predicted, pen{color: ink, width: 1})
	s.track([]geom.Vec{c.From, c.To}, pen{color: backdrop, width: 12}) // it lies on the player
	s.track([]geom.Vec{c.From, c.To}, pen{color: teal, width: 2.5})
	if c.To.Finite() {
		s.list.Circle(s.at(c.To), 5, 1.5, teal)
		s.callout(s.at(c.To), nil, "corrected to here, by "+w.dist(c.Distance()), teal)
	}
	if i := slices.IndexFunc(c.Inputs, func(in explain.Input) bool { return in.Parted }); i >= 0 {
		s.mark(cmp.Or[*record.Move](c.Inputs[i].Applied, c.Inputs[i].Predicted).Pos, fmt.Sprint("they part at input ", c.Inputs[i].Number), rayYellow)
	}
	if len(predicted) > 0 {
		s.mark(predicted[0], "client's path, as predicted", ink)
	}
	if len(applied) > 0 {
		s.mark(applied[len(applied)-1], "server's path", serverRed)
	}
}
