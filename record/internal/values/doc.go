// Package values compares a game's own values on two sides: the controls and the state of a move, or the effect of a shot.
package values
