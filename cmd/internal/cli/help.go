package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/screen"
)

// Job is a heading in a program's help, with its commands in the order in which one needs them.
type Job struct {
	Title    string
	Commands []string
}

// Group lists the commands of root by job. One that is in no job comes after them all.
func Group(root *cobra.Command, jobs []Job) {
	cobra.EnableCommandSorting = false
	for _, job := range jobs {
		root.AddGroup(&cobra.Group{ID: job.Title, Title: job.Title + ":"})
		for _, name := range job.Commands {
			commands := root.Commands()
			i := slices.IndexFunc(commands, func(c *cobra.Command) bool { return c.Name() == name })
			if i < 0 {
				continue
			}
			command := commands[i]
			command.GroupID = job.Title
			root.RemoveCommand(command)
			root.AddCommand(command) // now it is the last
		}
	}
}

// fitHelp makes the help of every command wrap on a terminal.
func fitHelp(root *cobra.Command) {
	plain := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		out := cmd.OutOrStdout()
		terminal := screen.Of(out)
		if !terminal.IsTerminal() {
			plain(cmd, args)
			return
		}
		cmd.Long = screen.Unwrap(cmd.Long)
		var help strings.Builder
		cmd.SetOut(&help)
		plain(cmd, args)
		cmd.SetOut(out)
		for line := range strings.Lines(help.String()) {
			line = strings.TrimSuffix(line, "\n")
			if !strings.Contains(cmd.Example, line) { // an example must stay fit to be copied
				line = terminal.Fit(line)
			}
			fmt.Fprintln(out, line)
		}
	})
}
