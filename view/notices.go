package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/scene"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// drawStandingNotices takes room from the world for what is true of the whole recording.
func (v *Viewer) drawStandingNotices(r *ui.Rect) {
	if v.notesWarning != "" {
		v.screen.Notice(r, v.notesWarning, widget.Warning)
	}
	warnings := v.model.Load.Warnings
	if problem := v.model.Index.Analyzer.Level().Problem(); problem != nil && !quotes(warnings, problem) {
		warnings = append(slices.Clip(warnings), "a part of the level is left out: "+problem.Error())
	}
	if rounds := len(v.model.Index.Rounds); rounds > 1 {
		text := fmt.Sprintf("Round %d of %d: t starts again in each. Press R for the next.", v.model.Index.Number, rounds)
		v.screen.OnClick(v.screen.Notice(r, text, widget.Ink), "next round  [R]", func() { v.run("R") })
	}
	if len(warnings) > 0 {
		v.screen.Notice(r, "Warning: "+strings.Join(warnings, "; "), widget.Warning)
	}
	if doubt := v.model.Index.Doubt; doubt != "" {
		v.screen.Notice(r, doubt+" What is shown may come from that, and not from the game: run replay check.", widget.Warning)
	}
	if i := slices.IndexFunc(v.model.Index.Findings, func(f explain.Finding) bool { return f.Client == v.model.Client }); i >= 0 && r.H > 280 {
		v.drawFinding(r, &v.model.Index.Findings[i])
	}
}

// drawFinding states a finding as surely as its proof allows. One that is by design does not look like a fault.
func (v *Viewer) drawFinding(r *ui.Rect, f *explain.Finding) {
	text, c := f.Text, widget.RayYellow
	if f.Proof == incident.Likely {
		text = "it may be that " + text
	}
	switch {
	case f.ByDesign:
		text, c = "By design: "+text, widget.Dim
	case f.Proof != "":
		text = fmt.Sprintf("Finding, %s: %s", f.Proof, text)
	default:
		text = "Finding: " + text
	}
	v.screen.OnClick(v.screen.Notice(r, text+".", c), "list only what this finding is about", func() { v.sidebar.ShowFinding(f, true) })
}

// quotes reports whether a warning already has the very error that a problem wraps, as that of a trace's reader does.
func quotes(warnings []string, problem error) bool {
	cause := cmp.Or(errors.Unwrap(problem), problem).Error()
	return slices.ContainsFunc(warnings, func(text string) bool { return strings.Contains(text, cause) })
}

// drawPassingNotices lays those that come and go over the world, so that it does not move, and returns what they leave free.
func (v *Viewer) drawPassingNotices(r ui.Rect, now *model.Moment) ui.Rect {
	if m := v.model.Message; m.Problem {
		v.screen.Notice(&r, m.Text, widget.Warning)
	} else if m.Text != "" {
		v.screen.Notice(&r, m.Text, widget.Ink)
	}
	if text := v.missing(now); text != "" && !v.world.Split {
		v.screen.Notice(&r, text, widget.Warning)
	}
	for _, n := range v.model.Notes {
		if n.T <= v.model.Cursor.T && v.model.Cursor.T-n.T < model.Recent && r.H > 200 {
			v.screen.Notice(&r, "Note: "+n.Text, widget.Teal)
		}
	}
	return r
}

// missing says what the picture lacks at the cursor.
func (v *Viewer) missing(now *model.Moment) string {
	broken := func(e record.Entity) bool { return !e.Pos.Finite() || !geom.Finite(scene.BallOf(&e).Radius) }
	frames, ticks := len(v.model.Lanes().Frames) > 0, len(v.model.Index.Ticks) > 0
	switch gap := v.model.Index.GapAt(v.model.Cursor.T); {
	case gap != nil:
		return fmt.Sprintf("Nothing is recorded from %s to %s: %s.", explain.Clock(gap.T), explain.Clock(gap.End), cmp.Or(gap.Reason, "a gap"))
	case slices.ContainsFunc(now.Drawn(), broken) || slices.ContainsFunc(now.Present(), broken):
		return "An entity's pose is not finite here, so it is not shown. Press e to inspect it."
	case !v.model.Load.Done:
		return ""
	case v.model.Lanes().Bot:
		return "The server fired this client's shots, as it does for a bot, so there is no screen."
	case !frames && !ticks:
		return v.model.Reword("The recording has no ticks and no frames.")
	case !frames:
		return "Server only: what this client drew is not in the recording."
	case !ticks:
		return v.model.Reword("Client only: the server's ticks are not in the recording.")
	case len(now.Frames) == 0:
		return "This client drew no frame in the last second."
	case len(now.Ticks) == 0:
		return v.model.Reword("The server recorded no tick in the last second.")
	}
	return ""
}
