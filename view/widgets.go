package view

import (
	"image/color"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/view/ui"
)

// widgets draws, and remembers what the pointer can do to what was drawn.
type widgets struct {
	list     ui.List
	regions  []region
	pointer  ui.Point
	dragging func(ui.Point)
	// run carries out the command of a key, for the buttons that stand for one.
	run func(key string)
}

// region is a part of the screen that answers the pointer. The last one drawn is on top.
type region struct {
	ui.Rect
	// press returns what to do as the pointer is dragged, or nil.
	press  func(e ui.Event) func(ui.Point)
	scroll func(e ui.Event)
	tip    func() string
}

func (w *widgets) on(r region) {
	r.Rect = w.list.Visible(r.Rect)
	w.regions = append(w.regions, r)
}

func (w *widgets) onClick(r ui.Rect, tip string, click func()) {
	w.on(region{Rect: r, tip: func() string { return tip }, press: func(ui.Event) func(ui.Point) {
		click()
		return nil
	}})
}

// under returns the topmost region at the pointer that has what is asked for.
func (w *widgets) under(has func(*region) bool) *region {
	for i := range slices.Backward(w.regions) {
		if r := &w.regions[i]; r.Contains(w.pointer) && has(r) {
			return r
		}
	}
	return nil
}

func (w *widgets) point(e ui.Event) {
	if w.list.Scale == 0 {
		return // nothing has been drawn
	}
	left := e.Pos == ui.Pt(-1, -1)
	e.Pos = e.Pos.Mul(1 / w.list.Scale)
	switch w.pointer = e.Pos; e.Action {
	case ui.Press:
		if r := w.under(func(r *region) bool { return r.press != nil }); r != nil {
			w.dragging = r.press(e)
		}
	case ui.Scroll:
		if r := w.under(func(r *region) bool { return r.scroll != nil }); r != nil {
			r.scroll(e)
		}
	case ui.Release:
		w.dragging = nil
	default:
		if w.dragging != nil && !left {
			w.dragging(e.Pos)
		}
	}
}

// label draws one line in r, elided to fit, and returns its width.
func (w *widgets) label(r ui.Rect, text string, f ui.Font, c color.NRGBA) float64 {
	return w.list.Text(r.X, r.Center().Y, f.Elide(text, r.W), f, c)
}

func (w *widgets) labelRight(r ui.Rect, text string, f ui.Font, c color.NRGBA) {
	text = f.Elide(text, r.W)
	w.list.Text(r.Right()-f.Width(text), r.Center().Y, text, f, c)
}

func (w *widgets) labelCentered(r ui.Rect, text string, f ui.Font, c color.NRGBA) {
	text = f.Elide(text, r.W)
	w.list.Text(r.Center().X-f.Width(text)/2, r.Center().Y, text, f, c)
}

func lineHeight(f ui.Font) float64 { return f.Size + 4 }

// paragraph draws wrapped text at the top of r, and cuts it off r.
func (w *widgets) paragraph(r *ui.Rect, text string, f ui.Font, c color.NRGBA) {
	for _, line := range f.Wrap(text, r.W) {
		w.label(r.CutTop(lineHeight(f)), line, f, c)
	}
}

func (w *widgets) frame(r ui.Rect, c color.NRGBA) {
	for _, edge := range [...]ui.Rect{{X: r.X, Y: r.Y, W: r.W, H: 1}, {X: r.X, Y: r.Bottom() - 1, W: r.W, H: 1}, {X: r.X, Y: r.Y, W: 1, H: r.H}, {X: r.Right() - 1, Y: r.Y, W: 1, H: r.H}} {
		w.list.Fill(edge, c)
	}
}

// card draws a framed panel that the pointer does not reach through.
func (w *widgets) card(r ui.Rect) {
	w.list.Fill(r, panel)
	w.frame(r, rule)
	w.onClick(r, "", func() {})
}

func (w *widgets) button(r ui.Rect, text, tip string, on bool, click func()) {
	switch {
	case on:
		w.list.Fill(r, chosen)
	case r.Contains(w.pointer):
		w.list.Fill(r, rule)
	default:
		w.list.Fill(r, raised)
	}
	w.labelCentered(r, text, small, ink)
	w.onClick(r, tip, click)
}

// keyButton cuts a button for a command off a bar, by cut.
func (w *widgets) keyButton(cut func(float64) ui.Rect, text, key, tip string, on bool) {
	r := cut(max(small.Width(text)+18, 28)).Inset(2, 0)
	w.button(r, text, tip+"  ["+key+"]", on, func() { w.run(key) })
}

// dialog dims the screen, and returns the inside of a card in its middle.
func (w *widgets) dialog(screen ui.Rect, width, height float64, clickOutside func()) ui.Rect {
	w.list.Fill(screen, faded(backdrop, 0xb0))
	w.onClick(screen, "", clickOutside)
	w.on(region{Rect: screen, scroll: func(ui.Event) {}})
	box := screen.Inset(max(4, screen.W-width)/2, max(4, screen.H-height)/2)
	w.card(box)
	return box.Inset(16, 12)
}

// scrolled draws content in r at an offset, with a bar if it is taller. draw cuts what it uses off its rectangle.
func (w *widgets) scrolled(r ui.Rect, offset *float64, draw func(*ui.Rect)) {
	defer w.list.Clip(r)()
	ops, regions := len(w.list.Ops), len(w.regions)
	var height float64
	for range 2 { // again if the offset turns out to be past the end
		w.list.Ops, w.regions = w.list.Ops[:ops], w.regions[:regions]
		top := r.Y - *offset
		content := ui.Rect{X: r.X, Y: top, W: r.W - 8}
		draw(&content)
		height = content.Y - top
		clamped := max(0, min(*offset, height-r.H))
		if clamped == *offset {
			break
		}
		*offset = clamped
	}
	w.on(region{Rect: r, scroll: func(e ui.Event) { *offset += 40 * e.Notches }})
	if height <= r.H {
		return
	}
	bar, thumb := ui.Rect{X: r.Right() - 8, Y: r.Y, W: 8, H: r.H}, max(16, r.H*r.H/height)
	w.list.Fill(ui.Rect{X: bar.X + 2, Y: r.Y + *offset/(height-r.H)*(r.H-thumb), W: 4, H: thumb}, dim)
	w.on(region{Rect: bar, press: func(e ui.Event) func(ui.Point) {
		drag := func(p ui.Point) { *offset = (p.Y - r.Y - thumb/2) / (r.H - thumb) * (height - r.H) }
		drag(e.Pos)
		return drag
	}})
}

func (w *widgets) drawTip(screen ui.Rect) {
	r := w.under(func(r *region) bool { return r.tip != nil })
	if r == nil || w.dragging != nil {
		return
	}
	var lines []string
	width := 0.0
	for paragraph := range strings.Lines(r.tip()) {
		for _, line := range small.Wrap(strings.TrimSuffix(paragraph, "\n"), 380) {
			lines, width = append(lines, line), max(width, small.Width(line))
		}
	}
	if lines = lines[:min(len(lines), 16)]; len(lines) == 0 {
		return
	}
	box := ui.Rect{X: w.pointer.X + 14, Y: w.pointer.Y + 18, W: width + 14, H: float64(len(lines))*lineHeight(small) + 8}
	if box.X = min(box.X, screen.Right()-box.W-2); box.Bottom() > screen.Bottom() {
		box.Y = w.pointer.Y - box.H - 10
	}
	w.list.Fill(box, raised)
	w.frame(box, dim)
	box = box.Inset(6, 4)
	for _, line := range lines {
		w.label(box.CutTop(lineHeight(small)), line, small, ink)
	}
}

// notice cuts a strip off the top of r for a few lines of text, and returns it.
func (w *widgets) notice(r *ui.Rect, text string, c color.NRGBA) ui.Rect {
	lines := normal.Wrap(normal.Elide(text, 2.7*r.W), r.W-24)
	strip := r.CutTop(6 + float64(len(lines))*lineHeight(normal))
	w.list.Fill(strip, raised)
	w.list.Fill(ui.Rect{X: strip.X, Y: strip.Y, W: 3, H: strip.H}, c)
	for inner := strip.Inset(11, 3); len(lines) > 0; lines = lines[1:] {
		w.label(inner.CutTop(lineHeight(normal)), lines[0], normal, c)
	}
	return strip
}

// reset starts a new picture.
func (w *widgets) reset(size ui.Point, scale float64) {
	w.regions = w.regions[:0]
	w.list.Reset(size, scale)
}
