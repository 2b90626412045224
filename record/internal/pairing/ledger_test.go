package pairing_test

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/pairing"
	"github.com/hindsight/hindsight/record/internal/tickline"
)

type entry = pairing.Entry[string]

// game writes one client's events at 60 ticks a second. Each method takes a time in seconds and a shot's number.
type game struct {
	*pairing.Ledger[string]
	shot    record.ShotDetails
	verdict record.VerdictDetails
}

func newGame() *game {
	s := record.Session{TickRate: 60}
	return &game{Ledger: pairing.New[string](s, tickline.New(s))}
}

func at(seconds float64) time.Duration { return time.Duration(seconds * 1e9) }

func (g *game) fire(t float64, n int64) *entry {
	return g.Fire(&record.Shot{T: at(t), Shot: record.Int(n), RenderTick: 60 * t}, &g.shot)
}

func (g *game) judge(t float64, n int64) *entry {
	return g.Judge(&record.Verdict{T: at(t), Shot: record.Int(n), Tick: int64(60 * t)}, &g.verdict)
}

// judgeClaim is for a verdict of shot 1 that repeats the claim of a shot fired at a time.
func (g *game) judgeClaim(t, fired float64) *entry {
	return g.Judge(&record.Verdict{T: at(t), Shot: record.Int(1), Tick: int64(60 * t), RenderTick: record.Some(60 * fired)}, &g.verdict)
}

func (g *game) judgeRewind(t float64, n int64, fired float64) *entry {
	return g.Judge(&record.Verdict{T: at(t), Shot: record.Int(n), Tick: int64(60 * t), RewindTick: record.Some(60 * fired)}, &g.verdict)
}

func (g *game) land(n int64) *entry { return g.Land(&record.Impact{Shot: record.Int(n)}) }

func TestWhichEventsAreOfOneShot(t *testing.T) {
	for name, c := range map[string]struct {
		play func(g *game) (a, b *entry)
		same bool
	}{
		"a shot and its verdict":        {func(g *game) (a, b *entry) { return g.fire(1, 1), g.judge(1.1, 1) }, true},
		"another number":                {func(g *game) (a, b *entry) { return g.fire(1, 1), g.judge(1.1, 2) }, false},
		"a verdict before its shot":     {func(g *game) (a, b *entry) { return g.judge(1, 1), g.fire(1.5, 1) }, true},
		"a verdict long before":         {func(g *game) (a, b *entry) { return g.judge(1, 1), g.fire(2.5, 1) }, false},
		"two shots with one number":     {func(g *game) (a, b *entry) { return g.fire(1, 1), g.fire(1.1, 1) }, false},
		"a late verdict":                {func(g *game) (a, b *entry) { return g.fire(1, 1), g.judge(7, 1) }, true},
		"a late one of another claim":   {func(g *game) (a, b *entry) { return g.fire(1, 1), g.judgeClaim(7, 6.9) }, false},
		"a prompt one of another claim": {func(g *game) (a, b *entry) { return g.fire(1, 1), g.judgeClaim(1.5, 6.9) }, true},
		"a late one of another rewind":  {func(g *game) (a, b *entry) { return g.judgeRewind(1, 1, 0.9), g.judgeRewind(7, 1, 6.9) }, false},
		"a late one after later shots": {func(g *game) (a, b *entry) {
			a = g.fire(1, 1)
			g.judge(2, 2)
			return a, g.judge(7, 1)
		}, false},
		"the same, but with the shot's claim": {func(g *game) (a, b *entry) {
			a = g.fire(1, 1)
			g.judge(2, 2)
			return a, g.judgeClaim(7, 1)
		}, true},
		"the same, but rewound to that claim": {func(g *game) (a, b *entry) {
			a = g.fire(1, 1)
			g.judge(2, 2)
			return a, g.judgeRewind(7, 1, 1)
		}, true},
		"the same, but a projectile": {func(g *game) (a, b *entry) {
			g.shot.Projectile = true
			a = g.fire(1, 1)
			g.judge(2, 2)
			return a, g.judge(7, 1)
		}, true},
		"twins are judged in order": {func(g *game) (a, b *entry) {
			a = g.fire(1, 1)
			g.fire(1.2, 1)
			return a, g.judge(1.3, 1)
		}, true},
		"unless the claim tells": {func(g *game) (a, b *entry) {
			g.fire(1, 1)
			return g.fire(1.2, 1), g.judgeClaim(1.3, 1.2)
		}, true},
		"a lost shot is no twin for ever": {func(g *game) (a, b *entry) {
			g.fire(1, 1)
			return g.fire(3, 1), g.judge(3.1, 1)
		}, true},
		"two verdicts of bots": {func(g *game) (a, b *entry) {
			g.verdict.Bot = true
			return g.judge(1, 1), g.judge(1.1, 1)
		}, false},
		"a bot's verdict and a player's shot": {func(g *game) (a, b *entry) {
			g.verdict.Bot = true
			return g.judge(1, 1), g.fire(1.1, 1)
		}, false},
	} {
		if a, b := c.play(newGame()); (a == b) != c.same {
			t.Errorf("%s: one entry is %v, want %v", name, a == b, c.same)
		}
	}
}

func TestASecondVerdictIsCounted(t *testing.T) {
	g := newGame()
	g.fire(1, 1)
	g.judge(1.1, 1)
	g.verdict.Path = make([]record.Waypoint, 2)
	if e := g.judge(1.2, 1); e.Verdicts != 2 || !e.HasShot || e.Flies || len(g.Entries()) != 1 {
		t.Errorf("got %+v", e)
	}
	if e := g.judge(1.3, 2); e.Verdicts != 1 || e.HasShot || !e.Flies {
		t.Errorf("got %+v", e)
	}
}

func TestPelletsShareATriggerPull(t *testing.T) {
	g := newGame()
	pull := func(t float64, n, pellet int64) int {
		g.shot.Pellet = record.Some(pellet)
		return g.fire(t, n).Pull
	}
	got := []int{pull(1, 1, 0), pull(1, 1, 1), pull(1.1, 1, 0), pull(1.1, 1, 1), pull(1.2, 2, 2), pull(5, 2, 3)}
	if want := []int{1, 1, 3, 3, 5, 6}; !slices.Equal(got, want) {
		t.Errorf("got pulls %v, want %v", got, want)
	}
}

func TestAnImpactGoesToTheFirstShotThatWaitsForOne(t *testing.T) {
	g := newGame()
	first, second := g.fire(1, 1), g.fire(1.1, 1)
	g.fire(1.2, 2).Close()
	g.judge(1.3, 3)
	got := []*entry{g.land(1), g.land(1), g.land(1), g.land(2), g.land(3)}
	if !slices.Equal(got, []*entry{first, second, nil, nil, nil}) || !first.Flies || !first.HasImpact {
		t.Errorf("got %v", got)
	}
}

func TestEntriesExpireInFiringOrderOnceTheyAreOldAndMany(t *testing.T) {
	for name, c := range map[string]struct {
		seconds       float64 // that 4000 shots take
		judged, flies bool
		expires       bool
	}{
		"judged and recent":     {4, true, false, false},
		"judged and old":        {9, true, false, true},
		"unjudged and recent":   {9, false, false, false},
		"unjudged and old":      {50, false, false, true},
		"still flying":          {50, true, true, false},
		"flying for far longer": {200, true, true, true},
	} {
		g := newGame()
		g.shot.Projectile = c.flies
		var orders []int
		take := func(e *entry) { orders = append(orders, e.Order) }
		oldest := g.judge(0, 4000)
		for n := range int64(4000) {
			now := c.seconds * float64(n) / 4000
			g.fire(now, n)
			if c.judged {
				g.judge(now, n)
			}
			if n == 1 {
				g.fire(now, 4000) // so its place in the ledger is not its place in the order
			}
			before := len(orders)
			if expired := g.Expire(at(now), take); expired != (len(orders) > before) {
				t.Fatalf("%s: Expire reports %v", name, expired)
			}
		}
		if oldest.Expired() != c.expires || len(g.Entries()) < 2048 {
			t.Errorf("%s: expired is %v, with %d entries left", name, oldest.Expired(), len(g.Entries()))
		}
		g.Drain(take)
		if len(orders) != 4001 || !slices.IsSorted(orders) || g.land(3999) != nil {
			t.Errorf("%s: %d entries were dropped, or not in order", name, len(orders))
		}
	}
}

func TestALegJoinsItsBeam(t *testing.T) {
	for name, c := range map[string]struct {
		leg    int64
		after  float64
		joined bool
	}{
		"the next leg":         {1, 0.2, true},
		"one after a gap":      {3, 0.2, true},
		"one after a long gap": {9, 0.2, false},
		"one much later":       {1, 3.5, false},
		"another first leg":    {0, 0.2, false},
	} {
		g := newGame()
		first := g.fire(1, 7)
		g.verdict.Leg = record.Some(c.leg)
		leg := g.judge(1+c.after, 7)
		if joined := leg.Head == first; joined != c.joined || joined && leg.Pull != first.Pull {
			t.Errorf("%s: joined is %v", name, joined)
		}
	}

	g := newGame()
	var heads []*entry
	for _, t := range []float64{1, 2} { // two beams with one number
		g.shot.Leg = record.Some[int64](0)
		first := g.fire(t, 7)
		g.shot.Leg.Value = 1
		g.fire(t+0.1, 7)
		g.shot.Leg.Value = 2
		heads = append(heads, first, g.fire(t+0.2, 7).Head)
	}
	if heads[0] != heads[1] || heads[2] != heads[3] || heads[0] == heads[2] {
		t.Errorf("the beams and the heads of their last legs are %v", heads)
	}
}
