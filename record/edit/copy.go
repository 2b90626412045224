// Package edit makes recordings from recordings: it clips, merges, recovers and
// scrubs them, and finds where two differ.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/pairing"
)

// Copy is Recover for a recording that has no notes beside it.
func Copy(out io.Writer, r *record.Reader) (events int64, err error) {
	return Recover(out, Input{Reader: r})
}

// Import writes the rest of an input to out as a finished recording, and returns how many events that was.
// If the input is damaged or cut, or reading fails, a gap says so and is [record.Gap.Unrecovered].
func Import(out io.Writer, in Input) (events int64, err error) { return copyAll(out, in, false) }

// Recover is Import that accepts the loss: its gaps stay on record, but the copy is no longer damaged.
func Recover(out io.Writer, in Input) (events int64, err error) { return copyAll(out, in, true) }

func copyAll(out io.Writer, in Input, acceptLoss bool) (events int64, err error) {
	w, err := record.NewWriter(out, in.Session(), record.Lossless())
	if err != nil {
		return 0, err
	}
	for e := range in.All() {
		if gap, ok := e.(record.Gap); ok && acceptLoss && in.Err() == nil {
			e = gap.WithUnrecovered(false)
		}
		w.Write(e)
		events++
		if w.Err() != nil {
			break
		}
	}
	return events, cmp.Or(w.Close(), in.Err())
}

// Seekable returns r if it can seek, and otherwise a copy of it in memory.
func Seekable(r *record.Reader) (*record.Reader, error) {
	if _, _, err := r.Span(); !errors.Is(err, record.ErrNotSeekable) {
		return r, err
	}
	var file bytes.Buffer
	if _, err := Import(&file, Input{Reader: r}); err != nil {
		return nil, err
	}
	return record.NewReader(bytes.NewReader(file.Bytes()), r.Name())
}

// scan passes every event of a seekable recording to visit.
func scan(r *record.Reader, visit func(record.Event)) error {
	if err := r.Seek(math.MinInt64); err != nil {
		return err
	}
	for e := range r.Events() {
		visit(e)
	}
	return r.Err()
}

// shotKey names a trigger pull, with all of its pellets.
type shotKey struct{ client, shot record.ID }

const sameMoment = pairing.SameMoment
