package shots_test

import (
	"fmt"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

func TestEarlierVerdictsShowAWeaponsReachAndThickness(t *testing.T) {
	// A verdict is of a ray along x, against a ball of radius 10. The file has no shots.
	type verdict struct {
		x, y    float64
		outcome record.Outcome
	}
	hit, miss := record.Hit, record.Miss
	for name, c := range map[string]struct {
		verdicts []verdict
		want     string // whether the last is consistent
	}{
		"a miss through it: it may be short":       {[]verdict{{100, 0, miss}}, "unknown"},
		"but it has hit further off":               {[]verdict{{200, 0, hit}, {100, 0, miss}}, "false"},
		"it has only hit nearer":                   {[]verdict{{50, 0, hit}, {100, 0, miss}}, "unknown"},
		"a hit beside it: it may be thick":         {[]verdict{{200, 0, hit}, {100, 20, hit}}, "unknown"},
		"but it has missed by less":                {[]verdict{{200, 0, hit}, {100, 15, miss}, {100, 20, hit}}, "false"},
		"it has only missed by more":               {[]verdict{{200, 0, hit}, {100, 25, miss}, {100, 20, hit}}, "unknown"},
		"that miss may have been out of its reach": {[]verdict{{200, 0, hit}, {300, 15, miss}, {100, 20, hit}}, "unknown"},
	} {
		var events []record.Event
		for i, v := range c.verdicts {
			e := record.Verdict{T: tickTime(float64(i)), Shot: record.Int(i), Outcome: v.outcome, Rewound: []record.Entity{ball(2, v.x, v.y)}}
			e.Origin, e.Aim, e.Target = record.Some(geom.Vec{}), record.Some(geom.Vec{X: 1}), record.Int(2)
			events = append(events, e.With(record.VerdictDetails{Weapon: "rail"}))
		}
		got := "unknown"
		if consistent := diagnoseUnder(nil, record.Session{TickRate: 60}, events).Consistent; consistent.Set {
			got = fmt.Sprint(consistent.Value)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
