package emitters

import "embed"

// Files has one emitter for each language, under the name that a game should give it.
//
//go:embed hindsight.h Hindsight.cs hindsight.gd hindsight.mjs hindsight.py
var Files embed.FS
