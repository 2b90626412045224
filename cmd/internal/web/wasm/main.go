//go:build js && wasm

// Wasm is the viewer in a browser. The scripts in ../page give it the bytes of a recording and the user's
// input, and paint its draw list. types.d.ts there describes what the two sides offer each other.
package main

import (
	"maps"
	"strings"
	"syscall/js"
	"time"

	"github.com/hindsight/hindsight/cmd/internal/debrief"
	"github.com/hindsight/hindsight/cmd/internal/web/protocol"
	"github.com/hindsight/hindsight/view/ui"
)

// build is set by the linker.
var build = "devel"

var page = js.Global().Get("hindsightPage")

// app does all its work on one goroutine, since what the page calls must not wait for anything.
type app struct {
	calls chan func()

	debrief *debrief.Debrief // nil until a recording is open
	host    *host
	events  []ui.Event
	painter painter
	told    map[string]any // what the page was last told to show beside the canvas
}

func main() {
	a := &app{calls: make(chan func(), 1<<12)}
	page.Call("ready", map[string]any{
		"open":  a.offer(func(args []js.Value) { a.open(args[0], args[1].String()) }),
		"show":  a.offer(func(args []js.Value) { a.show(args[0].String()) }),
		"input": a.offer(func(args []js.Value) { a.events = append(a.events, eventOf(args[0])) }),
		"frame": a.offer(func(args []js.Value) { a.frame(ui.Pt(args[0].Float(), args[1].Float()), args[2].Float()) }),
		"notes": a.offer(func([]js.Value) { a.downloadNotes() }),
		"fonts": []any{toJS(ui.Font{}.TTF()), toJS(ui.Font{Bold: true}.TTF())},
	})
	for {
		var wake <-chan struct{}
		if a.debrief != nil {
			wake = a.debrief.Wake
		}
		select {
		case call := <-a.calls:
			call()
		case <-wake:
			page.Call("wake")
		}
	}
}

// offer makes a function for the page. While thousands of calls are already waiting, more are dropped.
func (a *app) offer(f func(args []js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		select {
		case a.calls <- func() { f(args) }:
		default:
		}
		return nil
	})
}

// open leaves the present recording only if the new one opens.
func (a *app) open(source js.Value, fragment string) {
	h := &host{source: source}
	opts := debrief.Options{Follow: source.Get("follow").Truthy(), Place: protocol.PlaceOf(fragment), Build: "Hindsight " + build + ", in a browser", Breathe: breathe}
	if names := source.Get("byDesign"); names.Truthy() {
		opts.ByDesign = strings.Fields(names.String())
	}
	var d *debrief.Debrief
	var err error
	opts.Level, err = h.level()
	if err == nil {
		d, err = debrief.Start(h.connect(opts), opts)
	}
	if err != nil {
		page.Call("failed", "replay: "+err.Error())
		return
	}
	if old := a.debrief; old != nil {
		go func() { _ = old.Close() }() // only read
	}
	a.debrief, a.host, a.events, a.told = d, h, nil, nil
	page.Call("opened", source)
}

func (a *app) show(fragment string) {
	if place := protocol.PlaceOf(fragment); place != nil && a.debrief != nil {
		a.debrief.Show(*place)
	}
}

func (a *app) frame(size ui.Point, density float64) {
	if a.debrief == nil {
		page.Call("drawn", false)
		return
	}
	a.debrief.SetDensity(density)
	picture := a.debrief.Frame(time.Now(), size, a.events)
	a.events = nil
	a.painter.paint(picture.List, density)
	if picture.Copy != "" {
		page.Call("copy", picture.Copy)
	}
	s := a.debrief.Status()
	now := map[string]any{
		"fragment": protocol.Fragment(s.Place.Value), "placed": s.Place.Set, "account": s.Account, "typing": s.Typing, "loaded": s.Loaded,
		"saving": s.Saving, "saveFailed": s.SaveFailed,
	}
	if !maps.Equal(now, a.told) {
		a.told = now
		page.Call("tell", now)
	}
	page.Call("drawn", picture.Animating)
}

func (a *app) downloadNotes() {
	if a.debrief != nil {
		page.Call("download", a.host.Name()+".notes.json", toJS(notesFile(a.debrief.AllNotes())))
	}
}

var actions = map[string]ui.Action{
	"key": ui.KeyDown, "type": ui.Type, "paste": ui.Paste, "press": ui.Press, "release": ui.Release, "move": ui.Move, "scroll": ui.Scroll,
}

func eventOf(e js.Value) ui.Event {
	number := func(name string) float64 {
		if value := e.Get(name); value.Truthy() {
			return value.Float()
		}
		return 0
	}
	out := ui.Event{
		Action: actions[e.Get("action").String()], Pos: ui.Pt(number("x"), number("y")), Notches: number("notches"),
		Shift: e.Get("shift").Truthy(), Ctrl: e.Get("ctrl").Truthy(), Touch: e.Get("touch").Truthy(),
	}
	if key := e.Get("key"); key.Truthy() {
		out.Key = key.String()
	}
	return out
}
