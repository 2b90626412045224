package scene

import (
	"cmp"
	"image/color"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/solid"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// Pen is how a pose is drawn: filled, or with a width as an outline.
type Pen struct {
	Color  color.NRGBA
	Width  float64
	dashed bool
	glassy bool // an outline is also tinted inside
	behind behindWall
	means  string // its entry in the legend; empty for one that a layer's switch or a label explains
}

// behindWall is what becomes of an outline where the level is in front of it.
type behindWall int

const (
	showsFaintly behindWall = iota
	vanishes
	showsOnlyThere // it is for a solid, which needs no outline where it can be seen
)

// The pens of the layers.
var (
	DrawnPen   = Pen{Color: widget.DrawnBlue}
	PresentPen = Pen{Color: widget.ServerRed, Width: 1.5, behind: vanishes}
	judgedPen  = Pen{Color: widget.ServerRed, Width: 1.5, dashed: true, means: "target when judged"}
	blendedPen = Pen{Color: widget.Teal, Width: 1, dashed: true, behind: vanishes}
	historyPen = Pen{Color: widget.Violet, Width: 1, dashed: true, means: "history entry"}
)

func rewoundPen(o record.Outcome) Pen { return Pen{Color: widget.VerdictColor(o), Width: 2.5} }

// Stage draws the world through a lens.
type Stage struct {
	*Lens
	List *ui.List
	// canvas takes what is solid, in a picture with depth. It is nil in a flat one.
	canvas *solid.Canvas
	// own is the entity that the picture is seen from. It is left out, so that it blocks nothing.
	own record.ID
	// struck is the part that stands out among the solids, if any.
	struck record.Struck
	// target, unless zero, is the entity that the picture is about. The others then stand back.
	target record.ID
	// These are what the legend calls the target, and the entity that a client predicts.
	targetName, player string
	legend             *legend

	placed   []label
	outlines []outlined
	labels   []ui.Rect       // the places that text has taken, or must not
	bodies   []ui.Rect       // drawn entities, which text avoids if it can
	lines    [][2]ui.Point   // rays and leaders, which text avoids if it can
	shown    []record.Entity // the hitboxes that the pointer can pick
}

// Entity draws one hitbox.
func (s *Stage) Entity(e *record.Entity, p Pen) {
	if e.ID == s.own && !s.own.IsZero() {
		return
	}
	if p.means != "" && s.Rect.Contains(s.At(e.Pos)) && !s.hides(e.Pos) {
		s.legend.note(p, bodyIcon)
	}
	p.means = ""
	shape, solid := e.Shape()
	switch {
	case !solid || s.Reach(e) <= 3:
		if p.behind == showsFaintly && p.Width > 0 || s.hides(e.Pos) == (p.behind == showsOnlyThere) {
			s.List.Circle(s.At(e.Pos), 3, p.Width, p.Color)
		}
	case s.canvas != nil && p.Width == 0:
		s.canvas.Add(shape, p.Color)
	case s.canvas == nil && !p.dashed && e.Box == geom.Vec{} && e.Capsule == geom.Vec{}:
		s.List.Circle(s.At(e.Pos), s.Reach(e), p.Width, p.Color)
	default:
		s.outline(e, p)
	}
}

func (s *Stage) outline(e *record.Entity, p Pen) {
	outline := s.silhouette(e)
	if p.Width == 0 && len(outline) > 3 {
		s.List.Polygon(p.Color, s.onScreen(outline)...)
		return
	}
	if p.glassy && s.canvas != nil && !s.hides(e.Pos) {
		s.List.Polygon(widget.Faded(p.Color, uint8(28*p.Width)), s.onScreen(outline)...)
	}
	if shape, _ := e.Shape(); s.canvas != nil && e.Box != (geom.Vec{}) && (!p.dashed || outline == nil) {
		s.boxEdges(shape, Pen{Color: p.Color, Width: 1, dashed: p.dashed, behind: p.behind})
	}
	s.line(p, outline...)
}

// Drawn shows a frame's entities as solids, with the way that they face.
func (s *Stage) Drawn(entities []record.Entity) {
	model.Hitboxes(entities, func(e, root *record.Entity) {
		p := DrawnPen
		switch {
		case s.struck.Part != "" && s.struck == record.Struck{Target: e.ID, Part: e.Part()}:
			p.Color, p.means = widget.StruckGold, "part hit on screen"
		case root.Predicted:
			p.Color, p.means = widget.OwnBlue, s.player
		case root.Ignored:
			p.Color, p.means = widget.GhostBlue, "shots pass through"
		case s.target.IsZero():
		case e.ID == s.target:
			p.means = cmp.Or(s.targetName, "the target")
		default:
			p.Color, p.means = widget.OthersBlue, "others"
		}
		s.Entity(e, p)
		s.show(e)
		if s.canvas != nil {
			return
		}
		if s.Reach(e) > 12 { // so that one in front of another can be told from it
			s.Entity(e, Pen{Color: widget.Backdrop, Width: 1})
		}
		if at := s.At(e.Pos); e.Angle != 0 && e.Box == (geom.Vec{}) && s.Reach(e) > 5 {
			s.List.Line(1.5, widget.Backdrop, at, s.At(e.Pos.Add(geom.AboutZ(e.Angle).Rotate(geom.Vec{X: e.Radius}))))
		}
	})
}

// show notes that a hitbox is in the picture.
func (s *Stage) show(e *record.Entity) {
	if e.ID == s.own || s.hides(e.Pos) {
		return
	}
	s.shown = append(s.shown, *e)
	if len(s.bodies) < 64 {
		s.bodies = append(s.bodies, s.square(e))
	}
}

// All draws every hitbox of a list.
func (s *Stage) All(entities []record.Entity, p Pen) {
	model.Hitboxes(entities, func(e, _ *record.Entity) { s.Entity(e, p) })
}

// body draws an entity's parts thinly. It draws nothing of one without parts.
func (s *Stage) body(rows []record.Entity, id record.ID, p Pen) {
	p.Width = 1
	model.Hitboxes(rows, func(row, root *record.Entity) {
		if row.ID == id && row != root {
			s.Entity(row, p)
		}
	})
}

// bounds draws the coarse shape that an engine tests before an entity's parts, if it has one.
func (s *Stage) bounds(rows []record.Entity, id record.ID, c color.NRGBA) *record.Entity {
	root, parts := record.Find(rows, id), model.BodyOf(rows, id)
	if len(parts) == 0 || parts[0] == root {
		return nil
	}
	if _, bounded := root.Shape(); !bounded {
		return nil
	}
	s.Entity(root, Pen{Color: c, Width: 1, dashed: true})
	return root
}

// Setting draws the bounds and the scenery of a flat picture.
func (s *Stage) Setting(session *record.Session) {
	if b := session.Bounds.Value; session.Bounds.Set {
		s.Entity(&record.Entity{Pos: b[0].Lerp(b[1], 0.5), Box: b[1].Sub(b[0]).Scale(0.5)}, Pen{Color: widget.Rule, Width: 1})
	}
	s.All(session.Scenery, Pen{Color: widget.SceneryInk})
}
