// Package corrections says why a client's own player was pulled back.
//
// A cause must account for its effect. In a real game some value differs on nearly every input, so a
// difference proves nothing by being there. The diagnosis therefore has two halves:
//
//   - Evidence is taken from the match once the server's moves are in. It starts from the jump and walks back to
//     where the sides last agreed, noting each difference and how far it can have moved the player (evidence.go).
//   - A survey follows every input of the whole recording. It learns which keys matter and what
//     recurs, so that the recording serves as its own experiment (survey.go, experiment.go).
//
// The rules weigh the one against the other (rules.go), as late as they can. A correction is held back
// until the recording ends, or until 2,048 later ones have come.
//
// The finder reports the causes that recur (finder.go). It also reports faults that need no correction to
// show: state that differs, a client that never reconciles (standing.go), and wrong snapshots (snapshots.go).
//
// To add a cause, give it an entry in the table in causes.go, and a rule.
package corrections
