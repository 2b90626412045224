//go:build js && wasm

// Wasm is the viewer of one recording, in a browser's worker. The scripts in ../page give it the recording's bytes and the
// user's input, and show the markup and the pictures that it makes. types.d.ts there describes what the two sides offer each other.
package main

import (
	"cmp"
	"strings"
	"syscall/js"

	"github.com/hindsight/hindsight/cmd/internal/debrief"
	"github.com/hindsight/hindsight/cmd/internal/web/protocol"
)

// build is set by the linker.
var build = "devel"

// page stands for the page. Each of its methods returns a promise.
var page = js.Global().Get("hindsightPage")

// app does all its work on one goroutine, since what the page calls must not wait for anything.
type app struct {
	calls   chan func()
	debrief *debrief.Debrief
	host    *host
	screen  screen
}

func main() {
	a := &app{calls: make(chan func(), 64), host: &host{source: js.Global().Get("hindsightSource")}}
	levelProblem, err := a.open()
	if err != nil {
		page.Call("failed", err.Error())
		return
	}
	js.Global().Set("hindsightViewer", map[string]any{
		"frame":         a.offer(func(request js.Value) { a.screen.frame(a.debrief, request) }),
		"show":          a.offer(a.show),
		"downloadNotes": a.offer(a.downloadNotes),
		"addNotes":      a.offer(a.addNotes),
		"close":         a.offer(a.close),
	})
	page.Call("opened", levelProblem, fonts())
	for {
		select {
		case call := <-a.calls:
			call()
		case <-a.debrief.Wake:
			page.Call("wake")
		}
	}
}

// offer makes a function for the page.
func (a *app) offer(f func(argument js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		call := func() { f(args[0]) }
		select {
		case a.calls <- call:
		default: // the viewer is waiting for a server
			go func() { a.calls <- call }()
		}
		return nil
	})
}

// open goes on without a level that cannot be read, and says why.
func (a *app) open() (levelProblem string, err error) {
	source := a.host.source
	opts := debrief.Options{
		Follow: source.Get("follow").Truthy(), ByDesign: strings.Fields(source.Get("byDesign").String()),
		Place: protocol.PlaceOf(source.Get("fragment").String()),
		Build: "Hindsight " + build + ", in a browser", Breathe: breathe, PackPage: packPage,
	}
	if opts.Level, err = a.host.level(); err != nil {
		levelProblem = err.Error()
	}
	a.debrief, err = debrief.Start(a.host.connect(opts), opts)
	return levelProblem, err
}

// show goes where an address says. One that names no projection leaves that to the viewer again.
func (a *app) show(fragment js.Value) {
	if place := protocol.PlaceOf(fragment.String()); place != nil {
		place.Projection = cmp.Or(place.Projection, "best")
		a.debrief.Show(*place)
	}
}

// close first finishes any report, and any save of the notes.
func (a *app) close(js.Value) {
	_ = a.debrief.Close() // only read
	page.Call("closed")
}
