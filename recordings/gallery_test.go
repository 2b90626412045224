package recordings

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/recordtest"
	"github.com/hindsight/hindsight/sim/simtest"
)

// otherGames cannot be re-simulated here. The duel is re-judged by its own game.
var otherGames = []string{"duel-3d.hsr", "openarena-short-history.hsr", "yard.hsr"}

func TestGallery(t *testing.T) {
	described, err := os.ReadFile("README.md")
	files, _ := filepath.Glob("*.hsr")
	if err != nil || len(files) == 0 {
		t.Fatal("no gallery: ", err)
	}
	for _, name := range files {
		if strings.HasPrefix(name, "play-") || strings.HasPrefix(name, "demo") { // someone's own, which git ignores
			continue
		}
		t.Run(name, func(t *testing.T) {
			if !strings.Contains(string(described), "`"+name+"`") {
				t.Error("README.md does not describe it")
			}
			if name == "desync.hsr" { // it has no shots, and a test of its own
				return
			}
			if r := recordtest.Open(t, name).Golden(); !slices.Contains(otherGames, name) {
				simtest.Same(t, r)
			}
		})
	}
}

func TestGalleryShowsWhatItSays(t *testing.T) {
	today := func(name string) *recordtest.Recording { return simtest.Replayed(t, recordtest.Open(t, name)) }
	if s := today("hit-thanks-to-rewind.hsr").NoDisputes().Verdict(1, 1, record.Hit).Shot(1, 1); s.WithoutRewind != record.Miss {
		t.Errorf("without rewind it is a %s", s.WithoutRewind)
	}
	if s := today("near-miss.hsr").Verdict(1, 1, record.Miss).Verdict(1, 2, record.Miss).Shot(1, 1); s.Tested.Margin > 3 {
		t.Errorf("it misses by %v", s.Tested.Margin)
	}
	today("too-old.hsr").Cause(1, 1, explain.TooOld).SameVerdicts()
	today("drained-buffer.hsr").NoDisputes()
	if all := today("stutter.hsr").Incidents(explain.GlitchKind); len(all) < 4 || slices.ContainsFunc(all, func(in *incident.Incident) bool { return in.Cause != "blend" }) {
		t.Errorf("the %d glitches are too few, or not all of the blend", len(all))
	}
	today("rocket.hsr").Verdict(1, 8, record.Miss).Cause(1, 8, explain.CatchUp)
}

func TestGalleryHasADesync(t *testing.T) {
	all := recordtest.Open(t, "desync.hsr").Incidents(explain.DesyncKind)
	if len(all) != 1 {
		t.Fatalf("it has %d desyncs", len(all))
	}
	if in := all[0]; in.Number != "83" || in.Cause != "unsaved" || !strings.Contains(in.Explanation, "carts.green.dashRest") {
		t.Errorf("the desync at tick %s is %s: %s", in.Number, in.Cause, in.Explanation)
	}
}

func TestGalleryHasARubberBand(t *testing.T) {
	r, err := record.Open("rubber-band.hsr")
	if err != nil {
		t.Fatal(err)
	}
	stats, err := explain.Summarize(r)
	if err = errors.Join(err, r.Close()); err != nil || len(stats.Findings) != 2 {
		t.Fatalf("got %+v, %v", stats, err)
	}
	for _, f := range stats.Findings {
		if f.Kind != string(explain.Movement) || f.Correction.Field != "drag" {
			t.Errorf("client %v has the finding %s: %s", f.Client, f.Kind, f.Text)
		}
	}
}

// TestPlantedBugsAreCaught builds the gallery's test with one line of the game changed, and expects it to fail.
func TestPlantedBugsAreCaught(t *testing.T) {
	for name, bug := range map[string]struct{ file, sound, planted, field string }{
		"an off-by-one rewind": {"sim/internal/netcode/judge.go", "s.History.at(tick)", "s.History.at(tick + 1)", "in the verdict, field"},
		"aliased history":      {"sim/internal/netcode/history.go", "(*h)[0].Objects[:0]", "(*h)[len(*h)-1].Objects[:0]", "in the verdict, field"},
		"an unclamped ray":     {"record/geom/ray.go", "clamp(p.Sub(r.Origin).Dot(r.Dir), 0, r.Range)", "p.Sub(r.Origin).Dot(r.Dir)", "field verdict"},
	} {
		t.Run(name, func(t *testing.T) {
			path, _ := filepath.Abs("../" + bug.file)
			source, err := os.ReadFile(path)
			if err != nil || strings.Count(string(source), bug.sound) != 1 {
				t.Fatalf("%s must have %q exactly once: %v", bug.file, bug.sound, err)
			}
			changed, overlay := filepath.Join(t.TempDir(), "changed.go"), filepath.Join(t.TempDir(), "overlay.json")
			mapping, _ := json.Marshal(map[string]any{"Replace": map[string]string{path: changed}})
			if os.WriteFile(changed, []byte(strings.Replace(string(source), bug.sound, bug.planted, 1)), 0o600) != nil || os.WriteFile(overlay, mapping, 0o600) != nil {
				t.Fatal("cannot write the overlay")
			}
			out, err := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-overlay", overlay, "-run", "^TestGallery$").CombinedOutput()
			if err == nil || !strings.Contains(string(out), "the simulation diverges") || !strings.Contains(string(out), bug.field) {
				t.Errorf("the gallery did not catch it (%v):\n%s", err, out)
			}
		})
	}
}
