package edit

import (
	"encoding/json"
	"time"

	"github.com/hindsight/hindsight/record"
)

// Note is a person's remark at a moment of a recording.
type Note struct {
	T    time.Duration `json:"t_ns"`
	Text string        `json:"text"`
}

func (n Note) event() record.Event {
	return record.Custom{T: n.T, Name: "note", Extra: record.Extra(`{"text":` + quote(n.Text) + `}`)}
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // any string can be
	return string(quoted)
}
