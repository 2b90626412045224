package world

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/geom"
)

// Pose is where a body and its hitboxes are, in a form that can be changed one input at a time.
// Its methods return a new Pose. A capsule's axis is in world space, so that only boxes have a rotation.
type Pose struct {
	Root     geom.Vec
	Hitboxes []Hitbox
	Jointed  bool // the hitboxes are parts
}

// Pose returns the body's.
func (b *Body) Pose() Pose {
	p := Pose{Root: b.Pos, Hitboxes: make([]Hitbox, b.Count()), Jointed: len(b.Parts) > 0}
	for i := range p.Hitboxes {
		h := &p.Hitboxes[i]
		*h = b.Hitbox(i)
		if h.Box == (geom.Vec{}) {
			h.Capsule = h.Rot.Rotate(h.Capsule)
			h.Rot = geom.Quat{}
		}
	}
	return p
}

// Hitbox returns the one with a name, or nil. That of an entity without parts has the name "".
func (p Pose) Hitbox(part string) *Hitbox { return findPart(p.Hitboxes, part, 0) }

// Center returns that of a hitbox or, if there is none of that name, the root.
func (p Pose) Center(part string) geom.Vec {
	if h := p.Hitbox(part); h != nil {
		return h.Center
	}
	return p.Root
}

// each returns p at another root. A hitbox that change leaves out goes along with the root.
func (p Pose) each(root geom.Vec, change func(i int, h *Hitbox) (changed bool)) Pose {
	out := Pose{Root: root, Hitboxes: slices.Clone(p.Hitboxes), Jointed: p.Jointed}
	for i := range out.Hitboxes {
		h := &out.Hitboxes[i]
		switch {
		case change(i, h):
		case h.Center == p.Root:
			h.Center = root
		default:
			h.Center = h.Center.Add(root.Sub(p.Root))
		}
	}
	return out
}

// PlacedAs returns p where other is. Parts also turn as the other's do, since that is animation.
// Sizes stay, and so does the rotation of an entity with one hitbox.
func (p Pose) PlacedAs(other Pose) Pose {
	return p.each(other.Root, func(i int, h *Hitbox) bool {
		to := findPart(other.Hitboxes, h.Part, i)
		if to == nil || !p.Jointed {
			return false
		}
		h.Center = to.Center
		if sameKind(h, to) {
			h.Rot = to.Rot
			h.Capsule = to.Capsule.Unit().Scale(h.Capsule.Len())
		}
		return true
	})
}

// Carried returns p changed in every way in which from changes into to.
func (p Pose) Carried(from, to Pose) Pose {
	return p.each(carry(p.Root, from.Root, to.Root), func(i int, h *Hitbox) bool {
		was, is := findPart(from.Hitboxes, h.Part, i), findPart(to.Hitboxes, h.Part, i)
		if was == nil || is == nil {
			return false
		}
		center := carry(h.Center, was.Center, is.Center)
		switch {
		case !sameKind(h, was):
		case !sameKind(was, is):
			h.Shape = is.Shape
		default:
			h.Radius += is.Radius - was.Radius
			h.Box = carry(h.Box, was.Box, is.Box)
			axis := alignedWith(was.Capsule, h.Capsule)
			h.Capsule = carry(h.Capsule, axis, alignedWith(is.Capsule, axis))
			if was.Rot != is.Rot {
				h.Rot = h.Rot.Then(was.Rot.Inverse()).Then(is.Rot)
			}
		}
		h.Center = center
		return true
	})
}

// carry is exact in the usual case, where v is from.
func carry(v, from, to geom.Vec) geom.Vec {
	if v == from {
		return to
	}
	return v.Add(to.Sub(from))
}

func sameKind(a, b *Hitbox) bool {
	var none geom.Vec
	return (a.Box == none) == (b.Box == none) && (a.Capsule == none) == (b.Capsule == none)
}

// Distance returns about how far any surface moves between two poses.
func (p Pose) Distance(other Pose) float64 {
	furthest := p.Root.Dist(other.Root)
	for i := range p.Hitboxes {
		h := &p.Hitboxes[i]
		if twin := findPart(other.Hitboxes, h.Part, i); twin != nil {
			furthest = max(furthest, h.Center.Dist(twin.Center), Reshaped(&h.Shape, &twin.Shape))
		}
	}
	return furthest
}

// SameParts reports whether two poses have hitboxes of the same names.
func (p Pose) SameParts(other Pose) bool {
	for i := range p.Hitboxes {
		if findPart(other.Hitboxes, p.Hitboxes[i].Part, i) == nil {
			return false
		}
	}
	return len(p.Hitboxes) == len(other.Hitboxes)
}

// Reshaped returns about how far the surface moves between two shapes at one position.
func Reshaped(a, b *geom.Shape) float64 {
	most := math.Abs(a.Radius - b.Radius)
	compare := func(u, v geom.Vec) {
		if u == v && (a.Rot == b.Rot || u == geom.Vec{}) {
			return
		}
		u = a.Rot.Rotate(u)
		most = max(most, u.Dist(alignedWith(b.Rot.Rotate(v), u))) // the shapes are symmetric
	}
	compare(a.Capsule, b.Capsule)
	if a.Box != (geom.Vec{}) || b.Box != (geom.Vec{}) {
		compare(geom.Vec{X: a.Box.X}, geom.Vec{X: b.Box.X})
		compare(geom.Vec{Y: a.Box.Y}, geom.Vec{Y: b.Box.Y})
		compare(geom.Vec{Z: a.Box.Z}, geom.Vec{Z: b.Box.Z})
	}
	return most
}

// PostureGap returns how far two bodies' parts are from each other, each in the space of
// its own root. Once that is more than enough, it returns early.
func PostureGap(a, b *Body, enough float64) float64 {
	gap := 0.0
	for i := 0; i < len(a.Parts) && gap <= enough; i++ {
		twin := findPart(b.Parts, a.Parts[i].Part, i)
		if twin == nil {
			return math.Inf(1)
		}
		gap = max(gap, a.local(a.Parts[i].Center).Dist(b.local(twin.Center)))
	}
	return gap
}

func (b *Body) local(p geom.Vec) geom.Vec {
	turn := b.Quat
	if b.Angle != 0 {
		turn = geom.AboutZ(b.Angle)
	}
	return turn.Inverse().Rotate(p.Sub(b.Pos))
}
