package view

import (
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
)

// AddKind gives the viewer the incidents of a kind that no diagnoser finds. They last until the next Update.
func (v *Viewer) AddKind(all ...*incident.Incident) {
	v.model.Lists = append(v.model.Lists, &model.List{Kind: all[0].Kind, All: all})
	v.model.Refilter()
}
