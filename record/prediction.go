package record

import (
	"time"

	"github.com/hindsight/hindsight/record/geom"
)

// Move is one input of a player, as the client first predicted it or as the
// server applied it. It is stored as a [Custom] event named "move".
type Move struct {
	T      time.Duration
	Client ID
	Side   string   // "client", "server", or "replay" for an input that the client applies again after a snapshot
	Input  int64    // it rises, not always by one
	Pos    geom.Vec // after the input
	Vel    Opt[geom.Vec]
	Life   Opt[int64]
	Tick   Opt[float64]
	// Controls is what the player asked for, and State whatever else the step depended on.
	// Each is a JSON object of the game's own values.
	Controls, State Extra
	// Outside, on the server, names what else acted on the player since its last move, such as "knockback".
	Outside string
	// Tied lists the bodies that are joined to the player, as by a rope.
	Tied List
	// Received, on the server, is when the input arrived.
	Received Opt[time.Duration]
}

// Correction is a move of the player that came from reconciling with
// the server. It is stored as a [Custom] event named "correction".
type Correction struct {
	T        time.Duration
	Client   ID
	Input    int64    // the newest that the server had applied
	From, To geom.Vec // the player's newest predicted position, before and after
}

func (e *Move) schema() schema {
	return schema{fields: []field{
		{"side", (*word)(&e.Side), required}, {"input", &e.Input, required}, {"pos", &e.Pos, required},
		{"vel", &e.Vel, loose}, {"life", &e.Life, loose}, {"tick", &e.Tick, loose},
		{"controls", &e.Controls, loose}, {"state", &e.State, loose}, {"outside", &e.Outside, loose},
		{"tied", &e.Tied, loose}, {"received", &e.Received, loose},
	}}
}

func (e *Correction) schema() schema {
	return schema{fields: []field{{"input", &e.Input, required}, {"from", &e.From, required}, {"to", &e.To, required}}}
}

// Move reads a "move" event of the client or the server. It reports false for a replayed one, or one of another type or form.
func (e Custom) Move() (Move, bool) {
	move, ok := e.AnyMove()
	return move, ok && move.Side != "replay"
}

// AnyMove is Move that also reads a replayed one.
func (e Custom) AnyMove() (Move, bool) {
	if !e.is("move") {
		return Move{}, false
	}
	move := Move{T: e.T, Client: e.Client}
	complete := e.Extra.read(move.schema())
	return move, complete && (move.Side == "client" || move.Side == "server" || move.Side == "replay")
}

// Event returns the move as an event to write.
func (e Move) Event() Custom {
	return Custom{T: e.T, Name: "move", Client: e.Client, Extra: Extra("").with(e.schema())}
}

// Correction reads a "correction" event. It reports false for one of another type or form.
func (e Custom) Correction() (Correction, bool) {
	if !e.is("correction") {
		return Correction{}, false
	}
	correction := Correction{T: e.T, Client: e.Client}
	complete := e.Extra.read(correction.schema())
	return correction, complete
}

// Event returns the correction as an event to write.
func (e Correction) Event() Custom {
	return Custom{T: e.T, Name: "correction", Client: e.Client, Extra: Extra("").with(e.schema())}
}
