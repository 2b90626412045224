package record

import (
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/internal/codec"
	"github.com/hindsight/hindsight/record/internal/container"
)

const (
	chunkSpan  = 4 * time.Second // bounds what damage costs, and the work of a seek
	blockSpan  = time.Second
	blockSize  = 1 << 20
	primerSpan = 250 * time.Millisecond // about how far a client draws behind the server

	// A chunk that has many rows by then ends sooner, so that a seek has less to decode.
	busySpan = 3 * time.Second
	busyRows = 7000
)

// blockSink is where finished blocks go: a file, or a ring in memory.
type blockSink interface {
	WriteBlock(h container.Header, stored []byte) error
	Close() error
}

// chunker encodes records, and decides where blocks and chunks end.
type chunker struct {
	sink       blockSink
	packer     *container.Packer
	tickRate   float64
	encoder    codec.Encoder
	block      container.Header // the one being filled
	surveyor   surveyor
	chunkStart int64
	span       time.Duration // of the chunk
	started    bool
	opened     time.Time // when the block got its first event
	contents   []byte
	err        error
}

func (c *chunker) add(records []codec.Record) {
	for i := range records {
		r := &records[i]
		if age := time.Duration(r.T - c.chunkStart); !c.started || age >= c.span || age <= -chunkSpan || c.encoder.Full() {
			c.flush()
			c.encoder.Restart(c.tickRate)
			c.span = chunkSpan
			c.started, c.chunkStart, c.block.Kind = true, r.T, container.ChunkStart
		} else if time.Duration(r.T-c.block.Start) >= blockSpan {
			c.flush()
		}
		if c.block.Events == 0 {
			c.block.Start, c.block.Clock, c.opened = r.T, r.T, time.Now()
		}
		c.block.Events++
		c.block.Clock = max(c.block.Clock, r.T)
		r.Topic.Side = sideOf(r)
		r.Repetitive = holdsState(r)
		c.encoder.Add(r)
		landmarks := c.surveyor.landmarks(r)
		c.block.Add(landmarks)
		if ring, isRing := c.sink.(*blockRing); isRing && landmarks.Flags&container.HasMesh != 0 {
			ring.meshes = append(ring.meshes, Custom{Name: r.Topic.Name, Extra: Extra(r.Extra)})
		}
		age := time.Duration(r.T - c.chunkStart)
		if age < busySpan-primerSpan && c.encoder.Rows() >= busyRows {
			c.span = busySpan
		}
		if age >= c.span-primerSpan {
			c.encoder.Remember(r)
		}
	}
	if c.encoder.Size() >= blockSize {
		c.flush()
	}
}

// sideOf tells the server's moves from the client's, which run some inputs ahead of them.
func sideOf(r *codec.Record) uint8 {
	return uint8(flag(r.Kind == kindCustom && strings.Contains(r.Extra, `"side":"server"`), 1))
}

// holdsState reports whether a record is a step or a load with a large state. Most of that is in another peer's step,
// or in that of the tick before. Predicting each of its numbers would take more bytes, and ten times as long to read.
func holdsState(r *codec.Record) bool {
	const large = 1024
	return r.Kind == kindCustom && len(r.Extra) >= large && (r.Topic.Name == "step" || r.Topic.Name == "load")
}

func (c *chunker) flush() {
	if c.block.Events == 0 {
		return
	}
	var textEnd int
	c.contents, textEnd = c.encoder.Block(c.contents[:0])
	if stored := c.packer.Pack(&c.block, c.contents, textEnd); c.err == nil {
		c.err = c.sink.WriteBlock(c.block, stored)
	}
	c.block = container.Header{Kind: container.ChunkMore}
}
