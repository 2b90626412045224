// Package truth holds the server's recent ticks, for the diagnosis of shots and of corrections.
// Every tick here is a place on a tickline.Line, so it never wraps.
package truth

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/world"
)

// How much of the server's past is held. It bounds memory on any length of recording.
const (
	Ticks   = 512
	maxRows = 1 << 18
)

// MoveRecall is how far before a correction its cause is looked for.
const MoveRecall = 5 * time.Second

// History is the server's recent ticks, in order. The zero History is empty.
type History struct {
	// UsualTick is what the function of that name gives for the game. 0 stands for 1.
	UsualTick float64
	// HadParts says that a body of some tick has had parts.
	HadParts bool

	entries  []*entry
	rows     int
	spare    *entry
	broken   bool
	loader   world.Loader
	overruns int
}

type entry struct {
	world.World
	tick       float64
	afterBreak bool // nothing may be blended between the entry before and this one
}

// Add takes a tick, and keeps none of its memory. Bodies and worlds that were returned before may be overwritten.
func (h *History) Add(tick float64, rows []record.Entity) {
	e := cmp.Or(h.spare, new(entry))
	h.loader.Load(&e.World, rows)
	e.tick, e.afterBreak = tick, h.broken
	h.entries = slices.Insert(h.entries, h.after(tick), e)
	h.rows += e.Rows()
	h.HadParts = h.HadParts || e.Rows() > len(e.Bodies)
	h.spare, h.broken = nil, false
	for len(h.entries) > Ticks || h.rows > maxRows {
		h.spare, h.entries = h.entries[0], h.entries[1:]
		h.rows -= h.spare.Rows()
	}
}

// Break says that the next tick does not follow from the last: events were lost, or a new round begins.
func (h *History) Break() { h.broken = true }

// Empty reports whether there has been no tick.
func (h *History) Empty() bool { return len(h.entries) == 0 }

// Full reports whether it holds all that it can, so that no earlier tick would still be there.
func (h *History) Full() bool { return h.spare != nil }

// Oldest returns the first tick held, or -Inf.
func (h *History) Oldest() float64 {
	if h.Empty() {
		return math.Inf(-1)
	}
	return h.entries[0].tick
}

// Newest returns the last tick held, or -Inf.
func (h *History) Newest() float64 {
	if h.Empty() {
		return math.Inf(-1)
	}
	return h.entries[len(h.entries)-1].tick
}

// Recorded lists the ticks that were written from one tick to another, both included.
func (h *History) Recorded(from, to float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for i := h.after(math.Nextafter(from, math.Inf(-1))); i < len(h.entries) && h.entries[i].tick <= to && yield(h.entries[i].tick); {
			i++
		}
	}
}

// after returns the index of the first entry later than tick.
func (h *History) after(tick float64) int {
	i := sort.Search(len(h.entries), func(i int) bool { return h.entries[i].tick > tick })
	if i == 0 && !h.Full() {
		h.overruns++
	}
	return i
}

// Overruns counts the times that it was asked of a tick before its first, which it might have held if it had been fed from earlier on.
func (h *History) Overruns() int { return h.overruns }

// Moment is the truth at a fractional tick.
type Moment struct {
	before, after *entry // before is nil if it is not known; after is nil at a recorded tick
	fraction      float64
	hint          int // where the last body was found
}

// At returns the truth at a tick. It is not known outside the ticks held, across a break, or at NaN.
func (h *History) At(tick float64) Moment {
	i := h.after(tick)
	switch {
	case i > 0 && h.entries[i-1].tick == tick:
		return Moment{before: h.entries[i-1]}
	case i == 0 || i == len(h.entries) || h.entries[i].afterBreak:
		return Moment{}
	}
	a, b := h.entries[i-1], h.entries[i]
	return Moment{before: a, after: b, fraction: (tick - a.tick) / (b.tick - a.tick)}
}

// AtNear is At for a caller that will ask for the body that it last asked another moment for. It finds that one sooner.
func (h *History) AtNear(tick float64, other *Moment) Moment {
	moment := h.At(tick)
	moment.hint = other.hint
	return moment
}

// Known reports whether the truth has this moment.
func (m *Moment) Known() bool { return m.before != nil }

// IsRecorded reports whether the moment is a tick that was written, and not a blend of two.
func (m *Moment) IsRecorded() bool { return m.before != nil && m.after == nil }

// Between returns the recorded ticks on both sides of a moment that lies between two.
func (m *Moment) Between() (before, after float64) { return m.before.tick, m.after.tick }

// Around returns a body on both sides of the moment, or nil. b is a unless there are two.
func (m *Moment) Around(id record.ID) (a, b *world.Body) {
	if m.before == nil {
		return nil, nil
	}
	a = m.before.FindFrom(id, &m.hint)
	if a != nil && m.after != nil {
		b = m.after.FindFrom(id, &m.hint)
	}
	return a, cmp.Or(b, a)
}

// Pos returns where a body's root is, without blending its parts.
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

// Body returns a body at the moment, or nil. The caller must not change it.
func (m *Moment) Body(id record.ID) *world.Body {
	a, b := m.Around(id)
	if a == b {
		return a
	}
	return new(a.Blend(b, m.fraction))
}

// World returns every body at the moment, or nil if it is not known. The caller must not change it.
func (m *Moment) World() *world.World {
	switch {
	case m.before == nil:
		return nil
	case m.after == nil:
		return &m.before.World
	}
	w := &world.World{Bodies: make([]world.Body, len(m.before.Bodies))}
	for i := range w.Bodies {
		a := &m.before.Bodies[i]
		b := cmp.Or(m.after.FindFrom(a.ID, &m.hint), a)
		w.Bodies[i] = a.Blend(b, m.fraction)
	}
	return w
}

// Excerpt returns a copy of some bodies between two ticks, which outlives the history.
func (h *History) Excerpt(from, to float64, wanted func(record.ID) bool) *History {
	excerpt := new(History)
	for _, e := range h.entries[h.after(from):h.after(to)] {
		kept := &entry{tick: e.tick, afterBreak: e.afterBreak}
		for _, b := range e.Bodies {
			if wanted(b.ID) {
				b.Parts = slices.Clone(b.Parts)
				kept.Bodies = append(kept.Bodies, b)
			}
		}
		excerpt.entries = append(excerpt.entries, kept)
	}
	return excerpt
}
