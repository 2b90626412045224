// Package explain says why each shot of a recording was judged as it was, why each player was
// corrected, and which faults run through the whole recording. It works from the recorded facts
// alone, for any game.
//
// [Shots], [Corrections] and [Summarize] read a whole recording. An [Analyzer] takes events one at a
// time, as they are written. Either way, a result never changes once it has been returned.
//
// The package itself is a thin front. It feeds the events to a match, runs each diagnoser of
// record/internal/diagnoser over that, and turns their results into the types below.
package explain
