// Replay shows, explains and checks recordings of networked games.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/debrief"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
	"github.com/hindsight/hindsight/view/window"
)

func main() {
	window.Main(func() int {
		root := rootCommand()
		expandPatterns(root)
		return cli.Run(root)
	})
}

// expandPatterns makes a command, and those under it, take *.hsr for the files that it matches.
func expandPatterns(cmd *cobra.Command) {
	if check, run := cmd.Args, cmd.RunE; check != nil && run != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error { return check(cmd, cli.Glob(args)) }
		cmd.RunE = func(cmd *cobra.Command, args []string) error { return run(cmd, cli.Glob(args)) }
	}
	for _, sub := range cmd.Commands() {
		expandPatterns(sub)
	}
}

func rootCommand() *cobra.Command {
	var pick selection
	var level levelFlag
	var look lookFlags
	var design designFlag
	var follow bool
	root := &cobra.Command{
		Use:   "replay [FILE | FOLDER]",
		Short: "Show why each shot of a recorded game was judged hit, miss or refused",
		Long: `Replay shows why each shot of a recorded game was judged hit, miss or refused.

With no command it opens the viewer, and with no FILE on the newest recording in ./recordings.
FILE is a recording, a JSON Lines trace or a report, told apart by content; - is stdin.
FOLDER has the files of one match, which are merged into its merged.hsr and summed up first.
Where there is no window, it is opened as by replay web.
The exit code is 0 for success, 1 for a failed check, and 2 for bad usage or unreadable input.`,
		Example: `  replay match.hsr --shot 12
  replay --follow recordings/live.hsr
  replay shots match.hsr --disputed`,
		Args:              fileOrNothing,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				args = make([]string, 1)
				if args[0], err = newestRecording("recordings"); err != nil {
					return err
				}
			}
			if err := look.check(); err != nil {
				return cli.Usage(cmd, err)
			}
			mesh, err := level.read()
			if err != nil {
				return err
			}
			if isFolder(args[0]) {
				if args[0], err = mergeFolder(cmd, args[0]); err != nil {
					return err
				}
				if err := (&statsOptions{design: design}).run(cmd, args); err != nil {
					return err
				}
				// Matches are often on a server, or opened with a build that has no window. The browser would ignore most flags.
				if web, _, err := cmd.Find([]string{"web"}); err == nil && cmd.Flags().NFlag() == 0 && window.Check() != nil {
					return web.RunE(web, args)
				}
			}
			aim := func(v *view.Viewer) error { return cmp.Or(pick.aim(v), look.apply(v)) }
			return runViewer(args[0], debrief.Options{Follow: follow, Level: mesh, LevelPath: level.path, LevelAxes: level.axes.text, ByDesign: design, Aim: aim})
		},
	}
	pick.addIncident(root)
	pick.addAt(root)
	level.add(root, "draw")
	look.add(root, "")
	design.add(root)
	root.Flags().BoolVar(&follow, "follow", false, "keep up with a file that is still being written")
	root.AddCommand(
		infoCommand(), catCommand(), explainCommand(), statsCommand(), whatIfCommand(), verifyCommand(), diffCommand(),
		emitterCommand(), importCommand(), checkCommand(), mergeCommand(), clipCommand(), recoverCommand(), renderCommand(), reportCommand(), webCommand(),
		compareCommand(), exportCommand(),
	)
	var lists []string
	for _, kind := range explain.Kinds() {
		root.AddCommand(listCommand(kind))
		lists = append(lists, kind.Names())
	}
	cli.Group(root, []cli.Job{
		{Title: "Record your game", Commands: []string{"emitter", "import", "check", "merge"}},
		{Title: "Look into a match", Commands: slices.Concat([]string{"info"}, lists, []string{"explain", "whatif", "web", "cat"})},
		{Title: "Sum up many matches", Commands: []string{"stats", "compare", "export"}},
		{Title: "Share a bug", Commands: []string{"report", "clip", "render"}},
		{Title: "Test and repair", Commands: []string{"verify", "diff", "recover"}},
	})
	return root
}

// fileOrNothing tells a mistyped command from a missing file.
func fileOrNothing(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && !strings.ContainsAny(args[0], `.-/\`) {
		if _, err := os.Stat(args[0]); err != nil {
			problem := args[0] + " is neither a command nor a file"
			cmd.SuggestionsMinimumDistance = 2
			if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
				problem += ": did you mean " + strings.Join(similar, " or ") + "?"
			}
			return cli.Usage(cmd, errors.New(problem))
		}
	}
	return cli.Args(0, 1)(cmd, args)
}

func runViewer(path string, opts debrief.Options) error {
	cli.KeepHeapTight()
	d, err := debrief.Open(path, opts)
	if err != nil {
		return err
	}
	if err := window.Check(); err != nil {
		return errors.Join(fmt.Errorf("cannot open the viewer: %w (replay web opens it in a browser, and shots, explain and render need no window)", err), d.Close())
	}
	ctx, stop := cli.UntilEnded()
	defer stop()
	finish := sync.OnceValue(func() error {
		err := d.Close()
		for _, note := range d.UnsavedNotes() {
			fmt.Fprintln(os.Stderr, "replay: warning: this note was not saved:", explain.Printable(note))
		}
		return err
	})
	window.BeforeExit(func() { _ = finish() }) // so that a report is finished, and the notes are saved
	err = window.Run(ctx, window.Options{Title: debrief.Title(filepath.Base(path)), Size: ui.Pt(1280, 720), Wake: d.Wake}, d)
	return cmp.Or(finish(), err)
}

func newestRecording(dir string) (newest string, err error) {
	entries, _ := os.ReadDir(dir) // no folder is no recording
	var latest time.Time
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !info.ModTime().Before(latest) && record.Listed(os.DirFS(dir), entry.Name()) {
			newest, latest = filepath.Join(dir, entry.Name()), info.ModTime()
		}
	}
	if newest == "" {
		return "", fmt.Errorf("there is no recording in ./%s: name a file, or run play to make one", dir)
	}
	return newest, nil
}
