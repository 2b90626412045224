package record_test

import (
	"encoding/base64"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
)

func TestAReportsPageOpensAsItsRecording(t *testing.T) {
	recording, err := os.ReadFile("../recordings/lossy-arena.hsr")
	if err != nil {
		t.Fatal(err)
	}
	encoded := base64.StdEncoding.EncodeToString(recording)
	count := func(page string) (events int, warnings []record.Warning) {
		r, err := record.NewReader(strings.NewReader(page), "bug.html")
		if err != nil {
			t.Fatal(err)
		}
		for range r.Events() {
			events++
		}
		return events, r.Warnings()
	}
	const start = `<html><div hidden id="hindsight-recording">`
	want, _ := count(string(recording))
	for _, head := range []string{"<!doctype html>\n", "\ufeff<!DOCTYPE html>\r\n<!-- saved by a browser -->"} {
		if got, warnings := count(head + start + encoded + "</div>"); got != want || warnings != nil {
			t.Errorf("%q: got %d of %d events, and %v", head, got, want, warnings)
		}
	}
	if got, warnings := count("<!doctype html>" + start + encoded[:len(encoded)/2+1]); got == 0 || got >= want || warnings == nil {
		t.Errorf("half of a page gives %d of %d events, and %v", got, want, warnings)
	}
	if _, err := record.NewReader(strings.NewReader("<!doctype html><p>Hello"), "index.html"); !errors.Is(err, record.ErrForeign) {
		t.Errorf("another page gives %v", err)
	}
}
