package flight

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
)

func straight(tickRate, seconds float64, to geom.Vec) (Path, error) {
	recorded := []record.Waypoint{{}, {Tick: tickRate * seconds, Pos: to}}
	return New(recorded, 0, 0, truth.UsualTick(tickRate), func(tick, _ float64) float64 { return tick })
}

func TestAPathHasFewStepsAtAnyRate(t *testing.T) {
	for _, c := range []struct {
		tickRate, seconds float64
		steps             int
	}{{60, 2, 120}, {60, 1000, mostSpelt}, {1000, 2, 2000}, {1000, 60, mostSpelt}, {10_000_000, 2, mostSpelt}} {
		path, err := straight(c.tickRate, c.seconds, geom.Vec{X: 9})
		if err != nil || len(path)-1 != c.steps {
			t.Errorf("%+v: got %d steps, and %v", c, len(path)-1, err)
		}
		if _, err := straight(c.tickRate, 3600, geom.Vec{X: 9}); err == nil {
			t.Errorf("at %v ticks a second, a flight of an hour was taken", c.tickRate)
		}
	}
}

func TestLongPathsAreComparedAtASample(t *testing.T) {
	client, _ := straight(1000, 60, geom.Vec{X: 100})
	for _, aside := range []float64{0, 10} {
		server, _ := straight(1000, 60, geom.Vec{X: 100, Y: aside})
		if d := Compare(client, server, 0.01); d.Parted.Set != (aside > 0) || d.Apart < 0.95*aside {
			t.Errorf("%v aside: got %+v", aside, d)
		}
	}
	if short, long := sampling(client[:600], client[:600]), sampling(client, client); short != 1 || len(client)/long > 256 {
		t.Errorf("every %d of a short path's points is compared, and every %d of a long one's", short, long)
	}
}
