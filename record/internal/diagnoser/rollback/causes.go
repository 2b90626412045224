package rollback

import "github.com/hindsight/hindsight/record/incident"

// The causes of a desync, and then those of a rollback. The tables below say what each means.
const (
	Start        incident.Cause = "start"
	Inputs       incident.Cause = "inputs"
	Unsaved      incident.Cause = "unsaved"
	Unrepeatable incident.Cause = "unrepeatable"
	Peers        incident.Cause = "peers"
	Earlier      incident.Cause = "earlier"

	WrongGuess incident.Cause = "wrong_guess"
	RightGuess incident.Cause = "right_guess"
)

// Rounding is the detail of Peers for floats that differ only in their last digits.
const Rounding incident.Detail = "rounding"

// desyncCauses are in the order in which they are tried.
var desyncCauses = []incident.Entry{{
	Cause:    Start,
	Title:    "different from the start",
	Meaning:  "The peers differ after the very first step, on equal inputs.",
	Headline: "The players' games were different before anyone had moved.",
	Advice: "Look at what each peer sets up for itself: settings, data files and the random seed. " +
		`If the field is meant to differ, such as which player is the local one, leave it out of "state".`,
	Fault: true,
}, {
	Cause:    Inputs,
	Title:    "different inputs",
	Meaning:  "The peers confirmed different inputs for a tick, and that changed the state.",
	Headline: "The players' games disagree about what someone pressed.",
	Advice:   "Look at how inputs are sent, numbered and confirmed. A peer must step with its own input just as the others will decode it.",
	Fault:    true,
}, {
	Cause:    Unsaved,
	Title:    "lost in a load",
	Meaning:  "A load did not bring back what that tick's step had left.",
	Headline: "A game went back to correct a guess, and not everything went back with it.",
	Advice:   "Look at where the game saves and loads this field. Everything that a step reads must be saved by value, and restored.",
	Fault:    true,
}, {
	Cause:    Unrepeatable,
	Title:    "not repeatable",
	Meaning:  "One peer got two results from one state and the same inputs.",
	Headline: "A game played the same moment twice, and it came out differently.",
	Advice:   `Look for what the step reads that is not in "state": a random number, the clock, a static variable, or a cache that a load does not reset.`,
	Fault:    true,
}, {
	Cause:    Peers,
	Title:    "differs between peers",
	Meaning:  "Equal state and inputs gave the peers different results, and nothing above shows why.",
	Headline: "The players' games played the same moment, and it came out differently.",
	Advice:   "Look at the code that sets this field, for what differs between machines: the order of a set or a map, who is the local player, or a random number.",
	Fault:    true,
	Details: []incident.DetailEntry{{
		Detail:   Rounding,
		Meaning:  "All that differs is floats, within one part in a million.",
		Headline: "The players' games rounded a number differently.",
		Advice:   "Look at the arithmetic that sets this field: its order, fused multiplies, fast-math flags, and functions such as sin. Fixed point avoids all of those.",
	}},
}, {
	Cause:    Earlier,
	Title:    "began unrecorded",
	Meaning:  "The peers already differ where the recording begins, or goes on after a hole.",
	Headline: "The players' games had already parted when the recording could first compare them.",
	Advice:   "Record every peer from the first tick on.",
	Fault:    true,
}}

var rollbackCauses = []incident.Entry{{
	Cause:    WrongGuess,
	Title:    "wrong guess",
	Meaning:  "The peer stepped again with other inputs than before.",
	Headline: "Your game had guessed what another player pressed, and was wrong. It went back, and played those moments again.",
	Advice:   "There is nothing to mend. More input delay makes rollbacks shorter, and the controls slower.",
}, {
	Cause:    RightGuess,
	Title:    "right guess",
	Meaning:  "The peer stepped again through ticks that it had guessed, with the same inputs.",
	Headline: "Your game went back and played some moments again, although its guesses had been right.",
	Advice:   "There is nothing to mend. A peer can save that work by comparing each input that arrives with its guess.",
}}
