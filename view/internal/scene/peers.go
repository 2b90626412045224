package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// This file draws a rollback game: the peers' screens, or the sides of a desync or a rollback, in panes that are framed alike.

const (
	peerHeadHeight = 20
	mostFootLines  = 6
	// mostNamed is how many entities a pane may have for each to get a label.
	mostNamed = 6
)

var (
	differsPen   = Pen{Color: widget.RayYellow, Width: 2, means: "differs between the sides"}
	elsewherePen = Pen{Color: widget.Ink, Width: 1, dashed: true, means: "where the other side has it"}
)

// drawPeers draws a pane for each of the model's Screens, and one caption under them all.
func (w *World) drawPeers(r ui.Rect, now *model.Moment) {
	screens := w.Screens(now)
	if len(screens) == 0 {
		return
	}
	feet := w.feetOf(screens)
	if w.AtSides() && !slices.ContainsFunc(screens, func(s model.Screen) bool { return len(s.Entities) > 0 }) {
		w.drawValuesOnly(r, screens, feet)
		return
	}
	strip := w.cutCaption(&r, w.captionOf(new(w.aimAtPeer(&screens[0], r, now))))
	cells := grid(r, len(screens))
	lines := 0 // the same for all, so that their pictures are of one size
	for _, foot := range feet {
		lines = max(lines, min(len(foot), max(1, int(cells[0].H/4/widget.LineHeight(widget.Normal)))))
	}
	var first vantage
	for i, cell := range cells {
		w.List.Fill(cell.CutRight(1), widget.Rule)
		w.drawPeersHead(cell.CutTop(peerHeadHeight), &screens[i])
		w.drawFoot(&cell, feet[i], lines)
		v := w.aimAtPeer(&screens[i], cell, now)
		if i == 0 {
			first, w.camera.lens = v, v.Lens
		}
		w.drawPeersPane(&v, i, screens, now)
	}
	w.drawCaption(strip, w.captionOf(&first))
}

// drawValuesOnly is for sides that have no entities, whose differing fields then take the whole pane.
func (w *World) drawValuesOnly(r ui.Rect, sides []model.Screen, feet [][]footLine) {
	for i, cell := range grid(r, len(sides)) {
		w.List.Fill(cell.CutRight(1), widget.Rule)
		w.drawPeersHead(cell.CutTop(peerHeadHeight), &sides[i])
		w.drawFootLines(cell.Inset(6, 6), feet[i])
	}
}

// grid cuts r into some cells, with the number of columns that leaves the most room for a wide picture in each.
func grid(r ui.Rect, count int) (cells []ui.Rect) {
	var columns int
	var size ui.Point
	best := math.Inf(-1)
	for across := 1; across <= count; across++ {
		cell := ui.Pt(r.W/float64(across), r.H/float64((count+across-1)/across))
		if room := min(cell.X, 1.6*(cell.Y-2*peerHeadHeight)); room > best {
			columns, size, best = across, cell, room
		}
	}
	for i := range count {
		x := r.X + float64(float64(i%columns)*size.X)
		y := r.Y + float64(float64(i/columns)*size.Y)
		cells = append(cells, ui.Rect{X: x, Y: y, W: size.X, H: size.Y})
	}
	return cells
}

func (w *World) aimAtPeer(screen *model.Screen, r ui.Rect, now *model.Moment) vantage {
	if !w.Projection().perspective() {
		return w.lookAlong(r, now, min(r.W, r.H)/8)
	}
	if seat := recordedSeat(screen.Frame, record.ID{}); w.Projection() == Eye && seat.sight.Valid() {
		seat.caption = "Each peer's own camera"
		return w.lookFrom(seat, r, now)
	}
	return w.orbiting(r, now)
}

func (w *World) drawPeersHead(r ui.Rect, screen *model.Screen) {
	w.List.Fill(r, widget.Raised)
	r = r.Inset(6, 0)
	r.CutLeft(w.Label(r, screen.Title, widget.Bold, widget.Ink) + 8)
	if widget.Small.Width(screen.Moment) <= r.W {
		w.Label(r, screen.Moment, widget.Small, widget.Dim)
	}
	w.On(widget.Region{Rect: r, Tip: func() string { return screen.Title + ": " + screen.Moment }})
}

// footLine is a name and its value on one side.
type footLine struct {
	name, value string
	stands      bool // out, since it is what differs
}

// feetOf returns what to say under each of the sides of an incident. It is nothing for the peers' screens.
func (w *World) feetOf(screens []model.Screen) [][]footLine {
	feet := make([][]footLine, len(screens))
	add := func(name string, values ...string) {
		for i, json := range values {
			sharing := len(values) - len(slices.DeleteFunc(slices.Clone(values), func(other string) bool { return other == json }))
			feet[i] = append(feet[i], footLine{model.Cut(name, 40), model.ValueText(json), 2*sharing <= len(values)})
		}
	}
	switch r := w.Rollback(); {
	case !w.AtSides():
	case r == nil:
		states := model.States{Sides: screens, Marked: true, Desync: w.Desync()}
		for _, f := range states.Root().Differences(mostFootLines) {
			add(f.Path, f.Values...)
		}
	default:
		if len(r.Guesses) > 0 {
			g := r.Guesses[0]
			add(fmt.Sprintf("%s's input at tick %d", g.Player, g.Tick), g.Guessed, g.Real)
			feet[0][0].value += " (guessed)"
		}
		for _, c := range r.Changes[:min(len(r.Changes), mostFootLines)] {
			add(c.Field, c.Drawn, c.Became)
		}
	}
	return feet
}

// drawFoot cuts some lines off the bottom of a pane.
func (w *World) drawFoot(pane *ui.Rect, foot []footLine, lines int) {
	if lines == 0 {
		return
	}
	r := pane.CutBottom(float64(float64(lines)*widget.LineHeight(widget.Normal)) + 4)
	w.List.Fill(r, widget.Panel)
	w.drawFootLines(r.Inset(6, 2), foot)
}

// drawFootLines draws as many as fit. The value has the first claim on each.
func (w *World) drawFootLines(r ui.Rect, foot []footLine) {
	for _, line := range foot {
		if r.H < widget.Normal.Size {
			return
		}
		row, sign, ink := r.CutTop(widget.LineHeight(widget.Normal)), "", widget.Dim
		if line.stands {
			sign, ink = "≠ ", widget.RayYellow
		}
		name := row
		name.W = max(row.W/3, row.W-widget.Bold.Width(line.value)-8)
		row.CutLeft(w.Label(name, sign+line.name+":", widget.Normal, ink) + 6)
		w.Label(row, line.value, widget.Bold, ink)
	}
}

func (w *World) drawPeersPane(v *vantage, index int, screens []model.Screen, now *model.Moment) {
	if v.Rect.Empty() {
		return
	}
	defer w.List.Clip(v.Rect)()
	rows := screens[index].Entities
	if len(rows) == 0 {
		w.LabelCentered(v.Rect, "No entities are recorded here.", widget.Small, widget.Dim)
		return
	}
	s := w.stage(v, index, now)
	s.legend.note(Pen{Color: DrawnPen.Color, means: "an entity"}, bodyIcon)
	s.Drawn(rows)
	for _, hitbox := range model.BodyOf(rows, w.Inspected) {
		s.Entity(hitbox, Pen{Color: widget.Ink, Width: 3})
	}
	var differing []*record.Entity
	if w.AtSides() {
		differing = s.markDifferences(rows, screens)
	}
	if v.Rect.H > 70 {
		s.nameEntities(rows, differing)
	}
	s.close()
}

// markDifferences outlines each hitbox that another side has otherwise, and returns those.
func (s *Stage) markDifferences(rows []record.Entity, sides []model.Screen) (differing []*record.Entity) {
	model.Hitboxes(rows, func(e, _ *record.Entity) {
		if other, differs := otherwise(e, sides); differs {
			if other != nil && other.Pos != e.Pos {
				s.Entity(other, elsewherePen)
			}
			s.Entity(e, differsPen)
			differing = append(differing, e)
		}
	})
	return differing
}

// otherwise returns a hitbox as the first side that differs in it has it, which is nil if that side lacks it.
func otherwise(e *record.Entity, sides []model.Screen) (other *record.Entity, differs bool) {
	for _, side := range sides {
		i := slices.IndexFunc(side.Entities, func(twin record.Entity) bool { return twin.ID == e.ID && twin.Part() == e.Part() })
		switch {
		case len(side.Entities) == 0: // it records none
		case i < 0:
			return nil, true
		case !samePose(e, &side.Entities[i]):
			return &side.Entities[i], true
		}
	}
	return nil, false
}

// samePose leaves out what is meant to differ between peers, such as which entity is the player's own.
func samePose(a, b *record.Entity) bool {
	sameShape := a.Radius == b.Radius && a.Box == b.Box && a.Capsule == b.Capsule
	return sameShape && a.Kind == b.Kind && a.Pos == b.Pos && a.Angle == b.Angle && a.Quat == b.Quat
}

// nameEntities labels the first few that differ and, in a picture of few entities, the others too.
func (s *Stage) nameEntities(rows []record.Entity, differing []*record.Entity) {
	var named []record.ID
	for i := 0; i < len(rows) && len(rows) <= mostNamed; i++ {
		s.noteOutline(&rows[i])
	}
	name := func(e *record.Entity, pen Pen) {
		if len(named) < mostNamed && !slices.Contains(named, e.ID) {
			named = append(named, e.ID)
			s.name(e, explain.Name(cmp.Or(record.Find(rows, e.ID), e)), pen.Color)
		}
	}
	for _, e := range differing {
		name(e, differsPen)
	}
	for i := 0; i < len(rows) && len(rows) <= mostNamed; i++ {
		name(&rows[i], Pen{Color: widget.Dim})
	}
}

// sidesBalls frames what differs between the sides of the selected desync or rollback, with some room around it.
// If nothing drawn differs, it frames every entity. It is nil once the cursor has left the incident.
func (w *World) sidesBalls() []Ball {
	if !w.AtSides() {
		return nil
	}
	var all, differing []Ball
	sides := w.Screens(nil)
	for _, side := range sides {
		model.Hitboxes(side.Entities, func(e, _ *record.Entity) {
			all = append(all, BallOf(e))
			if _, differs := otherwise(e, sides); differs {
				differing = append(differing, Ball{e.Pos, BallOf(e).Radius + w.Index.Size()/4})
			}
		})
	}
	if differing == nil {
		return all
	}
	return differing
}
