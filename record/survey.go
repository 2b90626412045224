package record

import "time"

// Survey is what a whole recording showed of one client. The cause of a correction or a shot rests partly on that,
// so a clip carries it, as a [Custom] event named "survey". Hindsight writes it. A game never does.
type Survey struct {
	T      time.Duration
	Client ID
	// Controls, Late and State each give a number for some keys of the moves: how many times further apart the two sides'
	// steps are where that key differs. 0 stands for no further, and -1 for a key that always differs by as much.
	// Late is for the controls where the server had those of an older input.
	Controls, Late, State Extra
	// LoneJump is the usual size of the corrections that came with no event and nobody near. It is 0 unless they recur.
	LoneJump float64
	// These each say that something recurs.
	LonePartings   bool // steps that start alike end apart, with nothing to explain it
	BadReplays     bool // the sides agree, and yet a replay ends in the wrong place
	WrongSnapshots bool // snapshots have the player elsewhere than the server's tick has
	EarlyPushes    bool // a push is in the snapshot before the move that names it
	Crowded        bool // someone is near, whether or not the steps differ

	// WritesImpacts says that the client records the ends of its projectiles.
	WritesImpacts bool
	// Weapons counts the trigger pulls of all clients by the weapon that the client named, and then
	// by the one that the server named, as in {"rifle":{"rifle":40,"pistol":1}}. One survey of a clip has it.
	Weapons Extra
}

func (e *Survey) schema() schema {
	return schema{fields: []field{
		{"lone_jump", &e.LoneJump, required},
		{"controls", &e.Controls, loose}, {"late", &e.Late, loose}, {"state", &e.State, loose},
		{"lone_partings", &e.LonePartings, loose}, {"bad_replays", &e.BadReplays, loose},
		{"wrong_snapshots", &e.WrongSnapshots, loose}, {"early_pushes", &e.EarlyPushes, loose}, {"crowded", &e.Crowded, loose},
		{"writes_impacts", &e.WritesImpacts, loose}, {"weapons", &e.Weapons, loose},
	}}
}

// Survey reads a "survey" event. It reports false for one of another type or form.
func (e Custom) Survey() (Survey, bool) {
	if !e.is("survey") {
		return Survey{}, false
	}
	survey := Survey{T: e.T, Client: e.Client}
	complete := e.Extra.read(survey.schema())
	return survey, complete
}

// Event returns the survey as an event to write.
func (e Survey) Event() Custom {
	return Custom{T: e.T, Name: "survey", Client: e.Client, Extra: Extra("").with(e.schema())}
}
