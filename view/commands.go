package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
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
		{"Space r", "play or pause; play in reverse", func(v *Viewer, key int) { v.togglePlay(key == 1) }},
		{"Left Right", "one drawn frame", func(v *Viewer, key int) { v.stepFrames(sign(key)) }},
		{"Shift+Left Shift+Right", "one server tick", func(v *Viewer, key int) { v.stepTicks(sign(key)) }},
		{"[ ]", "slower, faster", func(v *Viewer, key int) {
			v.playback.speed = max(slowest, min(v.playback.speed*[]float64{0.5, 2}[key], fastest))
		}},
		{"Home End", "start, end", func(v *Viewer, key int) { v.GoTo([]time.Duration{v.load.Start, v.load.End}[key]) }},
		{"g", "go to a time, tick or shot", func(v *Viewer, _ int) { v.askWhere() }},
		{"i o l", "loop from here, to here; no loop", func(v *Viewer, key int) {
			switch p := &v.playback; key {
			case 0:
				p.loopFrom = record.Some(v.cursor.t)
			case 1:
				p.loopTo = record.Some(v.cursor.t)
			default:
				p.loopFrom.Set, p.loopTo.Set = false, false
			}
		}},
		{"- +", "zoom the timeline", func(v *Viewer, key int) { v.timeline.zoom([]float64{2, 0.5}[key]) }},
		{", .", "pan the timeline", func(v *Viewer, key int) { v.timeline.pan(float64(sign(key)) / 4) }},
		{"z 0", "timeline on the shot, on everything", func(v *Viewer, key int) {
			if key == 0 {
				v.timeline.showSelection()
			} else {
				v.timeline.showAll()
			}
		}},
	}},
	{"Shots and notes", []command{
		{"Up Down", "previous, next in the list", func(v *Viewer, key int) { v.sidebar.stepList(sign(key)) }},
		{"D d", "previous, next dispute", func(v *Viewer, key int) { v.stepShots(sign(key), disputed, "dispute") }},
		{"C c", "previous, next client", func(v *Viewer, key int) { v.setClient(cycle(v.index.order, v.client, sign(key))) }},
		{"u v k", "filter by client, verdict, cause", func(v *Viewer, key int) {
			switch f := &v.filter; key {
			case 0:
				f.everyone = !f.everyone
			case 1:
				f.verdict = cycle(verdictFilters, f.verdict, 1)
			default:
				f.cause = cycle(v.causesPresent(), f.cause, 1)
			}
			v.sidebar.showFiltered(key == 0)
			v.refilter()
		}},
		{"Tab", "shots, corrections, findings, notes", func(v *Viewer, _ int) { v.sidebar.nextTab() }},
		{"PageUp PageDown", "scroll the explanation", func(v *Viewer, key int) { v.sidebar.scrollWhy(100 * float64(sign(key))) }},
		{"n", "add a note", func(v *Viewer, _ int) { v.askNote(-1) }},
		{"Enter Delete", "edit, delete the note at the cursor", func(v *Viewer, key int) { v.changeNote(key == 1) }},
		{"b", "write a bug report of the shot", func(v *Viewer, _ int) {
			if v.correction != nil || v.needShot() {
				v.effects = append(v.effects, WriteReport{v.selected, v.Notes(), v.correction})
			}
		}},
	}},
	{"World", []command{
		{"f a", "fit the shot, fit all", func(v *Viewer, key int) {
			if key == 1 {
				v.world.frameAll()
			} else if v.correction != nil || v.needShot() {
				v.world.frameSelection()
			}
		}},
		{"X x", "zoom out, in", func(v *Viewer, key int) { v.world.zoom([]float64{1 / 1.5, 1.5}[key]) }},
		{"Ctrl+Left Ctrl+Right Ctrl+Up Ctrl+Down", "pan", func(v *Viewer, key int) { v.world.pan(arrow(key).Mul(-60)) }},
		{"E e", "inspect the previous, next entity", func(v *Viewer, key int) { v.inspected = cycle(v.entityIDs(), v.inspected, sign(key)) }},
		{"t", "follow the inspected entity", func(v *Viewer, _ int) { v.world.toggleFollow() }},
		{"1 2 3 4 5", "switch a layer", func(v *Viewer, key int) { v.world.toggleLayer(key) }},
		{"p", "3D: top, side, front, down the ray", func(v *Viewer, _ int) { v.world.nextProjection() }},
		{"s", "shooter, server and victim side by side", func(v *Viewer, _ int) { v.world.split = !v.world.split && v.needShot() }},
	}},
	{"Window", []command{
		{"Ctrl+- Ctrl++", "smaller, larger text", func(v *Viewer, key int) {
			v.textZoom = max(0.7, min(v.textZoom*[]float64{1 / 1.15, 1.15}[key], v.textZoom*v.roomToGrow))
		}},
		{"?", "this list", func(v *Viewer, _ int) { v.help = !v.help }},
		{"Escape", "close what is open", func(v *Viewer, _ int) {
			v.help, v.world.split, v.inspected = false, false, record.ID{}
			v.world.stopFollowing()
		}},
		{"q", "quit", func(v *Viewer, _ int) { v.effects = append(v.effects, Quit{}) }},
	}},
}

// unshifted are keys that need Shift on many layouts, and so also work without.
var unshifted = map[string]string{"=": "+", "Ctrl+=": "Ctrl++"}

func (v *Viewer) run(key string) {
	key = cmp.Or(unshifted[key], key)
	for _, group := range commandGroups {
		for _, c := range group.commands {
			if i := slices.Index(strings.Fields(c.keys), key); i >= 0 {
				v.touched, v.message = true, message{}
				c.run(v, i)
				return
			}
		}
	}
}

func (v *Viewer) needShot() bool {
	if v.selected == nil {
		v.Say("Select a shot first.", false)
	}
	return v.selected != nil
}

// Handle takes one input, in the points of the last Draw, and returns what must be done outside.
func (v *Viewer) Handle(e ui.Event) []Effect {
	v.effects = nil
	switch {
	case e.Action == ui.Press || e.Action == ui.Release || e.Action == ui.Move || e.Action == ui.Scroll:
		if e.Action == ui.Press {
			v.touched, v.message = true, message{}
		}
		v.point(e)
	case v.prompt != nil:
		v.typeIn(e)
	case e.Action == ui.Type:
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
