// Package edit makes recordings from recordings: it clips, merges, recovers and
// scrubs them, and finds where two differ.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
)

// Copy writes the rest of r to out as a finished recording, and returns how
// many events that was. It imports a trace, and recovers a damaged recording,
// in which a gap then stands for what was lost. If reading fails, what came
// before is still a finished recording.
func Copy(out io.Writer, r *record.Reader) (events int64, err error) {
	w, err := record.NewWriter(out, r.Session(), record.Lossless())
	if err != nil {
		return 0, err
	}
	for e := range r.Events() {
		w.Write(e)
		if events++; w.Err() != nil {
			break
		}
	}
	return events, cmp.Or(w.Close(), r.Err())
}

// Seekable returns r if it can seek, and otherwise a copy of it in memory.
func Seekable(r *record.Reader) (*record.Reader, error) {
	if _, _, err := r.Span(); !errors.Is(err, record.ErrNotSeekable) {
		return r, err
	}
	var file bytes.Buffer
	if _, err := Copy(&file, r); err != nil {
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

type shotKey struct {
	client, shot record.ID
	pellet       record.Opt[int64]
}

// sameMoment bounds how far apart the events are that are one and the same although their number repeats.
const sameMoment = time.Second
