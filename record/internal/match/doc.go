// Package match keeps the last few seconds of a recording, for diagnosers to read.
//
// A [Feed] takes the events and owns every queue and all pooled memory. A diagnoser gets only the
// feed's [Match], and never writes to it or to anything reached from it. It adds functions to
// [Match.On], and the feed calls those when there is something to look at.
//
// # Ticks
//
// A game's tick numbers may wrap, or start again each round. Every tick in this package is
// unwrapped, so that it only rises and differences are times. [Clock] converts both ways.
//
// # How evidence is kept and let go
//
// Memory must not grow with the length of a recording, so everything here is forgotten in time:
//
//   - The server's ticks are kept for the last truth.Ticks ticks.
//   - A client's newest frame is kept whole, and a little of each frame and snapshot for [Recall].
//   - Each side's moves are kept for a little over truth.MoveRecall.
//   - A [Shot] holds on to the frames and poses that it needs until it is settled, which is when the
//     ticks around its verdict are in. Its memory is then reused for the next shot. It stays in the
//     match until it is retired, since the server may still judge it a second time.
//
// So a diagnoser copies what it wants to keep, and returns values that point at nothing in a Match.
package match
