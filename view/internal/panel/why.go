package panel

import (
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

func drawWhy(w *widget.Screen, r *ui.Rect, why *viewmodel.Why) {
	head := r.CutTop(widget.BarHeight)
	w.Flow(new(head.CutRight(widget.WidthOf(why.Controls...)+12)), widget.BarHeight).Left(why.Controls...)
	w.Icon(why.Icon, head.CutLeft(16).Center().Sub(ui.Pt(2, 0)))
	for i, word := range why.Outcome {
		if i == 0 || head.W > widget.Bold.Width(word.Text) {
			head.CutLeft(w.Label(head, word.Text, widget.Bold, widget.ColorOf(word.Tone)) + 10)
		}
	}
	paragraph := func(text string, font ui.Font, tone viewmodel.Tone) {
		w.Paragraph(r, text, font, widget.ColorOf(tone))
		r.CutTop(4)
	}
	paragraph(why.Title+".", widget.Normal, viewmodel.Quiet)
	paragraph(why.Headline, widget.Lead, "")
	cause := why.Cause
	paragraph(strings.TrimSuffix(cause.Lead+" "+cause.Words+" ("+cause.Identifier+"), "+cause.Remark, ", ")+".", widget.Normal, "")
	if why.Advice != "" {
		paragraph("What to check: "+why.Advice, widget.Normal, viewmodel.Advice)
	}
	paragraph("Evidence: "+why.Evidence, widget.Small, viewmodel.Quiet)
	if why.Age != nil {
		drawAge(w, r, why.Age)
	}
	if why.Table != nil {
		top := r.Y
		drawTable(w, r, why.Table)
		w.On(widget.Region{Rect: ui.Rect{X: r.X, Y: top, W: r.W, H: r.Y - top}, Tip: func() string { return why.TableNote }})
		r.CutTop(6)
	}
	for _, section := range why.Sections {
		w.Label(r.CutTop(20), section.Table.Name, widget.Bold, widget.Ink)
		drawTable(w, r, &section.Table)
		paragraph(section.Note, widget.Small, viewmodel.Quiet)
	}
	for _, fact := range why.Facts {
		w.Label(ui.Rect{X: r.X, Y: r.Y, W: 60, H: widget.LineHeight(widget.Small)}, fact.Label, widget.Small, widget.Dim)
		text := ui.Rect{X: r.X + 62, Y: r.Y, W: r.W - 62}
		w.Paragraph(&text, fact.Text, widget.Small, widget.Ink)
		r.CutTop(text.Y - r.Y)
	}
	r.CutTop(6)
}

func drawAge(w *widget.Screen, r *ui.Rect, age *viewmodel.Age) {
	above, bar := r.CutTop(17), r.CutTop(11)
	w.List.Fill(bar, widget.Backdrop)
	for _, p := range age.Parts {
		w.List.Fill(ui.Rect{X: bar.X + bar.W*p.From, Y: bar.Y, W: bar.W*p.Share - 1, H: bar.H}, p.Color)
	}
	taken := w.Label(above, age.Caption.Text, widget.Small, widget.ColorOf(age.Caption.Tone))
	if x, width := bar.X+bar.W*age.Limit, widget.Small.Width(age.LimitName); age.LimitName != "" {
		w.List.Fill(ui.Rect{X: x - 1, Y: bar.Y - 2, W: 2, H: bar.H + 4}, widget.Warning)
		w.List.Text(max(min(x-width/2, above.Right()-width), above.X+taken+10), above.Center().Y, age.LimitName, widget.Small, widget.Warning)
	}
	r.CutTop(2)
	w.Flow(r, 16).Swatches(age.Legend)
	r.CutTop(4)
}
