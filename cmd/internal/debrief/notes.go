package debrief

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record/edit"
)

// Notes live in a file beside the recording, which is therefore never written to.

type notesFile struct {
	Notes []edit.Note `json:"notes"`
}

func notesPath(recording string) string { return recording + ".notes.json" }

// ReadNotes returns the notes kept beside a recording, or nil if there is no such file.
func ReadNotes(recording string) ([]edit.Note, error) {
	text, err := os.ReadFile(notesPath(recording))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	file := notesFile{[]edit.Note{}}
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the notes in %s: %w", notesPath(recording), err)
	}
	return file.Notes, nil
}

func writeNotes(recording string, notes []edit.Note) error {
	if recording == "-" {
		return errors.New("a recording from stdin has no place for notes")
	}
	if _, err := ReadNotes(recording); err != nil { // leave it for its owner to mend
		return err
	}
	return cli.WriteFile(notesPath(recording), true, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(notesFile{notes})
	})
}
