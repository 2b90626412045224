// Package cli is what the two programs share: exit codes, the version, and output files.
package cli

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/screen"
	"github.com/hindsight/hindsight/record/explain"
)

// version is set by the Makefile.
var version string

// Build names this build of Hindsight.
func Build() string {
	name := version
	if info, ok := debug.ReadBuildInfo(); name == "" && ok {
		name = strings.Trim(info.Main.Version, "()")
	}
	return fmt.Sprintf("hindsight %s (%s %s-%s)", name, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// Exit is an error that sets the exit code. Any other is bad usage or unreadable input, which is 2.
type Exit struct {
	Code int
	Err  error // nil if all has been said
}

func (e Exit) Error() string { return fmt.Sprint(e.Err) }

// ErrFailed is a failed check that has been reported.
var ErrFailed = Exit{Code: 1}

// Run runs a program and returns its exit code. An error is one line on stderr.
func Run(root *cobra.Command) int {
	root.Version, root.SilenceErrors, root.SilenceUsage = Build(), true, true
	root.SetVersionTemplate("{{.Name}}: {{.Version}}\n")
	root.SetFlagErrorFunc(Usage)
	fitHelp(root)
	cobra.MousetrapHelpText = "" // a double-click, or a file dropped on the program, is a way to start it
	err := root.Execute()
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[Exit](err)
	if !ok {
		exit = Exit{2, err}
	}
	if exit.Err != nil {
		Say(root, "%v", exit.Err)
		waitIfDoubleClicked()
	}
	return exit.Code
}

// Usage adds where to find help to an error.
func Usage(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
}

// Args checks that a command has from least to most arguments; most may be -1 for any number.
func Args(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return Usage(cmd, fmt.Errorf("got %d arguments, but the usage is: %s", len(args), strings.TrimSuffix(cmd.UseLine(), " [flags]")))
		}
		return nil
	}
}

// Say prints one line on stderr, wrapped if that is a terminal. Whatever the line quotes stays text.
func Say(cmd *cobra.Command, format string, args ...any) {
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			args[i] = explained(err, runtime.GOOS)
		}
	}
	line := strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "; ")
	out := cmd.ErrOrStderr()
	HideProgress(out)
	fmt.Fprintln(out, screen.Of(out).Fit(cmd.Root().Name()+": "+explain.Printable(line)))
}

// Choice completes a flag from a fixed list.
func Choice(cmd *cobra.Command, flag string, choices ...string) {
	if err := cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err) // no such flag
	}
}
