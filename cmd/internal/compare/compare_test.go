package compare

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record/explain"
)

var trials = flag.Int("trials", 300, "how many pairs of builds each simulated case compares")

// build is a population of matches to draw from.
type build struct {
	matches, players int
	shots            int     // of a match, on average
	bad              float64 // the share of shots that are disputed, at 100 ms
	spread           float64 // of the logarithm of a match's rates
	latency          [2]float64
	// effect multiplies every rate, by latency. Nil is none.
	effect func(ms float64) float64
	// fading makes it divide the rate of corrections instead.
	fading bool
}

func rising(ms float64) float64 { return ms * ms / 1e4 }

// cliff is a rewind limit.
func cliff(ms float64) float64 {
	if ms > 130 {
		return 20
	}
	return 1
}

func poisson(r *rand.Rand, mean float64) (n int) {
	for sum := r.ExpFloat64(); sum < mean; sum += r.ExpFloat64() {
		n++
	}
	return n
}

var (
	shotCauses       = []explain.Cause{explain.TargetState, explain.History, explain.Ray, explain.Rule}
	correctionCauses = []explain.Cause{explain.Pushed, explain.InputLost, explain.Movement}
)

// draw plays the matches. They differ threefold in length, and each has its own luck for disputes, refusals and corrections.
func (b build) draw(r *rand.Rand) *Sample {
	s := new(Sample)
	luck := func() float64 { return math.Exp(b.spread*r.NormFloat64() - b.spread*b.spread/2) }
	for match := range b.matches {
		length, disputes, refusals, corrections := 0.5+r.Float64(), luck(), luck(), luck()
		for range b.players {
			latency, effect := b.latency[0]+r.Float64()*(b.latency[1]-b.latency[0]), 1.0
			if b.effect != nil {
				effect = b.effect(latency)
			}
			shots := int(length * float64(b.shots) / float64(b.players))
			p := &player{
				match: match, latency: new(latency + 2*r.NormFloat64()), judged: shots, checked: shots, minutes: length,
				causes: map[explain.Cause]int{}, corrections: map[explain.Cause]int{},
			}
			p.disputed = min(shots, poisson(r, b.bad*effect*disputes*float64(shots)))
			p.refused = min(shots, poisson(r, 0.01*effect*refusals*float64(shots)))
			if b.fading {
				effect = 5 / effect
			}
			p.corrected = poisson(r, 3*effect*corrections*length)
			for range p.disputed {
				p.causes[shotCauses[r.IntN(len(shotCauses))]]++
			}
			for range p.corrected {
				p.corrections[correctionCauses[r.IntN(len(correctionCauses))]]++
			}
			s.players = append(s.players, p)
		}
	}
	return s
}

func (b build) with(change func(*build)) build {
	change(&b)
	return b
}

// short is six short matches of four players.
var short = build{matches: 6, players: 4, shots: 200, bad: 0.005, spread: 0.3, latency: [2]float64{40, 160}}

// shareWorse returns how often after is called worse, and how often there was enough data.
func shareWorse(before, after build, trials int) (worse, judged float64) {
	r := rand.New(rand.NewPCG(1, 2))
	for range trials {
		verdict := Compare(before.draw(r), after.draw(r)).Verdict
		if verdict == Worse {
			worse++
		}
		if verdict != TooLittle {
			judged++
		}
	}
	return worse / float64(trials), judged / float64(trials)
}

func TestEqualBuildsFailAtMostOneTimeInTwenty(t *testing.T) {
	t.Parallel()
	steady := short.with(func(b *build) { b.latency, b.bad, b.shots = [2]float64{100, 100}, 0.03, 600 })
	wild := steady.with(func(b *build) { b.spread = 1 })
	sloped := short.with(func(b *build) { b.bad, b.effect = 0.02, rising })
	limited := short.with(func(b *build) { b.effect = cliff })
	slower := func(b *build) { b.latency = [2]float64{80, 200} }
	many := func(b *build) { b.matches = 30 }
	fading := limited.with(many).with(func(b *build) { b.fading = true })
	for _, c := range []struct {
		name          string
		before, after build
	}{
		{"six short matches", short, short},
		{"one latency", steady, steady},
		{"matches that differ widely", wild, wild},
		{"thirty of those", wild.with(many), wild.with(many)},
		{"four of those against thirty", wild.with(func(b *build) { b.matches = 4 }), wild.with(many)},
		{"thirty of those against four", wild.with(many), wild.with(func(b *build) { b.matches = 4 })},
		{"slower players", sloped, sloped.with(slower)},
		{"slower players in thirty matches", sloped.with(many), sloped.with(many).with(slower)},
		{"slower players and a rewind limit", limited.with(many), limited.with(many).with(slower)},
		{"faster players, who are corrected more", fading.with(slower), fading},
	} {
		worse, judged := shareWorse(c.before, c.after, *trials)
		t.Logf("%s: %.1f%% worse, %.0f%% judged", c.name, 100*worse, 100*judged)
		if worse > 0.05 || judged < 0.9 {
			t.Errorf("%s: that is too many alarms, or too few verdicts", c.name)
		}
	}
}

// With three matches a side, and nearly all of the spread on one side, the spread is known from three matches and not from six.
func TestASideThatVariesMoreIsNotCalledWorse(t *testing.T) {
	t.Parallel()
	even := build{matches: 3, players: 4, shots: 4000, bad: 0.05, latency: [2]float64{100, 100}}
	uneven := even.with(func(b *build) { b.spread = 0.3 })
	for _, c := range []struct {
		name          string
		before, after build
		most          float64
	}{
		{"both vary", uneven, uneven, 0.05},
		{"AFTER varies", even, uneven, 0.05},
		{"BEFORE varies", uneven, even, 0.075},
	} {
		worse, _ := shareWorse(c.before, c.after, *trials)
		t.Logf("%s: %.1f%% worse", c.name, 100*worse)
		if worse > c.most {
			t.Errorf("%s: that is too many alarms", c.name)
		}
	}
}

func TestTheMarginHasWelchsDegreesOfFreedom(t *testing.T) {
	for name, c := range map[string]struct {
		before, after float64 // the variances
		want          float64 // from a table of Student's t, at 2.5%
	}{
		"equal spreads have four":  {0.5, 0.5, 2.776},
		"one spread alone has two": {0, 1, 4.303},
		"on either side":           {1, 0, 4.303},
		"no spread has no margin":  {0, 0, 0},
	} {
		e := estimate{[2]sideEstimate{{variance: c.before, effective: 3, exposure: 1}, {variance: c.after, effective: 3, exposure: 1}}}
		if got := e.margin(0.025); !(math.Abs(got-c.want) < 0.001) {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
	}
}

func TestASixfoldRiseIsCaughtInSixShortMatches(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name   string
		before build
		want   float64
	}{
		{"200 shots a match", short, 0.9},
		{"100 shots a match", short.with(func(b *build) { b.shots = 100 }), 0.6},
		{"one latency", short.with(func(b *build) { b.latency = [2]float64{100, 100} }), 0.9},
		{"one player a match", short.with(func(b *build) { b.players = 1 }), 0.5},
		{"a rate that rises with latency", short.with(func(b *build) { b.effect = rising }), 0.7},
	} {
		worse, _ := shareWorse(c.before, c.before.with(func(b *build) { b.bad = 0.03 }), *trials)
		t.Logf("%s: %.1f%% caught", c.name, 100*worse)
		if worse < c.want {
			t.Errorf("%s: want %.0f%%", c.name, 100*c.want)
		}
	}
}

func TestTheIntervalHoldsTheTrueChange(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(3, 4))
	held := 0
	for range *trials {
		c := Compare(short.draw(r), short.with(func(b *build) { b.bad = 0.03 }).draw(r)).Changes[0]
		if *c.Low <= 0.025 && 0.025 <= *c.High {
			held++
		}
	}
	if held < *trials*92/100 || held == *trials {
		t.Errorf("the 95%% interval held it in %d of %d", held, *trials)
	}
}

func TestVerdicts(t *testing.T) {
	good := short.with(func(b *build) { b.shots = 1000 })
	bad := good.with(func(b *build) { b.bad = 0.2 })
	limited := good.with(func(b *build) { b.effect, b.fading = cliff, true })
	at := func(ms float64) func(*build) { return func(b *build) { b.latency = [2]float64{ms, ms} } }
	for _, c := range []struct {
		name          string
		before, after build
		want          Verdict
		lack          string
	}{
		{"a fault", good, bad, Worse, ""},
		{"its fix", bad, good, Better, ""},
		{"two matches", good, bad.with(func(b *build) { b.matches = 2 }), TooLittle, "AFTER has 2"},
		{"no match", build{}, good, TooLittle, "BEFORE has 0"},
		{"few shots", good.with(func(b *build) { b.shots = 12 }), good, TooLittle, "100 shots"},
		{"slower players only", good.with(at(100)), bad.with(at(130)), TooLittle, "same latency"},
		{"faster players, who are corrected more", limited.with(at(150)), limited.with(at(110)), TooLittle, ""},
		{"worse although faster", good.with(at(130)), bad.with(at(100)), Worse, ""},
	} {
		r := rand.New(rand.NewPCG(5, 6))
		got := Compare(c.before.draw(r), c.after.draw(r))
		if got.Verdict != c.want || !strings.Contains(got.Changes[0].Lack, c.lack) {
			t.Errorf("%s: got %s, %+v", c.name, got.Verdict, got.Changes[0])
		}
	}
}

func TestShotsThatCannotBeCheckedAreTooLittle(t *testing.T) {
	s := short.draw(rand.New(rand.NewPCG(9, 10)))
	for _, p := range s.players {
		p.checked, p.disputed, p.causes = 0, 0, nil
	}
	if got := Compare(s, s).Verdict; got != TooLittle {
		t.Errorf("got %s", got)
	}
}

func TestTheRisksOfAllGatesAddUpToFivePercent(t *testing.T) {
	sum := 0.0
	players := slices.Concat(short.draw(rand.New(rand.NewPCG(7, 8))).players, watching(explain.Blend, 1, 1).players)
	for _, m := range measures(players, nil) {
		if m.gates {
			sum += m.risk
		}
	}
	if math.Abs(sum-0.05) > 1e-9 {
		t.Errorf("got %g", sum)
	}
}

func TestOnlyAFaultMakesABuildWorse(t *testing.T) {
	timed := standing{explain.Ray, explain.ShooterTime}
	dispute := func(p *player) {
		p.disputed, p.causes[timed.cause], p.disputes = 30, 30, map[standing]int{timed: 30}
	}
	correct := func(cause explain.Cause) func(*player) {
		return func(p *player) { p.corrected, p.corrections[cause] = 100, 100 }
	}
	sample := func(change func(*player), design explain.Design) *Sample {
		s := &Sample{design: design}
		for match := range 6 {
			p := &player{match: match, latency: new(80.0), judged: 100, checked: 100, minutes: 2, causes: map[explain.Cause]int{}, corrections: map[explain.Cause]int{}}
			change(p)
			s.players = append(s.players, p)
		}
		return s
	}
	for name, c := range map[string]struct {
		change func(*player)
		design explain.Design
		want   Verdict
	}{
		"disputes":                 {dispute, nil, Worse},
		"their cause by design":    {dispute, explain.Design{"ray"}, NoChange},
		"their detail by design":   {dispute, explain.Design{"ray/shooter_time"}, NoChange},
		"another detail by design": {dispute, explain.Design{"ray/offset"}, Worse},
		"late inputs":              {correct(explain.InputLate), nil, Worse},
		"late inputs by design":    {correct(explain.InputLate), explain.Design{"input_late"}, NoChange},
		"contact":                  {correct(explain.Contact), nil, NoChange},
		"unexplained corrections":  {correct(explain.Unexplained), nil, Worse},
	} {
		if got := Compare(sample(func(*player) {}, nil), sample(c.change, c.design)).Verdict; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
