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
	"runtime"
	"sync"
)

// An old file is never written into. It is replaced by a new one, with its mode, only
// when that is whole, and only if it was no input. So whoever has it open keeps what they opened.

// ErrExists is the cause of refusing to overwrite a file.
var ErrExists = errors.New("it exists already (--force replaces it)")

func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	if errors.Is(err, fs.ErrExist) {
		err = ErrExists
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// IsStdout reports whether an output is the standard one, by the name "-" or by any other. Messages must then go to stderr.
func IsStdout(path string) bool {
	named, err := os.Stat(path)
	stdout, _ := os.Stdout.Stat()
	return path == "-" || err == nil && hasIdentity(named, runtime.GOOS) && os.SameFile(named, stdout)
}

// hasIdentity reports whether os.SameFile can tell a file from others. On Windows it takes all
// devices and pipes for one file, and so NUL for the console.
func hasIdentity(file fs.FileInfo, system string) bool {
	return system != "windows" || file.Mode().IsRegular()
}

// openInPlace opens stdout, a device or a pipe, which must never be replaced. For any other path it returns nil.
func openInPlace(path string) (io.WriteCloser, error) {
	if IsStdout(path) {
		if err := checkNotInput(path); err != nil {
			return nil, cannotWrite(path, err)
		}
		return unclosed{os.Stdout}, nil
	}
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
		return nil, nil //nolint:nilerr // making the file tells
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return file, nil
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// destination is a path that may be written.
type destination struct {
	path string      // with a link followed
	old  fs.FileInfo // nil if there is no file yet
}

func findDestination(path string, force bool) (destination, error) {
	d := destination{path: path}
	if _, err := os.Lstat(path); err != nil {
		return d, nil //nolint:nilerr // making the file tells
	}
	if err := checkNotInput(path); err != nil {
		return d, cannotWrite(path, err)
	}
	if !force {
		return d, cannotWrite(path, ErrExists)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		d.path = target
	}
	d.old, _ = os.Lstat(d.path) // it is there, unless it has just gone
	return d, nil
}

// create makes a new file with the old one's mode, which it has from the start.
func (d *destination) create(name string) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	if d.old == nil || !d.old.Mode().IsRegular() {
		return os.OpenFile(name, flags, 0o666)
	}
	file, err := os.OpenFile(name, flags, d.old.Mode().Perm())
	if err == nil {
		_ = file.Chmod(d.old.Mode().Perm()) // for the bits that the umask took; not every file system has modes
	}
	return file, err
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

// DraftPrefix starts the name of a file that WriteFile has not finished.
const DraftPrefix = ".hindsight-"

// drafts holds the names of the files that WriteFile has not finished.
var drafts sync.Map

// RemoveDrafts is for a program that is about to exit in the middle of WriteFile.
func RemoveDrafts() {
	for name := range drafts.Range {
		_ = os.Remove(name.(string)) // there is no one left to tell
	}
}

// CanCreateIn tries whether a folder takes a new file, and leaves none.
func CanCreateIn(folder string) error {
	file, err := os.CreateTemp(folder, DraftPrefix)
	if err != nil {
		return cannotWrite(folder, err)
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// WriteFile makes a file whole or not at all, even across a power cut. The path "-" is stdout.
func WriteFile(path string, force bool, write func(io.Writer) error) error {
	inPlace, err := openInPlace(path)
	if err != nil {
		return err
	}
	if inPlace != nil {
		return fill(inPlace, path, write)
	}
	d, err := findDestination(path, force)
	if err != nil {
		return err
	}

	draft := filepath.Join(filepath.Dir(d.path), DraftPrefix+rand.Text()[:10])
	drafts.Store(draft, true)
	defer drafts.Delete(draft)
	file, err := d.create(draft)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer func() { _ = os.Remove(draft) }() // gone already, if it was renamed
	if err := fill(synced{file}, path, write); err != nil {
		return err
	}
	if err := checkNotInput(path); err != nil { // only now has all of a pipe been seen
		return cannotWrite(path, err)
	}
	if err := publish(draft, d.path, force); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

func publish(draft, path string, force bool) error {
	// Link, unlike Rename, fails if the name was taken meanwhile; but not every file system has it.
	if !force {
		if err := os.Link(draft, path); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return os.Rename(draft, path)
}

func fill(file io.WriteCloser, path string, write func(io.Writer) error) error {
	buffered := bufio.NewWriter(file)
	err := write(buffered)
	if failure := cmp.Or(buffered.Flush(), file.Close()); failure != nil {
		return cannotWrite(path, failure)
	}
	return err
}
