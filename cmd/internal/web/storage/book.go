// Package storage keeps notes in a browser's own storage: those of a recording that no server has, and
// edits that a server has yet to save. A file has no path there, so it is known by a fingerprint of its content.
package storage

import (
	"encoding/json"
	"io"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record/edit"
)

// Store is a browser's storage, which all its tabs share.
type Store interface {
	// Under returns the values of the keys that start with a prefix.
	Under(prefix string) (map[string]string, error)
	// Set stores a value, or removes the key if that is empty.
	Set(key, value string) error
}

const (
	entryPrefix = "hindsight-match-"
	// Older pages, which live on as bug reports, keep a list of notes under this prefix and a sum of the file's first bytes.
	oldPrefix = "hindsight-notes-"
	oldSummed = 256 << 10
)

// entry is what is stored for one match.
type entry struct {
	notes.Kept
	// Files has the fingerprint of the recording at each size at which notes were saved, the smallest first.
	Files []fingerprint `json:"files"`
	// Old is an older page's list as of the last save. Only what that page has changed since then is taken over.
	Old []edit.Note `json:"old,omitempty"`
}

// Book is the notes of one recording. It is a debrief.Notebook.
type Book struct {
	store Store
	file  *fingerprinter
}

// NewBook returns the book of a file.
func NewBook(store Store, file File) *Book { return &Book{store, newFingerprinter(file)} }

// Read returns the notes. A browser that has no storage has none, and says so at the first save.
func (b *Book) Read() (kept notes.Kept, warning string, err error) {
	now, err := b.file.now()
	if err != nil {
		return notes.Kept{}, "", err
	}
	_, e, _ := b.load(now)
	if len(e.Files) == 0 && len(e.Old) > 0 && now.Size >= oldSummed {
		warning = "an older page stored these notes, and it could not tell apart matches that start alike"
	}
	return e.Kept, warning, nil
}

// Save applies a change to what is stored now, so it keeps what other tabs have done.
func (b *Book) Save(c notes.Change) (notes.Kept, error) {
	now, err := b.file.now()
	if err != nil {
		return notes.Kept{}, err
	}
	key, e, err := b.load(now)
	if err != nil {
		return notes.Kept{}, err
	}
	e.Kept = e.Apply(c)
	if len(e.Files) == 0 || e.Files[len(e.Files)-1].Size < now.Size {
		e.Files = append(e.Files, now)
	}
	text, _ := json.Marshal(e) // any entry can be
	return e.Kept, b.store.Set(key, string(text))
}

// load returns the recording's entry, which may be a new one, with an older page's notes in it.
func (b *Book) load(now fingerprint) (key string, e entry, err error) {
	oldSum, err := sumOf(io.NewSectionReader(b.file.file, 0, oldSummed))
	if err != nil {
		return "", entry{}, err
	}
	key, e, err = b.find(now)
	if err != nil {
		return "", entry{}, err
	}
	stored, err := b.store.Under(oldPrefix + oldSum)
	var old notes.Kept
	if json.Unmarshal([]byte(stored[oldPrefix+oldSum]), &old) != nil {
		return key, e, err
	}
	if e.Notes == nil && now.Size < oldSummed {
		// The sum covers the whole file, so the list is surely this match's, and it stands for the built-in notes too.
		e.Notes = []edit.Note{}
	}
	e.Kept = e.Apply(notes.Change{Edits: []notes.Edit{notes.Between(e.Old, old.Notes)}})
	e.Old = old.Notes
	return key, e, nil
}

// find returns the entry that fits the most of the file, or else an empty one under a new key.
func (b *Book) find(now fingerprint) (key string, best entry, err error) {
	stored, err := b.store.Under(entryPrefix)
	key = entryPrefix + now.Sum
	longest := int64(-1)
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		var e entry
		if json.Unmarshal([]byte(stored[name]), &e) != nil {
			continue
		}
		// The largest fingerprint that the file is long enough for decides. Another match may fit the smaller ones.
		within := slices.DeleteFunc(slices.Clone(e.Files), func(p fingerprint) bool { return p.Size > now.Size })
		if len(within) == 0 {
			continue
		}
		largest := within[len(within)-1]
		fits, err := b.file.fits(largest)
		if err != nil {
			return "", entry{}, err
		}
		if fits && largest.Size > longest {
			key, best, longest = name, e, largest.Size
		}
	}
	return key, best, err
}
