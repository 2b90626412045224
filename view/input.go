package view

import (
	"strconv"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/ui"
)

// Handle takes one input, in the points of the last Draw, and returns what must be done outside.
func (v *Viewer) Handle(e ui.Event) []Effect {
	v.effects = nil
	switch {
	case e.Action == ui.Press || e.Action == ui.Release || e.Action == ui.Move || e.Action == ui.Scroll:
		if e.Action == ui.Press {
			v.touched, v.model.Message, v.sidebar.Searching = true, model.Message{}, false
		}
		v.screen.Point(e)
	case e.Action == ui.Command:
		v.command(viewmodel.Command{Name: e.Key, Value: e.Value})
	case e.Action == ui.KeyDown && e.Key == "Escape" && v.screen.CloseMenu():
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

// command carries out that of a control.
func (v *Viewer) command(c viewmodel.Command) {
	v.touched, v.model.Message = true, model.Message{}
	number, _ := strconv.Atoi(c.Value) // for those that take one
	switch c.Name {
	case viewmodel.ShowClient:
		v.ShowClient(c.Value)
	case viewmodel.Project:
		if err := v.Project(c.Value); err != nil {
			v.Say(err.Error(), true)
		}
	case viewmodel.GoToMoment:
		v.goToLandmark(number)
	case viewmodel.SetSpeed:
		if speed, err := strconv.ParseFloat(c.Value, 64); err == nil && speed >= model.Slowest && speed <= model.Fastest {
			v.model.Playback.Speed = speed
		}
	case viewmodel.OpenTab:
		v.lists.OpenTab(c.Value)
	case viewmodel.FilterWhose, viewmodel.FilterShow, viewmodel.FilterCause:
		v.lists.SetFilter(c)
	case viewmodel.Search:
		v.lists.Search(c.Value)
	case viewmodel.ClearSearch:
		v.lists.ClearSearch()
	case viewmodel.OpenRow:
		v.lists.OpenRow(number)
	case viewmodel.ShowRows:
		v.asPage().firstRow = number
	case viewmodel.OpenFinding:
		v.lists.OpenFinding(number)
	case viewmodel.EditNote, viewmodel.DeleteNote, viewmodel.RestoreNote:
		v.useNoteButton(c.Name, number)
	case viewmodel.Uninspect:
		v.model.Inspected = record.ID{}
	case viewmodel.OpenField, viewmodel.CloseField, viewmodel.MoreFields:
		v.tree.Use(c)
	case viewmodel.Answer:
		v.takeAnswer(c.Value)
	case viewmodel.Cancel:
		v.prompt, v.help = nil, false
	case viewmodel.FromHelp:
		v.help = c.Value == "?" // which is about to switch it
		v.run(c.Value)
	default:
		v.run(c.Name)
	}
}
