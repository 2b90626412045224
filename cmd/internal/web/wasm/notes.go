//go:build js && wasm

package main

import (
	"encoding/json"
	"errors"
	"fmt"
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
}

func (s servedNotes) Read() (notes.Kept, string, error) {
	var answer protocol.Notes
	err := awaitJSON(page.Call("notes"), &answer)
	return answer.Kept, answer.Warning, err
}

func (s servedNotes) Save(c notes.Change) (notes.Kept, error) {
	s.Refresh()
	text, _ := json.Marshal(protocol.Save{Change: c}) // any change can be
	var answer protocol.Notes
	err := awaitJSON(page.Call("notes", string(text)), &answer)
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

// downloadNotes saves a file that any viewer reads, once it is put beside the recording.
func (a *app) downloadNotes(js.Value) {
	text, _ := json.MarshalIndent(a.debrief.AllNotes(), "", "  ") // any notes can be
	page.Call("download", a.host.Name()+".notes.json", toJS(append(text, '\n')))
}

// addNotes takes in the text of a notes file, and says what came of that.
func (a *app) addNotes(file js.Value) {
	var kept notes.Kept
	err := json.Unmarshal([]byte(file.Get("text").String()), &kept)
	if err == nil && kept.Notes == nil {
		err = errors.New(`it has no "notes"`)
	}
	if err != nil {
		page.Call("tookFile", file.Get("name"), "It is no notes file: "+err.Error()+".", false)
		return
	}
	added := a.debrief.AddNotes(kept.Notes)
	page.Call("tookFile", file.Get("name"), fmt.Sprintf("Notes added to %s: %d. Already there: %d.", a.host.Name(), added, len(kept.Notes)-added), true)
}
