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
	// About names the incident that was selected when it was written, such as "shot 12 of client 3". It may be empty.
	About string `json:"about_incident,omitempty"`
}

func (n Note) event() record.Event {
	fields := `"text":` + quote(n.Text)
	if n.About != "" {
		fields += `,"about_incident":` + quote(n.About)
	}
	return record.Custom{T: n.T, Name: "note", Extra: record.Extra("{" + fields + "}")}
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // any string can be
	return string(quoted)
}
