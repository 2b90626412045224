// Package notes keeps people's notes in a file beside a recording, which is therefore never written to.
//
// The file is PATH.notes.json. If that belongs to another match that once had the
// path, this match's notes are in PATH.SUM.notes.json, and neither loses any.
package notes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

const ending = ".notes.json"

// Book is the notes of one recording.
type Book struct {
	path string // of the recording; empty if it has no place for notes
	open Opener
	// known is the notes as the viewer last had them from the file, so that a save can tell what the viewer changed.
	known  []edit.Note
	loaded bool // known came from a file
}

// For returns the book of a recording that was opened at a path. An empty path stands for a pipe.
func For(path string, open Opener) *Book { return &Book{path: path, open: open} }

// Beside is For the recording that is at a path now.
func Beside(path string) *Book {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.Mode().IsRegular() {
		return For("", nil)
	}
	return For(path, func() (*record.Reader, error) { return record.Open(path) })
}

// find returns the recording's file, which may not exist yet, and whether the usual name is another match's.
func (b *Book) find() (f *file, taken bool, err error) {
	f, err = read(b.path + ending)
	if err != nil {
		return nil, false, err
	}
	owns, err := b.open.owns(f.owner)
	if owns && f.keys != nil || err != nil {
		return f, false, err
	}
	entries, _ := os.ReadDir(filepath.Dir(b.path)) // without the list, a save still finds its file by name
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), filepath.Base(b.path)+".") || !strings.HasSuffix(entry.Name(), ending) {
			continue
		}
		other, err := read(filepath.Join(filepath.Dir(b.path), entry.Name()))
		if err != nil || other.owner == nil || entry.Name() != filepath.Base(b.path)+"."+other.owner.Sum+ending {
			continue
		}
		if ours, _ := b.open.owns(other.owner); ours {
			return other, false, nil
		}
	}
	if owns {
		return f, false, nil
	}
	o, err := b.open.owner(ownerEvents)
	if err != nil {
		return nil, false, err
	}
	f, err = read(b.path + "." + o.Sum + ending)
	return f, true, err
}

// Read returns the notes, or nil if there is no file. warning is empty unless there are another match's.
func (b *Book) Read() (notes []edit.Note, warning string, err error) {
	if b.path == "" {
		return nil, "", nil
	}
	f, taken, err := b.find()
	if err != nil {
		return nil, "", err
	}
	if taken {
		warning = fmt.Sprintf("the notes in %s are left out: they belong to another recording that had this name", b.path+ending)
	}
	b.known, b.loaded = f.list(), f.keys != nil
	return b.known, warning, nil
}

// Save stores what has changed since the last Read or Save, and returns the notes with those that
// others have saved meanwhile. After an error the changes are still due. builtIn is the
// notes inside the recording, which the viewer shows until there is a file.
func (b *Book) Save(notes, builtIn []edit.Note) ([]edit.Note, error) {
	if b.path == "" {
		return nil, errors.New("a recording from a pipe has no place for notes")
	}
	defer lock(b.path + ending)()
	f, _, err := b.find()
	if err != nil { // it is left for its owner to mend
		return nil, err
	}
	before := b.known
	if !b.loaded {
		before = builtIn
	}
	if f.keys == nil {
		f.change(nil, before)
	}
	f.change(before, notes)
	if err := b.claim(f); err != nil {
		return nil, err
	}
	b.known, b.loaded = f.list(), true
	return b.known, nil
}

// claim writes a file as this recording's.
func (b *Book) claim(f *file) error {
	if f.owner == nil {
		o, err := b.open.owner(ownerEvents)
		if err != nil {
			return err
		}
		f.owner = &o
	}
	if f.keys == nil {
		f.keys = object{}
	}
	return f.write()
}

// Claim is for a path whose recording is about to be replaced. If the
// notes beside it do not say whose they are, it makes them say so, or the next match would get them.
func Claim(path string) {
	b := Beside(path)
	if _, err := os.Stat(path + ending); err != nil || b.path == "" {
		return
	}
	defer lock(path + ending)()
	if f, err := read(path + ending); err == nil && f.owner == nil {
		_ = b.claim(f) // if the old recording cannot be read, there is no telling
	}
}
