package record

import "time"

// Step is one tick as a peer of a rollback game simulated it, for the first time or again.
// It is stored as a [Custom] event named "step".
type Step struct {
	T      time.Duration
	Client ID // the peer
	Tick   int64
	// Inputs is a JSON object with each player's input. Predicted lists the players whose input was a guess.
	Inputs    Extra
	Predicted List
	// State is a JSON object of the game's live values after the step. It must not be a copy of what the game saves.
	State Extra
	// Entities is what the game would draw of that state.
	Entities []Entity
	// Hash is the game's own checksum of the state, as a number or as text.
	Hash ID
}

// Load says that a peer has restored the state that followed Tick. It is stored as a [Custom] event named "load".
type Load struct {
	T      time.Duration
	Client ID
	Tick   int64 // it is -1 for the state before tick 0
	// State is the game's live values after the load, as in a Step.
	State Extra
	// Resync says that the state came from another peer.
	Resync bool
}

func (e *Step) schema() schema {
	return schema{fields: []field{
		{"tick", &e.Tick, required}, {"inputs", &e.Inputs, required}, {"predicted", &e.Predicted, loose | vital},
		{"state", &e.State, required}, {"entities", &e.Entities, loose}, {"hash", &e.Hash, loose},
	}}
}

func (e *Load) schema() schema {
	return schema{fields: []field{{"tick", &e.Tick, required}, {"state", &e.State, required}, {"resync", &e.Resync, loose | vital}}}
}

// Step reads a "step" event. It reports false for one of another type or form.
func (e Custom) Step() (Step, bool) {
	if !e.is("step") {
		return Step{}, false
	}
	step := Step{T: e.T, Client: e.Client}
	complete := e.Extra.read(step.schema())
	return step, complete
}

// Event returns the step as an event to write.
func (e Step) Event() Custom {
	return Custom{T: e.T, Name: "step", Client: e.Client, Extra: Extra("").with(e.schema())}
}

// Load reads a "load" event. It reports false for one of another type or form.
func (e Custom) Load() (Load, bool) {
	if !e.is("load") {
		return Load{}, false
	}
	load := Load{T: e.T, Client: e.Client}
	complete := e.Extra.read(load.schema())
	return load, complete
}

// Event returns the load as an event to write.
func (e Load) Event() Custom {
	return Custom{T: e.T, Name: "load", Client: e.Client, Extra: Extra("").with(e.schema())}
}

// Confirmed returns the newest tick for which the peer that drew the frame had every player's input.
func (e Frame) Confirmed() Opt[int64] { return e.details().confirmed }

// WithConfirmed returns the frame with such a tick.
func (e Frame) WithConfirmed(tick int64) Frame {
	e.Extra = e.Extra.with((&frameDetails{confirmed: Some(tick)}).schema())
	return e
}
