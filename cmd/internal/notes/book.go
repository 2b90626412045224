//go:build !js

package notes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

const ending = ".notes.json"

// Book is the notes file of one recording. Any number of books may share a file.
type Book struct {
	path string // of the recording; empty if it has no place for notes
	open Opener

	mu     sync.Mutex // guards the rest
	summed owner      // the last that was made of the recording
	// known is the notes as of the last Read or Save. If their file disappears, the next save writes them again.
	known Kept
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
	owns, err := b.owns(f.owner)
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
		if ours, _ := b.owns(other.owner); ours {
			return other, false, nil
		}
	}
	if owns {
		return f, false, nil
	}
	o, err := b.owner(ownerEvents)
	if err != nil {
		return nil, false, err
	}
	f, err = read(b.path + "." + o.Sum + ending)
	return f, true, err
}

// Read returns the notes. warning is empty unless there are another match's.
func (b *Book) Read() (kept Kept, warning string, err error) {
	if b.path == "" {
		return Kept{}, "", nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	f, taken, err := b.find()
	if err != nil {
		return Kept{}, "", err
	}
	if taken {
		warning = fmt.Sprintf("the notes in %s are left out: they belong to another recording that had this name", b.path+ending)
	}
	if f.keys != nil {
		b.known = f.kept()
	}
	return f.kept(), warning, nil
}

// List is Read for a command that copies the recording. See [Kept.List].
func (b *Book) List() (notes []edit.Note, warning string, err error) {
	kept, warning, err := b.Read()
	if err == nil {
		notes, err = kept.List(b.open)
	}
	return notes, warning, err
}

// Known returns the notes as of the last Read or Save.
func (b *Book) Known() Kept {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.known
}

// Save applies a change to the file, and returns the notes with those that others have saved meanwhile.
func (b *Book) Save(c Change) (Kept, error) {
	if b.path == "" {
		return Kept{}, errors.New("a recording from a pipe has no place for notes")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	unlock, err := lock(b.path)
	if err != nil {
		return Kept{}, err
	}
	defer unlock()
	f, _, err := b.find()
	if err != nil { // it is left for its owner to mend
		return Kept{}, err
	}
	before := b.known
	if f.keys != nil {
		before = f.kept()
	}
	f.set(before.Apply(c))
	if err := b.claim(f); err != nil {
		return Kept{}, err
	}
	b.known = f.kept()
	return b.known, nil
}

// claim writes a file as this recording's.
func (b *Book) claim(f *file) error {
	// An owner that was made of the few events of a young recording may fit other matches too, so it is
	// made again. That is not done for a file that has the sum in its name, nor from fewer events than before.
	if f.owner == nil || f.owner.Events < ownerEvents && f.path == b.path+ending {
		o, err := b.owner(ownerEvents)
		if err != nil {
			return err
		}
		if f.owner == nil || o.Events > f.owner.Events && !b.open.isDamagedWithin(o.Events) {
			f.owner = &o
		}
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
	if f, err := read(path + ending); err != nil || f.keys == nil || f.owner != nil || b.path == "" {
		return
	}
	unlock, err := lock(path)
	if err != nil { // then the notes cannot be written either
		return
	}
	defer unlock()
	if f, err := read(path + ending); err == nil && f.owner == nil {
		_ = b.claim(f) // if the old recording cannot be read, there is no telling
	}
}
