package explain_test

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func TestAFootstepIsTheGamesOwnEvent(t *testing.T) {
	for extra, want := range map[record.Extra]bool{
		`{"tick":3,"foot":"left"}`: true, `{"level":"yard"}`: true, `{"tick":3,"state":"running"}`: true, `{"tick":3,"inputs":{},"state":{}}`: false,
	} {
		for _, name := range []string{"step", "load"} {
			if _, got := explain.OwnEvent(record.Custom{Name: name, Client: record.Int(1), Extra: extra}); got != want {
				t.Errorf("%s %s: got %v", name, extra, got)
			}
		}
	}
}
