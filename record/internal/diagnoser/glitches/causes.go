package glitches

import "github.com/hindsight/hindsight/record/incident"

// The causes of a glitch. The table below says what each means.
const (
	Network     incident.Cause = "network"
	ServerStall incident.Cause = "server_stall"
	ClientStall incident.Cause = "client_stall"
	Clock       incident.Cause = "clock"
	Blend       incident.Cause = "blend"
	Overshoot   incident.Cause = "overshoot"
	Source      incident.Cause = "source"
	Snapshot    incident.Cause = "snapshot"
	NotSent     incident.Cause = "not_sent"
	NoEvidence  incident.Cause = "no_evidence"
)

// Causes is the table. Each cause that is a Fault makes a finding when it recurs.
var Causes = []incident.Entry{{
	Cause:    Network,
	Title:    "late or lost snapshots",
	Meaning:  "Snapshots came late or not at all, so the client had nothing to draw toward. Or the server waited for the other player's late inputs.",
	Headline: "Packets came late, or were lost.",
	Advice:   "There is nothing to mend, unless it is common: then lengthen the interpolation delay, or send snapshots more often.",
}, {
	Cause:    ServerStall,
	Title:    "server paused",
	Meaning:  "The server's ticks paused.",
	Headline: "The server stood still for a moment.",
	Advice:   "This is no fault of the netcode. Profile the server at that time.",
}, {
	Cause:    ClientStall,
	Title:    "client paused",
	Meaning:  "The client's frames paused.",
	Headline: "Your game stood still for a moment.",
	Advice:   "This is no fault of the netcode. Profile the client at that time.",
}, {
	Cause:    Clock,
	Title:    "uneven client clock",
	Meaning:  "Snapshots came in time, but the tick drawn ran ahead of them, went back, or moved in coarse steps.",
	Headline: "The updates came in time, but your game's idea of the server's time did not run evenly.",
	Advice: "Look at the clock that others are drawn by. It must move on in every frame, stay a few snapshots behind the newest, " +
		"change its speed only slowly, and have enough digits after days of uptime.",
	Fault: true,
}, {
	Cause:    Blend,
	Title:    "wrong blending",
	Meaning:  "The tick drawn moved evenly, and the poses did not follow the snapshots received.",
	Headline: "Your game had the right updates, and did not move smoothly between them.",
	Advice:   "Look at the blend: it must go from the snapshot before the tick drawn to the one after it, by their ticks and not by when they came.",
	Fault:    true,
}, {
	Cause:    Overshoot,
	Title:    "guessed too far",
	Meaning:  "The client extrapolated, and was pulled back.",
	Headline: "Your game guessed where they were going, and had to take that back.",
	Advice:   "There is nothing to mend, unless it is common: then draw further in the past, or extrapolate less far.",
}, {
	Cause:    Source,
	Title:    "uneven on the server",
	Meaning:  "The server's own ticks are uneven, as when it moves a player whenever an input arrives.",
	Headline: "They moved unevenly on the server itself.",
	Advice:   "The client drew what it was sent. To smooth it, have the server keep a few inputs in hand, and apply one in each tick.",
}, {
	Cause:    Snapshot,
	Title:    "wrong snapshot",
	Meaning:  "The poses received are not those of the server's ticks.",
	Headline: "The updates that you received had them in the wrong place.",
	Advice:   "Look at how snapshots are written and read: positions quantised too coarsely, or a delta applied to the wrong base.",
	Fault:    true,
}, {
	Cause:    NotSent,
	Title:    "left out of snapshots",
	Meaning:  "It was missing from the snapshots. That is a fault only if they stop at one size, or if it was in plain view.",
	Headline: "The server left them out of your updates.",
	Advice:   "Look at what the server leaves out of a snapshot: culling by distance or sight, or a limit on its size.",
	Fault:    true,
}, {
	Cause:    NoEvidence,
	Title:    "not enough recorded",
	Meaning:  "The recording lacks the snapshots that would say why.",
	Headline: "The recording does not have what it would take to say why.",
	Advice:   `Write a "snapshot" event for each one that the client receives.`,
}}

func entryOf(cause incident.Cause) incident.Entry {
	return (&incident.Kind{Causes: Causes}).Entry(cause, "")
}
