package shots_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
)

// stageCase wants some part of the diagnosis of a stage, as it prints.
type stageCase struct {
	plant func(*stage)
	want  string
}

func checkStages(t *testing.T, part func(*shots.Shot) any, cases map[string]stageCase) {
	t.Helper()
	for name, c := range cases {
		s := newStage(1)
		c.plant(s)
		diagnosis := diagnoseUnder(nil, s.session, s.events())
		if got := fmt.Sprint(part(diagnosis)); got != c.want {
			t.Errorf("%s: got %q, want %q: %s", name, got, c.want, diagnosis.Explanation)
		}
	}
}

// faultsOf lists the faults that a shot would count toward, whatever came of it.
func faultsOf(s *shots.Shot) any {
	var all []string
	for _, cause := range []incident.Cause{shots.ClientView, shots.ShotStamp, shots.RewindTime, shots.History, shots.Hitbox, shots.Ray, shots.Teleport, shots.TargetState} {
		if shows, _ := s.Shows(cause); shows {
			all = append(all, string(cause))
		}
	}
	return strings.Join(all, " ")
}

// causeOf is like "ray/offset likely".
func causeOf(s *shots.Shot) any {
	return strings.TrimSpace(strings.TrimSuffix(fmt.Sprint(s.Cause, "/", s.Detail), "/") + " " + string(s.Proof))
}

func TestStepsThatUndoEachOtherAreNoFault(t *testing.T) {
	pushed := func(s *stage) { s.verdict.Rewound[0].Pos.X += 8; s.judgeHit(1) }
	checkStages(t, faultsOf, map[string]stageCase{
		"a larger shape makes up for the pose": {func(s *stage) { pushed(s); s.verdict.Rewound[0].Radius += 8 }, ""},
		"it makes up for too much":             {func(s *stage) { pushed(s); s.verdict.Rewound[0].Radius += 12 }, "history hitbox"},
		"the ray makes up for the pose":        {func(s *stage) { pushed(s); s.testFrom(8) }, ""},
		"the ray makes up for too much":        {func(s *stage) { pushed(s); s.testFrom(12) }, "history ray"},
		"a pose on the ray's other side does not": {func(s *stage) {
			s.rewindTo(102)
			s.verdict.Rewound[0].Pos.X = -17
			s.judgeHit(1)
		}, "rewind_time history"},
		"the history undoes the rewind":  {func(s *stage) { s.rewindTo(110); s.verdict.Rewound = s.truth(100.1); s.judgeHit(1) }, ""},
		"it leaves a twenty-fifth":       {func(s *stage) { s.rewindTo(110); s.verdict.Rewound = s.truth(100.4); s.judgeHit(1) }, "rewind_time history"},
		"the rewind undoes the claim":    {func(s *stage) { s.shot.RenderTick = 106; s.judgeHit(1) }, ""},
		"it goes further the same way":   {func(s *stage) { s.shot.RenderTick = 101; s.rewindTo(104) }, "shot_stamp rewind_time"},
		"it undoes only some of a claim": {func(s *stage) { s.shot.RenderTick = 106; s.rewindTo(102) }, "shot_stamp"},
	})
}

// swinging gives target 1 a head that goes round its root, half a turn in 6 ticks.
func (s *stage) swinging() {
	s.jointed()
	s.change(func(tick float64, rows []record.Entity) []record.Entity {
		sin, cos := math.Sincos((tick - 100) * math.Pi / 6)
		rows[3].Pos = rows[0].Pos.Add(s.at(-10+10*sin, -30-10*cos))
		return rows
	})
	s.judgePart("head")
}

// turning makes target 1 a plank that stands at x = 17 and turns, while it runs along y.
func (s *stage) turning() {
	s.change(func(tick float64, rows []record.Entity) []record.Entity {
		rows[0] = record.Entity{ID: record.Int(1), Pos: s.at(17, 300+5*(tick-100)), Box: s.at(30, 10), Angle: (tick - 100) / 10}
		return rows
	})
	s.judgeHit(1)
}

func TestWhatASoundGameWouldShowIsExcused(t *testing.T) {
	// With no snapshots, a blend across 3 ticks is allowed for. That cuts the head's circle by about 3.
	drawnOff := func(by float64) func(*stage) { return func(s *stage) { s.swinging(); s.frame.Entities[3].Pos.Y += by } }
	// Between two ticks a quarter of the head's step of 5 is allowed for.
	testedOff := func(tick, by float64) func(*stage) {
		return func(s *stage) {
			s.swinging()
			s.claim(tick)
			s.frame.Entities = s.truth(tick)
			s.rewindTo(tick)
			s.verdict.Rewound[3].Pos.Y -= by
		}
	}
	checkStages(t, faultsOf, map[string]stageCase{
		"a limb drawn as a blend would have it": {drawnOff(3.5), ""},
		"drawn further off":                     {drawnOff(6), "client_view"},
		"the snapshots were close together":     {func(s *stage) { drawnOff(3.5)(s); s.insert("frame", s.snapshotOf(99, 0), s.snapshotOf(101, 0)) }, "client_view"},
		"they were far apart":                   {func(s *stage) { drawnOff(6)(s); s.insert("frame", s.snapshotOf(97, 0), s.snapshotOf(103, 0)) }, ""},
		"only the earlier one is recorded":      {func(s *stage) { drawnOff(3.5)(s); s.insert("frame", s.snapshotOf(99, 0)) }, ""},
		"a limb tested between two ticks":       {testedOff(100.5, 1.2), ""},
		"tested further off":                    {testedOff(100.5, 4), "history"},
		"tested at a whole tick":                {testedOff(100, 1.5), "history"},
		"a plank drawn late has one fault":      {func(s *stage) { s.turning(); s.frame.Entities = s.truth(98) }, "client_view"},
		"so has one tested late":                {func(s *stage) { s.turning(); s.verdict.Rewound = s.truth(102) }, "history"},
		"one that is also longer has two": {func(s *stage) {
			s.turning()
			s.verdict.Rewound = s.truth(102)
			s.verdict.Rewound[0].Box.X += 20
		}, "history hitbox"},
	})
}

func TestWhichTickAWrongValueMatches(t *testing.T) {
	notes := func(s *shots.Shot) any {
		var all []string
		for _, step := range s.Steps {
			if note := step.Note(); note != "" {
				all = append(all, fmt.Sprint(step.Cause, ": ", note))
			}
		}
		return strings.Join(all, ", ")
	}
	// nodding has the head sink by 2 with every tick, and the server test it as it is at some tick.
	nodding := func(tested float64) func(*stage) {
		return func(s *stage) {
			s.jointed()
			s.change(func(tick float64, rows []record.Entity) []record.Entity {
				rows[3].Pos.Z = -2 * (tick - 100)
				return rows
			})
			s.verdict.Rewound[3].Pos.Z = s.truth(tested)[3].Pos.Z
			s.judgePart("torso")
		}
	}
	checkStages(t, notes, map[string]stageCase{
		"a rewind to the present":        {func(s *stage) { s.rewindTo(112) }, "rewind_time: the present"},
		"to within a tick of it":         {func(s *stage) { s.rewindTo(111.5) }, "rewind_time: the present"},
		"to the tick before":             {func(s *stage) { s.rewindTo(111) }, "rewind_time: 11.0 ticks ahead"},
		"a history half a tick before":   {func(s *stage) { s.verdict.Rewound = s.truth(111.5) }, "history: 11.5 ticks ahead"},
		"a pose beside the target's way": {func(s *stage) { s.verdict.Rewound[0].Pos = s.at(17.5, 300.5); s.judgeHit(1) }, ""},
		"a posture of another tick":      {nodding(108), "history: 8.0 ticks ahead"},
		"the present posture":            {nodding(112), "history: the present"},
	})
}

// respawnsAt has target 1 stand in the ray's way in life 1, and from a tick on far from it in life 2.
func (s *stage) respawnsAt(when float64) {
	s.change(func(tick float64, rows []record.Entity) []record.Entity {
		rows[0].Pos, rows[0].Life = s.at(0, 300), record.Some[int64](1)
		if tick >= when {
			rows[0].Pos, rows[0].Life = s.at(400, 300), record.Some[int64](2)
		}
		return rows
	})
}

func TestARespawnIsAFaultOnlyIfTheGameMishandlesIt(t *testing.T) {
	between := func(s *stage) { s.respawnsAt(101); s.claim(100.5); s.rewindTo(100.5) }
	// ghost has the client draw a life in the ray's way, after a snapshot of some tick.
	ghost := func(respawn float64, life int64, snapshot float64) func(*stage) {
		return func(s *stage) {
			s.respawnsAt(respawn)
			s.frame.Entities[0].Pos, s.frame.Entities[0].Life.Value = s.at(0, 300), life
			s.insert("frame", s.snapshotOf(snapshot, 0))
		}
	}
	blame := func(s *shots.Shot) any {
		fault, _ := s.Shows(shots.Teleport)
		return fmt.Sprint(s.Cause, " ", fault)
	}
	checkStages(t, blame, map[string]stageCase{
		"the client blends across it":      {func(s *stage) { between(s); s.frame.Entities[0].Pos.X = 200; s.judgeHit(1) }, "teleport true"},
		"the server does":                  {func(s *stage) { between(s); s.verdict.Rewound[0].Pos.X = 200 }, "teleport true"},
		"both hold the old place":          {func(s *stage) { between(s); s.testFrom(-30) }, "ray false"},
		"a life that ended just now":       {ghost(90, 1, 95), "teleport false"},
		"one that ended long ago":          {ghost(60, 1, 95), "teleport true"},
		"with no snapshot since":           {ghost(60, 1, 69), "teleport false"},
		"a life that the server never had": {ghost(60, 3, 95), "teleport false"},
	})
}

func TestADeathIsAFaultOnlyIfTheClientCouldHaveKnown(t *testing.T) {
	diesAt := func(when float64) func(*stage) {
		return func(s *stage) {
			s.change(func(tick float64, rows []record.Entity) []record.Entity {
				rows[0].Ignored = tick >= when
				return rows
			})
			s.frame.Entities[0].Ignored, s.verdict.Rewound[0].Ignored = false, true
		}
	}
	checkStages(t, faultsOf, map[string]stageCase{
		"before the tick drawn":    {diesAt(99), "target_state"},
		"at that tick":             {diesAt(100), ""},
		"just after the verdict":   {diesAt(113), ""},
		"later than that":          {diesAt(115), "target_state"},
		"a wrong tick is not seen": {func(s *stage) { diesAt(105)(s); s.verdict.RewindTick.Value = 104 }, ""},
	})
}

func TestTheDetailOfAnotherOrigin(t *testing.T) {
	// The server fires from 9 to the left of the client's origin, plus whatever was mispredicted.
	withoutMoves := func(s *stage) {
		thin := s.edit
		s.edit = func(events []record.Event) []record.Event {
			return slices.DeleteFunc(thin(events), func(e record.Event) bool { return e.Type() == "move" })
		}
	}
	// elsewhere has the verdict's own row of the shooter far off, so that only the ticks can show where they were.
	elsewhere := func(mispredicted, origin float64) func(*stage) {
		return func(s *stage) {
			s.runningShooter(mispredicted)
			s.verdict.Rewound[3].Pos = s.at(0, -90)
			s.testFrom(origin)
		}
	}
	checkStages(t, causeOf, map[string]stageCase{
		"on the shooter's own path":       {elsewhere(0, -9), "ray/shooter_time shown"},
		"with no moves to show which":     {func(s *stage) { elsewhere(0, -9)(s); withoutMoves(s) }, "ray shown"},
		"off that path":                   {func(s *stage) { elsewhere(0, -9)(s); s.verdict.Origin.Value.Y = -9 }, "ray shown"},
		"mispredicted by most of it":      {func(s *stage) { s.runningShooter(12) }, "ray/shooter shown"},
		"mispredicted by a third of it":   {func(s *stage) { s.runningShooter(4.5) }, "ray shown"},
		"with no moves, and no own tick":  {func(s *stage) { s.runningShooter(0); withoutMoves(s) }, "ray/shooter likely"},
		"the frame has the player's tick": {func(s *stage) { s.runningShooter(0); withoutMoves(s); s.frame.Entities[3].Tick = record.Some(109.0) }, "ray/shooter_time shown"},
	})
}

func TestTheFinerDetailsOfARay(t *testing.T) {
	diagonal := func(s *stage, alongY float64) {
		s.moving(func(tick float64) geom.Vec { return s.at(17+5*(tick-100), 300+alongY*(tick-100)) })
	}
	everyThirdTick := func(s *stage) {
		s.edit = func(events []record.Event) []record.Event {
			return slices.DeleteFunc(events, func(e record.Event) bool {
				tick, isTick := e.(record.Tick)
				return isTick && tick.Tick%3 != 0
			})
		}
	}
	wall := func(s *stage, client, server float64) {
		s.shot, s.verdict = s.shot.With(record.ShotDetails{Wall: s.length(client)}), s.verdict.With(record.VerdictDetails{Wall: s.length(server)})
	}
	offItsWay := func(s *stage) { s.verdict.Rewound[0].Pos.Z = 50 }
	checkStages(t, causeOf, map[string]stageCase{
		"an axis that is far from the present": {func(s *stage) { diagonal(s, 4); s.verdict.Rewound[0].Pos.X += 20 }, "history shown"},
		"the other axis has hardly moved":      {func(s *stage) { diagonal(s, 0.025); s.verdict.Rewound[0].Pos.X += 60 }, "history shown"},
		"a history off between sparse ticks":   {func(s *stage) { offItsWay(s); everyThirdTick(s) }, "history likely"},
		"between two ticks in a row":           {func(s *stage) { s.claim(100.2); s.frame.Entities = s.truth(100.2); s.rewindTo(100.2); offItsWay(s) }, "history shown"},
		"one that matches another sparse tick": {func(s *stage) { s.verdict.Rewound = s.truth(105); everyThirdTick(s) }, "history shown"},
		"another ray between sparse ticks":     {func(s *stage) { s.testFrom(-30); everyThirdTick(s) }, "ray shown"},
		"a root that is off as well as its head": {func(s *stage) {
			s.jointed()
			s.verdict.Rewound[0].Pos.Z = 2
			s.verdict.Rewound[3].Pos.X += 8
			s.judgePart("torso")
		}, "history shown"},
		"walls that differ before a target that is also rewound wrongly": {func(s *stage) { wall(s, 400, 200); s.rewindTo(102) }, "blocked likely"},
		"walls that differ behind the target":                            {func(s *stage) { wall(s, 400, 500); s.rewindTo(102) }, "rewind_time shown"},
		"a thick knife that still reaches":                               {func(s *stage) { s.knife(1); s.shot = s.shot.With(record.ShotDetails{Radius: 5}) }, "rule shown"},
		"a knife that missed on screen too":                              {func(s *stage) { s.knife(5); s.shot.Aim = s.at(1, 0) }, "rule shown"},
		"a claim that arrived, not obeyed":                               {func(s *stage) { s.rewindTo(103); s.verdict.RenderTick = record.Some(106.0) }, "rewind_time shown"},
		"no poses, and the truth would hit":                              {func(s *stage) { s.rewindTo(100.4); s.verdict.Rewound = nil }, "no_evidence"},
		"no poses, and a hit on the undrawn":                             {func(s *stage) { s.frame.Entities[0].Ignored = true; s.verdict.Rewound = nil; s.judgeHit(1) }, "target_state shown"},
		"a graze that a hair of aim is beside": {func(s *stage) {
			s.moving(func(float64) geom.Vec { return s.at(19.99, 300) })
			s.testFrom(-0.005)
		}, "hit_test likely"},
		"a verdict with only an origin meets no wall": {func(s *stage) {
			s.shot = s.shot.With(record.ShotDetails{Wall: s.length(200)})
			s.verdict.Origin = record.Some(geom.Vec{})
			s.judgeHit(1)
		}, "blocked shown"},
	})
}

func TestAVerdictWithoutItsShotSparesTheOneLeftUntested(t *testing.T) {
	// Entity 9 stands in the ray's way, and is the only one that the verdict's poses lack.
	alone := func(s *stage, change func(*record.Entity)) {
		s.change(func(_ float64, rows []record.Entity) []record.Entity {
			extra := ball(9, 0, 50)
			change(&extra)
			return append(rows, extra)
		})
		s.verdict.Rewound = s.verdict.Rewound[:3]
		s.without("shot", "frame", "snapshot")
		s.ownRay()
		s.judgeHit(1)
	}
	same := func(*record.Entity) {}
	checkStages(t, func(s *shots.Shot) any { return fmt.Sprint(s.Shooter == record.Int(9), " ", s.WithoutRewind) }, map[string]stageCase{
		"one is untested":    {func(s *stage) { alone(s, same) }, "true miss"},
		"it is out of play":  {func(s *stage) { alone(s, func(e *record.Entity) { e.Ignored = true }) }, "false miss"},
		"two are untested":   {func(s *stage) { alone(s, same); s.verdict.Rewound = s.verdict.Rewound[:1] }, "false "},
		"the ray has no aim": {func(s *stage) { alone(s, same); s.verdict.Aim.Set = false }, "false "},
	})
}

func TestWhetherAShotWithNoVerdictIsDisputed(t *testing.T) {
	checkStages(t, func(s *shots.Shot) any { return s.Disputed.Value }, map[string]stageCase{
		"it hit on screen":         {func(s *stage) { s.without("verdict") }, "true"},
		"it missed":                {func(s *stage) { s.without("verdict"); s.shot.Aim = s.at(1, 0) }, "false"},
		"it missed and is refused": {func(s *stage) { s.refuse("ammo"); s.shot.Aim = s.at(1, 0) }, "false"},
	})
}
