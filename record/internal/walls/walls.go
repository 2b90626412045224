package walls

import "github.com/hindsight/hindsight/record"

// Rule follows one recording. The zero Rule has seen no event.
type Rule struct{ pictureOnly bool }

// AddWall takes the "wall" of a shot or a verdict, which may be absent.
func (r *Rule) AddWall(wall record.Opt[float64]) { r.pictureOnly = r.pictureOnly || wall.Set }

// AddMesh takes a mesh event.
func (r *Rule) AddMesh(m *record.Mesh) { r.pictureOnly = r.pictureOnly || m.PictureOnly }

// MeshStopsShots gives the answer for the events so far. Later ones can turn it to false, but never back.
func (r *Rule) MeshStopsShots() bool { return !r.pictureOnly }
