package v1

import "github.com/hindsight/hindsight/record/internal/codec"

// model is what is known of the chunk so far.
// Streams and tracks are reused from chunk to chunk, so steady state allocates nothing.
type model struct {
	tickRate      float64
	now           int64
	streams       pool[stream]
	tracks        pool[track]
	streamOf      map[streamKey]*stream
	trackOf       map[trackKey]*track
	records, rows int
	text          int
	context
}

type streamKey struct {
	client codec.Key
	kind   codec.Kind
}

type trackKey struct {
	stream *stream
	id     codec.Key
}

type stream struct {
	streamKey
	t       int64
	ints    [2]int64
	at      float64
	atCoder domain
	body    []byte
	first   *track // of the last record with rows
}

// track is one entity in one stream.
type track struct {
	id       codec.Key
	attrs    codec.Attrs
	stream   *stream
	next     *track // the row that followed this one last time
	source   *track // the track that this one is predicted from
	active   uint32 // channels that have changed since the first sample
	channels [codec.Channels]channel

	count    int  // samples so far
	unsorted bool // some sample's tick is before that of the one before it
	lastTick float64
	mask     int // the ring's size less one
	ticks    []float64
	values   []codec.Values
}

type channel struct {
	predictor predictor
	domain    domain
}

var noValues codec.Values

func (m *model) restart(tickRate float64) {
	if m.streamOf == nil {
		m.streamOf, m.trackOf = map[streamKey]*stream{}, map[trackKey]*track{}
	}
	clear(m.streamOf)
	clear(m.trackOf)
	m.streams.reset()
	m.tracks.reset()
	m.tickRate, m.now, m.records, m.rows, m.text = tickRate, 0, 0, 0, 0
}

func (m *model) addStream(key streamKey) *stream {
	s := m.streams.add()
	*s = stream{streamKey: key, body: s.body[:0]}
	m.streamOf[key] = s
	return s
}

func (m *model) addTrack(s *stream, id codec.Key) *track {
	t := m.tracks.add()
	*t = track{id: id, stream: s, mask: 3, ticks: t.ticks[:0], values: t.values[:0]}
	switch s.kind {
	case codec.Truth:
		t.mask = 31
	case codec.Received:
		t.mask = 15
	}
	if s.kind != codec.Truth {
		for c := range t.channels {
			t.channels[c].predictor = fromSource
		}
	}
	m.trackOf[trackKey{s, id}] = t
	return t
}

// findSource links a track to its source, once that exists.
func (m *model) findSource(t *track) {
	key := streamKey{kind: codec.Truth}
	if t.stream.kind == codec.Drawn {
		if received := (streamKey{t.stream.client, codec.Received}); m.streamOf[received] != nil {
			key = received
		}
	}
	t.source = m.trackOf[trackKey{m.streamOf[key], t.id}]
}

// expectedAt predicts a record's At: ticks pass at the tick rate.
func (m *model) expectedAt(s *stream, t int64) float64 {
	return number(s.at + float64(float64(t-s.t)/1e9*m.tickRate))
}

// past returns the sample before the last n; past(0) is the last.
func (t *track) past(n int) *codec.Values {
	if n >= t.count {
		return &noValues
	}
	return &t.values[(t.count-1-n)&t.mask]
}

func (t *track) pastTick(n int) float64 { return t.ticks[(t.count-1-n)&t.mask] }

func (t *track) push(tick float64, v *codec.Values) {
	t.unsorted, t.lastTick = t.unsorted || t.count > 0 && !(tick >= t.lastTick), tick
	if i := t.count & t.mask; i < len(t.values) {
		t.ticks[i], t.values[i] = tick, *v
	} else {
		t.ticks, t.values = append(t.ticks, tick), append(t.values, *v)
	}
	t.count++
}

// pool is a list whose items keep their addresses and are recycled by reset.
type pool[T any] struct {
	items []*T
	n     int
}

// reset lets go of an unusually large pool, whose items may each hold large buffers.
func (p *pool[T]) reset() {
	if p.n = 0; len(p.items) > 4096 {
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

func hasAt(k codec.Kind, flags byte) bool {
	return k == codec.Drawn || k > codec.Drawn && flags&recordRows != 0
}

// remember keeps a short body for the records that repeat it. After a long one, they repeat none.
func (s *stream) remember(body []byte) {
	if s.body = s.body[:0]; len(body) <= maxRepeated {
		s.body = append(s.body, body...)
	}
}
