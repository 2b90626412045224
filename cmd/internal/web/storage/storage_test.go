package storage

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record/edit"
)

type browser map[string]string

func (b browser) Under(prefix string) (map[string]string, error) {
	values := maps.Clone(b)
	maps.DeleteFunc(values, func(key, _ string) bool { return !strings.HasPrefix(key, prefix) })
	return values, nil
}

func (b browser) Set(key, value string) error {
	b[key] = value
	if value == "" {
		delete(b, key)
	}
	return nil
}

type file string

func (f file) ReadAt(b []byte, offset int64) (int, error) {
	return strings.NewReader(string(f)).ReadAt(b, offset)
}

func (f file) Size() (int64, error) { return int64(len(f)), nil }

func adding(text string) []notes.Edit { return []notes.Edit{{Added: []edit.Note{{Text: text}}}} }

func (b browser) save(t *testing.T, f file, edits []notes.Edit) {
	t.Helper()
	if _, err := NewBook(b, f).Save(notes.Change{Edits: edits}); err != nil {
		t.Fatal(err)
	}
}

func (b browser) wants(t *testing.T, f file, want string) (warning string) {
	t.Helper()
	kept, warning, err := NewBook(b, f).Read()
	var texts []string
	for _, n := range kept.Notes {
		texts = append(texts, n.Text)
	}
	if got := strings.Join(texts, " "); got != want || err != nil {
		t.Errorf("the file of %d bytes has the notes %q, not %q: %v", len(f), got, want, err)
	}
	return warning
}

func levelOf(size int) file { return file(strings.Repeat("v", size)) }

func TestNotesStayWithTheirMatchAsItGrows(t *testing.T) {
	for _, size := range []int{10, 300 << 10, 3 << 20} {
		b, level := browser{}, levelOf(size)
		b.save(t, level+"red", adding("a"))
		b.wants(t, level+"tan", "")
		b.save(t, level+"tan", adding("other"))
		b.wants(t, level+"red wins", "a")
		b.save(t, level+"red wins", adding("b"))
		b.save(t, level+"red", adding("c")) // from a tab that still has the shorter file
		b.wants(t, level+"red wins"+level, "a b c")
		b.wants(t, level+"red loses", "")
		b.wants(t, level+"tan", "other")
	}
}

func TestTheNotesOfAnOlderPageAreFound(t *testing.T) {
	for _, size := range []int{10, 300 << 10} {
		f := levelOf(size)
		sum := sha256.Sum256([]byte(f[:min(size, 256<<10)]))
		key := fmt.Sprintf("hindsight-notes-%x", sum[:12])
		b := browser{key: `{"notes":[{"t_ns":0,"text":"a"},{"t_ns":0,"text":"b"}]}`}
		if warning := b.wants(t, f, "a b"); (warning != "") != (size > 256<<10) {
			t.Errorf("at %d bytes the warning is %q", size, warning)
		}
		b.save(t, f, []notes.Edit{{Removed: []edit.Note{{Text: "a"}}}})
		b.wants(t, f, "b")
		b[key] = `{"notes":[{"t_ns":0,"text":"a"},{"t_ns":0,"text":"b"},{"t_ns":0,"text":"c"}]}`
		b.wants(t, f, "b c")
	}
}

func TestUnsavedEditsGoToTheNextPageOfTheSameRecording(t *testing.T) {
	b := browser{}
	for _, text := range []string{"a", "b"} {
		tab := NewOutbox(b, "x.hsr", file("red"))
		tab.Refresh()
		tab.Hold(adding(text))
	}
	for _, other := range []*Outbox{NewOutbox(b, "x.hsr", file("tan")), NewOutbox(b, "y.hsr", file("red"))} {
		if held := other.Held(); held != nil {
			t.Errorf("another recording gets %v", held)
		}
	}
	next := NewOutbox(b, "x.hsr", file("red wins"))
	if held := next.Held(); len(held) != 2 {
		t.Errorf("the next page gets %v", held)
	}
	if next.Hold(nil); len(b) > 0 {
		t.Errorf("once they are saved, the browser has %v", b)
	}
}
