//go:build !cgo && !windows

package window

import (
	"context"
	"os"

	"github.com/hindsight/hindsight/view/ui"
)

const built = false

// Main runs program and exits with its result.
func Main(program func() (exitCode int)) { os.Exit(program()) }

// Run fails: Gio needs cgo on this system.
func Run(context.Context, Options, ui.Program) error { return Check() }
