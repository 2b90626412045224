package markup

import (
	"github.com/hindsight/hindsight/internal/viewmodel"
)

// lead tells the story. It heads a report, and in a debrief is part of the explanation.
func (w *writer) lead(why *viewmodel.Why, tag string) {
	w.element(tag, why.Title, "class", "story")
	w.element("p", why.Headline, "class", "headline")
}

func (w *writer) why(why *viewmodel.Why, withLead bool) {
	w.open("div", "class", "bar")
	w.open("h2")
	w.icon(why.Icon)
	for _, word := range why.Outcome {
		w.element("span", word.Text, "class", string(word.Tone))
		w.text(" ")
	}
	w.close("h2")
	w.group("Copy", "last", why.Controls)
	w.close("div")
	if withLead {
		w.lead(why, "p")
	}

	w.open("p")
	w.text(why.Cause.Lead + " ")
	w.element("strong", why.Cause.Words)
	w.text(" ")
	w.element("code", why.Cause.Identifier)
	w.text(when(why.Cause.Remark != "", ", "+why.Cause.Remark))
	w.close("p")
	w.labelled("What to check:", why.Advice, viewmodel.Advice)
	w.labelled("Evidence:", why.Evidence, viewmodel.Quiet)
	if why.Age != nil {
		w.age(why.Age)
	}
	if why.Table != nil {
		w.scrolled(why.Table)
		w.labelled("", why.TableNote, viewmodel.Quiet)
	}
	for i := range why.Sections {
		section := &why.Sections[i]
		w.element("h3", section.Table.Name)
		w.scrolled(&section.Table)
		w.labelled("", section.Note, viewmodel.Quiet)
	}
	w.open("dl")
	for _, fact := range why.Facts {
		w.element("dt", fact.Label)
		w.element("dd", fact.Text)
	}
	w.close("dl")
}

// labelled writes a paragraph, unless it has no text.
func (w *writer) labelled(label, text string, tone viewmodel.Tone) {
	if text != "" {
		w.open("p", "class", string(tone))
		w.element("strong", label)
		w.text(" " + text)
		w.close("p")
	}
}

func (w *writer) age(age *viewmodel.Age) {
	percent := func(share float64) string { return number(100*share) + "%" }
	w.open("figure", "class", "age")
	w.open("figcaption")
	w.element("span", age.Caption.Text, "class", string(age.Caption.Tone))
	w.element("span", age.LimitName, "class", string(viewmodel.Warning))
	w.close("figcaption")
	w.open("svg", "aria-hidden", "true")
	for _, p := range age.Parts {
		w.element("rect", "", "x", percent(p.From), "y", "2", "width", percent(p.Share), "height", "12", "fill", hex(p.Color))
	}
	if age.LimitName != "" {
		w.element("rect", "", "x", percent(age.Limit), "width", "2", "height", "16", "class", "limit")
	}
	w.close("svg")
	w.swatches("Parts of the age", age.Legend)
	w.close("figure")
}
