package shots_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// stage is a healthy one-shot game to plant faults in. The shot goes up x = 0.
// Target 1 crosses it at 5 units a tick, and at tick 100 is hit by 3 at its trailing edge.
type stage struct {
	unit    float64
	session record.Session
	frame   record.Frame
	shot    record.Shot
	verdict record.Verdict
	truth   func(tick float64) []record.Entity
	edit    func([]record.Event) []record.Event
}

func (s *stage) at(x, y float64) geom.Vec { return geom.Vec{X: x * s.unit, Y: y * s.unit} }

func (s *stage) rewindTo(tick float64) {
	s.verdict.RewindTick, s.verdict.Rewound = record.Some(tick), s.truth(tick)
}

func (s *stage) judgeHit(target int) {
	s.verdict.Outcome, s.verdict.Target = record.Hit, record.Int(target)
}

func (s *stage) without(kinds ...string) {
	s.edit = func(events []record.Event) (kept []record.Event) {
		for _, e := range events {
			if !slices.Contains(kinds, e.Type()) {
				kept = append(kept, e)
			}
		}
		return kept
	}
}

func tickTime(tick float64) time.Duration { return time.Duration(tick * 1e9 / 60) }

func newStage(unit float64) *stage {
	s := &stage{unit: unit, session: record.Session{TickRate: 60, MaxRewindTicks: record.Some(18.0), Range: record.Some(900 * unit)}}
	s.truth = func(tick float64) []record.Entity {
		return []record.Entity{
			{ID: record.Int(1), Pos: s.at(17+5*(tick-100), 300), Radius: 20 * unit},
			{ID: record.Int(2), Pos: s.at(-60, 150), Radius: 20 * unit},
			{ID: record.Int(3), Pos: s.at(0, 500), Radius: 20 * unit, Ignored: true},
		}
	}
	s.frame = record.Frame{T: tickTime(109), Client: record.Int(1), RenderTick: 100, Entities: s.truth(100)}
	s.shot = record.Shot{T: tickTime(109), Client: record.Int(1), Shot: record.Int(1), Aim: s.at(0, 1), RenderTick: 100}
	s.verdict = record.Verdict{T: tickTime(112), Client: record.Int(1), Shot: record.Int(1), Tick: 112, Outcome: record.Miss}
	s.rewindTo(100)
	return s
}

func (s *stage) events() []record.Event {
	var events []record.Event
	for tick := 70.0; tick < 200; tick++ {
		if tick == 112 { // before its own tick, as some servers write it
			events = append(events, s.verdict)
		}
		events = append(events, record.Tick{T: tickTime(tick), Tick: int64(tick), Entities: s.truth(tick)})
		if tick == 109 {
			events = append(events, record.Snapshot{T: s.frame.T, Client: record.Int(1), Tick: 106}, s.frame, s.shot)
		}
	}
	if s.edit != nil {
		events = s.edit(events)
	}
	return events
}

func (s *stage) diagnose() *explain.Shot { return s.diagnoseAll()[0] }

func (s *stage) diagnoseAll() []*explain.Shot {
	a := explain.NewAnalyzer(s.session, nil)
	for _, e := range s.events() {
		a.Add(e)
		a.Shots() // looking early, as the viewer does, must change nothing
	}
	return a.Shots()
}

var faults = map[string]struct {
	plant func(*stage)
	cause explain.Cause
	says  string
}{
	"healthy": {func(s *stage) { s.judgeHit(1) }, explain.Agreed, "rewinding 12.0 ticks. Without rewind it would have missed by"},
	"behind the shooter": {func(s *stage) {
		s.shot.Aim = s.at(0, -1)
	}, explain.Agreed, "behind the shooter"},
	"out of range": {func(s *stage) { s.shot.Range = record.Some(100 * s.unit) }, explain.Agreed, "out of range"},
	"own ship is never hit": {func(s *stage) {
		me := record.Entity{ID: record.Int(9), Radius: 20 * s.unit, Predicted: true}
		s.frame.Entities = append(s.frame.Entities, me)
		s.judgeHit(1)
	}, explain.Agreed, "hit entity 1"},
	"scenery stops it on both sides": {func(s *stage) {
		s.session.Scenery = []record.Entity{{ID: record.Int(8), Kind: "wall", Pos: s.at(0, 50), Box: s.at(30, 2), Blocks: true}}
	}, explain.Agreed, "stopped by wall 8"},

	"another target stepped in front": {func(s *stage) {
		s.verdict.Rewound[1].Pos = s.at(-10, 150)
		s.judgeHit(2)
	}, explain.Blocked, "Only on the server was entity 2 in the way"},
	"the one behind was hit instead": {func(s *stage) {
		s.rewindTo(102)
		s.verdict.Rewound[2].Ignored, s.frame.Entities[2].Ignored = false, false
		s.judgeHit(3)
	}, explain.RewindTime, "on the server it hit entity 3"},
	"a door only on screen": {func(s *stage) {
		s.frame.Entities = append(s.frame.Entities, record.Entity{ID: record.Int(8), Pos: s.at(0, 50), Box: s.at(30, 2), Blocks: true})
		s.judgeHit(1)
	}, explain.Blocked, "on the server it was absent"},
	"a wall behind the target is not in the way": {func(s *stage) {
		s.session.Scenery = []record.Entity{{ID: record.Int(8), Pos: s.at(0, 400), Box: s.at(30, 2), Blocks: true}}
		s.verdict.Rewound[0].Pos = s.at(90, 450)
	}, explain.History, "on the server it missed by"},
	"hit on what was never drawn": {func(s *stage) {
		s.frame.Entities = s.frame.Entities[1:]
		s.judgeHit(1)
	}, explain.TargetState, "absent on screen"},
	"the further target was picked": {func(s *stage) {
		s.verdict.Rewound[2].Ignored = false
		s.judgeHit(3)
	}, explain.HitTest, "which hit entity 1"},
	"touching judged a miss": {func(s *stage) {
		s.frame.Entities[0].Pos, s.verdict.Rewound[0].Pos = s.at(20, 300), s.at(20, 300)
		s.frame.Entities[0].Radius, s.verdict.Rewound[0].Radius = 20.001*s.unit, 20.001*s.unit
	}, explain.HitTest, "rounding"},

	"seen miss, judged hit": {func(s *stage) {
		s.frame.Entities[0].Pos = s.at(27, 300)
		s.judgeHit(1)
	}, explain.ClientView, "2.0 ticks ahead"},
	"history is the present": {func(s *stage) { s.verdict.Rewound = s.truth(112) }, explain.History, "matches the present"},
	"an entity drawn at its own tick": {func(s *stage) {
		s.frame.RenderTick, s.shot.RenderTick, s.frame.Entities[0].Tick = 103, 103, record.Some(100.0)
		s.rewindTo(103)
	}, explain.ShotStamp, "3.0 ticks ahead of the tick drawn"},
	"a turned box": {func(s *stage) {
		s.frame.Entities[0].Box, s.verdict.Rewound[0].Box, s.verdict.Rewound[0].Angle = s.at(20, 5), s.at(20, 5), math.Pi/2
	}, explain.Hitbox, "turned by 90.0°"},
	"a capsule that fell over in 3D": {func(s *stage) {
		for _, e := range []*record.Entity{&s.frame.Entities[0], &s.verdict.Rewound[0]} {
			e.Radius, e.Capsule = 5*s.unit, s.at(20, 0)
		}
		s.verdict.Rewound[0].Quat = geom.Quat{Y: 1, W: 1}
	}, explain.Hitbox, "turned by 90.0°"},
	"quantised aim": {func(s *stage) { s.verdict.Aim = record.Some(s.at(-0.02, 1)) }, explain.Ray, "points 1.1° off"},
	"rewound to the next life": {func(s *stage) {
		s.frame.Entities[0].Life, s.verdict.Rewound[0].Life = record.Some[int64](0), record.Some[int64](1)
		s.verdict.Rewound[0].Pos = s.at(200, 0)
	}, explain.Teleport, "lives 0 and 1"},
	"a rewound pose of NaN": {func(s *stage) { s.verdict.Rewound[0].Pos.X = math.NaN() }, explain.History, "not finite"},

	"two faults, time the larger": {func(s *stage) {
		s.rewindTo(102)
		s.verdict.Rewound[0].Radius = 16 * s.unit
	}, explain.RewindTime, "2.0 ticks ahead"},
	"two faults, shape the larger": {func(s *stage) {
		s.rewindTo(100.5)
		s.verdict.Rewound[0].Radius = 12 * s.unit
	}, explain.Hitbox, "tested as radius"},
	"newest tick claimed, delay subtracted, small hitbox": {func(s *stage) {
		s.shot.RenderTick, s.verdict.Rewound[0].Radius = 106, 15*s.unit
	}, explain.Hitbox, "tested as radius"},
	"too much delay subtracted": {func(s *stage) {
		s.shot.RenderTick = 106
		s.rewindTo(92)
	}, explain.RewindTime, "tested tick 92.0"},
	"too little delay subtracted": {func(s *stage) {
		s.shot.RenderTick = 106
		s.rewindTo(101)
	}, explain.ShotStamp, "claimed tick 106.0"},
	"view and history trail alike, moved muzzle": {func(s *stage) {
		s.frame.RenderTick, s.shot.RenderTick, s.verdict.RewindTick = 104, 104, record.Some(104.0)
		s.verdict.Origin, s.verdict.Aim = record.Some(s.at(-5, 0)), record.Some(s.at(-5, 1))
	}, explain.Ray, "it starts"},

	"from the future": {func(s *stage) {
		s.shot.RenderTick, s.verdict.Outcome, s.verdict.Reason = 115, record.Refused, "future"
	}, explain.Future, "claimed tick 115.0 when the server was at 112"},
	"too old, with its arrival": {func(s *stage) {
		s.session.MaxRewindTicks, s.verdict.Received = record.Some(10.0), record.Some(tickTime(111.5))
		s.verdict.Outcome, s.verdict.Reason = record.Refused, "too_old"
	}, explain.TooOld, "3.0 delay down, 6.0 interpolation, 2.5 delay up and 0.5 waiting for a tick"},
	"a hostile reason": {func(s *stage) {
		s.verdict.Outcome, s.verdict.Reason = record.Refused, "\x1b[2J\n\u202e"
	}, explain.Rule, `"\x1b[2J\n\u202e"`},
	"judged again much later": {func(s *stage) {
		s.edit = func(events []record.Event) []record.Event { return append(events, s.verdict) }
	}, explain.Duplicate, "2 times"},
	"never judged": {func(s *stage) { s.without("verdict") }, explain.Unanswered, "never judged"},

	"a gap where the verdict would be": {func(s *stage) {
		s.edit = func(events []record.Event) []record.Event {
			for i, e := range events {
				if e.Type() == "verdict" {
					events[i] = record.Gap{T: e.Time(), End: e.Time()}
				}
			}
			return events
		}
	}, explain.NoEvidence, "the recording lost"},
	"a gap over the ticks drawn": {func(s *stage) {
		s.rewindTo(102)
		s.edit = func(events []record.Event) []record.Event {
			return append(append(events[:28:28], record.Gap{T: tickTime(98), End: tickTime(104)}), events[35:]...)
		}
	}, explain.NoEvidence, "is missing"},
	"server only": {func(s *stage) { s.without("shot", "frame") }, explain.NoEvidence, "merge it with that client's"},
	"no frames":   {func(s *stage) { s.without("frame") }, explain.NoEvidence, "frame on screen"},
	"no ticks, but the shape tells": {func(s *stage) {
		s.verdict.Rewound[0].Radius = 10 * s.unit
		s.without("tick")
	}, explain.Hitbox, "tested as radius"},
	"no rewind_tick": {func(s *stage) {
		s.verdict.Rewound, s.verdict.RewindTick = s.truth(103), record.Opt[float64]{}
	}, explain.NoEvidence, `3.0 ticks ahead), but the verdict has no "rewind_tick"`},
	"no rewound, but the tick tells": {func(s *stage) {
		s.verdict.Rewound, s.verdict.RewindTick = nil, record.Some(103.0)
	}, explain.RewindTime, "tested tick 103.0"},
	"a corpse with no hitbox": {func(s *stage) {
		s.verdict.Rewound = []record.Entity{{ID: record.Int(1), Pos: s.at(17, 300), Ignored: true}}
	}, explain.TargetState, "ignored on the server"},
	"no hitboxes at all": {func(s *stage) {
		for i := range 3 {
			s.frame.Entities[i].Radius, s.verdict.Rewound[i].Radius = 0, -1
		}
		s.judgeHit(1)
	}, explain.NoEvidence, "has a hitbox"},
	"no hitbox in rewound": {func(s *stage) {
		s.verdict.Rewound = []record.Entity{{ID: record.Int(1), Pos: s.at(17, 300)}}
	}, explain.NoEvidence, "has no hitbox"},
	"a hair too old, received on another clock": {func(s *stage) {
		s.shot.RenderTick, s.verdict.Received = 93.999997, record.Some(time.Hour)
		s.verdict.Outcome, s.verdict.Reason = record.Refused, "too_old"
	}, explain.TooOld, "18.000003 ticks (300 ms) old, against a limit of 18 (3.0 delay down, 12.0 interpolation and 3.0 delay up)"},
	"no rewound": {func(s *stage) { s.verdict.Rewound = nil }, explain.NoEvidence, `no "rewound"`},
}

func TestPlantedFaults(t *testing.T) {
	for name, fault := range faults {
		for _, unit := range []float64{1, 0.015, 1e4} { // pixels, metres, and something tiny
			t.Run(fmt.Sprint(name, "/", unit), func(t *testing.T) {
				s := newStage(unit)
				fault.plant(s)
				got := s.diagnose()
				if got.Cause != fault.cause || !strings.Contains(got.Explanation, fault.says) {
					t.Errorf("got %s: %s\nwant %s, saying %q", got.Cause, got.Explanation, fault.cause, fault.says)
				}
				if got.Cause != explain.Agreed && got.Cause.Advice() == "" {
					t.Errorf("%s has no advice", got.Cause)
				}
				checkSums(t, got)
			})
		}
	}
}

func TestAnyCauseCanBeSystematic(t *testing.T) {
	s := newStage(1)
	s.verdict.Rewound = []record.Entity{}
	a := explain.NewAnalyzer(s.session, nil)
	for n := range 4 {
		s.shot.Shot, s.verdict.Shot = record.Int(n), record.Int(n)
		a.Add(s.frame)
		a.Add(s.shot)
		a.Add(s.verdict)
	}
	if got := a.Stats().Findings; len(got) != 1 || got[0].Text != "the target was absent or ignored on one side in 4 of 4 shots" {
		t.Errorf("findings: %v", got)
	}
}

func TestWhatTheEvidenceCannotGiveIsLeftOut(t *testing.T) {
	s := newStage(1)
	s.without("shot", "frame")
	if row := s.diagnose().Row(); row.OnScreen != "" || row.WithoutRewind != "" || row.AgeTicks != nil || row.Margin != nil || row.Disputed != nil {
		t.Errorf("with no shot: %+v", row)
	}
	s.verdict.Origin, s.verdict.Aim, s.verdict.RenderTick = record.Some(s.shot.Origin), record.Some(s.shot.Aim), record.Some(100.0)
	if row := s.diagnose().Row(); row.OnScreen != "" || row.WithoutRewind != record.Miss || *row.AgeTicks != 12 || *row.Margin != -3 {
		t.Errorf("with the ray and the claim in the verdict: %+v", row)
	}
}
