package debrief

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/view/ui"
)

func TestANoteAddedDuringReadingKeepsTheBuiltInOnes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.hsr")
	check(t, os.WriteFile(path, recordingOf(t, session+shot(1)+shot(2)+`{"type":"note","t":9,"text":"later"}`), 0o600))
	paused := make(chan struct{})
	resume := sync.OnceFunc(func() { close(paused) })
	defer resume()
	d, err := Open(path, Options{Breathe: func() { <-paused }})
	check(t, err)
	await(t, d, "Notes 1", addNote...)
	saved(t, d)
	if all, _, err := notes.Beside(path).List(); len(all) != 2 {
		t.Errorf("a copy made now would get %v: %v", all, err)
	}

	resume()
	await(t, d, "Notes 2")
	check(t, d.Close())
	wantsIn(t, path+".notes.json", "remember", "later", "no: built_in_taken")
}

func TestAViewerThatOnlyLooksWritesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "game.hsr")
	check(t, os.WriteFile(path, recordingOf(t, session+shot(1)+`{"type":"note","t":9,"text":"built in"}`), 0o600))
	d, err := Open(path, Options{})
	check(t, err)
	await(t, d, "Notes 1")
	check(t, d.Close())
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("the folder has %v", files)
	}
}

func TestAFailedSaveStaysOnTheScreenAndIsTriedAgain(t *testing.T) {
	for _, mended := range []bool{true, false} {
		path := filepath.Join(t.TempDir(), "game.jsonl")
		check(t, os.WriteFile(path, []byte(session+shot(1)), 0o600))
		check(t, os.WriteFile(path+".notes.json", []byte("{"), 0o600))
		d, err := Open(path, Options{})
		check(t, err)
		await(t, d, "Shot 1")
		await(t, d, "The notes are not saved", addNote...)
		await(t, d, "The notes are not saved", ui.Event{Key: "Right"})
		want := []string{"game.jsonl at 0:01.000: remember"}
		if mended {
			check(t, os.Remove(path+".notes.json"))
			saved(t, d)
			wantsIn(t, path+".notes.json", "remember")
			want = nil
		}
		check(t, d.Close())
		if got := d.UnsavedNotes(); !slices.Equal(got, want) {
			t.Errorf("the unsaved notes are %q", got)
		}
	}
}
