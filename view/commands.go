package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view/internal/describe"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/ui"
)

// command is a row of the key list. Buttons run commands by their keys too, so mouse and keyboard cannot drift apart.
type command struct {
	keys string // separated by spaces
	help string
	// works says whether the keys have a use in a viewer. Those that have none are not listed, and do nothing.
	works func(*Viewer) bool
	// run gets the index of the key used.
	run func(v *Viewer, key int)
}

func always(*Viewer) bool         { return true }
func inWindow(v *Viewer) bool     { return v.page == nil }
func inDebrief(v *Viewer) bool    { return !v.model.IsReport() }
func hasList(v *Viewer) bool      { return v.lists.Any() }
func hasRounds(v *Viewer) bool    { return len(v.model.Index.Rounds) > 1 }
func hasClients(v *Viewer) bool   { return inDebrief(v) && len(v.model.Index.Order) > 1 }
func hasShots(v *Viewer) bool     { return len(v.model.Shots.All) > 0 }
func hasTicks(v *Viewer) bool     { return len(v.model.Index.Ticks) > 0 }
func hasIncidents(v *Viewer) bool { return len(v.model.ListsInUse()) > 0 }
func canFilter(v *Viewer) bool    { return inDebrief(v) && hasIncidents(v) }
func in3D(v *Viewer) bool         { return v.model.Is3D() }
func hasTabs(v *Viewer) bool      { return v.lists.Several() }
func showsPeers(v *Viewer) bool   { return v.model.ShowsPeers() }
func hasServer(v *Viewer) bool    { return !v.model.Index.Serverless() }
func hasMoments(v *Viewer) bool   { return hasShots(v) || !hasServer(v) }

type commandGroup struct {
	name     string
	commands []command
}

// sign turns the index of a pair of keys into a direction.
func sign(key int) int { return 2*key - 1 }

// arrow turns the index of Left, Right, Up and Down into a direction.
func arrow(key int) ui.Point { return [...]ui.Point{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}}[key] }

var commandGroups = []commandGroup{
	{"Time", []command{
		{"Space r", "play or pause; play in reverse", always, func(v *Viewer, key int) { v.model.TogglePlay(key == 1) }},
		{"Left Right", "one drawn frame", always, func(v *Viewer, key int) { v.model.StepFrames(sign(key)) }},
		{"Shift+Left Shift+Right", "one server tick", hasTicks, func(v *Viewer, key int) { v.model.StepTicks(sign(key)) }},
		{"[ ]", "slower, faster", always, func(v *Viewer, key int) {
			v.model.Playback.Speed = max(model.Slowest, min(v.model.Playback.Speed*[]float64{0.5, 2}[key], model.Fastest))
		}},
		{"Home End", "start, end", always, func(v *Viewer, key int) { v.GoTo([]time.Duration{v.model.Load.Start, v.model.Load.End}[key]) }},
		{"g", "go to a time, tick or incident", always, func(v *Viewer, _ int) { v.askWhere() }},
		{"m", "the shot's next moment, such as its verdict", hasMoments, func(v *Viewer, _ int) { v.nextLandmark() }},
		{"R", "next round, where t starts again", hasRounds, func(v *Viewer, _ int) {
			v.model.ShowRound(model.Cycle(v.model.Index.Rounds, v.model.Index.Round, 1))
		}},
		{"i o l", "loop from here, to here; no loop", always, func(v *Viewer, key int) {
			switch p := &v.model.Playback; key {
			case 0:
				p.LoopFrom = record.Some(v.model.Cursor.T)
			case 1:
				p.LoopTo = record.Some(v.model.Cursor.T)
			default:
				p.LoopFrom.Set, p.LoopTo.Set = false, false
			}
		}},
		{"- +", "zoom the timeline", always, func(v *Viewer, key int) { v.timeline.Zoom([]float64{2, 0.5}[key]) }},
		{", .", "pan the timeline", always, func(v *Viewer, key int) { v.timeline.Pan(float64(sign(key)) / 4) }},
		{"z 0", "timeline on the selection, on everything", always, func(v *Viewer, key int) {
			if key == 0 {
				v.timeline.ShowSelection()
			} else {
				v.timeline.ShowAll()
			}
		}},
		{"G", "show or hide the timeline's graphs", hasServer, func(v *Viewer, _ int) { v.timeline.Graphs = record.Some(!v.timeline.ShowsGraphs()) }},
	}},
	{"Incidents and notes", []command{
		{"Up Down", "previous, next in the list", hasList, func(v *Viewer, key int) { v.lists.StepList(sign(key)) }},
		{"D d", "previous, next dispute or fault of any client", canFilter, func(v *Viewer, key int) {
			v.model.StepFaults(v.lists.Faults(), sign(key))
		}},
		{"C c", "previous, next client", hasClients, func(v *Viewer, key int) {
			v.model.SetClient(model.Cycle(v.model.Index.Clients(), v.model.Client, sign(key)))
		}},
		{"u v k", "filter by client, verdict, cause", canFilter, func(v *Viewer, key int) {
			v.lists.StepFilter([]string{viewmodel.FilterWhose, viewmodel.FilterShow, viewmodel.FilterCause}[key])
		}},
		{"/", "search the incidents", canFilter, func(v *Viewer, _ int) { v.startSearch() }},
		{"w", "turn to the next list", hasTabs, func(v *Viewer, _ int) { v.lists.NextTab() }},
		{"PageUp PageDown", "scroll the explanation", inWindow, func(v *Viewer, key int) { v.sidebar.WhyScroll += 100 * float64(sign(key)) }},
		{"y Y", "copy the explanation, the moment", always, func(v *Viewer, key int) { v.copy(key == 1) }},
		{"n", "add a note", always, func(v *Viewer, _ int) { v.askNote(v.model.NewNote()) }},
		{"Enter Delete", "edit, delete the note at the cursor", always, func(v *Viewer, key int) {
			if key == 1 || !v.lists.OpenChosenFinding() {
				v.changeNote(key == 1)
			}
		}},
		{"U", "bring back the last deleted note", always, func(v *Viewer, _ int) { v.undoDelete() }},
		{"b", "write a bug report of the selection", hasIncidents, func(v *Viewer, _ int) { v.askForReport() }},
	}},
	{"World", []command{
		{"f a", "fit the selection, fit all", always, func(v *Viewer, key int) {
			if key == 1 {
				v.world.FrameAll()
			} else if v.model.Selected != nil || v.needShot() {
				v.world.FrameSelection()
			}
		}},
		{"X x", "zoom out, in", always, func(v *Viewer, key int) { v.world.Zoom([]float64{1 / 1.5, 1.5}[key]) }},
		{"Ctrl+Left Ctrl+Right Ctrl+Up Ctrl+Down", "pan, turn", always, func(v *Viewer, key int) { v.world.Pan(arrow(key).Mul(-60)) }},
		{"E e", "inspect the previous, next entity", always, func(v *Viewer, key int) {
			v.model.Inspected = model.Cycle(v.model.EntityIDs(), v.model.Inspected, sign(key))
		}},
		{"t", "follow the inspected entity", always, func(v *Viewer, _ int) { v.world.ToggleFollow() }},
		{"1 2 3 4 5", "switch a layer", hasServer, func(v *Viewer, key int) { v.world.ToggleLayer(key) }},
		{"P p", "3D: previous, next projection", in3D, func(v *Viewer, key int) { v.world.StepProjection(sign(key)) }},
		{"S L", "show the state as a tree; with guesses", showsPeers, func(v *Viewer, key int) {
			if key == 0 {
				v.toggleState()
			} else {
				v.tree.Live = !v.tree.Live
			}
		}},
		{"s", "shooter, server and victim side by side", hasShots, func(v *Viewer, _ int) { v.world.Split = !v.world.Split && v.needShot() }},
	}},
	{"Viewer", []command{
		{"Ctrl+- Ctrl++", "smaller, larger text", inWindow, func(v *Viewer, key int) {
			v.textZoom = max(0.7, min(v.textZoom*[]float64{1 / 1.15, 1.15}[key], v.textZoom*v.roomToGrow))
		}},
		{"O", "open another recording", func(v *Viewer) bool { return inWindow(v) || inDebrief(v) }, func(v *Viewer, _ int) { v.effects = append(v.effects, Open{}) }},
		{"?", "this list", always, func(v *Viewer, _ int) { v.help = !v.help }},
		{"Escape", "close what is open, end a search", always, func(v *Viewer, _ int) {
			if !v.help && !v.world.Split && v.model.Inspected.IsZero() {
				v.lists.ClearSearch()
			}
			v.help, v.world.Split, v.model.Inspected = false, false, record.ID{}
			v.world.StopFollowing()
		}},
		{"q", "quit", inWindow, func(v *Viewer, _ int) { v.effects = append(v.effects, Quit{}) }},
	}},
}

// aliases are the usual shortcuts, and the keys that need Shift on many layouts and so also work without.
var aliases = map[string]string{"=": "+", "Ctrl+=": "Ctrl++", "Ctrl+C": "y", "Ctrl+F": "/", "Ctrl+O": "O", "Ctrl+Z": "U", "Tab": "w"}

func (v *Viewer) run(key string) {
	key = cmp.Or(aliases[key], key)
	for _, group := range commandGroups {
		for _, c := range group.commands {
			if i := slices.Index(strings.Fields(c.keys), key); i >= 0 && c.works(v) {
				v.touched, v.model.Message = true, model.Message{}
				c.run(v, i)
				return
			}
		}
	}
}

func (v *Viewer) copy(place bool) {
	switch {
	case place:
		v.effects = append(v.effects, CopyPlace{v.Place()})
	case v.model.Selected != nil && v.model.IsReport(): // whose reader is not the player
		story := describe.Why(v.model).Title + ".\n\n" + v.model.Retell(v.model.Selected, v.Account())
		v.effects = append(v.effects, Copy{story})
	case v.model.Selected != nil || v.needShot():
		v.effects = append(v.effects, Copy{v.Account()})
	}
}

func (v *Viewer) startSearch() {
	if inWindow(v) {
		v.sidebar.StartSearch()
	} else { // which moves to its own field
		v.lists.Search(v.model.Filter.Search)
	}
}

func (v *Viewer) nextLandmark() {
	marks := v.model.Landmarks()
	if len(marks) == 0 && !v.needShot() {
		return
	}
	next := slices.IndexFunc(marks, func(l model.Landmark) bool { return l.At.T > v.model.Cursor.T })
	v.goToLandmark(max(0, next))
}

func (v *Viewer) goToLandmark(number int) {
	if marks := v.model.Landmarks(); number >= 0 && number < len(marks) {
		v.model.Playback.Playing = false
		v.model.MoveTo(marks[number].At)
	}
}

// askForReport writes a zip. A page can write itself too, so it asks which.
func (v *Viewer) askForReport() {
	if v.model.Selected == nil && !v.needShot() {
		return
	}
	write := func(form string) error {
		m := v.model
		v.effects = append(v.effects, WriteReport{Shot: m.Shot(), Notes: v.Notes(), Correction: m.Correction(), Incident: m.Selected, Page: form == "page"})
		return nil
	}
	if inWindow(v) {
		_ = write("zip") // it never fails
		return
	}
	v.prompt = &prompt{title: "Save a bug report", accept: write, buttons: []viewmodel.Control{
		{Label: "Save a page", Tip: "One file that anyone can open in a browser.", Command: viewmodel.Command{Name: viewmodel.Answer, Value: "page"}},
		{Label: "Save a zip", Tip: "Markdown, a picture, a GIF and the clip, for a ticket.", Command: viewmodel.Command{Name: viewmodel.Answer, Value: "zip"}},
	}}
}

func (v *Viewer) needShot() bool {
	if v.model.Shot() == nil {
		v.model.AskForShot()
	}
	return v.model.Shot() != nil
}
