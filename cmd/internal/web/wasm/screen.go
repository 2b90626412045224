//go:build js && wasm

package main

import (
	"syscall/js"
	"time"

	"github.com/hindsight/hindsight/cmd/internal/debrief"
	"github.com/hindsight/hindsight/cmd/internal/web/markup"
	"github.com/hindsight/hindsight/cmd/internal/web/protocol"
	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

// screen answers the page's requests for a frame, with only what has changed since the last.
type screen struct {
	regions         map[string]string
	scene, timeline painter
	// timelineTop is where the timeline is in the viewer's one picture, in the page's pixels.
	timelineTop float64
}

func (s *screen) frame(d *debrief.Debrief, request js.Value) {
	var events []ui.Event
	for inputs, i := request.Get("inputs"), 0; i < inputs.Length(); i++ {
		events = append(events, s.eventOf(inputs.Index(i)))
	}
	density := request.Get("density").Float()
	d.SetDensity(density)
	frame := map[string]any{}
	picture := d.Step(time.Now(), events, func(v *view.Viewer) *ui.List {
		shown := v.Describe(pointOf(request.Get("scene")), pointOf(request.Get("timeline")), request.Get("roomy").Truthy())
		s.describe(frame, shown, density)
		return shown.Picture
	})
	status := d.Status()
	if status.Place.Set {
		frame["fragment"] = protocol.Fragment(status.Place.Value)
	}
	frame["animating"], frame["copy"] = picture.Animating, picture.Copy
	frame["loaded"], frame["hasNotes"], frame["saving"], frame["saveFailed"] = status.Loaded, status.HasNotes, status.Saving, status.SaveFailed
	page.Call("show", frame)
}

func (s *screen) describe(frame map[string]any, shown *viewmodel.Page, density float64) {
	regions, changed := markup.Regions(shown), map[string]any{}
	for id, html := range regions {
		if old, sent := s.regions[id]; !sent || old != html {
			changed[id] = html
		}
	}
	s.regions, s.timelineTop = regions, shown.Timeline.Y*shown.Picture.Scale
	frame["regions"], frame["report"], frame["crowded"], frame["timelineHeight"] = changed, shown.Header.Report, shown.Crowded, shown.TimelineHeight
	frame["scene"], frame["timeline"] = s.scene.paint(shown.Picture, shown.Scene, density), s.timeline.paint(shown.Picture, shown.Timeline, density)
}

func pointOf(p js.Value) ui.Point { return ui.Pt(p.Get("x").Float(), p.Get("y").Float()) }

var actions = map[string]ui.Action{
	"key": ui.KeyDown, "type": ui.Type, "command": ui.Command, "press": ui.Press, "release": ui.Release, "move": ui.Move, "scroll": ui.Scroll,
}

func (s *screen) eventOf(input js.Value) ui.Event {
	text := func(name string) string {
		if value := input.Get(name); value.Truthy() {
			return value.String()
		}
		return ""
	}
	e := ui.Event{
		Action: actions[text("action")], Key: text("key"), Value: text("value"), Pos: ui.Pt(-1, -1),
		Shift: input.Get("shift").Truthy(), Ctrl: input.Get("ctrl").Truthy(), Touch: input.Get("touch").Truthy(),
	}
	if at := input.Get("at"); at.Truthy() {
		e.Pos = pointOf(at)
		if text("canvas") == "timeline" {
			e.Pos.Y += s.timelineTop
		}
	}
	if notches := input.Get("notches"); notches.Truthy() {
		e.Notches = notches.Float()
	}
	return e
}

// fonts returns the regular and the bold one, by which the viewer has measured the text in its pictures.
func fonts() []any { return []any{toJS(ui.Font{}.TTF()), toJS(ui.Font{Bold: true}.TTF())} }
