// Package corrections says why a client's own player was pulled back.
//
// A correction waits until the server's moves for its inputs are in (diagnoser.go). Both sides' moves
// since the correction before are then lined up by input (lineup.go), and the first rule that applies
// gives the cause (rules.go). The finder looks for the causes that recur (finder.go).
//
// To add a cause, give it an entry in the table in causes.go, and a rule.
package corrections
