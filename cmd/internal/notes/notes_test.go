package notes

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

const session = `{"type":"session","version":1,"tick_rate":60}` + "\n"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func note(text string) []edit.Note { return []edit.Note{{T: time.Second, Text: text}} }

func adding(text string) Change { return Change{Edits: []Edit{{Added: note(text)}}} }

func line(kind, text string) string {
	return fmt.Sprintf(`{"type":%q,"t":1,"text":%q}`+"\n", kind, text)
}

func trace(t *testing.T, lines string) (path string) {
	path = filepath.Join(t.TempDir(), "game.jsonl")
	must(0, os.WriteFile(path, []byte(session+lines), 0o600))
	return path
}

// wantTexts checks the notes that a copy of a recording would get, in the order of the alphabet.
func wantTexts(t *testing.T, path, want string) {
	t.Helper()
	notes, _, err := Beside(path).List()
	var texts []string
	for _, n := range notes {
		texts = append(texts, n.Text)
	}
	slices.Sort(texts)
	if got := strings.Join(texts, " "); got != want || err != nil {
		t.Errorf("the notes are %q, not %q: %v", got, want, err)
	}
}

func TestBuiltInNotesThatWereNotYetReadStillCount(t *testing.T) {
	path := trace(t, line("note", "early")+line("note", "unwanted")+`{"type":"shot","t":1}`+"\n"+line("note", "late"))
	c := Change{BuiltIn: slices.Concat(note("early"), note("unwanted")), Edits: []Edit{{Added: note("mine"), Removed: note("unwanted")}}}
	must(Beside(path).Save(c))
	wantTexts(t, path, "early late mine")

	must(Beside(path).Save(Change{Edits: []Edit{{Removed: note("late")}}}))
	wantTexts(t, path, "early mine")

	must(Beside(path).Save(Change{ReadAll: true}))
	wantTexts(t, path, "early mine")
	if text := string(must(os.ReadFile(path + ending))); strings.Contains(text, takenKey) {
		t.Errorf("a complete file has %s", text)
	}
}

func TestAFileThatListsNothingAsTakenReplacesEveryBuiltInNote(t *testing.T) {
	path := trace(t, line("note", "deleted"))
	must(0, os.WriteFile(path+ending, []byte(`{"notes":[{"t_ns":1,"text":"kept"}]}`), 0o600))
	must(Beside(path).Save(Change{BuiltIn: note("deleted"), Edits: adding("new").Edits}))
	wantTexts(t, path, "kept new")
}

func TestAChangeCanBeAppliedTwice(t *testing.T) {
	c := Change{BuiltIn: note("in"), Edits: []Edit{{Added: note("a")}, {Removed: note("a"), Added: note("b")}, {Removed: note("in")}, {Added: note("c")}}}
	once := Kept{}.Apply(c)
	if twice := once.Apply(c); !slices.Equal(once.Notes, slices.Concat(note("b"), note("c"))) || !slices.Equal(twice.Notes, once.Notes) {
		t.Errorf("once gives %v, and twice %v", once, twice)
	}
}

func TestAFileThatDisappearsIsWrittenAgain(t *testing.T) {
	path := trace(t, "")
	book := Beside(path)
	must(book.Save(adding("a")))
	must(0, os.Remove(path+ending))
	must(book.Save(adding("b")))
	wantTexts(t, path, "a b")
}

func TestNotesOfAYoungRecordingDoNotGoToTheNextMatch(t *testing.T) {
	path := trace(t, line("mark", "lobby"))
	must(Beside(path).Save(adding("a")))
	must(0, os.WriteFile(path, []byte(session+line("mark", "lobby")+line("mark", "one match")), 0o600))
	must(Beside(path).Save(adding("b")))
	wantTexts(t, path, "a b")
	must(0, os.WriteFile(path, []byte(session+line("mark", "lobby")+line("mark", "another")), 0o600))
	wantTexts(t, path, "")
}

func TestASaveHoldsTheSystemsLockWhileItWorks(t *testing.T) {
	path := trace(t, "")
	other := flock.New(filepath.Join(filepath.Dir(path), LockName("game.jsonl")))
	book := For(path, func() (*record.Reader, error) {
		if must(other.TryLock()) {
			t.Error("another viewer got the lock during a save")
		}
		return record.Open(path)
	})
	must(book.Save(adding("a")))
	if !must(other.TryLock()) {
		t.Error("the lock is still held")
	}
	must(0, other.Unlock())
}

func TestSavesAtOnceAfterAViewerWasKilledAreAllKept(t *testing.T) {
	if path := os.Getenv("HINDSIGHT_TEST_HOLD_LOCK"); path != "" { // this is the viewer
		defer must(lock(path))()
		fmt.Println("locked")
		must(io.ReadAll(os.Stdin))
		return
	}
	path := trace(t, "")
	viewer := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	viewer.Env = append(os.Environ(), "HINDSIGHT_TEST_HOLD_LOCK="+path)
	must(viewer.StdinPipe())
	said := bufio.NewReader(must(viewer.StdoutPipe()))
	must(0, viewer.Start())
	must(said.ReadString('\n'))

	var saves sync.WaitGroup
	for _, text := range "abcdefghijklmnop" {
		saves.Go(func() { must(Beside(path).Save(adding(string(text)))) })
	}
	must(0, viewer.Process.Kill())
	_ = viewer.Wait() // it was killed
	saves.Wait()
	wantTexts(t, path, "a b c d e f g h i j k l m n o p")
}
