package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

func open(path string) (*record.Reader, error) {
	if path == "-" {
		return record.NewReader(os.Stdin, "stdin")
	}
	return record.Open(path)
}

func warn(cmd *cobra.Command, name string, warnings []record.Warning) {
	for _, w := range warnings {
		cli.Say(cmd, "warning: %s: %s", name, w.Text)
	}
}

// withFiles opens files for use, and afterwards prints their warnings.
func withFiles(cmd *cobra.Command, paths []string, use func([]*record.Reader) error) (err error) {
	var files []*record.Reader
	defer func() {
		for _, r := range files {
			warn(cmd, r.Name(), r.Warnings())
			err = cmp.Or(err, r.Close())
		}
	}()
	for _, path := range paths {
		r, err := open(path)
		if err != nil {
			return err
		}
		files = append(files, r)
	}
	return use(files)
}

func withFile(cmd *cobra.Command, path string, use func(*record.Reader) error) error {
	return withFiles(cmd, []string{path}, func(files []*record.Reader) error { return use(files[0]) })
}

// withSeekable is withFile for work that needs more than one pass.
func withSeekable(cmd *cobra.Command, path string, use func(*record.Reader) error) error {
	return withFile(cmd, path, func(r *record.Reader) error {
		r, err := edit.Seekable(r)
		if err != nil {
			return err
		}
		return use(r)
	})
}

// expand replaces each folder with the recordings, reports and traces under it.
func expand(cmd *cobra.Command, args []string) (paths []string, err error) {
	for _, arg := range args {
		if info, err := os.Stat(arg); err != nil || !info.IsDir() {
			paths = append(paths, arg)
			continue
		}
		before, foreign := len(paths), 0
		err := filepath.WalkDir(arg+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || entry.IsDir() || !record.LikelyFile(entry.Name()):
			case isForeign(path):
				foreign++
			default:
				paths = append(paths, path)
			}
			return err
		})
		if err == nil && len(paths) == before {
			err = fmt.Errorf("%s: the folder has no recordings, reports or traces", arg)
		}
		if err != nil {
			return nil, err
		}
		if foreign > 0 {
			cli.Say(cmd, "warning: %s: passed over %s of another kind", arg, plural(foreign, "file"))
		}
	}
	return paths, nil
}

// isForeign reports whether a file is some other JSON Lines or zip. A .hsr is always meant to be a recording.
func isForeign(path string) bool {
	r, err := record.Open(path)
	if err == nil {
		_ = r.Close() // only read
	}
	return errors.Is(err, record.ErrForeign) && filepath.Ext(path) != ".hsr"
}

// inParallel runs work on files, several at once, and gives the results to use
// in the order of paths. A file that cannot be read is reported, and the rest go on.
func inParallel[T any](cmd *cobra.Command, paths []string, work func(*record.Reader) (T, error), use func(path string, result T) error) error {
	type outcome struct {
		result   T
		warnings []record.Warning
		err      error
	}
	queue := make(chan chan outcome, runtime.GOMAXPROCS(0)-1)
	go func() {
		defer close(queue)
		for _, path := range paths {
			done := make(chan outcome, 1)
			queue <- done
			go func() {
				var o outcome
				r, err := open(path)
				if o.err = err; err == nil {
					o.result, err = work(r)
					o.warnings, o.err = r.Warnings(), cmp.Or(err, r.Close())
				}
				done <- o
			}()
		}
	}()

	bar := progressbar.NewOptions(len(paths), progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionShowCount(),
		progressbar.OptionSetDescription("reading"), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(50*time.Millisecond),
		progressbar.OptionSetVisibility(len(paths) > 1 && term.IsTerminal(int(os.Stderr.Fd()))))
	var unreadable, failure error
	for _, path := range paths {
		o := <-<-queue
		_ = bar.Clear() // progress is a courtesy
		if warn(cmd, path, o.warnings); o.err != nil {
			cli.Say(cmd, "%v", o.err)
			unreadable = cli.Exit{Code: 2}
		} else if failure == nil {
			failure = use(path, o.result)
		}
		_ = bar.Add(1)
	}
	return cmp.Or(failure, unreadable)
}

// output is the flags of a command that writes a file.
type output struct {
	path  string
	force bool
}

func (o *output) add(cmd *cobra.Command, what string) {
	cmd.Flags().StringVarP(&o.path, "out", "o", "", "the "+what+" to write, or - for stdout (required)")
	cmd.Flags().BoolVar(&o.force, "force", false, "replace it if it exists")
	cmd.PreRunE = func(cmd *cobra.Command, inputs []string) error {
		if o.path == "" {
			return cli.Usage(cmd, errors.New("say where to write, with -o"))
		}
		existing, _ := os.Stat(o.path)
		for _, path := range inputs {
			if input, err := os.Stat(path); err == nil && os.SameFile(input, existing) {
				return fmt.Errorf("cannot write %s: it is also the input", o.path)
			}
		}
		return nil
	}
}

// write makes the file whole or not at all, also when interrupted.
func (o *output) write(write func(io.Writer) error) error {
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	defer func() {
		signal.Stop(interrupted)
		close(interrupted)
	}()
	go func() {
		if _, ok := <-interrupted; ok {
			cli.RemoveDrafts()
			os.Exit(130)
		}
	}()
	return cli.WriteFile(o.path, o.force, write)
}

// results returns where a command says what it wrote, which must not be into what it wrote.
func (o *output) results(cmd *cobra.Command) io.Writer {
	if o.path == "-" {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}

func (o *output) writeAndSay(cmd *cobra.Command, write func(io.Writer) error) error {
	p := printer{out: o.results(cmd), err: o.write(write)}
	p.line("wrote %s", o.path)
	return p.err
}
