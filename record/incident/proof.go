package incident

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record/internal/words"
)

// Proof says how far the recording bears a cause out. It is empty where there is no cause to prove, as for "unexplained".
type Proof string

// The proofs.
const (
	// Shown means that the recorded numbers leave no other reading: put that one difference right, and the effect goes away.
	Shown Proof = "shown"
	// Likely means that the cause fits, but the recording cannot rule out another, or cannot say which side is wrong.
	Likely Proof = "likely"
)

// Certainty is how sure a diagnosis is, and what would make it surer.
type Certainty struct {
	Proof Proof
	// Also lists other differences without which the effect would not have come about. The cause is the largest.
	Also Causes
	// Rivals lists the other causes that would fit as well. A likely cause may have none, if only the side at fault is open.
	Rivals Causes
	// Next, for a likely cause, says in a sentence what to record in order to decide.
	Next string
}

// Causes is some causes in order. It is text so that the structs which hold it stay comparable, and a list in JSON.
type Causes string

// CausesOf lists causes, each once.
func CausesOf(causes ...Cause) (list Causes) {
	for _, c := range causes {
		list = list.With(c)
	}
	return list
}

// With returns the list with one more at its end, unless that is empty or in it already.
func (c Causes) With(cause Cause) Causes {
	if slices.Contains(c.All(), cause) {
		return c
	}
	return Causes(strings.TrimSpace(string(c) + " " + string(cause)))
}

// All returns the causes, or nil.
func (c Causes) All() (all []Cause) {
	for name := range strings.FieldsSeq(string(c)) {
		all = append(all, Cause(name))
	}
	return all
}

// MarshalJSON writes a list of names.
func (c Causes) MarshalJSON() ([]byte, error) { return json.Marshal(strings.Fields(string(c))) }

// UnmarshalJSON reads one.
func (c *Causes) UnmarshalJSON(text []byte) error {
	var names []Cause
	err := json.Unmarshal(text, &names)
	*c = CausesOf(names...)
	return err
}

// Caveat is the sentences that follow the evidence: what else was needed, what else would fit, and what to record. It may be empty.
func (c *Certainty) Caveat() string {
	var sentences []string
	if c.Also != "" {
		sentences = append(sentences, "It also took "+words.List(strings.Fields(string(c.Also)))+".")
	}
	if c.Rivals != "" {
		sentences = append(sentences, "The cause may instead be "+strings.Join(strings.Fields(string(c.Rivals)), " or ")+".")
	}
	return strings.TrimSpace(strings.Join(append(sentences, c.Next), " "))
}

// Qualify returns an explanation followed by the Caveat of a likely cause, which it then has once.
func (c *Certainty) Qualify(explanation string) string {
	if c.Proof != Likely {
		return explanation
	}
	return strings.Replace(explanation, " "+c.Caveat(), "", 1) + " " + c.Caveat()
}

// Hedge returns a sentence as it is for a cause that is shown, and as "It may be that ..." for one that is likely.
func (c *Certainty) Hedge(sentence string) string {
	if c.Proof != Likely || sentence == "" {
		return sentence
	}
	return "It may be that " + strings.ToLower(sentence[:1]) + sentence[1:]
}

// Label is like "cause: ray, shown", or "cause: may be ray" if that is only likely.
func (c *Certainty) Label(cause string) string {
	switch c.Proof {
	case Likely:
		return "cause: may be " + cause
	case Shown:
		return "cause: " + cause + ", shown"
	}
	return "cause: " + cause
}
