// Package diagnoser is the contract between the driver in package explain and each kind of diagnosis.
//
//	events -> match -> diagnosers -> incidents -> findings and totals
//
// A diagnoser is a package below this one, with a function that takes a [Pass]. That function adds
// hooks to the pass's match. In them the diagnoser reads the match, decides causes, and calls Report.
// It knows neither the driver nor any other diagnoser. One line in explain's list registers it, and
// its incidents then reach every list, clip, report, gate, total and export.
//
// A diagnoser keeps typed facts, and words them only once the cause is decided. No logic reads a sentence.
package diagnoser
