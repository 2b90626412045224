package shots

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/match"
)

// made returns a diagnosis with a cause, of a target of size 100, as some changes leave it.
func made(cause incident.Cause, changes ...func(*Shot)) *Shot {
	s := &Shot{Cause: cause, OnScreen: record.Hit, Verdict: record.Miss, Disputed: record.Some(cause != Agreed)}
	s.Fired, s.Judged, s.Proof = record.Some(time.Minute), record.Some(time.Minute), incident.Shown
	s.setup, s.size = match.NewFeed(record.Session{TickRate: 60}).Setup, 100
	for _, change := range changes {
		change(s)
	}
	return s
}

// stepped adds a step that moves the target, and goes some ticks ahead.
func stepped(cause incident.Cause, moved float64, offsets ...float64) func(*Shot) {
	return func(s *Shot) {
		s.Steps = append(s.Steps, Step{Cause: cause, Shift: Shift{moved: moved, offsets: offsets}})
	}
}

func detailed(detail incident.Detail) func(*Shot) {
	return func(s *Shot) {
		s.Detail = detail
		for i := range s.Steps {
			s.Steps[i].Detail = detail
		}
	}
}

func flown(f Flights) func(*Shot)    { return func(s *Shot) { s.Flights = &f } }
func aged(ticks float64) func(*Shot) { return func(s *Shot) { s.DrawnAge = record.Some(ticks) } }
func likely(next string) func(*Shot) { return func(s *Shot) { s.doubt("", next) } }
func tolerant(s *Shot)               { s.setup.Tolerance = record.Some(3.0) }
func contradicted(s *Shot)           { s.Consistent = record.Some(false) }

func patternOf(cause incident.Cause) *pattern {
	return &patterns[slices.IndexFunc(patterns, func(p pattern) bool { return p.cause == cause })]
}

func TestWhatAShotSaysOfAFault(t *testing.T) {
	const nothing, without, with = "no evidence", "without the fault", "with the fault"
	compared := Comparison{compared: true}
	for name, c := range map[string]struct {
		fault incident.Cause
		shot  *Shot
		want  string
	}{
		"a refusal":                      {Rule, made(Rule), with},
		"no refusal":                     {Rule, made(Agreed), without},
		"a bot's shot":                   {Rule, made(Bot, contradicted), nothing},
		"a bot's contradiction":          {HitTest, made(Bot, contradicted), with},
		"a bot's that was not checked":   {HitTest, made(Bot), nothing},
		"another weapon, of the ray":     {Ray, made(Ray, detailed(OtherWeapon)), with},
		"another weapon, of the history": {History, made(Ray, detailed(OtherWeapon)), nothing},
		"a wrong tick":                   {RewindTime, made(Agreed, stepped(RewindTime, 0, 2)), with},
		"one within the tolerance":       {RewindTime, made(Agreed, stepped(RewindTime, 2, 2), tolerant), nothing},
		"one beyond it":                  {RewindTime, made(Agreed, stepped(RewindTime, 4, 2), tolerant), with},
		"the right tick":                 {RewindTime, made(Agreed, stepped(RewindTime, 0), tolerant), without},
		"a clamp, of the rewind":         {RewindTime, made(Agreed, stepped(Clamped, 4, 2)), without},
		"a rewind, of the clamp":         {Clamped, made(Agreed, stepped(RewindTime, 4, 2)), without},
		"a rewind, of the history":       {History, made(Agreed, stepped(RewindTime, 4, 2)), nothing},
		"a history 2% off":               {History, made(Agreed, stepped(History, 2)), with},
		"an animation 2% off":            {History, made(Agreed, stepped(History, 2), detailed(InAnimation)), without},
		"a drawing 2% off":               {ClientView, made(Agreed, stepped(ClientView, 2)), without},
		"a drawing 6% off":               {ClientView, made(Agreed, stepped(ClientView, 6)), with},
		"flights with no burst":          {Blast, made(Agreed, flown(Flights{Comparison: compared})), nothing},
		"a burst on one side":            {Blast, made(Agreed, flown(Flights{SeenBlast: 1, Comparison: compared})), with},
		"the same, with no paths":        {Blast, made(Agreed, flown(Flights{SeenBlast: 1})), nothing},
		"one burst on both":              {Blast, made(Agreed, flown(Flights{SeenBlast: 1, TestedBlast: 1})), without},
		"that hurts on one side only":    {Blast, made(Blast, flown(Flights{SeenBlast: 1, TestedBlast: 1})), with},
		"another speed":                  {Flight, made(Agreed, flown(Flights{Comparison: Comparison{compared: true, otherSpeed: true}})), with},
		"a lag that cannot be avoided":   {CatchUp, made(CatchUp, flown(Flights{Comparison: compared}), func(s *Shot) { s.unavoidable = true }), without},
	} {
		p, got := patternOf(c.fault), nothing
		if p.couldShow(c.shot) {
			got = map[bool]string{false: without, true: with}[p.shows(c.shot)]
		}
		if shows, _ := c.shot.Shows(c.fault); got != c.want || shows != (c.want == with) {
			t.Errorf("%s: got %s (it shows: %v), want %s", name, got, shows, c.want)
		}
	}
}

func copies(n int, s *Shot) []*Shot { return slices.Repeat([]*Shot{s}, n) }

// findingOf fires the shots a second apart, numbered from 0, and returns the first finding.
func findingOf(groups ...[]*Shot) diagnoser.Finding {
	f := newFinder()
	for i, s := range slices.Concat(groups...) {
		s = s.revised()
		s.ID, s.Order, s.Pull, s.Fired = record.Int(i), i, i, record.Some(time.Duration(i)*time.Second)
		f.Add(s.Incident())
	}
	return append(f.Findings(), diagnoser.Finding{})[0]
}

func TestHowSureAFindingIs(t *testing.T) {
	history := func(changes ...func(*Shot)) []*Shot {
		return copies(3, made(History, slices.Concat([]func(*Shot){stepped(History, 20)}, changes)...))
	}
	harmless := func(cause incident.Cause, detail incident.Detail) []*Shot {
		return copies(3, made(Agreed, stepped(cause, 20, 2), detailed(detail)))
	}
	for name, c := range map[string]struct {
		finding diagnoser.Finding
		next    string // or nothing if it is shown
	}{
		"every dispute is shown":            {findingOf(history()), ""},
		"none is":                           {findingOf(history(likely(recordPoses))), recordPoses},
		"one is":                            {findingOf(history(likely(recordPoses)), history()[:1]), ""},
		"one is, with another detail":       {findingOf(history(likely(recordPoses)), history(detailed(OneAxis))[:1]), recordPoses},
		"they only share it with a rival":   {findingOf(history(likely(mendOneAtATime))), ""},
		"which does count if none measures": {findingOf(copies(3, made(Blocked, likely(mendOneAtATime)))), mendOneAtATime},
		"it has decided no shot":            {findingOf(harmless(History, "")), ""},
		"either side may have a setting":    {findingOf(harmless(ShotStamp, AsSent)), eitherSetting},
		"either side may have the place":    {findingOf(harmless(ClientView, Offset)), eitherPlace},
		"a drawing with no offset":          {findingOf(harmless(ClientView, "")), ""},
	} {
		if f := c.finding; f.Kind == "" || f.Next != c.next || (f.Proof == incident.Shown) != (c.next == "") {
			t.Errorf("%s: %q is %s, and asks %q", name, f.Kind, f.Proof, f.Next)
		}
	}
}

func TestTheDetailOfAFinding(t *testing.T) {
	fits := func(n int, verdict record.Outcome, present bool) []*Shot {
		return copies(n, made(HitTest, contradicted, func(s *Shot) { s.Verdict, s.fitsPresent = verdict, record.Some(present) }))
	}
	inside, plain := made(HitTest, contradicted, detailed(FromInside)), made(HitTest, contradicted)
	for name, c := range map[string]struct {
		finding diagnoser.Finding
		want    incident.Detail
	}{
		"most have it":                   {findingOf(copies(3, inside), copies(2, plain)), FromInside},
		"half do":                        {findingOf(copies(2, inside), copies(2, plain)), ""},
		"agreed shots have no say":       {findingOf(copies(1, inside), copies(5, made(Agreed, contradicted))), FromInside},
		"three hits fit the present":     {findingOf(fits(3, record.Hit, true)), InThePresent},
		"two do":                         {findingOf(fits(2, record.Hit, true), fits(5, record.Miss, true)), ""},
		"one verdict in ten does not":    {findingOf(fits(9, record.Hit, true), fits(1, record.Hit, false)), InThePresent},
		"one in nine does not":           {findingOf(fits(8, record.Hit, true), fits(1, record.Hit, false)), ""},
		"a step has a say though agreed": {findingOf(copies(3, made(Agreed, stepped(History, 20), detailed(OneAxis)))), OneAxis},
		"another weapon":                 {findingOf(copies(3, made(Ray, detailed(OtherWeapon)))), OtherWeapon},
	} {
		if c.finding.Kind == "" || c.finding.Detail != c.want {
			t.Errorf("%s: got %q in %q, want %q", name, c.finding.Detail, c.finding.Text, c.want)
		}
	}
}

func TestTheExampleOfAFindingIsTheMostTellingShot(t *testing.T) {
	outcomes := func(cause incident.Cause, seen, verdict record.Outcome) []*Shot {
		return copies(1, made(cause, stepped(History, 20), func(s *Shot) { s.OnScreen, s.Verdict = seen, verdict }))
	}
	agreed, otherCause := outcomes(Agreed, record.Miss, record.Miss), outcomes(Blocked, record.Hit, record.Miss)
	denied, gifted, otherPart := outcomes(History, record.Hit, record.Miss), outcomes(History, record.Miss, record.Hit), outcomes(History, record.Hit, record.Hit)
	for name, f := range map[string]diagnoser.Finding{
		"a hit that was denied":      findingOf(denied, gifted, otherPart, otherCause, agreed),
		"any that the fault decided": findingOf(gifted, otherCause, agreed, agreed, agreed),
	} {
		if f.Example.Number != "0" || f.From != 0 || f.To != 4*time.Second {
			t.Errorf("%s: the example is shot %s, and it lasts from %v to %v", name, f.Example.Number, f.From, f.To)
		}
	}
}

func TestWhenAFaultGrowsWithLatency(t *testing.T) {
	at := func(n int, age, moved float64) []*Shot {
		return copies(n, made(Agreed, stepped(History, moved), aged(age)))
	}
	present := made(Agreed, stepped(History, 20), aged(8), func(s *Shot) { s.Steps[0].isPresent = true })
	for name, c := range map[string]struct {
		fault incident.Cause
		shots []*Shot
		want  bool
	}{
		"older shots have more":       {History, slices.Concat(at(3, 8, 20), at(6, 11, 23)), true},
		"hardly more":                 {History, slices.Concat(at(3, 8, 20), at(6, 11, 21)), false},
		"they are hardly older":       {History, slices.Concat(at(3, 8, 20), at(6, 10.5, 40)), false},
		"there are too few":           {History, slices.Concat(at(3, 8, 20), at(5, 11, 40)), false},
		"it is the present":           {History, copies(3, present), true},
		"in only two shots":           {History, copies(2, present), false},
		"in shots of no known age":    {History, copies(3, made(Agreed, stepped(History, 20), func(s *Shot) { s.Steps[0].isPresent = true })), false},
		"only old shots can have it":  {TooOld, nil, true},
		"the game does not rewind":    {NoRewind, nil, true},
		"a fault that has no measure": {Rule, copies(3, present), false},
	} {
		if got := patternOf(c.fault).growsWithLatency(c.shots); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAWeaponIsNamedOnlyIfTheOthersHadTheChanceAndAreFree(t *testing.T) {
	of := func(weapon string, faulty, sound int) []*Shot {
		named := func(s *Shot) { s.Weapon = weapon }
		return slices.Concat(copies(faulty, made(Agreed, stepped(History, 20), named)), copies(sound, made(Agreed, stepped(History, 0), named)))
	}
	for name, c := range map[string]struct {
		finding diagnoser.Finding
		want    string
	}{
		"the other never has it":    {findingOf(of("rail", 5, 10), of("gun", 0, 4)), "rail"},
		"too few to expect one":     {findingOf(of("rail", 5, 15), of("gun", 0, 3)), ""},
		"it has it far more rarely": {findingOf(of("rail", 5, 5), of("gun", 1, 7)), "rail"},
		"not that rarely":           {findingOf(of("rail", 5, 5), of("gun", 1, 6)), ""},
		"two of three have it":      {findingOf(of("rail", 5, 0), of("bow", 5, 0), of("gun", 0, 9)), ""},
	} {
		if f := c.finding; f.Kind == "" || f.Weapon != c.want {
			t.Errorf("%s: got %q in %q, want %q", name, f.Weapon, f.Text, c.want)
		}
	}
}

func TestAFindingCountsTheOtherClientsThatHaveIt(t *testing.T) {
	f := newFinder()
	for i := range 7 {
		f.Add(made(Blocked, func(s *Shot) { s.Client, s.Pull = record.Int(i%2), i }).Incident())
	}
	const want = "It also shows for 1 other client, at a cost of 3 more."
	if got := f.Findings()[0]; !slices.Contains(got.Sequel, want) || got.GrowsWithLatency {
		t.Errorf("got %q, want %q", got.Sequel, want)
	}
	if got := findingOf(copies(3, made(Blocked))); strings.Contains(fmt.Sprint(got.Sequel), "also shows") {
		t.Errorf("of one client: %q", got.Sequel)
	}
}

func TestALongRecordingIsSampledAndStillCountedExactly(t *testing.T) {
	const each = maxSampled
	late := func(offsets ...float64) *Shot { return made(Agreed, stepped(RewindTime, 20, offsets...)) }
	// An offset counts as the typical one within a twentieth of a tick, and a shot counts once.
	f := findingOf(copies(2*each, late(2, 2.01)), copies(each, late(2.04)), copies(each, late(1.96)), copies(100, late(2.07)), copies(100, late(1.93)))
	if want := fmt.Sprintf("2.0 ticks (33 ms) ahead in %d of %d shots", 4*each, 4*each+200); !strings.HasSuffix(f.Text, want) {
		t.Errorf("got %q, want %q", f.Text, want)
	}
}

func TestSamplesShareTheirBudget(t *testing.T) {
	var b budget
	var large, small shotSample
	fill := func(s *shotSample, from, to int) {
		for order := from; order < to; order++ {
			s.add(&Shot{Basis: Basis{Order: order}}, &b)
		}
	}
	fill(&large, 0, maxSampled)
	fill(&small, 0, 500)
	if len(large.shots) != maxSampled || len(small.shots) != 500 {
		t.Fatalf("%d and %d are kept before the large one has had another shot", len(large.shots), len(small.shots))
	}
	fill(&large, maxSampled, maxSampled+1)
	if kept := len(large.shots); kept < 1800 || kept > 2300 || b.kept != kept+500 || b.samples != 2 {
		t.Errorf("%d are kept, want about half, and the budget is %+v", kept, b)
	}
}
