package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/notes"
)

// output is the flags of a command that writes a file.
type output struct {
	path  string
	force bool
}

func (o *output) add(cmd *cobra.Command, what string) {
	cmd.Flags().StringVarP(&o.path, "out", "o", "", "the "+what+" to write, or - for stdout (required)")
	cmd.Flags().BoolVar(&o.force, "force", false, "replace it if it exists")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if o.path == "" {
			return cli.Usage(cmd, errors.New("say where to write, with -o"))
		}
		if o.force {
			notes.Claim(o.path)
		}
		return nil
	}
}

// write makes the file whole or not at all, also when interrupted.
func (o *output) write(write func(io.Writer) error) error {
	ended, stop := cli.UntilEnded()
	defer stop()
	defer context.AfterFunc(ended, func() {
		cli.HideProgress(os.Stderr)
		cli.RemoveDrafts()
		os.Exit(130)
	})()
	return cli.WriteFile(o.path, o.force, write)
}

// results returns where a command says what it wrote, which must not be into what it wrote.
func (o *output) results(cmd *cobra.Command) io.Writer {
	if cli.IsStdout(o.path) {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}

func (o *output) writeAndSay(cmd *cobra.Command, write func(io.Writer) error) error {
	p := printer{out: o.results(cmd), err: o.write(write)}
	p.line("wrote %s", o.path)
	return p.err
}
