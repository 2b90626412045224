package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// This file looks for hitboxes that are all too large or too small by one factor, as those in another unit are.
// The hits give the least factor that can be right, and the misses test it.

func (t *trials) fitSize(j *judge) []Problem {
	var factor float64
	var inside share   // hits that start in their target
	var room []float64 // for each hit, the factor at which its target would reach the muzzle
	misses := 0
	for _, trial := range t.all {
		a := &trial.server
		if trial.flies || a.rows == nil || !a.aimed || j.ray(trial, a, &asRecorded).Range == 0 {
			continue
		}
		if trial.outcome == record.Miss && len(a.rows) > 0 {
			misses++
		}
		if target := record.Find(a.rows, trial.target); target != nil && trial.outcome == record.Hit && target.Part() == "" && extent(target) > 0 {
			factor = max(factor, leastFactor(j, trial, *target))
			room = append(room, target.Pos.Dist(a.origin)/extent(target))
			inside.count(room[len(room)-1] < 0.5 && !trial.laterLeg, a.at.of(target.ID))
		}
	}
	if inside.atLeast(5, 80) {
		return []Problem{{
			Kind: HitboxSize, Title: "hitboxes are far too large", Place: inside.first, Fix: sizeFix,
			Text: fmt.Sprintf("%v hits start deep inside the hitbox of their target.", inside),
			Or:   "The players may really fire from inside each other.",
		}}
	}
	// A few contradictions fit some factor by chance, and without misses any large one fits.
	if inside.of < 5 || misses < 3 || factor > 0.8 && factor < 1.25 {
		return nil
	}
	// So does one that makes the targets swallow the shooter.
	slices.Sort(room)
	if 2*factor > room[len(room)/2] {
		return nil
	}
	rulings, wrong := t.ruleAsRecorded(j, onServer)
	if !wrong.atLeast(5, 10) {
		return nil
	}
	r := t.try(j, &reading{row: func(e *record.Entity) { scale(e, factor) }}, onServer, rulings)
	if !r.convinces() || !r.mended.atLeast(5, 90) {
		return nil
	}
	p := Problem{
		Kind: HitboxSize, Title: "hitboxes have another size than the server tested", Place: r.mended.first, Fix: sizeFix,
		Text: fmt.Sprintf("%v verdicts contradict the server's own rewound hitboxes. At %s times their size, %d do.",
			wrong, explain.Number(rounded(factor)), wrong.n-r.mended.n+r.broken),
		Or: `The server's own hit test may be wrong, or the shots may have a "radius" that is not recorded.`,
	}
	return []Problem{p}
}

func scale(e *record.Entity, factor float64) {
	e.Box, e.Capsule = e.Box.Scale(factor), e.Capsule.Scale(factor)
	e.Radius *= factor
}

const mostFactor = 4096

// leastFactor returns how many times its size a target must have for the server's ray to touch it.
func leastFactor(j *judge, t *trial, target record.Entity) float64 {
	ray := j.ray(t, &t.server, &asRecorded)
	low, high := 1.0/mostFactor, float64(mostFactor)
	for range 12 {
		middle, row := math.Sqrt(low*high), target
		scale(&row, middle)
		if shape, _ := row.Shape(); ray.Sweep(shape, t.radius).Hit() {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}
