package sim

import (
	"bytes"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// bugMatch is long enough for each of four players to fire a few of each weapon.
const bugMatch = 25 * time.Second

func playWith(s Settings, length time.Duration) *tape {
	g := must(New(s))
	tape := recordGame(g)
	play(g, length)
	return tape
}

// diagnose has a bot play, and analyses the events as they come.
func diagnose(s Settings, length time.Duration) *explain.Analyzer {
	g := must(New(s))
	analyzer := explain.NewAnalyzer(g.Session(), func(explain.FrameStats) {})
	g.Record(analyzer.Add)
	play(g, length)
	return analyzer
}

func TestEachBugIsNamedAndItsTwinIsNot(t *testing.T) {
	for _, mode := range []string{Range, Arena} {
		twin := sync.OnceValue(func() []explain.Finding { return diagnose(Defaults(mode), bugMatch).Stats().Findings })
		for _, bug := range Bugs() {
			if bug.ArenaOnly && mode == Range || bug.Name == "unpredicted" { // which disputes nothing
				continue
			}
			t.Run(mode+"/"+bug.Name, func(t *testing.T) {
				t.Parallel()
				s := Defaults(mode)
				s.Bug = bug.Name
				found := diagnose(s, bugMatch).Stats().Findings
				if len(found) == 0 {
					t.Fatal("there is no finding")
				}
				if f := found[0]; f.Kind != bug.Name && string(f.Detail) != bug.Name {
					t.Errorf("the first finding is %s: %s", f.Kind, f.Text)
				}
				for _, f := range twin() {
					t.Errorf("without the bug there is the finding %s: %s", f.Kind, f.Text)
				}
			})
		}
	}
}

func TestOnlyAnUnpredictedRocketIsCalledSo(t *testing.T) {
	for _, bug := range []string{"", "unpredicted"} {
		s := Defaults(Arena)
		s.Bug = bug
		shots := diagnose(s, 10*time.Second).Shots()
		if called := slices.ContainsFunc(shots, func(s *explain.Shot) bool { return s.Cause == explain.Unpredicted }); called != (bug != "") {
			t.Errorf("with the bug %q, a rocket is unpredicted: %v", bug, called)
		}
	}
}

func TestABugIsOnlyInTheCheckpointsAndResimulates(t *testing.T) {
	for _, bug := range Bugs() {
		s := Defaults(Arena)
		s.Bots, s.Bug = 1, bug.Name
		tape := playWith(s, 5500*time.Millisecond)
		checkReplays(t, tape.open())

		s.plantBug() // a rewind limit is a setting like any other
		s.Bug = ""
		got, want := record.AppendJSON(nil, tape.open().Session()), record.AppendJSON(nil, must(New(s)).Session())
		if !bytes.Equal(got, want) {
			t.Errorf("%s changes the session to %s", bug.Name, got)
		}
	}
}

func TestAClientHasItsServersBug(t *testing.T) {
	corrections := func(serverBug, clientBug string) (count int) {
		s := Defaults(Arena)
		s.Bug = serverBug
		n := newNetwork(s)
		s.Bug = clientBug
		c := n.join(s)
		n.run(3 * time.Second)
		checkReplays(t, c.tape.open())
		for e := range c.tape.open().Events() {
			if e.Type() == "correction" {
				count++
			}
		}
		return count
	}
	if told, own := corrections("reconcile", ""), corrections("", "reconcile"); told < 10 || own > 0 {
		t.Errorf("%d corrections with the server's bug, and %d with the client's own", told, own)
	}
}

func TestABadNetworkIsNotBlamedOnTheCode(t *testing.T) {
	const ms = time.Millisecond
	for name, network := range map[string]Faults{
		"jitter":     {Latency: 60 * ms, Jitter: 30 * ms},
		"loss":       {Latency: 50 * ms, Loss: 0.15, Burst: 3},
		"everything": {Latency: 70 * ms, Jitter: 25 * ms, Loss: 0.1, Burst: 2, Duplicate: 0.1, Reorder: 0.05},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := Defaults(Arena)
			s.Network = network
			for _, f := range diagnose(s, 40*time.Second).Stats().Findings {
				if f.Kind != "buffer" && f.Kind != string(explain.TooOld) {
					t.Errorf("%s: %s", f.Kind, f.Text)
				}
			}
		})
	}
}

func TestAPlantedGlitchKeepsItsCause(t *testing.T) {
	t.Parallel()
	for bug, jitter := range map[string]time.Duration{"clock": 30 * time.Millisecond, "not_sent": 0} {
		s := Defaults(Arena)
		s.Seed, s.Bots, s.Bug, s.Network = 4, 3, bug, Faults{Latency: 40 * time.Millisecond, Jitter: jitter}
		all := diagnose(s, 8*time.Second).Glitches()
		for _, g := range all {
			if string(g.Cause) != bug {
				t.Error(bug, g.Account())
			}
		}
		if len(all) < 5 {
			t.Errorf("%s: %d glitches", bug, len(all))
		}
	}
}

func TestTheGlitchesOfABadNetworkAreAllTheNetworks(t *testing.T) {
	t.Parallel()
	for seed, latency := range []time.Duration{50 * time.Millisecond, 90 * time.Millisecond} {
		s := Defaults(Arena)
		s.Seed, s.Bots, s.Network = uint64(seed), 5, Faults{Latency: latency, Jitter: 30 * time.Millisecond, Loss: 0.1}
		a := diagnose(s, 20*time.Second)
		for _, g := range a.Glitches() {
			if explain.Cause(g.Cause) != explain.Network || g.Fault {
				t.Error(g.Account())
			}
		}
		total := a.Stats().Total
		lost := float64(total.Snapshots.Lost) / float64(total.Snapshots.Lost+total.Snapshots.Received)
		if len(a.Glitches()) < 5 || total.Smoothness.Network != 1 || lost < 0.08 || lost > 0.12 {
			t.Errorf("%d glitches, %+v and %+v", len(a.Glitches()), total.Smoothness, total.Snapshots)
		}
	}
	if all := diagnose(Defaults(Arena), 20*time.Second).Glitches(); len(all) > 0 {
		t.Error(all[0].Account())
	}
}
