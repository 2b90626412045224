//go:build !js

package notes

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

// takenKey holds Kept.Taken, and is in a file only while that is not nil.
const takenKey = "built_in_taken"

type object = map[string]json.RawMessage

// file is a notes file, with every key that someone else put in it.
type file struct {
	path  string
	keys  object // nil if there is no such file
	notes []entry
	taken []edit.Note // as in Kept
	owner *owner
}

type entry struct {
	edit.Note
	keys object
}

func (e *entry) UnmarshalJSON(text []byte) error {
	return errors.Join(json.Unmarshal(text, &e.Note), json.Unmarshal(text, &e.keys))
}

func (e entry) MarshalJSON() ([]byte, error) {
	ours := map[string]any{"t_ns": e.T, "text": e.Text}
	if e.About != "" {
		ours["about_incident"] = e.About
	}
	return json.Marshal(with(e.keys, ours))
}

func with(keys object, ours map[string]any) map[string]any {
	for key, value := range keys {
		if _, isOurs := ours[key]; !isOurs {
			ours[key] = value
		}
	}
	return ours
}

func read(path string) (*file, error) {
	f := &file{path: path}
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err == nil {
		err = f.parse(saved)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the notes in %s: %w", path, err)
	}
	return f, nil
}

func (f *file) parse(saved []byte) error {
	decoded, err := record.OpenText(bytes.NewReader(saved))
	if err != nil {
		return err
	}
	text, err := io.ReadAll(decoded)
	if err != nil {
		return err
	}
	f.keys = object{}
	var ours struct {
		Notes []entry
		Taken []edit.Note     `json:"built_in_taken"`
		Owner json.RawMessage `json:"notes_of"`
	}
	if err := cmp.Or(json.Unmarshal(text, &f.keys), json.Unmarshal(text, &ours)); err != nil {
		return err
	}
	f.notes, f.taken = ours.Notes, ours.Taken
	delete(f.keys, takenKey)
	if ours.Owner != nil {
		return json.Unmarshal(ours.Owner, &f.owner)
	}
	return nil
}

func (f *file) kept() Kept {
	if f.keys == nil {
		return Kept{}
	}
	kept := Kept{Notes: []edit.Note{}, Taken: f.taken}
	for _, e := range f.notes {
		kept.Notes = append(kept.Notes, e.Note)
	}
	return kept
}

// set replaces the notes. One that stays, or only gets another text, keeps the keys that someone else gave it.
func (f *file) set(kept Kept) {
	f.taken = kept.Taken
	change := Between(f.kept().Notes, kept.Notes)
	added := change.Added
	for _, gone := range change.Removed {
		i := slices.IndexFunc(f.notes, func(e entry) bool { return e.Note == gone })
		edited := slices.IndexFunc(added, func(n edit.Note) bool { return n.T == gone.T && n.About == gone.About })
		if edited < 0 {
			f.notes = slices.Delete(f.notes, i, i+1)
			continue
		}
		f.notes[i].Text = added[edited].Text
		added = slices.Delete(added, edited, edited+1)
	}
	for _, note := range added {
		f.notes = append(f.notes, entry{Note: note})
	}
	slices.SortStableFunc(f.notes, func(a, b entry) int { return cmp.Compare(a.T, b.T) })
}

func (f *file) write() error {
	ours := map[string]any{"notes": append([]entry{}, f.notes...), "notes_of": f.owner}
	if f.taken != nil {
		ours[takenKey] = f.taken
	}
	return cli.WriteFile(f.path, true, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(with(f.keys, ours))
	})
}
