package sim

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// standoff is a networked arena with ships at rest where a test has put them. The first is the shooter.
type standoff struct {
	*network
	verdicts []record.Verdict
	impacts  []record.Impact
	outside  map[record.ID]string
	drawn    map[string]bool // the kinds of entity on the second ship's screen
}

func newStandoff(places ...geom.Vec) *standoff {
	s := Defaults(Arena)
	d := &standoff{network: newNetwork(s), outside: map[record.ID]string{}, drawn: map[string]bool{}}
	for range places {
		d.join(s)
	}
	d.idle(3500 * time.Millisecond)
	world := &d.server.state.Server.World
	for i, at := range places {
		world.Lives++
		ship := world.Find(uint16(i + 1))
		ship.Life, ship.Pose = world.Lives, wire.Pose{X: at.X, Y: at.Y, Scale: 1}
	}
	d.idle(500 * time.Millisecond)
	d.server.Record(d.note)
	d.clients[0].Record(d.note)
	d.clients[1].Record(d.note)
	return d
}

func (d *standoff) idle(length time.Duration) {
	for _, c := range d.clients {
		c.bot = nil
	}
	d.run(length)
}

func (d *standoff) note(event record.Event) {
	switch e := record.Clone(event).(type) {
	case record.Verdict:
		d.verdicts = append(d.verdicts, e)
	case record.Frame:
		for _, entity := range e.Entities {
			d.drawn[entity.Kind] = d.drawn[entity.Kind] || e.Client == record.Int(2)
		}
	case record.Custom:
		if impact, ok := e.Impact(); ok {
			d.impacts = append(d.impacts, impact)
		}
		if move, ok := e.Move(); ok && move.Outside != "" {
			d.outside[move.Client] = move.Outside
		}
	}
}

// fire has the shooter fire straight ahead, which is along X, and returns the ships that were hurt.
func (d *standoff) fire(t *testing.T, weapon string) (hurt string) {
	t.Helper()
	world := &d.server.state.Server.World
	lives := world.Lives
	d.step(d.clients[0], Input{FireSeen: true, Weapon: weapon})
	d.idle(2 * time.Second)
	if len(d.verdicts) != 1 || d.verdicts[0].Outcome == record.Refused || d.verdicts[0].Details().Weapon != weapon {
		t.Fatalf("the verdicts are %+v", d.verdicts)
	}
	for _, ship := range world.Objects[1:] {
		if ship.Life > lives {
			hurt += record.Int(ship.ID).String()
		}
	}
	return hurt
}

func TestWhomAWeaponHurts(t *testing.T) {
	at := func(x, y float64) geom.Vec { return geom.Vec{X: x, Y: y} }
	for name, c := range map[string]struct {
		weapon string
		places []geom.Vec
		hurt   string
	}{
		"a rocket, and its blast":   {Rocket, []geom.Vec{at(100, 350), at(400, 350), at(390, 390), at(390, 420)}, "23"},
		"a blast at a wall":         {Rocket, []geom.Vec{at(100, 200), at(270, 230), at(325, 200)}, "2"},
		"a rocket's reach":          {Rocket, []geom.Vec{at(100, 350), at(740, 350), at(700, 420)}, "2"},
		"a swing that a ray misses": {Melee, []geom.Vec{at(100, 350), at(140, 372)}, "2"},
		"a swing at two":            {Melee, []geom.Vec{at(100, 350), at(160, 350), at(130, 340)}, "3"},
		"a swing that falls short":  {Melee, []geom.Vec{at(100, 350), at(176, 350)}, ""},
		"a swing at a wall":         {Melee, []geom.Vec{at(274, 200), at(326, 200)}, ""},
	} {
		d := newStandoff(c.places...)
		if hurt := d.fire(t, c.weapon); hurt != c.hurt {
			t.Errorf("%s hurts the ships %q, want %q", name, hurt, c.hurt)
		}
	}
}

func TestBothSidesFlyTheSameRocket(t *testing.T) {
	d := newStandoff(geom.Vec{X: 100, Y: 350}, geom.Vec{X: 400, Y: 350}, geom.Vec{X: 390, Y: 420})
	d.fire(t, Rocket)
	if len(d.impacts) != 1 {
		t.Fatalf("the impacts are %+v", d.impacts)
	}
	impact, verdict := d.impacts[0], d.verdicts[0].Details()
	if !slices.Equal(impact.Path, verdict.Path) || !slices.Equal(impact.Hits, verdict.Hits) || impact.Blast != verdict.Blast {
		t.Errorf("the client has %+v, and the server %+v", impact, verdict)
	}
	if end := verdict.Path[len(verdict.Path)-1].Pos; end.Dist(geom.Vec{X: 400 - 14 - 4, Y: 350}) > 1e-6 {
		t.Errorf("it burst at %v", end)
	}
	if len(d.outside) != 1 || d.outside[record.Int(3)] != "knockback" {
		t.Errorf("only the bystander should be pushed: %v", d.outside)
	}
	if !d.drawn["rocket"] || !d.drawn["blast"] {
		t.Errorf("the victim saw %v", d.drawn)
	}
}

func TestARocketBurstsWhereItIsAimed(t *testing.T) {
	d := newStandoff(geom.Vec{X: 100, Y: 350}, geom.Vec{X: 600, Y: 350})
	for _, aim := range []geom.Vec{{X: 340, Y: 350}, {X: 100, Y: 350}, {X: 100, Y: 1e300}} {
		d.step(d.clients[0], Input{Aim: record.Some(aim), Weapon: Rocket})
		d.idle(2 * time.Second)
	}
	if len(d.verdicts) != 3 || len(d.impacts) != 3 {
		t.Fatalf("%d verdicts and %d impacts", len(d.verdicts), len(d.impacts))
	}
	for i, want := range []float64{240, 0} {
		if path := d.verdicts[i].Details().Path; math.Abs(path[len(path)-1].Pos.Dist(path[0].Pos)-want) > 1e-6 {
			t.Errorf("rocket %d flew %v, want %v px", i+1, path, want)
		}
	}
}

func TestAScriptChoosesItsWeapon(t *testing.T) {
	read := func(mode, fields string) ([]Input, error) {
		return ReadScript(strings.NewReader(`{"dt":0.01,`+fields+`}`), Defaults(mode))
	}
	if script, err := read(Arena, `"fire":[1,2],"weapon":"rocket"`); err != nil || script[0].Weapon != Rocket {
		t.Errorf("got %+v, %v", script, err)
	}
	for _, bad := range [][2]string{{Arena, `"fire":"seen","weapon":"axe"`}, {Arena, `"weapon":"melee"`}, {Range, `"fire":"seen","weapon":"melee"`}} {
		if _, err := read(bad[0], bad[1]); err == nil || !strings.Contains(err.Error(), `"weapon"`) {
			t.Errorf("%v gives %v", bad, err)
		}
	}
}
