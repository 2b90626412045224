package view_test

import (
	"testing"

	"github.com/hindsight/hindsight/record/explain"
)

func TestAGlitchShowsItsMotionOnBothSides(t *testing.T) {
	u := look(t, gallery("stutter"))
	for _, in := range u.Incidents(explain.GlitchKind) {
		u.SelectIncident(in)
		u.sees("the glitch is shaded", "juddered", explain.Clock(in.From), explain.Clock(in.To))
		if problem := overlap(u.picture()); problem != "" {
			t.Error(in.Number, problem)
		}
	}
	if count := len(u.Incidents(explain.GlitchKind)); count != 6 {
		t.Errorf("there are %d glitches", count)
	}
}
