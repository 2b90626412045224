package record_test

import (
	"bytes"
	"encoding/hex"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
)

// The bytes are read, and not compared with the writer's, since a writer is free in its choices.
func TestTheManualsExampleInBytesHoldsItsTrace(t *testing.T) {
	page, err := os.ReadFile("../docs/internals/file-format.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)## An example\n.*?```json\n(.*?)```.*?```text\n(.*?)```").FindStringSubmatch(string(page))
	if example == nil {
		t.Fatal("the page has no example")
	}
	trace, dump := example[1], example[2]

	var file []byte
	for line := range strings.Lines(dump) {
		field, _, _ := strings.Cut(strings.TrimSpace(line), "  ") // the rest is the annotation
		data := []byte(field)
		if !strings.HasPrefix(field, "{") {
			if data, err = hex.DecodeString(strings.ReplaceAll(field, " ", "")); err != nil {
				t.Fatalf("%q: %v", line, err)
			}
		}
		file = append(file, data...)
	}

	r, err := record.NewReader(bytes.NewReader(file), "example")
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{string(record.AppendJSON(nil, r.Session()))}
	for e := range r.Events() {
		lines = append(lines, string(record.AppendJSON(nil, e)))
	}
	if got := strings.Join(lines, "\n") + "\n"; r.Err() != nil || got != trace {
		t.Errorf("the bytes hold\n%sand not\n%s(error: %v)", got, trace, r.Err())
	}
}
