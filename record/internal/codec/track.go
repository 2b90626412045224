package codec

// track is one entity, or one part of it, in one stream.
// The fields that every row reads come first, so that they share cache lines.
type track struct {
	next    *track // the row that followed this one last time
	source  *track // the track that this one is predicted from
	active  uint32 // channels that have changed since the first sample
	history uint8  // a bit for each row, the newest lowest: it was not predicted exactly
	repeats bool   // the last such row was the same as the one before it

	unsorted bool // some sample's tick is before that of the one before it
	count    int  // samples so far
	run      int  // samples since the last change of life
	lastTick float64
	mask     int      // the ring's size less one
	ring     []sample // before the first sample, ring[0] has what the track starts from

	number, place int // in the chunk and in the stream, from 1
	channels      [Channels]channel

	id           Key
	part         string // encoder only
	attrs        Attrs
	looked       int // encoder only: how many tracks there were when it last looked for a source
	extra        extra
	oldExtras    []string // a ring of those that were replaced
	extraChanges int
}

type sample struct {
	tick   float64
	values *Values
}

// keptExtras is how many of a track's former extras those made from it can refer to.
const keptExtras = 16

// addTrack starts a track in the current stream as a copy of like, which may be nil.
func (m *model) addTrack(id Key, like *track, isSource bool) *track {
	s, t := m.stream, m.tracks.add()
	s.tracks = append(s.tracks, t)
	*t = track{
		id: id, number: m.tracks.n, place: len(s.tracks), mask: 3,
		ring: append(t.ring[:0], sample{values: m.samples.add(&Values{})}), oldExtras: t.oldExtras[:0],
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
	t.attrs, *t.ring[0].values, t.channels = like.attrs, *like.past(0), like.channels
	if isSource {
		t.source = like
	}
	for c := range t.channels {
		t.channels[c].adopt(isSource)
	}
	return t
}

// past returns the sample before the last n; past(0) is the last.
func (t *track) past(n int) *Values { return t.ring[max(0, t.count-1-n)&t.mask].values }

func (t *track) pastTick(n int) float64 { return t.ring[(t.count-1-n)&t.mask].tick }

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

// slot returns the place of the next sample. The channels that are not active have their values there already. In
// the others it still has the oldest sample, which a prediction may need.
func (m *model) slot(t *track) *Values {
	i := t.count & t.mask
	if i == len(t.ring) {
		t.ring = append(t.ring, sample{values: m.samples.add(t.ring[i-1].values)})
	}
	return t.ring[i].values
}

// push makes the slot a sample.
func (t *track) push(tick float64, inexact bool) {
	t.unsorted, t.lastTick = t.unsorted || t.count > 0 && !(tick >= t.lastTick), tick
	t.ring[t.count&t.mask].tick = tick
	t.history = t.history<<1 | uint8(index(inexact))
	t.count++
	t.run++
}
