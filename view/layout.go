package view

import (
	"fmt"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/internal/describe"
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

const legendHeight = 19

// Draw returns the picture for a window of a size. It is valid until the next Draw.
func (v *Viewer) Draw(size ui.Point) *ui.List {
	v.page = nil
	most := min(size.X/minWidth, size.Y/minHeight)
	mostStacked := min(size.X/stackedWidth, size.Y/stackedHeight)
	stacked := most < 0.85 && mostStacked > most
	if stacked {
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
	// The legend is made by drawing the world. If it then needs more or less room, everything is drawn once more.
	for range 2 {
		v.screen.Reset(ui.Pt(screen.W, screen.H), scale)
		if v.drawWindow(screen, stacked) {
			break
		}
	}
	if help := v.describeHelp(); help != nil {
		v.drawHelp(screen, help)
	}
	if v.prompt != nil {
		v.drawPrompt(screen)
	}
	v.screen.DrawMenu(screen)
	v.screen.DrawTip(screen)
	return &v.screen.List
}

// drawWindow reports whether the legend had the room that it needs.
func (v *Viewer) drawWindow(r ui.Rect, stacked bool) bool {
	v.screen.List.Fill(r, widget.Panel)
	v.timeline.Roomy = !stacked && r.H >= 700 && inDebrief(v)
	now := v.model.Moment()
	v.drawHeader(&r, stacked)
	var side ui.Rect
	if stacked {
		side = r.CutBottom(0.34 * r.H)
	} else {
		side = r.CutRight(max(400, min(0.38*r.W, 560)))
	}
	v.sidebar.Draw(side, describe.Why(v.model))

	if !stacked || !hasServer(v) {
		key := v.timeline.Key()
		v.drawAtBottom(&r, func(screen *widget.Screen, r *ui.Rect) { screen.Flow(r, legendHeight).Swatches(key) })
	}
	v.timeline.Draw(r.CutBottom(v.timeline.Height()))
	transport := v.transport(&now)
	if stacked {
		transport.Timeline = nil
	}
	v.drawAtBottom(&r, func(screen *widget.Screen, r *ui.Rect) { drawTransport(screen, r, transport) })
	return v.drawWorld(r, &now)
}

// drawAtBottom cuts off r as much as a bar needs.
func (v *Viewer) drawAtBottom(r *ui.Rect, draw func(*widget.Screen, *ui.Rect)) {
	draw(v.screen, new(r.CutBottom(widget.HeightOf(r.W, draw))))
}

func (v *Viewer) drawWorld(r ui.Rect, now *model.Moment) (legendFits bool) {
	defer v.screen.List.Clip(r)()
	drawCamera := func(screen *widget.Screen, r *ui.Rect) {
		camera := v.camera()
		r.CutTop(2)
		bar := screen.Flow(r, widget.BarHeight)
		bar.Left(camera.Views...)
		bar.Right(camera.Framing...)
		screen.Flow(r, legendHeight).Left(camera.Layers...)
		legend := screen.Flow(r, legendHeight)
		legend.Need(0) // a line even while it is empty, so that the picture keeps its size
		legend.Swatches(camera.Legend)
		r.CutTop(2)
	}
	bars := r.CutTop(widget.HeightOf(r.W, drawCamera))
	for _, n := range v.standingNotices() {
		if r.H > 200 || n.Tone == viewmodel.Warning {
			v.screen.Notice(&r, n)
		}
	}
	v.drawMotionPlot(&r)
	v.drawState(&r, now)
	v.screen.List.Fill(r, widget.Backdrop)
	free := r // those that come and go lie over the world, so that it does not move
	for _, n := range append([]viewmodel.Notice{v.message()}, v.passingNotices(now)...) {
		if n.Text.Text != "" {
			v.screen.Notice(&free, n)
		}
	}
	card := describe.Inspector(v.model, now, v.world.Following())
	place := v.inspector.Place(free, card, v.model.Is3D())
	if v.model.ShowsPeers() { // below the first pane's title
		place.Y += 16
	}
	v.world.Draw(r, free, place, now)
	v.inspector.Draw(place, card)
	legendFits = bars.H == widget.HeightOf(bars.W, drawCamera)
	drawCamera(v.screen, &bars)
	return legendFits
}

// drawMotionPlot takes room from the world while a glitch is on show.
func (v *Viewer) drawMotionPlot(r *ui.Rect) {
	if v.world.GlitchOnShow() {
		panel.MotionPlot{Model: v.model, Screen: v.screen}.Draw(r.CutBottom(max(130, min(0.48*r.H, 300))))
	}
}

func (v *Viewer) drawHeader(r *ui.Rect, stacked bool) {
	h := v.header()
	r.CutTop(2)
	bar := v.screen.Flow(r, widget.BarHeight)
	bar.Right(h.Controls...)
	bar.Need(240)
	line := bar.Line.Inset(2, 0)
	r.CutTop(2)
	v.screen.List.Fill(r.CutTop(1), widget.Rule)
	if h.Reading {
		meter := line.CutRight(110).Inset(4, 4)
		v.screen.List.Fill(meter, widget.Raised)
		v.screen.List.Fill(ui.Rect{X: meter.X, Y: meter.Y, W: meter.W * h.Read, H: meter.H}, widget.Chosen)
		v.screen.LabelCentered(meter, fmt.Sprintf("reading %.0f%%", 100*h.Read), widget.Small, widget.Ink)
	}
	name := line
	name.W = max(line.W/2, line.W-200)
	line.CutLeft(v.screen.Label(name, h.Name, widget.Bold, widget.Ink) + 12)
	if !stacked {
		v.screen.Label(line, h.About, widget.Small, widget.Dim)
	}
}

func drawTransport(screen *widget.Screen, r *ui.Rect, t viewmodel.Transport) {
	screen.List.Fill(r.CutTop(1), widget.Rule)
	r.CutTop(2)
	bar := screen.Flow(r, widget.BarHeight)
	bar.Left(t.Play...)
	bar.Line.CutLeft(8)
	screen.Label(bar.Line.CutLeft(widget.Bold.Width(t.Clock)+14), t.Clock, widget.Bold, widget.Ink)
	if bar.Line.W > widget.Small.Width(t.Where) {
		screen.Label(bar.Line, t.Where, widget.Small, widget.Dim)
	}
	bar = screen.Flow(r, widget.BarHeight)
	bar.Left(t.Moments...)
	bar.Right(t.Timeline...)
	r.CutTop(2)
}
