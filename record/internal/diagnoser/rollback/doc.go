// Package rollback diagnoses games in which every peer simulates everything. It finds two kinds of incident.
//
// A [Desync] is a tick at which the peers' results part.
//
//  1. The ledger keeps every peer's attempts at each recent tick, and knows which of them are final (ledger.go).
//     As it takes a step or a load, it notes what one peer can show alone: a load that lost something, or two results from one start.
//  2. The judge compares the final results of a tick, once no rollback can reach it any more (judge.go).
//  3. Where they part, the causes are tried in order against that step, and then against the steps around it (parting.go).
//
// A [Rollback] is one peer's stepping again through ticks that it had guessed (rewind.go). It is no fault.
//
// Everything is decided from the ticks within [reach] of an incident, so a clip gives the same one as the whole recording.
package rollback
