// Package steps reads the "step" and "load" events of a rollback game, and compares the states in them.
//
// A match has hundreds of states a second, each of some kilobytes, and nearly all of them are equal to
// the one that they are compared with. So a state stays text, and is taken apart only where two texts differ.
package steps
