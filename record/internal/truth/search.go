package truth

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/world"
)

const (
	// SearchTicks is how far from a tick to look for a matching pose.
	SearchTicks = 90
	// SameTick is how far two ticks may differ through rounding alone.
	SameTick = 0.01
)

// passes collects the best match of each stretch of ticks that stays within reach. A target that
// paces to and fro passes one place many times, and any of those may be the tick that a game used.
type passes struct {
	near, reach float64
	best, least float64 // of the pass so far: its best tick, and the distance there
	offsets     []float64
}

func (p *passes) add(tick, distance float64) {
	if !(distance <= p.reach) {
		p.end()
		return
	}
	nearer := math.Abs(tick-p.near) < math.Abs(p.best-p.near)
	if distance < p.least || distance == p.least && nearer {
		p.best, p.least = tick, distance
	}
}

func (p *passes) end() {
	if p.least <= p.reach {
		p.offsets = append(p.offsets, p.best-p.near)
	}
	p.least = math.Inf(1)
}

func (p *passes) nearestFirst() []float64 {
	p.end()
	slices.SortFunc(p.offsets, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	return p.offsets
}

// searchReach is SearchTicks, in the numbers of this game.
func (h *History) searchReach() float64 { return float64(SearchTicks * max(1, h.UsualTick)) }

// Visits returns the ticks at which a body's root passed within reach of pos, as offsets from near, the nearest first.
func (h *History) Visits(id record.ID, pos geom.Vec, near, reach float64) []float64 {
	found := passes{near: near, reach: reach, least: math.Inf(1)}
	exactly := float64(reach * world.Rounding)
	hint := 0
	for i, end := max(1, h.after(near-h.searchReach())), h.after(near+h.searchReach()); i < end; i++ {
		from, to := h.entries[i-1], h.entries[i]
		a, b := from.FindFrom(id, &hint), to.FindFrom(id, &hint)
		if a == nil || b == nil || a.Life != b.Life {
			found.end()
			continue
		}
		if to.afterBreak { // each end stands alone
			found.add(from.tick, a.Pos.Dist(pos))
			found.end()
			continue
		}
		path, f := b.Pos.Sub(a.Pos), 0.0
		if length2 := path.Dot(path); length2 > 0 {
			f = max(0, min(1, pos.Sub(a.Pos).Dot(path)/length2))
		}
		tick := from.tick + float64(f*(to.tick-from.tick))
		distance := a.Pos.Lerp(b.Pos, f).Dist(pos)
		if distance <= exactly && found.least <= exactly && tick-found.best > SameTick && path != (geom.Vec{}) {
			found.end() // a second exact visit, on the way back from a turn
		}
		found.add(tick, distance)
	}
	return found.nearestFirst()
}

// Postures is Visits for animation: the whole ticks at which the parts stood about their root as a body's do.
// An animation loops, so it looks only within some ticks of near.
func (h *History) Postures(body *world.Body, near, within, reach float64) []float64 {
	found := passes{near: near, reach: reach, least: math.Inf(1)}
	within = min(math.Abs(within), h.searchReach())
	hint := 0
	for _, e := range h.entries[h.after(near-within):h.after(near+within)] {
		gap := math.Inf(1)
		if then := e.FindFrom(body.ID, &hint); then != nil {
			gap = world.PostureGap(body, then, reach)
		}
		found.add(e.tick, gap)
	}
	return found.nearestFirst()
}

// IsTickless reports whether a game stamps times, such as milliseconds, and writes a tick event only when it has a new state.
func IsTickless(tickRate float64) bool { return tickRate >= 500 }

// UsualTick returns how many of a game's ticks are as long as one of a usual game's. That is 1, unless the game IsTickless.
// Every window and threshold that is given in ticks is multiplied by it.
func UsualTick(tickRate float64) float64 {
	if IsTickless(tickRate) {
		return tickRate / 60
	}
	return 1
}
