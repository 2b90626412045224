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
	"time"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

type object = map[string]json.RawMessage

// file is a notes file, with every key that someone else put in it.
type file struct {
	path  string
	keys  object // nil if there is no such file
	notes []entry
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
	return json.Marshal(with(e.keys, map[string]any{"t_ns": e.T, "text": e.Text}))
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
		Owner json.RawMessage `json:"notes_of"`
	}
	if err := cmp.Or(json.Unmarshal(text, &f.keys), json.Unmarshal(text, &ours)); err != nil {
		return err
	}
	f.notes = ours.Notes
	if ours.Owner != nil {
		return json.Unmarshal(ours.Owner, &f.owner)
	}
	return nil
}

func (f *file) list() []edit.Note {
	if f.keys == nil {
		return nil
	}
	notes := []edit.Note{}
	for _, e := range f.notes {
		notes = append(notes, e.Note)
	}
	return notes
}

// change does to the file's notes what turned one list into another. What others did meanwhile stays.
func (f *file) change(before, after []edit.Note) {
	added := without(after, before)
	for _, gone := range without(before, after) {
		i := slices.IndexFunc(f.notes, func(e entry) bool { return e.Note == gone })
		if i < 0 {
			continue
		}
		edited := slices.IndexFunc(added, func(n edit.Note) bool { return n.T == gone.T })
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

// without returns notes less one for each of others.
func without(notes, others []edit.Note) []edit.Note {
	notes = slices.Clone(notes)
	for _, other := range others {
		if i := slices.Index(notes, other); i >= 0 {
			notes = slices.Delete(notes, i, i+1)
		}
	}
	return notes
}

func (f *file) write() error {
	return cli.WriteFile(f.path, true, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(with(f.keys, map[string]any{"notes": append([]entry{}, f.notes...), "notes_of": f.owner}))
	})
}

// staleLock is far longer than a save takes, so a lock that old is that of a viewer that was killed.
const staleLock = 2 * time.Second

// lock keeps two viewers from saving at once. If no lock can be made, neither can the file, and saving says why.
func lock(path string) (unlock func()) {
	name := path + ".lock"
	for waited := time.Duration(0); ; waited += 10 * time.Millisecond {
		held, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			_ = held.Close() // nothing was written
		}
		if !errors.Is(err, fs.ErrExist) || waited > staleLock {
			return func() { _ = os.Remove(name) } // the next save takes over one that is left
		}
		time.Sleep(10 * time.Millisecond)
	}
}
