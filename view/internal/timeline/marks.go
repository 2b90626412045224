package timeline

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// A mark takes markRoom. Where marks would overlap, all within crowdRoom become one badge.
const (
	markRoom   = 11
	crowdRoom  = 28
	markHeight = 19
)

// drawIncidentLane marks what a list shows. The selected shot also gets its bracket.
func (t *Timeline) drawIncidentLane(a axis, l *model.List) {
	defer t.List.Clip(a.Rect)()
	upTo := func(x float64) int { return l.ListedAt.UpTo(a.time(x) - 1) }
	for i := upTo(a.X); i < len(l.Listed) && l.ListedAt[i] <= a.start+a.span; {
		x := a.x(l.ListedAt[i])
		area, end := ui.Rect{X: x - markRoom/2.0, Y: a.Y, W: markRoom, H: markHeight}, max(i+1, upTo(x+markRoom))
		if end > i+1 {
			area.W, end = crowdRoom, upTo(x+crowdRoom)
			area.X = max(a.X, min(area.X, a.Right()-area.W))
			if area.X < x-markRoom/2.0 { // it had to move left, so it takes the rest
				area.X, area.W = x-markRoom/2.0, a.Right()-x+markRoom/2.0
			}
		}
		if last := l.Listed[end-1]; a.x(last.T+last.Duration) > area.Right() { // it lasts beyond its mark
			t.List.Fill(ui.Rect{X: area.Right(), Y: a.Y + 7, W: a.x(last.T+last.Duration) - area.Right(), H: 2}, widget.Faded(widget.Violet, 0x90))
		}
		t.drawGroup(a, area, l, l.Listed[i:end])
		i = end
	}
	if l == t.Shots && t.Shot() != nil {
		t.drawBracket(a, a.Y+markHeight+3)
	}
}

// drawGroup draws one mark, or a badge with the number of marks above a bar that is as full as their share of faults.
func (t *Timeline) drawGroup(a axis, area ui.Rect, l *model.List, group []*incident.Incident) {
	pick, faults := t.Selected, 0
	for _, in := range group {
		if in.Fault {
			faults++
		}
	}
	plate := widget.Raised
	if slices.Contains(group, pick) {
		plate = widget.Chosen
	} else {
		pick = group[max(0, slices.IndexFunc(group, model.IsFault))]
	}
	badge := area.Inset(1, 1)
	if len(group) > 1 || plate == widget.Chosen {
		t.List.Fill(badge, plate)
	}
	if len(group) == 1 {
		widget.IncidentMark(&t.List, ui.Pt(area.Center().X, area.Y+8), pick)
	} else {
		share := badge.CutBottom(3)
		t.List.Fill(share, widget.Rule)
		share.W *= float64(faults) / float64(len(group))
		t.List.Fill(share, widget.RayYellow)
		t.LabelCentered(badge, count(len(group)), widget.Small, widget.Ink)
	}
	t.On(widget.Region{Rect: area, Press: func(e ui.Event) func(ui.Point) {
		if e.Shift {
			return t.grabTimeline(a, e)
		}
		t.Select(pick)
		return nil
	}, Tip: func() string {
		tip := model.NameOf(pick) + ": " + pick.Facts.Headline()
		if len(group) == 1 {
			return tip
		}
		return fmt.Sprintf("%d %s, of which %d %s. Zoom in to see each.\n%s", len(group), l.Kind.Names(), faults, l.FaultWord(), tip)
	}})
}

func count(n int) string {
	if n >= 1000 {
		return strconv.Itoa(n/1000) + "k"
	}
	return strconv.Itoa(n)
}
