//go:build js && wasm

package main

import (
	"encoding/json"
	"syscall/js"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/cmd/internal/web/protocol"
	"github.com/hindsight/hindsight/cmd/internal/web/storage"
)

// awaitJSON reads the JSON that a promise gives.
func awaitJSON(promise js.Value, into any) error {
	answer, err := await(promise)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(answer.String()), into)
}

// servedNotes are in the notes file beside the recording, which the server keeps.
type servedNotes struct {
	*storage.Outbox
	source js.Value
}

func (s servedNotes) Read() (notes.Kept, string, error) {
	var answer protocol.Notes
	err := awaitJSON(s.source.Call("notes"), &answer)
	return answer.Kept, answer.Warning, err
}

func (s servedNotes) Save(c notes.Change) (notes.Kept, error) {
	s.Refresh()
	text, _ := json.Marshal(protocol.Save{Change: c}) // any change can be
	var answer protocol.Notes
	err := awaitJSON(s.source.Call("notes", string(text)), &answer)
	return answer.Kept, err
}

// localStorage is the storage.Store of the page.
type localStorage struct{}

func (localStorage) Under(prefix string) (values map[string]string, err error) {
	err = awaitJSON(page.Call("storedUnder", prefix), &values)
	return values, err
}

func (localStorage) Set(key, value string) error {
	_, err := await(page.Call("store", key, value))
	return err
}

// notesFile returns one that any viewer reads, once it is put beside the recording.
func notesFile(kept notes.Kept) []byte {
	text, _ := json.MarshalIndent(kept, "", "  ") // any notes can be
	return append(text, '\n')
}
