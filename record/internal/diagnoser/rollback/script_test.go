package rollback_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// script makes events of lines such as "a step 3 x=5 i=1 guess", in which x is the state and i the input of player b.
// The others are "a load 2 x=4", "a resync 2 x=4", and "a frame 3", which confirms that tick.
func script(t *testing.T, text string) (events []record.Event) {
	t.Helper()
	for n, line := range strings.Split(text, ";") {
		var peer, verb string
		var tick, x, input int64
		if count, _ := fmt.Sscanf(strings.TrimSpace(line), "%s %s %d x=%d i=%d", &peer, &verb, &tick, &x, &input); count < 3 {
			t.Fatalf("cannot read %q", line)
		}
		at, id, state := time.Duration(n)*time.Millisecond, record.Text(peer), record.Extra(fmt.Sprintf(`{"x":%d}`, x))
		switch verb {
		case "step":
			step := record.Step{T: at, Client: id, Tick: tick, State: state, Inputs: record.Extra(fmt.Sprintf(`{"b":%d}`, input))}
			if strings.Contains(line, "guess") {
				step.Predicted = record.ListOf(record.Text("b"))
			}
			events = append(events, step.Event())
		case "frame":
			events = append(events, record.Frame{T: at, Client: id}.WithConfirmed(tick))
		default:
			events = append(events, record.Load{T: at, Client: id, Tick: tick, State: state, Resync: verb == "resync"}.Event())
		}
	}
	return events
}

func TestScriptedMatches(t *testing.T) {
	const (
		begin = "a step 0 x=0; b step 0 x=0; a frame 0; b frame 0; "
		end   = "; a frame 9; b frame 9; a frame 9; b frame 9"
	)
	for name, c := range map[string]struct{ script, want, says string }{
		"a right guess is final": {
			begin + "a step 1 x=1 i=0 guess; b step 1 x=2" + end, "1 x peers shown", "it is 1 on peer a and 2 on peer b",
		},
		"a guess that the last frame confirmed may yet be mended": {
			begin + "a step 1 x=1 i=0 guess; b step 1 x=2 i=1; a frame 1; b frame 1", "", "",
		},
		"a step that no frame follows is not final": {
			begin + "a step 1 x=1; b step 1 x=1; a frame 1; b frame 1; a load 0 x=0; a step 1 x=5 i=3", "", "",
		},
		"a tick that was loaded away is not final": {
			begin + "a step 1 x=1 i=0; b step 1 x=2 i=1; a resync 0 x=0" + end, "", "",
		},
		"a guess that is never corrected": {
			begin + "a step 1 x=1 i=0 guess; b step 1 x=2 i=1" + end, "1 x inputs shown a", "never corrected",
		},
		"a right guess is not blamed for an input that was garbled": {
			begin + "c step 0 x=0; a step 1 x=1 i=0 guess; b step 1 x=1 i=0; c step 1 x=2 i=1; c frame 9" + end, "1 x inputs shown c", "1 on peer c. At tick",
		},
		"a resync passes over guesses": {
			begin + "a step 1 x=1 i=0 guess; b step 1 x=2 i=1; a resync 1 x=2; a step 2 x=3; b step 2 x=3" + end, "", "",
		},
		"a resync is never unsaved, and later loads are compared with it": {
			"a step 0 x=0; a resync 0 x=7; a step 1 x=8; a load 0 x=7; a step 1 x=8; a load 0 x=0; a step 1 x=1", "1 x unsaved shown a", "it was 7, and became 0",
		},
		"a resync sends a guess": {
			begin + "a step 1 x=1 i=0 guess; b resync 1 x=1; a load 0 x=0; a step 1 x=2 i=1; b step 1 x=2 i=1; b resync 1 x=1; a step 2 x=3; b step 2 x=2" + end,
			"2 x inputs shown b", "A resync gave peer b",
		},
		"a joiner differs at once": {
			"a step 0 x=0; a step 1 x=1; b resync 1 x=1; a step 2 x=2; b step 2 x=3" + end, "2 x start shown", "joined",
		},
		"a first load that cannot be checked is not blamed on the start": {
			"a step 0 x=1 i=0 guess; b step 0 x=1 i=1; a load -1 x=1; a step 0 x=2 i=1" + end, "0 x peers likely", "not recorded",
		},
		"the first step recorded may not be the match's": {
			"a step 500 x=1; b step 500 x=2; a frame 500; b frame 500", "500 x start likely", "first step recorded",
		},
		"a new round is not compared with the last": {
			begin + "a step 1 x=1; b step 1 x=1; a frame 1; b frame 1; a step 0 x=7; a step 1 x=8; a frame 1", "", "",
		},
		"a step that is missing from a rollback": {
			begin + "a step 1 x=1 i=0 guess; b step 1 x=2 i=1; a load 0 x=0; a step 2 x=3; b step 2 x=3" + end, "", "",
		},
		"one peer shows its fault again after a resync": {
			"a step 0 x=0; a load 0 x=5; a step 1 x=6; a resync 1 x=1; a step 2 x=2; a load 2 x=5; a step 3 x=6", "1 x unsaved shown a; 3 x unsaved shown a", "became 5",
		},
		"equal starts need no earlier comparison": {"a step 4 x=0; a step 5 x=1; b load 4 x=0; b step 5 x=2" + end, "5 x peers shown", "equal states"},
		"an outdated save": {
			"a step 0 x=0; a step 1 x=1 i=0 guess; a load 0 x=0; a step 1 x=2 i=1; a step 2 x=3; a load 1 x=1; a step 2 x=2", "2 x unsaved shown a", "did not save again",
		},
		"the save of the first of two results is not lossy": {
			begin + "a step 1 x=1; a load 0 x=0; a step 1 x=2; b step 1 x=2; a load 1 x=1; a step 2 x=4; b step 2 x=3" + end, "2 x unrepeatable likely a", "Nothing shows why at that step",
		},
		"two results at a later tick": {
			begin + "a step 1 x=1; b step 1 x=2; a step 2 x=3; a load 1 x=1; a step 2 x=4" + end, "1 x unrepeatable likely a", "may instead be peers",
		},
		"inputs that differed just before": {
			begin + "a step 1 x=1 i=0; b step 1 x=1 i=1; a step 2 x=2; b step 2 x=3" + end, "2 x peers likely", "may instead be inputs",
		},
	} {
		t.Run(name, func(t *testing.T) {
			events := script(t, c.script)
			if got := strings.Join(rows(events), "; "); got != c.want {
				t.Fatalf("got %q, want %q", got, c.want)
			}
			for _, d := range analyze(testmatch.MeleeSession, events).Desyncs() {
				if !strings.Contains(d.Explanation, c.says) {
					t.Errorf("got %s", d.Explanation)
				}
			}
		})
	}
}
