package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// sizes compares each hitbox as drawn with the same one in the ticks. It needs no shots.
type sizes struct {
	lists  int
	truth  []record.Entity // the first rows of a recent tick
	ratios []float64       // of the size drawn to the server's
	first  Place
}

const (
	maxSized  = 32
	maxRatios = 400
	// sizedEvery is how seldom a tick is kept for the next frame.
	sizedEvery = 16
	sizeFix    = `Write the sizes that the game tests, after any scaling, and in the unit of "pos".`
)

func (s *sizes) add(e *event) {
	if len(s.ratios) >= maxRatios {
		return
	}
	switch v := e.Event.(type) {
	case record.Tick:
		if s.lists%sizedEvery == 0 {
			s.truth = append(s.truth[:0], v.Entities[:min(len(v.Entities), maxSized)]...)
		}
		s.lists++
	case record.Frame:
		for i := range s.truth {
			had := &s.truth[i]
			if drawn := sameHitbox(v.Entities, had); drawn != nil && extent(drawn) > 0 && extent(had) > 0 {
				if len(s.ratios) == 0 {
					s.first = e.at.of(had.ID)
				}
				s.ratios = append(s.ratios, extent(drawn)/extent(had))
			}
		}
		s.truth = s.truth[:0]
	}
}

func extent(e *record.Entity) float64 { return e.Box.Len() + e.Capsule.Len() + e.Radius }

func (s *sizes) problems(*contents) []Problem {
	if len(s.ratios) == 0 {
		return nil
	}
	ratio := slices.Sorted(slices.Values(s.ratios))[len(s.ratios)/2]
	var alike share
	for _, r := range s.ratios {
		alike.count(within(r, ratio, 0.02), s.first)
	}
	times := max(ratio, 1/ratio)
	var p Problem
	switch {
	case !alike.atLeast(8, 85):
		return nil
	case within(times, 2, 0.02):
		p = fullSizes("", nil).problem(s.first)
	case times > 2:
		p = Problem{Kind: HitboxSize, Title: "frames and ticks give sizes in different units", Place: s.first, Fix: sizeFix}
	default: // no usual mistake gives so small a difference, so diagnosis reports it as a fault
		return nil
	}
	p.Text = fmt.Sprintf("In %v samples, a hitbox is drawn at %s times its size in the ticks.", alike, explain.Number(rounded(ratio)))
	if times < anotherUnit {
		p.Or = "The game may really test hitboxes of another size than it draws."
	}
	return []Problem{p}
}

// anotherUnit is a factor between two sizes that no game has by design or by a fault.
const anotherUnit = 8

// rounded keeps three digits of a factor.
func rounded(x float64) float64 {
	scale := math.Pow(10, 2-math.Floor(math.Log10(x)))
	return math.Round(x*scale) / scale
}

func sameHitbox(rows []record.Entity, row *record.Entity) *record.Entity {
	for i := range rows {
		if rows[i].ID == row.ID && rows[i].Life == row.Life && rows[i].Part() == row.Part() {
			return &rows[i]
		}
	}
	return nil
}
