//go:build cgo || windows

package window

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"gioui.org/app"
	"gioui.org/io/clipboard"
	"gioui.org/io/system"
	"gioui.org/op"
	"gioui.org/unit"

	"github.com/hindsight/hindsight/view/ui"
)

const built = true

// frameTime paces an animation where nothing waits for the screen, as under a virtual display.
const frameTime = time.Second / 250

// onMain carries the news that a window is wanted to the main goroutine.
var onMain = make(chan struct{}, 1)

// Main runs program and exits with its result. It must be called from main,
// because on some systems only the first thread may serve windows.
func Main(program func() (exitCode int)) {
	go func() { os.Exit(program()) }()
	<-onMain
	app.Main()
}

// Run shows p until it quits, the window is closed or ctx ends.
func Run(ctx context.Context, opts Options, p ui.Program) error {
	if err := Check(); err != nil {
		return err
	}
	select {
	case onMain <- struct{}{}:
	default:
	}
	if runtime.GOOS == "linux" && os.Getenv("XDG_RUNTIME_DIR") == "" {
		// Gio tries Wayland first, whose library otherwise complains on stderr before X11 gets its turn.
		_ = os.Setenv("XDG_RUNTIME_DIR", os.DevNull)
	}
	w := new(app.Window)
	w.Option(app.Title(opts.Title), app.Size(unit.Dp(opts.Size.X), unit.Dp(opts.Size.Y)))
	closed := make(chan struct{})
	defer close(closed)
	go func() {
		for {
			select {
			case <-opts.Wake:
				w.Invalidate()
			case <-ctx.Done():
				w.Invalidate()
				return
			case <-closed:
				return
			}
		}
	}()

	var ops op.Ops
	var typed typing
	painter, shown := newPainter(), false
	for {
		switch e := w.Event().(type) {
		case app.DestroyEvent:
			if e.Err != nil && !shown {
				return fmt.Errorf("cannot open a window: %w", e.Err)
			}
			return e.Err
		case app.FrameEvent:
			density := float64(e.Metric.PxPerDp)
			size := ui.Pt(float64(e.Size.X), float64(e.Size.Y)).Mul(1 / density)
			if dense, ok := p.(ui.Dense); ok {
				dense.SetDensity(density)
			}
			picture := p.Frame(e.Now, size, readInput(e.Source, p, density, &typed))
			ops.Reset()
			listen(&ops, e.Source, p)
			painter.paint(&ops, picture.List, density)
			if picture.Animating {
				e.Source.Execute(op.InvalidateCmd{At: e.Now.Add(frameTime)})
			}
			if picture.Copy != "" {
				e.Source.Execute(clipboard.WriteCmd{Type: plainText, Data: io.NopCloser(strings.NewReader(picture.Copy))})
			}
			e.Frame(&ops)
			if picture.Title != "" {
				w.Option(app.Title(picture.Title))
			}
			if shown = true; picture.Quit {
				w.Perform(system.ActionClose)
				return nil
			}
		}
		if ctx.Err() != nil { // also while hidden, when no frames come
			return nil
		}
	}
}
