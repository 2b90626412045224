package timeline

import (
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

const aboutInputs = "From an input's arrival to the server's step with it: above zero is early. " +
	"A red bar is a late input, whose step was taken before it came or with older controls."

// hasInputLane reports whether the recording says when the chosen client's inputs arrived.
func (t *Timeline) hasInputLane() bool { return t.ShowsGraphs() && len(t.Lanes().Inputs.Applied) > 0 }

// drawInputLane graphs how early each input arrived, with a bar at each that was late.
func (t *Timeline) drawInputLane(a axis, label ui.Rect) {
	in := &t.Lanes().Inputs
	t.drawGraph(a, label, graph{in.Applied, &in.Lead, "ms", aboutInputs, widget.OwnBlue})
	for ts := in.Late[in.Late.UpTo(a.start-1):]; len(ts) > 0 && ts[0] <= a.start+a.span; {
		x := a.x(ts[0])
		t.List.Fill(ui.Rect{X: x, Y: a.Y + 1, W: 1.5, H: a.H / 2}, widget.ServerRed)
		ts = ts[max(1, ts.UpToNear(a.time(x+2))):]
	}
}
