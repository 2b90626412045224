package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// drawStandingNotices takes room from the world for what is true of the whole recording.
func (v *Viewer) drawStandingNotices(r *ui.Rect) {
	if warnings := v.load.Warnings; len(warnings) > 0 {
		v.notice(r, "Warning: "+strings.Join(warnings, "; "), warning)
	}
	if i := slices.IndexFunc(v.index.findings, func(f explain.Finding) bool { return f.Client == v.client }); i >= 0 {
		v.onClick(v.notice(r, "Finding: "+v.index.findings[i].Text+".", rayYellow), "show all findings", v.sidebar.showFindings)
	}
}

// drawPassingNotices lays those that come and go over the world, so that it does not move, and returns what they leave free.
func (v *Viewer) drawPassingNotices(r ui.Rect, now *scene) ui.Rect {
	if m := v.message; m.problem {
		v.notice(&r, m.text, warning)
	} else if m.text != "" {
		v.notice(&r, m.text, ink)
	}
	if text := v.missing(now); text != "" && !v.world.split {
		v.notice(&r, text, warning)
	}
	for _, n := range v.notes {
		if n.T <= v.cursor.t && v.cursor.t-n.T < recent && r.H > 200 {
			v.notice(&r, "Note: "+n.Text, teal)
		}
	}
	return r
}

// missing says what the picture lacks at the cursor.
func (v *Viewer) missing(now *scene) string {
	broken := func(e record.Entity) bool { return !e.Pos.Finite() || !geom.Finite(ballOf(&e).radius) }
	frames, ticks := len(v.lanes().frames) > 0, len(v.index.ticks) > 0
	switch gap := v.index.gapAt(v.cursor.t); {
	case gap != nil:
		return fmt.Sprintf("Nothing is recorded from %s to %s: %s.", explain.Clock(gap.T), explain.Clock(gap.End), cmp.Or(gap.Reason, "a gap"))
	case slices.ContainsFunc(now.drawn(), broken) || slices.ContainsFunc(now.present(), broken):
		return "An entity's pose is not finite here, so it is not shown. Press e to inspect it."
	case !v.load.Done:
		return ""
	case !frames && !ticks:
		return "The recording has no ticks and no frames."
	case !frames:
		return "Server only: what this client drew is not in the recording."
	case !ticks:
		return "Client only: the server's ticks are not in the recording."
	case len(now.frames) == 0:
		return "This client drew no frame in the last second."
	case len(now.ticks) == 0:
		return "The server recorded no tick in the last second."
	}
	return ""
}
