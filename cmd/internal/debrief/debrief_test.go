package debrief

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/view/ui"
)

const session = `{"type":"session","version":1,"tick_rate":60}` + "\n"

func shot(n int) string {
	return fmt.Sprintf(`{"type":"shot","t":%d,"client":1,"shot":%[1]d,"origin":[0,0],"aim":[1,0],"render_tick":1}`+"\n", n)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, path string, opts Options) *Debrief {
	t.Helper()
	d, err := Open(path, opts)
	check(t, err)
	t.Cleanup(func() { check(t, d.Close()) })
	return d
}

// await gives input, and then draws each time that the debrief asks, until some text is on the screen.
func await(t *testing.T, d *Debrief, want string, input ...ui.Event) {
	t.Helper()
	for text := ""; ; input, text = nil, "" {
		for _, op := range d.Frame(time.Now(), ui.Pt(1280, 720), input).List.Ops {
			text += op.Text + " "
		}
		if strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			return
		}
		select {
		case <-d.Wake:
		case <-time.After(time.Minute):
			t.Fatalf("no %q in: %s", want, text)
		}
	}
}

var addNote = []ui.Event{{Action: ui.Type, Key: "n"}, {Action: ui.Type, Key: "remember"}, {Key: "Enter"}}

func TestFollowsAGrowingTrace(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "live.jsonl"))
	check(t, err)
	write := func(text string) {
		_, err := file.WriteString(text)
		check(t, err)
	}
	write(session + shot(1) + shot(2)[:20])
	d := start(t, file.Name(), Options{Follow: true})
	await(t, d, "Why #1")
	write(shot(2)[20:])
	await(t, d, "Why #2")
	write(`{"type":"shot","t":3}` + "\n")
	await(t, d, `live.jsonl:4: shot: "client" is missing`)
	check(t, file.Close())
}

func TestNotesAreThereOnReopening(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.jsonl")
	check(t, os.WriteFile(path, []byte(session+shot(1)), 0o400))
	d := start(t, path, Options{})
	await(t, d, "Why #1")
	await(t, d, "Notes 1", addNote...)
	await(t, start(t, path, Options{}), "Note: remember")
}

func TestNotesThatCannotBeSavedSaySo(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "game.jsonl")
	check(t, os.WriteFile(path, []byte(session+shot(1)), 0o600))
	check(t, os.WriteFile(notesPath(path), []byte("someone's {"), 0o600))
	d := start(t, path, Options{})
	await(t, d, "cannot read the notes")
	await(t, d, "Why #1")
	await(t, d, "The notes are not saved", addNote...)
	if kept, _ := os.ReadFile(notesPath(path)); string(kept) != "someone's {" {
		t.Errorf("the unreadable notes became %q", kept)
	}

	check(t, os.RemoveAll(dir)) // root may write to a read-only folder, but not to a missing one
	await(t, d, "cannot write", addNote...)
	await(t, d, "No report: cannot write", ui.Event{Action: ui.Type, Key: "b"})
	await(t, d, "Notes 2")
}
