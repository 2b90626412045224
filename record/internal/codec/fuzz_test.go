package codec

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"
)

func encode(records []Record) []byte {
	var e Encoder
	e.Restart(60)
	for i := range records {
		e.Add(&records[i])
	}
	block, _ := e.Block(nil)
	return block
}

// decode returns the first records of a block, up to any fault.
func decode(block []byte) (records []Record, err error) {
	var d Decoder
	d.Load(block, true)
	for r, rows := d.Next(); r != nil && len(records) < 100; r, rows = d.Next() {
		record := *r
		record.Body, record.Numbers = bytes.Clone(r.Body), slices.Clone(r.Numbers)
		for i := 0; i < min(rows, 100) && d.Err() == nil; i++ {
			id, attrs, values := d.Row()
			record.Rows = append(record.Rows, Row{ID: *id, Attrs: *attrs, Values: *values})
		}
		if d.Err() == nil && len(record.Rows) > 0 { // At is kept only with rows
			records = append(records, record)
		}
	}
	return records, d.Err()
}

func sameRecord(a, b Record) bool {
	return a.Kind == b.Kind && a.Client == b.Client && a.T == b.T && a.Ints == b.Ints && same(a.At, b.At) && bytes.Equal(a.Body, b.Body) &&
		a.Extra == b.Extra && slices.EqualFunc(a.Numbers, b.Numbers, same) &&
		slices.EqualFunc(a.Rows, b.Rows, func(x, y Row) bool {
			return x.ID == y.ID && x.Attrs == y.Attrs && slices.EqualFunc(x.Values[:], y.Values[:], same)
		})
}

// FuzzBlock has no file or zstd around it, so it tries far more inputs than the fuzzers of package record.
// Whatever decodes, however odd, must survive encoding to the bit.
func FuzzBlock(f *testing.F) {
	var records []Record
	for n := range int64(24) {
		x := float64(n / 4)
		row := Row{ID: Key{Num: n % 2}, Attrs: Attrs{Kind: "k", Life: n / 12, Extra: fmt.Sprint(n / 8)}, Values: Values{6, 0, 0, x / 10, x * x, math.Sqrt(x), float64(float32(x / 3))}}
		records = append(records, Record{
			Kind: Kind(n % 4), T: n * 1e6, Ints: [4]int64{n / 4}, At: x, Body: []byte("b"), Rows: []Row{row, {}},
			Numbers: []float64{x / 10, -x}, Extra: fmt.Sprintf(`{"hp":%.2f,"path":[[1,%g],[2,0]]}`, x, x/8),
		})
	}
	f.Add(encode(records))
	f.Add(encode(records[:3]))
	f.Fuzz(func(t *testing.T, block []byte) {
		want, _ := decode(block)
		if got, err := decode(encode(want)); err != nil || !slices.EqualFunc(got, want, sameRecord) {
			t.Fatalf("%v\n got %v\nwant %v", err, got, want)
		}
	})
}
