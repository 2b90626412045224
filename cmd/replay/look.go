package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/view"
)

// lookFlags say how to look at a shot.
type lookFlags struct {
	projection string
	split      bool
}

var projections = append(view.Projections(), "best")

// add takes the projection to use if none is given. With an empty one, the viewer keeps its own.
func (l *lookFlags) add(cmd *cobra.Command, usual string) {
	cmd.Flags().BoolVar(&l.split, "split", false, "show shooter, server and victim side by side")
	cmd.Flags().StringVar(&l.projection, "projection", usual, "of a 3D game: eye, victim, orbit, top, side, front, ray, or the best for the shot")
	cli.Choice(cmd, "projection", projections...)
}

func (l *lookFlags) check() error {
	if l.projection != "" && !slices.Contains(projections, l.projection) {
		return fmt.Errorf("--projection must be one of %v", projections)
	}
	return nil
}

func (l *lookFlags) apply(v *view.Viewer) error {
	if l.split {
		v.Do("s")
	}
	if l.projection == "" {
		return nil
	}
	return v.Project(l.projection)
}
