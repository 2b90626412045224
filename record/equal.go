package record

import (
	"bytes"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/internal/codec"
)

// Equal reports whether two events are the same to the bit: NaN equals itself, and 0 is not -0.
func Equal(a, b Event) bool {
	var recordA, recordB codec.Record
	bodyA, bodyB := body{record: &recordA}, body{record: &recordB}
	entitiesA, okA := toRecord(a, &bodyA)
	entitiesB, okB := toRecord(b, &bodyB)
	if !okA || !okB {
		return bytes.Equal(AppendJSON(nil, a), AppendJSON(nil, b))
	}
	sameBits := func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
	if recordA.Kind != recordB.Kind || recordA.Client != recordB.Client || recordA.T != recordB.T || recordA.Ints != recordB.Ints ||
		!sameBits(recordA.At, recordB.At) || !bytes.Equal(bodyA.data, bodyB.data) || len(entitiesA) != len(entitiesB) ||
		recordA.Extra != recordB.Extra || !slices.EqualFunc(bodyA.numbers, bodyB.numbers, sameBits) {
		return false
	}
	var rowA, rowB codec.Row
	for i := range entitiesA {
		entitiesA[i].toRow(&rowA)
		entitiesB[i].toRow(&rowB)
		if rowA.ID != rowB.ID || rowA.Attrs != rowB.Attrs || !slices.EqualFunc(rowA.Values[:], rowB.Values[:], sameBits) {
			return false
		}
	}
	return true
}
