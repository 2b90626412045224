package netcode

import (
	"slices"

	"github.com/hindsight/hindsight/sim/internal/wire"
)

// History is copies of the server's last ticks, oldest first.
type History []Past

// Past is one tick of a History.
type Past struct {
	Tick    int64
	Objects []wire.Placed
}

func (h *History) add(tick int64, objects []wire.Object, keep int) {
	var copies []wire.Placed
	if len(*h) >= keep {
		copies = (*h)[0].Objects[:0]
		*h = slices.Delete(*h, 0, 1)
	}
	for i := range objects {
		copies = append(copies, objects[i].Placed)
	}
	*h = append(*h, Past{tick, copies})
}

// at returns the objects at a fractional tick. Before the oldest entry there
// are none, and at or past the newest they are the newest.
func (h History) at(tick float64) (objects []wire.Placed, ok bool) {
	next := slices.IndexFunc(h, func(p Past) bool { return float64(p.Tick) > tick })
	switch next {
	case 0:
		return nil, false
	case -1:
		return h[len(h)-1].Objects, true
	}
	a, b := h[next-1], h[next]
	objects = slices.Clone(a.Objects)
	for i, before := range objects {
		if j := slices.IndexFunc(b.Objects, func(p wire.Placed) bool { return p.ID == before.ID }); j >= 0 {
			objects[i] = blend(before, b.Objects[j], float64(a.Tick), float64(b.Tick), tick)
		}
	}
	return objects, true
}
