package codec

// track is one entity, or one part of it, in one stream.
type track struct {
	id      Key
	part    string // encoder only
	attrs   Attrs
	next    *track // the row that followed this one last time
	source  *track // the track that this one is predicted from
	active  uint32 // channels that have changed since the first sample
	history uint8  // a bit for each row, the newest lowest: it was not predicted exactly
	repeats bool   // the last such row was the same as the one before it

	count    int  // samples so far
	run      int  // samples since the last change of life
	unsorted bool // some sample's tick is before that of the one before it
	lastTick float64
	mask     int // the ring's size less one
	ticks    []float64
	values   []Values // before the first sample, values[0] is what the track starts from
	channels [Channels]channel

	number, place int // in the chunk and in the stream, from 1
	looked        int // encoder only: how many tracks there were when it last looked for a source
	extra         extra
	oldExtras     []string // a ring of those that were replaced
	extraChanges  int
}

// keptExtras is how many of a track's former extras those made from it can refer to.
const keptExtras = 16

// addTrack starts a track in the current stream as a copy of like, which may be nil.
func (m *model) addTrack(id Key, like *track, isSource bool) *track {
	s, t := m.stream, m.tracks.add()
	s.tracks = append(s.tracks, t)
	*t = track{
		id: id, number: m.tracks.n, place: len(s.tracks), mask: 3,
		ticks: t.ticks[:0], values: append(t.values[:0], Values{}), oldExtras: t.oldExtras[:0],
	}
	switch s.kind {
	case Truth:
		t.mask = 31
	case Received:
		t.mask = 15
	}
	if like == nil {
		return t
	}
	t.attrs, t.values[0], t.channels = like.attrs, *like.past(0), like.channels
	if isSource {
		t.source = like
	}
	for c := range t.channels {
		t.channels[c].adopt(isSource)
	}
	return t
}

// past returns the sample before the last n; past(0) is the last.
func (t *track) past(n int) *Values { return &t.values[max(0, t.count-1-n)&t.mask] }

func (t *track) pastTick(n int) float64 { return t.ticks[(t.count-1-n)&t.mask] }

// coded returns the channels that a row codes, given those that it adds.
func (t *track) coded(more uint32) uint32 {
	coded := t.active | more
	if t.count > 0 {
		t.active = coded
	}
	return coded
}

// key returns the ID of a track that may be nil.
func (t *track) key() Key {
	if t == nil {
		return Key{}
	}
	return t.id
}

func (t *track) setExtra(text string) {
	if len(t.oldExtras) < keptExtras {
		t.oldExtras = append(t.oldExtras, "")
	}
	t.oldExtras[t.extraChanges%keptExtras], t.attrs.Extra = t.attrs.Extra, text
	t.extraChanges++
}

// pastExtra returns the track's extra as it was some changes ago.
func (t *track) pastExtra(back int) string {
	if back == 0 {
		return t.attrs.Extra
	}
	return t.oldExtras[(t.extraChanges-back)%keptExtras]
}

// findExtra is the reverse of pastExtra. It returns -1 for a text that is not kept.
func (t *track) findExtra(text string) int {
	for back := range len(t.oldExtras) + 1 {
		if t.pastExtra(back) == text {
			return back
		}
	}
	return -1
}

func (t *track) wasInexact() bool { return t.history&1 != 0 }

func (t *track) setLife(life int64) {
	if life != t.attrs.Life {
		t.attrs.Life, t.run = life, 0
	}
}

func (t *track) push(tick float64, v *Values, inexact bool) {
	t.unsorted, t.lastTick = t.unsorted || t.count > 0 && !(tick >= t.lastTick), tick
	if i := t.count & t.mask; i < len(t.ticks) {
		t.ticks[i], t.values[i] = tick, *v
	} else {
		t.ticks, t.values = append(t.ticks, tick), append(t.values[:i], *v)
	}
	t.history = t.history<<1 | uint8(index(inexact))
	t.count++
	t.run++
}
