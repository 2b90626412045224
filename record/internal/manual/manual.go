// Package manual lets a test hold a part of the manual equal to the code. Only tests import it.
//
// Such a part is a block: the lines of a page between "<!-- begin NAME -->" and "<!-- end NAME -->".
// With the flag -update, a test rewrites its blocks. Several packages have blocks on one page, so run them in turn:
//
//	go test -p 1 ./record/explain ./record/internal/diagnoser/{shots,corrections} -run Manual -update
package manual

import (
	"flag"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record/incident"
)

// The package recordtest defines the same flag, and a test may import both.
func init() {
	if flag.Lookup("update") == nil {
		flag.Bool("update", false, "rewrite the generated blocks of the manual")
	}
}

// Block fails the test unless the page at a path has a block with this name and text.
func Block(t *testing.T, path, name, text string) {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	begin, end := "<!-- begin "+name+" -->\n", "<!-- end "+name+" -->\n"
	before, rest, _ := strings.Cut(string(page), begin)
	got, after, found := strings.Cut(rest, end)
	want := "\n" + strings.TrimSpace(text) + "\n\n" // Markdown needs the blank lines beside a comment
	switch {
	case !found:
		t.Errorf("%s lacks a block. Add these lines, and run the test with -update:\n%s%s", path, begin, end)
	case got == want:
	case flag.Lookup("update").Value.String() == "true":
		if err := replace(path, before+begin+want+end+after); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("the block %q of %s is out of date, which -update mends (-has +should have):\n%s", name, path, cmp.Diff(got, want))
	}
}

// replace writes a page whole, so that the tests of another package never read half of it.
func replace(path, text string) error {
	draft := path + "." + strconv.Itoa(os.Getpid())
	if err := os.WriteFile(draft, []byte(text), 0o644); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// Order words the causes of a list of rules. Neighbouring rules with the same cause appear once.
func Order(causes []incident.Cause) string {
	var names []string
	for _, cause := range causes {
		names = append(names, "`"+string(cause)+"`")
	}
	return strings.Join(slices.Compact(names), ", ") + "."
}

// SameCauses fails the test unless the causes that a diagnoser gives are exactly those of its table.
func SameCauses(t *testing.T, table []incident.Entry, given []incident.Cause) {
	t.Helper()
	kind := incident.Kind{Causes: table}
	for _, cause := range given {
		if kind.Entry(cause, "").Cause == "" {
			t.Errorf("a rule gives the cause %q, which has no entry in the table", cause)
		}
	}
	for _, entry := range table {
		if !slices.Contains(given, entry.Cause) {
			t.Errorf("no rule gives the cause %q", entry.Cause)
		}
	}
}
