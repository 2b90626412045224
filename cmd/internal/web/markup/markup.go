// Package markup makes real elements of the view model. The same code writes a report's page, which can
// be read without scripts, and runs in the browser to keep the page up to date.
package markup

import (
	"fmt"

	"github.com/hindsight/hindsight/internal/viewmodel"
)

// Regions returns the HTML for each part of the page, by the id that the part has in page.html.
func Regions(p *viewmodel.Page) map[string]string {
	regions := map[string]string{}
	var w *writer
	region := func(id string, body func()) {
		w = &writer{}
		body()
		regions[id] = w.out.String()
	}
	region("name", func() { w.name(&p.Header) })
	region("controls", func() { w.group("Recording", "", p.Header.Controls) })
	region("lead", func() {
		if p.Header.Report && p.Why != nil {
			w.lead(p.Why, "h2")
		}
	})
	region("camera", func() {
		w.group("View", "", p.Camera.Views)
		w.group("Framing", "last", p.Camera.Framing)
	})
	region("layers", func() { w.group("Layers", "", p.Camera.Layers) })
	region("legend", func() { w.swatches("Legend of the picture", p.Camera.Legend) })
	region("notices", func() { w.notices(p.Notices...) })
	region("passing", func() { w.notices(p.Passing...) })
	region("message", func() { w.notices(p.Message) })
	region("inspector", func() { w.inspector("Inspector", p.Inspector) })
	region("state", func() { w.inspector("State", p.State) })
	region("transport", func() { w.transport(&p.Transport) })
	region("timeline-key", func() { w.swatches("Legend of the timeline", p.TimelineKey) })
	region("tip", func() { w.text(p.Tip) })
	region("lists", func() { w.lists(p.Lists) })
	region("why", func() {
		if p.Why != nil {
			w.why(p.Why, !p.Header.Report)
		} else if !p.Header.Reading {
			w.element("p", viewmodel.NothingSelected, "class", "quiet")
		}
	})
	region("spoken", func() {
		if p.Why != nil {
			w.text(p.Why.Title + ". " + p.Why.Headline)
		}
	})
	region("dialog", func() {
		if p.Prompt != nil {
			w.prompt(p.Prompt)
		} else if p.Help != nil {
			w.help(p.Help)
		}
	})
	return regions
}

// Details returns a heading that opens to show some lines of plain text.
func Details(title, lines string) string {
	w := &writer{}
	w.open("details")
	w.element("summary", title)
	w.element("pre", lines)
	w.close("details")
	return w.out.String()
}

func (w *writer) name(h *viewmodel.Header) {
	w.element("h1", h.Name)
	w.element("span", h.About, "class", "quiet")
	if h.Reading {
		w.element("progress", "", "aria-label", "Reading", "max", "100", "value", number(100*h.Read))
		w.element("span", fmt.Sprintf("reading %.0f%%", 100*h.Read))
	}
}

func (w *writer) transport(t *viewmodel.Transport) {
	w.open("div", "class", "bar")
	w.group("Play", "", t.Play)
	w.element("strong", t.Clock, "class", "clock")
	w.element("span", t.Where, "class", "quiet where")
	w.close("div")
	w.open("div", "class", "bar")
	w.group("Moments of the incident", "", t.Moments)
	w.group("Timeline", "last", t.Timeline)
	w.close("div")
}

func (w *writer) dialogTitle(title string) {
	w.open("div", "class", "bar")
	w.element("h2", title, "id", "dialog-title")
	w.group("Dialog", "last", []viewmodel.Control{{Label: "Close", Sign: "×", Command: viewmodel.Command{Name: viewmodel.Cancel}}})
	w.close("div")
}

func (w *writer) prompt(p *viewmodel.Prompt) {
	w.dialogTitle(p.Title)
	for i, choice := range p.Choices {
		w.open("p", "class", "choice")
		w.element("button", choice.Label, "type", "button", "data-command", choice.Command.Name, "data-value", choice.Command.Value, "autofocus", when(i == 0, "autofocus"))
		w.element("span", choice.Tip)
		w.close("p")
	}
	if p.Choices != nil {
		return
	}
	w.open("form", "data-submit", viewmodel.Answer)
	field := []string{"name", "value", "aria-labelledby", "dialog-title", "aria-describedby", "dialog-hint", "autofocus", "autofocus"}
	if p.Long {
		w.element("textarea", p.Text, append(field, "rows", "4")...)
	} else {
		w.open("input", append(field, "type", "text", "autocomplete", "off", "autocapitalize", "off", "value", p.Text)...)
	}
	w.element("p", p.Hint, "class", "quiet", "id", "dialog-hint")
	w.element("p", p.Problem, "class", "warning", "role", "alert")
	w.open("div", "class", "group last")
	w.control(&viewmodel.Control{Label: "Cancel", Command: viewmodel.Command{Name: viewmodel.Cancel}})
	w.element("button", "OK", "type", "submit")
	w.close("div")
	w.close("form")
}

func (w *writer) help(h *viewmodel.Help) {
	w.dialogTitle("Keys")
	w.element("p", h.Pointer, "class", "quiet")
	w.open("div", "class", "help")
	for _, group := range h.Groups {
		w.open("section")
		w.element("h3", group.Name)
		for _, row := range group.Rows {
			w.open("div", "class", "keys")
			w.group(row.Help, "", row.Keys)
			w.element("span", row.Help)
			w.close("div")
		}
		w.close("section")
	}
	w.close("div")
}
