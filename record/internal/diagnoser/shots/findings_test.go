package shots_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// run is a number of shots alike.
type run struct {
	count int
	plant func(*stage)
}

// series plays the stage once for each shot, each as a round of its own, and returns the findings.
func series(runs ...run) []explain.Finding {
	var events []record.Event
	var session record.Session
	n := 0
	for _, r := range runs {
		for range r.count {
			n++
			s := newStage(1)
			s.shot.Shot, s.verdict.Shot = record.Int(n), record.Int(n)
			r.plant(s)
			session = s.session
			later := record.Mapping{Time: func(t time.Duration) time.Duration { return t + time.Duration(n)*tickTime(130) }}
			for _, e := range s.events() {
				events = append(events, later.Apply(e))
			}
		}
	}
	return analyze(session, events).Stats().Findings
}

func healthy(s *stage) { s.judgeHit(1) }
func late(s *stage)    { s.rewindTo(102) }

func withWeapon(name string, plant func(*stage)) func(*stage) {
	return func(s *stage) {
		plant(s)
		s.shot = s.shot.With(record.ShotDetails{Weapon: name})
	}
}

func justDied(s *stage) {
	alive := s.truth
	s.truth = func(tick float64) []record.Entity {
		rows := alive(tick)
		rows[0].Ignored = tick > 105
		return rows
	}
	s.verdict.Rewound[0].Ignored = true
}

func respawned(s *stage) {
	s.change(func(tick float64, rows []record.Entity) []record.Entity {
		rows[0].Life = record.Some(int64(tick) / 105)
		return rows
	})
	s.verdict.Rewound = s.truth(112)
}

// cornerCut turns the target at tick 100, and draws it as if between the snapshots of 96 and 104.
func cornerCut(snapshotsOff float64) func(*stage) {
	return func(s *stage) {
		s.change(func(tick float64, rows []record.Entity) []record.Entity {
			rows[0].Pos.Y += math.Abs(tick - 100)
			return rows
		})
		s.frame.Entities[0].Pos.Y += 4
		s.insert("frame", s.snapshotOf(100-snapshotsOff, 0), s.snapshotOf(100+snapshotsOff, 0))
		healthy(s)
	}
}

// swungLimb moves the head by 8 a tick, and tests it off the straight line between two ticks.
func swungLimb(off float64) func(*stage) {
	return func(s *stage) {
		s.jointed()
		s.change(func(tick float64, rows []record.Entity) []record.Entity {
			rows[3].Pos.Z += 8 * (tick - 100.5)
			return rows
		})
		s.frame.RenderTick, s.shot.RenderTick, s.frame.Entities = 100.5, 100.5, s.truth(100.5)
		s.rewindTo(100.5)
		s.verdict.Rewound[3].Pos.Y += off
		healthy(s)
	}
}

func misfired(s *stage) { s.verdict.Shot = record.Text("other " + s.verdict.Shot.String()) }

func TestWhatIsAFinding(t *testing.T) {
	lost := func(s *stage) { s.without("verdict") }
	refused := func(s *stage) { s.verdict.Outcome, s.verdict.Reason = record.Refused, "cooldown" }
	muzzle := func(x, tolerance float64) func(*stage) {
		return func(s *stage) {
			healthy(s)
			s.testFrom(x)
			s.tolerate(tolerance)
		}
	}
	drawnOff := func(x float64) func(*stage) {
		return func(s *stage) {
			healthy(s)
			s.frame.Entities[0].Pos.Y += x
		}
	}
	for name, c := range map[string]struct {
		runs []run
		want string // each finding's kind, weapon and disputes
	}{
		"two shots":               {[]run{{2, late}}, ""},
		"three":                   {[]run{{3, late}}, "rewind_time 3"},
		"a quarter":               {[]run{{3, late}, {9, healthy}}, "rewind_time 3"},
		"under a quarter":         {[]run{{3, late}, {10, healthy}}, ""},
		"the dead are left out":   {[]run{{3, late}, {9, healthy}, {4, justDied}}, "rewind_time 3"},
		"one weapon":              {[]run{{3, withWeapon("rail", late)}, {20, withWeapon("rifle", healthy)}}, "rewind_time rail 3"},
		"the others now and then": {[]run{{3, withWeapon("rail", late)}, {6, withWeapon("rail", healthy)}, {2, withWeapon("rifle", late)}, {8, withWeapon("rifle", healthy)}}, "rewind_time 5"},
		"every weapon":            {[]run{{3, withWeapon("rail", late)}, {3, withWeapon("rifle", late)}}, "rewind_time 6"},
		"the only weapon":         {[]run{{3, withWeapon("rail", late)}}, "rewind_time 3"},
		"the others hardly used":  {[]run{{3, withWeapon("rail", late)}, {2, withWeapon("rifle", healthy)}}, "rewind_time 3"},
		"most disputes first":     {[]run{{3, late}, {4, lost}, {5, muzzle(2, 0)}}, "unanswered 4, rewind_time 3, ray 0"},

		"beyond the tolerance":           {[]run{{3, muzzle(2, 1.9)}}, "ray 0"},
		"within it":                      {[]run{{3, muzzle(2, 2.1)}}, ""},
		"a hundredth of the hitbox":      {[]run{{3, muzzle(0.19, 0)}}, ""},
		"a wrong tick within it":         {[]run{{3, func(s *stage) { s.tolerate(11); late(s) }}}, ""},
		"drawn visibly off":              {[]run{{3, drawnOff(1.1)}}, "client_view 0"},
		"drawn a little off":             {[]run{{3, drawnOff(0.9)}}, ""},
		"a corner cut between snapshots": {[]run{{3, cornerCut(4)}}, ""},
		"a corner cut for no reason":     {[]run{{3, cornerCut(1)}}, "client_view 0"},
		"a limb animated between ticks":  {[]run{{3, swungLimb(2)}}, ""},
		"a limb further off":             {[]run{{3, swungLimb(5)}}, "history 0"},
		"a dated frame":                  {[]run{{3, func(s *stage) { s.frame.T -= 300e6; s.shot.RenderTick = 102; late(s) }}}, ""},
		"a fresh one":                    {[]run{{3, func(s *stage) { s.frame.T -= 200e6; s.shot.RenderTick = 102; late(s) }}}, "shot_stamp 3"},

		"targets that had just died": {[]run{{4, justDied}}, ""},
		"targets that never did":     {[]run{{4, func(s *stage) { s.verdict.Rewound[0].Ignored = true }}}, "target_state 4"},
		"respawns":                   {[]run{{4, respawned}}, ""},
		"a contradiction":            {[]run{{1, func(*stage) {}}, {9, healthy}}, "hit_test 1"},
		"a graze": {[]run{{3, func(s *stage) {
			s.frame.Entities[0].Radius, s.verdict.Rewound[0].Radius = 17.001, 17.001
		}}}, ""},
		"lost shots":               {[]run{{3, lost}, {20, healthy}}, "unanswered 3"},
		"shots of the dead":        {[]run{{3, func(s *stage) { s.shooterFrom(110, func(e *record.Entity) { e.Ignored = true }) }}}, ""},
		"fired on another command": {[]run{{3, misfired}, {20, healthy}}, ""},
		"always on another":        {[]run{{3, misfired}}, "unanswered 3"},
		"a tenth refused":          {[]run{{3, refused}, {27, healthy}}, "rule 3"},
		"fewer":                    {[]run{{3, refused}, {28, healthy}}, ""},
		"the pellets of one shot": {[]run{{3, func(s *stage) {
			late(s)
			pellet := record.Some[int64](int64(s.shot.Shot.String()[0]))
			s.shot.Shot, s.verdict.Shot = record.Int(1), record.Int(1)
			s.shot, s.verdict = s.shot.With(record.ShotDetails{Pellet: pellet}), s.verdict.With(record.VerdictDetails{Pellet: pellet})
			s.edit = func(events []record.Event) []record.Event { // so that they are all fired at once
				back := time.Duration(pellet.Value-'0') * tickTime(130)
				for i := range events {
					events[i] = record.Mapping{Time: func(t time.Duration) time.Duration { return t - back }}.Apply(events[i])
				}
				return events
			}
		}}}, ""},
	} {
		var got []string
		for _, f := range series(c.runs...) {
			got = append(got, strings.Join(strings.Fields(fmt.Sprint(f.Kind, " ", f.Weapon, " ", *f.Disputes)), " "))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheFirstFindingSaysWhatToFix(t *testing.T) {
	f := series(run{3, withWeapon("rifle", healthy)}, run{3, withWeapon("rail", late)})[0]
	for _, part := range []string{
		"the tick rewound to is 2.0 ticks (33 ms) ahead in 3 of 3 shots of the rail", "cost 3 disputes", "No other weapon",
		"Open shot 5,", explain.RewindTime.Advice(),
	} {
		if !strings.Contains(f.Summary, part) {
			t.Errorf("no %q in: %s", part, f.Summary)
		}
	}
}

func TestBreakdowns(t *testing.T) {
	s := newStage(1)
	s.jointed()
	s.rewindTo(101)
	s.judgePart("torso")
	s.shot = s.shot.With(record.ShotDetails{Weapon: "rifle"})
	s.insert("verdict", record.Verdict{Client: record.Int(7), Shot: record.Int(1), Outcome: record.Miss}.With(record.VerdictDetails{Bot: true, Weapon: "rifle"}))
	got := analyze(s.session, s.events()).Stats().Total
	want := "1 map[rifle:{1 1 1 1}] map[head:{1 1 0 1} torso:{1 0 1 1}]"
	if text := fmt.Sprint(got.Bots, got.Weapons, got.Parts); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestNumbersThatComeRound(t *testing.T) {
	client, number := record.Int(1), record.Int(5)
	shot := func(tick float64, id record.ID) record.Event {
		return record.Shot{T: tickTime(tick), Client: client, Shot: id, RenderTick: tick - 9}
	}
	verdict := func(tick float64, id record.ID, claim float64) record.Event {
		rewind := record.Opt[float64]{Value: claim, Set: claim > 0}
		return record.Verdict{T: tickTime(tick), Client: client, Shot: id, Tick: int64(tick), Outcome: record.Miss, RewindTick: rewind}
	}
	byBot := func(e record.Event) record.Event { return e.(record.Verdict).With(record.VerdictDetails{Bot: true}) }
	other := record.Int(6)
	for name, c := range map[string]struct {
		events []record.Event
		want   string // each shot's ticks of firing and judging, and ! if it was judged again
	}{
		"with both sides":     {[]record.Event{shot(10, number), verdict(13, number, 1), shot(200, number), verdict(203, number, 191)}, "10-13 200-203"},
		"on the server":       {[]record.Event{verdict(13, number, 1), verdict(203, number, 191)}, "0-13 0-203"},
		"with others between": {[]record.Event{verdict(13, number, 0), verdict(99, other, 0), verdict(203, number, 0)}, "0-13 0-99 0-203"},
		"a late copy":         {[]record.Event{verdict(13, number, 1), verdict(99, other, 87), verdict(203, number, 1)}, "0-13! 0-99"},
		"a prompt copy":       {[]record.Event{verdict(13, number, 0), verdict(19, other, 0), verdict(23, number, 0)}, "0-13! 0-19"},
		"a bot's twice":       {[]record.Event{byBot(verdict(13, number, 0)), byBot(verdict(14, number, 0))}, "0-13 0-14"},
		"an old verdict":      {[]record.Event{verdict(13, number, 1), shot(200, number)}, "0-13 200-0"},
		"a verdict first":     {[]record.Event{verdict(13, number, 1), shot(13, number)}, "13-13"},
		"two at once":         {[]record.Event{shot(10, number), shot(11, number), verdict(13, number, 0), verdict(14, number, 0)}, "10-13 11-14"},
		"one of two is lost":  {[]record.Event{shot(10, number), shot(11, number), verdict(14, number, 2)}, "10-0 11-14"},
	} {
		var got []string
		for _, s := range analyze(record.Session{TickRate: 60}, c.events).Shots() {
			text := fmt.Sprintf("%.0f-%.0f", 60*s.Fired.Value.Seconds(), s.JudgedTick.Value)
			if s.Cause == explain.Duplicate {
				text += "!"
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
