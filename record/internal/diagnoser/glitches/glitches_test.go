package glitches_test

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser/glitches"
	"github.com/hindsight/hindsight/record/internal/digest"
	"github.com/hindsight/hindsight/record/internal/manual"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// In each of these, nobody could see anything wrong, or the recording cannot tell.
var harmless = map[string]func(*game){
	"a sound game": func(*game) {},
	"sharp turns":  func(g *game) { g.rows = running(toAndFro) },
	"a clock that is steered": func(g *game) {
		g.clock = func(t, even, _ float64) float64 { return even - float64(3*math.Abs(math.Mod(t, 2)-1)) }
	},
	"a constant delay": func(g *game) {
		g.rows = running(toAndFro)
		g.frame = func(f *record.Frame) { f.Entities[0].Pos = toAndFro(f.RenderTick - 5) }
	},
	"a constant offset": func(g *game) { g.frame = func(f *record.Frame) { f.Entities[0].Pos.Z++ } },
	"frames that are stamped late": func(g *game) {
		g.frame = func(f *record.Frame) { f.T += f.T % (30 * time.Millisecond) / 10 * 4 }
	},
	"a coarse timer": func(g *game) { g.frame = func(f *record.Frame) { f.T = f.T.Truncate(15625 * time.Microsecond) } },
	"one lost snapshot": func(g *game) {
		g.lose(0.04)
	},
	"a respawn": func(g *game) {
		g.rows = func(tick float64) []record.Entity {
			life := math.Floor(tick / 200)
			return []record.Entity{{ID: runner, Pos: onCircle(tick + float64(90*life)), Radius: radius, Life: record.Some(int64(life))}}
		}
	},
	"a teleport with no new life": func(g *game) {
		g.rows = running(func(tick float64) geom.Vec { return onCircle(tick + float64(90*math.Floor(tick/200))) })
	},
	"crouching": func(g *game) {
		g.rows = func(tick float64) []record.Entity {
			height := 0.9 - float64(0.4*math.Mod(math.Floor(tick/100), 2))
			return []record.Entity{{ID: runner, Pos: onCircle(tick).Add(geom.Vec{Z: height}), Box: geom.Vec{X: radius, Y: radius, Z: height}}}
		}
	},
	"a runner who really stops": func(g *game) {
		g.rows = running(func(tick float64) geom.Vec {
			return geom.Vec{X: (tick - min(6, math.Mod(tick, 90)) - float64(6*math.Floor(tick/90))) / 12}
		})
	},
	"a death": func(g *game) {
		g.withCrates(func(t float64) int { return 1 - int(t/7) })
	},
	"an outage while nobody moves": func(g *game) { g.outage(); g.rows = running(func(float64) geom.Vec { return geom.Vec{} }) },
	"judder that is too small": func(g *game) {
		g.holdEachSnapshot()
		g.rows = running(func(tick float64) geom.Vec { return onCircle(tick / 8) })
	},
	"judder within the tolerance": func(g *game) {
		g.holdEachSnapshot()
		g.session = g.session.With(record.SessionDetails{Tolerance: record.Some(0.2)})
	},
	"judder behind the camera": func(g *game) { g.holdEachSnapshot(); g.lookFrom(geom.Vec{}, geom.Vec{Y: -1}) },
	"judder far away":          func(g *game) { g.holdEachSnapshot(); g.lookFrom(geom.Vec{Y: -200}, geom.Vec{}) },
	"the player's own judder": func(g *game) {
		g.holdEachSnapshot()
		g.frame = func(f *record.Frame) { f.Entities[0].Predicted = true }
	},
	"culling behind a wall": func(g *game) { g.cull(); g.lookFrom(geom.Vec{}, geom.Vec{Y: 1}); g.withWall(10) },
	"one whom the client does not draw": func(g *game) {
		g.frame = func(f *record.Frame) {
			if during(f.T.Seconds(), 1) {
				f.Entities = nil
			}
		}
	},

	"frames that are only samples": func(g *game) {
		g.holdEachSnapshot()
		g.draws = func(t float64) bool { return int(math.Round(100*t))%13 == 0 }
	},
	"no ticks":             func(g *game) { g.holdEachSnapshot(); g.without("tick", length) },
	"missing ticks":        func(g *game) { g.rows = running(toAndFro); g.without("tick", 0.6) },
	"missing snapshots":    func(g *game) { g.without("snapshot", 1) },
	"missing frames":       func(g *game) { g.without("frame", 1.5) },
	"a hole in everything": func(g *game) { g.without("", 0.5) },
	"a gap": func(g *game) {
		g.without("", 0.2)
		earlier := g.edit
		g.edit = func(events []record.Event) []record.Event {
			events = earlier(events)
			at := slices.IndexFunc(events, func(e record.Event) bool { return e.Time() > 2*time.Second })
			return slices.Insert(events, at, record.Event(record.Gap{T: 2 * time.Second, End: events[at].Time()}))
		}
	},
}

func TestWhatIsNoGlitch(t *testing.T) {
	t.Parallel()
	for name, plant := range harmless {
		for seed := range uint64(2) {
			g := newGame(seed)
			plant(g)
			if all := g.analyze().Glitches(); len(all) > 0 {
				t.Errorf("%s, seed %d: %d glitches, such as\n%s", name, seed, len(all), all[0].Account())
			}
		}
	}
}

// standing is like "freeze network shown", with a star for a fault.
func standing(g *explain.Glitch) string {
	text := strings.TrimSpace(fmt.Sprint(g.Look, " ", g.Cause, " ", g.Proof))
	if g.Fault {
		text += " *"
	}
	return text
}

var planted = map[string]struct {
	plant      func(*game)
	want, says string
}{
	"an outage": {(*game).outage, "freeze network shown", "overdue"},
	"lost snapshots at a turn": {func(g *game) {
		g.rows = running(turningInEachSpell)
		g.clock = func(_, even, _ float64) float64 { return even - 20 }
		g.lose(0.2)
	}, "freeze network shown", "cut a corner"},
	"a server that stalls and catches up": {func(g *game) {
		g.tickAt = func(tick float64) float64 { return endOfSpell(tick/60, 0.3) }
	}, "freeze server_stall shown", "ticks paused for"},
	"a client that stalls": {func(g *game) {
		g.outage()
		g.draws = func(t float64) bool { return !during(t, 0.25) }
	}, "freeze client_stall shown", "drew no frame for 260 ms"},
	"frames that may only be missing": {func(g *game) { g.without("frame", 0.25) }, "freeze client_stall likely", `write a "frame" event`},
	"extrapolating through an outage": {func(g *game) {
		g.rows = running(turningInEachSpell)
		g.outage()
		g.extrapolate()
	}, "jump overshoot shown", "past its last snapshot"},
	"a server that moves when an input comes": {func(g *game) {
		g.rows = running(func(tick float64) geom.Vec { return geom.Vec{X: 5 * (tick/60 - stuckFor(tick/60, 0.1))} })
	}, "freeze source shown", "stops, and then catches up"},

	"a server that waits for late inputs": {func(g *game) {
		g.rows = running(func(tick float64) geom.Vec { return geom.Vec{X: 5 * (tick/60 - stuckFor(tick/60, 0.1))} })
		g.withMoves()
	}, "freeze network shown", "inputs reached the server late"},
	"a server whose moves are always uneven": {func(g *game) {
		g.rows = running(func(tick float64) geom.Vec { return geom.Vec{X: float64(6*math.Floor(tick/6)) / 12} })
		g.withMoves()
	}, "judder source shown", ""},
	"a server that stalls, and a client that sets its clock back": {func(g *game) {
		lost := func(t float64) float64 { return float64(0.3 * max(0, min(4, math.Floor((t+1)/3)))) }
		g.tickAt = func(tick float64) float64 { return tick/60 + lost(tick/60) }
		g.clock = func(t, even, newest float64) float64 { return min(newest, even-float64(60*lost(t-lost(t-1)-0.6))) }
	}, "judder server_stall shown", ""},
	"a server whose inputs come in bursts": {func(g *game) {
		g.rows = running(func(tick float64) geom.Vec { return geom.Vec{X: float64(6*math.Floor(tick/6)) / 12} })
	}, "judder source shown", ""},

	"a clock that waits for packets": {func(g *game) {
		g.clock = func(_, _, newest float64) float64 { return newest - 4 }
	}, "judder clock shown *", "stood still"},
	"a float32 clock after days": {func(g *game) {
		g.clock = func(t, _, _ float64) float64 { return float64(60*(float64(float32(t+600_000))-600_000-delay)) - 8 }
	}, "judder clock shown *", "stood still"},
	"a clock that is set back": {func(g *game) {
		g.clock = func(t, even, _ float64) float64 { return even - 8 + float64(6*math.Mod(t, 0.7)/0.7) }
	}, "jump clock shown *", "went back by"},
	"a clock that is set forward": {func(g *game) {
		g.clock = func(t, even, _ float64) float64 { return even - float64(6*math.Mod(t, 0.4)/0.4) }
	}, "jump clock shown *", "further in one frame"},
	"a clock with no buffer": {func(g *game) {
		g.clock = func(_, even, newest float64) float64 { return min(even+5.5, newest) }
	}, "judder clock shown *", "caught up with the newest"},
	"a clock that runs ahead": {func(g *game) {
		g.clock = func(_, even, _ float64) float64 { return even + 10 }
	}, "judder clock shown *", "ahead of them"},
	"a client that says that it snaps": {func(g *game) {
		g.clock = func(_, _, newest float64) float64 { return newest }
		g.frame = func(f *record.Frame) { f.Extra = `{"mode":"snap"}` }
	}, "judder clock shown", "nothing to mend"},
	"a blend between equal ends": {(*game).holdEachSnapshot, "judder blend shown *", "from the blend between them"},
	"the same, in view":          {func(g *game) { g.holdEachSnapshot(); g.lookFrom(geom.Vec{}, geom.Vec{Y: 1}) }, "judder blend shown *", ""},
	"a blend that is too quick": {func(g *game) {
		g.blend = func(from, to geom.Vec, fraction float64) geom.Vec { return from.Lerp(to, min(1, 3*fraction)) }
	}, "judder blend shown *", ""},
	"coarse snapshots": {func(g *game) {
		g.send = func(_ float64, rows []record.Entity) []record.Entity {
			rows[0].Pos = geom.Vec{X: math.Round(rows[0].Pos.X), Y: math.Round(rows[0].Pos.Y)}
			return rows
		}
	}, "judder snapshot shown *", "from the server's own record"},
	"a cap on a snapshot": {func(g *game) {
		g.withCrates(func(t float64) int { return map[bool]int{true: 3, false: 2}[during(t, 1)] })
		g.send = func(_ float64, rows []record.Entity) []record.Entity { return rows[:3] }
	}, "vanish not_sent shown *", "They stop at 3 entities"},
	"culling": {(*game).cull, "vanish not_sent shown", "culls on purpose"},
	"culling in plain view": {func(g *game) {
		g.cull()
		g.lookFrom(geom.Vec{Y: 20, Z: 30}, geom.Vec{Y: 20})
		g.withWall(-50)
	}, "vanish not_sent likely *", "nothing in the way"},
	"judder with no snapshots recorded": {func(g *game) { g.holdEachSnapshot(); g.without("snapshot", length) }, "judder no_evidence", "lacks the snapshots"},
}

// stuckFor returns for how long a spell has been going on.
func stuckFor(t, spell float64) float64 {
	if during(t, spell) {
		return math.Mod(t-2, 3)
	}
	return 0
}

func TestEachCauseIsNamed(t *testing.T) {
	t.Parallel()
	for name, c := range planted {
		for seed := range uint64(2) {
			g := newGame(seed)
			c.plant(g)
			a := g.analyze()
			all := a.Glitches()
			if len(all) < 3 {
				t.Errorf("%s, seed %d: only %d glitches", name, seed, len(all))
				continue
			}
			typical := all[len(all)/2]
			if account := strings.Join(strings.Fields(typical.Account()), " "); standing(typical) != c.want || !strings.Contains(account, c.says) {
				t.Errorf("%s, seed %d: got %q, want %q and %q\n%s", name, seed, standing(typical), c.want, c.says, typical.Account())
			}
			if i := slices.IndexFunc(all, func(other *explain.Glitch) bool { return other.Cause != typical.Cause }); i >= 0 {
				t.Errorf("%s, seed %d: also\n%s", name, seed, all[i].Account())
			}
			found := slices.DeleteFunc(a.Stats().Findings, func(f explain.Finding) bool { return f.Kind != "glitch" })
			if isFound := len(found) == 1 && string(found[0].Detail) == string(typical.Cause); isFound != typical.Fault || len(found) > 1 {
				t.Errorf("%s, seed %d: the findings are %+v", name, seed, found)
			}
		}
	}
}

func TestThoseWhoGlitchTogetherAreOneRow(t *testing.T) {
	g := newGame(0)
	g.outage()
	g.rows = func(tick float64) []record.Entity {
		faster := record.Entity{ID: record.Int(3), Pos: onCircle(2 * tick), Radius: radius}
		return append(running(onCircle)(tick), faster, record.Entity{ID: record.Int(4), Radius: radius})
	}
	a := g.analyze()
	all := a.Glitches()
	if len(all) != 4 || !slices.Equal(all[0].Entities, []record.ID{record.Int(3), runner}) || !strings.Contains(all[0].Explanation, "as did 1 other") {
		t.Fatalf("%d glitches, the first of %v: %s", len(all), all[0].Entities, all[0].Explanation)
	}
	lasted := 0.0
	for _, one := range all {
		lasted += one.Duration.Seconds()
	}
	s := a.Stats().Clients[0].Smoothness
	if math.Abs(s.Smooth-(1-lasted/s.Watched)) > 1e-9 || s.Network != 1 || s.Watched < length-1 || lasted < 4*0.15 || lasted > 4*0.25 {
		t.Errorf("they last %v s, and the smoothness is %+v", lasted, s)
	}
}

func TestSmoothnessIsGivenOnlyWhereItWasMeasured(t *testing.T) {
	for name, want := range map[string]bool{"a sound game": true, "no ticks": false, "frames that are only samples": false} {
		g := newGame(0)
		harmless[name](g)
		if s := g.analyze().Stats().Total.Smoothness; (s != nil) != want || want && s.Smooth != 1 {
			t.Errorf("%s: %+v", name, s)
		}
	}
	g := newGame(0)
	g.cull()
	if s := g.analyze().Stats().Total.Smoothness; s.Smooth != 1 {
		t.Errorf("culling counts: %+v", s)
	}
}

func TestAFewSmallFaultsAreNoFinding(t *testing.T) {
	g := newGame(0)
	g.clock = func(t, even, _ float64) float64 { return even - float64(60*stuckFor(t, 0.04)) }
	if a := g.analyze(); len(a.Glitches()) != 4 || !a.Glitches()[0].Fault || len(a.Stats().Findings) > 0 {
		t.Errorf("%d glitches, and %+v", len(a.Glitches()), a.Stats().Findings)
	}
}

func TestLookingEarlyOrStreamingChangesNothing(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"an outage", "a blend between equal ends", "a cap on a snapshot"} {
		g := newGame(0)
		planted[name].plant(g)
		m := g.match()
		early, streamed := explain.NewAnalyzer(m.Session, nil), explain.NewAnalyzer(m.Session, nil)
		var got []*incident.Incident
		streamed.StreamIncidents(func(in *incident.Incident) { got = append(got, in) }, explain.GlitchKind)
		var first *incident.Incident
		for i, e := range m.Events {
			early.Add(e)
			streamed.Add(e)
			if all := early.Incidents(explain.GlitchKind); i == len(m.Events)/2 {
				first = all[0]
			}
		}
		reportedEarly := len(got)
		streamed.Finish()
		same := func(a, b *incident.Incident) bool { return a.T == b.T && a.Explanation == b.Explanation }
		want := m.Analyze().Incidents(explain.GlitchKind)
		if !slices.EqualFunc(got, want, same) || !slices.EqualFunc(early.Incidents(explain.GlitchKind), want, same) || reportedEarly == 0 {
			t.Errorf("%s: %d are streamed, %d of them before the end, and %d are held", name, len(got), reportedEarly, len(want))
		}
		if early.Incidents(explain.GlitchKind)[0] != first {
			t.Errorf("%s: a glitch that has not changed is another pointer", name)
		}
	}
}

func TestAClipHasTheSameGlitch(t *testing.T) {
	t.Parallel()
	for name, c := range planted {
		g := newGame(0)
		c.plant(g)
		m := g.match()
		all := m.Analyze().Incidents(explain.GlitchKind)
		if len(all) < 2 {
			continue // another test reports that
		}
		want := all[len(all)-2]
		var clip bytes.Buffer
		if err := edit.Clip(&clip, testmatch.Read(m.Session, m.Events), want.Clip(), edit.ClipOptions{}); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		r, err := record.NewReader(&clip, name)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		if err := explain.EachIncident(r, func(in *incident.Incident) { got = append(got, in.Facts.Account()) }, explain.GlitchKind); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(got, []string{want.Facts.Account()}) {
			t.Errorf("%s: the clip has %q\nand the whole has\n%s", name, got, want.Facts.Account())
		}
	}
}

func TestEveryCauseOfTheTableIsGiven(t *testing.T) {
	var given []incident.Cause
	for _, c := range planted {
		given = append(given, incident.Cause(strings.Fields(c.want)[1]))
	}
	manual.SameCauses(t, glitches.Causes, given)
}

func TestDigest(t *testing.T) {
	t.Parallel()
	d := digest.Digest{Kind: explain.GlitchKind}
	d.AddFiles(t, "../../../testdata/games/*.gz", "../../../../recordings/lossy-arena.hsr")
	for _, name := range slices.Sorted(maps.Keys(planted)) {
		g := newGame(0)
		planted[name].plant(g)
		a := g.analyze()
		d.Add(name, a)
		d.Note("Its first", a.Glitches()[0].Explanation)
	}
	d.Check(t, "testdata/digest.md")
}
