package cli

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// ErrExists is the cause of refusing to overwrite a file.
var ErrExists = errors.New("it exists already (--force replaces it)")

func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, fs.ErrExist) {
		err = ErrExists
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// special reports whether path is a device, a pipe or a folder, which must never be replaced.
func special(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// Create opens a file that is of use while it grows, as a live recording is.
func Create(path string, force bool) (*os.File, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_EXCL
	if force || special(path) {
		flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	}
	file, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return file, nil
}

// Unused calls create with base+ext, then base-2+ext and so on, until the name is free, and returns that name.
func Unused(base, ext string, create func(path string) error) (string, error) {
	path := base + ext
	for n := 2; ; n++ {
		if err := create(path); !errors.Is(err, ErrExists) {
			return path, err
		}
		path = fmt.Sprintf("%s-%d%s", base, n, ext)
	}
}

// drafts holds the names of the files that WriteFile has not finished.
var drafts sync.Map

// RemoveDrafts is for a program that is about to exit in the middle of WriteFile.
func RemoveDrafts() {
	for name := range drafts.Range {
		_ = os.Remove(name.(string)) // there is no one left to tell
	}
}

// WriteFile makes a file whole or not at all. The path "-" is stdout.
func WriteFile(path string, force bool, write func(io.Writer) error) error {
	if path == "-" {
		return write(os.Stdout)
	}
	if special(path) {
		file, err := Create(path, false)
		if err != nil {
			return err
		}
		return fill(file, path, write)
	}
	if _, err := os.Lstat(path); err == nil && !force {
		return cannotWrite(path, ErrExists)
	}

	draft := filepath.Join(filepath.Dir(path), ".hindsight-"+rand.Text()[:10])
	drafts.Store(draft, true)
	defer drafts.Delete(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer func() { _ = os.Remove(draft) }() // gone already, if it was renamed
	if err := fill(file, path, write); err != nil {
		return err
	}
	// Link, unlike Rename, fails if the name was taken meanwhile; but not every file system has it.
	if !force {
		err = os.Link(draft, path)
	}
	if force || err != nil && !errors.Is(err, fs.ErrExist) {
		err = os.Rename(draft, path)
	}
	if err != nil {
		return cannotWrite(path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

func fill(file *os.File, path string, write func(io.Writer) error) error {
	buffered := bufio.NewWriter(file)
	err := write(buffered)
	if failure := cmp.Or(buffered.Flush(), file.Close()); failure != nil {
		return cannotWrite(path, failure)
	}
	return err
}
