package codec

import "slices"

// model is what the encoder and the decoder both know of the chunk so far.
// Streams, tracks and pieces are reused from chunk to chunk, so steady state allocates nothing.
type model struct {
	chunkState
	streams pool[stream]
	tracks  pool[track]
	pieces  pool[piece]
	samples arena
	strings stringTable
	echoes  [echoes]float64 // a ring of the values that took a residual
	rowContext
}

// chunkState is the part of a model that is simply zero when a chunk starts.
type chunkState struct {
	tickRate      float64
	now           int64
	timeUnit      uint8 // of the last time that took a residual
	stream        *stream
	newest        [Kinds]*stream
	named         int // the number of the last track that was named as a source or a likeness
	records, rows int
	text          int // bytes of strings and of extras
	extras        int
	values        int     // how many have been put in echoes
	echoed        int     // the number of the one after the last to be echoed
	previous      outcome // of the value before, in this row or record
	odds          allOdds
}

// allOdds has the odds of every decision but those that a stream or a piece keeps for itself.
type allOdds struct {
	more, otherFields, known, sameID, otherID odds
	skipped, isSource, sourceExtra            odds
	newPiece, hasNumber, tail                 odds

	stream, rows, reference, size, id, setting, distance countOdds
	track, relative, life, flags, extraBack, piece       countOdds

	kind      [Kinds]odds
	newTrack  [2]odds
	irregular [other + 1]odds
	change    [4]odds // of a row: its track, source, attributes and channels
	attr      [5]odds
	stirred   [2][Channels]odds
	unusual   [other + 1][2][4]odds
	inexact   [other + 1][2]odds
	repeats   [2]odds

	integers [2]integerOdds // times, and the rest
	values   valueOdds
}

type stream struct {
	streamKey
	index  int
	next   successors[stream]
	shape  shape
	time   counter
	ints   [len(Record{}.Ints)]counter
	at     float64
	atCode channel
	series []series // one for each of a record's Numbers
	body   []byte
	extra  extra
	tracks []*track
	first  *track // of the last record with rows

	reshaped, newBody, newExtra odds
}

type streamKey struct {
	client Key
	topic  Topic // encoder only
	kind   Kind
}

// shape is how much a record has of each thing.
type shape struct {
	seed                int // 1 if it is repeated from the chunk before, only to seed predictions
	ints, numbers, rows int
}

// shapeBits is how many raw bits all but the rows of a shape take.
const shapeBits = 1 + 3 + 5

func (s *stream) hasAt() bool { return s.kind == Drawn || s.kind > Drawn && s.shape.rows > 0 }

// successors are the last two different things that came after something, the latest first.
type successors[T any] struct {
	seen [2]*T
	odds [2]odds
}

// note takes what came next.
func (s *successors[T]) note(next *T) {
	if next != s.seen[0] {
		s.seen = [2]*T{next, s.seen[0]}
	}
}

// write says which of the two came next. It reports false if it is neither.
func (s *successors[T]) write(w *blockWriter, next *T) bool {
	return s.seen[0] != nil && w.decide(&s.odds[0], next == s.seen[0]) || s.seen[1] != nil && w.decide(&s.odds[1], next == s.seen[1])
}

// read returns the one that came next, or nil if it is neither.
func (s *successors[T]) read(r *blockReader) *T {
	for i, seen := range s.seen {
		if seen != nil && r.decide(&s.odds[i]) {
			return seen
		}
	}
	return nil
}

func (m *model) restart(tickRate float64) {
	m.chunkState = chunkState{tickRate: tickRate, timeUnit: coarsestUnit}
	m.streams.reset()
	m.tracks.reset()
	m.pieces.reset()
	m.samples.reset()
	m.strings.reset()
}

// addStream starts a stream where the newest of its kind stands, since clients are much alike.
func (m *model) addStream(key streamKey) *stream {
	s := m.streams.add()
	*s = stream{streamKey: key, index: m.streams.n - 1, body: s.body[:0], tracks: s.tracks[:0], series: s.series[:0]}
	s.time = counter{last: m.now, unit: m.timeUnit}
	for i := range s.ints {
		s.ints[i].unit = coarsestUnit
	}
	if like := m.newest[key.kind]; like != nil {
		s.shape, s.time, s.ints, s.at, s.atCode = like.shape, like.time, like.ints, like.at, like.atCode
		s.series = append(s.series, like.series...)
	}
	m.newest[key.kind] = s
	return s
}

// enter makes s the stream of the record being coded.
func (m *model) enter(s *stream) {
	if m.stream != nil {
		m.stream.next.note(s)
	}
	m.stream, m.previous = s, noValue
	m.records++
}

func (s *stream) reshape(to shape) {
	s.shape = to
	for len(s.series) < to.numbers {
		s.series = append(s.series, series{})
	}
}

// remember keeps a short body for the records that repeat it. After a long one, they repeat none.
func (s *stream) remember(body []byte) {
	s.body = s.body[:0]
	if len(body) <= maxRepeated {
		s.body = append(s.body, body...)
	}
}

// expectedAt predicts a record's At, some nanoseconds after the stream's last: ticks pass at the tick rate.
func (m *model) expectedAt(elapsed int64) float64 {
	return definite(m.stream.at + float64(float64(elapsed)/1e9*m.tickRate))
}

// class is the kind of the current stream, as far as the odds of rows tell kinds apart.
func (m *model) class() Kind { return min(m.stream.kind, other) }

// unusualOdds are those that the expected track's row is irregular, or that it is exact and the last was not, or the reverse.
func (m *model) unusualOdds(expected *track) *odds {
	past := expected.source != nil && m.stream.at > expected.source.lastTick
	return &m.odds.unusual[m.class()][index(past)][expected.history&3]
}

func (m *model) inexactOdds() *odds { return &m.odds.inexact[m.class()][m.track.history&1] }

// stirredOdds are those that channel c changes, given which of the channels below it do.
func (m *model) stirredOdds(below uint32, c int) *odds { return &m.odds.stirred[below<<1>>c&1][c] }

// judge follows a value of the current row that fromPast missed by a residual of some length.
// Beside a long residual the choice of curve matters little, so that is then looked at less often.
func (m *model) judge(c int, x float64, length int) {
	if t := m.track; t.run > 1 && (length < 12 || t.run < 8 || t.run%4 == 0) {
		last := m.last[c]
		t.channels[c].judge(length, m.weights, x-last, m.older[0][c]-last, m.older[1][c]-last, m.older[2][c]-last)
	}
}

// lastClient returns the client of the record before.
func (m *model) lastClient() Key {
	if m.stream == nil {
		return Key{}
	}
	return m.stream.client
}

// pool is a list whose items keep their addresses and are recycled by reset.
type pool[T any] struct {
	items []*T
	n     int
}

// reset lets go of an unusually large pool, whose items may each hold large buffers.
func (p *pool[T]) reset() {
	p.n = 0
	if len(p.items) > 1<<13 {
		p.items = nil
	}
}

func (p *pool[T]) add() *T {
	if p.n == len(p.items) {
		p.items = append(p.items, new(T))
	}
	p.n++
	return p.items[p.n-1]
}

// arena hands out the values of samples one after another. So those of a record's rows lie side by side, and a
// large record, which cannot stay in a core's cache, is at least read in order.
type arena struct {
	slabs []*[slabSize]Values
	n     int
}

const slabSize = 256

func (a *arena) reset() {
	const kept = 512 // slabs, or 20 MiB
	a.slabs, a.n = slices.Delete(a.slabs, min(len(a.slabs), kept), len(a.slabs)), 0
}

// add returns a copy of some values.
func (a *arena) add(like *Values) *Values {
	if a.n == len(a.slabs)*slabSize {
		a.slabs = append(a.slabs, new([slabSize]Values))
	}
	v := &a.slabs[a.n/slabSize][a.n%slabSize]
	*v = *like
	a.n++
	return v
}
