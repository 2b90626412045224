package explain

import (
	"encoding/json"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Row is a Shot as a row of a table, and as its JSON. The fields are also the
// columns of the CSV, in this order, so a new one goes at the end.
type Row struct {
	File          string          `json:"file,omitempty"`
	Client        record.ID       `json:"client"`
	Shot          record.ID       `json:"shot"`
	T             float64         `json:"t"`
	Verdict       record.Outcome  `json:"verdict"`
	Reason        string          `json:"reason,omitempty"`
	OnScreen      record.Outcome  `json:"on_screen,omitempty"`
	WithoutRewind record.Outcome  `json:"without_rewind,omitempty"`
	AgeTicks      *float64        `json:"age_ticks,omitempty"`
	Target        record.ID       `json:"target,omitzero"`
	Margin        *float64        `json:"margin,omitempty"`
	Disputed      *bool           `json:"disputed,omitempty"`
	Cause         Cause           `json:"cause"`
	Explanation   string          `json:"explanation"`
	Weapon        string          `json:"weapon,omitempty"`
	Pellet        *int64          `json:"pellet,omitempty"`
	Part          string          `json:"part,omitempty"`
	SeenPart      string          `json:"seen_part,omitempty"`
	Detail        Detail          `json:"detail,omitempty"`
	BehindCover   *bool           `json:"behind_cover,omitempty"`
	Proof         incident.Proof  `json:"proof,omitempty"`
	Also          incident.Causes `json:"also,omitempty"`
	Rivals        incident.Causes `json:"rivals,omitempty"`
	Next          string          `json:"next,omitempty"`
	Field         string          `json:"field,omitempty"`
	Leg           *int64          `json:"leg,omitempty"`
}

// Row returns the shot's row.
func (s *Shot) Row() Row {
	return Row{
		Client:        s.Client,
		Shot:          s.ID,
		T:             words.Seconds(s.Time()),
		Verdict:       s.Verdict,
		Reason:        s.Reason,
		OnScreen:      s.OnScreen,
		WithoutRewind: s.WithoutRewind,
		AgeTicks:      pointer(s.Age),
		Target:        s.Target,
		Margin:        pointer(record.Opt[float64]{Value: s.Tested.Margin, Set: s.Tested.Known()}),
		Disputed:      pointer(s.Disputed),
		Cause:         s.Cause,
		Explanation:   s.Explanation,
		Weapon:        s.Weapon,
		Pellet:        pointer(s.Pellet),
		Part:          s.Part(),
		SeenPart:      s.SeenPart(),
		Detail:        s.Detail,
		BehindCover:   pointer(s.BehindCover),
		Proof:         s.Proof,
		Also:          s.Also,
		Rivals:        s.Rivals,
		Next:          s.Next,
		Field:         s.Field,
		Leg:           pointer(s.Leg),
	}
}

// MarshalJSON writes the shot's Row.
func (s *Shot) MarshalJSON() ([]byte, error) { return json.Marshal(s.Row()) }

func pointer[T any](o record.Opt[T]) *T {
	if !o.Set {
		return nil
	}
	return &o.Value
}
