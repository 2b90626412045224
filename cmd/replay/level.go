package main

import (
	"cmp"
	"fmt"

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
func (l *levelFlag) read() (*record.Mesh, error) {
	if l.path == "" {
		return nil, nil
	}
	file, err := cli.Open(l.path)
	if err != nil {
		return nil, fmt.Errorf("--level: %w", err)
	}
	mesh, err := level.ReadOBJ(file, l.path)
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
