package main

import (
	"cmp"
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
	cmd := &cobra.Command{
		Use: "import TRACE -o FILE", Short: "Turn a JSON Lines trace into a recording", Args: cli.Args(1, 1),
		Long: `Import turns a JSON Lines trace into a recording, and loses nothing.

It takes a trace as engines and loggers print it, and warns of each kind of repair that it makes.
An event that a logger has cut short is recorded as a gap, which verify fails.

From stdin it records live: the file can be followed while it grows, and Ctrl-C finishes it. A line that
cannot be understood is then reported and becomes a gap, and the exit code is 2 at the end.
From a file, such a line leaves no output: mend it, or use replay recover to keep all the others.`,
		Example: "  replay import game.log -o match.hsr\n  ./game | replay import - -o match.hsr",
		RunE: func(cmd *cobra.Command, args []string) error {
			prepare := func(r *record.Reader) error {
				if strict {
					r.Strict()
				}
				return level.addTo(r)
			}
			if args[0] == "-" {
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
	r, err := open("-")
	if err != nil {
		return err
	}
	skipped := skipBadLines(cmd, r.Reader)
	if err := prepare(r.Reader); err != nil {
		return err
	}
	file, err := cli.Create(out.path, out.force)
	if err != nil {
		return err
	}
	w, err := record.NewWriter(file, r.Session(), record.Lossless(), record.OnError(func(err error) { cli.Say(cmd, "recording has stopped: %v", err) }))
	if err != nil {
		return cmp.Or(err, file.Discard())
	}

	ctx, stop := cli.UntilEnded()
	defer stop()
	read := make(chan error, 1)
	go func() {
		for e := range (edit.Input{Reader: r.Reader}).All() {
			w.Write(e)
		}
		warn(cmd, r.Name(), r.Warnings())
		read <- r.Err()
	}()
	select {
	case err = <-read:
	case <-ctx.Done():
		select { // Ctrl-C has reached the game too: wait a moment for its last lines
		case err = <-read:
		case <-time.After(time.Second):
		}
	}
	failure := w.Close()
	if err := cmp.Or(failure, file.Finish(err == nil && failure == nil && skipped.Load() == 0)); err != nil {
		return err
	}
	stop()
	if err != nil {
		cli.Say(cmd, "%v; the events before it are in %s", err, file.Path)
		_, _ = io.Copy(io.Discard, os.Stdin) // a closed pipe would kill the game
		return cli.Exit{Code: 2}
	}
	if n := skipped.Load(); n > 0 {
		cli.Say(cmd, "lost %s; all the other events are in %s", plural(int(n), "bad line"), file.Path)
		return cli.Exit{Code: 2}
	}
	p := printer{out: out.results(cmd)}
	p.line("wrote %s", out.path)
	return p.err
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
