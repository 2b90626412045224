package record_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/hindsight/hindsight/record"
)

func TestAFolderIsSearchedByContent(t *testing.T) {
	const (
		session = `{"type":"session","version":1,"tick_rate":60}` + "\n"
		frame   = `{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[]}` + "\n"
		trace   = session + frame
		noise   = "Loading the level\n"
	)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write([]byte(noise + trace)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	listed := map[string]string{
		"a.jsonl": trace, "a.json": trace, "a.ndjson": trace, "a.TXT": noise + trace, "deep/a.log": noise + trace,
		"a.log.2.gz": zipped.String(), "run-17": trace, "a.dat": trace, "headless.log": noise + frame, "empty.hsr": "",
	}
	foreign := map[string]string{
		"b.jsonl": `{"a":1}`, "b.log": noise, "b.json": "{\n \"tick_rate\": 60\n}", "empty.txt": "", "session.json": session, ".a.log": trace,
	}
	unrelated := map[string]string{
		"README.md": "Write this:\n" + trace, "a.jsonl.notes.json": `{"notes":[]}`, "a.png": "\x89PNG{\"",
	}
	files := fstest.MapFS{}
	for _, some := range []map[string]string{listed, foreign, unrelated} {
		for name, text := range some {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	paths, passedOver, err := record.FilesIn(dir)
	if err != nil || passedOver != len(foreign) {
		t.Errorf("it passed over %d files, want %d: %v", passedOver, len(foreign), err)
	}
	for name := range files {
		if _, want := listed[name]; slices.Contains(paths, filepath.Join(dir, name)) != want {
			t.Errorf("%s should be listed: %v", name, want)
		}
	}
}
