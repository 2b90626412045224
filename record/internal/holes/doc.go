// Package holes finds the stretches of a match that a recording lacks, whether or not a gap declares them.
//
// Silence alone is no hole, since a game may pause and a player may leave. It takes one of two proofs:
//
//   - A counter ran on. A side's events stop, and when they resume, its tick or input number has kept counting.
//   - The other side went on. Snapshots keep arriving from a server that writes no ticks, or the server
//     keeps applying new inputs of a client that writes no moves.
package holes
