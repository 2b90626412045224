// Package widget has the viewer's colours, fonts, labels and buttons. It knows nothing of a recording's state.
package widget

import (
	"image/color"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/ui"
)

// Screen draws, and remembers what the pointer can do to what was drawn.
type Screen struct {
	List      ui.List
	regions   []Region
	Pointer   ui.Point
	Density   float64 // pixels a point
	dragging  func(ui.Point)
	pressedAt ui.Point
	tapped    func()    // what to do if the pointer is lifted there
	menu      *openMenu // nil unless one is open
	// Run carries out the command of a control.
	Run func(viewmodel.Command)
}

// Label draws one line in r, elided to fit, and returns its width.
func (w *Screen) Label(r ui.Rect, text string, f ui.Font, c color.NRGBA) float64 {
	return w.List.Text(r.X, r.Center().Y, f.Elide(text, r.W), f, c)
}

// LabelRight is Label at the right of r.
func (w *Screen) LabelRight(r ui.Rect, text string, f ui.Font, c color.NRGBA) {
	text = f.Elide(text, r.W)
	w.List.Text(r.Right()-f.Width(text), r.Center().Y, text, f, c)
}

// LabelCentered is Label in the middle of r.
func (w *Screen) LabelCentered(r ui.Rect, text string, f ui.Font, c color.NRGBA) {
	text = f.Elide(text, r.W)
	w.List.Text(r.Center().X-f.Width(text)/2, r.Center().Y, text, f, c)
}

// LineHeight returns the distance from one line of a font to the next.
func LineHeight(f ui.Font) float64 { return f.Size + 4 }

// Paragraph draws wrapped text at the top of r, and cuts it off r.
func (w *Screen) Paragraph(r *ui.Rect, text string, f ui.Font, c color.NRGBA) {
	for _, line := range f.Wrap(text, r.W) {
		w.Label(r.CutTop(LineHeight(f)), line, f, c)
	}
}

// Frame draws the edge of r.
func (w *Screen) Frame(r ui.Rect, c color.NRGBA) {
	for _, edge := range [...]ui.Rect{{X: r.X, Y: r.Y, W: r.W, H: 1}, {X: r.X, Y: r.Bottom() - 1, W: r.W, H: 1}, {X: r.X, Y: r.Y, W: 1, H: r.H}, {X: r.Right() - 1, Y: r.Y, W: 1, H: r.H}} {
		w.List.Fill(edge, c)
	}
}

// Card draws a framed panel that the pointer does not reach through.
func (w *Screen) Card(r ui.Rect) {
	w.List.Fill(r, Panel)
	w.Frame(r, Rule)
	w.OnClick(r, "", func() {})
}

// Button draws one, which is lit if on is true.
func (w *Screen) Button(r ui.Rect, text, tip string, on bool, click func()) {
	switch {
	case on:
		w.List.Fill(r, Chosen)
	case r.Contains(w.Pointer):
		w.List.Fill(r, Rule)
	default:
		w.List.Fill(r, Raised)
	}
	w.LabelCentered(r, text, Small, Ink)
	w.OnClick(r, tip, click)
}

// Dialog dims the screen, and returns the inside of a card in its middle.
func (w *Screen) Dialog(screen ui.Rect, width, height float64, clickOutside func()) ui.Rect {
	w.List.Fill(screen, Faded(Backdrop, 0xb0))
	w.OnClick(screen, "", clickOutside)
	w.On(Region{Rect: screen, Scroll: func(ui.Event) {}})
	box := screen.Inset(max(4, screen.W-width)/2, max(4, screen.H-height)/2)
	w.Card(box)
	return box.Inset(16, 12)
}

// Scrolled draws content in r at an offset, with a bar if it is taller, and no line of text that the edge would cut.
// draw cuts what it uses off its rectangle.
func (w *Screen) Scrolled(r ui.Rect, offset *float64, draw func(*ui.Rect)) {
	defer w.List.Clip(r)()
	ops, regions := len(w.List.Ops), len(w.regions)
	var height float64
	for range 2 { // again if the offset turns out to be past the end
		w.List.Ops, w.regions = w.List.Ops[:ops], w.regions[:regions]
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
	halved := func(op ui.Op) bool {
		return op.Kind == ui.Text && (op.Points[0].Y-0.75*op.Font.Size < r.Y || op.Points[0].Y+0.2*op.Font.Size > r.Bottom())
	}
	w.List.Ops = w.List.Ops[:ops+len(slices.DeleteFunc(w.List.Ops[ops:], halved))]
	w.On(Region{Rect: r, Swipe: func(by float64) { *offset -= by }, Scroll: func(e ui.Event) {
		if !e.Touch && !e.Shift {
			*offset += 40 * e.Notches
		}
	}})
	if height <= r.H {
		return
	}
	bar, thumb := ui.Rect{X: r.Right() - 8, Y: r.Y, W: 8, H: r.H}, max(16, r.H*r.H/height)
	w.List.Fill(ui.Rect{X: bar.X + 2, Y: r.Y + *offset/(height-r.H)*(r.H-thumb), W: 4, H: thumb}, Dim)
	w.On(Region{Rect: bar, Press: func(e ui.Event) func(ui.Point) {
		drag := func(p ui.Point) { *offset = (p.Y - r.Y - thumb/2) / (r.H - thumb) * (height - r.H) }
		drag(e.Pos)
		return drag
	}})
}

// Tip returns that of what is under the pointer, or "".
func (w *Screen) Tip() string {
	r := w.under(func(r *Region) bool { return r.Tip != nil })
	if r == nil || w.dragging != nil {
		return ""
	}
	return r.Tip()
}

// DrawTip draws the tip of what is under the pointer. It comes last, so that nothing covers it.
func (w *Screen) DrawTip(screen ui.Rect) {
	var lines []string
	width := 0.0
	for paragraph := range strings.Lines(w.Tip()) {
		for _, line := range Small.Wrap(strings.TrimSuffix(paragraph, "\n"), 380) {
			lines, width = append(lines, line), max(width, Small.Width(line))
		}
	}
	if lines = lines[:min(len(lines), 16)]; len(lines) == 0 {
		return
	}
	box := ui.Rect{X: w.Pointer.X + 14, Y: w.Pointer.Y + 18, W: width + 14, H: float64(len(lines))*LineHeight(Small) + 8}
	if box.X = min(box.X, screen.Right()-box.W-2); box.Bottom() > screen.Bottom() {
		box.Y = w.Pointer.Y - box.H - 10
	}
	w.List.Fill(box, Raised)
	w.Frame(box, Dim)
	box = box.Inset(6, 4)
	for _, line := range lines {
		w.Label(box.CutTop(LineHeight(Small)), line, Small, Ink)
	}
}

// Notice cuts a strip off the top of r for a few lines of text. A click on it does the notice's action.
func (w *Screen) Notice(r *ui.Rect, n viewmodel.Notice) {
	lines := Normal.Wrap(Normal.Elide(n.Text.Text, 2.7*r.W), r.W-24)
	strip, c := r.CutTop(6+float64(len(lines))*LineHeight(Normal)), ColorOf(n.Tone)
	w.List.Fill(strip, Raised)
	w.List.Fill(ui.Rect{X: strip.X, Y: strip.Y, W: 3, H: strip.H}, c)
	for inner := strip.Inset(11, 3); len(lines) > 0; lines = lines[1:] {
		w.Label(inner.CutTop(LineHeight(Normal)), lines[0], Normal, c)
	}
	if n.Action != nil {
		w.OnClick(strip, n.Action.Tip, func() { w.Run(n.Action.Command) })
	}
}

// Reset starts a new picture.
func (w *Screen) Reset(size ui.Point, scale float64) {
	w.regions = w.regions[:0]
	w.List.Reset(size, scale)
}
