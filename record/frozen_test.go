package record

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"testing"
)

// These files are version 1 of the format, each with the events that it holds.
// Every later release must read them. They are never made again: the sums see to that.
var frozen = map[string]string{
	"arena":       "cbd57a68f2142769",
	"chaos":       "1872c0775a20b66d",
	"float32":     "1101d09801ee9d39",
	"imported":    "884757d104105129",
	"spelled-out": "9366f9ccf0e4e3b3",
	"unfinished":  "9ff7cf6753fa3197",
}

func TestFrozenVersion1(t *testing.T) {
	for name, sum := range frozen {
		file, err := os.ReadFile("testdata/v1/" + name + ".hsr")
		packed, err2 := os.ReadFile("testdata/v1/" + name + ".jsonl.gz")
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
		if damaged(r) != (name == "unfinished") {
			t.Errorf("%s: warnings %v", name, r.Warnings())
		}
	}
}
