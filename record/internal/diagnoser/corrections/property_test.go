package corrections_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

var seeds = flag.Uint64("seeds", 6, "how many random games each fault gets")

var (
	faults   = []trait{otherAccel, lostInputs, repeats, lateInputs, coarseStick, badReplay, badSnapshots}
	harmless = []trait{roundedControls, oldRespawn, idleLateness, companion, platform, noVelocity, replays}
)

// withHarmless returns a game with some traits, and a random choice of the differences that change nothing. Seed 0 has them all.
func withHarmless(seed uint64, traits ...trait) game {
	random := rand.New(rand.NewPCG(seed, 7))
	g := game{seed: seed, traits: traits}
	for _, t := range harmless {
		if random.IntN(2) == 0 || seed == 0 {
			g.traits = append(g.traits, t)
		}
	}
	return g
}

func (g game) analyze() *explain.Analyzer { return analyze(g.session(), g.events()) }

func kindsOf(found []explain.Finding) (kinds []trait) {
	for _, f := range found {
		kinds = append(kinds, trait(f.Kind))
	}
	return kinds
}

// checkCauses fails if any other cause than the true ones claims to be shown, or if more than one in ten is wrong.
func checkCauses(t *testing.T, g game, all []*explain.Correction, causes ...trait) {
	t.Helper()
	var wrong []*explain.Correction
	for _, c := range all {
		if slices.Contains(causes, trait(c.Cause)) {
			continue
		}
		wrong = append(wrong, c)
		if c.Proof == incident.Shown {
			t.Errorf("%+v: a wrong cause is shown:\n%s", g, c.Account())
			return
		}
	}
	if len(all) == 0 {
		t.Errorf("%+v has no corrections", g)
	} else if 10*len(wrong) > len(all) {
		t.Errorf("%+v: %d of %d causes are wrong, such as\n%s", g, len(wrong), len(all), wrong[len(wrong)/2].Account())
	}
}

func TestHarmlessDifferencesAloneAreNothing(t *testing.T) {
	for seed := range *seeds {
		g := withHarmless(seed)
		if a := g.analyze(); len(a.Corrections())+len(a.Stats().Findings) > 0 {
			t.Errorf("%+v: %d corrections, and the findings %v", g, len(a.Corrections()), kindsOf(a.Stats().Findings))
		}
	}
}

func TestASoundGameIsNotBlamedForWhatHappensInIt(t *testing.T) {
	for happens, cause := range map[trait]trait{knockback: "pushed", wind: "pushed", bumps: "contact"} {
		for seed := range *seeds {
			g := withHarmless(seed, happens)
			a := g.analyze()
			checkCauses(t, g, a.Corrections(), cause)
			if found := a.Stats().Findings; len(found) > 0 {
				t.Errorf("%+v is blamed: %s", g, found[0].Summary)
			}
		}
	}
}

func TestAPlantedFaultLeadsAmongHarmlessDifferences(t *testing.T) {
	t.Parallel()
	for _, fault := range faults {
		for seed := range *seeds {
			g := withHarmless(seed, fault)
			a := g.analyze()
			checkCauses(t, g, a.Corrections(), fault)
			if kinds := kindsOf(a.Stats().Findings); !slices.Equal(kinds, []trait{fault}) {
				t.Errorf("%+v: the findings are %v", g, kinds)
			}
		}
	}
}

func TestAPushOnAPlatformDoesNotHideAFault(t *testing.T) {
	t.Parallel()
	for _, fault := range []trait{otherAccel, coarseStick} {
		g := game{traits: []trait{fault, knockback, platform}}
		all := g.analyze().Corrections()
		pushes := slices.DeleteFunc(slices.Clone(all), func(c *explain.Correction) bool { return c.Cause != explain.Pushed })
		if len(pushes) != gameInputs/100 {
			t.Errorf("%s: %d of %d corrections are pushes", fault, len(pushes), len(all))
		}
	}
}

func TestASecondSmallerFaultIsFoundToo(t *testing.T) {
	t.Parallel()
	for _, fault := range faults {
		for seed := range *seeds {
			g := withHarmless(seed, fault)
			others := slices.DeleteFunc([]trait{lostInputs, repeats, lateInputs}, func(t trait) bool {
				return t == fault || fault == lostInputs && t == repeats || fault == repeats && t == lostInputs
			})
			g.rare = others[int(seed)%len(others)]
			a := g.analyze()
			checkCauses(t, g, a.Corrections(), fault, g.rare)
			if kinds := kindsOf(a.Stats().Findings); !slices.Equal(kinds, []trait{fault, g.rare}) {
				t.Errorf("%+v: the findings are %v", g, kinds)
			}
		}
	}
}

func TestEachFaultIsShownInAPlainRecording(t *testing.T) {
	for _, fault := range faults {
		all := game{traits: []trait{fault}}.analyze().Corrections()
		shown := slices.DeleteFunc(slices.Clone(all), func(c *explain.Correction) bool { return c.Proof != incident.Shown })
		if 5*len(shown) < 2*len(all) {
			t.Errorf("%s: only %d of %d are shown, not\n%s", fault, len(shown), len(all), all[len(all)/2].Account())
		}
	}
}

func TestWithoutControlsNoFaultOfMovementIsShown(t *testing.T) {
	for _, fault := range []trait{otherAccel, lateInputs, coarseStick} {
		a := game{traits: []trait{fault, noControls}}.analyze()
		for _, c := range a.Corrections() {
			asks := strings.Contains(c.Explanation, "may instead be input_late") && strings.Contains(c.Next, `"controls"`)
			if c.Cause != explain.Unexplained && (c.Proof != incident.Likely || !asks) {
				t.Fatalf("%s:\n%s", fault, c.Account())
			}
		}
		if f := a.Stats().Findings[0]; f.Proof != incident.Likely || !strings.Contains(f.Summary, "it may be that") {
			t.Errorf("%s: %s", fault, f.Summary)
		}
	}
}

func TestFaultsThatMakeNoCorrection(t *testing.T) {
	for seed := range *seeds {
		for fault, g := range map[trait]game{otherState: withHarmless(seed, otherState, []trait{knockback, ""}[seed%2]), deaf: withHarmless(seed, deaf, knockback)} {
			found := g.analyze().Stats().Findings
			if !slices.Equal(kindsOf(found), []trait{fault}) || fault == otherState && found[0].Field != "stamina" {
				t.Errorf("%+v: the findings are %+v", g, found)
			}
		}
	}
}

func TestAClipKeepsWhatTheWholeRecordingShowed(t *testing.T) {
	for _, fault := range faults {
		g := withHarmless(1, fault, knockback)
		all := g.analyze().Corrections()
		for _, c := range []*explain.Correction{all[len(all)/3], all[len(all)/2]} {
			for _, scrubber := range []*edit.Scrubber{nil, {Anonymize: true}} {
				var clip bytes.Buffer
				if err := edit.Clip(&clip, testmatch.Read(g.session(), g.events()), c.Incident().Clip(), edit.ClipOptions{Scrubber: scrubber}); err != nil {
					t.Fatal(err)
				}
				r, err := record.NewReader(&clip, "clip")
				if err != nil {
					t.Fatal(err)
				}
				clipped, err := explain.Corrections(r)
				if err != nil || len(clipped) != 1 {
					t.Fatalf("%s: %d corrections, %v", fault, len(clipped), err)
				}
				if got := clipped[0]; got.Cause != c.Cause || got.Proof != c.Proof || scrubber == nil && got.Explanation != c.Explanation {
					t.Errorf("%s: the clip has\n%s\nand the whole has\n%s", fault, got.Account(), c.Account())
				}
			}
		}
	}
}
