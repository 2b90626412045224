package main

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/blackbox"
	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// flightFlags are those of import as a flight recorder.
type flightFlags struct{ blackbox.Options }

func (f *flightFlags) add(cmd *cobra.Command) {
	f.On = blackbox.UsualTriggers()
	cmd.Flags().DurationVar(&f.Last, "last", 0, "keep only so much of a piped game, such as 30s, in memory, and save it when something happens")
	cmd.Flags().Var(&f.On, "save-on", "with --last, what saves a file: any of "+strings.Join(blackbox.TriggerWords(), ", ")+", and causes")
	cmd.Flags().IntVar(&f.MaxFiles, "max-files", 10, "with --last, the most files to save")
}

// check reports whether the flight recorder was asked for.
func (f *flightFlags) check(cmd *cobra.Command, trace string, out *output) (wanted bool, err error) {
	switch given := cmd.Flags().Changed; {
	case !given("last") && (given("save-on") || given("max-files")):
		err = errors.New("--save-on and --max-files go with --last")
	case !given("last"):
		return false, nil
	case f.Last < time.Second:
		err = errors.New("--last must be at least 1s")
	case f.MaxFiles < 1:
		err = errors.New("--max-files must be at least 1")
	case trace != "-":
		err = errors.New("--last is for a game that is piped in, so give - as the trace (replay clip cuts a part from a file)")
	case cli.IsStdout(out.path) || out.force:
		err = errors.New("--last saves new files, each with a number if its name is taken, so it takes neither -o - nor --force")
	default:
		return true, nil
	}
	return false, cli.Usage(cmd, err)
}

func (f *flightFlags) record(cmd *cobra.Command, out *output, prepare func(*record.Reader) error) error {
	if err := cli.CanCreateIn(filepath.Dir(out.path)); err != nil { // now, and not when the game has crashed
		return err
	}
	game, err := openPiped(cmd, prepare)
	if err != nil {
		return err
	}
	ext := filepath.Ext(out.path)
	f.Full = func() { cli.Say(cmd, "warning: --max-files is %d, so no more triggers will save a file", f.MaxFiles) }
	f.Save = func(recording []byte, why string) error {
		path, err := cli.Unused(strings.TrimSuffix(out.path, ext), ext, func(path string) error {
			return cli.WriteFile(path, false, func(w io.Writer) error {
				_, err := w.Write(recording)
				return err
			})
		})
		if err != nil {
			cli.Say(cmd, "could not save for %s: %v", why, err)
			return cli.Exit{Code: 2}
		}
		p := printer{out: cmd.OutOrStdout()}
		p.line("wrote %s, for %s", path, explain.Printable(why))
		return p.err
	}
	recorder, err := blackbox.New(game.Session(), f.Options)
	if err != nil {
		return err
	}
	recorder.Listen()
	cli.KeepHeapTight()

	ended, stop := cli.UntilEnded()
	defer stop()
	readErr := game.follow(ended, recorder.Add)
	files, err := recorder.End()
	stop()
	if files == 0 {
		cli.Say(cmd, "nothing happened that --save-on names, so there is no file")
	}
	return cmp.Or(game.outcome(readErr, "the files that were saved"), err)
}
