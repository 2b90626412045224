package view

import (
	"fmt"
	"strconv"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/internal/describe"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

const (
	// pageScale makes the smallest text of the pictures 14 pixels, as the rest of a page's is.
	pageScale = 14.0 / 11
	// pageRows is how many incidents a page lists at once.
	pageRows = 60
)

// pageState is what only a viewer in a page has.
type pageState struct {
	firstRow int
	revealed int // the lists' Reveals when firstRow was last moved to the chosen row
}

func (v *Viewer) asPage() *pageState {
	if v.page == nil {
		v.page = &pageState{revealed: -1}
	}
	return v.page
}

// Describe is Draw for Hindsight's own web page, which makes the controls and the text itself. The page says how large
// it has made the scene and the timeline, and whether it is roomy enough for graphs. The result is valid until the next call.
func (v *Viewer) Describe(scene, timeline ui.Point, roomy bool) *viewmodel.Page {
	v.asPage()
	v.timeline.Roomy = roomy && inDebrief(v)
	now := v.model.Moment()
	page := &viewmodel.Page{
		Picture:  &v.screen.List,
		Scene:    ui.Rect{W: scene.X / pageScale, H: scene.Y / pageScale},
		Timeline: ui.Rect{Y: scene.Y/pageScale + 1, W: timeline.X / pageScale, H: timeline.Y / pageScale},
	}
	v.screen.Reset(ui.Pt(max(page.Scene.W, page.Timeline.W), page.Timeline.Bottom()), pageScale)
	if world := page.Scene; !world.Empty() {
		restore := v.screen.List.Clip(world)
		v.screen.List.Fill(world, widget.Backdrop)
		v.drawMotionPlot(&world)
		v.world.Draw(world, world, ui.Rect{}, &now)
		restore()
	}
	if !page.Timeline.Empty() {
		v.timeline.Draw(page.Timeline)
	}
	page.TimelineHeight, page.Crowded = v.timeline.Height()*pageScale, v.model.Glitch() != nil || v.world.SideBySide() || v.model.ShowsPeers() && len(v.model.Index.Peers()) > 4
	page.Tip, page.TimelineKey = v.screen.Tip(), v.timeline.Key()

	page.Header, page.Camera, page.Transport = v.header(), v.camera(), v.transport(&now)
	page.Notices, page.Passing, page.Message = v.standingNotices(), v.passingNotices(&now), v.message()
	page.Inspector = describe.Inspector(v.model, &now, v.world.Following())
	page.State = v.describeState(&now)
	page.Lists, page.Why = v.pageOfRows(), describe.Why(v.model)
	page.Prompt, page.Help = v.prompt.describe(), v.describeHelp()
	return page
}

// pageOfRows returns the lists with some of the rows, and buttons for the others. The rows move on as the chosen one nears their end.
func (v *Viewer) pageOfRows() *viewmodel.Lists {
	const margin = 5
	p := v.page
	if chosen := v.lists.Chosen(); p.revealed != v.lists.Reveals {
		if chosen < p.firstRow+margin || chosen >= p.firstRow+pageRows-margin {
			p.firstRow = chosen - pageRows/2
		}
		p.revealed = v.lists.Reveals
	}
	lists := v.lists.Describe(p.firstRow, pageRows)
	if lists == nil {
		return nil
	}
	p.firstRow = lists.First
	more := func(count int, which string, first int) *viewmodel.Control {
		if count <= 0 {
			return nil
		}
		return &viewmodel.Control{Label: fmt.Sprintf("%d %s", count, which), Command: viewmodel.Command{Name: viewmodel.ShowRows, Value: strconv.Itoa(first)}}
	}
	end := lists.First + len(lists.Table.Rows)
	lists.Earlier, lists.Later = more(lists.First, "earlier", lists.First-pageRows), more(lists.Total-end, "later", end)
	return lists
}
