// Package gate decides whether a recording passes replay verify.
//
// Whatever the [Limits], a recording fails if it is damaged, if a verdict contradicts the server's own
// geometry, or if a bundled game does not re-simulate. The limits add rules about its incidents.
//
// A limit never passes for lack of evidence. It fails if the recording has nothing to hold against it,
// if the shots that lack evidence could have broken it, or if it could check too small a part of the match.
//
// What the session names in "by_design" breaks no limit on findings, disputes or corrections.
//
// [Limits.Verify] reads a recording once and keeps no incident, so its memory does not grow with the recording.
package gate
