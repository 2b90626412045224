// Package glitches says why a client drew someone freezing, jumping, juddering or vanishing.
//
//  1. A screen holds each frame back until the server's ticks around it are in (screen.go).
//  2. A track compares each entity's step in that frame with the step that an even clock and the truth would give (track.go).
//  3. A step that is off is split into what the tick drawn, the snapshots and the blend between them each added.
//     The largest part takes the blame (blame.go), given how the snapshots were arriving (delivery.go).
//  4. Steps that are off in a row make an episode, if they add up to something visible (episode.go). So does an
//     entity that is no longer drawn (vanish.go). Episodes that overlap and share a cause are one [Glitch] (diagnoser.go).
//
// Everything is decided from the few seconds around it, so a clip gives the same glitch as the whole recording.
package glitches
