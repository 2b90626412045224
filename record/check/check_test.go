package check_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

const (
	games  = "../testdata/games/"
	traces = "../explain/testdata/"
)

// Any game with shots can have these.
var usual = []string{
	"milliseconds", "frames in ms", "shots' own clock", "half the rate", "64 for 60", "a tick's length", "render_tick in ms",
	"a unit direction", "a long direction", "other shot IDs", "shot IDs one ahead", "shot IDs one back", "one shot ID",
	"other client IDs", "frames' client", "other entity IDs", "no hitboxes", "full sizes", "feet", "verdcit", "fire",
}

func TestPlantedMistakesAreNamed(t *testing.T) {
	for path, c := range map[string]struct{ sure, doubted []string }{
		"../../recordings/lossy-arena.hsr": {
			append([]string{"degrees", "no shooter", "another shooter", "no life"}, usual...), []string{"full sizes drawn", "feet drawn", "drawn in cm", "drawn mirrored"},
		},
		games + "hitscan-mesh-only.jsonl.gz": {
			append([]string{"w first", "w first drawn", "no shooter", "another shooter", "a root's offset"}, usual...), []string{"full sizes drawn", "feet drawn", "drawn in cm"},
		},
		games + "openarena-shotgun.jsonl.gz": {
			append([]string{"no shooter", "another shooter", "no life"}, usual...), []string{"full sizes drawn", "feet drawn", "drawn in cm", "drawn mirrored"},
		},
		games + "prediction-healthy.jsonl.gz":                    {sure: []string{"no life", "w first", "milliseconds"}},
		games + "hitscan-limb-outside-the-bounds.jsonl.gz":       {sure: []string{"a long direction", "full sizes", "feet"}},
		traces + "history-two-ahead.jsonl.gz":                    {sure: usual},
		traces + "blend-across-respawn.jsonl.gz":                 {sure: []string{"no life"}, doubted: []string{"a unit direction"}},
		"../../recordings/duel-3d.hsr":                           {sure: []string{"w first drawn", "feet"}},
		games + "hitscan-aim-read-at-end-of-tick-fixed.jsonl.gz": {sure: []string{"feet", "a long direction"}},
	} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			g := load(t, path)
			for _, name := range slices.Concat(c.sure, c.doubted) {
				found := g.problems(mistakes[name])
				named := len(found) > 0 && found[0].IsMistake() == slices.Contains(c.sure, name)
				for _, p := range found {
					named = named && p.Kind == mistakes[name].kind && p.Place.Type != "" && p.Fix != ""
				}
				if !named {
					t.Errorf("%s gave %+v", name, found)
				}
			}
		})
	}
}

// These are the healthy twins of the test above, and games with every kind of fault.
func TestNoSoundRecordingIsBlamed(t *testing.T) {
	var paths []string
	for _, pattern := range []string{games + "*.gz", traces + "*.gz", "../../recordings/*.hsr"} {
		found, _ := filepath.Glob(pattern) // the pattern is valid
		paths = append(paths, found...)
	}
	if len(paths) < 40 {
		t.Fatalf("found only %d recordings", len(paths))
	}
	for _, path := range paths {
		found := load(t, path).problems(mistake{})
		if strings.HasSuffix(path, "physics-not-synced.jsonl.gz") { // most of its verdicts contradict their poses, which is worth a doubt
			found = slices.DeleteFunc(found, func(p check.Problem) bool { return p.Kind == check.Contradiction && p.Or != "" })
		}
		if len(found) > 0 {
			t.Errorf("%s: %+v", path, found)
		}
	}
}

func TestNoFaultOfAGameIsAMistake(t *testing.T) {
	for i, fault := range []testmatch.Fault{
		testmatch.Healthy, testmatch.TrailingView, testmatch.CoarseSnapshots, testmatch.ViewAnimation, testmatch.NewestTickClaimed,
		testmatch.RewindShort, testmatch.RailNotRewound, testmatch.HalfRewound, testmatch.ShortHistory, testmatch.HistoryAhead,
		testmatch.AnimationNow, testmatch.SmallParts, testmatch.OtherSpread, testmatch.ShooterElsewhere, testmatch.TightBounds, testmatch.LostShots,
	} {
		m := testmatch.Random(uint64(i))
		m.Fault, m.Length = fault, 4*time.Second
		g := game{m.Session(), m.Events()}
		// With less evidence there may be a doubt, but still no mistake.
		terse := mistake{verdict: func(e *record.Verdict) {
			e.Rewound, e.Origin, e.Aim = nil, record.Opt[geom.Vec]{}, record.Opt[geom.Vec]{}
		}}
		if found := g.problems(terse); slices.ContainsFunc(found, check.Problem.IsMistake) {
			t.Errorf("%q, with bare verdicts: %+v", fault, found)
		}
		if found := g.problems(mistake{}); slices.ContainsFunc(found, check.Problem.IsMistake) || fault == testmatch.Healthy && len(found) > 0 {
			t.Errorf("%q: %+v", fault, found)
		}
	}
}

func TestWhatMayBeTheGamesOwnDoingIsOnlyADoubt(t *testing.T) {
	g := load(t, traces+"clean.jsonl.gz")
	for name, m := range map[string]mistake{
		"a server that cannot keep up": {kind: check.TickRate, time: func(t time.Duration) time.Duration { return t * 9 / 8 }},
		"a server that never hits":     {kind: check.Contradiction, verdict: func(e *record.Verdict) { e.Outcome = record.Miss }},
		"a server with half the size":  {kind: check.FullSizes, row: doubled, verdict: func(e *record.Verdict) { e.Rewound = nil }},
	} {
		if found := g.problems(m); len(found) != 1 || found[0].Kind != m.kind || found[0].IsMistake() {
			t.Errorf("%s gave %+v", name, found)
		}
	}
}

func TestRadiansThatAddUpAreNoDegrees(t *testing.T) {
	for _, c := range []struct {
		angle   func(tick int64) float64
		degrees bool
	}{
		{func(tick int64) float64 { return 0.07 * float64(tick) }, false},
		{func(tick int64) float64 { return float64(2 * tick % 360) }, true},
		{func(int64) float64 { return 90 }, true},
		{func(int64) float64 { return 5 }, false},
	} {
		checker := check.New(record.Session{TickRate: 60})
		for tick := range int64(600) {
			row := record.Entity{ID: record.Int(1), Box: geom.Vec{X: 2, Y: 1}, Angle: c.angle(tick)}
			checker.Add(record.Tick{T: time.Duration(tick) * time.Second / 60, Tick: tick, Entities: []record.Entity{row}})
		}
		if found := checker.Problems(); (len(found) > 0) != c.degrees || c.degrees && !found[0].IsMistake() {
			t.Errorf("angles such as %v gave %+v", c.angle(100), found)
		}
	}
}

func TestABurstOfInputsIsNoSureRespawn(t *testing.T) {
	for jump, respawn := range map[geom.Vec]bool{{X: 5}: false, {Y: 5}: true} {
		checker := check.New(record.Session{TickRate: 60})
		row := record.Entity{ID: record.Int(1), Radius: 1}
		for tick := range int64(60) {
			row.Pos.X += 0.1
			if tick == 30 {
				row.Pos = row.Pos.Add(jump)
			}
			checker.Add(record.Tick{T: time.Duration(tick) * time.Second / 60, Tick: tick, Entities: []record.Entity{row}})
		}
		if found := checker.Problems(); len(found) != 1 || found[0].IsMistake() != respawn || found[0].Place.T != 0.5 {
			t.Errorf("a jump by %v gave %+v", jump, found)
		}
	}
}

func TestAnEntityThatMovesOnlyWhenItsInputsComeDoesNotJump(t *testing.T) {
	for _, respawn := range []float64{0, 100} {
		checker := check.New(record.Session{TickRate: 60})
		for tick := range int64(120) {
			row := record.Entity{ID: record.Int(1), Radius: 1, Pos: geom.Vec{X: 0.5 * float64(max(0, tick-20)/4*4)}}
			if tick >= 60 {
				row.Pos.Y = respawn
			}
			checker.Add(record.Tick{T: time.Duration(tick) * time.Second / 60, Tick: tick, Entities: []record.Entity{row}})
		}
		if found := checker.Problems(); (len(found) > 0) != (respawn > 0) {
			t.Errorf("with a respawn %v away, got %+v", respawn, found)
		}
	}
}

func TestReportOfATrace(t *testing.T) {
	const trace = `{"type":"session","version":1,"tick_rate":60,"units":"m"}
{"type":"tick","t":1,"tick":60,"entities":[{"id":1,"pos":[1,2],"raduis":1}]}
{"type":"shop","t":1,"client":1,"item":"sword"}
{"type":"debug","t":1,"tick":60,"entities":[]}
{"type":"Snapshots\u001b","t":1,"client":1,"tick":60,"entities":[]}
{"type":"tick","t":1,5,"tick":61,"entities":[]}
{"type":"move","t":2,"client":1,"input":3,"pos":[1,2]}
`
	r, err := record.NewReader(strings.NewReader(trace), "game")
	if err != nil {
		t.Fatal(err)
	}
	report, err := check.Read(r)
	if err != nil || report.OK {
		t.Fatal(report, err)
	}
	var got []string
	for _, p := range slices.Concat(report.Mistakes, report.Doubts) {
		got = append(got, p.Title+" | "+p.Place.String())
	}
	want := []string{
		"a line is not a valid event | line 6",
		`"Snapshots\x1b" is kept as the game's own event | line 5, the Snapshots\x1b at t 1.000`,
		`"move" is kept as the game's own event | line 7, the move at t 2.000`,
		`"raduis" is kept as the game's own field | line 2, the tick at t 1.000, entity 1`,
	}
	if !slices.Equal(got, want) || len(report.Mistakes) != 2 {
		t.Errorf("got %d mistakes in %q", len(report.Mistakes), got)
	}
	names := func(pieces []check.Piece) (all []string) {
		for _, p := range pieces {
			all = append(all, p.Name)
		}
		return all
	}
	has, missing := names(report.Has), names(report.Missing)
	if !slices.Equal(has, []string{"tick", "session.units"}) || !slices.Contains(missing, "move") || slices.Contains(missing, "verdict.rewound") {
		t.Errorf("it has %q and lacks %q", has, missing)
	}
}

// FuzzCheck wants no panic and no hang, whatever the numbers.
func FuzzCheck(f *testing.F) {
	const rows = `[{"id":1,"pos":[NaN,2],"box":[1,1e300],"rot":7},{"id":2,"part":"a","pos":[9,0,1],"radius":1,"rot":[1,0,0,0]}]`
	const round = `{"type":"tick","t":1,"tick":1,"entities":` + rows + `}
{"type":"frame","t":1,"client":1,"render_tick":Infinity,"entities":` + rows + `}
{"type":"shot","t":1,"client":1,"shot":1,"origin":[0,1],"aim":[0,2],"render_tick":1,"shooter":1}
{"type":"verdict","t":1,"client":1,"shot":1,"tick":1,"verdict":"hit","target":2,"rewound":` + rows + "}\n"
	f.Add(round)
	f.Fuzz(func(t *testing.T, events string) {
		r, err := record.NewReader(strings.NewReader(`{"type":"session","version":1,"tick_rate":60}`+"\n"+strings.Repeat(events, 5)), "fuzz")
		if err != nil {
			t.Fatal(err)
		}
		if report, _ := check.Read(r); report.OK != (len(report.Mistakes) == 0) {
			t.Errorf("%+v", report)
		}
	})
}
