package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

func importCommand() *cobra.Command {
	var level levelFlag
	var out output
	cmd := &cobra.Command{
		Use: "import TRACE -o FILE", Short: "Turn a JSON Lines trace into a recording", Args: cli.Args(1, 1),
		Long: `Import turns a JSON Lines trace into a recording, and loses nothing.

From stdin it records live: the file can be followed while it grows, Ctrl-C finishes it, and
after a bad line it keeps the events before. From a file, a bad line leaves no output.`,
		Example: "  replay import game.log -o match.hsr\n  ./game | replay import - -o match.hsr",
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "-" && out.path != "-" {
				return importLive(cmd, &out, &level)
			}
			return withFile(cmd, args[0], func(r *record.Reader) error {
				if err := level.addTo(r); err != nil {
					return err
				}
				return copyTo(cmd, &out, r)
			})
		},
	}
	out.add(cmd, "recording")
	level.add(cmd, "embed")
	return cmd
}

func copyTo(cmd *cobra.Command, out *output, r *record.Reader) error {
	var events int64
	p := printer{out: out.results(cmd)}
	if p.err = out.write(func(w io.Writer) (err error) {
		events, err = edit.Copy(w, r)
		return err
	}); p.err == nil {
		p.line("wrote %d events to %s", events, out.path)
	}
	return p.err
}

func importLive(cmd *cobra.Command, out *output, level *levelFlag) error {
	r, err := open("-")
	if err != nil {
		return err
	}
	if err := level.addTo(r); err != nil {
		return err
	}
	file, err := cli.Create(out.path, out.force)
	if err != nil {
		return err
	}
	w, err := record.NewWriter(file, r.Session(), record.Lossless(), record.OnError(func(err error) { cli.Say(cmd, "recording has stopped: %v", err) }))
	if err != nil {
		return cmp.Or(err, file.Close())
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	read := make(chan error, 1)
	go func() {
		for e := range r.Events() {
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
	stop()
	if err := cmp.Or(w.Close(), file.Close()); err != nil {
		return err
	}
	if err != nil {
		cli.Say(cmd, "%v; the events before it are in %s", err, out.path)
		_, _ = io.Copy(io.Discard, os.Stdin) // a closed pipe would kill the game
		return cli.Exit{Code: 2}
	}
	p := printer{out: cmd.OutOrStdout()}
	p.line("wrote %s", out.path)
	return p.err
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
			if err := cmp.Or(copyTo(cmd, &out, r), r.Close()); err != nil {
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
