// Package export writes the diagnosis of recordings as Parquet tables.
//
// Each table is a folder, with one file for each recording that has rows in it. No row is ever doubled or
// broken, whatever is killed and however many programs write at once, since a file's name follows from the
// recording's events, and the file gets that name only when it is whole. That takes no lock.
// Each step is on the disk before the next begins, so a power cut is no worse than a kill.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
)

const (
	sessions = "sessions"
	// receiptsDir starts with the mark by which Spark and Hive pass over a folder.
	receiptsDir = "_exported"
	// schemaFile has no rows. With it, a query of a table that is still empty finds the columns.
	schemaFile = "schema"
	// A draft is written in one go, so one of this age was left by a run that was killed.
	abandoned = time.Hour
)

// Folder is where the tables are. Call IsDone for a file before it is read, and Add after.
type Folder struct {
	dir      string
	receipts map[string][]receipt // by head, in order of size; those that were there at the start
	pending  map[string]source    // by path
	// syncFolder is cli.SyncFolder, unless a test watches the order of the steps.
	syncFolder func(path string) error
}

// source is a file that has no receipt yet.
type source struct {
	content
	earlier []receipt // for when it was shorter
}

// Open makes the tables that are missing, and adds the columns that those of an earlier release lack.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir, map[string][]receipt{}, map[string]source{}, cli.SyncFolder}
	for _, t := range tables {
		if err := f.prepare(t); err != nil {
			return nil, err
		}
	}
	entries, err := f.list(receiptsDir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if r, ok := parseReceipt(entry.Name()); ok {
			f.receipts[r.head] = append(f.receipts[r.head], r)
		}
	}
	for _, alike := range f.receipts {
		slices.SortFunc(alike, func(a, b receipt) int { return cmp.Compare(a.size, b.size) })
	}
	return f, f.sync(".")
}

// sync puts the names in one of the folder's own on the disk.
func (f *Folder) sync(name string) error { return f.syncFolder(filepath.Join(f.dir, name)) }

// list makes one of the folder's own, if need be, and returns what is in it.
func (f *Folder) list(name string) ([]os.DirEntry, error) {
	dir := filepath.Join(f.dir, name)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", f.dir, err)
	}
	return os.ReadDir(dir)
}

func (f *Folder) prepare(t table) error {
	entries, err := f.list(t.name)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), cli.DraftPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.Remove(filepath.Join(f.dir, t.name, entry.Name())) // no reader sees it anyway
		}
	}
	if exists(f.path(t.name, schemaFile)) {
		return f.widenTable(t, entries)
	}
	empty, _, err := t.encode(nil)
	if err != nil {
		return err
	}
	return f.put(t.name, schemaFile, empty)
}

func (f *Folder) path(table, session string) string {
	return filepath.Join(f.dir, table, session+".parquet")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// put writes a file whole or not at all. One that is there already has the same rows, and stays.
func (f *Folder) put(table, session string, data []byte) error {
	err := cli.WriteFile(f.path(table, session), false, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil && !errors.Is(err, cli.ErrExists) {
		return err
	}
	return f.sync(table) // also for one that was there, whose writer may not have got this far
}

// IsDone reports whether a file's rows are in the tables, which it tells without decoding the file.
// It is false for a pipe, and for a file that cannot be read.
func (f *Folder) IsDone(path string) (bool, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || path == "-" {
		return false, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, nil
	}
	defer func() { _ = file.Close() }() // only read
	c, starts, err := identify(file, f.receipts)
	if err != nil {
		return false, nil
	}
	if n := len(starts); n > 0 && starts[n-1].content == c {
		// Two exports may have read it at once while it grew, and then neither knew of the other's rows.
		session, place := starts[n-1].session, placeOf(path)
		return true, f.withdraw(slices.DeleteFunc(starts, func(r receipt) bool { return r.place != place }), session)
	}
	f.pending[path] = source{c, starts}
	return false, nil
}

// withdraw removes the rows that a file had when it was shorter. Their receipts
// stay, so that a copy from that time is not exported again.
func (f *Folder) withdraw(earlier []receipt, keep string) error {
	for _, r := range earlier {
		if r.session == keep {
			continue
		}
		for _, t := range slices.Backward(tables) {
			err := os.Remove(f.path(t.name, r.session))
			if err == nil {
				err = f.sync(t.name)
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// Encoded is a recording's rows, ready to be written.
type Encoded struct {
	session string
	files   map[string][]byte
	// Rows counts them by table.
	Rows map[string]int
}

// Encode reads a recording to its end. byDesign adds to the session's "by_design".
func Encode(r *record.Reader, byDesign ...string) (*Encoded, error) {
	m, err := read(r, byDesign)
	if err != nil {
		return nil, err
	}
	e := &Encoded{m.origin.Session, map[string][]byte{}, map[string]int{}}
	for _, t := range tables {
		e.files[t.name], e.Rows[t.name], err = t.encode(m)
		if err != nil {
			return nil, fmt.Errorf("%s: cannot encode its %s: %w", r.Name(), t.name, err)
		}
	}
	return e, nil
}

// Add writes the rows of the file at a path. It reports whether they are new: they are not if the same recording
// has been exported in another form. The steps are in such an order that a kill between any two loses
// only rows that the next run writes again.
func (f *Folder) Add(path string, e *Encoded) (isNew bool, err error) {
	from, isFile := f.pending[path]
	if err := f.withdraw(from.earlier, e.session); err != nil {
		return false, err
	}
	isNew = !exists(f.path(sessions, e.session))
	for _, t := range tables {
		if e.Rows[t.name] == 0 {
			continue
		}
		if err := f.put(t.name, e.session, e.files[t.name]); err != nil {
			return false, err
		}
	}
	if !isFile {
		return isNew, nil
	}
	// A receipt needs no sync. Without it, the next run only reads the file again.
	return isNew, os.WriteFile(filepath.Join(f.dir, receiptsDir, receipt{from.content, placeOf(path), e.session}.name()), nil, 0o666)
}
