package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/level"
)

// levelFlag is --level.
type levelFlag struct{ path string }

func (l *levelFlag) add(cmd *cobra.Command, what string) {
	cmd.Flags().StringVar(&l.path, "level", "", "a Wavefront OBJ file with the level to "+what)
}

// read returns nil if no level was asked for.
func (l *levelFlag) read() (*record.Mesh, error) { return l.readAndCopy(io.Discard) }

// bytes returns the file once it has been seen to be sound, or nil if no level was asked for.
func (l *levelFlag) bytes() ([]byte, error) {
	var file bytes.Buffer
	_, err := l.readAndCopy(&file)
	return file.Bytes(), err
}

func (l *levelFlag) readAndCopy(w io.Writer) (*record.Mesh, error) {
	if l.path == "" {
		return nil, nil
	}
	file, err := cli.Open(l.path)
	if err != nil {
		return nil, fmt.Errorf("--level: %w", err)
	}
	mesh, err := level.ReadOBJ(io.TeeReader(file, w), l.path)
	return mesh, cmp.Or(err, file.Close())
}

// addTo makes a recording read as if it had the level in it.
func (l *levelFlag) addTo(r *record.Reader) error {
	mesh, err := l.read()
	if mesh != nil {
		r.AddLevel(mesh)
	}
	return err
}
