package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

// input is an open recording.
type input struct {
	*record.Reader
	io.Closer
}

func (in input) Close() error { return in.Closer.Close() }

func open(path string) (input, error) {
	src, err := cli.Open(path)
	if err != nil {
		return input{}, err
	}
	src = cli.Watch(src)
	if path == "-" {
		path = "stdin"
	}
	r, err := record.NewReader(src, path)
	if err != nil {
		return input{}, errors.Join(err, src.Close())
	}
	return input{r, src}, nil
}

// withNotes adds those kept beside the recording at a path.
func withNotes(cmd *cobra.Command, path string, r *record.Reader) (edit.Input, error) {
	kept, warning, err := notes.Beside(path).List()
	if warning != "" {
		cli.Say(cmd, "warning: %s", warning)
	}
	return edit.Input{Reader: r, Notes: kept}, err
}

func warn(cmd *cobra.Command, name string, warnings []record.Warning) {
	for _, w := range warnings {
		cli.Say(cmd, "warning: %s: %s", name, w.Text)
	}
}

// withFiles opens files for use, and afterwards prints their warnings.
func withFiles(cmd *cobra.Command, paths []string, use func([]*record.Reader) error) (err error) {
	var opened []input
	var files []*record.Reader
	stopProgress := cli.ShowProgress(paths)
	defer func() {
		stopProgress()
		for _, r := range opened {
			warn(cmd, r.Name(), r.Warnings())
			err = cmp.Or(err, r.Close())
		}
	}()
	for _, path := range paths {
		r, err := open(path)
		if err != nil {
			return err
		}
		opened, files = append(opened, r), append(files, r.Reader)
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
		found, foreign, err := record.FilesIn(arg)
		if err == nil && len(found) == 0 {
			err = fmt.Errorf("%s: the folder has no recordings, reports or traces", arg)
		}
		if err != nil {
			return nil, err
		}
		if foreign > 0 {
			cli.Say(cmd, "warning: %s: passed over %s of another kind", arg, plural(foreign, "file"))
		}
		paths = append(paths, found...)
	}
	return paths, nil
}
