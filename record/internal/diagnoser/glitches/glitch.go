package glitches

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Look is what a glitch looked like to the player.
type Look string

// The looks.
const (
	Freeze Look = "freeze"
	Jump   Look = "jump"
	Judder Look = "judder"
	Vanish Look = "vanish"
)

// Glitch is a stretch in which a client drew others moving visibly otherwise than the server moved them.
type Glitch struct {
	Client   record.ID
	T        time.Duration
	Duration time.Duration
	// Entities has those that glitched together. The rest is about the first, whose glitch was the largest.
	Entities []record.ID
	Look     Look
	// Distance is the furthest that it got from moving evenly or, if it vanished, how far it went unseen.
	Distance float64
	// RenderTick is the tick drawn just before, in the game's own numbers.
	RenderTick float64

	Cause incident.Cause
	incident.Certainty
	// Fault says that the game's code is to blame.
	Fault bool
	// OfTheNetwork says that it would not have happened if every packet had come in time.
	OfTheNetwork bool
	// Explanation gives the evidence in a few plain sentences, safe to print.
	Explanation string

	story string // the first of those
	setup *match.Setup
	lines []geom.Ray
}

// Sightlines returns where it began for each entity, and the lines along which those that vanished were looked for.
func (g *Glitch) Sightlines() []geom.Ray { return g.lines }

// IsCulling reports whether someone vanished whom the server may well have left out on purpose.
func (g *Glitch) IsCulling() bool { return g.Look == Vanish && !g.Fault }

// leadIn and leadOut are how much of the recording around a glitch its diagnosis rests on.
const (
	leadIn  = 2*longestEpisode + match.Recall
	leadOut = 2*longestEpisode + patience
)

// Kind is that of the incidents whose Facts are a *Glitch.
var Kind = &incident.Kind{
	Name:             "glitch",
	Plural:           "glitches",
	Summary:          "List every time that others froze, jumped, juddered or vanished, with its cause",
	Causes:           Causes,
	ByTime:           true,
	NamesItsFindings: true,
	Table: &incident.Table{
		Headings: []string{"CLIENT", "TIME", "FOR", "LOOK", "DISTANCE", "CAUSE", "WHY"},
		Faults:   "that the game could have avoided",
		Blank:    Row{},
		Row:      func(in *incident.Incident, file string) any { return in.Facts.(*Glitch).row(file) },
		Cells: func(in *incident.Incident) []string {
			g := in.Facts.(*Glitch)
			return []string{g.Client.String(), words.Clock(g.T), millis(g.Duration), string(g.Look), words.Distance(g.Distance, ""), in.Starred(), g.Explanation}
		},
	},
	Clip: func(in *incident.Incident) record.Clip {
		return record.Clip{From: in.T - leadIn, To: in.T + in.Duration + leadOut, Client: in.Client, Kind: "glitch", Number: in.Number}
	},
}

// Row is a glitch as a line of JSON or CSV. Times are in seconds.
type Row struct {
	File        string          `json:"file,omitempty"`
	Client      record.ID       `json:"client"`
	T           float64         `json:"t"`
	Duration    float64         `json:"duration"`
	Entities    []record.ID     `json:"entities"`
	Look        Look            `json:"look"`
	Distance    float64         `json:"distance"`
	Cause       incident.Cause  `json:"cause"`
	Proof       incident.Proof  `json:"proof,omitempty"`
	Rivals      incident.Causes `json:"rivals,omitempty"`
	Next        string          `json:"next,omitempty"`
	Fault       bool            `json:"fault"`
	Explanation string          `json:"explanation"`
}

func (g *Glitch) row(file string) Row {
	return Row{
		File: file, Client: g.Client, T: words.Seconds(g.T), Duration: words.Seconds(g.Duration), Entities: g.Entities, Look: g.Look, Distance: g.Distance,
		Cause: g.Cause, Proof: g.Proof, Rivals: g.Rivals, Next: g.Next, Fault: g.Fault, Explanation: g.Explanation,
	}
}

// Incident returns it in the form that every kind of diagnosis shares. Its Number is its time, in seconds.
func (g *Glitch) Incident() *incident.Incident {
	const margin = 400 * time.Millisecond
	return &incident.Incident{
		Kind: Kind, Client: g.Client, T: g.T, Duration: g.Duration, Number: fmt.Sprintf("%.3f", g.T.Seconds()),
		Cause: g.Cause, Certainty: g.Certainty, Fault: g.Fault, Size: record.Some(g.Distance), Explanation: g.Explanation,
		From: g.T - margin, To: g.T + g.Duration + margin, Facts: g,
	}
}
