// Package emitters holds the files with which games in C, C#, GDScript, JavaScript and Python write
// traces. A game copies the one for its language into its own source, usually with "replay emitter".
// Each is a single file with no dependencies, and its first lines say how to use it. [GodotNode] is one
// more, which records a Godot scene by itself.
//
// The tests run every emitter in its own language, and read what it wrote with the package record.
package emitters
