package view_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

func (u *user) hasNotes(want string) *user {
	u.t.Helper()
	var texts []string
	for _, n := range u.Notes() {
		texts = append(texts, n.Text)
	}
	if got := strings.Join(texts, "|"); got != want {
		u.t.Fatalf("the notes are %q, not %q", got, want)
	}
	return u
}

func TestADoubleClickDeletesOneNoteAndThatCanBeUndone(t *testing.T) {
	for _, apart := range []time.Duration{0, time.Second} {
		u := look(t, trace("clean"))
		u.SetNotes([]view.Note{{T: 0, Text: "note a"}, {T: apart, Text: "note b"}, {T: 2 * apart, Text: "note c"}, {T: 3 * apart, Text: "note d"}})
		x := u.click("Notes 4").find("Delete").X
		doubleClick := func(text string) *user {
			at := ui.Pt(x, u.find(text).Y)
			return u.clickAt(at).clickAt(at)
		}
		doubleClick("note b").hasNotes("note a|note c|note d")
		doubleClick("note a").hasNotes("note c|note d")
		doubleClick("note c").hasNotes("note d").sees("Notes 1", "deleted")
		u.press("U").sees("Notes 2").click("Undo").press("Ctrl+Z").sees("Notes 4", "no: Undo")
		u.press("U").sees("No note has been deleted")
	}
}

func TestAHeldDeleteKeyDeletesOneNote(t *testing.T) {
	u := look(t, trace("clean")).press("n").write("a").press("Enter", "n").write("b").press("Enter")
	u.press("Delete", "Delete", "Delete").hasNotes("a")
}

func TestALongNoteSaysThatItIsCut(t *testing.T) {
	u := look(t, trace("clean")).press("n").write(strings.Repeat("x", 2000)).sees("no: left out")
	u.write("y").sees("Only 2000 characters fit").press("Enter").sees("The note is cut at 2000")
}

func TestPastedLinesStayApart(t *testing.T) {
	look(t, trace("clean")).press("n").send(ui.Event{Action: ui.Paste, Key: "one\r\ntwo\tthree\n"}).press("Enter").hasNotes("one two three")
}

func TestNotesThatAreReadDuringAnEditStay(t *testing.T) {
	u := look(t, trace("clean")).press("n").write("mine").press("Enter", "Enter")
	u.Add(record.Custom{Name: "note", Extra: `{"text":"built in"}`})
	u.write("!").press("Enter").hasNotes("built in|mine!")
}

func TestAnInputMethodReplacesWhatItComposed(t *testing.T) {
	compose := []ui.Event{{Action: ui.Type, Key: "q"}, {Action: ui.Type, Key: "qu", Replaces: 1}, {Action: ui.Type, Key: "去", Replaces: 2}}
	look(t, trace("clean")).press("n").write("ab").press("Left").send(compose...).press("Enter").hasNotes("a去b")
	full := strings.Repeat("x", 1999)
	look(t, trace("clean")).press("n").write(full).send(compose...).press("Enter").hasNotes(full + "去")
	if u := look(t, trace("clean")).send(compose...); len(u.effects) != 1 {
		t.Errorf("outside a field, the effects are %v", u.effects)
	}
}
