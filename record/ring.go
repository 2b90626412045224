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
	session []byte
	blocks  *blockRing
}

// NewRing starts a Ring that holds the last keep of a game, and up to 4 s more.
func NewRing(s Session, keep time.Duration, opts ...Option) (*Ring, error) {
	session, err := encodeSession(s)
	if err != nil {
		return nil, err
	}
	if keep <= 0 {
		return nil, errors.New("a ring must keep some time")
	}
	blocks := &blockRing{keep: keep}
	return &Ring{startWriter(blocks, new(container.Packer), s, opts), session, blocks}, nil
}

// Save writes what the ring holds to out as a finished recording. It waits for
// out, so a live game calls it from another goroutine. Recording goes on meanwhile.
func (r *Ring) Save(out io.Writer) error {
	var blocks []storedBlock
	if take := func() { blocks = slices.Clone(r.blocks.held) }; !r.after(take) {
		take()
	}
	file, err := container.NewWriter(out, new(container.Packer), r.session)
	if err != nil {
		return err
	}
	for _, b := range blocks {
		if err := file.WriteBlock(b.Header, b.stored); err != nil {
			return err
		}
	}
	return file.Close()
}

type storedBlock struct {
	container.Header
	stored []byte
}

type blockRing struct {
	keep time.Duration
	held []storedBlock
}

func (r *blockRing) WriteBlock(h container.Header, stored []byte) error {
	r.held = append(r.held, storedBlock{h, slices.Clone(stored)})
	for i, b := range slices.Backward(r.held) {
		if b.Kind == container.ChunkStart && time.Duration(h.Clock-b.Start).Abs() >= r.keep {
			r.held = slices.Delete(r.held, 0, i)
			break
		}
	}
	return nil
}

func (r *blockRing) Close() error { return nil }
