package shots

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/holes"
	"github.com/hindsight/hindsight/record/internal/match"
)

func judgedAfter(d time.Duration) func(*Shot) { return func(s *Shot) { s.Judged.Value += d } }
func unfired(s *Shot)                         { s.Fired = record.Opt[time.Duration]{} }
func unjudged(s *Shot)                        { s.Judged = record.Opt[time.Duration]{} }

func TestWhatAClipOfAShotMustHold(t *testing.T) {
	for name, c := range map[string]struct {
		shot  *Shot
		after time.Duration
	}{
		"a prompt verdict": {made(Agreed, judgedAfter(time.Second)), 1200 * time.Millisecond},
		"a very late one":  {made(Agreed, judgedAfter(time.Minute)), 2200 * time.Millisecond},
		"a long flight":    {made(Agreed, judgedAfter(time.Minute), flown(Flights{})), 60200 * time.Millisecond},
	} {
		if in := c.shot.Incident(); in.T-in.From != 400*time.Millisecond || in.To-in.T != c.after {
			t.Errorf("%s: from %v to %v, around %v", name, in.From, in.To, in.T)
		}
	}
}

func TestWhichDiagnosesMayRestOnDistantEvents(t *testing.T) {
	known := func(s *Shot) { s.clientKnown = true }
	if made(Agreed, known, judgedAfter(time.Second)).MayRestOnMore() {
		t.Error("an ordinary shot does")
	}
	for name, s := range map[string]*Shot{
		"of a client not yet known": made(Agreed),
		"a duplicate":               made(Duplicate, known),
		"with no screen":            made(NoEvidence, known, func(s *Shot) { s.OnScreen = "" }),
		"with no verdict":           made(NoEvidence, known, func(s *Shot) { s.Judged.Set = false }),
		"a projectile":              made(Agreed, known, flown(Flights{})),
		"a beam":                    made(Agreed, known, func(s *Shot) { s.Leg.Set = true }),
		"judged late":               made(Agreed, known, judgedAfter(3*time.Second)),
	} {
		if !s.MayRestOnMore() {
			t.Errorf("%s does not", name)
		}
	}
}

func TestAShiftIsZeroOnlyIfNothingIsShifted(t *testing.T) {
	for i, shift := range []Shift{{}, {moved: 1}, {excused: 1}, {ahead: record.Some(0.0)}} {
		if shift.IsZero() != (i == 0) {
			t.Errorf("%+v is zero: %v", shift, shift.IsZero())
		}
	}
}

func TestWhichStepsAreWorthShowing(t *testing.T) {
	changing := func(by float64, undone bool) func(*Shot) {
		return func(s *Shot) { s.Steps = []Step{{Cause: History, Change: by, Undone: undone}} }
	}
	for name, c := range map[string]struct {
		shot *Shot
		want bool
	}{
		"agreed, with a large change": {made(Agreed, changing(-6, false)), true},
		"with a small one":            {made(Agreed, changing(4, false)), false},
		"with one that is undone":     {made(Agreed, changing(6, true)), false},
		"the cause is a step":         {made(History, changing(0, false)), true},
		"the cause is none of them":   {made(Blocked, changing(6, false)), false},
		"unexplained":                 {made(Unexplained, changing(0, false)), true},
		"rounding":                    {made(Rounding, changing(0, false)), true},
		"unexplained, with no steps":  {made(Unexplained), false},
	} {
		if got := c.shot.StepsMatter(); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestTheWalkRoundsWhatIsTooSmallToMatter(t *testing.T) {
	s := made(History, func(s *Shot) {
		s.Seen.Part = "head"
		s.Steps = []Step{{Change: 1e-5, Part: "head"}, {Change: 0.4}, {Change: 6, Part: "arm"}, {Change: -6, Part: "arm"}}
	})
	var got []string
	for _, row := range s.Walk()[1:] {
		got = append(got, row[2]+row[3])
	}
	if text, want := strings.Join(got, "|"), "to the head|0|~0|+6.0; arm|-6.0"; text != want {
		t.Errorf("got %q, want %q", text, want)
	}
}

func TestWhichUncomparedShotsLackEvidence(t *testing.T) {
	open := func(changes ...func(*Shot)) *Shot {
		s := made(NoEvidence, changes...)
		s.Disputed = record.Opt[bool]{}
		return s
	}
	flies, inGap := flown(Flights{}), func(s *Shot) { s.inGap = true }
	// Each shot is at one minute. The server's recording and the client's end some seconds after that.
	for name, c := range map[string]struct {
		shot           *Shot
		server, client time.Duration
		says           string
	}{
		"both ended just after it":          {open(unjudged), 0, 0, ""},
		"the server's ended before":         {open(unjudged), -2, 0, "the server's recording had stopped"},
		"it went on, with no verdict":       {open(unjudged), 2, 0, "there is no verdict"},
		"a projectile may still be flying":  {open(unjudged, flies), 2, 0, ""},
		"events were lost":                  {open(unjudged, inGap), 0, 0, "events that were lost"},
		"an impact may yet come":            {open(flies, judgedAfter(5*time.Second)), 20, 14, ""},
		"it never came":                     {open(flies, judgedAfter(5*time.Second)), 20, 16, "has no impact"},
		"a verdict soon after the client's": {open(unfired), 0, -1, ""},
		"one long after":                    {open(unfired), 0, -3, "client's recording had stopped"},
		"one while it still went on":        {open(unfired), 0, 20, ""},
	} {
		m := &match.Match{ServerHeard: record.Some(time.Minute + c.server*time.Second)}
		m.Clients = map[record.ID]*match.Client{{}: {Heard: record.Some(time.Minute + c.client*time.Second)}}
		var counter CoverageCounter
		counter.Add(made(Agreed))
		counter.Add(c.shot)
		if got := counter.Coverage(m, holes.Watch(m)).Missing; !strings.HasSuffix(got, c.says) || (got == "") != (c.says == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.says)
		}
	}
}

func TestWhenTwoNamesAreTwoWeapons(t *testing.T) {
	for name, c := range map[string]struct {
		seen []naming // so far, with this shot's
		shot *Shot
		want bool
	}{
		"once, in a dispute":          {[]naming{{"rail", "bow"}}, made(Ray), true},
		"once, with no dispute":       {[]naming{{"rail", "bow"}}, made(Agreed), false},
		"they always go together":     {[]naming{{"rail", "bow"}, {"rail", "bow"}}, made(Ray), false},
		"both sides know one of them": {[]naming{{"rail", "bow"}, {"rail", "bow"}, {"bow", "bow"}}, made(Agreed), true},
	} {
		r := run{namings: map[naming]int{}}
		for _, n := range c.seen {
			r.namings[n]++
		}
		if got := r.firedAnotherWeapon(&match.Shot{Trigger: &match.Trigger{Fired: "Rail", Judged: "Bow"}}, c.shot); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
		if got := r.namesEverAgree(); got != (len(c.seen) == 3) {
			t.Errorf("%s: the names ever agree: %v", name, got)
		}
	}
}

func TestWhatABeamKeepsOfItsLegs(t *testing.T) {
	leg := func(number int64, verdict record.Outcome, changes ...func(*Shot)) *Shot {
		s := made(Agreed, changes...)
		s.Leg, s.OnScreen, s.Verdict, s.WhatIf = record.Some(number), verdict, verdict, new(Rejudgement)
		return s
	}
	if joinLegs([]*Shot{leg(0, record.Hit), leg(1, record.Miss)}).WhatIf == nil {
		t.Error("a beam that its first leg decided cannot be judged again")
	}
	if joinLegs([]*Shot{leg(0, record.Miss), leg(1, record.Hit)}).WhatIf != nil {
		t.Error("a later leg is judged again, although the first might then go elsewhere")
	}
	disputed := func(s *Shot) { s.Disputed.Value = true }
	for says, second := range map[bool]*Shot{true: leg(1, record.Miss, disputed), false: leg(1, record.Miss)} {
		beam := joinLegs([]*Shot{leg(0, record.Hit), second})
		if strings.Contains(beam.Explanation, "also differ on leg 1") != says || beam.Legs[1].Seen.Set || beam.Legs[1].Tested.Set {
			t.Errorf("disputed %v: %q, with the legs %+v", says, beam.Explanation, beam.Legs)
		}
	}
}
