package shots

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
)

func TestTheFactsOfAShotAreThoseThatAreKnown(t *testing.T) {
	const fired, judged = "Fired at 1:00.000", "; Judged at 1:00.000, on tick 12"
	used := func(tick float64) func(*Shot) { return func(s *Shot) { s.UsedTick = record.Some(tick) } }
	drawn := func(s *Shot) { s.DrawnTick = record.Some(3.0) }
	noRewind := func(s *Shot) { s.setup.MaxRewindTicks, s.WithoutRewind = record.Some(0.0), record.Hit }
	legs := func(s *Shot) {
		s.Legs = []Leg{{OnScreen: record.Miss, Verdict: None}, {Number: 1, Verdict: record.Hit}}
	}
	for _, c := range []struct {
		shot *Shot
		want string
	}{
		{made(Agreed), fired + judged},
		{made(Agreed, drawn, used(4)), fired + ", drawing tick 3.0" + judged + ", rewinding to 4.0"},
		{made(Agreed, drawn, func(s *Shot) { s.Leg = record.Some[int64](1) }), fired + judged},
		{made(Agreed, noRewind, used(12)), fired + judged},
		{made(Agreed, noRewind, used(11)), fired + judged + ", against the poses of tick 11.0"},
		{made(Agreed, legs), fired + judged + "; Legs 0: miss on screen, not judged; 1: not predicted, hit on the server"},
	} {
		c.shot.JudgedTick = record.Some(12.0)
		var lines []string
		for _, f := range c.shot.Facts() {
			lines = append(lines, fmt.Sprint(f.Label, " ", f.Text))
		}
		if got := strings.Join(lines, "; "); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestTheTitleAndStandingOfAShot(t *testing.T) {
	numbered := func(s *Shot) { s.ID, s.Client = record.Int(7), record.Int(1) }
	plain := made(Agreed, numbered)
	full := made(Ray, numbered, detailed(AimTime), likely(recordRay), func(s *Shot) {
		s.Weapon, s.Pellet, s.Leg, s.Legs = "shotgun", record.Some[int64](4), record.Some[int64](1), make([]Leg, 2)
	})
	for want, got := range map[string]string{
		"Shot 7 of client 1":                            plain.Title(true),
		"Shot 7 of client 1 (shotgun)":                  full.Title(false),
		"Shot 7 of client 1 (shotgun, pellet 4, leg 1)": full.Title(true),
		"agreed":                          plain.Standing(),
		"may be ray, aim_time (disputed)": full.Standing(),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheAdviceForWhatAClientDoesNotPredict(t *testing.T) {
	secondLeg := func(s *Shot) { s.Leg = record.Some[int64](1) }
	for want, s := range map[string]*Shot{
		"If the client did fire it":         made(Unpredicted, unfired),
		"then predict it, and write a shot": made(Unpredicted, secondLeg),
		entryOf(Unpredicted, "").Advice:     made(Unpredicted),
		entryOf(HitTest, "").Advice:         made(HitTest, unfired, secondLeg),
	} {
		if got := s.Advice(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFindingNamesWhatIsCommonest(t *testing.T) {
	refused := func(n int, reason string) []*Shot { return copies(n, made(Rule, func(s *Shot) { s.Reason = reason })) }
	differs := func(n int, key string) []*Shot { return copies(n, made(Effect, func(s *Shot) { s.Field = key })) }
	for want, got := range map[string]string{
		`for the reason "ammo"`: findingOf(refused(1, "dead"), refused(3, "ammo"), refused(1, "reach")).Text,
		"most often in damage":  findingOf(differs(1, "armour"), differs(3, "damage")).Text,
	} {
		if !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
