//go:build js && wasm

package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"syscall/js"

	"github.com/hindsight/hindsight/cmd/internal/web/protocol"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/view"
)

// exchange passes notes, unless they are nil, to a method of the page as JSON, and reads those that it answers with.
func exchange(object js.Value, method string, sent *protocol.Notes, args ...any) (kept protocol.Notes, err error) {
	if sent != nil {
		text, _ := json.Marshal(sent) // any notes can be
		args = append(args, string(text))
	}
	answer, err := await(object.Call(method, args...))
	if err == nil && answer.Truthy() {
		err = json.Unmarshal([]byte(answer.String()), &kept)
	}
	return kept, err
}

// servedNotes are in the notes file beside the recording, which the server keeps.
type servedNotes struct{ source js.Value }

func (s servedNotes) Read() ([]edit.Note, string, error) {
	kept, err := exchange(s.source, "notes", nil)
	return kept.Notes, kept.Warning, err
}

func (s servedNotes) Save(notes, builtIn []edit.Note) ([]edit.Note, error) {
	kept, err := exchange(s.source, "notes", &protocol.Notes{Notes: notes, BuiltIn: builtIn})
	return kept.Notes, err
}

// storedNotes are in the browser's own storage, under a sum of how the recording starts.
type storedNotes struct {
	bytes *blocks
	known []edit.Note // as this page last had them; nil if it had the recording's own
}

func (s *storedNotes) stored(notes *protocol.Notes) ([]edit.Note, error) {
	sum := sha256.New()
	if _, err := io.Copy(sum, io.NewSectionReader(s.bytes, 0, blockSize)); err != nil {
		return nil, err
	}
	kept, err := exchange(page, "stored", notes, fmt.Sprintf("hindsight-notes-%x", sum.Sum(nil)[:12]))
	return kept.Notes, err
}

func (s *storedNotes) Read() (_ []edit.Note, warning string, _ error) {
	s.known, _ = s.stored(nil) // a browser that has no storage says so at the first save
	return s.known, "", nil
}

// Save keeps what another tab has added or removed since this one last looked.
func (s *storedNotes) Save(notes, builtIn []edit.Note) ([]edit.Note, error) {
	kept, err := s.stored(nil)
	if err != nil {
		return nil, err
	}
	before := s.known
	if before == nil {
		before = builtIn
	}
	if kept == nil {
		kept = before
	}
	all := slices.DeleteFunc(append([]edit.Note{}, kept...), func(n edit.Note) bool { return slices.Contains(before, n) && !slices.Contains(notes, n) })
	for _, n := range notes {
		if !slices.Contains(before, n) {
			all = append(all, n)
		}
	}
	slices.SortStableFunc(all, func(a, b edit.Note) int { return cmp.Compare(a.T, b.T) })
	if _, err := s.stored(&protocol.Notes{Notes: all}); err != nil {
		return nil, err
	}
	s.known = all
	return all, nil
}

// notesFile returns one that any viewer reads, once it is put beside the recording.
func notesFile(notes []view.Note) []byte {
	text, _ := json.MarshalIndent(map[string]any{"notes": notes}, "", "  ") // any notes can be
	return append(text, '\n')
}
