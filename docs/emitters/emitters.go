// Package emitters keeps the old import path of [emitters.Files] working.
// New programs import record/emitters, where the files are.
package emitters

import "github.com/hindsight/hindsight/record/emitters"

// Files has one emitter for each language, under the name that a game should give it.
var Files = emitters.Files
