package shots

import (
	"cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/world"
)

// This file is for a lean recording. Its ticks have only the roots of characters, and the parts are in the frames fired in and in verdicts.

const recordParts = "To decide, record the parts in the server's ticks too."

// withParts returns an entity as the verdict or else the frame fired in has it, or nil if it has parts in neither.
func (d *diagnosis) withParts(id record.ID) *world.Body {
	for _, w := range d.recordedWorlds() {
		if b := w.Find(id); b != nil && len(b.Parts) > 0 {
			return b
		}
	}
	return nil
}

func (d *diagnosis) recordedWorlds() (worlds [2]*world.World) {
	if d.judged != nil {
		worlds[0] = d.judged.Poses
	}
	if d.fired != nil && d.fired.Screen != nil {
		worlds[1] = &d.fired.Screen.World
	}
	return worlds
}

func (d *diagnosis) findLeanness() {
	worlds := d.recordedWorlds()
	d.lean = !d.match.TicksHaveParts && (worlds[0].HasParts() || worlds[1].HasParts())
}

// asRoot takes a body from the ticks, which may be nil. If that lacks its parts, any shape that it has is only its bounds, and is left out.
func (d *diagnosis) asRoot(b *world.Body) *world.Body {
	if !d.lean || b == nil || b.Count() == 0 || d.withParts(b.ID) == nil {
		return b
	}
	root := *b
	root.Radius, root.Capsule, root.Box = 0, geom.Vec{}, geom.Vec{}
	return &root
}

// withBorrowedParts takes a body from the ticks. If that lacks its parts, it gets those of the shot's own moment, and borrowed is true.
func (d *diagnosis) withBorrowedParts(b *world.Body) (_ *world.Body, borrowed bool) {
	if !d.lean || b == nil {
		return b, false
	}
	jointed := d.withParts(b.ID)
	if jointed != nil {
		jointed = jointed.Moved(b.Pos.Sub(jointed.Pos))
	}
	return cmp.Or(jointed, b), jointed != nil
}
