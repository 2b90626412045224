package edit_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// forms are the ways to pass an incident on. A report holds a clip of one of the last two.
var forms = []struct {
	name     string
	scrubber func() *edit.Scrubber
}{
	{"clip", func() *edit.Scrubber { return nil }},
	{"scrubbed", func() *edit.Scrubber { return new(edit.Scrubber) }},
	{"anonymized", func() *edit.Scrubber { return &edit.Scrubber{Anonymize: true} }},
}

func incidentsOf(r *record.Reader) (all []*incident.Incident) {
	must(0, r.Seek(math.MinInt64))
	must(0, explain.EachIncident(r, func(in *incident.Incident) { all = append(all, in) }, explain.Kinds()...))
	return all
}

// diagnosis is the columns of a row that do not say which incident it is, and hold no name.
func diagnosis(in *incident.Incident) string {
	text := fmt.Sprint(in.Kind.Name, " ", in.Starred(), " ", in.Proof)
	if s, ok := in.Facts.(*explain.Shot); ok {
		text += fmt.Sprint(" verdict ", s.Verdict, " disputed ", s.Disputed, " on screen ", s.OnScreen)
	}
	return text
}

func identity(in *incident.Incident) string {
	if s, ok := in.Facts.(*explain.Shot); ok && s.Pellet.Set {
		return fmt.Sprint("at ", in.T, ", pellet ", s.Pellet.Value)
	}
	return fmt.Sprint("at ", in.T)
}

// wantSameStory passes an incident on in one of the forms, and returns the clip. A refusal is a failure too.
func wantSameStory(t *testing.T, r *record.Reader, in *incident.Incident, form int) *record.Reader {
	t.Helper()
	var file bytes.Buffer
	if err := edit.ClipIncident(&file, r, in, edit.ClipOptions{Scrubber: forms[form].scrubber()}); err != nil {
		t.Fatalf("%s: %v", forms[form].name, err)
	}
	clipped := open(file.Bytes())
	var got []string
	for _, listed := range incidentsOf(clipped) {
		if identity(listed) == identity(in) {
			got = append(got, diagnosis(listed))
		}
	}
	if !slices.Contains(got, diagnosis(in)) {
		t.Fatalf("%s, %s: the recording has %q, and the clip %q", forms[form].name, identity(in), diagnosis(in), got)
	}
	must(0, clipped.Seek(math.MinInt64))
	return clipped
}

// oneOfEach picks at random an incident of each diagnosis, in a random order.
func oneOfEach(rng *rand.Rand, all []*incident.Incident) []*incident.Incident {
	rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(in *incident.Incident) bool {
		was := seen[in.Starred()]
		seen[in.Starred()] = true
		return was
	})
}

// wantSameStories tries a few of a recording's diagnoses. The forms take turns.
func wantSameStories(t *testing.T, r *record.Reader, seed uint64) {
	t.Helper()
	const most = 2
	rng := rand.New(rand.NewPCG(seed, 3))
	picked, form := oneOfEach(rng, incidentsOf(r)), rng.IntN(len(forms))
	for i, in := range picked[:min(most, len(picked))] {
		wantSameStory(t, r, in, (form+i)%len(forms))
	}
}

func TestNoClipOfARandomMatchChangesARow(t *testing.T) {
	faults := []testmatch.Fault{
		testmatch.Healthy, testmatch.TrailingView, testmatch.CoarseSnapshots, testmatch.ViewAnimation, testmatch.NewestTickClaimed,
		testmatch.RewindShort, testmatch.RailNotRewound, testmatch.HalfRewound, testmatch.ShortHistory, testmatch.ShortHistoryHidden,
		testmatch.HistoryAhead, testmatch.AnimationNow, testmatch.SmallParts, testmatch.OtherSpread, testmatch.ShooterElsewhere,
		testmatch.TightBounds, testmatch.LostShots,
	}
	for seed, fault := range faults {
		t.Run(fmt.Sprint(seed, " ", fault), func(t *testing.T) {
			m := testmatch.Random(uint64(seed))
			m.Fault, m.Length, m.Characters, m.FrameRate, m.ShotRate = fault, 5*time.Second, 3, 30, 5
			wantSameStories(t, testmatch.Read(m.Session(), m.Events()), m.Seed)
		})
	}
}

func TestNoClipOfAProjectileChangesARow(t *testing.T) {
	for seed, server := range []testmatch.Ballistics{{}, {Gravity: 0.002}, {Blast: 1}, {Later: 5}, {PointsOnly: true}, {Lean: 0.4}, {Silent: true}} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := testmatch.Range{Seed: uint64(seed), Shots: 16, Targets: 2, Scale: 1, Delay: 6, Flight: 30, Lifetime: 60, Server: server}
			wantSameStories(t, testmatch.Read(m.Session(), m.Events()), m.Seed)
		})
	}
}

func TestNoClipOfACorrectionChangesARow(t *testing.T) {
	mishaps := []testmatch.Mishap{
		testmatch.Lost, testmatch.Repeated, testmatch.CoarseYaw, testmatch.Slippery, testmatch.BadReplay, testmatch.Knockback, testmatch.Respawn, testmatch.Bump,
	}
	for seed, mishap := range mishaps {
		t.Run(string(mishap), func(t *testing.T) {
			w := testmatch.Walk{Mishap: mishap, Inputs: 400, Scale: 1, Delay: 2 + seed%4, Wrap: 256 * (seed % 2)}
			wantSameStories(t, testmatch.Read(w.Session(), w.Events()), uint64(seed))
		})
	}
}

func TestNoClipOfARealGameChangesARow(t *testing.T) {
	for seed, path := range must(filepath.Glob("../testdata/games/*.jsonl.gz")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			wantSameStories(t, open(must(os.ReadFile(path))), uint64(seed))
		})
	}
}
