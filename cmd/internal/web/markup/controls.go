package markup

import (
	"cmp"
	"fmt"
	"image/color"
	"strconv"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/ui"
)

// group writes controls that belong together, or nothing if there are none.
func (w *writer) group(name, class string, controls []viewmodel.Control) {
	if len(controls) == 0 {
		return
	}
	w.open("div", "role", "group", "aria-label", name, "class", "group "+class)
	for i := range controls {
		w.control(&controls[i])
	}
	w.close("div")
}

// control writes one with its command in data-command and data-value, where the page's script finds it.
func (w *writer) control(c *viewmodel.Control) {
	common := []string{"data-command", c.Command.Name, "data-value", c.Command.Value, "title", c.Tip}
	switch {
	case c.Command.Name == "":
		w.element("span", c.Label, "class", "quiet inert")
		return
	case c.Kind == viewmodel.Menu:
		w.open("select", append(common, "aria-label", c.Label, "class", when(c.On, "on"))...)
		for _, o := range c.Options {
			w.element("option", o.Label, "data-value", o.Value)
		}
		w.close("select")
		return
	case c.Kind == viewmodel.Switch:
		common = append(common, "role", "switch", "aria-checked", strconv.FormatBool(c.On))
	case c.Kind == viewmodel.Toggle:
		common = append(common, "aria-pressed", strconv.FormatBool(c.On))
	}
	w.open("button", append(common, "type", "button", "aria-label", when(c.Sign != "", c.Label))...)
	w.icon(c.Icon)
	w.text(cmp.Or(c.Sign, c.Label))
	w.close("button")
}

func (w *writer) swatches(name string, swatches []viewmodel.Swatch) {
	if len(swatches) == 0 {
		return
	}
	w.open("ul", "class", "swatches", "aria-label", name)
	for _, s := range swatches {
		w.open("li")
		w.icon(s.Icon)
		w.text(s.Label)
		w.close("li")
	}
	w.close("ul")
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', 1, 64) }

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A) }

// icon writes one as SVG. The text beside it says what it means.
func (w *writer) icon(icon viewmodel.Icon) {
	if icon == nil {
		return
	}
	side := strconv.Itoa(viewmodel.IconSize)
	w.open("svg", "class", "icon", "viewBox", "0 0 "+side+" "+side, "aria-hidden", "true")
	for _, op := range icon {
		paint := []string{"fill", hex(op.Color)}
		if op.Width > 0 {
			paint = []string{"fill", "none", "stroke", hex(op.Color), "stroke-width", number(op.Width)}
		}
		switch at := op.Points[0]; op.Kind {
		case ui.Circle:
			w.element("circle", "", append(paint, "cx", number(at.X), "cy", number(at.Y), "r", number(op.Radius))...)
		case ui.Box:
			size := op.Points[1].Sub(at)
			w.element("rect", "", append(paint, "x", number(at.X), "y", number(at.Y), "width", number(size.X), "height", number(size.Y))...)
		case ui.Text:
			w.element("text", op.Text, append(paint, "x", number(at.X), "y", number(at.Y))...)
		default:
			points := ""
			for _, p := range op.Points {
				points += number(p.X) + "," + number(p.Y) + " "
			}
			w.element("polyline", "", append(paint, "points", points)...)
		}
	}
	w.close("svg")
}

// notices writes each as a paragraph.
func (w *writer) notices(notices ...viewmodel.Notice) {
	for _, n := range notices {
		if n.Text.Text == "" {
			continue
		}
		w.open("p", "class", "notice "+string(n.Tone))
		w.element("span", n.Text.Text)
		if n.Action != nil {
			w.control(n.Action)
		}
		w.close("p")
	}
}
