package timeline

import (
	"fmt"
	"math"
	"strconv"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// barWidth is the room of a rollback's bar, with its gap. Of those that share one place, the deepest is drawn.
const barWidth = 3

func depthOf(in *incident.Incident) int { return in.Facts.(*explain.Rollback).Depth }

// rollbackLanes returns one for each peer that is listed. All have one scale.
func (t *Timeline) rollbackLanes(l *model.List) (lanes []lane) {
	peers := t.Index.Peers()
	if !t.Filter.AllClients() {
		peers = []record.ID{t.Client}
	}
	height := 24.0
	if len(peers) > 3 {
		height = 14
	}
	for _, id := range peers {
		lanes = append(lanes, lane{model.Cut(id.String(), 10), height, func(a axis, label ui.Rect) { t.drawRollbackLane(a, label, l, id) }})
	}
	return lanes
}

// bar is the rollbacks of one peer at one place.
type bar struct {
	x     float64
	shown *incident.Incident // the selected one, or else the deepest
	count int
}

// barsOf returns those of the stretch on show, and the depth of the deepest rollback of any peer there.
func (t *Timeline) barsOf(a axis, l *model.List, peer record.ID) (bars []bar, deepest int) {
	for _, in := range l.Listed[l.ListedAt.UpTo(a.start-1):l.ListedAt.UpTo(a.start+a.span)] {
		deepest = max(deepest, depthOf(in))
		if in.Client != peer {
			continue
		}
		x := math.Floor(a.x(in.T))
		if len(bars) == 0 || x >= model.Last(bars).x+barWidth {
			bars = append(bars, bar{x: x, shown: in})
		}
		b := model.Last(bars)
		b.count++
		if in == t.Selected || b.shown != t.Selected && depthOf(in) > depthOf(b.shown) {
			b.shown = in
		}
	}
	return bars, deepest
}

// drawRollbackLane draws a bar for each rollback, as high as it was deep, with that number where there is room.
func (t *Timeline) drawRollbackLane(a axis, label ui.Rect, l *model.List, peer record.ID) {
	bars, deepest := t.barsOf(a, l, peer)
	if scale := fmt.Sprint("depth 0–", deepest); deepest > 0 && widget.Small.Width(scale) <= label.W {
		t.LabelRight(label, scale, widget.Small, widget.Dim)
	}
	defer t.List.Clip(a.Rect)()
	for i, b := range bars {
		depth, ink := depthOf(b.shown), widget.Teal
		if b.shown == t.Selected {
			ink = widget.Ink
			t.List.Fill(ui.Rect{X: b.x - 4, Y: a.Y, W: 8, H: a.H}, widget.Chosen)
		}
		height := max(2, float64((a.H-2)*float64(depth))/float64(deepest))
		t.List.Fill(ui.Rect{X: b.x - 1, Y: a.Bottom() - height, W: barWidth - 1, H: height}, ink)
		next := a.Right()
		if i+1 < len(bars) {
			next = bars[i+1].x
		}
		if number := strconv.Itoa(depth); next-b.x > widget.Small.Width(number)+9 {
			t.List.Text(b.x+4, a.Center().Y, number, widget.Small, widget.Dim)
		}
		t.On(widget.Region{Rect: ui.Rect{X: b.x - 3, Y: a.Y, W: 7, H: a.H}, Tip: b.tip, Press: func(e ui.Event) func(ui.Point) {
			if e.Shift {
				return t.grabTimeline(a, e)
			}
			t.Select(b.shown)
			return nil
		}})
	}
}

func (b bar) tip() string {
	tip := fmt.Sprintf("Rollback to tick %s, of depth %d. %s", b.shown.Number, depthOf(b.shown), b.shown.Explanation)
	if b.count > 1 {
		return fmt.Sprintf("%d rollbacks. Zoom in to see each.\n%s", b.count, tip)
	}
	return tip
}
