package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/diagnoser/glitches"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Finding is a fault that runs through one client's part of a recording. It
// counts the shots that happened to agree too.
type Finding struct {
	Client record.ID `json:"client"`
	// Kind is a Cause, or one of "glitch", "buffer", "drift", "state" and "unreconciled".
	Kind string `json:"kind"`
	// Text says what is wrong and by how much, as a clause.
	Text string `json:"text"`
	// From and To are the first and the last time that it was seen, in seconds.
	From float64 `json:"from"`
	To   float64 `json:"to"`

	Detail Detail `json:"detail,omitempty"`
	// Weapon is set when only one weapon has the fault.
	Weapon string `json:"weapon,omitempty"`
	// Disputes is how many it caused or, for a cause of corrections or glitches, how many of those. It is nil for a kind that is no Cause.
	Disputes         *int `json:"disputes,omitempty"`
	GrowsWithLatency bool `json:"grows_with_latency,omitempty"`
	// Example is a shot that shows it well, or nil.
	Example *Shot `json:"example,omitempty"`
	// Correction takes the place of Example for a cause of corrections.
	Correction *Correction `json:"correction,omitempty"`
	// Proof, Rivals and Next are as in incident.Certainty.
	Proof  incident.Proof  `json:"proof,omitempty"`
	Rivals incident.Causes `json:"rivals,omitempty"`
	Next   string          `json:"next,omitempty"`
	// Field is the key of the controls, the state or the effect that it is about, if any.
	Field string `json:"field,omitempty"`
	// Harm is what it did to the players, counted in disputed shots. A jump of a player's own size counts as one.
	Harm float64 `json:"harm"`
	// ByDesign says that it is the game's choice and no fault. Such findings come last.
	ByDesign bool `json:"by_design,omitempty"`
	// Settings has a sentence for each setting that the session ties to such a finding. The Summary ends with them.
	Settings string `json:"settings,omitempty"`
	// Incident is the example, of whatever kind, or nil.
	Incident *incident.Incident `json:"-"`
	// Summary is the finding as a paragraph, with its cost, the shot to open and where to look in the game's code.
	Summary string `json:"summary"`
}

// Brief is the finding in short, to follow "For client 3, ". It is the Text, hedged if that is only likely, and
// then either that it is by design or what to record. A note, such as its cost, goes in brackets after the Text.
func (f *Finding) Brief(note string) string {
	certainty := incident.Certainty{Proof: f.Proof, Rivals: f.Rivals, Next: f.Next}
	text := f.Text
	if note != "" {
		text += " (" + note + ")"
	}
	if f.Proof == incident.Likely {
		text = "it may be that " + text
	}
	if f.ByDesign {
		return text + ". That is by design."
	}
	return certainty.Qualify(text + ".")
}

// FindingNames lists what a finding can be called, as "kind" and as "kind/detail", in a session's "by_design".
func FindingNames() []string {
	names := []string{"buffer", "drift", "state", "unreconciled"}
	for _, kind := range Kinds() {
		if kind.NamesItsFindings {
			names = append(names, kind.Name)
		}
		for _, e := range kind.Causes {
			if !e.Fault {
				continue
			}
			if kind.NamesItsFindings {
				names = append(names, kind.Name+"/"+string(e.Cause))
				continue
			}
			names = append(names, string(e.Cause))
			for _, d := range e.Details {
				names = append(names, string(e.Cause)+"/"+string(d.Detail))
			}
		}
	}
	return names
}

// isNamed reports whether a list of names such as "ray" and "ray/offset" has a finding.
func isNamed(f *diagnoser.Finding, names []string) bool {
	return slices.Contains(names, f.Kind) || slices.Contains(names, f.Kind+"/"+string(f.Detail))
}

// rank puts findings in falling order of their harm, with those that are by design last.
func rank(found []diagnoser.Finding, byDesign []string) {
	for i := range found {
		found[i].ByDesign = found[i].ByDesign || isNamed(&found[i], byDesign)
	}
	chargeGlitches(found)
	slices.SortStableFunc(found, func(a, b diagnoser.Finding) int {
		return cmp.Or(oneIf(a.ByDesign)-oneIf(b.ByDesign), cmp.Compare(b.Harm, a.Harm), cmp.Compare(b.Cost.Or(-1), a.Cost.Or(-1)), a.Client.Compare(b.Client))
	})
}

// chargeGlitches adds the harm of wrongly drawn poses to a fault of drawing that keeps costing disputes. So the fault leads, and not its symptom.
func chargeGlitches(found []diagnoser.Finding) {
	worst := 0.0
	for _, f := range found {
		if cause := incident.Cause(f.Detail); f.Kind == GlitchKind.Name && (cause == glitches.Blend || cause == glitches.Snapshot) {
			worst = max(worst, f.Harm)
		}
	}
	for i, f := range found {
		if cause := Cause(f.Kind); (cause == ClientView || cause == Teleport) && f.Cost.Value >= diagnoser.LeastRecurring {
			found[i].Harm += worst
		}
	}
}

// summaryOf words a finding as a colleague would.
func summaryOf(f *diagnoser.Finding) string {
	sentences := []string{fmt.Sprintf("For client %s, %s.", words.Short(f.Client.String()), f.Text)}
	if f.Proof == incident.Likely {
		sentences[0] = fmt.Sprintf("For client %s, it may be that %s.", words.Short(f.Client.String()), f.Text)
	}
	sequel := f.Sequel
	if f.ByDesign { // so the advice, which comes last, is not wanted
		sentences, sequel = append(sentences, "That is by design."), sequel[:max(0, len(sequel)-1)]
	} else if caveat := f.Caveat(); caveat != "" {
		sentences = append(sentences, caveat)
	}
	sentences = append(sentences, sequel...)
	if f.Settings != "" && !f.ByDesign {
		sentences = append(sentences, f.Settings)
	}
	return strings.Join(sentences, " ")
}

func publishFinding(f diagnoser.Finding) Finding {
	out := Finding{
		Client: f.Client, Kind: f.Kind, Text: f.Text, From: words.Seconds(f.From), To: words.Seconds(f.To),
		Detail: Detail(f.Detail), Weapon: f.Weapon, Disputes: pointer(f.Cost), GrowsWithLatency: f.GrowsWithLatency,
		Incident: f.Example, Summary: summaryOf(&f), Settings: f.Settings,
		Proof: f.Proof, Rivals: f.Rivals, Next: f.Next, Field: f.Field, Harm: math.Round(100*f.Harm) / 100, ByDesign: f.ByDesign,
	}
	if f.Example != nil {
		out.Example, _ = publish(f.Example).Facts.(*Shot)
		out.Correction, _ = f.Example.Facts.(*Correction)
	}
	return out
}

// Covers reports whether an incident is one of those that the finding is about.
func (f *Finding) Covers(in *incident.Incident) bool {
	switch facts := in.Facts.(type) {
	case *Shot:
		return f.Includes(facts)
	case *Correction:
		return f.IncludesCorrection(facts)
	}
	return f.Incident != nil && in.Kind == f.Incident.Kind && in.Client == f.Client && in.Cause == f.Incident.Cause && in.Fault
}

// Includes is Covers for a shot, which counts if it shows the fault, whatever came of it.
// For a finding that is about no incident, such as "buffer", those are the client's shots of that time.
func (f *Finding) Includes(s *Shot) bool {
	otherKind := f.Correction != nil || f.Incident != nil && f.Example == nil
	if s.Client != f.Client || otherKind || f.Weapon != "" && s.Weapon != f.Weapon {
		return false
	}
	if shows, known := s.internal().Shows(incident.Cause(f.Kind)); known {
		return shows
	}
	t := words.Seconds(s.Time())
	return t >= f.From && t <= f.To
}

// IncludesCorrection is Covers for a correction.
func (f *Finding) IncludesCorrection(c *Correction) bool {
	return f.Correction != nil && c.Client == f.Client && string(c.Cause) == f.Kind && c.Fault()
}
