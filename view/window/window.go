// Package window shows a ui.Program in a real window. It is the only package
// that imports a GUI toolkit, Gio.
package window

import (
	"errors"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/hindsight/hindsight/view/ui"
)

// Options describe a window.
type Options struct {
	Title string
	Size  ui.Point // in points
	// Wake asks for a frame when there is no input.
	Wake <-chan struct{}
}

var beforeExit atomic.Pointer[func()]

// BeforeExit has last called if the system ends the process while a window is open, as
// on Cmd+Q. Run does not return then. last must not wait for the window. nil takes it back.
func BeforeExit(last func()) {
	if last == nil {
		beforeExit.Store(nil)
	} else {
		beforeExit.Store(&last)
	}
}

// Check returns why no window can be opened, or nil if one probably can.
func Check() error {
	switch {
	case !built:
		return errors.New("this build has no window support: build it with cgo")
	case runtime.GOOS != "windows" && runtime.GOOS != "darwin" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "":
		return errors.New("there is no display")
	}
	return nil
}
