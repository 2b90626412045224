package scene

import (
	"slices"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// legend is made by drawing: a pen that has a meaning enters it when it is used, so it matches the picture.
// An entry stays until the topic changes, since a legend that came and went in play would shake the layout.
type legend struct {
	topic    topic
	swatches []viewmodel.Swatch
	// captionHeight is the most that the caption has needed, which is kept for the same reason.
	captionHeight float64
}

// topic is what a picture is of, apart from its time.
type topic struct {
	client     record.ID
	selected   *incident.Incident
	projection Projection
	split      bool
	switched   [layers]record.Opt[bool]
	width      float64
}

// startLegend empties the legend if the picture has another topic than the last.
func (w *World) startLegend(width float64) {
	if now := (topic{w.Client, w.Selected, w.Projection(), w.Split, w.switched, width}); now != w.legend.topic {
		w.legend = legend{topic: now}
	}
}

// note enters a pen that has been used. A stage may have no legend.
func (l *legend) note(p Pen, icon func(Pen) viewmodel.Icon) {
	if l != nil && p.means != "" && !slices.ContainsFunc(l.swatches, func(s viewmodel.Swatch) bool { return s.Label == p.means }) {
		p.behind = showsFaintly
		l.swatches = append(l.swatches, viewmodel.Swatch{Icon: icon(p), Label: p.means})
	}
}

func bodyIcon(p Pen) viewmodel.Icon {
	return widget.NewIcon(func(l *ui.List, at ui.Point) {
		sample := Stage{Lens: &Lens{Plane: Flat, Rect: ui.Rect{X: at.X, Y: at.Y}, scale: 1}, List: l}
		sample.Entity(&record.Entity{Radius: 5.5}, p)
	})
}

func lineIcon(p Pen) viewmodel.Icon {
	return widget.NewIcon(func(l *ui.List, at ui.Point) {
		(&Stage{List: l}).path(p, at.Add(ui.Pt(-7.5, 0)), at.Add(ui.Pt(7.5, 0)))
	})
}

func piercedIcon(p Pen) viewmodel.Icon {
	return widget.NewIcon(func(l *ui.List, at ui.Point) {
		if p.dashed {
			l.Circle(at, 4, 1.5, p.Color)
		} else {
			l.Circle(at, 1+1.5*max(p.Width, 0.5), 0, p.Color)
		}
	})
}
