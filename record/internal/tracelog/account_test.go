package tracelog

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEveryOddityHasItsWords(t *testing.T) {
	if last := Oddities(1) << (len(oddityTexts) - 1); last != StrayEntities {
		t.Errorf("the words end at oddity %b, want %b", last, StrayEntities)
	}
}

func TestWarnings(t *testing.T) {
	a := Account{MeshError: errors.New("no vertices"), CutAt: 1}
	a.Note(BadMesh|Prefixed, 3)
	a.Note(Prefixed, 3)
	a.Note(Prefixed, 5)
	a.lose(&a.cut, 6)
	a.lose(&a.bad, 7)
	var got []string
	a.Warnings(func(text string, damage bool) { got = append(got, fmt.Sprint(text, ": ", damage)) })
	want := []string{
		"skipped a prefix before the event on 2 lines, the first being line 3: false",
		"kept, but cannot use, a mesh (no vertices) on 1 line, line 3: false",
		"lost an event that is cut short, as by a logger's limit, on 1 line, line 6: true",
		"lost an event that is not valid on 1 line, line 7: true",
		"the last line is cut short: the trace breaks off at line 1: true",
	}
	if diff := cmp.Diff(want, got); diff != "" || a.Seen != BadMesh|Prefixed {
		t.Errorf("seen %b\n%s", a.Seen, diff)
	}
	new(Account).Warnings(func(text string, _ bool) { t.Errorf("an empty account warns: %s", text) })
}

func TestTheFirstFaultIsTheEarliestOddityOrElseACut(t *testing.T) {
	var a Account
	want := func(text string) {
		t.Helper()
		if got := fmt.Sprint(a.firstFault()); got != text {
			t.Errorf("got %s, want %s", got, text)
		}
	}
	want("<nil>")
	a.CutAt = 9
	want("line 9: the line ends in the middle of an event")
	a.lose(&a.cut, 1)
	want("line 1: the line ends in the middle of an event")
	a.Note(NullNumber|NonFinite, 2)
	a.Note(LogLine, 3)
	want("line 2: strict reading refuses null for a number")
}
