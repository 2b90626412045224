package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// LiveFile is an output that is of use while it grows, as a recording of a running game is. It needs
// its name from the start, so a file that had that name waits as NAME.old until the new one has ended well.
type LiveFile struct {
	io.WriteCloser
	// Path is where the file is. Finish changes it if the old file gets its name back.
	Path string

	target, aside string // empty unless it is a regular file, and unless there was an old one
}

// Create starts a LiveFile. The path "-" is stdout.
func Create(path string, force bool) (*LiveFile, error) {
	inPlace, err := openInPlace(path)
	if inPlace != nil || err != nil {
		return &LiveFile{WriteCloser: inPlace, Path: path}, err
	}
	d, err := findDestination(path, force)
	if err != nil {
		return nil, err
	}
	f := &LiveFile{Path: path, target: d.path}
	if d.old != nil {
		f.aside, err = moveToUnused(d.path, d.path, ".old")
		if err != nil {
			return nil, cannotWrite(path, err)
		}
	}
	f.WriteCloser, err = d.create(d.path)
	if err != nil {
		return nil, cmp.Or(f.restore(), cannotWrite(path, err))
	}
	return f, nil
}

func moveToUnused(from, base, ext string) (string, error) {
	return Unused(base, ext, func(path string) error {
		if _, err := os.Lstat(path); err == nil {
			return ErrExists
		}
		return os.Rename(from, path)
	})
}

// IsRegular reports whether the file can be opened again by its Path.
func (f *LiveFile) IsRegular() bool { return f.target != "" }

func (f *LiveFile) restore() error {
	if f.aside == "" {
		return nil
	}
	return os.Rename(f.aside, f.target)
}

// Finish closes the file. If all went well, the old one goes. Otherwise, or if that turns
// out to have been the input, the old one gets its name back and the new one another.
func (f *LiveFile) Finish(wentWell bool) error {
	err := f.Close()
	if f.aside == "" {
		return err
	}
	wasInput := checkNotInput(f.aside)
	if wentWell && err == nil && wasInput == nil {
		return os.Remove(f.aside)
	}
	ext := filepath.Ext(f.target)
	moved, moving := moveToUnused(f.target, strings.TrimSuffix(f.target, ext)+"-new", ext)
	if moving != nil {
		return fmt.Errorf("the old %s is now %s: %w", f.Path, f.aside, moving)
	}
	if wasInput != nil {
		err = fmt.Errorf("%w, so the recording is in %s", cannotWrite(f.Path, wasInput), moved)
	}
	f.Path = moved
	return cmp.Or(f.restore(), err)
}

// Discard closes and removes a file that is of no use, and gives the old one its name back.
func (f *LiveFile) Discard() error {
	if err := f.Close(); err != nil || !f.IsRegular() {
		return err
	}
	return cmp.Or(os.Remove(f.target), f.restore())
}
