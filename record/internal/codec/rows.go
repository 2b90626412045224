package codec

import (
	"math/bits"
	"unsafe"
)

// This file is the encoder's side of a row.

type trackKey struct {
	stream *stream
	id     Key
	part   string
}

// likeKey is what entities of one shape tend to share.
type likeKey struct {
	stream     *stream
	kind, part string
}

// row encodes one row. link points at the track expected next.
func (e *Encoder) row(link **track, tick float64, r *Row) *track {
	t := *link
	expected := t != nil && t.id.Num == r.ID.Num && t.id.Kind == r.ID.Kind && !differ(t.id.Text, r.ID.Text) && !differ(t.part, r.Part)
	regular := expected && !t.attrs.differ(&r.Attrs) && e.lateSource(t) == nil && stirred(t.past(0), &r.Values, t.active) == 0
	var coded uint32
	var inexact bool
	if regular {
		coded = t.active
		inexact = e.attempt(t, tick, coded, &r.Values)
	}
	if t != nil && e.out.decide(e.unusualOdds(t), !regular || inexact != t.wasInexact()) {
		e.out.decide(&e.odds.irregular[e.class()], !regular)
	}
	if !regular {
		t, coded = e.changes(t, expected, r)
		*link = t
		inexact = e.attempt(t, tick, coded, &r.Values)
		e.out.decide(e.inexactOdds(), inexact)
	}
	if inexact && e.stream.kind >= other {
		t.repeats = e.out.decide(&e.odds.repeats[index(t.repeats)], sameFrom(0, e.last, &r.Values))
	}
	if inexact && !t.repeats {
		e.channels(coded, &r.Values)
	}
	*e.slot(t) = r.Values
	t.push(tick, inexact)
	return t
}

// attempt predicts the channels of a row, and reports whether it missed any.
func (e *Encoder) attempt(t *track, tick float64, coded uint32, row *Values) bool {
	e.begin(t, tick)
	var missed int64
	for ; coded != 0; coded &= coded - 1 {
		c := bits.TrailingZeros32(coded)
		ch, a := &t.channels[c], &e.attempts[c]
		x, guess := row[c], e.blend(c)
		if ch.predictor != fromSource {
			guess = e.predict(ch.predictor, c, row)
		}
		a.x, a.guess = x, guess
		if ch.domain == anyFloat64 {
			a.actual, a.wanted, a.held = ordinal(x), ordinal(guess), true
		} else {
			a.place(ch.domain)
		}
		missed |= a.actual ^ a.wanted | int64(index(!a.held))
	}
	return missed != 0
}

// channels writes the values of a row, whose attempts have been made.
func (e *Encoder) channels(coded uint32, row *Values) {
	class, past := e.class(), index(e.earlier != nil)
	e.previous = noValue
	for ; coded != 0; coded &= coded - 1 {
		c := bits.TrailingZeros32(coded)
		ch, a := &e.track.channels[c], &e.attempts[c]
		g := &ch.gauges[past]
		if a.exact() {
			e.out.decide(e.valueInexact(class, g), false)
			e.tookExact(g)
			continue
		}
		if !ch.echoing && (ch.credit > 0 || ch.due() || a.length() >= g.length()+surpriseBits) {
			e.pickPredictor(c, g, a, row)
		}
		a.next = row[(c+1)%Channels]
		if length := e.value(class, ch, g, a, e.last[c]); length > 0 && ch.predictor == fromPast {
			e.judge(c, a.x, length)
		}
	}
}

// changes writes what is irregular about a row. It returns the row's track and the channels to code.
func (e *Encoder) changes(t *track, expected bool, r *Row) (*track, uint32) {
	out, change := &e.out, &e.odds.change
	if t == nil || out.decide(&change[0], !expected) {
		t = e.nameTrack(t, r)
	}
	if source := e.lateSource(t); t.source == nil && out.decide(&change[1], source != nil) {
		e.nameOther(source)
		t.source = source
	}
	if out.decide(&change[2], t.attrs.differ(&r.Attrs)) {
		e.attrs(t, &r.Attrs)
	}
	more := stirred(t.past(0), &r.Values, t.active)
	if out.decide(&change[3], more != 0) {
		for c := range Channels {
			if t.active>>c&1 == 0 {
				out.decide(e.stirredOdds(more, c), more>>c&1 != 0)
			}
		}
	}
	return t, t.coded(more)
}

// nameTrack writes which track a row is of, when it is not the expected one, which may be nil.
func (e *Encoder) nameTrack(expected *track, r *Row) *track {
	key := trackKey{e.stream, r.ID, r.Part}
	t := e.trackOf[key]
	if expected != nil && expected.next != nil && e.out.decide(&e.odds.skipped, t == expected.next) {
		return t
	}
	if !e.out.decide(&e.odds.newTrack[index(expected == nil)], t == nil) {
		e.out.number(&e.odds.track, t.place-1)
		return t
	}

	alike := likeKey{e.stream, r.Kind, r.Part}
	like := e.sourceOf(r.ID, r.Part)
	isSource := e.out.decide(&e.odds.isSource, like != nil)
	if !isSource {
		like = e.likeOf[alike]
	}
	if like == nil && e.tracks.n > 0 {
		like = e.tracks.items[e.tracks.n-1]
	}
	if like != nil {
		e.nameOther(like)
	}
	e.key(r.ID, like.key())
	t = e.addTrack(r.ID, like, isSource)
	t.part, t.looked = r.Part, e.tracks.n
	e.trackOf[key], e.likeOf[alike] = t, t
	return t
}

// nameOther writes the number of a track of any stream. It is most often the one after the last.
func (e *Encoder) nameOther(t *track) {
	e.out.number(&e.odds.relative, int(zigzag(int64(t.number-e.named-1))))
	e.named = t.number
}

// sourceOf returns the track that an entity of the current stream was made from, or nil.
func (e *Encoder) sourceOf(id Key, part string) *track {
	s := e.stream
	if s.kind == Truth {
		return nil
	}
	from := e.newest[Truth]
	if s.kind == Drawn {
		if received := e.streamOf[streamKey{client: s.client, kind: Received}]; received != nil {
			from = received
		}
	}
	return e.trackOf[trackKey{from, id, part}]
}

// lateSource returns the source of a track that has had none so far, or nil.
func (e *Encoder) lateSource(t *track) *track {
	if t.source != nil || t.looked == e.tracks.n {
		return nil
	}
	return e.lookForSource(t)
}

func (e *Encoder) lookForSource(t *track) *track {
	source := e.sourceOf(t.id, t.part)
	if source == nil {
		t.looked = e.tracks.n
	}
	return source
}

func (a *Attrs) differ(b *Attrs) bool {
	return a.Life != b.Life || a.Flags != b.Flags || differ(a.Kind, b.Kind) || differ(a.Name, b.Name) || differ(a.Extra, b.Extra)
}

func (e *Encoder) attrs(t *track, want *Attrs) {
	out, changed, have := &e.out, &e.odds.attr, &t.attrs
	if out.decide(&changed[0], have.Kind != want.Kind) {
		e.string(want.Kind)
	}
	if out.decide(&changed[1], have.Name != want.Name) {
		e.string(want.Name)
	}
	if out.decide(&changed[2], have.Extra != want.Extra) {
		e.rowExtra(t, want.Extra)
	}
	if out.decide(&changed[3], have.Life != want.Life) {
		out.wide(&e.odds.life, zigzag(want.Life-have.Life))
	}
	if out.decide(&changed[4], have.Flags != want.Flags) {
		out.wide(&e.odds.flags, have.Flags^want.Flags)
	}
	t.setLife(want.Life)
	*have = *want
}

// rowExtra writes an entity's own fields. Those of a snapshot or a frame are mostly what its source lately had.
func (e *Encoder) rowExtra(t *track, text string) {
	back := -1
	if t.source != nil {
		back = t.source.findExtra(text)
		e.out.decide(&e.odds.sourceExtra, back >= 0)
	}
	if back >= 0 {
		e.out.number(&e.odds.extraBack, back)
	} else {
		e.extra(&t.extra, text)
	}
	t.setExtra(text)
}

// sameFrom reports whether two rows have the same bits from channel c on.
func sameFrom(c int, a, b *Values) bool {
	return unsafe.String((*byte)(unsafe.Pointer(&a[c])), 8*(Channels-c)) == unsafe.String((*byte)(unsafe.Pointer(&b[c])), 8*(Channels-c))
}

// stirred returns the channels, other than the active ones, in which a and b differ.
// Most games never touch the last dozen, so those are first compared as one run of bytes.
func stirred(a, b *Values, active uint32) (mask uint32) {
	quiet, idle := min(bits.Len32(active), Channels-1), uint32(1<<Channels-1)&^active
	if sameFrom(quiet, a, b) {
		idle &= 1<<quiet - 1
	}
	for ; idle != 0; idle &= idle - 1 {
		if c := bits.TrailingZeros32(idle); !same(a[c], b[c]) {
			mask |= 1 << c
		}
	}
	return mask
}
