package record

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/internal/container"
)

// Ring is a Writer that keeps only the recent past, compressed in memory, until asked to save it.
type Ring struct {
	*Writer
	session  []byte
	blocks   *blockRing
	tickRate float64
}

// NewRing starts a Ring that holds the last keep of a game, and up to 4 s more. It also holds the level, however long ago that was written.
func NewRing(s Session, keep time.Duration, opts ...Option) (*Ring, error) {
	session, err := encodeSession(s)
	if err != nil {
		return nil, err
	}
	if keep <= 0 {
		return nil, errors.New("a ring must keep some time")
	}
	blocks := &blockRing{keep: keep}
	return &Ring{startWriter(blocks, new(container.Packer), s, opts), session, blocks, s.TickRate}, nil
}

// Save writes what the ring holds to out as a finished recording. It waits for
// out, so a live game calls it from another goroutine. Recording goes on meanwhile.
func (r *Ring) Save(out io.Writer) error {
	var blocks []storedBlock
	var level []Custom
	if take := func() { blocks, level = slices.Clone(r.blocks.held), slices.Clone(r.blocks.level) }; !r.after(take) {
		take()
	}
	file, err := container.NewWriter(out, new(container.Packer), r.session)
	if err != nil {
		return err
	}
	if len(level) > 0 {
		if err := r.writeLevel(file, level, time.Duration(blocks[0].Start)); err != nil {
			return err
		}
	}
	for _, b := range blocks {
		if err := file.WriteBlock(b.Header, b.stored); err != nil {
			return err
		}
	}
	return file.Close()
}

// writeLevel writes mesh events as if they had come at a time.
func (r *Ring) writeLevel(file blockSink, level []Custom, t time.Duration) error {
	c := chunker{sink: file, packer: new(container.Packer), tickRate: r.tickRate}
	for _, mesh := range level {
		var b batch
		mesh.T = t
		b.add(mesh)
		c.add(b.records)
	}
	c.flush()
	return c.err
}

type storedBlock struct {
	container.Header
	stored []byte
	meshes []Custom // the mesh events in it
}

// maxRing bounds the bytes held for a game whose clock stands still.
const maxRing = 512 << 20

type blockRing struct {
	keep time.Duration
	held []storedBlock
	// meshes has the mesh events of the block being filled, and level those of the blocks that have been let go.
	meshes, level []Custom
}

func (r *blockRing) WriteBlock(h container.Header, stored []byte) error {
	r.held, r.meshes = append(r.held, storedBlock{h, slices.Clone(stored), r.meshes}), nil
	size := 0
	for i, b := range slices.Backward(r.held) {
		size += len(b.stored)
		if b.Kind == container.ChunkStart && (time.Duration(h.Clock-b.Start).Abs() >= r.keep || size > maxRing) {
			r.letGo(i)
			break
		}
	}
	return nil
}

// letGo drops the oldest blocks, but for their meshes.
func (r *blockRing) letGo(count int) {
	for _, b := range r.held[:count] {
		for _, mesh := range b.meshes {
			if !slices.Contains(r.level, mesh) { // a game may write its level again for each round
				r.level = append(r.level, mesh)
			}
		}
	}
	r.held = slices.Delete(r.held, 0, count)
}

func (r *blockRing) Close() error { return nil }
