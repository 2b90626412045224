package view

import (
	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// This file places the tree of a rollback game's state.

// showsState reports whether the tree is open. Until someone switches it, it is if a window has room for it.
func (v *Viewer) showsState() bool {
	return v.model.ShowsPeers() && v.tree.Shown.Or(inWindow(v) && v.roomForState)
}

func (v *Viewer) toggleState() { v.tree.Shown = record.Some(!v.showsState()) }

// describeState returns the tree, or nil if it is not open.
func (v *Viewer) describeState(now *model.Moment) *viewmodel.Inspector {
	if !v.showsState() {
		return nil
	}
	return v.tree.Describe(now)
}

// camera returns the controls and the legend of the picture.
func (v *Viewer) camera() viewmodel.Camera {
	camera := v.world.Camera()
	if v.model.ShowsPeers() {
		camera.Views = append(camera.Views, widget.KeyToggle("State", "S", "show the game's state as a tree", v.showsState()))
	}
	return camera
}

// drawState takes room for the tree from the bottom of the world.
func (v *Viewer) drawState(r *ui.Rect, now *model.Moment) {
	needed := 320.0
	if len(v.model.Index.Peers()) > 4 { // whose panes take two rows
		needed = 440
	}
	v.roomForState = r.H >= needed
	if card := v.describeState(now); card != nil {
		v.statePanel.Draw(r.CutBottom(max(100, min(0.42*r.H, 340))), card)
	}
}
