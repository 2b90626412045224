package record

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

// These files are the formats that have been released, each with the events that it holds.
// Every later release must read them. They are never made again: the sums see to that.
var frozen = map[string]string{
	"v1/arena":       "cbd57a68f2142769",
	"v1/chaos":       "1872c0775a20b66d",
	"v1/float32":     "1101d09801ee9d39",
	"v1/imported":    "884757d104105129",
	"v1/spelled-out": "9366f9ccf0e4e3b3",
	"v1/unfinished":  "9ff7cf6753fa3197",
	"v2/arena":       "7841aacc87604bed",
	"v2/chaos":       "883f7e2075851c0c",
	"v2/godot":       "8eac488d617eacb0",
	"v2/openarena":   "42197ce9aa89e4a0",
	"v2/spelled-out": "44bf1f7a0a9a1834",
	"v2/unfinished":  "6a9da026aceef145",
	"v2/numbers":     "1e491fc3df9763d2",
}

func TestFrozenFiles(t *testing.T) {
	for name, sum := range frozen {
		file, err := os.ReadFile("testdata/" + name + ".hsr")
		packed, err2 := os.ReadFile("testdata/" + name + ".jsonl.gz")
		if got := fmt.Sprintf("%.8x", sha256.Sum256(append(file, packed...))); err != nil || err2 != nil || got != sum {
			t.Fatalf("%s has been changed (%v, %v): its sum is %s", name, err, err2, got)
		}
		text, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			t.Fatal(err)
		}
		want, err := io.ReadAll(text)
		r := open(t, file)
		if got := lines(append([]Event{r.Session()}, readAll(t, r)...)); err != nil || got != string(want) {
			t.Errorf("%s no longer reads as it was written (%v)", name, err)
		}
		if damaged(r) != strings.HasSuffix(name, "/unfinished") {
			t.Errorf("%s: warnings %v", name, r.Warnings())
		}
	}
}

// The first release refuses a file by its version. If that is damaged, it must find no block that it would misread.
func TestFirstReleaseFindsNothingToMisread(t *testing.T) {
	file := encode(t, match(time.Second, 50*time.Millisecond))
	if version := binary.LittleEndian.Uint32(file[20:]); version < 2 || bytes.Contains(file, []byte("HSBK")) {
		t.Errorf("a file of version %d looks like format 1", version)
	}
}

func TestFormat1SeeksAndSurvivesDamage(t *testing.T) {
	file, err := os.ReadFile("testdata/v1/chaos.hsr")
	if err != nil {
		t.Fatal(err)
	}
	events, all := readAll(t, open(t, file)), blocks(t, file)
	lost := all[len(all)/2]
	file[5]++ // the version is no longer known
	file[lost.Offset+20]++
	r, kept := open(t, file), 0
	for _, e := range readAll(t, r) {
		if gap, ok := e.(Gap); ok && gap.Reason == damagedReason {
			kept += int(gap.Events)
			continue
		}
		if !Equal(e, events[kept]) {
			t.Fatalf("event %d is %v, want %v", kept, e, events[kept])
		}
		kept++
	}
	if kept != len(events) || !damaged(r) {
		t.Errorf("accounted for %d of %d events, with warnings %v", kept, len(events), r.Warnings())
	}
	if err := r.Seek(events[0].Time()); err != nil {
		t.Fatal(err)
	}
	if e, err := r.Next(); err != nil || !Equal(e, events[0]) {
		t.Errorf("a seek to the start gave %v, %v", e, err)
	}
}
