package view

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

const correctionLaneHeight = 17

// Corrections returns the corrections as of the last Update.
func (v *Viewer) Corrections() []*explain.Correction { return v.index.corrections }

// SelectCorrection shows one of Corrections, at its time.
func (v *Viewer) SelectCorrection(c *explain.Correction) {
	v.touched = true
	v.selectCorrection(c)
}

func (v *Viewer) selectCorrection(c *explain.Correction) {
	v.setClient(c.Client)
	v.selected, v.correction, v.split, v.playback.playing = nil, c, false, false
	v.sidebar.tab, v.sidebar.whyScroll, v.sidebar.reveal = correctionsTab, 0, true
	v.moveTo(cursor{t: c.T})
}

// findCorrection returns the newest diagnosis of a correction, which may be nil.
func (v *Viewer) findCorrection(old *explain.Correction) *explain.Correction {
	for _, c := range v.index.corrections {
		if old != nil && c.Client == old.Client && c.T == old.T && c.Input == old.Input {
			return c
		}
	}
	return old
}

func (v *Viewer) stepCorrections(direction int) {
	all := v.listedCorrections
	i := slices.Index(all, v.correction)
	if i < 0 {
		i = sort.Search(len(all), func(i int) bool { return all[i].T >= v.cursor.t }) - max(direction, 0)
	}
	if i += direction; i < 0 || i >= len(all) {
		v.Say("No "+map[int]string{1: "later", -1: "earlier"}[direction]+" correction in the list.", false)
		return
	}
	v.selectCorrection(all[i])
}

// correctionMark is a chevron that points back. It is underlined, like a dispute, if the game could have avoided it.
func correctionMark(l *ui.List, at ui.Point, fault bool) {
	l.Line(2, teal, at.Add(ui.Pt(2, -4)), at.Add(ui.Pt(-2, 0)), at.Add(ui.Pt(2, 4)))
	if fault {
		disputeMark(l, at)
	}
}

func causeColor(c *explain.Correction) color.NRGBA {
	if c.Fault() {
		return rayYellow
	}
	return dim
}

func (v *Viewer) drawCorrectionList(r ui.Rect) {
	all := v.listedCorrections
	if len(all) == 0 {
		v.labelCentered(r, "This client has no corrections.", normal, dim)
		return
	}
	if i := slices.Index(all, v.correction); i >= 0 {
		v.sidebar.show(float64(i)*rowHeight, float64(i+1)*rowHeight, r.H)
	}
	v.scrolled(r, &v.sidebar.scroll, func(rows *ui.Rect) {
		first := max(0, min(int((r.Y-rows.Y)/rowHeight), len(all)))
		end := min(first+int(r.H/rowHeight)+2, len(all))
		rows.CutTop(float64(first) * rowHeight)
		for _, c := range all[first:end] {
			row := rows.CutTop(rowHeight)
			v.highlight(row, c == v.correction)
			v.onClick(row, "", func() { v.selectCorrection(c) })
			correctionMark(&v.list, row.CutLeft(28).Center().Add(ui.Pt(2, -1)), c.Fault())
			name := fmt.Sprint("input ", c.Input)
			if v.filter.everyone {
				name = fmt.Sprint(c.Client, ": ", c.Input)
			}
			v.label(row.CutLeft(100), name, normal, ink)
			clock := explain.Clock(c.T)
			v.label(row.CutLeft(max(68, normal.Width(clock)+10)), clock, normal, dim)
			v.label(row.CutLeft(80), v.dist(c.Distance()), normal, ink)
			v.label(row, string(c.Cause), normal, causeColor(c))
		}
		rows.CutTop(float64(len(all)-end) * rowHeight)
	})
}

func (v *Viewer) drawCorrectionLane(a axis, _ ui.Rect) {
	defer v.list.Clip(a.Rect)()
	from := func(all []*explain.Correction, t time.Duration) int {
		return sort.Search(len(all), func(i int) bool { return all[i].T >= t })
	}
	for rest := v.listedCorrections[from(v.listedCorrections, a.start):]; len(rest) > 0 && rest[0].T <= a.start+a.span; {
		at := ui.Pt(a.x(rest[0].T), a.Y+7)
		here, pick := rest[:max(1, from(rest, a.time(at.X+markRoom)))], v.correction
		rest = rest[len(here):]
		area := ui.Rect{X: at.X - markRoom/2.0, Y: a.Y, W: markRoom, H: a.H}
		if slices.Contains(here, pick) {
			v.list.Fill(area, chosen)
		} else {
			pick = here[max(0, slices.IndexFunc(here, (*explain.Correction).Fault))]
		}
		correctionMark(&v.list, at, pick.Fault())
		v.on(region{Rect: area, tip: func() string {
			text := fmt.Sprintf("input %d: %s\n%s", pick.Input, pick.Cause, pick.Explanation)
			if len(here) > 1 {
				text += fmt.Sprintf("\nand %d more here: zoom in to see them", len(here)-1)
			}
			return text
		}, press: func(ui.Event) func(ui.Point) {
			v.selectCorrection(pick)
			return nil
		}})
	}
}

// drawWhyCorrected explains the selected correction.
func (v *Viewer) drawWhyCorrected(r *ui.Rect, c *explain.Correction) {
	head := r.CutTop(24)
	head.CutLeft(v.label(head, fmt.Sprintf("Why corrected at %d:", c.Input), large, teal) + 10)
	v.label(head, string(c.Cause), bold, causeColor(c))
	v.paragraph(r, c.Explanation, normal, ink)
	r.CutTop(6)
	v.paragraph(r, c.Advice(), small, accent)
	r.CutTop(6)
	rows := c.Table()
	var widths [3]float64
	for _, cells := range rows {
		for column := range widths {
			widths[column] = max(widths[column], small.Width(cells[column])+10)
		}
	}
	for i, cells := range rows {
		row, color := r.CutTop(lineHeight(small)), dim
		if i > 0 && c.Inputs[i-1].Parted {
			v.list.Fill(row, raised)
			color = rayYellow
		} else if i > 0 {
			color = ink
		}
		for column, width := range widths {
			v.label(row.CutLeft(width), cells[column], small, color)
		}
		if cells[4] != "" {
			v.paragraph(r, cells[4], small, color)
		}
	}
	r.CutTop(6)
}

// correctionOnShow reports whether the cursor is near enough to the selected correction to draw it.
func (v *Viewer) correctionOnShow() bool {
	return v.correction != nil && (v.cursor.t-v.correction.T).Abs() <= time.Second
}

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

func (v *Viewer) correctionBalls(now *scene) (balls []ball) {
	c := v.correction
	predicted, applied := pathsOf(c)
	around := 0.0
	for _, row := range bodyOf(now.drawn(), v.lanes().ship) {
		around = max(around, ballOf(row).radius)
	}
	for _, p := range slices.Concat(predicted, applied, []geom.Vec{c.From, c.To}) {
		balls = append(balls, ball{p, around})
	}
	return balls
}

func (v *Viewer) drawCorrection(s *stage) {
	c := v.correction
	predicted, applied := pathsOf(c)
	s.track(applied, pen{color: serverRed, width: 2.5})
	s.track(predicted, pen{color: ink, width: 1})
	s.track([]geom.Vec{c.From, c.To}, pen{color: backdrop, width: 12}) // it lies on the player
	s.track([]geom.Vec{c.From, c.To}, pen{color: teal, width: 2.5})
	if c.To.Finite() {
		s.list.Circle(s.at(c.To), 5, 1.5, teal)
		s.callout(s.at(c.To), nil, "corrected to here, by "+v.dist(c.Distance()), teal)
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
