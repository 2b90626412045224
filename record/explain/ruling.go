package explain

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Judgement is how a shot ends.
type Judgement struct {
	Outcome record.Outcome `json:"verdict"`
	Target  record.ID      `json:"target,omitzero"` // of a hit, if known
}

// Same reports whether two judgements agree on the outcome and, where both name one, on the target.
func (j Judgement) Same(k Judgement) bool {
	return j.Outcome == k.Outcome && (j.Target == k.Target || j.Target.IsZero() || k.Target.IsZero())
}

func (j Judgement) String() string {
	if j.Target.IsZero() {
		return string(j.Outcome)
	}
	return string(j.Outcome) + " on " + words.Short(j.Target.String())
}

// Judgement returns the recorded verdict.
func (s *Shot) Judgement() Judgement { return s.Ruling().Judgement() }

// Ruling is a Judgement with the parts, and with everyone that was hit.
type Ruling struct {
	Outcome record.Outcome  `json:"verdict"`
	Hits    []record.Struck `json:"hits,omitempty"`
}

// Ruling returns the recorded verdict.
func (s *Shot) Ruling() Ruling { return Ruling{s.Verdict, s.Hits} }

// Judgement returns the outcome and the first target.
func (r Ruling) Judgement() Judgement {
	if len(r.Hits) == 0 {
		return Judgement{Outcome: r.Outcome}
	}
	return Judgement{r.Outcome, r.Hits[0].Target}
}

// Same reports whether two rulings agree on the outcome and, where both name them, on the targets and the parts.
func (r Ruling) Same(other Ruling) bool { return match.Ruling(r).Same(match.Ruling(other)) }

func (r Ruling) String() string { return match.Ruling(r).String() }
