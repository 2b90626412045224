package emitters

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func TestTheGuidesPlantedBugIsFound(t *testing.T) {
	r, err := record.NewReader(bytes.NewReader(output(t, command(t, "python3", "../../docs/examples/ducks.py"))), "ducks")
	if err != nil {
		t.Fatal(err)
	}
	stats, err := explain.Summarize(r)
	if err != nil || len(stats.Findings) != 1 || stats.Total.Disputes[explain.History] == 0 {
		t.Fatalf("%v: findings %v, disputes %v", err, stats.Findings, stats.Total.Disputes)
	}
	guide, err := os.ReadFile("../../docs/guides/your-game.md")
	if text := stats.Findings[0].Text; !strings.Contains(text, "1.0 ticks (17 ms) behind") || !bytes.Contains(guide, []byte(text)) {
		t.Errorf("the finding is %q, which the guide must quote (%v)", text, err)
	}
}

// playRange runs the Godot example as its guide says, and returns the shots.
func playRange(t *testing.T, env ...string) []*explain.Shot {
	t.Helper()
	project := t.TempDir()
	source, err := Files.ReadFile("hindsight.gd")
	err = errors.Join(err, os.CopyFS(project, os.DirFS("../../docs/examples/godot")), os.WriteFile(filepath.Join(project, "hindsight.gd"), source, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	cmd := command(t, "godot3-server", "--path", project, "--fixed-fps", "60")
	cmd.Env = append(cmd.Env, env...)
	_, trace, _ := strings.Cut(string(output(t, cmd)), "Wrote ")
	shots, err := explain.Shots(open(t, strings.TrimSpace(trace)))
	if err != nil {
		t.Fatal(err)
	}
	return shots
}

func TestTheGodotExampleIsBlamedOnlyWhenItDoesNotRewind(t *testing.T) {
	t.Parallel()
	healthy, parts, faulty := map[explain.Cause]int{}, map[string]int{}, map[explain.Cause]int{}
	for _, shot := range playRange(t) {
		healthy[shot.Cause]++
		parts[shot.Part()]++
	}
	if diff := cmp.Diff(map[explain.Cause]int{explain.Agreed: 29}, healthy); diff != "" || len(parts) != 3 {
		t.Errorf("want hits on both parts and misses in cover, got %v\n%s", parts, diff)
	}
	for _, shot := range playRange(t, "NO_REWIND=1") {
		faulty[shot.Cause]++
	}
	if faulty[explain.RewindTime] < 15 {
		t.Errorf("without a rewind, the causes are %v", faulty)
	}
}
