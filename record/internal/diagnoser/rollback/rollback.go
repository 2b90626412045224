package rollback

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Rollback is one peer's going back to an earlier state, and stepping again through ticks that it had guessed.
type Rollback struct {
	Client record.ID
	T      time.Duration
	// Tick is the first that was stepped again, and Depth how many were.
	Tick  int64
	Depth int
	// Players are those whose input changed, and Guesses has each such input.
	Players []string
	Guesses []Guess
	// Changes has the fields that the peer had already drawn otherwise, each at the newest tick where that is so.
	Changes []Change
	// Drawn and Became are the entities of the last tick that was stepped again, before and after. They are nil unless the steps have them.
	Drawn, Became []record.Entity
	// Distance is the furthest that one of those moved.
	Distance record.Opt[float64]

	Cause incident.Cause
	// Explanation gives the evidence in a few plain sentences, safe to print.
	Explanation string

	since time.Duration // when Tick was first stepped
}

// Guess is one player's input for one tick, as JSON, before and after a rollback. Real may be a newer guess.
type Guess struct {
	Tick          int64
	Player        string
	Guessed, Real string
}

// Change is one field of the state, as JSON, before and after a rollback. Either is empty if the state lacked the field.
type Change struct {
	Field         string
	Tick          int64
	Drawn, Became string
}

// RollbackKind is that of the incidents whose Facts are a *Rollback.
var RollbackKind = &incident.Kind{
	Name:    "rollback",
	Summary: "List every time that a peer took back what it had guessed, with what changed on its screen",
	Causes:  rollbackCauses,
	Table: &incident.Table{
		Headings: []string{"CLIENT", "TICK", "TIME", "DEPTH", "DISTANCE", "WHY"},
		Blank:    rollbackRow{},
		Row:      func(in *incident.Incident, file string) any { return in.Facts.(*Rollback).row(file) },
		Cells: func(in *incident.Incident) []string {
			r, distance := in.Facts.(*Rollback), "-"
			if r.Distance.Set {
				distance = words.Distance(r.Distance.Value, "")
			}
			return []string{r.Client.String(), in.Number, words.Clock(r.T), strconv.Itoa(r.Depth), distance, r.Explanation}
		},
	},
}

// rollbackRow is a rollback as a line of JSON or CSV.
type rollbackRow struct {
	File        string         `json:"file,omitempty"`
	Client      record.ID      `json:"client"`
	T           float64        `json:"t"`
	Tick        int64          `json:"tick"`
	Depth       int            `json:"depth"`
	Players     []string       `json:"players"`
	Changed     []string       `json:"changed"`
	Distance    *float64       `json:"distance,omitempty"`
	Cause       incident.Cause `json:"cause"`
	Explanation string         `json:"explanation"`
}

func (r *Rollback) row(file string) rollbackRow {
	row := rollbackRow{
		File: file, Client: r.Client, T: words.Seconds(r.T), Tick: r.Tick, Depth: r.Depth,
		Players: append([]string{}, r.Players...), Changed: r.changed(), Cause: r.Cause, Explanation: r.Explanation,
	}
	if r.Distance.Set {
		row.Distance = new(r.Distance.Value)
	}
	return row
}

func (r *Rollback) changed() []string {
	fields := []string{}
	for _, c := range r.Changes {
		fields = append(fields, c.Field)
	}
	return fields
}

// Incident returns it in the form that every kind of diagnosis shares. Its Number is its tick.
func (r *Rollback) Incident() *incident.Incident {
	return &incident.Incident{
		Kind: RollbackKind, Client: r.Client, T: r.T, Number: strconv.FormatInt(r.Tick, 10), Cause: r.Cause,
		Certainty: incident.Certainty{Proof: incident.Shown}, Size: r.Distance, Explanation: r.Explanation,
		From: r.since - margin/4, To: r.T + margin/4, Facts: r,
	}
}

// Headline tells the story to the player.
func (r *Rollback) Headline() string { return RollbackKind.Entry(r.Cause, "").Headline }

// Advice says what to look at in the game's code.
func (r *Rollback) Advice() string { return RollbackKind.Entry(r.Cause, "").Advice }

// Account is everything about the rollback, as plain text: the guesses that were wrong, and what they changed.
func (r *Rollback) Account() string {
	title := fmt.Sprintf("Rollback of %s to tick %d, at %s", peerName(r.Client), r.Tick, words.Clock(r.T))
	parts := []string{title, words.Lead(r.Headline(), r.Advice(), r.Explanation)}
	if r.Guesses != nil {
		parts = append(parts, r.guessTable())
	}
	if r.Changes != nil {
		parts = append(parts, r.changeTable())
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func (r *Rollback) explain(units string) string {
	peer := words.Short(r.Client.String())
	sentences := []string{fmt.Sprintf("Peer %s stepped %s again, from tick %d, with the same inputs.", peer, words.Counted(r.Depth, "tick"), r.Tick)}
	if r.Guesses != nil {
		g := r.Guesses[0]
		const format = "Peer %s had guessed %s for player %s at tick %d, and that became %s. So it stepped %s again."
		sentences[0] = fmt.Sprintf(format, peer, value(g.Guessed), words.Short(g.Player), g.Tick, value(g.Real), words.Counted(r.Depth, "tick"))
	}
	var changes []string
	for _, c := range r.Changes[:min(len(r.Changes), 4)] {
		changes = append(changes, fmt.Sprintf("%s from %s to %s", name(c.Field), value(c.Drawn), value(c.Became)))
	}
	if more := len(r.Changes) - len(changes); more > 0 {
		changes = append(changes, fmt.Sprintf("%d more", more))
	}
	if changes == nil {
		sentences = append(sentences, "Nothing that it had drawn changed.")
	} else {
		sentences = append(sentences, fmt.Sprintf("Of what it had drawn, that changed %s.", words.List(changes)))
	}
	if r.Distance.Value > 0 {
		sentences = append(sentences, fmt.Sprintf("The furthest that anything moved is %s.", words.Distance(r.Distance.Value, units)))
	}
	return strings.Join(sentences, " ")
}
