package shots_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// change alters the truth, and with it the frame and the rewound poses.
func (s *stage) change(alter func(tick float64, rows []record.Entity) []record.Entity) {
	before := s.truth
	s.truth = func(tick float64) []record.Entity { return alter(tick, before(tick)) }
	s.frame.Entities = s.truth(100)
	s.rewindTo(100)
}

// jointed makes target 1 a root with a head and, behind it, a torso. They are rows 3 and 4.
// At tick 100 the ray is 3 inside the head, and the head leaves it a tick later.
func (s *stage) jointed() {
	s.change(func(_ float64, rows []record.Entity) []record.Entity {
		root := &rows[0]
		root.Radius = 0
		head := record.Entity{ID: root.ID, Pos: root.Pos.Add(s.at(-10, -40)), Radius: 10 * s.unit}
		torso := record.Entity{ID: root.ID, Pos: root.Pos, Box: s.at(30, 20)}
		return append(rows, head.WithPart("head"), torso.WithPart("torso"))
	})
}

// withShooter puts the player, entity 9, around the muzzle.
func (s *stage) withShooter() {
	s.shot.Shooter = record.Int(9)
	s.change(func(_ float64, rows []record.Entity) []record.Entity {
		return append(rows, record.Entity{ID: record.Int(9), Radius: 20 * s.unit, Life: record.Some[int64](1)})
	})
	s.frame.Entities[len(s.frame.Entities)-1].Predicted = true
}

func (s *stage) judgePart(part string) {
	s.judgeHit(1)
	s.verdict = s.verdict.With(record.VerdictDetails{Part: part})
}

func (s *stage) judgeAll(targets ...int) {
	var hits []record.Struck
	for _, id := range targets {
		hits = append(hits, record.Struck{Target: record.Int(id)})
	}
	s.judgeHit(targets[0])
	s.verdict = s.verdict.With(record.VerdictDetails{Hits: hits})
}

func (s *stage) length(x float64) record.Opt[float64] { return record.Some(x * s.unit) }

func (s *stage) tolerate(x float64) {
	s.session = s.session.With(record.SessionDetails{Tolerance: s.length(x)})
}

func (s *stage) testFrom(x float64) {
	s.verdict.Origin, s.verdict.Aim = record.Some(s.at(x, 0)), record.Some(s.at(x, 1))
}

func (s *stage) pierceBoth() {
	s.shot = s.shot.With(record.ShotDetails{Pierce: true})
	s.change(func(_ float64, rows []record.Entity) []record.Entity {
		rows[2].Ignored = false
		return rows
	})
}

// insert puts events before the first of a type.
func (s *stage) insert(before string, more ...record.Event) {
	earlier := s.edit
	s.edit = func(events []record.Event) []record.Event {
		if earlier != nil {
			events = earlier(events)
		}
		return slices.Insert(events, slices.IndexFunc(events, func(e record.Event) bool { return e.Type() == before }), more...)
	}
}

// meshWall is a wall across the ray.
func (s *stage) meshWall() *record.Mesh {
	const y = 200
	up := geom.Vec{Z: 50 * s.unit}
	return &record.Mesh{Vertices: []geom.Vec{s.at(-99, y).Sub(up), s.at(99, y).Sub(up), s.at(0, y).Add(up)}, Triangles: [][3]int{{0, 1, 2}}}
}

func (s *stage) cameraAt(tick, x float64) record.Frame {
	f := s.frame
	f.T = tickTime(tick)
	return f.WithCamera(record.Camera{Aim: s.at(x, 300)})
}

func (s *stage) snapshotOf(tick, off float64) record.Snapshot {
	rows := s.truth(tick)
	rows[0].Pos.X += off * s.unit
	return record.Snapshot{T: tickTime(tick + 3), Client: record.Int(1), Tick: int64(tick), Entities: rows}
}

// Each fault stands beside the healthy twin, or the other fault, that it must be told from.
var rayFaults = map[string]struct {
	plant func(*stage)
	want  string // the cause, and its detail after a slash
	says  string
}{
	"parts: healthy":         {func(s *stage) { s.jointed(); s.judgePart("head") }, "agreed", "hit entity 1 in the head"},
	"parts: none named":      {func(s *stage) { s.jointed(); s.judgeHit(1) }, "agreed", ""},
	"parts: an unknown name": {func(s *stage) { s.jointed(); s.judgePart("upper_body") }, "agreed", ""},
	"parts: the wrong one":   {func(s *stage) { s.jointed(); s.judgePart("torso") }, "hit_test", "which hit entity 1 in the head"},
	"parts: a late rewind":   {func(s *stage) { s.jointed(); s.rewindTo(101); s.judgePart("torso") }, "rewind_time", "in the torso"},
	"parts: the root comes last": {func(s *stage) {
		s.jointed()
		s.judgePart("head")
		slices.Reverse(s.frame.Entities)
		s.frame.Entities[1], s.frame.Entities[2] = s.frame.Entities[2], s.frame.Entities[1]
	}, "agreed", "in the head"},
	"parts: the root is ignored": {func(s *stage) { s.jointed(); s.verdict.Rewound[0].Ignored = true }, "target_state", "ignored on the server"},
	"parts: one is ignored": {func(s *stage) {
		s.jointed()
		s.frame.Entities[3].Ignored, s.verdict.Rewound[3].Ignored = true, true
		s.judgePart("torso")
	}, "agreed", "in the torso"},
	"parts: a shield": {func(s *stage) {
		s.jointed()
		s.frame.Entities[3].Blocks, s.verdict.Rewound[3].Blocks = true, true
	}, "agreed", ""},
	"parts: the head is not rewound": {func(s *stage) {
		s.jointed()
		s.verdict.Rewound[3].Pos.X += 8 * s.unit
		s.judgePart("torso")
	}, "history/animation", "The root was rewound"},
	"parts: the head is drawn elsewhere": {func(s *stage) {
		s.jointed()
		s.frame.Entities[3].Pos.X += 80 * s.unit
		s.judgePart("head")
	}, "client_view/animation", "in the right place"},
	"parts: a smaller head": {func(s *stage) {
		s.jointed()
		s.verdict.Rewound[3].Radius = 5 * s.unit
		s.judgePart("torso")
	}, "hitbox", "of the head was drawn as radius"},
	"parts: the last step to the part": {func(s *stage) { // the rewind moves the head off, the history back, and the ray off again
		s.jointed()
		s.rewindTo(103)
		s.verdict.Rewound = s.truth(99.9)
		s.testFrom(-6)
		s.judgePart("torso")
	}, "ray", ""},
	"parts: ticks without them": {func(s *stage) {
		s.jointed()
		s.rewindTo(100.2)
		s.verdict.Rewound[3].Pos.X += 8 * s.unit
		whole := s.truth
		s.truth = func(tick float64) []record.Entity { return whole(tick)[:3] }
		s.judgePart("torso")
	}, "rewind_time", ""},
	"parts: the ray starts in both": {func(s *stage) {
		s.jointed()
		s.frame.Entities[3].Radius, s.verdict.Rewound[3].Radius = 40*s.unit, 40*s.unit
		s.shot.Origin, s.shot.Aim = s.at(0, 282), s.at(0, 283)
		s.judgePart("torso")
	}, "agreed", ""},
	"parts: the shooter's own are spared": {func(s *stage) {
		arm := record.Entity{ID: record.Int(9), Pos: s.at(0, 50), Radius: 9 * s.unit}
		s.frame.Entities = append(s.frame.Entities, record.Entity{ID: record.Int(9), Predicted: true}, arm.WithPart("arm"))
		s.judgeHit(1)
	}, "agreed", "hit entity 1"},
	"bounds: too tight": {func(s *stage) { s.jointed(); s.verdict.Rewound[0].Radius = 15 * s.unit }, "hit_test/bounds", "coarse bounds"},
	"bounds: roomy":     {func(s *stage) { s.jointed(); s.verdict.Rewound[0].Radius = 60 * s.unit }, "hit_test", "contradicts"},
	"bounds: no hitbox themselves": {func(s *stage) {
		s.jointed()
		s.frame.Entities[0].Radius, s.verdict.Rewound[0].Radius = 200*s.unit, 200*s.unit
		s.shot.Origin, s.shot.Aim = s.at(-30, 200), s.at(-30, 201)
	}, "agreed", "missed"},
	"inside: missed": {func(s *stage) { s.shot.Origin, s.shot.Aim = s.at(10, 300), s.at(10, 301) }, "hit_test/inside", "starts inside"},

	"turning: a late rewind": {func(s *stage) {
		s.change(func(tick float64, rows []record.Entity) []record.Entity {
			rows[0] = record.Entity{ID: record.Int(1), Pos: s.at(17, 300), Box: s.at(20, 5), Angle: (tick - 100) * math.Pi / 8}
			return rows
		})
		s.rewindTo(104)
	}, "rewind_time", ""},
	"crouching: a late rewind": {func(s *stage) {
		s.change(func(tick float64, rows []record.Entity) []record.Entity {
			rows[0] = record.Entity{ID: record.Int(1), Pos: s.at(17, 300), Box: s.at(20-max(0, min(10, 5*(tick-101))), 5)}
			return rows
		})
		s.rewindTo(104)
	}, "rewind_time", ""},

	"wall: on both sides": {func(s *stage) { s.shot = s.shot.With(record.ShotDetails{Wall: s.length(200)}) }, "agreed", " short)"},
	"wall: beside a ray that is wide anyway": {func(s *stage) {
		s.shot = s.shot.With(record.ShotDetails{Wall: s.length(295)})
		s.change(func(_ float64, rows []record.Entity) []record.Entity {
			rows[0].Pos = s.at(200, 300)
			return rows
		})
	}, "agreed", "!wall"},
	"wall: behind the target": {func(s *stage) { s.shot = s.shot.With(record.ShotDetails{Wall: s.length(400)}) }, "hit_test", ""},
	"wall: a door in the server's level": {func(s *stage) {
		s.verdict = s.verdict.With(record.VerdictDetails{Wall: s.length(200)})
	}, "blocked", "only on the server did it meet the level"},
	"wall: a verdict with a ray of its own met none": {func(s *stage) {
		s.shot = s.shot.With(record.ShotDetails{Wall: s.length(200)})
		s.testFrom(0)
		s.tolerate(1)
		s.judgeHit(1)
	}, "blocked", "only on screen"},
	"wall: met by another ray": {func(s *stage) {
		s.testFrom(9)
		s.verdict = s.verdict.With(record.VerdictDetails{Wall: s.length(200)})
	}, "ray", ""},
	"mesh: stops the shot": {func(s *stage) { s.insert("tick", s.meshWall().Events(0)...) }, "agreed", "derived from the level's mesh"},
	"mesh: not in a file that has a wall, however late": {func(s *stage) {
		s.judgeHit(1)
		late := record.Shot{T: tickTime(200), Client: record.Int(2), Shot: record.Int(1)}.With(record.ShotDetails{Wall: s.length(1)})
		s.edit = func(events []record.Event) []record.Event {
			return slices.Concat(s.meshWall().Events(0), events, []record.Event{late})
		}
	}, "agreed", "hit entity 1"},
	"mesh: only for the picture": {func(s *stage) {
		mesh := s.meshWall()
		mesh.PictureOnly = true
		s.insert("tick", mesh.Events(0)...)
	}, "hit_test", ""},

	"pierce: healthy":            {func(s *stage) { s.pierceBoth(); s.judgeAll(1, 3) }, "agreed", "hit entity 1 and entity 3"},
	"pierce: only one is named":  {func(s *stage) { s.pierceBoth(); s.judgeHit(1) }, "agreed", ""},
	"pierce: one is left out":    {func(s *stage) { s.pierceBoth(); s.judgeAll(1) }, "hit_test", ""},
	"pierce: the first has left": {func(s *stage) { s.pierceBoth(); s.rewindTo(102); s.judgeAll(3) }, "rewind_time", ""},
	"pierce: a blocker between": {func(s *stage) {
		s.pierceBoth()
		s.session.Scenery = []record.Entity{{ID: record.Int(8), Pos: s.at(0, 400), Box: s.at(30, 2), Blocks: true}}
		s.judgeAll(1)
	}, "agreed", ""},
	"thick: reaches": {func(s *stage) {
		s.shot = s.shot.With(record.ShotDetails{Radius: 45 * s.unit})
		s.judgeHit(2)
	}, "agreed", "hit entity 2"},
	"thick: falls short": {func(s *stage) {
		s.shot = s.shot.With(record.ShotDetails{Radius: 35 * s.unit})
		s.judgeHit(2)
	}, "hit_test", ""},
	"overlap: everyone, and no part": {func(s *stage) {
		s.jointed()
		s.shot.Origin, s.shot.Aim, s.shot.Range = s.at(0, 200), s.at(0, 200), record.Some(0.0)
		s.shot = s.shot.With(record.ShotDetails{Radius: 90 * s.unit})
		s.judgeAll(2, 1)
	}, "agreed", "hit entity 1 and entity 2"},

	"rounding: within":          {func(s *stage) { s.tolerate(4.1); s.testFrom(-4) }, "rounding", "loses to rounding"},
	"rounding: beyond":          {func(s *stage) { s.tolerate(3.9); s.testFrom(-4) }, "ray", ""},
	"rounding: a contradiction": {func(s *stage) { s.tolerate(3.1) }, "rounding", ""},
	"rounding: a larger one":    {func(s *stage) { s.tolerate(2.9) }, "hit_test", "contradicts"},
	"rounding: origin and pose together": {func(s *stage) {
		s.tolerate(4)
		s.testFrom(-3)
		s.verdict.Rewound[0].Pos.X += 2 * s.unit
	}, "ray", ""},
	"rounding: never a corpse": {func(s *stage) { s.tolerate(9); s.verdict.Rewound[0].Blocks = true }, "target_state", "a blocker on the server"},
	"rounding: never a corpse in the way": {func(s *stage) {
		s.tolerate(9)
		s.frame.Entities[2].Pos = s.at(0, 200)
		s.verdict.Rewound[2] = record.Entity{ID: record.Int(3), Pos: s.at(0, 200), Radius: 20 * s.unit, Blocks: true}
	}, "blocked", "on screen it was ignored"},
	"blocked: not by a target, if the ray would have missed anyway": {func(s *stage) {
		s.rewindTo(102)
		s.verdict.Rewound[1].Pos = s.at(-10, 150)
		s.judgeHit(2)
	}, "rewind_time", ""},

	"limit: clamped":         {func(s *stage) { s.session.MaxRewindTicks = record.Some(10.0); s.rewindTo(102) }, "clamped", ""},
	"limit: clamped, nearly": {func(s *stage) { s.session.MaxRewindTicks = record.Some(10.0); s.rewindTo(102.4) }, "clamped", ""},
	"limit: short of it":     {func(s *stage) { s.session.MaxRewindTicks = record.Some(10.0); s.rewindTo(102.6) }, "rewind_time", ""},
	"limit: a claim right at it": {func(s *stage) {
		s.session.MaxRewindTicks = record.Some(12.0)
		s.frame.Entities[0].Radius = 18 * s.unit
		s.rewindTo(100.4)
		s.verdict.Rewound[0].Radius = 18 * s.unit
	}, "rewind_time", ""},
	"limit: the pose gives it away": {func(s *stage) {
		s.session.MaxRewindTicks, s.verdict.Rewound = record.Some(10.0), s.truth(102)
	}, "clamped", "only to tick 102.0"},
	"limit: rewound further than a claim just past it": {func(s *stage) {
		s.session.MaxRewindTicks = record.Some(11.9)
		s.change(func(tick float64, rows []record.Entity) []record.Entity {
			rows[0].Pos = s.at(17-20*(tick-100), 300)
			return rows
		})
		s.rewindTo(99.7)
	}, "rewind_time", ""},
	"limit: too near to tell": {func(s *stage) {
		s.session.MaxRewindTicks, s.verdict.Rewound = record.Some(11.9), s.truth(100.02)
		s.verdict.Rewound[0].Radius = 10 * s.unit
	}, "hitbox", ""},
	"wall: out of range": {func(s *stage) {
		s.shot.Range = s.length(200)
		s.shot = s.shot.With(record.ShotDetails{Wall: s.length(400)})
	}, "agreed", "missed"},
	"mesh: not if a verdict has a wall": {func(s *stage) {
		s.insert("tick", s.meshWall().Events(0)...)
		s.judgeHit(1)
		s.verdict = s.verdict.With(record.VerdictDetails{Wall: s.length(400)})
	}, "agreed", "hit entity 1"},
	"parts: the last of two steps to the part": {func(s *stage) { // the claim moves the head off, the history back, and the ray off again
		s.jointed()
		s.shot.RenderTick = 101
		s.rewindTo(101)
		s.verdict.Rewound = s.truth(99.7)
		s.testFrom(-8)
		s.judgePart("torso")
	}, "ray", ""},
	"steps: half undone is not undone": {func(s *stage) {
		s.rewindTo(106)
		s.verdict.Rewound = s.truth(102)
		s.verdict.Rewound[0].Radius = 19 * s.unit
	}, "rewind_time", ""},
	"snapshot: a wrong one came too late": {func(s *stage) {
		s.frame.Entities[0].Pos.X += 8 * s.unit
		late := s.snapshotOf(100, 8)
		late.T = tickTime(111)
		s.insert("frame", s.snapshotOf(99, 0), s.snapshotOf(101, 0))
		s.insert("verdict", late)
		s.judgeHit(1)
	}, "client_view", ""},
	"unanswered: the ticks end too soon": {func(s *stage) {
		s.without("verdict")
		whole := s.edit
		s.edit = func(events []record.Event) []record.Event { return whole(events[:len(events)-35]) }
	}, "no_evidence", "less than a second later"},
	"limit: another pose": {func(s *stage) {
		s.session.MaxRewindTicks, s.verdict.Rewound = record.Some(10.0), s.truth(102.4)
	}, "history", ""},
	"limit: a refusal past it":  {func(s *stage) { s.session.MaxRewindTicks, s.verdict.Outcome = record.Some(11.9), record.Refused }, "too_old", ""},
	"limit: a refusal at it":    {func(s *stage) { s.session.MaxRewindTicks, s.verdict.Outcome = record.Some(12.0), record.Refused }, "rule", ""},
	"limit: a refusal at age 0": {func(s *stage) { s.shot.RenderTick, s.verdict.Outcome = 112, record.Refused }, "rule", ""},
	"limit: a refusal below 0":  {func(s *stage) { s.shot.RenderTick, s.verdict.Outcome = 112.1, record.Refused }, "future", ""},

	"snapshot: was wrong": {func(s *stage) {
		s.frame.Entities[0].Pos.X += 8 * s.unit
		s.insert("frame", s.snapshotOf(99, 8), s.snapshotOf(101, 8))
		s.judgeHit(1)
	}, "client_view/snapshot", "snapshots that it received"},
	"snapshot: was only a little off": {func(s *stage) {
		s.frame.Entities[0].Pos.X += 8 * s.unit
		s.insert("frame", s.snapshotOf(99, 3), s.snapshotOf(101, 3))
		s.judgeHit(1)
	}, "client_view", ""},
	"snapshot: was right": {func(s *stage) {
		s.frame.Entities[0].Pos.X += 8 * s.unit
		s.insert("frame", s.snapshotOf(90, 8), s.snapshotOf(99, 0), s.snapshotOf(101, 0), s.snapshotOf(105, 8))
		s.judgeHit(1)
	}, "client_view", ""},
	"snapshot: a wrong one was dropped": {func(s *stage) {
		s.frame.Entities[0].Pos.X += 8 * s.unit
		dropped := s.snapshotOf(100, 8)
		dropped.Dropped = "stale"
		s.insert("frame", s.snapshotOf(99, 0), s.snapshotOf(101, 0), dropped)
		s.judgeHit(1)
	}, "client_view", ""},
	"shooter: mispredicted": {func(s *stage) {
		s.withShooter()
		s.testFrom(-9)
		s.verdict.Rewound[3].Pos = s.at(-9, 0)
	}, "ray/shooter", "had the shooter elsewhere"},
	"shooter: mispredicted, as the next frame shows": {func(s *stage) {
		s.withShooter()
		s.testFrom(-9)
		s.verdict.Rewound[3].Pos = s.at(-9, 0)
		next := record.Clone(s.frame).(record.Frame)
		next.T, s.frame.Entities[3].Pos = tickTime(110), s.at(-8, 0)
		s.insert("verdict", next)
	}, "ray/shooter", ""},
	"shooter: another muzzle": {func(s *stage) { s.withShooter(); s.testFrom(-9) }, "ray/offset", ""},
	"aim: that of the next frame": {func(s *stage) {
		s.frame = s.cameraAt(109, 0)
		s.insert("verdict", s.cameraAt(110, -12))
		s.verdict.Aim = record.Some(s.at(-9, 300))
	}, "ray/aim_time", "at another moment"},
	"aim: never the camera's": {func(s *stage) {
		s.frame = s.cameraAt(109, 0)
		s.insert("verdict", s.cameraAt(110, 12))
		s.verdict.Aim = record.Some(s.at(-9, 300))
	}, "ray", ""},

	"unanswered: alive":      {func(s *stage) { s.withShooter(); s.without("verdict") }, "unanswered", ""},
	"unanswered: dead":       {func(s *stage) { s.shooterFrom(112, func(e *record.Entity) { e.Ignored = true }) }, "unanswered/shooter_dead", ""},
	"unanswered: respawned":  {func(s *stage) { s.shooterFrom(112, func(e *record.Entity) { e.Life.Value++ }) }, "unanswered/shooter_dead", ""},
	"unanswered: died later": {func(s *stage) { s.shooterFrom(116, func(e *record.Entity) { e.Ignored = true }) }, "unanswered", ""},
	"bot": {func(s *stage) {
		s.without("shot")
		s.verdict = s.verdict.With(record.VerdictDetails{Bot: true})
	}, "bot", ""},
	"frame: a second old":       {func(s *stage) { s.frame.T = s.shot.T - 1e9 }, "no_evidence", "1.0 s old"},
	"frame: not quite a second": {func(s *stage) { s.frame.T = s.shot.T - 1e9 + 1; s.judgeHit(1) }, "agreed", ""},
}

func (s *stage) shooterFrom(when float64, alter func(*record.Entity)) {
	s.withShooter()
	alive := s.truth
	s.truth = func(tick float64) []record.Entity {
		rows := alive(tick)
		if tick >= when {
			alter(&rows[3])
		}
		return rows
	}
	s.without("verdict")
}

func TestRaysOfRealGames(t *testing.T) {
	for name, fault := range rayFaults {
		for _, unit := range []float64{1, 0.015, 1e4} {
			t.Run(fmt.Sprint(name, "/", unit), func(t *testing.T) {
				s := newStage(unit)
				fault.plant(s)
				got := s.diagnose()
				cause := strings.TrimSuffix(fmt.Sprint(got.Cause, "/", got.Detail), "/")
				words, banned := strings.CutPrefix(fault.says, "!")
				if cause != fault.want || strings.Contains(got.Explanation, words) == banned {
					t.Errorf("got %s\nwant %s, saying %q", got.Account(), fault.want, fault.says)
				}
				if got.Detail != "" && got.Advice() == got.Cause.Advice() {
					t.Errorf("%s has no advice of its own", cause)
				}
				checkSums(t, got)
			})
		}
	}
}

func TestAVerdictWithoutItsShot(t *testing.T) {
	for name, c := range map[string]struct {
		plant func(*stage)
		want  record.Opt[bool]
	}{
		"spares whoever it starts in": {func(s *stage) { s.withShooter(); s.judgeHit(1) }, record.Some(true)},
		"but not the one that it hit": {func(s *stage) { s.withShooter(); s.judgeHit(9) }, record.Some(true)},
		"can still contradict itself": {func(s *stage) { s.withShooter() }, record.Some(false)},
		"may be of a short weapon":    {func(s *stage) { s.verdict = s.verdict.With(record.VerdictDetails{Weapon: "knife"}) }, record.Opt[bool]{}},
		"may be of a thick weapon": {func(s *stage) {
			s.judgeHit(2)
			s.verdict = s.verdict.With(record.VerdictDetails{Weapon: "sword"})
		}, record.Opt[bool]{}},
		"unless that weapon has hit as far": {func(s *stage) {
			s.verdict = s.verdict.With(record.VerdictDetails{Weapon: "rifle"})
			hit := s.verdict
			hit.Shot, hit.Tick, hit.Outcome, hit.Target = record.Int(0), 80, record.Hit, record.Int(1)
			hit.Origin, hit.Aim = record.Some(s.at(0, -50)), record.Some(s.at(0, 1))
			s.insert("tick", hit)
		}, record.Some(false)},
	} {
		s := newStage(1)
		s.without("shot")
		s.testFrom(0)
		c.plant(s)
		if shots := s.diagnoseAll(); shots[len(shots)-1].Consistent != c.want {
			t.Errorf("%s: got %v", name, shots[len(shots)-1].Consistent)
		}
	}
}

func TestBehindCover(t *testing.T) {
	for x, want := range map[float64]bool{60: false, 200: true} {
		s := newStage(1)
		s.judgeHit(1)
		s.session.Scenery = []record.Entity{{ID: record.Int(8), Kind: "crate", Pos: s.at(160, 240), Box: s.at(40, 10), Blocks: true}}
		own := record.Entity{ID: record.Int(1), Pos: s.at(x, 300), Radius: 20, Predicted: true}
		s.insert("verdict", record.Frame{T: tickTime(111), Client: record.Int(2), Entities: []record.Entity{own}})
		got := s.diagnose()
		if got.BehindCover != record.Some(want) || got.Disputed.Value || strings.Contains(got.Account(), "behind crate 8") != want {
			t.Errorf("at %v: %v, %s", x, got.BehindCover, got.Explanation)
		}
	}
	s := newStage(1)
	s.judgeHit(1)
	s.insert("verdict", record.Frame{T: tickTime(111), Client: record.Int(2), Entities: s.truth(105)})
	if got := s.diagnose().BehindCover; got.Set {
		t.Errorf("with only an onlooker's screen: %v", got)
	}
}

func TestPellets(t *testing.T) {
	s := newStage(1)
	pellet := func(n int64) (record.Shot, record.Verdict) {
		return s.shot.With(record.ShotDetails{Weapon: "shotgun", Pellet: record.Some(n)}), s.verdict.With(record.VerdictDetails{Pellet: record.Some(n)})
	}
	s.judgeHit(1)
	kills, killed := pellet(0)
	s.verdict.Outcome, s.verdict.Target = record.Miss, record.ID{}
	s.rewindTo(100)
	s.verdict.Rewound[0].Blocks = true
	s.shot, s.verdict = pellet(1)
	s.insert("shot", kills)
	s.insert("verdict", killed)

	shots := s.diagnoseAll()
	pull := explain.PullOf(shots, shots[0])
	if len(pull) != 2 || pull.Summary() != "2 of 2 pellets on screen, 1 on the server" {
		t.Fatalf("%d pellets: %s", len(pull), pull.Summary())
	}
	if late := pull.Telling(); late != pull.Pellet(1) || late.Detail != explain.SameShot || late.Number() != "1.1" || *late.Row().Pellet != 1 {
		t.Error(pull.Account(late))
	}
}

func TestALimitIsBelievedOnlyWhereThePoseShowsIt(t *testing.T) {
	s := newStage(1)
	s.session.MaxRewindTicks, s.verdict.Rewound = record.Some(11.9), s.truth(100.02)
	if got := s.diagnose().UsedTick.Value; got != 100 {
		t.Errorf("the tick used is %v", got)
	}
}

func TestNothingIsBlendedAcrossARespawnOrANewRound(t *testing.T) {
	s := newStage(1)
	s.jointed()
	s.change(func(tick float64, rows []record.Entity) []record.Entity {
		rows[0].Life = record.Some(int64(tick) / 101)
		return rows
	})
	s.frame.RenderTick, s.shot.RenderTick, s.verdict.RewindTick = 100.5, 100.5, record.Some(100.5)
	if got := s.diagnose().Steps[0]; got.Change != 0 {
		t.Errorf("the parts moved before the new life: %+v", got)
	}

	s = newStage(1)
	s.frame.RenderTick = 69.5
	s.insert("tick", record.Tick{T: tickTime(69), Tick: 300, Entities: s.truth(0)})
	if got := s.diagnose().Steps[0]; got.Cause != explain.NoEvidence {
		t.Errorf("between two rounds: %+v", got)
	}
}
