package edit_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// machine is the file of a server or of one client.
type machine struct {
	session record.Session
	events  []record.Event
}

// machines returns a server's file, and then those of some clients who all play alike, each on a clock of its own.
func machines(m testmatch.Match, clients int) []machine {
	files := slices.Repeat([]machine{{session: m.Session()}}, 1+clients)
	for _, e := range m.Events() {
		if e.Type() == "tick" || e.Type() == "mesh" {
			files[0].events = append(files[0].events, e)
			continue
		}
		for n := 1; n <= clients; n++ {
			own := record.Mapping{ID: func(field string, id record.ID) record.ID {
				if field == "client" {
					return record.Int(n)
				}
				return id
			}}
			file := &files[0]
			if e.Type() != "verdict" {
				file = &files[n]
				own.Time = func(t time.Duration) time.Duration { return t + time.Duration(n)*time.Minute }
			}
			file.events = append(file.events, own.Apply(e))
		}
	}
	return files
}

func mergeMachines(files []machine) ([]byte, []edit.Alignment, error) {
	var readers []*record.Reader
	for _, f := range files {
		readers = append(readers, testmatch.Read(f.session, f.events))
	}
	var merged bytes.Buffer
	clocks, err := edit.Merge(&merged, readers)
	return merged.Bytes(), clocks, err
}

func shortMatch(seed uint64, length time.Duration) testmatch.Match {
	m := testmatch.Random(seed)
	m.Fault = testmatch.HistoryAhead
	m.Length = length
	m.Characters, m.Parts, m.TickRate, m.FrameRate, m.SnapshotEvery = 3, 0, 30, 30, 1
	return m
}

func TestNoOrderOfMergingChangesARow(t *testing.T) {
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 3))
		files := machines(shortMatch(seed, 2*time.Second), 3)
		files[0].session.InterpTicks.Set = false
		files[0].session.Range.Set = false
		for i := 1; i < len(files); i++ {
			s := &files[i].session
			s.InterpTicks = record.Opt[float64]{Value: float64(2 + rng.IntN(2)), Set: rng.IntN(3) > 0}
			s.Range.Value /= float64(1 + 9*rng.IntN(2))
			s.Units = []string{"", "m", "cm"}[rng.IntN(3)]
			*s = s.With(record.SessionDetails{Tolerance: record.Some([]float64{0.001, 1, 100}[rng.IntN(3)])})
		}
		want, _, err := mergeMachines(files)
		must(0, err)
		wantRows := rows(must(explain.Shots(open(want))))
		for range 4 {
			rng.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
			got, _, err := mergeMachines(files)
			must(0, err)
			if diff := cmp.Diff(wantRows, rows(must(explain.Shots(open(got))))); diff != "" || len(wantRows) < 30 {
				t.Fatalf("seed %d, of %d rows: %s", seed, len(wantRows), diff)
			}
			if text(open(got)) != text(open(want)) {
				t.Fatalf("seed %d: the events differ", seed)
			}
		}
	}
}

func TestClientsThatDifferDoNotDecideTheSession(t *testing.T) {
	for name, c := range map[string]struct {
		units, overruled [2]string
		tolerances       [2]float64
		want             string
	}{
		"they agree":  {units: [2]string{"m", "m"}, tolerances: [2]float64{1, 1}, want: "m"},
		"one is mute": {units: [2]string{"", "m"}, tolerances: [2]float64{1, 1}, want: "m"},
		"they differ": {units: [2]string{"cm", "m"}, tolerances: [2]float64{5, 1}, overruled: [2]string{"units, tolerance", "units"}},
	} {
		files := machines(shortMatch(1, time.Second), 2)
		for i := range 2 {
			files[1+i].session.Units = c.units[i]
			files[1+i].session = files[1+i].session.With(record.SessionDetails{Tolerance: record.Some(c.tolerances[i])})
		}
		merged, clocks, err := mergeMachines(files)
		must(0, err)
		s := open(merged).Session()
		if s.Units != c.want || s.Details().Tolerance.Value != 1 || c.overruled != [2]string{clocks[0].Overruled, clocks[1].Overruled} {
			t.Errorf("%s: got %+v and %+v", name, s, clocks)
		}
	}
}

// stepClock moves every time after a moment of the second client's clock.
func stepClock(after, by time.Duration) func(*machine) {
	return func(f *machine) {
		for i, e := range f.events {
			if e.Time() > 2*time.Minute+after {
				f.events[i] = record.Mapping{Time: func(t time.Duration) time.Duration { return t + by }}.Apply(e)
			}
		}
	}
}

func TestOneOddClientDoesNotBlockAMerge(t *testing.T) {
	m := shortMatch(1, 8*time.Second)
	m.Wrap, m.DeclareWrap, m.Delay = 0, false, 0.03
	healthy, _, err := mergeMachines(machines(m, 2))
	must(0, err)
	causes := func(file []byte) (all []string) {
		for _, s := range must(explain.Shots(open(file))) {
			all = append(all, s.Client.String()+" "+s.Number()+" "+string(s.Cause))
		}
		return all
	}
	for name, c := range map[string]struct {
		change  func(*machine)
		steps   int
		leftOut string
		damaged bool
	}{
		"healthy": {change: func(*machine) {}},
		"no snapshots": {change: func(f *machine) {
			f.events = slices.DeleteFunc(f.events, func(e record.Event) bool { return e.Type() == "snapshot" })
		}},
		"a step forward":  {change: stepClock(4*time.Second, 400*time.Millisecond), steps: 1},
		"an hour back":    {change: stepClock(4*time.Second, -time.Hour), steps: 1},
		"two steps":       {change: func(f *machine) { stepClock(6*time.Second, -time.Second)(f); stepClock(2*time.Second, time.Hour)(f) }, steps: 2},
		"crashed on load": {change: func(f *machine) { f.events = nil }, leftOut: "no events"},
		"another rate":    {change: func(f *machine) { f.session.TickRate++ }, leftOut: "tick rate", damaged: true},
	} {
		files := machines(m, 2)
		c.change(&files[2])
		merged, clocks, err := mergeMachines(files)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		r := open(merged)
		text(r)
		if a := clocks[1]; a.Steps != c.steps || !strings.Contains(a.LeftOut, c.leftOut) || c.damaged != (len(r.Warnings()) > 0) {
			t.Errorf("%s: got %+v, and the warnings %v", name, a, r.Warnings())
		}
		if diff := cmp.Diff(causes(healthy), causes(merged), cmpopts.SortSlices(strings.Compare)); c.leftOut == "" && diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestOnlyEvidenceMakesAFileFromAnotherMatch(t *testing.T) {
	for want, change := range map[string]func(*machine){
		"is not from the same match": func(f *machine) { f.session.Match = record.Text("other") },
		"cannot be put on the clock": func(f *machine) { f.session.Match, f.session.TickRate = record.ID{}, 7 },
	} {
		files := machines(shortMatch(1, time.Second), 2)
		change(&files[2])
		if _, _, err := mergeMachines(files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
