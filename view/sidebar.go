package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

const (
	shotsTab = iota
	correctionsTab
	findingsTab
	notesTab
)

// tabs returns those that the recording has a use for.
func (v *Viewer) tabs() []int {
	if len(v.index.corrections) == 0 {
		return []int{shotsTab, findingsTab, notesTab}
	}
	return []int{shotsTab, correctionsTab, findingsTab, notesTab}
}

const rowHeight = 19

type sidebar struct {
	tab               int
	row               int // the finding or note chosen, or -1
	scroll, whyScroll float64
	reveal            bool // scroll to the selection at the next draw
}

func (s *sidebar) open(tab int) { s.tab, s.row, s.scroll, s.reveal = tab, -1, 0, true }

// show scrolls a list of a height so that part of it is in view, if that was asked for.
func (s *sidebar) show(top, bottom, height float64) {
	if s.reveal {
		s.scroll, s.reveal = min(max(s.scroll, bottom+rowHeight-height), top-min(rowHeight, (height-bottom+top)/2)), false
	}
}

func (v *Viewer) drawSidebar(r ui.Rect) {
	v.list.Fill(r.CutLeft(1), rule)
	bar := r.CutTop(28).Inset(6, 4)
	names := []string{
		fmt.Sprintf("Shots %d", len(v.listed)), fmt.Sprintf("Corrections %d", len(v.listedCorrections)),
		fmt.Sprintf("Findings %d", len(v.index.findings)), fmt.Sprintf("Notes %d", len(v.notes)),
	}
	for _, tab := range v.tabs() {
		name := names[tab]
		v.button(bar.CutLeft(small.Width(name)+22).Inset(2, 0), name, "[Tab]", v.sidebar.tab == tab, func() { v.sidebar.open(tab) })
	}
	for _, name := range []string{"Next dispute", "Next"} {
		if small.Width(name)+20 <= bar.W {
			v.keyButton(bar.CutRight, name, "d", "the next shot on which screen and server disagree", false)
			break
		}
	}

	list := r.CutTop(24 + rowHeight*math.Floor(max(3, min((r.H-330)/rowHeight, 0.4*r.H/rowHeight))))
	switch v.sidebar.tab {
	case shotsTab:
		v.drawFilters(list.CutTop(24))
		v.drawShotList(list)
	case correctionsTab:
		v.drawFilters(list.CutTop(24))
		v.drawCorrectionList(list)
	default:
		v.drawTextList(list)
	}
	v.list.Fill(r.CutTop(5).Inset(0, 2), rule)
	r.CutLeft(10)
	v.scrolled(r, &v.sidebar.whyScroll, v.drawWhy)
}

func (v *Viewer) drawFilters(bar ui.Rect) {
	bar.CutBottom(4)
	bar.CutLeft(6)
	f, whose := v.filter, "this client"
	if f.everyone {
		whose = "all clients"
	}
	v.keyButton(bar.CutLeft, whose, "u", "list this client's shots, or everyone's", f.everyone)
	if v.sidebar.tab == correctionsTab {
		return
	}
	v.keyButton(bar.CutLeft, "verdict: "+cmp.Or(f.verdict, "any"), "v", "filter by verdict", f.verdict != "")
	v.keyButton(bar.CutLeft, "cause: "+cmp.Or(string(f.cause), "any"), "k", "filter by cause", f.cause != "")
}

func (v *Viewer) drawShotList(r ui.Rect) {
	if len(v.listed) == 0 {
		text := "No shot passes the filters."
		if !v.load.Done {
			text = "Reading…"
		} else if len(v.index.shots) == 0 {
			text = "The recording has no shots."
		}
		v.labelCentered(r, text, normal, dim)
		return
	}
	if v.sidebar.reveal {
		if i := slices.Index(v.listed, v.selected); i >= 0 {
			v.sidebar.show(float64(i)*rowHeight, float64(i+1)*rowHeight, r.H)
		}
	}
	v.scrolled(r, &v.sidebar.scroll, func(rows *ui.Rect) {
		first := max(0, min(int((r.Y-rows.Y)/rowHeight), len(v.listed)))
		end := min(first+int(r.H/rowHeight)+2, len(v.listed))
		rows.CutTop(float64(first) * rowHeight)
		columns := columnsFor(v.listed[first:end])
		for _, s := range v.listed[first:end] {
			v.drawShotRow(rows.CutTop(rowHeight), s, columns)
		}
		rows.CutTop(float64(len(v.listed)-end) * rowHeight)
	})
}

func (v *Viewer) highlight(row ui.Rect, selected bool) {
	if selected {
		v.list.Fill(row, chosen)
	} else if v.list.Visible(row).Contains(v.pointer) {
		v.list.Fill(row, raised)
	}
}

// shotColumns are the widths that depend on the shots in view.
type shotColumns struct{ number, verdict, seen float64 }

func columnsFor(shots []*explain.Shot) shotColumns {
	c := shotColumns{number: 48, verdict: 58, seen: 62}
	for _, s := range shots {
		c.number = max(c.number, min(normal.Width("#"+s.Number())+8, 88))
		c.verdict = max(c.verdict, min(normal.Width(s.Part())+8, 72))
		c.seen = max(c.seen, min(small.Width("seen "+s.SeenPart())+8, 84))
	}
	return c
}

func (v *Viewer) drawShotRow(row ui.Rect, s *explain.Shot, columns shotColumns) {
	v.highlight(row, s == v.selected)
	v.onClick(row, "", func() { v.selectShot(s) })
	at := row.CutLeft(28).Center().Add(ui.Pt(2, -1))
	verdictMark(&v.list, at, s.Verdict)
	name, cause := "#"+s.Number(), dim
	if disputed(s) {
		disputeMark(&v.list, at)
		cause = rayYellow
	}
	width := columns.number
	if v.filter.everyone {
		name, width = s.Client.String()+" "+name, width+16
	}
	v.label(row.CutLeft(width), normal.Elide(name, width-4), normal, ink)
	clock := explain.Clock(s.Time())
	v.label(row.CutLeft(max(68, normal.Width(clock)+10)), clock, normal, dim)
	v.label(row.CutLeft(columns.verdict), cmp.Or(s.Part(), string(s.Verdict)), normal, verdictColor(s.Verdict))
	if s.OnScreen != "" {
		v.label(row.CutRight(columns.seen), "seen "+cmp.Or(s.SeenPart(), string(s.OnScreen)), small, dim)
	}
	v.label(row, string(s.Cause), normal, cause)
}

// textRow is a finding or a note.
type textRow struct {
	text string
	open func()
}

func (v *Viewer) textRows() (rows []textRow) {
	if v.sidebar.tab == notesTab {
		for _, n := range v.notes {
			rows = append(rows, textRow{explain.Clock(n.T) + "  " + n.Text, func() { v.moveTo(cursor{t: n.T}) }})
		}
		return rows
	}
	for _, f := range v.index.findings {
		rows = append(rows, textRow{f.Summary, func() {
			v.setClient(f.Client)
			v.moveTo(cursor{t: time.Duration(f.From * 1e9)})
			if f.Example != nil {
				v.selectShot(cmp.Or(v.find(f.Example), f.Example))
			} else if f.Correction != nil {
				v.selectCorrection(v.findCorrection(f.Correction))
				v.sidebar.tab = findingsTab
			}
		}})
	}
	return rows
}

func (v *Viewer) drawTextList(r ui.Rect) {
	rows, notes := v.textRows(), v.sidebar.tab == notesTab
	switch {
	case len(rows) > 0:
	case notes:
		v.labelCentered(r, "No notes. Press n to add one at the cursor.", normal, dim)
	case v.load.Done:
		v.labelCentered(r, "No systematic fault was found.", normal, dim)
	default:
		v.labelCentered(r, "Reading…", normal, dim)
	}
	textWidth := r.W - 28
	if notes {
		textWidth -= 90
	}
	heights, top := make([]float64, len(rows)), 0.0
	for i, row := range rows {
		if heights[i] = 6 + lineHeight(normal)*float64(len(normal.Wrap(row.text, textWidth))); i == v.sidebar.row {
			v.sidebar.show(top, top+heights[i], r.H)
		}
		top += heights[i]
	}
	v.scrolled(r, &v.sidebar.scroll, func(list *ui.Rect) {
		for i, row := range rows {
			area := list.CutTop(heights[i])
			if v.list.Visible(area).Empty() {
				continue
			}
			v.highlight(area, i == v.sidebar.row)
			v.onClick(area, "", func() {
				v.sidebar.row = i
				row.open()
			})
			if buttons := (ui.Rect{X: area.Right() - 92, Y: area.Y + 2, W: 90, H: 19}); notes {
				v.button(buttons.CutLeft(38), "Edit", "[Enter]", false, func() { v.askNote(i) })
				v.button(buttons.CutRight(48), "Delete", "[Delete]", false, func() { v.replaceNote(i, Note{}) })
			}
			v.paragraph(&ui.Rect{X: area.X + 10, Y: area.Y + 3, W: textWidth}, row.text, normal, ink)
		}
	})
}
