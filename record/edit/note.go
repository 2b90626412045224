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

// NoteIn returns the note that an event of a clip holds, if it is one.
func NoteIn(e record.Event) (Note, bool) {
	c, ok := e.(record.Custom)
	if !ok || c.Name != "note" {
		return Note{}, false
	}
	return Note{c.T, c.Extra.Get("text")}, true
}

func (n Note) event() record.Event {
	return record.Custom{T: n.T, Name: "note", Extra: record.Extra(`{"text":` + quote(n.Text) + `}`)}
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // any string can be
	return string(quoted)
}
