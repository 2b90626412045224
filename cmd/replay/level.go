package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
)

// levelFlag is --level, with --level-axes.
type levelFlag struct {
	path string
	axes axesFlag
}

func (l *levelFlag) add(cmd *cobra.Command, what string) {
	cmd.Flags().StringVar(&l.path, "level", "", "a Wavefront OBJ file with the level to "+what)
	cmd.Flags().Var(&l.axes, "level-axes", "the axes of that file which are the recording's x, y and z, such as x,z,y or x,-z,y")
}

// read returns nil if no level was asked for.
func (l *levelFlag) read() (*record.Mesh, error) { return l.readAndCopy(io.Discard) }

// bytes returns the file once it has been seen to be sound, or nil if no level was asked for.
func (l *levelFlag) bytes() ([]byte, error) {
	var file bytes.Buffer
	mesh, err := l.readAndCopy(&file)
	if err == nil && l.axes.text != "" {
		return asOBJ(mesh), nil
	}
	return file.Bytes(), err
}

func asOBJ(mesh *record.Mesh) (text []byte) {
	for _, v := range mesh.Vertices {
		text = fmt.Appendln(text, "v", v.X, v.Y, v.Z)
	}
	for _, t := range mesh.Triangles {
		text = fmt.Appendln(text, "f", t[0]+1, t[1]+1, t[2]+1)
	}
	return text
}

func (l *levelFlag) readAndCopy(w io.Writer) (*record.Mesh, error) {
	if l.path == "" && l.axes.text != "" {
		return nil, errors.New("--level-axes is about the file of --level, and none is given")
	}
	if l.path == "" {
		return nil, nil
	}
	file, err := cli.Open(l.path)
	if err != nil {
		return nil, fmt.Errorf("--level: %w", err)
	}
	mesh, err := level.ReadOBJ(io.TeeReader(file, w), l.path)
	if err == nil && l.axes.text != "" {
		for i, v := range mesh.Vertices {
			mesh.Vertices[i] = l.axes.convert(v)
		}
	}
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

// axesFlag says which axis of a file, and in which direction, each of the recording's axes is.
type axesFlag struct {
	text string // empty if the flag was not given
	rows [3]geom.Vec
}

func (a *axesFlag) Set(text string) error {
	unused := map[string]geom.Vec{"x": {X: 1}, "y": {Y: 1}, "z": {Z: 1}}
	names := strings.Split(strings.ToLower(text), ",")
	for i, name := range names {
		name, negative := strings.CutPrefix(strings.TrimSpace(name), "-")
		axis, known := unused[name]
		if !known || len(names) != 3 {
			return errors.New("name x, y and z once each, with commas, and with a minus before one that runs the other way, as in x,-z,y")
		}
		delete(unused, name)
		if negative {
			axis = axis.Scale(-1)
		}
		a.rows[i] = axis
	}
	a.text = text
	return nil
}

func (a *axesFlag) String() string { return a.text }
func (*axesFlag) Type() string     { return "axes" }

func (a *axesFlag) convert(v geom.Vec) geom.Vec {
	return geom.Vec{X: v.Dot(a.rows[0]), Y: v.Dot(a.rows[1]), Z: v.Dot(a.rows[2])}
}
