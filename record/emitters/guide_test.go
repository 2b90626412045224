package emitters

import (
	"bytes"
	"os"
	"strings"
	"testing"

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
