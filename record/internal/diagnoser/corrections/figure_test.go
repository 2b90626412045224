package corrections

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
)

func TestFindingThePlayersBody(t *testing.T) {
	// The server's last move ends at the origin. Each body's radius tells which was taken.
	body := func(id int, x, radius float64) record.Entity {
		return record.Entity{ID: record.Int(id), Pos: geom.Vec{X: x}, Radius: radius, Predicted: id == 1}
	}
	type rows = []record.Entity
	for name, c := range map[string]struct {
		drawn, truly rows
		size         float64
	}{
		"in the frame":                 {rows{body(1, 0, 5)}, rows{body(2, 0, 7)}, 5},
		"drawn with no hitbox":         {rows{body(1, 0, 0)}, rows{body(2, 0, 7)}, 7},
		"not drawn":                    {nil, rows{body(2, 0, 7)}, 7},
		"the nearest of three":         {nil, rows{body(2, 3, 7), body(3, 1, 8), body(4, 2, 9)}, 8},
		"not one that has no hitbox":   {nil, rows{body(2, 0, 0), body(3, 1, 8)}, 8},
		"not one that is too far away": {nil, rows{body(2, 8, 7)}, 0},
	} {
		feed := match.NewFeed(record.Session{TickRate: 50})
		feed.Add(record.Move{Client: me, Side: "server"}.Event())
		feed.Add(record.Tick{Entities: c.truly})
		if c.drawn != nil {
			feed.Add(record.Frame{Client: me, Entities: c.drawn})
		}
		if got := figureOf(feed.Match, feed.Clients[me]).size; got != c.size {
			t.Errorf("%s: the size is %v, want %v", name, got, c.size)
		}
	}
}

func TestHowLongAnInputTakes(t *testing.T) {
	for want, ticks := range map[float64][]int{0.02: {7}, 0.04: {7, 8, 11}} {
		feed := match.NewFeed(record.Session{TickRate: 50})
		for _, tick := range ticks {
			feed.Add(record.Move{T: timeOf(tick), Client: me, Side: "client", Input: int64(tick)}.Event())
		}
		if got := inputTime(feed.Match, feed.Clients[me]); got != want {
			t.Errorf("with moves at the ticks %v: got %v s, want %v", ticks, got, want)
		}
	}
}
