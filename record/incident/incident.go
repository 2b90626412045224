package incident

import (
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Cause is why an incident happened. Each [Kind] lists its own.
type Cause string

// Detail narrows a cause down, where the evidence allows.
type Detail string

// Incident is one diagnosed thing that happened to one client. It never changes once it has been handed out.
type Incident struct {
	Kind   *Kind
	Client record.ID
	T      time.Duration
	// Duration is how long it lasted. It is 0 for what happens at one moment, such as a shot.
	Duration time.Duration
	// Number is what a person picks it by, such as "12" for a shot or "12.3" for a pellet. A game may use one twice.
	Number string

	Cause  Cause
	Detail Detail
	Certainty
	// Fault marks those that deserve a look: a disputed shot, or a correction that the game could have avoided.
	Fault bool
	// Size is how far it moved the player, or whatever else it moved, in the session's units.
	Size record.Opt[float64]
	// Explanation gives the evidence in a few plain sentences, safe to print. That of a shot may leave out the
	// caveat, since people's golden files hold its words. Evidence always has it.
	Explanation string

	// From and To are the stretch of the recording that shows it.
	From, To time.Duration
	Facts    Facts
}

// Facts is what one kind of diagnosis knows of an incident. It words them on request, and all its text is safe to print.
type Facts interface {
	// Headline tells the story to the player, with no jargon.
	Headline() string
	// Advice says what to look at in the game's code. It may be empty.
	Advice() string
	// Account is everything about the incident, as plain text.
	Account() string
}

// Located may be implemented by the Facts of a kind that is neither a shot nor a correction.
type Located interface {
	// Sightlines returns the lines along which the level matters to the incident, of which some may be points.
	// Its clip keeps the level around those, and around the client's player.
	Sightlines() []geom.Ray
}

// Evidence is the Explanation with, for a likely cause, its rivals and what to record.
func (in *Incident) Evidence() string { return in.Qualify(in.Explanation) }

// Standing is the cause with its detail, such as "ray/shooter".
func (in *Incident) Standing() string {
	if in.Detail == "" {
		return string(in.Cause)
	}
	return string(in.Cause) + "/" + string(in.Detail)
}

// Clip returns the part of a recording that is about this incident alone.
func (in *Incident) Clip() record.Clip {
	if in.Kind.Clip != nil {
		return in.Kind.Clip(in)
	}
	return record.Clip{From: in.From, To: in.To, Client: in.Client, Kind: in.Kind.Name, Number: in.Number}
}

// ListedIn reports whether a clip lists the incident. What else the clip has events of is only there as evidence.
func (in *Incident) ListedIn(clip record.Clip) bool {
	if in.T < clip.From || in.T > clip.To {
		return false
	}
	own := in.Clip()
	own.From, own.To = clip.From, clip.To
	return !clip.HasSubject() || own == clip
}
