package v1

import (
	"bytes"
	"os"
	"testing"

	"github.com/hindsight/hindsight/record/internal/codec"
	"github.com/hindsight/hindsight/record/internal/container"
)

// FuzzBlock gets past the checksums. Whatever a block holds, the decoder must stay within its limits.
func FuzzBlock(f *testing.F) {
	for _, name := range []string{"imported", "spelled-out", "unfinished"} {
		data, err := os.ReadFile("../../../testdata/v1/" + name + ".hsr")
		if err != nil {
			f.Fatal(err)
		}
		file, err := container.Open(bytes.NewReader(data), int64(len(data)))
		var b container.Block
		for offset := container.Start; err == nil && b.Kind != container.ChunkStart; offset = b.End() {
			b, err = file.Next(offset)
		}
		contents, err := file.Load(b)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(contents)
	}
	f.Fuzz(func(t *testing.T, block []byte) {
		var d Decoder
		d.Load(block, true)
		for r, rows := d.Next(); r != nil; r, rows = d.Next() {
			if r.Kind >= codec.Kinds || rows > codec.MaxRows {
				t.Fatalf("a record of kind %d has %d rows", r.Kind, rows)
			}
		}
	})
}
