package view

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

const separator = "  ·  "

func (v *Viewer) header() viewmodel.Header {
	m := v.model
	rate := fmt.Sprintf("%g Hz", m.Session.TickRate)
	if m.Index.Tickless() {
		rate = "timed in ms"
	}
	about := []string{explain.Printable(cmp.Or(m.Session.Game, "unnamed game")), rate, explain.Clock(m.Load.End - m.Load.Start)}
	if m.Session.Clip.Set {
		about = append(about, "clip")
	}
	if m.Load.Following {
		about = append(about, "following")
	}
	if len(m.Index.Order) == 1 {
		about = append(about, m.Index.ClientNoun()+" "+explain.Printable(m.Client.String()))
	}
	h := viewmodel.Header{Name: v.name, About: strings.Join(about, separator), Reading: !m.Load.Done, Report: m.IsReport()}
	if m.Index.Clock > m.Load.Start && m.Load.End > m.Load.Start {
		h.Read = min(1, float64(m.Index.Clock-m.Load.Start)/float64(m.Load.End-m.Load.Start))
	}

	offer := func(works bool, controls ...viewmodel.Control) {
		if works {
			h.Controls = append(h.Controls, controls...)
		}
	}
	offer(hasClients(v) && (hasServer(v) || !m.Filter.AllClients()), v.clientMenu())
	offer(inWindow(v), widget.KeyButton("Open", "O", "open another recording"))
	offer(true, widget.KeyButton("Add note", "n", "add a note at the cursor"))
	offer(hasIncidents(v), widget.KeyButton("Bug report", "b", "write a report of the selected incident, for a ticket"))
	offer(inWindow(v), widget.SignButton("A-", "smaller text", "Ctrl+-"), widget.SignButton("A+", "larger text", "Ctrl++"))
	offer(true, widget.KeyButton("Keys", "?", "list the keys"))
	return h
}

func (v *Viewer) clientMenu() viewmodel.Control {
	m := v.model
	menu := viewmodel.Control{
		Kind: viewmodel.Menu, Label: m.Reword("Client"), Tip: "whose screen to show  [c]",
		Command: viewmodel.Command{Name: viewmodel.ShowClient, Value: m.Client.String()},
	}
	for _, id := range m.Index.Order {
		label := m.Index.ClientNoun() + " " + explain.Printable(id.String())
		if name := m.PlayerName(id); !strings.HasPrefix(name, m.Index.ClientNoun()+" ") {
			label += ": " + name
		}
		menu.Options = append(menu.Options, viewmodel.Option{Label: label, Value: id.String()})
	}
	return menu
}

func (v *Viewer) transport(now *model.Moment) viewmodel.Transport {
	m, p := v.model, &v.model.Playback
	reverse := widget.KeyToggle("Play in reverse", "r", "play in reverse", p.Playing && p.Reverse)
	reverse.Sign = "◄"
	play := widget.KeyButton("Play", "Space", "play or pause")
	if p.Playing && !p.Reverse {
		play.Label = "Pause"
	}
	t := viewmodel.Transport{
		Play:  []viewmodel.Control{widget.SignButton("|◄", "One frame back", "Left"), reverse, play, widget.SignButton("►|", "One frame on", "Right"), speedMenu(p.Speed)},
		Clock: explain.Clock(m.Cursor.T), Where: v.where(now),
	}
	for i, l := range m.Landmarks() {
		t.Moments = append(t.Moments, viewmodel.Control{
			Kind: viewmodel.Toggle, Label: strings.ToUpper(l.Name[:1]) + l.Name[1:], Tip: l.Meaning + "  [m]", On: l.At == m.Cursor,
			Command: viewmodel.Command{Name: viewmodel.GoToMoment, Value: strconv.Itoa(i)},
		})
	}
	if inDebrief(v) {
		t.Timeline = append(t.Timeline,
			widget.KeyButton("Go to", "g", m.Reword("go to a time, tick or incident")),
			widget.KeyToggle("Loop from", "i", "loop from here", p.LoopFrom.Set), widget.KeyToggle("Loop to", "o", "loop to here", p.LoopTo.Set))
	}
	if p.LoopFrom.Set || p.LoopTo.Set {
		t.Timeline = append(t.Timeline, widget.KeyButton("No loop", "l", "stop looping"))
	}
	if m.Selected != nil {
		t.Timeline = append(t.Timeline, widget.KeyButton("Zoom to "+m.Selected.Kind.Name, "z", "zoom the timeline to the selection"))
	}
	t.Timeline = append(t.Timeline, widget.KeyButton("All time", "0", "show the whole timeline"))
	if hasServer(v) {
		t.Timeline = append(t.Timeline, widget.KeyToggle("Graphs", "G", "show the snapshots, the buffer, the delay and the view error", v.timeline.ShowsGraphs()))
	}
	return t
}

func speedMenu(speed float64) viewmodel.Control {
	text := func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
	menu := viewmodel.Control{Kind: viewmodel.Menu, Label: "Speed", Tip: "speed of play  [ and ]", Command: viewmodel.Command{Name: viewmodel.SetSpeed, Value: text(speed)}}
	for x := model.Slowest; x <= model.Fastest; x *= 2 {
		label := text(x) + "×"
		if x < 1 {
			label = "1/" + text(1/x) + "×"
		}
		menu.Options = append(menu.Options, viewmodel.Option{Label: label, Value: text(x)})
	}
	return menu
}

// where gives the cursor in frames and ticks.
func (v *Viewer) where(now *model.Moment) string {
	m, where := v.model, "no frame"
	if m.ShowsPeers() { // each pane has its own tick
		return ""
	}
	if f := model.Last(now.Frames); f != nil {
		where = "drawing " + m.TickName(f.RenderTick, 1)
		if m.Index.Clock >= m.Cursor.T {
			where = fmt.Sprint("frame ", m.FrameNumber()+1, separator, where)
		}
	}
	if tick := model.Last(now.Ticks); tick != nil {
		where += separator + "server " + m.TickName(float64(tick.Tick), 0)
	}
	return where
}
