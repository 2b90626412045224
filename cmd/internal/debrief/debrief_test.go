package debrief

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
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
	patience := time.After(time.Minute)
	for text := ""; ; input, text = nil, "" {
		for _, op := range d.Frame(time.Now(), ui.Pt(1280, 720), input).List.Ops {
			text += op.Text + " "
		}
		if strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			return
		}
		select {
		case <-d.Wake:
		case <-patience:
			t.Fatalf("no %q in: %s", want, text)
		}
	}
}

// saved waits until every edit of the notes is saved.
func saved(t *testing.T, d *Debrief) {
	t.Helper()
	patience := time.After(time.Minute)
	for d.Status().Saving {
		select {
		case <-d.Wake:
		case <-patience:
			t.Fatal("the notes are never saved")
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
	await(t, d, "Shot 1")
	write(shot(2)[20:])
	await(t, d, "Shot 2")
	write(`{"type":"shot","t":3}` + "\n")
	await(t, d, `live.jsonl:4: shot: "client" is missing`)
	check(t, file.Close())
}

func TestNotesAreThereOnReopening(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.jsonl")
	check(t, os.WriteFile(path, []byte(session+shot(1)), 0o400))
	d := start(t, path, Options{})
	await(t, d, "Shot 1")
	await(t, d, "Notes 1", addNote...)
	saved(t, d)
	await(t, start(t, path, Options{}), "Note: remember")
}

func TestNotesThatCannotBeSavedSaySo(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "game.jsonl")
	check(t, os.WriteFile(path, []byte(session+shot(1)), 0o600))
	check(t, os.WriteFile(path+".notes.json", []byte("someone's {"), 0o600))
	d := start(t, path, Options{})
	await(t, d, "cannot read the notes")
	await(t, d, "Shot 1")
	await(t, d, "The notes are not saved", addNote...)
	if kept, _ := os.ReadFile(path + ".notes.json"); string(kept) != "someone's {" {
		t.Errorf("the unreadable notes became %q", kept)
	}

	check(t, os.RemoveAll(dir)) // root may write to a read-only folder, but not to a missing one
	await(t, d, "cannot write", noteOf("another")...)
	await(t, d, "No report: cannot write", ui.Event{Action: ui.Type, Key: "b"})
	await(t, d, "Notes 2")
}

func noteOf(text string) []ui.Event {
	return []ui.Event{{Action: ui.Type, Key: "n"}, {Action: ui.Type, Key: text}, {Key: "Enter"}}
}

func wantsIn(t *testing.T, path string, parts ...string) {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "no: "); strings.Contains(string(text), part) == absent {
			t.Errorf("in %s, %q should be absent: %v\n%s", path, part, absent, text)
		}
	}
}

func TestTwoViewersKeepEachOthersNotes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.jsonl")
	check(t, os.WriteFile(path, []byte(session+shot(1)+`{"type":"note","t":1,"text":"built in"}`), 0o600))
	first, second := start(t, path, Options{}), start(t, path, Options{})
	await(t, first, "Shot 1")
	await(t, second, "Shot 1")
	await(t, first, "Notes 2", noteOf("first")...)
	saved(t, first)
	await(t, second, "Notes 3", noteOf("second")...)
	await(t, first, "Deleted the note", ui.Event{Key: "Delete"})
	saved(t, first)
	wantsIn(t, path+".notes.json", "built in", "second", "no: first")
}

func TestNotesThatAreMendedMeanwhileStay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.jsonl")
	check(t, os.WriteFile(path, []byte(session+shot(1)), 0o600))
	check(t, os.WriteFile(path+".notes.json", []byte("{"), 0o600))
	d := start(t, path, Options{})
	await(t, d, "Shot 1")
	await(t, d, "The notes are not saved", noteOf("early")...)
	check(t, os.WriteFile(path+".notes.json", []byte(`{"team":"red","notes":[{"t_ns":5,"text":"mended","by":"me"}]}`), 0o600))
	await(t, d, "Notes 3", noteOf("late")...)
	saved(t, d)
	wantsIn(t, path+".notes.json", "early", "mended", "late", `"team": "red"`, `"by": "me"`)
}

func recordingOf(t *testing.T, trace string) []byte {
	t.Helper()
	var file bytes.Buffer
	r, err := record.NewReader(strings.NewReader(trace), "trace")
	check(t, err)
	_, err = edit.Copy(&file, r)
	check(t, err)
	return file.Bytes()
}

func TestAViewerStaysWithItsRecording(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "game.hsr")
	check(t, os.WriteFile(path, recordingOf(t, session+shot(1)), 0o600))
	d := start(t, path, Options{})
	await(t, d, "Shot 1")
	check(t, os.WriteFile(path+".new", recordingOf(t, session+strings.Replace(shot(1), `"aim":[1,0]`, `"aim":[7,7]`, 1)), 0o600))
	check(t, os.Rename(path+".new", path))

	await(t, d, "Notes 1", noteOf("of the old match")...)
	saved(t, d)
	await(t, d, "Wrote ", ui.Event{Action: ui.Type, Key: "b"})
	r, err := record.Open(filepath.Join(dir, "game-shot-1.zip"))
	check(t, err)
	shots, err := explain.Shots(r)
	check(t, errors.Join(err, r.Close()))
	if dir := shots[0].Seen.Ray.Dir; dir.Y != 0 {
		t.Errorf("the report has the other match's shot, toward %v", dir)
	}

	next := start(t, path, Options{})
	await(t, next, "belong to another recording")
	await(t, next, "Shot 1")
	await(t, next, "Notes 1", noteOf("of the new match")...)
	saved(t, next)
	await(t, start(t, path, Options{}), "Note: of the new match")
	wantsIn(t, path+".notes.json", "old match", "no: new match")
}

func TestAFileThatIsWrittenOverIsNotSpliced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "live.jsonl")
	check(t, os.WriteFile(path, []byte(session+shot(1)), 0o600))
	d := start(t, path, Options{Follow: true})
	await(t, d, "Shot 1")
	check(t, os.WriteFile(path, []byte(session+shot(2)+shot(3)), 0o600))
	await(t, d, "has been written over")
	await(t, d, "Shots 1 ")
}

func TestOpensAPipe(t *testing.T) {
	out, in, err := os.Pipe()
	check(t, err)
	path := fmt.Sprint("/dev/fd/", out.Fd())
	if _, err := os.Stat(path); err != nil {
		t.Skip("pipes have no names here")
	}
	_, err = in.WriteString(session + shot(1))
	check(t, err)
	d := start(t, path, Options{})
	check(t, errors.Join(in.Close(), out.Close()))
	await(t, d, "Shot 1")
}

func TestAnotherFileOpensAndAWrongOneLeavesThisOne(t *testing.T) {
	folder := t.TempDir()
	check(t, os.Mkdir(filepath.Join(folder, "more"), 0o777))
	for name, text := range map[string]string{"a.jsonl": session + shot(1), "more/b.jsonl": session + shot(7), "more/empty.hsr": ""} {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	pick := func(name string) []ui.Event { return []ui.Event{{Action: ui.Type, Key: name}, {Key: "Enter"}} }
	open := ui.Event{Action: ui.Type, Key: "O"}
	d := start(t, filepath.Join(folder, "a.jsonl"), Options{})
	await(t, d, "Shot 1")
	await(t, d, "a.jsonl more/ ../", open)
	await(t, d, "b.jsonl empty.hsr", pick("more")...)
	await(t, d, "the file is empty", pick("empty")...)
	await(t, d, "Shot 1", open)
	await(t, d, "Shot 7", pick("more/b.jsonl")...)
}

func TestTheCopiedCommandIsOneThatAShellReadsBack(t *testing.T) {
	for _, word := range []string{"plain", "two words", `it's $(touch x) "q" \' ` + "`id`;", "-x", "名前"} {
		quoted := shellWord(word, "linux")
		if runtime.GOOS != "windows" {
			out, err := exec.CommandContext(t.Context(), "sh", "-c", "printf %s "+quoted).Output()
			if err != nil || string(out) != word {
				t.Errorf("%s gives %q, %v", quoted, out, err)
			}
		}
		if quoted = shellWord(word+"%PATH%", "windows"); strings.ContainsAny(quoted[1:len(quoted)-1], "\"%$`") {
			t.Errorf("on Windows it is %s", quoted)
		}
	}
}
