package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

func importCommand() *cobra.Command {
	var level levelFlag
	var out output
	var strict bool
	var flight flightFlags
	cmd := &cobra.Command{
		Use: "import TRACE -o FILE", Short: "Turn a JSON Lines trace into a recording", Args: cli.Args(1, 1),
		Long: `Import turns a JSON Lines trace into a recording, and loses nothing.

It takes a trace as engines and loggers print it, and warns of each kind of repair that it makes.
An event that a logger has cut short is recorded as a gap, which verify fails.

From stdin it records live: the file can be followed while it grows, and Ctrl-C finishes it. A line that
cannot be understood is then reported and becomes a gap, and the exit code is 2 at the end.
From a file, such a line leaves no output: mend it, or use replay recover to keep all the others.

With --last it is a flight recorder. It keeps only the last seconds, in memory, and saves them on a mark,
on SIGUSR1, when the game ends or dies, or on what --save-on names. Triggers within two seconds make one file.`,
		Example: "  replay import game.log -o match.hsr\n  ./game | replay import - -o match.hsr\n  ./game | replay import - --last 30s --save-on mark,end,dispute -o crash.hsr",
		RunE: func(cmd *cobra.Command, args []string) error {
			prepare := func(r *record.Reader) error {
				if strict {
					r.Strict()
				}
				return level.addTo(r)
			}
			switch isFlight, err := flight.check(cmd, args[0], &out); {
			case err != nil:
				return err
			case isFlight:
				return flight.record(cmd, &out, prepare)
			case args[0] == "-":
				return importLive(cmd, &out, prepare)
			}
			return withFile(cmd, args[0], func(r *record.Reader) error {
				if err := prepare(r); err != nil {
					return err
				}
				return copyTo(cmd, &out, args[0], r, edit.Import)
			})
		},
	}
	out.add(cmd, "recording")
	level.add(cmd, "embed")
	flight.add(cmd)
	cmd.Flags().BoolVar(&strict, "strict", false, "stop at whatever would be repaired, skipped or lost")
	return cmd
}

func copyTo(cmd *cobra.Command, out *output, path string, r *record.Reader, write func(io.Writer, edit.Input) (int64, error)) error {
	in, err := withNotes(cmd, path, r)
	if err != nil {
		return err
	}
	var events int64
	p := printer{out: out.results(cmd)}
	p.err = out.write(func(w io.Writer) (err error) {
		events, err = write(w, in)
		return err
	})
	p.line("wrote %d events to %s", events, out.path)
	return p.err
}

func importLive(cmd *cobra.Command, out *output, prepare func(*record.Reader) error) error {
	game, err := openPiped(cmd, prepare)
	if err != nil {
		return err
	}
	file, err := cli.Create(out.path, out.force)
	if err != nil {
		return err
	}
	w, err := record.NewWriter(file, game.Session(), record.Lossless(), record.OnError(func(err error) { cli.Say(cmd, "recording has stopped: %v", err) }))
	if err != nil {
		return cmp.Or(err, file.Discard())
	}

	ended, stop := cli.UntilEnded()
	defer stop()
	readErr := game.follow(ended, w.Write)
	failure := w.Close()
	if err := cmp.Or(failure, file.Finish(readErr == nil && failure == nil && game.skipped.Load() == 0)); err != nil {
		return err
	}
	stop()
	if err := game.outcome(readErr, file.Path); err != nil {
		return err
	}
	p := printer{out: out.results(cmd)}
	p.line("wrote %s", out.path)
	return p.err
}

// piped is a game that prints its trace to stdin.
type piped struct {
	*record.Reader
	cmd     *cobra.Command
	skipped *atomic.Int64
}

func openPiped(cmd *cobra.Command, prepare func(*record.Reader) error) (*piped, error) {
	r, err := open("-")
	if err != nil {
		return nil, err
	}
	return &piped{r.Reader, cmd, skipBadLines(cmd, r.Reader)}, prepare(r.Reader)
}

// follow passes on each event, from another goroutine, until the game or this program ends.
func (g *piped) follow(ended context.Context, add func(record.Event)) error {
	read := make(chan error, 1)
	go func() {
		for e := range (edit.Input{Reader: g.Reader}).All() {
			add(e)
		}
		warn(g.cmd, g.Name(), g.Warnings())
		read <- g.Err()
	}()
	select {
	case err := <-read:
		return err
	case <-ended.Done():
	}
	select { // Ctrl-C has reached the game too: wait a moment for its last lines
	case err := <-read:
		return err
	case <-time.After(time.Second):
		return nil
	}
}

// outcome says what was lost, if anything, given the error of follow and where the events went.
func (g *piped) outcome(readErr error, place string) error {
	if readErr != nil {
		cli.Say(g.cmd, "%v; the events before it are in %s", readErr, place)
		_, _ = io.Copy(io.Discard, os.Stdin) // a closed pipe would kill the game
		return cli.Exit{Code: 2}
	}
	if n := g.skipped.Load(); n > 0 {
		cli.Say(g.cmd, "lost %s; all the other events are in %s", plural(int(n), "bad line"), place)
		return cli.Exit{Code: 2}
	}
	return nil
}

// skipBadLines makes a reader go on after them, and returns their count. It reports
// only the first few, since a mistake in one of a game's calls spoils a line every frame.
func skipBadLines(cmd *cobra.Command, r *record.Reader) *atomic.Int64 {
	const reported = 5
	var count atomic.Int64
	r.SkipBadLines(func(err error) {
		if count.Add(1) <= reported {
			cli.Say(cmd, "warning: %v; the line is skipped", err)
		}
	})
	return &count
}

func recoverCommand() *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use: "recover FILE -o FILE", Short: "Write a clean copy of a damaged recording, and say what was lost", Args: cli.Args(1, 1),
		Example: "  replay recover crashed.hsr -o clean.hsr",
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := open(args[0])
			if err != nil {
				return err
			}
			skipBadLines(cmd, r.Reader)
			if err := cmp.Or(copyTo(cmd, &out, args[0], r.Reader, edit.Recover), r.Close()); err != nil {
				return err
			}
			p := printer{out: out.results(cmd)}
			for _, w := range r.Warnings() {
				if w.Unfinished {
					w.Text += "; whatever came after the last event is lost"
				}
				p.line("%s", w.Text)
			}
			if len(r.Warnings()) == 0 {
				p.line("nothing was damaged or lost")
			}
			return p.err
		},
	}
	out.add(cmd, "recording")
	return cmd
}
