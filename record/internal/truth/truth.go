// Package truth holds the server's recent ticks, for the diagnosis of shots and of corrections.
package truth

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// How much of the server's past is held. It bounds memory on any length of recording.
const (
	Ticks       = 512
	maxEntities = 1 << 18
	SearchTicks = 90 // how far from a tick to look for a matching pose
)

// History is the server's recent ticks, in order.
type History struct {
	ticks    []*tickEntry
	entities int
	spare    *tickEntry
	broken   bool // events were lost after the last tick
}

type tickEntry struct {
	tick     float64
	entities []record.Entity
	afterGap bool
}

func (h *History) Add(e *record.Tick) {
	tick := float64(e.Tick)
	if tick < h.Newest()-Ticks { // a new map, not a late line
		h.ticks, h.entities = nil, 0
	}
	entry := cmp.Or(h.spare, new(tickEntry))
	*entry = tickEntry{tick, append(entry.entities[:0], e.Entities...), h.broken}
	h.ticks = slices.Insert(h.ticks, h.after(tick), entry)
	h.entities += len(e.Entities)
	h.spare, h.broken = nil, false
	for len(h.ticks) > Ticks || h.entities > maxEntities {
		h.spare, h.ticks = h.ticks[0], h.ticks[1:]
		h.entities -= len(h.spare.entities)
	}
}

func (h *History) Newest() float64 {
	if len(h.ticks) == 0 {
		return math.Inf(-1)
	}
	return h.ticks[len(h.ticks)-1].tick
}

// after returns the index of the first entry later than tick.
func (h *History) after(tick float64) int {
	return sort.Search(len(h.ticks), func(i int) bool { return h.ticks[i].tick > tick })
}

// Moment is the truth at a fractional tick.
type Moment struct {
	before, after *tickEntry // before is nil if it is not known; after is nil at a recorded tick
	fraction      float64
	hint          int // where the last entity was found
}

func (h *History) At(tick float64) Moment {
	i := h.after(tick)
	switch {
	case i > 0 && h.ticks[i-1].tick == tick:
		return Moment{before: h.ticks[i-1]}
	case i == 0 || i == len(h.ticks) || h.ticks[i].afterGap:
		return Moment{}
	}
	a, b := h.ticks[i-1], h.ticks[i]
	return Moment{before: a, after: b, fraction: (tick - a.tick) / (b.tick - a.tick)}
}

func (m *Moment) Known() bool { return m.before != nil }

// Around returns an entity's poses on both sides of the moment. b is a unless there are two.
func (m *Moment) Around(id record.ID) (a, b *record.Entity) {
	if m.before == nil {
		return nil, nil
	}
	if a = findFrom(m.before.entities, id, &m.hint); a != nil && m.after != nil {
		b = findFrom(m.after.entities, id, &m.hint)
	}
	return a, cmp.Or(b, a)
}

// findFrom searches from *hint round, since lists mostly keep their order.
func findFrom(entities []record.Entity, id record.ID, hint *int) *record.Entity {
	i := *hint
	for range entities {
		if i >= len(entities) {
			i = 0
		}
		if entities[i].ID == id {
			*hint = i
			return &entities[i]
		}
		i++
	}
	return nil
}

func (m *Moment) Pos(id record.ID) (pos geom.Vec, life record.Opt[int64], ok bool) {
	a, b := m.Around(id)
	switch {
	case a == nil:
		return pos, life, false
	case a == b || a.Life != b.Life:
		return a.Pos, a.Life, a.Pos.Finite()
	}
	pos = a.Pos.Lerp(b.Pos, m.fraction)
	return pos, a.Life, pos.Finite()
}

// Entities returns the whole world at the moment. The caller must not change it.
func (m *Moment) Entities() []record.Entity {
	if m.after == nil {
		return m.before.entities
	}
	all := make([]record.Entity, len(m.before.entities))
	for i := range all {
		a, b := m.Around(m.before.entities[i].ID)
		all[i] = a.Blend(b, m.fraction)
	}
	return all
}

// Visits returns the ticks at which an entity passed within reach of pos, as
// offsets from near, the nearest first.
func (h *History) Visits(id record.ID, pos geom.Vec, near, reach float64) []float64 {
	var offsets []float64
	hint, best, least := 0, 0.0, math.Inf(1)
	endPass := func() {
		if least <= reach {
			offsets = append(offsets, best-near)
		}
		least = math.Inf(1)
	}
	for i := max(1, h.after(near-SearchTicks)); i < h.after(near+SearchTicks); i++ {
		from, to := h.ticks[i-1], h.ticks[i]
		a, b := findFrom(from.entities, id, &hint), findFrom(to.entities, id, &hint)
		if a == nil || b == nil || a.Life != b.Life || to.afterGap {
			endPass()
			continue
		}
		path, f := b.Pos.Sub(a.Pos), 0.0
		if length2 := path.Dot(path); length2 > 0 {
			f = max(0, min(1, pos.Sub(a.Pos).Dot(path)/length2))
		}
		tick, dist := from.tick+float64(f*(to.tick-from.tick)), a.Pos.Lerp(b.Pos, f).Dist(pos)
		if !(dist <= reach) || dist <= reach*1e-3 && least <= reach*1e-3 && tick-best > 0.01 && path != (geom.Vec{}) {
			endPass() // out of reach, or a second exact visit, on the way back from a turn
		}
		if dist < least || dist == least && math.Abs(tick-near) < math.Abs(best-near) {
			best, least = tick, dist
		}
	}
	endPass()
	slices.SortFunc(offsets, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	return offsets
}

// Break says that events were lost after the last tick.
func (h *History) Break() { h.broken = true }

// Oldest returns the first tick held, or -Inf.
func (h *History) Oldest() float64 {
	if len(h.ticks) == 0 {
		return math.Inf(-1)
	}
	return h.ticks[0].tick
}

// Between returns the recorded ticks on both sides of a fractional one.
func (m *Moment) Between() (before, after float64) { return m.before.tick, m.after.tick }
