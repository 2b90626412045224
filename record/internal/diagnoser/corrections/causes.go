package corrections

import "github.com/hindsight/hindsight/record/incident"

// The causes of a correction. The table below says what each means.
const (
	Teleport      incident.Cause = "teleport"
	Pushed        incident.Cause = "pushed"
	InputLost     incident.Cause = "input_lost"
	InputRepeated incident.Cause = "input_repeated"
	Controls      incident.Cause = "controls"
	Movement      incident.Cause = "movement"
	Reconcile     incident.Cause = "reconcile"
	NoEvidence    incident.Cause = "no_evidence"
	InputLate     incident.Cause = "input_late"
	Contact       incident.Cause = "contact"
	Snapshot      incident.Cause = "snapshot"
	Unexplained   incident.Cause = "unexplained"
)

const nothingToMend = "There is nothing to mend: the client could not have known."

// Causes is the table. Each cause that is a Fault makes a finding when it recurs.
var Causes = []incident.Entry{{
	Cause:    Teleport,
	Title:    "teleport or respawn",
	Meaning:  "The player's life changed on the server.",
	Headline: "You respawned or teleported on the server.",
	Advice:   nothingToMend,
}, {
	Cause:    Pushed,
	Title:    "pushed by the server",
	Meaning:  "The server names something outside the player's inputs, and the steps part where that began.",
	Headline: "Something on the server pushed you, which your client could not have known.",
	Advice:   nothingToMend,
}, {
	Cause:    InputLost,
	Title:    "input lost",
	Meaning:  "The server never applied an input that the client predicted.",
	Headline: "The server never got one of your inputs, or threw it away.",
	Advice:   "Look at how inputs reach the server: send the unacknowledged ones again in every packet, and do not drop those that come late or in a burst.",
	Fault:    true,
}, {
	Cause:    InputRepeated,
	Title:    "input applied twice",
	Meaning:  "The server applied an input twice.",
	Headline: "The server applied one of your inputs twice.",
	Advice:   "Look at what the server does when an input comes twice, or has not come yet: apply each once, and buffer a few against jitter.",
	Fault:    true,
}, {
	Cause:    Controls,
	Title:    "controls differ",
	Meaning:  "The server had controls that the client never had, such as a quantised angle.",
	Headline: "The server read other controls than you pressed.",
	Advice:   "Look at how inputs are sent: the client must predict with the values that the server will read, after quantising and clamping.",
	Fault:    true,
}, {
	Cause:    Movement,
	Title:    "movement differs",
	Meaning:  "The same input gave another step.",
	Headline: "The same input moved you differently on the server.",
	Advice:   "Look at the movement code: both sides must run the same step, with the same constants, length of step, surfaces and collisions.",
	Fault:    true,
}, {
	Cause:    Reconcile,
	Title:    "inputs replayed wrongly",
	Meaning:  "Both sides agreed on every input, so the client replays them wrongly.",
	Headline: "Both sides agreed on every move, but your client replayed them wrongly.",
	Advice:   "Look at how the client replays inputs after a snapshot: it must restore all of the state, and start at the input after the one acknowledged.",
	Fault:    true,
}, {
	Cause:    NoEvidence,
	Title:    "not enough recorded",
	Meaning:  "A side's moves are missing, events were lost, or the inputs' numbers have just started again.",
	Headline: "The recording lacks the moves that would say why.",
	Advice:   "Record what is missing, or merge the client's and the server's files with replay merge.",
}, {
	Cause:    InputLate,
	Title:    "input came late",
	Meaning:  "The server took a step with an older input's controls, because the right ones came late or never.",
	Headline: "One of your inputs reached the server too late, so it moved you by an older one.",
	Advice:   "Look at how far ahead of the server the client runs: its inputs must arrive before their tick, jitter included. Send the unacknowledged ones again in every packet.",
	Fault:    true,
}, {
	Cause:    Contact,
	Title:    "touched another body",
	Meaning:  "The player touched, or was tied to, another moving body, which the client had elsewhere.",
	Headline: "You bumped into someone, or were tied to someone, whom your client knew only as they were earlier.",
	Advice:   nothingToMend,
}, {
	Cause:    Snapshot,
	Title:    "wrong snapshot",
	Meaning:  "What the client received for its own player is not what the server had at that tick, or the correction undoes such a snapshot.",
	Headline: "A snapshot had you elsewhere than the server did.",
	Advice:   "Look at how snapshots are written and read: values quantised too coarsely, a delta applied to the wrong base, or an old pose that is simulated forward by other rules.",
	Fault:    true,
}, {
	Cause:    Unexplained,
	Title:    "not explained",
	Meaning:  "Nothing that was recorded accounts for the jump.",
	Headline: "Nothing in the recording says why your client had you in the wrong place.",
	Advice:   `Have the client write a "move" with "side":"replay" for each input that it replays, and "state" on both sides.`,
}}

func entryOf(cause incident.Cause) incident.Entry {
	return (&incident.Kind{Causes: Causes}).Entry(cause, "")
}
