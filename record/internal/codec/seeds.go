package codec

import (
	"math"
	"slices"
)

// seeds are the last ticks and snapshots of a chunk. A client runs some ticks behind the server,
// so without them the next chunk's first snapshots and frames would have nothing to be predicted from.
type seeds struct {
	records []Record
	rows    []Row
	text    int
}

const maxSeedText = 1 << 20

func (s *seeds) offer(r *Record) {
	if r.Kind > Received || len(s.rows)+len(r.Rows) > MaxRows || len(r.Rows) == 0 {
		return
	}
	s.text += len(r.Client.Text)
	for i := range r.Rows {
		row := &r.Rows[i]
		s.text += len(row.ID.Text) + len(row.Kind) + len(row.Name) + len(row.Extra)
	}
	if s.text > maxSeedText {
		return
	}
	start := len(s.rows)
	s.rows = append(s.rows, r.Rows...)
	s.records = append(s.records, Record{Kind: r.Kind, Client: r.Client, T: r.T, Ints: r.Ints, Rows: s.rows[start:]})
}

// take returns the seeds that the streams have yet to get past, valid until the next offer.
func (s *seeds) take(streams []*stream) []Record {
	oldest, step := math.Inf(1), 1.0
	for _, st := range streams {
		switch st.kind {
		case Received:
			oldest, step = min(oldest, st.at+1), max(step, float64(st.ints[0].step))
		case Drawn:
			oldest = min(oldest, st.at)
		}
	}
	needed := slices.DeleteFunc(s.records, func(r Record) bool { return float64(r.Ints[0]) <= oldest-step })
	*s = seeds{records: needed[:0], rows: s.rows[:0]}
	return needed
}
