package codec

import (
	"math/bits"
	"unsafe"
)

// Tape holds the decoded rows of one chunk, so that one goroutine can decode them and another use them.
// It keeps only what changes from one row of a track to the next, which is about a tenth of the whole row.
type Tape struct {
	steps   []step // one for each row
	numbers []float64
	heads   []head
	text    int // bytes that the heads point at

	// counts has, for each track, how many samples it had after its last row on the tape.
	counts []int
	// played has each track's row as of the steps that have been played, and the three below count what those have used.
	played                         []tapedRow
	nextStep, nextNumber, nextHead int
}

// step is how a row differs from its track's last.
type step struct {
	track    int32
	channels uint32 // each has one of the numbers. With newHead, a head follows too
}

const (
	allChannels = 1<<Channels - 1
	newHead     = 1 << Channels
)

type head struct {
	id    Key
	attrs Attrs
}

type tapedRow struct {
	head
	values Values
}

// Reset empties the tape for another chunk.
func (t *Tape) Reset(likely Room) {
	clear(t.heads)
	*t = Tape{steps: t.steps[:0], numbers: t.numbers[:0], heads: t.heads[:0], counts: t.counts[:0], played: t.played[:0]}
	if cap(t.steps) == 0 {
		t.steps, t.numbers = make([]step, 0, likely.steps*33/32), make([]float64, 0, likely.numbers*33/32)
		t.heads, t.played = make([]head, 0, likely.tracks), make([]tapedRow, 0, likely.tracks)
	}
}

// Room is how much a tape has held. The next chunk's most likely holds as much, and to grow a large one bit by bit takes long.
type Room struct{ steps, numbers, tracks int }

// Room returns this tape's.
func (t *Tape) Room() Room { return Room{len(t.steps), len(t.numbers), len(t.counts)} }

// Rewind makes the first row the next to be played.
func (t *Tape) Rewind() { t.nextStep, t.nextNumber, t.nextHead = 0, 0, 0 }

// Size returns about how many bytes the tape holds.
func (t *Tape) Size() int {
	return 8*(len(t.steps)+len(t.numbers)) + int(unsafe.Sizeof(head{}))*len(t.heads) + t.text
}

// Take decodes some rows of the decoder's current record, and keeps them. It stops at a fault.
func (t *Tape) Take(d *Decoder, rows int) {
	for range rows {
		track, irregular := d.nextRow()
		if d.in.err != nil {
			return
		}
		for len(t.counts) < track.number {
			t.counts, t.played = append(t.counts, -1), append(t.played, tapedRow{})
		}
		s := step{track: int32(track.number - 1), channels: track.active}
		switch {
		case t.counts[s.track] != track.count-1: // its last row is not on the tape
			s.channels = allChannels | newHead
		case irregular:
			s.channels |= newHead
		}
		t.counts[s.track], t.steps = track.count, append(t.steps, s)
		if s.channels&newHead != 0 {
			t.heads = append(t.heads, head{track.id, track.attrs})
			t.text += len(track.attrs.Extra)
		}
		for left := s.channels & allChannels; left != 0; left &= left - 1 {
			t.numbers = append(t.numbers, d.row[bits.TrailingZeros32(left)])
		}
	}
}

// Row plays the next row, as Decoder.Row gave it. The results are valid until the next call.
func (t *Tape) Row() (*Key, *Attrs, *Values) {
	s := t.steps[t.nextStep]
	t.nextStep++
	row := &t.played[s.track]
	if s.channels&newHead != 0 {
		row.head = t.heads[t.nextHead]
		t.nextHead++
	}
	next := t.nextNumber
	for left := s.channels & allChannels; left != 0; left &= left - 1 {
		row.values[bits.TrailingZeros32(left)] = t.numbers[next]
		next++
	}
	t.nextNumber = next
	return &row.id, &row.attrs, &row.values
}

// Text returns the part of a block that has its strings, which are spelled out where a chunk first has them.
func Text(block []byte, first bool) []byte {
	const rateSize = 8
	in := blockReader{raw: block[min(len(block), rateSize*index(first)):]}
	return in.part()
}
