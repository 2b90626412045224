package scene

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// listen lets the pointer move the camera in a picture, and pick from it.
func (w *World) listen(s *Stage) {
	w.On(widget.Region{
		Rect: s.Rect,
		Scroll: func(e ui.Event) {
			if !e.Shift { // which is sideways
				if w.ShowsPeers() { // whose panes share one lens
					w.camera.lens.Rect = s.Rect
				}
				w.zoomAt(e.Pos, math.Pow(1.25, -e.Notches))
			}
		},
		Tip: func() string {
			if e := w.pick(s, w.Pointer); e != nil && e.Part() != "" {
				return explain.Name(e) + ": " + e.Part()
			}
			return ""
		},
		Click: func(at ui.Point) {
			if picked := w.pick(s, at); picked != nil {
				w.Inspected = picked.ID
			}
		},
		Press: func(e ui.Event) func(ui.Point) {
			from := e.Pos
			return func(to ui.Point) {
				w.drag(to.Sub(from), e.Shift)
				from = to
			}
		},
	})
}

// pick returns the nearest hitbox under a point of the screen or, failing that, the one that just misses it. It may be nil.
func (w *World) pick(s *Stage, at ui.Point) (picked *record.Entity) {
	const near = 5 // on the screen
	best := math.Inf(1)
	consider := func(e *record.Entity) {
		off := s.At(e.Pos).Sub(at).Len()
		if shape, solid := e.Shape(); solid && s.canvas != nil {
			a := s.sight(at, BallOf(e)).Test(shape)
			off = a.Margin * s.scaleAt(e.Pos)
			if a.Hit() {
				off = -1 / (2 + math.Atan(e.Pos.Sub(s.eye).Dot(s.forward)/w.Index.Size()))
			}
		} else if off <= s.Reach(e) {
			off = -1 / (1 + off)
		} else {
			off -= s.Reach(e)
		}
		if off <= near && off < best {
			picked, best = e, off
		}
	}
	for i := range s.shown {
		consider(&s.shown[i])
	}
	for i := 0; picked == nil && i < len(w.Session.Scenery); i++ {
		consider(&w.Session.Scenery[i])
	}
	return picked
}

// drag turns the orbit, unless it is shifted, and otherwise pans.
func (w *World) drag(by ui.Point, shifted bool) {
	c := &w.camera
	switch {
	case w.Projection() == Orbit && !shifted:
		c.orbit.turnBy(by)
	case w.Projection() == Orbit:
		c.orbit.panBy(&c.lens, by)
	case c.lens.scale > 0 && !w.Split:
		c.lens.center, c.framing, c.follow = c.lens.center.Sub(by.Mul(1/c.lens.scale)), byHand, false
	}
}

// zoomAt keeps what is at a point of the screen there. The orbit goes toward its middle instead.
func (w *World) zoomAt(at ui.Point, factor float64) {
	c := &w.camera
	if w.Projection() == Orbit {
		c.orbit.closer = max(-6, min(c.orbit.closer+math.Log(factor), 6))
		return
	}
	least := 1e-9
	if c.lens.perspective() {
		least = c.lens.Rect.H / 8
	}
	if l := &c.lens; l.scale*factor > least && l.scale*factor < 1e6 && !w.Split {
		fixed := l.OnPlane(at)
		l.scale *= factor
		l.center, c.framing = l.center.Add(fixed.Sub(l.OnPlane(at))), byHand
	}
}

// Zoom scales the picture about its middle.
func (w *World) Zoom(factor float64) { w.zoomAt(w.camera.lens.Rect.Center(), factor) }

// Pan moves the picture on the screen, or turns the orbit.
func (w *World) Pan(by ui.Point) { w.drag(by, false) }

// FrameSelection keeps the selected incident in view.
func (w *World) FrameSelection() { w.frame(fitShot) }

// FrameAll shows the whole world or, through someone's eyes, their whole screen.
func (w *World) FrameAll() { w.frame(fitAll) }

func (w *World) frame(f framing) {
	w.camera.framing, w.camera.follow, w.camera.orbit = f, false, orbit{}
}

// ToggleFollow keeps the inspected entity in the middle, or stops doing so.
func (w *World) ToggleFollow() {
	if w.Inspected.IsZero() && w.Shot() != nil {
		w.Inspected = w.Shot().Target
	}
	w.camera.follow = !w.camera.follow && !w.Inspected.IsZero()
	if w.Inspected.IsZero() {
		w.Say("Click an entity to follow first.", false)
	} else if p := w.Projection(); w.camera.follow && (p == Eye || p == Victim) {
		w.Project(Orbit)
		w.camera.follow = true
	}
}

// Following reports whether the camera follows the inspected entity.
func (w *World) Following() bool { return w.camera.follow }

// StopFollowing leaves the camera where it is.
func (w *World) StopFollowing() { w.camera.follow = false }
