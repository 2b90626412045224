package rollback_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

const ticks = 360

func analyze(session record.Session, events []record.Event) *explain.Analyzer {
	a := explain.NewAnalyzer(session, func(explain.FrameStats) {})
	for _, e := range events {
		a.Add(e)
	}
	return a
}

// rows words each desync as "tick field cause proof client".
func rows(events []record.Event) (all []string) {
	for _, d := range analyze(testmatch.MeleeSession, events).Desyncs() {
		all = append(all, strings.Join(strings.Fields(fmt.Sprint(d.Tick, " ", d.Field, " ", d.Incident().Standing(), " ", d.Proof, " ", d.Client)), " "))
	}
	return all
}

func expect(t *testing.T, events []record.Event, want ...string) {
	t.Helper()
	if got := rows(events); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func melee(fault string) []record.Event {
	return testmatch.Melee{Peers: 2, Ticks: ticks, Fault: fault}.Events()
}

// rewrite passes the Extra of each event of one peer, or of all for "", through a function. It drops an event for which that gives "".
func rewrite(events []record.Event, peer string, change func(kind string, tick int64, extra string) string) (changed []record.Event) {
	for _, event := range events {
		if peer != "" && testmatch.PeerOf(event) != peer {
			changed = append(changed, event)
			continue
		}
		switch e := event.(type) {
		case record.Frame:
			if e.Extra = record.Extra(change("frame", int64(e.RenderTick), string(e.Extra))); e.Extra != "" {
				changed = append(changed, e)
			}
		case record.Custom:
			load, _ := e.Load()
			step, _ := e.Step()
			if e.Extra = record.Extra(change(e.Name, load.Tick+step.Tick, string(e.Extra))); e.Extra != "" {
				changed = append(changed, e)
			}
		}
	}
	return changed
}

// replace is rewrite for a piece of text, from some tick on.
func replace(events []record.Event, peer string, from int64, old, with string) []record.Event {
	return rewrite(events, peer, func(_ string, tick int64, extra string) string {
		if tick < from {
			return extra
		}
		return strings.Replace(extra, old, with, 1)
	})
}

func TestEachCauseBesideItsHealthyTwin(t *testing.T) {
	for _, c := range []struct {
		game testmatch.Melee
		want string
	}{
		{testmatch.Melee{Peers: 2, Fault: "start"}, "0 reach start shown"},
		{testmatch.Melee{Peers: 3, Fault: "start", SyncTest: true}, "0 reach start shown p3"},
		{testmatch.Melee{Peers: 2, Fault: "inputs"}, "150 bodies.0.pos.0 inputs shown"},
		{testmatch.Melee{Peers: 2, Fault: "unrepeatable", SyncTest: true}, "150 bodies.0.hp unrepeatable shown p2"},
		{testmatch.Melee{Peers: 2, Fault: "unrepeatable"}, "150 bodies.0.hp peers shown"},
		{testmatch.Melee{Peers: 8, Fault: "peers"}, "150 bodies.0.hp peers shown p8"},
		{testmatch.Melee{Peers: 2, Fault: "peers", SyncTest: true, Props: 18}, "150 bodies.0.hp peers shown"},
		{testmatch.Melee{Peers: 2, Fault: "rounding"}, "150 bodies.0.pos.0 peers/rounding shown"},
	} {
		t.Run(c.want, func(t *testing.T) {
			c.game.Ticks = 200
			expect(t, c.game.Events(), c.want)
			d := analyze(testmatch.MeleeSession, c.game.Events()).Desyncs()[0]
			if advises := strings.Contains(d.Explanation, "A sync test"); advises != (d.Cause == "peers" && !c.game.SyncTest) {
				t.Errorf("got %s", d.Explanation)
			}
			c.game.Fault = ""
			expect(t, c.game.Events())
		})
	}
}

func TestAnUnsavedFieldIsTracedToItsLoad(t *testing.T) {
	events := melee("unsaved")
	a := analyze(testmatch.MeleeSession, events)
	d := a.Desyncs()[0]
	last := map[string]record.Extra{} // each peer's result for the tick before
	for _, e := range events {
		if custom, ok := e.(record.Custom); ok {
			if step, ok := custom.Step(); ok && step.Tick == d.Tick-1 {
				last[step.Client.String()] = step.State
			}
		}
	}
	if last["p1"] != last["p2"] || d.Sides[0].State == d.Sides[1].State {
		t.Errorf("they do not part at tick %d", d.Tick)
	}
	want := fmt.Sprintf("On peer p2, loading tick %d did not bring it back", d.Tick-1)
	if d.Field != "bodies.0.cooldown" || d.Proof != incident.Shown || !strings.Contains(d.Explanation, want) || !strings.Contains(d.Explanation, "stayed") {
		t.Errorf("got %s", d.Account())
	}
	if found := a.Stats().Findings; len(found) != 1 || found[0].Kind != "desync" || found[0].Detail != "unsaved" || found[0].Field != d.Field {
		t.Errorf("got %+v", found)
	}
}

func TestOnePeerAloneGivesWhatItCan(t *testing.T) {
	alone := func(fault string) []record.Event {
		return testmatch.OfPeer(testmatch.Melee{Peers: 2, Ticks: ticks, Fault: fault, SyncTest: true}.Events(), "p2", 0)
	}
	expect(t, alone("unrepeatable"), "150 bodies.0.hp unrepeatable shown p2")
	if got := rows(alone("unsaved")); len(got) != 1 || !strings.HasSuffix(got[0], "bodies.0.cooldown unsaved shown p2") {
		t.Errorf("got %q", got)
	}
	for _, fault := range []string{"", "start", "inputs", "peers"} {
		expect(t, alone(fault))
	}
}

func TestTheFirstFieldIsTheFirstInWhichAnyTwoDiffer(t *testing.T) {
	events := testmatch.Melee{Peers: 3, Ticks: 200}.Events()
	events = replace(replace(events, "p2", 100, `"team":1`, `"team":2`), "p3", 100, `"hp":1000`, `"hp":9`)
	if d := analyze(testmatch.MeleeSession, events).Desyncs()[0]; !slices.Equal(d.Fields, []string{"bodies.0.hp", "bodies.1.team"}) || !d.Client.IsZero() {
		t.Errorf("got %s", d.Account())
	}
}

func TestTheSpreadIsFollowedUntilThePeersAgree(t *testing.T) {
	events := rewrite(melee(""), "p2", func(_ string, tick int64, extra string) string {
		if tick >= 100 && tick < 105 {
			extra = strings.Replace(extra, `"reach":60`, `"reach":61`, 1)
		}
		if tick >= 103 && tick < 105 || tick >= 200 {
			extra = strings.Replace(extra, `"team":1`, `"team":2`, 1)
		}
		return extra
	})
	expect(t, events, "100 reach peers shown", "200 bodies.1.team peers shown")
	d := analyze(testmatch.MeleeSession, events).Desyncs()[0]
	if got := fmt.Sprint(d.Spread, d.Healed.Value); got != "[{100 1 [reach]} {101 1 []} {102 1 []} {103 2 [bodies.1.team]} {104 2 []}] 105" {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsNoDesyncGetsAClearAnswer(t *testing.T) {
	healthy := melee("")
	endsEarly := slices.DeleteFunc(slices.Clone(healthy), func(e record.Event) bool { // on a wrong guess
		return testmatch.PeerOf(e) == "p2" && e.Time() > 207*time.Second/60
	})
	scratch := rewrite(healthy, "", func(kind string, _ int64, extra string) string {
		return strings.Replace(extra, `"reach"`, fmt.Sprintf(`"scratch":%d,"reach"`, len(kind+"x")*strings.Count(kind, "load")), 1)
	})
	for name, c := range map[string]struct {
		events []record.Event
		scope  string
	}{
		"healthy":         {healthy, "at 355 of 360 ticks."},
		"ends early":      {endsEarly, "at 202 of 360 ticks."},
		"never confirms":  {replace(melee("peers"), "p2", 0, "confirmed", "other"), `No frame of peer p2 has "confirmed"`},
		"no state":        {replace(healthy, "p2", 0, `"state"`, `"other"`), `lack the object "state"`},
		"one field more":  {replace(healthy, "p2", -1, `"hp"`, `"debug":{"a":1},"hp"`), "They do not all write bodies.*.debug"},
		"another type":    {replace(healthy, "p2", -1, `"grounded":true`, `"grounded":1`), "They do not all write bodies.*.grounded"},
		"nothing shared":  {replace(replace(healthy, "p2", -1, `"reach"`, `"Reach"`), "p2", -1, `"bodies"`, `"Bodies"`), "no field of"},
		"another hash":    {replace(replace(healthy, "p1", 0, `"inputs"`, `"hash":1,"inputs"`), "p2", 0, `"inputs"`, `"hash":2,"inputs"`), "hashes differ"},
		"a scratch field": {scratch, "a load lost scratch"},
		"an unused input": {replace(healthy, "p2", 0, `"inputs":{`, `"inputs":{"camera":3,`), "at 355 of 360 ticks."},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, c.events)
			scope := analyze(testmatch.MeleeSession, c.events).Scope(explain.DesyncKind).Value
			if !strings.Contains(scope.Text, c.scope) || scope.Doubt == strings.HasPrefix(c.scope, "at ") {
				t.Errorf("got %+v", scope)
			}
		})
	}
}

func TestAHarmlessDifferenceIsNotBlamed(t *testing.T) {
	const at = 144 // a rollback starts here, so the step follows a load
	faulty := testmatch.Melee{Peers: 2, Ticks: ticks, Fault: "peers", At: at}.Events()
	expect(t, replace(faulty, "p2", 0, `"inputs":{`, `"inputs":{"camera":3,`), "144 bodies.0.hp inputs likely")
	if got := rows(replace(melee("unsaved"), "p2", 0, `"inputs":{`, `"inputs":{"camera":3,`)); got[0] != rows(melee("unsaved"))[0] {
		t.Errorf("got %q", got)
	}
	expect(t, rewrite(faulty, "", func(kind string, _ int64, extra string) string {
		return strings.Replace(extra, `"reach"`, fmt.Sprintf(`"scratch":%v,"reach"`, kind == "load"), 1)
	}), "144 bodies.0.hp peers likely")
	expect(t, replace(faulty, "p2", -1, `"hp"`, `"debug":1,"hp"`), "144 bodies.0.hp peers likely")
}

func TestAKeyThatTurnsUpLaterDiffersOnlyWithinOneBuild(t *testing.T) {
	events := replace(melee(""), "p2", 100, `"hp"`, `"poisoned":true,"hp"`)
	expect(t, events, "100 bodies.0.poisoned peers shown")
	builds := testmatch.MeleeSession.With(record.SessionDetails{PeerBuilds: `{"p1":"1.0","p2":"1.1"}`})
	if got := analyze(builds, events).Desyncs(); got != nil {
		t.Errorf("got %s", got[0].Explanation)
	}
	if got := analyze(builds, melee("peers")).Desyncs()[0].Explanation; !strings.Contains(got, `different builds, "1.0" and "1.1"`) {
		t.Errorf("got %s", got)
	}
}

func TestLostEventsMakeNoDesync(t *testing.T) {
	healthy := melee("")
	for i := 400; i < 480; i++ {
		gap := record.Gap{T: healthy[i].Time(), End: healthy[i+12].Time()}
		expect(t, slices.Concat(healthy[:i], []record.Event{gap}, healthy[i+12:]))
	}
	late := slices.DeleteFunc(melee("peers"), func(e record.Event) bool { return e.Time() < 3*time.Second+laterFor(e) })
	if got := rows(late); len(got) != 1 || !strings.HasSuffix(got[0], "bodies.0.hp earlier") {
		t.Errorf("got %q", got)
	}
}

// laterFor makes the peers' recordings begin at different ticks.
func laterFor(e record.Event) time.Duration {
	if testmatch.PeerOf(e) == "p2" {
		return time.Second / 3
	}
	return 0
}

func TestEachRoundIsComparedByItself(t *testing.T) {
	for _, length := range []int{40, 200} {
		first := testmatch.Melee{Peers: 2, Ticks: length, Props: 1}.Events()
		later := record.Mapping{Time: func(t time.Duration) time.Duration { return t + time.Minute }}
		for _, e := range (testmatch.Melee{Peers: 2, Ticks: 100, Fault: "peers", At: 20}).Events() {
			first = append(first, later.Apply(e))
		}
		expect(t, first, "20 bodies.0.hp peers shown")
	}
}

func TestAskingEarlyChangesNothing(t *testing.T) {
	events := melee("unsaved")
	a := explain.NewAnalyzer(testmatch.MeleeSession, nil)
	for i, e := range events {
		if a.Add(e); i%97 == 0 {
			a.Desyncs()
			a.Rollbacks()
			a.Scope(explain.DesyncKind)
		}
	}
	once := analyze(testmatch.MeleeSession, events)
	if !reflect.DeepEqual(a.Desyncs(), once.Desyncs()) || !reflect.DeepEqual(a.Rollbacks(), once.Rollbacks()) {
		t.Error("the incidents differ")
	}
}

func TestMemoryDoesNotGrowWithTheMatch(t *testing.T) {
	held := func(length int) uint64 {
		a := explain.NewAnalyzerOf(testmatch.MeleeSession, explain.DesyncKind, explain.RollbackKind)
		a.StreamIncidents(nil)
		testmatch.Melee{Peers: 2, Ticks: length, Props: 4, Fault: "unsaved"}.Play(a.Add)
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		runtime.KeepAlive(a)
		return memory.HeapAlloc
	}
	if short, long := held(1000), held(5000); long > short+1<<20 {
		t.Errorf("%d bytes, and %d at five times the length", short, long)
	}
}
