package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
)

// library is the files that may be served: one, or the recordings in a folder. Names have slashes, and count from that folder.
type library struct {
	folder string
	real   string   // the folder's absolute path, with no link in it
	root   *os.Root // of the folder, through which no link leads out
	only   string   // the one file's name, or empty

	turn      chan struct{} // held while a summary is made, so that they take one core, and to guard summaries
	summaries map[entry]summary
}

func openLibrary(given string) (*library, error) {
	info, err := os.Stat(given)
	if err != nil {
		return nil, plain(given, err)
	}
	l := &library{folder: given, turn: make(chan struct{}, 1), summaries: map[entry]summary{}}
	if !info.IsDir() {
		l.folder, l.only = filepath.Dir(given), filepath.Base(given)
	}
	l.real, err = filepath.Abs(l.folder)
	if err == nil {
		l.real, err = filepath.EvalSymlinks(l.real)
	}
	if err == nil {
		l.root, err = os.OpenRoot(l.folder)
	}
	return l, plain(given, err)
}

// plain words an error of the file system with the name that the user knows, and no other path.
func plain(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", name, pathErr.Err)
	}
	return err
}

var errNotServed = errors.New("it is not among the files that are served")

func hidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.HasPrefix(part, ".") })
}

// open returns a regular file. The one file that was given may be a link to anywhere, since it was named.
func (l *library) open(name string) (*os.File, error) {
	stat, open := l.root.Stat, l.root.Open
	switch {
	case l.only != "" && name == l.only:
		stat = func(string) (fs.FileInfo, error) { return os.Stat(l.pathOf(name)) }
		open = func(string) (*os.File, error) { return os.Open(l.pathOf(name)) }
	case l.only != "" || !fs.ValidPath(name) || hidden(name) || !l.isRecording(name):
		return nil, fmt.Errorf("%s: %w", name, errNotServed)
	default:
		target, err := l.resolve(name)
		if err != nil {
			return nil, plain(name, err)
		}
		if hidden(target) || !l.isRecording(target) {
			return nil, fmt.Errorf("%s: %w", name, errNotServed)
		}
	}
	if info, err := stat(name); err == nil && !info.Mode().IsRegular() { // to open a pipe would wait for its writer
		return nil, fmt.Errorf("%s: it is no regular file", name)
	}
	file, err := open(name)
	return file, plain(name, err)
}

// resolve returns the name that a name leads to through any links. One outside the folder starts with "..", and so counts as hidden.
func (l *library) resolve(name string) (string, error) {
	target, err := filepath.EvalSymlinks(filepath.Join(l.real, filepath.FromSlash(name)))
	if err != nil {
		return "", err
	}
	within, err := filepath.Rel(l.real, target)
	return filepath.ToSlash(within), err
}

func (l *library) pathOf(name string) string {
	return filepath.Join(l.folder, filepath.FromSlash(name))
}

// checkNotes fails if a recording's notes file or its lock is a link to a hidden file, or out of the folder.
func (l *library) checkNotes(name string) error {
	folder, base := path.Dir(name), path.Base(name)
	entries, err := fs.ReadDir(l.root.FS(), folder)
	for _, e := range entries {
		isNotes := strings.HasPrefix(e.Name(), base+".") && strings.HasSuffix(e.Name(), ".notes.json")
		if !isNotes && e.Name() != notes.LockName(base) || e.Type().IsRegular() {
			continue
		}
		link := path.Join(folder, e.Name())
		target, unresolved := l.resolve(link)
		info, missing := l.root.Stat(link)
		if unresolved != nil || missing != nil || hidden(target) || !info.Mode().IsRegular() {
			return fmt.Errorf("%s leads to no file among those that are served", e.Name())
		}
	}
	return plain(name, err)
}

// entry is a file as it is at one time.
type entry struct {
	Name     string    `json:"name"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

const maxListed = 10_000

// list returns the recordings, the newest first.
func (l *library) list(ctx context.Context) ([]entry, error) {
	entries := []entry{}
	err := fs.WalkDir(l.root.FS(), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case len(entries) == maxListed:
			return fs.SkipAll
		case name != "." && (err != nil || hidden(name)) && e.IsDir():
			return fs.SkipDir
		case err != nil:
			return err
		}
		if listed, ok := l.entryOf(name); ok {
			entries = append(entries, listed)
		}
		return nil
	})
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.Name, b.Name)) })
	return entries, plain(".", err)
}

// entryOf passes over what is not served, and what is only named like a recording.
func (l *library) entryOf(name string) (_ entry, ok bool) {
	file, err := l.open(name)
	if err != nil {
		return entry{}, false
	}
	defer func() { _ = file.Close() }() // only read
	info, err := file.Stat()
	if err != nil {
		return entry{}, false
	}
	r, err := record.NewReader(file, name)
	if err == nil {
		_ = r.Close() // only read
	}
	return entry{name, info.Size(), info.ModTime().UTC()}, !errors.Is(err, record.ErrForeign) || path.Ext(name) == ".hsr"
}

func (l *library) isRecording(name string) bool {
	return record.LikelyFile(name) || record.Listed(l.root.FS(), name)
}
