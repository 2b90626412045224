// Package record writes and reads recordings of a networked game: what the
// server knew, what each client received and drew, and every shot with its verdict.
//
// A game calls [Create] once and [Writer.Write] in five places: after a server
// [Tick], on a received [Snapshot], after drawing a [Frame], on firing a [Shot]
// and on reaching a [Verdict]. Tools call [Open], which also reads JSON Lines
// traces and report zips.
package record

import (
	"time"

	"github.com/hindsight/hindsight/record/geom"
)

// Event is one of the event structs of this package, by value. Every T is a
// time on the writer's own monotonic clock, with any origin.
type Event interface {
	// Type returns the event's "type" in a trace.
	Type() string
	// Time returns the event's T.
	Time() time.Duration
	// describe returns a shallow copy that can be changed through its description.
	describe() description
}

// Session describes a recording. Only TickRate is required.
type Session struct {
	TickRate       float64 // server ticks a second
	Game           string
	Units          string       // of distance, such as "px" or "m"
	Range          Opt[float64] // how far a shot reaches; without it, for ever
	MaxRewindTicks Opt[float64]
	InterpTicks    Opt[float64]
	Bounds         Opt[[2]geom.Vec] // the least and the greatest corner of the world
	Scenery        []Entity         // entities that never move
	Match          ID               // the same in every file of one match
	Side           string           // "server" or "client", if only one wrote this file
	Build          string           // the version of the game
	Rules          string           // names the simulation that can re-run the checkpoints and inputs
	Clip           Opt[Clip]
	Zeros          Zeros
	Extra          Extra
}

// Clip marks a recording as cut from a longer one. Events outside From..To are
// there only as evidence for the shots fired inside.
type Clip struct {
	From, To     time.Duration
	Client, Shot ID // the shot that the clip is about, if any
	// Correction, with Client, is the input of the one correction that the clip is about.
	Correction Opt[int64]
	// Kind and Number, with Client, name the one incident that the clip is about, if that is neither a shot nor a correction.
	Kind, Number string
}

// HasSubject reports whether the clip is about one incident, rather than about all of its range.
func (c Clip) HasSubject() bool { return !c.Shot.IsZero() || c.Correction.Set || c.Kind != "" }

// Tick is the truth after a step of the server.
type Tick struct {
	T        time.Duration
	Tick     int64
	Entities []Entity
	Extra    Extra
}

// Snapshot is state that a client received.
type Snapshot struct {
	T        time.Duration
	Client   ID
	Tick     int64
	Entities []Entity
	Dropped  string // why it was not used, such as "stale"
	Partial  bool   // it does not list every entity
	Zeros    Zeros
	Extra    Extra
}

// Frame is exactly what a client drew.
type Frame struct {
	T          time.Duration
	Client     ID
	RenderTick float64
	Entities   []Entity
	Extra      Extra
}

// Shot is a shot as the client fired it. It belongs to the last Frame that the
// client wrote before it.
type Shot struct {
	T           time.Duration
	Client      ID
	Shot        ID       // unique for the client
	Origin, Aim geom.Vec // Aim is any other point on the ray
	RenderTick  float64  // as claimed to the server
	Shooter     ID       // the shooter's entity, which is never hit
	Range       Opt[float64]
	Zeros       Zeros
	Extra       Extra
}

// Outcome is how a shot ended.
type Outcome string

// The outcomes that a server can give.
const (
	Hit     Outcome = "hit"
	Miss    Outcome = "miss"
	Refused Outcome = "refused"
)

// Verdict is the server's judgement of a shot. The optional fields say what
// the server really used; each one lets more causes be told apart.
type Verdict struct {
	T           time.Duration
	Client      ID
	Shot        ID
	Tick        int64 // the server's tick when it judged
	Outcome     Outcome
	Reason      string // of a refusal; "too_old" and "future" are understood
	Target      ID
	RewindTick  Opt[float64]
	Rewound     []Entity // every entity tested, scenery aside; nil means not recorded
	Received    Opt[time.Duration]
	Origin, Aim Opt[geom.Vec] // the ray tested
	RenderTick  Opt[float64]  // the claim as received
	Zeros       Zeros
	Extra       Extra
}

// Mark is a moment worth finding again.
type Mark struct {
	T     time.Duration
	Text  string
	Extra Extra
}

// Packet is the fate of one datagram.
type Packet struct {
	T      time.Duration
	Client ID
	Up     bool   // from client to server
	Fate   string // "sent" if it is on its way, "lost", "received", or the game's own word
	Size   int64  // in bytes
	Delay  time.Duration
	Data   []byte // the datagram, where re-simulation needs it
}

// Checkpoint is a game's saved state. Only that game can read Data.
type Checkpoint struct {
	T    time.Duration
	Data []byte
}

// Gap says that events from T to End are missing.
type Gap struct {
	T, End time.Duration
	Events int64 // how many, or 0 if that is not known
	Reason string
}

// Custom is an event of any other type. The viewer shows "join", "leave" and "note".
type Custom struct {
	T       time.Duration
	Name    string // the "type"
	Client  ID
	Untimed bool // the trace gave no time; T is that of the event before
	Extra   Extra
}

// Type returns "session".
func (Session) Type() string { return "session" }

// Type returns "tick".
func (Tick) Type() string { return "tick" }

// Type returns "snapshot".
func (Snapshot) Type() string { return "snapshot" }

// Type returns "frame".
func (Frame) Type() string { return "frame" }

// Type returns "shot".
func (Shot) Type() string { return "shot" }

// Type returns "verdict".
func (Verdict) Type() string { return "verdict" }

// Type returns "mark".
func (Mark) Type() string { return "mark" }

// Type returns "packet".
func (Packet) Type() string { return "packet" }

// Type returns "checkpoint".
func (Checkpoint) Type() string { return "checkpoint" }

// Type returns "gap".
func (Gap) Type() string { return "gap" }

// Type returns e.Name.
func (e Custom) Type() string { return e.Name }

// Time returns 0: a session has no time.
func (Session) Time() time.Duration { return 0 }

// Time returns e.T.
func (e Tick) Time() time.Duration { return e.T }

// Time returns e.T.
func (e Snapshot) Time() time.Duration { return e.T }

// Time returns e.T.
func (e Frame) Time() time.Duration { return e.T }

// Time returns e.T.
func (e Shot) Time() time.Duration { return e.T }

// Time returns e.T.
func (e Verdict) Time() time.Duration { return e.T }

// Time returns e.T.
func (e Mark) Time() time.Duration { return e.T }

// Time returns e.T.
func (e Packet) Time() time.Duration { return e.T }

// Time returns e.T.
func (e Checkpoint) Time() time.Duration { return e.T }

// Time returns e.T.
func (e Gap) Time() time.Duration { return e.T }

// Time returns e.T.
func (e Custom) Time() time.Duration { return e.T }
