package recordtest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

func TestAssertionsOnDesyncs(t *testing.T) {
	healthy, faulty := testmatch.Melee{Peers: 2, Ticks: 200}.Events(), testmatch.Melee{Peers: 2, Ticks: 200, Fault: "peers"}.Events()
	unconfirmed := slices.DeleteFunc(slices.Clone(faulty), func(e record.Event) bool { return e.Type() == "frame" })
	none := func(r *Recording) { r.NoDesyncs() }
	for name, c := range map[string]struct {
		events []record.Event
		assert func(*Recording)
		want   string
	}{
		"healthy":         {healthy, none, ""},
		"one peer":        {testmatch.OfPeer(healthy, "p1", 0), none, ""},
		"a desync":        {faulty, none, "desync 150: the cause is peers"},
		"never confirmed": {unconfirmed, none, "could check too little"},
		"no steps":        {nil, none, "nothing to check"},
		"the cause":       {faulty, func(r *Recording) { r.DesyncCause(150, explain.Peers) }, ""},
		"another cause":   {faulty, func(r *Recording) { r.DesyncCause(150, explain.Unsaved) }, "the cause is peers, want unsaved"},
		"another tick":    {faulty, func(r *Recording) { r.DesyncCause(151, explain.Peers) }, "no desync starts at tick 151"},
	} {
		trace := record.AppendJSON(nil, testmatch.MeleeSession)
		for _, e := range c.events {
			trace = record.AppendJSON(append(trace, '\n'), e)
		}
		path := filepath.Join(t.TempDir(), "peers.jsonl")
		if err := os.WriteFile(path, append(trace, '\n'), 0o600); err != nil {
			t.Fatal(err)
		}
		s := &spy{TB: t}
		c.assert(Open(s, path))
		if !strings.Contains(s.said, c.want) || (s.said == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, s.said, c.want)
		}
	}
}
