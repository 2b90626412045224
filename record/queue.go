package record

import (
	"slices"

	"github.com/hindsight/hindsight/record/internal/codec"
	"github.com/hindsight/hindsight/record/internal/tracelog"
)

// Limits of one event, in a trace and in a recording.
const (
	maxEntities  = codec.MaxRows
	maxEventSize = tracelog.MaxLine
)

const (
	batchSize  = 128 << 10 // bytes; about what stays in a core's cache
	recordCost = 128
	rowCost    = 256
)

// batch is a run of events, copied out of the game's memory, on their way to the encoder.
type batch struct {
	records []codec.Record
	rows    []codec.Row
	bodies  body
	size    int
}

// add copies an event. If it cannot be recorded, add says why.
func (b *batch) add(e Event) (problem string) {
	bodyStart, numberStart, rowStart := len(b.bodies.data), len(b.bodies.numbers), len(b.rows)
	b.records = append(b.records, codec.Record{})
	r := &b.records[len(b.records)-1]
	b.bodies.record = r
	entities, ok := toRecord(e, &b.bodies)
	size := len(b.bodies.data) - bodyStart + len(r.Client.Text) + len(r.Extra)
	for i := range entities {
		e := &entities[i]
		size += len(e.ID.text) + len(e.Kind) + len(e.Name) + len(e.Extra)
	}
	switch {
	case !ok:
		problem = "an event that is a pointer, a second session, or a Custom named like a built-in type"
	case len(entities) > maxEntities:
		problem = "an event with more than 16384 entities"
	case size > maxEventSize:
		problem = "an event with more than 16 MiB of text or data"
	}
	if problem != "" {
		b.records, b.bodies.data = b.records[:len(b.records)-1], b.bodies.data[:bodyStart]
		return problem
	}

	b.rows = slices.Grow(b.rows, len(entities))[:rowStart+len(entities)]
	r.Rows, r.Body = b.rows[rowStart:], b.bodies.data[bodyStart:]
	r.Numbers = b.bodies.numbers[numberStart:]
	for i := range entities {
		entities[i].toRow(&r.Rows[i])
	}
	b.size += size + recordCost + rowCost*len(entities)
	return ""
}

// queue holds batches in order, and recycles them.
type queue struct {
	waiting []*batch // the last one is still filling
	spare   []*batch
	size    int // of the batches that are waiting or being encoded
}

// add copies an event to the end of the queue, and reports whether that filled a batch.
func (q *queue) add(e Event) (filled bool, problem string) {
	if n := len(q.waiting); n == 0 || q.waiting[n-1].size >= batchSize {
		if len(q.spare) == 0 {
			q.spare = append(q.spare, &batch{rows: make([]codec.Row, 0, batchSize/rowCost+64)})
		}
		last := len(q.spare) - 1
		q.waiting, q.spare = append(q.waiting, q.spare[last]), q.spare[:last]
	}
	b := q.waiting[len(q.waiting)-1]
	before := b.size
	problem = b.add(e)
	q.size += b.size - before
	return b.size >= batchSize, problem
}

// take removes the first batch. With onlyFull it leaves one that is still filling.
func (q *queue) take(onlyFull bool) *batch {
	if len(q.waiting) == 0 || onlyFull && q.waiting[0].size < batchSize {
		return nil
	}
	b := q.waiting[0]
	q.waiting = slices.Delete(q.waiting, 0, 1)
	return b
}

// release takes back a batch that has been encoded.
func (q *queue) release(b *batch) {
	if q.size -= b.size; b.size < 4*batchSize {
		b.records, b.rows, b.bodies.data, b.size = b.records[:0], b.rows[:0], b.bodies.data[:0], 0
		b.bodies.numbers = b.bodies.numbers[:0]
		q.spare = append(q.spare, b)
	}
}
