package shots_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// checkLobs wants a summary, and some words of the account. Words that start with "!" must not be there.
func checkLobs(t *testing.T, cases map[string]lobCase) {
	t.Helper()
	for name, c := range cases {
		got := diagnoseLob(c.plant)
		account := strings.Join(strings.Fields(got.Account()), " ")
		words, banned := strings.CutPrefix(c.says, "!")
		if summary(got) != c.want || strings.Contains(account, words) == banned {
			t.Errorf("%s: got %q, want %q and %q: %s", name, summary(got), c.want, c.says, account)
		}
	}
}

type lobCase struct {
	plant      func(*lob)
	want, says string
}

// lateLob has the server's targets stand 4 ticks later, by when the target has run 20 out of the way.
func lateLob(l *lob) {
	l.runs(5)
	l.server.tick += 4
	l.server.fliesOn()
}

// wideLob has the server launch it 30 to one side.
func wideLob(l *lob) {
	l.server.from.Y = -30
	l.server.fliesOn()
}

// bursts has both flights end at x = 80, where only the client's burst hurts the target.
func (l *lob) bursts(client, server float64) {
	l.client.endsAt(80, 2)
	l.server.endsAt(80)
	l.client.blast, l.server.blast = client, server
}

func (l *lob) swapOutcomes() { l.client.hits, l.server.hits = l.server.hits, l.client.hits }

func ball(id int, x, y float64) record.Entity {
	return record.Entity{ID: record.Int(id), Pos: geom.Vec{X: x, Y: y}, Radius: 10}
}

func TestTheLargestDifferenceOfAFlightIsItsCause(t *testing.T) {
	checkLobs(t, map[string]lobCase{
		"healthy":          {func(*lob) {}, "agreed shown", "one line, at the same ticks"},
		"late, of no harm": {func(l *lob) { l.server.tick += 4 }, "agreed shown", "one line, with the server's targets 4.0 ticks (67 ms) later"},
		"late":             {lateLob, "catch_up shown", "4.0 ticks (67 ms) later than the client's 20.0, which puts it 20.0 away"},
		"early": {func(l *lob) { l.runs(5); l.server.tick -= 4; l.server.fliesOn() },
			"catch_up shown", "at (95, 0) the server's targets stood at tick 16.0, 4.0 ticks (67 ms) earlier"},
		"late, and drawn a little off": {func(l *lob) { lateLob(l); l.client.hasTargetAt(-3) }, "catch_up shown", ""},
		"late, and drawn well off":     {func(l *lob) { lateLob(l); l.client.hasTargetAt(-8) }, "catch_up likely ?client_view", "mend one of them"},
		"a little late, drawn far off": {func(l *lob) {
			l.standsAt(30)
			l.runs(1)
			l.client.hasTargetAt(-30)
			l.server.tick += 4
			l.server.fliesOn()
		}, "client_view shown", "drew it 30.0 from"},
		"late, with another blast":  {func(l *lob) { lateLob(l); l.client.blast = 1 }, "catch_up likely ?blast", "blast tested"},
		"late, with no poses":       {func(l *lob) { lateLob(l); l.server.hasNoPoses() }, "catch_up likely ?hit_test", `write "rewound"`},
		"late, with no ticks":       {func(l *lob) { lateLob(l); l.without("tick") }, "catch_up likely ?no_evidence", "!which puts it"},
		"late by too little":        {func(l *lob) { l.standsAt(25); l.runs(1); l.server.tick += 4; l.server.fliesOn() }, "catch_up likely ?unexplained", "too little for the miss"},
		"a hit from far away":       {func(l *lob) { l.standsAt(55); lateLob(l) }, "catch_up likely ?unexplained", "a hit that its own path does not give"},
		"a hit from not quite so":   {func(l *lob) { l.standsAt(45); l.runs(10); l.server.tick += 4; l.server.fliesOn() }, "catch_up shown", ""},
		"another launch":            {wideLob, "ray shown", "launch and path tested"},
		"the same, with no poses":   {func(l *lob) { wideLob(l); l.server.hasNoPoses() }, "ray shown", ""},
		"another launch, and late":  {func(l *lob) { lateLob(l); wideLob(l) }, "ray likely ?catch_up", ""},
		"late, and a launch nearby": {func(l *lob) { lateLob(l); l.server.from.Y = -2 }, "catch_up shown", "nearly the same"},
		"another direction":         {func(l *lob) { l.server.slope = 3; l.server.fliesOn() }, "ray shown", ""},
		"another curve":             {func(l *lob) { l.server.curve = 1; l.server.fliesOn() }, "flight shown", "parted after 2.0 ticks"},
		"a curve, with no poses":    {func(l *lob) { l.server.curve = 1; l.server.fliesOn(); l.server.hasNoPoses() }, "flight shown", "Flights the flights parted"},
		"another speed":             {func(l *lob) { l.runs(5); l.server.speed = 20; l.server.fliesOn() }, "flight shown", "Flights the server's flew at 200%"},
		"the pose tested is off":    {func(l *lob) { l.client.fliesOn(); l.standsAt(15); l.server.hasTargetAt(-15) }, "history shown", "tested it 15.0 from"},
		"both poses are off": {func(l *lob) {
			l.standsAt(15)
			l.client.hasTargetAt(7)
			l.client.fliesOn()
			l.server.hasTargetAt(-15)
		}, "history likely ?client_view", ""},
		"a larger hitbox": {func(l *lob) {
			l.standsAt(15)
			l.client.fliesOn()
			l.server.has(0, func(e *record.Entity) { e.Radius = 20 })
		}, "hitbox shown", "radius 20.0"},
	})
}

func TestAFlightThatEndsEarlyOnOneSide(t *testing.T) {
	door := ball(3, 55, 0)
	door.Blocks = true
	onlyOnServer := func(l *lob, e record.Entity) {
		l.server.sees = func(rows []record.Entity) []record.Entity { return append(rows, e) }
	}
	checkLobs(t, map[string]lobCase{
		"at a door":             {func(l *lob) { onlyOnServer(l, door); l.server.endsAt(45) }, "blocked shown", "Only on the server was entity 3 in the way"},
		"just short of it":      {func(l *lob) { onlyOnServer(l, door); l.server.endsAt(44.5) }, "blocked shown", ""},
		"well short of it":      {func(l *lob) { onlyOnServer(l, door); l.server.endsAt(44) }, "blocked likely ?flight", "touched no entity"},
		"on screen":             {func(l *lob) { l.client.endsAt(45) }, "blocked likely ?flight", "but on screen it ended after 45.0"},
		"by less than one step": {func(l *lob) { l.server.endsAt(88) }, "unexplained", ""},
		"with a burst that hurts someone far off": {func(l *lob) {
			l.add(ball(3, 45, 40))
			l.server.endsAt(45, 3)
			l.server.blast, l.client.blast = 35, 35
		}, "blocked likely ?flight", ""},
		"on another line":       {func(l *lob) { wideLob(l); l.server.endsAt(45) }, "ray likely ?blocked", ""},
		"on a line further off": {func(l *lob) { l.server.from.Y = -300; l.server.endsAt(45) }, "ray shown", ""},
		"nearly as far":         {func(l *lob) { wideLob(l); l.server.endsAt(78) }, "ray shown", ""},
	})
}

func TestBursts(t *testing.T) {
	// At x = 80 a burst is 15 from the target's surface, and 25 from its centre.
	noPath := func(client, server float64) func(*lob) {
		return func(l *lob) { l.bursts(client, server); l.server.writesNoPath() }
	}
	checkLobs(t, map[string]lobCase{
		"smaller on the server": {func(l *lob) { l.bursts(20, 10) }, "blast shown", "radius of 20.0 on screen but 10.0"},
		"none on the server":    {func(l *lob) { l.bursts(20, 0) }, "blast shown", "blast tested"},
		"none on screen":        {func(l *lob) { l.bursts(0, 20); l.swapOutcomes() }, "blast shown", "ending at (80, 0) with a blast of 20.0"},
		"both reach":            {func(l *lob) { l.bursts(20, 20) }, "blast likely ?blocked", "although its blast reached 5.0 in"},
		"larger on the server":  {func(l *lob) { l.bursts(20, 30) }, "blast likely ?blocked", ""},
		"neither reaches":       {func(l *lob) { l.bursts(12, 10) }, "blast likely ?blocked", "!although"},
		"late, and shielded":    {func(l *lob) { l.bursts(30, 30); l.runs(1); l.server.tick += 4 }, "catch_up likely ?blocked", "shield from a blast"},
		"shielded on screen":    {func(l *lob) { l.bursts(30, 30); l.runs(1); l.server.tick += 4; l.swapOutcomes() }, "catch_up likely ?blocked", ""},

		"no path: too small":            {noPath(30, 10), "blast likely ?flight", `write the "path"`},
		"no path: short of the centre":  {noPath(30, 20), "blast likely ?flight", ""},
		"no path: still large enough":   {noPath(40, 30), "no_evidence", ""},
		"no path: the same radius":      {noPath(20, 20), "no_evidence", ""},
		"no path: no radius is written": {noPath(30, 0), "no_evidence", ""},
		"no path: larger, and a miss":   {noPath(5, 10), "no_evidence", ""},
		"no path: larger, and a hit":    {func(l *lob) { noPath(10, 20)(l); l.swapOutcomes() }, "blast likely ?flight", ""},
		"no path: a hit out of reach":   {func(l *lob) { noPath(5, 10)(l); l.swapOutcomes() }, "no_evidence", ""},
		"no path on either side":        {func(l *lob) { noPath(30, 10)(l); l.client.writesNoPath() }, "no_evidence", `The impact's "path"`},
	})
}

func TestATargetThatChangesDuringAFlight(t *testing.T) {
	alive := func(e *record.Entity) { e.Ignored = false }
	dead := func(e *record.Entity) { e.Ignored = true }
	respawnsAt := func(l *lob, when float64) {
		l.target(func(tick float64, e *record.Entity) {
			if tick >= when {
				e.Life.Value, e.Pos.Y = 2, 500
			}
		})
	}
	checkLobs(t, map[string]lobCase{
		"it dies before the flight comes": {func(l *lob) { l.diesAt(15); l.client.has(0, alive); l.server.fliesOn() }, "target_state shown", "had changed while it flew"},
		"it was dead all along":           {func(l *lob) { l.diesAt(-9); l.client.has(0, alive); l.server.fliesOn() }, "target_state shown", "!had changed"},
		"it dies after a late flight":     {func(l *lob) { lateLob(l); l.diesAt(28) }, "catch_up shown", ""},
		"it respawns after a late flight": {func(l *lob) { lateLob(l); respawnsAt(l, 28) }, "catch_up shown", ""},
		"it respawns before it":           {func(l *lob) { lateLob(l); respawnsAt(l, 22) }, "target_state shown", "lives 1 and 2"},
		"this projectile kills it":        {func(l *lob) { l.server.tick -= 4; l.diesAt(17); l.client.fliesOn() }, "target_state/same_shot shown", "this projectile had killed it"},
		"the screen always had it dead":   {func(l *lob) { l.client.has(0, dead); l.client.fliesOn() }, "target_state shown", "!killed"},
		"the client counts lives itself":  {func(l *lob) { lateLob(l); l.client.has(0, func(e *record.Entity) { e.Life.Value = 7 }) }, "catch_up shown", ""},
	})
}

func TestAFlightThatOnlyGrazes(t *testing.T) {
	passes := func(y float64) func(*lob) {
		return func(l *lob) { l.standsAt(y); l.client.endsAt(105, 2); l.server.fliesOn() }
	}
	checkLobs(t, map[string]lobCase{
		"by a hair":              {passes(10.05), "hit_test likely ?rounding", "so close that rounding"},
		"by more":                {passes(10.5), "no_evidence", "the pose that the server tested"},
		"within the tolerance":   {func(l *lob) { passes(10.5)(l); l.tolerate(1) }, "rounding shown", "within the 1.0"},
		"beyond the tolerance":   {func(l *lob) { passes(12)(l); l.tolerate(1) }, "no_evidence", ""},
		"the screen has the gap": {func(l *lob) { l.standsAt(10.05); l.server.endsAt(105, 2); l.client.fliesOn() }, "hit_test likely ?rounding", ""},
	})
}

func TestAVerdictMustFollowFromTheServersOwnFlight(t *testing.T) {
	names := func(l *lob, x float64, part string) {
		l.server.endsAt(x, 2)
		l.server.hits[0].Part = part
	}
	for name, c := range map[string]struct {
		plant func(*lob)
		want  string // or nothing if it cannot be told
	}{
		"it ends on the target":             {func(*lob) {}, "true"},
		"it writes all of its last step":    {func(l *lob) { l.server.endsAt(100, 2) }, "true"},
		"it goes on for one more":           {func(l *lob) { l.server.endsAt(110, 2) }, "true"},
		"it ends short":                     {func(l *lob) { l.server.endsAt(90, 2) }, "false"},
		"but it is thick enough":            {func(l *lob) { l.server.endsAt(90, 2); l.radius = 5 }, "true"},
		"but its burst reaches":             {func(l *lob) { l.server.endsAt(90, 2); l.server.blast = 5 }, "true"},
		"short, with no shot for its size":  {func(l *lob) { l.server.endsAt(90, 2); l.without("shot", "impact") }, ""},
		"it names one who is not recorded":  {func(l *lob) { l.server.endsAt(90, 3) }, ""},
		"it names two, with no burst":       {func(l *lob) { l.add(ball(3, 105, 50)); l.server.endsAt(90, 2, 3) }, ""},
		"its burst reaches only one of two": {func(l *lob) { l.add(ball(3, 105, 50)); l.server.endsAt(90, 2, 3); l.server.blast = 5 }, "false"},
		"it misses, through the target":     {func(l *lob) { l.server.fliesOn() }, "false"},
		"it misses, and ends inside":        {func(l *lob) { l.server.endsAt(100) }, "false"},
		"a thick one goes through its edge": {func(l *lob) { l.standsAt(55); l.radius = 50; l.server.fliesOn() }, "false"},
		"it goes through someone else":      {func(l *lob) { l.add(ball(3, 50, 0)) }, "false"},
		"its last step meets another first": {func(l *lob) { l.add(ball(3, 102, 0)); l.server.endsAt(100, 2) }, "false"},
		"it meets the other second":         {func(l *lob) { l.add(ball(3, 108, 0)); l.server.endsAt(100, 2) }, "true"},
		"it meets both at once":             {func(l *lob) { l.add(ball(3, 104.95, 0)); l.server.endsAt(100, 2) }, "true"},
		"it names one that it passes by":    {func(l *lob) { l.add(ball(3, 91, 15)); l.server.endsAt(100, 3); l.server.blast = 50 }, "false"},
		"it names the first part":           {func(l *lob) { l.hasParts(94, 99); names(l, 100, "arm") }, "true"},
		"it names the second":               {func(l *lob) { l.hasParts(94, 99); names(l, 100, "head") }, "false"},
		"both parts begin together":         {func(l *lob) { l.hasParts(94, 94.01); names(l, 100, "head") }, "true"},
		"it names a part that is unknown":   {func(l *lob) { l.hasParts(94, 99); names(l, 100, "tail") }, "true"},
		"it ends short of the part named":   {func(l *lob) { l.hasParts(94, 99); names(l, 92, "head") }, "false"},
		"its burst reaches any part":        {func(l *lob) { l.hasParts(94, 99); names(l, 92, "head"); l.server.blast = 1 }, "true"},
		"the launch is inside its shooter":  {func(l *lob) { l.add(ball(3, 5, 0)); l.without("shot", "impact") }, "true"},
		"nobody is that near to the launch": {func(l *lob) { l.add(ball(3, 25, 0)); l.without("shot", "impact") }, "false"},
		"the muzzle is just behind them":    {func(l *lob) { l.add(ball(3, 15, 0)); l.without("shot", "impact") }, "true"},
		"it was out of play as that passed": {func(l *lob) {
			l.target(func(tick float64, e *record.Entity) { e.Ignored = tick < 25 })
			l.server.fliesOn()
		}, "true"},
		"the history is not the truth": {func(l *lob) { l.server.hasTargetAt(1); l.server.fliesOn() }, "true"},
		"only for one who is out of play": {func(l *lob) {
			l.add(ball(3, 50, 90))
			l.server.has(1, func(e *record.Entity) { e.Pos.Y, e.Ignored = 99, true })
			l.server.fliesOn()
		}, "false"},
	} {
		s, got := diagnoseLob(c.plant), ""
		if s.Consistent.Set {
			got = fmt.Sprint(s.Consistent.Value)
		}
		if got != c.want {
			t.Errorf("%s: consistent is %q, want %q: %s", name, got, c.want, s.Explanation)
		}
	}
}

func TestAFlightIntoParts(t *testing.T) {
	names := func(l *lob, x float64) {
		l.client.endsAt(x, 2)
		l.server.endsAt(x, 2)
		l.client.hits[0].Part, l.server.hits[0].Part = "arm", "head"
	}
	checkLobs(t, map[string]lobCase{
		"its last step starts in both": {func(l *lob) { l.hasParts(91.99, 91.99); names(l, 91) }, "agreed shown", ""},
		"it starts in only one":        {func(l *lob) { l.hasParts(94, 91.99); names(l, 91) }, "hit_test likely ?rounding", ""},
		"a burst does not hide a part": {func(l *lob) { l.hasParts(94, 99); names(l, 100); l.client.blast, l.server.blast = 30, 30 }, "hit_test/tunnelled shown", "!blast tested"},
		"a thick one ends in the arm":  {func(l *lob) { l.hasParts(96.5, 102); names(l, 100); l.radius = 2 }, "hit_test shown", "into entity 2 in the arm"},
	})
}

func TestTheLaunchOfACoarsePathIsTheAim(t *testing.T) {
	// Both sides aim along x. The server's path then goes off to one side.
	writes := func(pick func(path []record.Waypoint) []record.Waypoint) func(*lob) {
		return func(l *lob) { l.server.slope, l.server.writes = 3, pick; l.server.fliesOn() }
	}
	checkLobs(t, map[string]lobCase{
		"a first step of two ticks": {writes(func(p []record.Waypoint) []record.Waypoint { return append(p[:1:1], p[2:]...) }), "ray shown", ""},
		"of three":                  {writes(func(p []record.Waypoint) []record.Waypoint { return append(p[:1:1], p[3:]...) }), "flight shown", ""},
		"of no length":              {writes(func(p []record.Waypoint) []record.Waypoint { p[1].Pos = p[0].Pos; return p }), "flight shown", ""},
	})
}

func TestAFlightWithAnEndMissing(t *testing.T) {
	refuse := func(l *lob, lacking ...string) {
		l.without(lacking...)
		thin := l.edit
		l.edit = func(events []record.Event) []record.Event {
			return changed(thin(events), func(v record.Verdict) record.Verdict {
				v.Outcome, v.Reason = record.Refused, "ammo"
				return v
			})
		}
	}
	checkLobs(t, map[string]lobCase{
		"neither end":             {func(l *lob) { l.without("impact", "verdict") }, "no_evidence", "may still have been in the air"},
		"and no ticks":            {func(l *lob) { l.without("impact", "verdict", "tick") }, "no_evidence", "!in the air"},
		"only an impact":          {func(l *lob) { l.without("verdict") }, "no_evidence", "!in the air"},
		"refused":                 {func(l *lob) { refuse(l) }, "rule shown", "On screen it was a hit on 2"},
		"refused, with no impact": {func(l *lob) { refuse(l, "impact") }, "rule shown", `no "impact"`},
		"refused, with no shot":   {func(l *lob) { refuse(l, "impact", "shot") }, "rule shown", `!no "impact"`},
	})
}

func TestTheStepsOfAFlight(t *testing.T) {
	const poses = "truth at the client's tick; truth at the server's tick; "
	for want, plant := range map[string]func(*lob){
		poses + "pose tested; shape tested; path tested: the same line":                    func(*lob) {},
		poses + "pose tested; shape tested; path tested: the same line to another end":     func(l *lob) { l.server.endsAt(45) },
		poses + "path tested: the same line to another end":                                func(l *lob) { l.server.fliesOn() },
		poses + "path tested: the same line":                                               lateLob,
		poses + "pose tested; shape tested; path tested: the same line; blast tested":      func(l *lob) { l.server.blast = 5 },
		poses + "launch and path tested":                                                   wideLob,
		"pose at the server's tick; pose tested; shape tested; path tested: the same line": func(l *lob) { l.without("tick") },
	} {
		var steps []string
		for _, step := range diagnoseLob(plant).Steps {
			note := step.Note
			if strings.Contains(note, "ahead") || strings.Contains(note, "behind") {
				note = ""
			}
			steps = append(steps, strings.TrimSuffix(strings.Split(step.To, ",")[0]+": "+note, ": "))
		}
		if got := strings.Join(steps, "; "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFlightIsMeasuredAgainstTheFrameOfItsOwnTick(t *testing.T) {
	// The target stands 30 from the line. In the frames of some ticks it is drawn 5 nearer.
	for name, c := range map[string]struct {
		drawnOff []float64
		lacking  []float64 // the frames that are not written
		margin   float64
	}{
		"as the flight passes":           {[]float64{20}, nil, 15},
		"in the frames on both sides":    {[]float64{19, 21}, nil, 20},
		"only in that of the impact":     {[]float64{30}, nil, 20},
		"a tick before, with none since": {[]float64{19}, []float64{20, 21}, 15},
		"too long before":                {[]float64{18}, []float64{19, 20, 21}, 20},
	} {
		s := diagnoseLob(func(l *lob) {
			l.standsAt(30)
			l.client.fliesOn()
			l.server.hasTargetAt(-30)
			l.edit = func(events []record.Event) []record.Event {
				events = changed(events, func(f record.Frame) record.Frame {
					if slices.Contains(c.drawnOff, f.RenderTick) {
						f.Entities[0].Pos.Y -= 5
					}
					return f
				})
				return slices.DeleteFunc(events, func(e record.Event) bool {
					f, isFrame := e.(record.Frame)
					return isFrame && slices.Contains(c.lacking, f.RenderTick)
				})
			}
		})
		if math.Abs(s.Seen.Margin-c.margin) > 1e-9 {
			t.Errorf("%s: on screen it missed by %v, want %v", name, s.Seen.Margin, c.margin)
		}
	}
}

func TestTheFrameOfAnImpactStandsOnlyForItsOwnTick(t *testing.T) {
	// The target runs 5 a tick, and is at y = 0 at the flight's last tick, 20. A frame of tick 21 comes before the impact.
	for name, c := range map[string]struct {
		ownTick record.Opt[float64]
		y       float64
	}{
		"the frame is of a later tick":     {record.Opt[float64]{}, 0},
		"the entity has a tick of its own": {record.Some(20.0), 5},
	} {
		s := diagnoseLob(func(l *lob) {
			l.runs(5)
			l.client.has(0, func(e *record.Entity) { e.Tick = c.ownTick })
			l.edit = func(events []record.Event) []record.Event {
				at := slices.IndexFunc(events, func(e record.Event) bool { return e.Type() == "impact" })
				return slices.Insert(events, at, record.Event(record.Frame{T: tickTime(25), Client: record.Int(1), RenderTick: 21, Entities: l.client.sees(l.truth(21))}))
			}
		})
		if got := s.Seen.Entity.Pos.Y; got != c.y {
			t.Errorf("%s: the target was seen at y = %v, want %v", name, got, c.y)
		}
	}
}
