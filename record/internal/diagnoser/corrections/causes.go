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
)

const nothingToMend = "There is nothing to mend: the client could not have known."

// Causes is the table. Each cause that is a Fault makes a finding when it recurs.
var Causes = []incident.Entry{{
	Cause:    Teleport,
	Meaning:  "The player's life changed on the server.",
	Headline: "You respawned or teleported on the server.",
	Advice:   nothingToMend,
}, {
	Cause:    Pushed,
	Meaning:  "The server names something outside the player's inputs. Each push explains one correction.",
	Headline: "Something on the server pushed you, which your client could not have known.",
	Advice:   nothingToMend,
}, {
	Cause:    InputLost,
	Meaning:  "The server never applied an input that the client predicted.",
	Headline: "The server never got one of your inputs, or threw it away.",
	Advice:   "Look at how inputs reach the server: send the unacknowledged ones again in every packet, and do not drop those that come late or in a burst.",
	Fault:    true,
}, {
	Cause:    InputRepeated,
	Meaning:  "The server applied an input twice.",
	Headline: "The server applied one of your inputs twice.",
	Advice:   "Look at what the server does when an input comes twice, or has not come yet: apply each once, and buffer a few against jitter.",
	Fault:    true,
}, {
	Cause:    Controls,
	Meaning:  "The server had other controls for an input, such as a quantised angle.",
	Headline: "The server read other controls than you pressed.",
	Advice:   "Look at how inputs are sent: the client must predict with the values that the server will read, after quantising and clamping.",
	Fault:    true,
}, {
	Cause:    Movement,
	Meaning:  "The same input gave another step.",
	Headline: "The same input moved you differently on the server.",
	Advice:   "Look at the movement code: both sides must run the same step, with the same constants, length of step, surfaces and collisions.",
	Fault:    true,
}, {
	Cause:    Reconcile,
	Meaning:  "Both sides agreed on every input, so the client replays them wrongly.",
	Headline: "Both sides agreed on every move, but your client replayed them wrongly.",
	Advice:   "Look at how the client replays inputs after a snapshot: it must restore all of the state, and start at the input after the one acknowledged.",
	Fault:    true,
}, {
	Cause:    NoEvidence,
	Meaning:  "A side's moves are missing, events were lost, or the inputs' numbers have just started again.",
	Headline: "The recording lacks the moves that would say why.",
	Advice:   "Record what is missing, or merge the client's and the server's files with replay merge.",
}}

func entryOf(cause incident.Cause) incident.Entry {
	return (&incident.Kind{Causes: Causes}).Entry(cause, "")
}
