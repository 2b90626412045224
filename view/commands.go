package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/ui"
)

// command is a row of the key list. Buttons run commands by their keys too, so
// mouse and keyboard cannot drift apart. run gets the index of the key used.
type command struct {
	keys string // separated by spaces
	help string
	run  func(v *Viewer, key int)
}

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
		{"Space r", "play or pause; play in reverse", func(v *Viewer, key int) { v.model.TogglePlay(key == 1) }},
		{"Left Right", "one drawn frame", func(v *Viewer, key int) { v.model.StepFrames(sign(key)) }},
		{"Shift+Left Shift+Right", "one server tick", func(v *Viewer, key int) { v.model.StepTicks(sign(key)) }},
		{"[ ]", "slower, faster", func(v *Viewer, key int) {
			v.model.Playback.Speed = max(model.Slowest, min(v.model.Playback.Speed*[]float64{0.5, 2}[key], model.Fastest))
		}},
		{"Home End", "start, end", func(v *Viewer, key int) { v.GoTo([]time.Duration{v.model.Load.Start, v.model.Load.End}[key]) }},
		{"g", "go to a time, tick or shot", func(v *Viewer, _ int) { v.askWhere() }},
		{"R", "next round, where t starts again", func(v *Viewer, _ int) {
			v.model.ShowRound(model.Cycle(v.model.Index.Rounds, v.model.Index.Round, 1))
		}},
		{"i o l", "loop from here, to here; no loop", func(v *Viewer, key int) {
			switch p := &v.model.Playback; key {
			case 0:
				p.LoopFrom = record.Some(v.model.Cursor.T)
			case 1:
				p.LoopTo = record.Some(v.model.Cursor.T)
			default:
				p.LoopFrom.Set, p.LoopTo.Set = false, false
			}
		}},
		{"- +", "zoom the timeline", func(v *Viewer, key int) { v.timeline.Zoom([]float64{2, 0.5}[key]) }},
		{", .", "pan the timeline", func(v *Viewer, key int) { v.timeline.Pan(float64(sign(key)) / 4) }},
		{"z 0", "timeline on the shot, on everything", func(v *Viewer, key int) {
			if key == 0 {
				v.timeline.ShowSelection()
			} else {
				v.timeline.ShowAll()
			}
		}},
	}},
	{"Shots and notes", []command{
		{"Up Down", "previous, next in the list", func(v *Viewer, key int) { v.sidebar.StepList(sign(key)) }},
		{"D d", "previous, next dispute of any client", func(v *Viewer, key int) { v.model.StepDisputes(sign(key)) }},
		{"C c", "previous, next client", func(v *Viewer, key int) {
			v.model.SetClient(model.Cycle(v.model.Index.Clients(), v.model.Client, sign(key)))
		}},
		{"u v k", "filter by client, verdict, cause", func(v *Viewer, key int) {
			switch f := &v.model.Filter; key {
			case 0:
				f.Everyone = !f.Everyone
			case 1:
				f.Verdict = model.Cycle(model.VerdictFilters, f.Verdict, 1)
			default:
				f.Cause = model.Cycle(v.model.CausesPresent(), f.Cause, 1)
			}
			v.sidebar.ShowFiltered(key == 0)
			v.model.Refilter()
		}},
		{"/", "search the shots and corrections", func(v *Viewer, _ int) { v.sidebar.StartSearch() }},
		{"Tab w", "shots, corrections, findings, notes", func(v *Viewer, _ int) { v.sidebar.NextTab() }},
		{"PageUp PageDown", "scroll the explanation", func(v *Viewer, key int) { v.sidebar.ScrollWhy(100 * float64(sign(key))) }},
		{"y Y", "copy the explanation, the moment", func(v *Viewer, key int) { v.copy(key == 1) }},
		{"n", "add a note", func(v *Viewer, _ int) { v.askNote(model.Note{T: v.model.Cursor.T}) }},
		{"Enter Delete", "edit, delete the note at the cursor", func(v *Viewer, key int) {
			if key == 1 || !v.sidebar.OpenRow() {
				v.changeNote(key == 1)
			}
		}},
		{"U", "bring back the last deleted note", func(v *Viewer, _ int) { v.undoDelete() }},
		{"b", "write a bug report of the shot", func(v *Viewer, _ int) {
			if v.model.Selected != nil || v.needShot() {
				v.effects = append(v.effects, WriteReport{v.model.Shot(), v.Notes(), v.model.Correction(), v.model.Selected})
			}
		}},
	}},
	{"World", []command{
		{"f a", "fit the shot, fit all", func(v *Viewer, key int) {
			if key == 1 {
				v.world.FrameAll()
			} else if v.model.Selected != nil || v.needShot() {
				v.world.FrameSelection()
			}
		}},
		{"X x", "zoom out, in", func(v *Viewer, key int) { v.world.Zoom([]float64{1 / 1.5, 1.5}[key]) }},
		{"Ctrl+Left Ctrl+Right Ctrl+Up Ctrl+Down", "pan, turn", func(v *Viewer, key int) { v.world.Pan(arrow(key).Mul(-60)) }},
		{"E e", "inspect the previous, next entity", func(v *Viewer, key int) {
			v.model.Inspected = model.Cycle(v.model.EntityIDs(), v.model.Inspected, sign(key))
		}},
		{"t", "follow the inspected entity", func(v *Viewer, _ int) { v.world.ToggleFollow() }},
		{"1 2 3 4 5", "switch a layer", func(v *Viewer, key int) { v.world.ToggleLayer(key) }},
		{"P p", "3D: previous, next projection", func(v *Viewer, key int) { v.world.StepProjection(sign(key)) }},
		{"s", "shooter, server and victim side by side", func(v *Viewer, _ int) { v.world.Split = !v.world.Split && v.needShot() }},
	}},
	{"Window", []command{
		{"Ctrl+- Ctrl++", "smaller, larger text", func(v *Viewer, key int) {
			v.textZoom = max(0.7, min(v.textZoom*[]float64{1 / 1.15, 1.15}[key], v.textZoom*v.roomToGrow))
		}},
		{"O", "open another recording", func(v *Viewer, _ int) { v.effects = append(v.effects, Open{}) }},
		{"?", "this list", func(v *Viewer, _ int) { v.help = !v.help }},
		{"Escape", "close what is open, end a search", func(v *Viewer, _ int) {
			if !v.help && !v.world.Split && v.model.Inspected.IsZero() {
				v.sidebar.ClearFilters()
			}
			v.help, v.world.Split, v.model.Inspected = false, false, record.ID{}
			v.world.StopFollowing()
		}},
		{"q", "quit", func(v *Viewer, _ int) { v.effects = append(v.effects, Quit{}) }},
	}},
}

// aliases are the usual shortcuts, and the keys that need Shift on many layouts and so also work without.
var aliases = map[string]string{"=": "+", "Ctrl+=": "Ctrl++", "Ctrl+C": "y", "Ctrl+F": "/", "Ctrl+O": "O", "Ctrl+Z": "U"}

func (v *Viewer) run(key string) {
	key = cmp.Or(aliases[key], key)
	for _, group := range commandGroups {
		for _, c := range group.commands {
			if i := slices.Index(strings.Fields(c.keys), key); i >= 0 {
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
	case v.model.Selected != nil || v.needShot():
		v.effects = append(v.effects, Copy{v.Account()})
	}
}

func (v *Viewer) needShot() bool {
	if v.model.Shot() == nil {
		v.model.AskForShot()
	}
	return v.model.Shot() != nil
}

// Handle takes one input, in the points of the last Draw, and returns what must be done outside.
func (v *Viewer) Handle(e ui.Event) []Effect {
	v.effects = nil
	switch {
	case e.Action == ui.Press || e.Action == ui.Release || e.Action == ui.Move || e.Action == ui.Scroll:
		if e.Action == ui.Press {
			v.touched, v.model.Message, v.sidebar.Searching = true, model.Message{}, false
		}
		v.screen.Point(e)
	case v.prompt != nil:
		v.typeIn(e)
	case v.sidebar.Searching:
		v.sidebar.TypeInSearch(e)
	case e.Action == ui.Type && e.Replaces == 0: // what an input method rewrites has had its turn as a command
		for _, r := range e.Key {
			v.run(string(r))
		}
	case e.Action == ui.KeyDown && e.Ctrl:
		v.run("Ctrl+" + e.Key)
	case e.Action == ui.KeyDown && len(e.Key) > 1 && e.Shift: // a character comes as Type
		v.run("Shift+" + e.Key)
	case e.Action == ui.KeyDown && len(e.Key) > 1:
		v.run(e.Key)
	}
	return v.effects
}
