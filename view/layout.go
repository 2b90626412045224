package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

// The layout needs this much room. In a smaller window everything shrinks, down to minScale.
const (
	minWidth, minHeight = 960, 540
	minScale            = 0.6
)

// Draw returns the picture for a window of a size. It is valid until the next Draw.
func (v *Viewer) Draw(size ui.Point) *ui.List {
	most := min(size.X/minWidth, size.Y/minHeight)
	scale := min(most, v.textZoom*max(1, min(size.X/1536, size.Y/864)))
	v.roomToGrow = most / scale
	if !(scale >= minScale) {
		screen := ui.Rect{W: size.X, H: size.Y}
		v.reset(size, 1)
		v.list.Fill(screen, backdrop)
		screen = screen.Inset(6, 6)
		v.paragraph(&screen, fmt.Sprintf("The window is too small: make it at least %.0f x %.0f.", minWidth*minScale, minHeight*minScale), small, ink)
		return &v.list
	}

	screen := ui.Rect{W: size.X / scale, H: size.Y / scale}
	v.reset(ui.Pt(screen.W, screen.H), scale)
	v.list.Fill(screen, panel)
	now, rest := v.scene(), screen
	v.drawTitle(rest.CutTop(30))
	v.timeline.draw(rest.CutBottom(v.timeline.height()))
	v.drawTransport(rest.CutBottom(30), &now)
	v.sidebar.draw(rest.CutRight(max(380, min(0.36*screen.W, 520))))
	v.drawWorld(rest, &now)

	if v.help {
		v.drawHelp(screen)
	}
	if v.prompt != nil {
		v.drawPrompt(screen)
	}
	v.drawTip(screen)
	return &v.list
}

func (v *Viewer) drawWorld(r ui.Rect, now *scene) {
	defer v.list.Clip(r)()
	v.world.drawLegend(r.CutTop(28))
	v.drawStandingNotices(&r)
	v.list.Fill(r, backdrop)
	free := v.drawPassingNotices(r, now)
	if v.world.split && v.selected != nil {
		v.world.drawSplit(free)
		return
	}
	card := v.inspector.place(free, now)
	v.world.draw(r, free, card, now)
	defer v.list.Clip(free)()
	v.inspector.draw(card, now, v.world.following())
}

func (v *Viewer) drawTitle(bar ui.Rect) {
	v.list.Fill(bar.CutBottom(1), rule)
	bar = bar.Inset(8, 4)
	v.keyButton(bar.CutRight, "? Keys", "?", "list the keys", v.help)
	v.keyButton(bar.CutRight, "A+", "Ctrl++", "larger text", false)
	v.keyButton(bar.CutRight, "A-", "Ctrl+-", "smaller text", false)
	v.keyButton(bar.CutRight, "Bug report", "b", "write the selected shot as a zip for a ticket", false)
	v.keyButton(bar.CutRight, "Add note", "n", "add a note at the cursor", false)
	bar.CutRight(12)
	if clients := len(v.index.order); clients > 0 {
		text := "client " + small.Elide(v.client.String(), 110)
		if clients > 1 {
			v.keyButton(bar.CutRight, "►", "c", "next client", false)
			v.labelCentered(bar.CutRight(small.Width(text)+50), fmt.Sprintf("%s (of %d)", text, clients), small, ink)
			v.keyButton(bar.CutRight, "◄", "C", "previous client", false)
		} else {
			v.labelRight(bar.CutRight(small.Width(text)+4), text, small, dim)
		}
	}
	bar.CutRight(12)
	if p := v.load; !p.Done {
		meter, done := bar.CutRight(110).Inset(0, 3), 0.0
		if v.index.clock > p.Start && p.End > p.Start {
			done = min(1, float64(v.index.clock-p.Start)/float64(p.End-p.Start))
		}
		v.list.Fill(meter, raised)
		v.list.Fill(ui.Rect{X: meter.X, Y: meter.Y, W: meter.W * done, H: meter.H}, chosen)
		v.labelCentered(meter, fmt.Sprintf("reading %.0f%%", 100*done), small, ink)
	}

	bar.CutLeft(v.label(ui.Rect{X: bar.X, Y: bar.Y, W: bar.W / 2, H: bar.H}, v.name, bold, ink) + 12)
	about := []string{cmp.Or(v.session.Game, "unnamed game"), fmt.Sprintf("%g Hz", v.session.TickRate), explain.Clock(v.load.End - v.load.Start)}
	if v.session.Clip.Set {
		about = append(about, "clip")
	}
	if v.load.Following {
		about = append(about, "following")
	}
	v.label(bar, strings.Join(about, "  ·  "), small, dim)
}

func (v *Viewer) drawTransport(bar ui.Rect, now *scene) {
	v.list.Fill(bar.CutTop(1), rule)
	bar = bar.Inset(6, 4)
	p := &v.playback
	v.keyButton(bar.CutLeft, "|◄", "Left", "one frame back", false)
	v.keyButton(bar.CutLeft, "◄", "r", "play in reverse", p.playing && p.reverse)
	v.keyButton(func(float64) ui.Rect { return bar.CutLeft(52) }, map[bool]string{false: "Play", true: "Pause"}[p.playing && !p.reverse],
		"Space", "play or pause", p.playing && !p.reverse)
	v.keyButton(bar.CutLeft, "►|", "Right", "one frame on", false)
	bar.CutLeft(6)
	v.keyButton(bar.CutLeft, "-", "[", "slower", false)
	speed := fmt.Sprintf("%g×", p.speed)
	if p.speed < 1 {
		speed = fmt.Sprintf("1/%g×", 1/p.speed)
	}
	v.labelCentered(bar.CutLeft(36), speed, small, ink)
	v.keyButton(bar.CutLeft, "+", "]", "faster", false)

	v.keyButton(bar.CutRight, "All", "0", "show the whole timeline", false)
	v.keyButton(bar.CutRight, "Zoom to shot", "z", "zoom the timeline to the selected shot", false)
	v.keyButton(bar.CutRight, "Go to", "g", "go to a time, tick or shot", false)
	bar.CutRight(6)
	if p.loopFrom.Set || p.loopTo.Set {
		v.keyButton(bar.CutRight, "×", "l", "stop looping", false)
	}
	v.keyButton(bar.CutRight, "to", "o", "loop to here", p.loopTo.Set)
	v.keyButton(bar.CutRight, "Loop from", "i", "loop from here", p.loopFrom.Set)

	bar.CutLeft(10)
	clock := explain.Clock(v.cursor.t)
	v.label(bar.CutLeft(bold.Width(clock)+14), clock, bold, ink)
	where := "no frame"
	if f := last(now.frames); f != nil {
		where = fmt.Sprintf("drawing tick %.1f", f.RenderTick)
		if v.index.clock >= v.cursor.t {
			where = fmt.Sprintf("frame %d  ·  %s", v.frameNumber()+1, where)
		}
	}
	if tick := last(now.ticks); tick != nil {
		where += fmt.Sprintf("  ·  server tick %d", tick.Tick)
	}
	v.label(bar, where, small, dim)
}

// drawHelp lists every command. Each key in it is a button.
func (v *Viewer) drawHelp(screen ui.Rect) {
	box := v.dialog(screen, 940, 524, func() { v.help = false })
	v.label(box.CutBottom(16), "Drag the timeline to scrub, and with Shift or the right button to pan it. The wheel zooms at the pointer. "+
		"Drag the world to pan, and click an entity for its values.", small, dim)
	columns := [...]ui.Rect{box.CutLeft(box.W / 2), box}
	for i, group := range commandGroups {
		column := &columns[i/2]
		v.label(column.CutTop(26), group.name, bold, accent)
		for _, c := range group.commands {
			row := column.CutTop(22).Inset(0, 1.5)
			for key := range strings.FieldsSeq(c.keys) {
				r := row.CutLeft(small.Width(key) + 15)
				r.CutRight(3)
				v.button(r, key, "", false, func() {
					v.help = key == "?"
					v.run(key)
				})
			}
			row.CutLeft(max(6, column.X+170-row.X))
			v.label(row, c.help, normal, ink)
		}
	}
}
