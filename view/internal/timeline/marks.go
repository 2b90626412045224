package timeline

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/record/explain"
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

// marks is a lane of shots or of corrections.
type marks[T comparable] struct {
	items    []T
	timeOf   func(i int) time.Duration // rising
	selected T
	// bad is a dispute, or a correction that the game could have avoided.
	bad           func(T) bool
	nouns, badAre string
	shape         func(at ui.Point, item T)
	tip           func(T) string
	choose        func(T)
}

func (m marks[T]) draw(t *Timeline, a axis) {
	upTo := func(x float64) int {
		end := a.time(x)
		return sort.Search(len(m.items), func(i int) bool { return m.timeOf(i) >= end })
	}
	for i := upTo(a.X); i < len(m.items) && m.timeOf(i) <= a.start+a.span; {
		x := a.x(m.timeOf(i))
		area, end := ui.Rect{X: x - markRoom/2.0, Y: a.Y, W: markRoom, H: markHeight}, max(i+1, upTo(x+markRoom))
		if end > i+1 {
			area.W, end = crowdRoom, upTo(x+crowdRoom)
			area.X = max(a.X, min(area.X, a.Right()-area.W))
			if area.X < x-markRoom/2.0 { // it had to move left, so it takes the rest
				area.X, area.W = x-markRoom/2.0, a.Right()-x+markRoom/2.0
			}
		}
		m.drawGroup(t, a, area, m.items[i:end])
		i = end
	}
}

// drawGroup draws one mark, or a badge with the number of marks above a bar that is as full as their share of bad ones.
func (m marks[T]) drawGroup(t *Timeline, a axis, area ui.Rect, group []T) {
	pick, bad := m.selected, 0
	for _, item := range group {
		if m.bad(item) {
			bad++
		}
	}
	plate := widget.Raised
	if slices.Contains(group, pick) {
		plate = widget.Chosen
	} else {
		pick = group[max(0, slices.IndexFunc(group, m.bad))]
	}
	badge := area.Inset(1, 1)
	if len(group) > 1 || plate == widget.Chosen {
		t.List.Fill(badge, plate)
	}
	if len(group) == 1 {
		m.shape(ui.Pt(area.Center().X, area.Y+8), pick)
	} else {
		share := badge.CutBottom(3)
		t.List.Fill(share, widget.Rule)
		share.W *= float64(bad) / float64(len(group))
		t.List.Fill(share, widget.RayYellow)
		t.LabelCentered(badge, count(len(group)), tiny, widget.Ink)
	}
	t.On(widget.Region{Rect: area, Press: func(e ui.Event) func(ui.Point) {
		if e.Shift {
			return t.grabTimeline(a, e)
		}
		m.choose(pick)
		return nil
	}, Tip: func() string {
		if len(group) == 1 {
			return m.tip(pick)
		}
		return fmt.Sprintf("%d %s, of which %d %s. Zoom in to see each.\n%s", len(group), m.nouns, bad, m.badAre, m.tip(pick))
	}})
}

func count(n int) string {
	if n >= 1000 {
		return strconv.Itoa(n/1000) + "k"
	}
	return strconv.Itoa(n)
}

func (t *Timeline) drawShotLane(a axis, _ ui.Rect) {
	defer t.List.Clip(a.Rect)()
	marks[*explain.Shot]{
		items: t.Listed, timeOf: func(i int) time.Duration { return t.ListedAt[i] }, selected: t.Selected,
		bad: model.Disputed, nouns: "shots", badAre: "disputed", choose: t.SelectShot,
		shape: func(at ui.Point, s *explain.Shot) {
			widget.VerdictMark(&t.List, at, s.Verdict)
			if model.Disputed(s) {
				widget.DisputeMark(&t.List, at)
			}
		},
		tip: func(s *explain.Shot) string { return fmt.Sprintf("#%v: %s", s.Number(), s.Headline()) },
	}.draw(t, a)
	if t.Selected != nil {
		t.drawBracket(a, a.Y+markHeight+3)
	}
}

func (t *Timeline) drawCorrectionLane(a axis, _ ui.Rect) {
	defer t.List.Clip(a.Rect)()
	marks[*explain.Correction]{
		items: t.ListedCorrections, timeOf: func(i int) time.Duration { return t.ListedCorrections[i].T }, selected: t.Correction,
		bad: (*explain.Correction).Fault, nouns: "corrections", badAre: "avoidable", choose: t.SelectCorrection,
		shape: func(at ui.Point, c *explain.Correction) { widget.CorrectionMark(&t.List, at, c.Fault()) },
		tip:   func(c *explain.Correction) string { return fmt.Sprintf("input %d: %s", c.Input, c.Headline()) },
	}.draw(t, a)
}
