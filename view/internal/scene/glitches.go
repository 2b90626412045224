package scene

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// GlitchOnShow reports whether a glitch is selected, and the cursor is near it.
func (w *World) GlitchOnShow() bool { return w.Glitch() != nil && w.OnShow() }

// glitchBalls frames the entity's way on both sides.
func (w *World) glitchBalls() (balls []Ball) {
	for _, f := range w.Motion().Frames {
		for _, pos := range []record.Opt[geom.Vec]{f.Drawn, f.True} {
			if pos.Set {
				balls = append(balls, Ball{pos.Value, 2 * w.Index.Size()})
			}
		}
	}
	return balls
}

// drawGlitch draws the entity's true path, and on it a dot where each frame had the entity. The dots bunch where it froze, and part where it jumped.
func (w *World) drawGlitch(s *Stage) {
	motion := w.Motion()
	var truly, drawn []geom.Vec
	var now record.Opt[geom.Vec]
	missing := false
	for _, f := range motion.Frames {
		if f.True.Set {
			truly = append(truly, f.True.Value)
		}
		if f.Drawn.Set {
			drawn = append(drawn, f.Drawn.Value)
		}
		if f.T <= w.Cursor.T {
			now, missing = f.True, !f.Drawn.Set
		}
	}
	if len(truly) == 0 || len(drawn) == 0 {
		return
	}
	s.line(Pen{Color: widget.Faded(widget.ServerRed, 0xc0), Width: 9, means: "path on the server"}, truly...)
	s.line(Pen{Color: widget.Faded(widget.Backdrop, 0xc0), Width: 6}, truly...)
	s.line(Pen{Color: widget.Faded(widget.OwnBlue, 0x60), Width: 1, means: "path as drawn"}, drawn...)
	for i, pos := range drawn {
		s.dot(pos, 1.8, Pen{Color: widget.OwnBlue})
		s.avoid(drawn[max(0, i-1)], pos)
	}
	s.mark(truly[len(truly)-1], "the path of "+motion.Name+" on the server", widget.ServerRed)
	s.mark(drawn[0], "as drawn: a dot for each frame", widget.OwnBlue)
	if now.Set && missing {
		s.dot(now.Value, 7, Pen{Color: widget.RayYellow, Width: 2})
		s.mark(now.Value, "it is here, and is not drawn", widget.RayYellow)
	}
}
