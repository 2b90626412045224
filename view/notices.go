package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/describe"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/scene"
	"github.com/hindsight/hindsight/view/internal/widget"
)

func notice(text string, tone viewmodel.Tone) viewmodel.Notice {
	return viewmodel.Notice{Text: viewmodel.Text{Text: text, Tone: tone}}
}

// standingNotices says what is true of the whole recording.
func (v *Viewer) standingNotices() (notices []viewmodel.Notice) {
	warn := func(text string) {
		if text != "" {
			notices = append(notices, notice(text, viewmodel.Warning))
		}
	}
	warn(v.notesWarning)
	if rounds := len(v.model.Index.Rounds); rounds > 1 {
		n := notice(fmt.Sprintf("Round %d of %d: t starts again in each. Press R for the next.", v.model.Index.Number, rounds), "")
		n.Action = new(widget.KeyButton("Next round", "R", "next round"))
		notices = append(notices, n)
	}
	warnings := v.model.Load.Warnings
	if problem := v.model.Index.Analyzer.Level().Problem(); problem != nil && !quotes(warnings, problem) {
		warnings = append(slices.Clip(warnings), "a part of the level is left out: "+problem.Error())
	}
	if len(warnings) > 0 {
		warn("Warning: " + strings.Join(warnings, "; "))
	}
	if doubt := v.model.Index.Doubt; doubt != "" {
		warn(doubt + " What is shown may come from that, and not from the game: run replay check.")
	}
	warn(v.missingSide())
	if finding, ok := describe.Finding(v.model); ok {
		notices = append(notices, finding)
	}
	if scope, ok := describe.Scope(v.model); ok {
		notices = append(notices, scope)
	}
	return notices
}

// quotes reports whether a warning already has the very error that a problem wraps, as that of a trace's reader does.
func quotes(warnings []string, problem error) bool {
	cause := cmp.Or(errors.Unwrap(problem), problem).Error()
	return slices.ContainsFunc(warnings, func(text string) bool { return strings.Contains(text, cause) })
}

// message returns the answer to the last command. It may have no text.
func (v *Viewer) message() viewmodel.Notice {
	if v.model.Message.Problem {
		return notice(v.model.Message.Text, viewmodel.Warning)
	}
	return notice(v.model.Message.Text, "")
}

// passingNotices says what is true of the moment at the cursor.
func (v *Viewer) passingNotices(now *model.Moment) (notices []viewmodel.Notice) {
	const mostNotes = 2
	if text := v.missingNow(now); text != "" && !v.world.SideBySide() {
		notices = append(notices, notice(text, viewmodel.Warning))
	}
	for _, n := range v.model.Notes {
		if n.T <= v.model.Cursor.T && v.model.Cursor.T-n.T < model.Recent && len(notices) < mostNotes {
			notices = append(notices, notice("Note: "+explain.Printable(n.Text), viewmodel.Remark))
		}
	}
	return notices
}

// missingSide says what the picture lacks at every moment, or is empty.
func (v *Viewer) missingSide() string {
	switch frames, ticks := len(v.model.Lanes().Frames) > 0, len(v.model.Index.Ticks) > 0; {
	case !v.model.Load.Done || v.model.ShowsPeers():
		return ""
	case v.model.Lanes().Bot:
		return "The server fired this client's shots, as it does for a bot, so there is no screen."
	case !frames && !ticks:
		return v.model.Reword("The recording has no ticks and no frames.")
	case !frames:
		return "Server only: what this client drew is not in the recording."
	case !ticks:
		return v.model.Reword("Client only: the server's ticks are not in the recording.")
	}
	return ""
}

// missingNow says what else it lacks at the cursor, or is empty.
func (v *Viewer) missingNow(now *model.Moment) string {
	broken := func(e record.Entity) bool { return !e.Pos.Finite() || !geom.Finite(scene.BallOf(&e).Radius) }
	switch gap := v.model.Index.GapAt(v.model.Cursor.T); {
	case gap != nil:
		return fmt.Sprintf("Nothing is recorded from %s to %s: %s.", explain.Clock(gap.T), explain.Clock(gap.End), explain.Printable(cmp.Or(gap.Reason, "a gap")))
	case slices.ContainsFunc(now.Drawn(), broken) || slices.ContainsFunc(now.Present(), broken):
		return "An entity's pose is not finite here, so it is not shown. Press e to inspect it."
	case !v.model.Load.Done || v.missingSide() != "" || v.model.ShowsPeers():
		return ""
	case len(now.Frames) == 0:
		return "This client drew no frame in the last second."
	case len(now.Ticks) == 0:
		return v.model.Reword("The server recorded no tick in the last second.")
	}
	return ""
}
