// Package walls holds the one rule for whether a level's mesh stops shots.
//
// A mesh is often only a picture: the game may shoot against other collision shapes. So it stops
// shots only in a game that says nothing better. Once any shot or verdict records its own "wall",
// or any mesh is marked as a picture, it stops no shot of the whole recording, earlier ones included.
package walls
