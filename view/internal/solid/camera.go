// Package solid paints a level and the bodies in it as shaded solids, with a depth buffer, in software.
// The window, a PNG and the browser therefore all get the same pixels.
package solid

import (
	"math"

	"github.com/hindsight/hindsight/record/geom"
)

// Camera says how the world maps to pixels.
type Camera struct {
	Width, Height int
	// Right, Down and Forward are at right angles and of length 1. Depth is measured from Eye along Forward.
	Eye, Right, Down, Forward geom.Vec
	// X and Y are the pixel that Forward points at.
	X, Y float64
	// Scale is pixels a world unit. In perspective, that holds at a depth of 1.
	Scale       float64
	Perspective bool
	// In perspective nothing nearer than Near is seen. Otherwise depths are told apart from Near to Far.
	Near, Far float64
	// Fade is the depth at which the level has lost half of the light that it can lose.
	Fade float64
	// Cut leaves out a part of the level.
	Cut Cut
}

// Cut is a plane. What lies beyond it, in the direction of Normal, is left out. The zero Cut leaves out nothing.
type Cut struct {
	Normal geom.Vec
	Offset float64 // of the plane from zero, along Normal
}

func (c Cut) beyond(p geom.Vec) float64 { return p.Dot(c.Normal) - c.Offset }

// nearest is the greatest nearness. It is below 1<<24 by enough for any error of rounding.
const nearest = 1<<24 - 1<<16

// spot is a point on the screen. Its nearness runs from 0 to nearest and, unlike
// a depth, changes evenly from pixel to pixel across a flat surface.
type spot struct{ x, y, nearness float64 }

// local returns a point as the camera has it: X to the right, Y down and Z ahead.
func (c *Camera) local(p geom.Vec) geom.Vec {
	x, y, z := p.X-c.Eye.X, p.Y-c.Eye.Y, p.Z-c.Eye.Z
	return geom.Vec{
		X: x*c.Right.X + y*c.Right.Y + z*c.Right.Z,
		Y: x*c.Down.X + y*c.Down.Y + z*c.Down.Z,
		Z: x*c.Forward.X + y*c.Forward.Y + z*c.Forward.Z,
	}
}

// project takes a local point, which in perspective must be no nearer than Near.
func (c *Camera) project(p geom.Vec) spot {
	if c.Perspective {
		inverse := 1 / p.Z
		return spot{c.X + p.X*c.Scale*inverse, c.Y + p.Y*c.Scale*inverse, nearest * c.Near * inverse}
	}
	share := (c.Far - p.Z) / (c.Far - c.Near)
	return spot{c.X + p.X*c.Scale, c.Y + p.Y*c.Scale, nearest * clamp(share, 0, 1)}
}

// depthAt undoes the nearness of project.
func (c *Camera) depthAt(nearness float64) float64 {
	if c.Perspective {
		return nearest * c.Near / nearness
	}
	return c.Far - nearness/nearest*(c.Far-c.Near)
}

// clamp gives lo for NaN, so that the result is always safe to make an integer of.
func clamp(x, lo, hi float64) float64 {
	if x > hi {
		return hi
	}
	if x > lo {
		return x
	}
	return lo
}

// firstPixel returns the first of count pixels whose centre is at or after x, or count if there is none.
func firstPixel(x float64, count int) int {
	return int(math.Ceil(clamp(x-0.5, 0, float64(count))))
}
