// Package frames measures what each client drew: how far from the truth, and with how many snapshots in hand.
// It also counts the snapshots that were lost, late, doubled or out of order (arrivals.go).
//
// It has no incidents. Its findings are faults that no single frame shows: a buffer of snapshots that
// keeps running out (starvation.go), and a player who is drawn far from where the server has them (drift.go).
package frames
