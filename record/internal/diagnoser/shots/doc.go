// Package shots says why each shot was judged as it was.
//
// A shot is a ray or a projectile. Either is diagnosed in four stages:
//
//  1. Examine: test the shot on each side, and choose the target that matters (ray.go, projectile.go).
//  2. Walk from the client's test to the server's, swapping in one of the server's values at a time,
//     and note how far each swap moves the margin (walk.go, raywalk.go, flightwalk.go).
//  3. Decide: the first rule that applies gives the cause (rules.go, rayrules.go, flightrules.go).
//  4. Word the explanation, while the match still has the names of those involved (the *words.go files).
//
// The result is a [Shot], which points at nothing in the match. Its headline and its account are worded
// on request. The finder then looks for the faults that recur in a client's shots (finder.go).
//
// To add a cause, give it an entry in the table in causes.go, and a rule.
package shots
