package pairing_test

import (
	"testing"

	"github.com/hindsight/hindsight/record"
)

// These tests are about numbers that a game uses again.

func TestALateVerdictIsANewShotOnlyIfBothTicksAreKnownAndFarApart(t *testing.T) {
	for name, c := range map[string]struct {
		play func(g *game) (a, b *entry)
		same bool
	}{
		"claims half a second apart":  {func(g *game) (a, b *entry) { return g.fire(10, 1), g.judgeClaim(17, 10.5) }, true},
		"claims two seconds apart":    {func(g *game) (a, b *entry) { return g.fire(10, 1), g.judgeClaim(17, 12) }, false},
		"only the shot has a claim":   {func(g *game) (a, b *entry) { return g.fire(10, 1), g.judge(17, 1) }, true},
		"only the second has a claim": {func(g *game) (a, b *entry) { return g.judge(10, 1), g.judgeClaim(17, 16) }, true},
		"a claim of tick 0 is not like none": {func(g *game) (a, b *entry) {
			a = g.judge(0, 1)
			g.judge(2, 2)
			return a, g.judgeClaim(7, 0)
		}, false},
	} {
		if a, b := c.play(newGame()); (a == b) != c.same {
			t.Errorf("%s: one shot is %v, want %v", name, a == b, c.same)
		}
	}
}

func TestALegFindsItsBeamAcrossAFewMissingLegs(t *testing.T) {
	for leg, joins := range map[int64]bool{1: true, 5: true, 6: false} {
		g := newGame()
		first := g.fire(1, 1)
		g.shot.Leg = record.Some(leg)
		if got := g.fire(1, 1).Head == first; got != joins {
			t.Errorf("leg %d joins the first: %v, want %v", leg, got, joins)
		}
	}
}

func TestABeamHasEachLegOnce(t *testing.T) {
	g := newGame()
	first := g.fire(1, 1)
	g.shot.Leg = record.Some[int64](1)
	if g.fire(1, 1).Head != first || g.fire(1.1, 1).Head != nil {
		t.Error("the second leg must join the beam, and another second leg must not")
	}
}

func TestANumberIsFreeOnlyOnceItsLatestShotHasExpired(t *testing.T) {
	const many = 2400
	for name, c := range map[string]struct {
		now     float64
		expired bool
	}{
		"within its patience": {109, false},
		"past it":             {111, true},
	} {
		g := newGame()
		old := g.fire(100, 0)
		for n := range int64(many) {
			g.fire(100, n+1)
		}
		fresh := g.fire(c.now, 0)
		g.Expire(at(c.now), nil)
		if old.Expired() != c.expired || g.judge(c.now, 0) != fresh {
			t.Errorf("%s: the old shot has expired: %v, or the verdict missed the new one", name, old.Expired())
		}
	}
}

func TestExpiryRestsBetweenItsRounds(t *testing.T) {
	g := newGame()
	fire := func(count int) {
		for range count {
			g.fire(1, int64(len(g.Entries())))
		}
	}
	fire(2400)
	if g.Expire(at(2), nil) {
		t.Fatal("young shots expired")
	}
	fire(290)
	if g.Expire(at(100), nil) {
		t.Error("it looked again before an eighth as many events had come")
	}
	fire(10)
	if !g.Expire(at(100), nil) {
		t.Error("it did not look again")
	}
}
