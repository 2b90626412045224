package match_test

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
)

func TestWhichPelletsShareATrigger(t *testing.T) {
	for name, c := range map[string]struct {
		number int
		tick   float64
		same   bool
	}{
		"one number, soon after": {1, 610, true},
		"one number, long after": {1, 700, false},
		"another number":         {2, 610, false},
	} {
		g := newGame()
		g.runTo(600)
		first := g.fire(1, record.ShotDetails{Pellet: record.Some[int64](0)})
		g.runTo(c.tick)
		second := g.fire(c.number, record.ShotDetails{Pellet: record.Some[int64](1)})
		equal(t, name, first.Trigger == second.Trigger, c.same)
	}
}

func TestAVerdictHoldsThePlayersScreenOnlyIfItHasNoShot(t *testing.T) {
	for name, c := range map[string]struct {
		fired, bot, holds bool
		weapon            string
	}{
		"it has its shot": {true, false, false, "rail"},
		"it has none":     {false, false, true, "rail"},
		"it is a bot's":   {false, true, false, ""},
	} {
		g := newGame()
		g.runTo(600)
		g.draw(one, 0)
		if c.fired {
			g.fireRay(1)
		}
		s := g.judge(1, record.Miss, record.VerdictDetails{Bot: c.bot, Weapon: "rail"})
		equal(t, name, []any{s.Judged.Screen != nil, s.Trigger.Judged}, []any{c.holds, c.weapon})
	}
}

func TestWhoseScreenIsTheVictims(t *testing.T) {
	for name, c := range map[string]struct {
		playedBy []record.ID // the clients that predict the target
		want     record.ID
	}{
		"the one that plays it": {[]record.ID{three}, three},
		"the first of two":      {[]record.ID{three, two}, two},
		"never the shooter's":   {[]record.ID{one}, record.ID{}},
		"nobody plays it":       {nil, record.ID{}},
	} {
		g := newGame()
		g.drawPredicting(record.Int(4))
		g.Add(record.Frame{T: at(g.tick), Client: record.Int(5)}) // it does not see the target
		for _, client := range c.playedBy {
			g.drawPredicting(client, 2)
		}
		var want *match.Screen
		if client := g.Clients[c.want]; client != nil {
			want = client.Screen
		}
		equal(t, name, g.hit(1).Judged.Victim == want, true)
	}
}

func TestAShotWaitsALittleForTheServersMoveOfItsInput(t *testing.T) {
	for name, c := range map[string]struct {
		applied []int64
		settled float64
	}{
		"the server writes no moves": {nil, 602},
		"it has applied the input":   {[]int64{5}, 602},
		"it never does":              {[]int64{4}, 616},
	} {
		g := newGame()
		g.runTo(600)
		g.move("client", 5)
		g.move("server", c.applied...)
		g.fireRay(1)
		g.hit(1)
		g.runTo(630)
		equal(t, name, g.settled, []float64{c.settled})
	}
}

func TestTheWayUpIsTakenToBeAsLongAsTheWayDown(t *testing.T) {
	// The client draws 4 ticks behind its snapshots, and fires at tick 20.
	for name, c := range map[string]struct {
		drawn, dies float64
		dead        bool
	}{
		"3 ticks down, and it dies on the way": {13, 24, true},
		"3 ticks down, and it dies later":      {13, 25, false},
		"no delay, and it dies at once":        {16, 21, true},
		"no delay, and it dies later":          {16, 22, false},
	} {
		g := &game{Feed: match.NewFeed(record.Session{TickRate: 60, InterpTicks: record.Some(4.0)}), shooter: record.Entity{ID: one}}
		g.runTo(20)
		g.Add(record.Shot{T: at(g.tick), Client: one, Shooter: one, Shot: one, RenderTick: c.drawn})
		g.runTo(c.dies - 1)
		g.shooter.Ignored = true
		g.runTo(40)
		equal(t, name, g.newest().Fired.ShooterDead, c.dead)
	}
}

func TestAProjectileWaitsAMinuteForItsImpact(t *testing.T) {
	const minute = 3600
	g := newGame()
	g.runTo(minute)
	s := g.fire(1, record.ShotDetails{Projectile: true})
	g.hit(1)
	g.runTo(2*minute - 100)
	equal(t, "held just before", s.Judged != nil, true)
	g.runTo(2*minute + 100)
	equal(t, "held just after", s.Judged != nil, false)
}
