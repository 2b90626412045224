package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/panel"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// The layout needs this much room, or if it is stacked the second pair. In a smaller window everything shrinks, down to minScale.
const (
	minWidth, minHeight         = 960, 540
	stackedWidth, stackedHeight = 380, 620
	minScale                    = 0.6
)

// Draw returns the picture for a window of a size. It is valid until the next Draw.
func (v *Viewer) Draw(size ui.Point) *ui.List {
	most := min(size.X/minWidth, size.Y/minHeight)
	mostStacked := min(size.X/stackedWidth, size.Y/stackedHeight)
	v.stacked = most < 0.85 && mostStacked > most
	if v.stacked {
		most = mostStacked
	}
	scale := min(most, v.textZoom*max(1, min(size.X/1536, size.Y/864)))
	v.roomToGrow = most / scale
	if !(scale >= minScale) {
		screen := ui.Rect{W: size.X, H: size.Y}
		v.screen.Reset(size, 1)
		v.screen.List.Fill(screen, widget.Backdrop)
		screen = screen.Inset(6, 6)
		v.screen.Paragraph(&screen, fmt.Sprintf("The window is too small: make it at least %.0f x %.0f.", minWidth*minScale, minHeight*minScale), widget.Small, widget.Ink)
		return &v.screen.List
	}

	screen := ui.Rect{W: size.X / scale, H: size.Y / scale}
	v.screen.Reset(ui.Pt(screen.W, screen.H), scale)
	v.screen.List.Fill(screen, widget.Panel)
	now, rest := v.model.Moment(), screen
	v.timeline.Brief = v.stacked
	v.drawTitle(&rest)
	v.timeline.Draw(rest.CutBottom(v.timeline.Height()))
	v.drawTransport(rest.CutBottom(30), &now)
	if v.stacked {
		v.sidebar.Draw(rest.CutBottom(0.46 * rest.H))
	} else {
		v.sidebar.Draw(rest.CutRight(max(380, min(0.36*screen.W, 520))))
	}
	v.drawWorld(rest, &now)

	if v.help {
		v.drawHelp(screen)
	}
	if v.prompt != nil {
		v.drawPrompt(screen)
	}
	v.screen.DrawTip(screen)
	return &v.screen.List
}

func (v *Viewer) drawWorld(r ui.Rect, now *model.Moment) {
	defer v.screen.List.Clip(r)()
	v.world.DrawBars(&r)
	v.drawStandingNotices(&r)
	if v.world.GlitchOnShow() {
		panel.MotionPlot{Model: v.model, Screen: v.screen}.Draw(r.CutBottom(max(130, min(0.48*r.H, 300))))
	}
	v.screen.List.Fill(r, widget.Backdrop)
	free := v.drawPassingNotices(r, now)
	if v.world.Split && v.model.Shot() != nil {
		v.world.DrawSplit(free, now)
		return
	}
	card := v.inspector.Place(free, now)
	v.world.Draw(r, free, card, now)
	defer v.screen.List.Clip(free)()
	v.inspector.Draw(card, now, v.world.Following())
}

// drawTitle cuts a bar off the top of r, or two if the layout is stacked.
func (v *Viewer) drawTitle(r *ui.Rect) {
	bar := r.CutTop(29).Inset(8, 4)
	if v.stacked {
		v.drawFileButtons(new(r.CutTop(24).Inset(8, 1.5)))
	} else {
		v.drawFileButtons(&bar)
	}
	v.screen.List.Fill(r.CutTop(1), widget.Rule)
	v.drawName(bar)
}

func (v *Viewer) drawFileButtons(bar *ui.Rect) {
	v.screen.KeyButton(bar.CutRight, "? Keys", "?", "list the keys", v.help)
	v.screen.KeyButton(bar.CutRight, "A+", "Ctrl++", "larger text", false)
	v.screen.KeyButton(bar.CutRight, "A-", "Ctrl+-", "smaller text", false)
	v.screen.KeyButton(bar.CutRight, "Bug report", "b", "write a report of the selected shot, for a ticket", false)
	v.screen.KeyButton(bar.CutRight, "Add note", "n", "add a note at the cursor", false)
	v.screen.KeyButton(bar.CutRight, "Open", "O", "open another recording", false)
	bar.CutRight(12)
}

func (v *Viewer) drawName(bar ui.Rect) {
	if clients := len(v.model.Index.Order); clients > 0 {
		text := "client " + widget.Small.Elide(v.model.Client.String(), 110)
		if clients > 1 {
			v.screen.KeyButton(bar.CutRight, "►", "c", "next client", false)
			text += fmt.Sprintf(" (one of %d)", clients)
			v.screen.LabelCentered(bar.CutRight(widget.Small.Width(text)+16), text, widget.Small, widget.Ink)
			v.screen.KeyButton(bar.CutRight, "◄", "C", "previous client", false)
		} else {
			v.screen.LabelRight(bar.CutRight(widget.Small.Width(text)+4), text, widget.Small, widget.Dim)
		}
	}
	bar.CutRight(12)
	if p := v.model.Load; !p.Done {
		meter, done := bar.CutRight(110).Inset(0, 3), 0.0
		if v.model.Index.Clock > p.Start && p.End > p.Start {
			done = min(1, float64(v.model.Index.Clock-p.Start)/float64(p.End-p.Start))
		}
		v.screen.List.Fill(meter, widget.Raised)
		v.screen.List.Fill(ui.Rect{X: meter.X, Y: meter.Y, W: meter.W * done, H: meter.H}, widget.Chosen)
		v.screen.LabelCentered(meter, fmt.Sprintf("reading %.0f%%", 100*done), widget.Small, widget.Ink)
	}

	if v.stacked {
		v.screen.Label(bar, v.name, widget.Bold, widget.Ink)
		return
	}
	bar.CutLeft(v.screen.Label(ui.Rect{X: bar.X, Y: bar.Y, W: max(bar.W/2, bar.W-200), H: bar.H}, v.name, widget.Bold, widget.Ink) + 12)
	rate := fmt.Sprintf("%g Hz", v.model.Session.TickRate)
	if v.model.Index.Tickless() {
		rate = "timed in ms"
	}
	about := []string{cmp.Or(v.model.Session.Game, "unnamed game"), rate, explain.Clock(v.model.Load.End - v.model.Load.Start)}
	if v.model.Session.Clip.Set {
		about = append(about, "clip")
	}
	if v.model.Load.Following {
		about = append(about, "following")
	}
	v.screen.Label(bar, strings.Join(about, "  ·  "), widget.Small, widget.Dim)
}

func (v *Viewer) drawTransport(bar ui.Rect, now *model.Moment) {
	v.screen.List.Fill(bar.CutTop(1), widget.Rule)
	bar = bar.Inset(6, 4)
	p := &v.model.Playback
	v.screen.KeyButton(bar.CutLeft, "|◄", "Left", "one frame back", false)
	v.screen.KeyButton(bar.CutLeft, "◄", "r", "play in reverse", p.Playing && p.Reverse)
	v.screen.KeyButton(func(float64) ui.Rect { return bar.CutLeft(52) }, map[bool]string{false: "Play", true: "Pause"}[p.Playing && !p.Reverse],
		"Space", "play or pause", p.Playing && !p.Reverse)
	v.screen.KeyButton(bar.CutLeft, "►|", "Right", "one frame on", false)
	bar.CutLeft(6)
	v.screen.KeyButton(bar.CutLeft, "-", "[", "slower", false)
	speed := fmt.Sprintf("%g×", p.Speed)
	if p.Speed < 1 {
		speed = fmt.Sprintf("1/%g×", 1/p.Speed)
	}
	v.screen.LabelCentered(bar.CutLeft(36), speed, widget.Small, widget.Ink)
	v.screen.KeyButton(bar.CutLeft, "+", "]", "faster", false)

	v.screen.KeyButton(bar.CutRight, "All", "0", "show the whole timeline", false)
	if v.stacked {
		v.screen.LabelCentered(bar, explain.Clock(v.model.Cursor.T), widget.Bold, widget.Ink)
		return
	}
	v.screen.KeyButton(bar.CutRight, "Zoom to shot", "z", "zoom the timeline to the selected shot", false)
	v.screen.KeyButton(bar.CutRight, "Go to", "g", v.model.Reword("go to a time, tick or shot"), false)
	bar.CutRight(6)
	if p.LoopFrom.Set || p.LoopTo.Set {
		v.screen.KeyButton(bar.CutRight, "×", "l", "stop looping", false)
	}
	v.screen.KeyButton(bar.CutRight, "to", "o", "loop to here", p.LoopTo.Set)
	v.screen.KeyButton(bar.CutRight, "Loop from", "i", "loop from here", p.LoopFrom.Set)

	bar.CutLeft(10)
	clock := explain.Clock(v.model.Cursor.T)
	v.screen.Label(bar.CutLeft(widget.Bold.Width(clock)+14), clock, widget.Bold, widget.Ink)
	where := "no frame"
	if f := model.Last(now.Frames); f != nil {
		where = "drawing " + v.model.TickName(f.RenderTick, 1)
		if v.model.Index.Clock >= v.model.Cursor.T {
			where = fmt.Sprintf("frame %d  ·  %s", v.model.FrameNumber()+1, where)
		}
	}
	if tick := model.Last(now.Ticks); tick != nil {
		where += "  ·  server " + v.model.TickName(float64(tick.Tick), 0)
	}
	v.screen.Label(bar, where, widget.Small, widget.Dim)
}
