package timeline

import (
	"time"

	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/ui"
)

// viewport is the stretch of time on show. Its zero value is the whole recording, however that grows.
type viewport struct{ start, span time.Duration }

func (p viewport) within(whole model.Progress) viewport {
	if p.span == 0 {
		return viewport{whole.Start, max(whole.End-whole.Start, minSpan)}
	}
	p.start = max(whole.Start, min(p.start, whole.End-p.span))
	return p
}

func (p *viewport) show(whole model.Progress, from, to time.Duration) {
	if *p = (viewport{from, max(to-from, minSpan)}).within(whole); p.span >= whole.End-whole.Start {
		*p = viewport{}
	}
}

// zoom keeps a time where it is on the screen.
func (p *viewport) zoom(whole model.Progress, at time.Duration, factor float64) {
	now := p.within(whole)
	factor = max(factor, float64(minSpan)/float64(now.span))
	from := at - time.Duration(float64(at-now.start)*factor)
	p.show(whole, from, from+time.Duration(float64(now.span)*factor))
}

// pan moves by a share of the span.
func (p *viewport) pan(whole model.Progress, share float64) {
	now := p.within(whole)
	from := now.start + time.Duration(float64(now.span)*share)
	p.show(whole, from, from+now.span)
}

func (p *viewport) reveal(t time.Duration) {
	if p.span > 0 && (t < p.start || t > p.start+p.span) {
		p.start = t - p.span/2
	}
}

// axis maps a viewport to a rectangle.
type axis struct {
	viewport
	ui.Rect
}

func (a axis) x(t time.Duration) float64 { return a.X + float64(t-a.start)/float64(a.span)*a.W }

func (a axis) time(x float64) time.Duration {
	return a.start + time.Duration((x-a.X)/a.W*float64(a.span))
}

// between returns the part of the rectangle from one time to another.
func (a axis) between(from, to time.Duration) ui.Rect {
	return a.Intersect(ui.Rect{X: a.x(from), Y: a.Y, W: max(1, a.x(to)-a.x(from)), H: a.H})
}
