package codec

import (
	"math"
	"math/bits"
)

// This file is the encoder's side of a value: how it picks a domain, a predictor or an echo. None of the picking is format.

// search is what the encoder has noticed about a channel.
type search struct {
	rival   predictor // has lately done better than the one in use
	credit  uint8     // the bits that it would have saved
	samples uint8     // inexact ones; wraps to lookEvery
	coarse  uint8     // the last zeros, up to two each, of a run of values that all had some
}

const (
	warmUp       = 4  // inexact samples, during which every one starts a search
	lookEvery    = 32 // samples between searches when nothing is surprising
	surpriseBits = 7  // a residual this much longer than usual starts one
	switchBits   = 12 // what a new predictor must save to be worth its escape
	coarseRun    = 16
)

// attempt is a value beside its prediction, as numbers of the channel's domain.
type attempt struct {
	x, guess       float64
	next           float64 // the value that will be coded after it, if that is known
	actual, wanted int64
	held           bool // the domain has x
}

func (a *attempt) place(d domain) {
	switch {
	case d >= whole:
		scale := steps[d-whole]
		a.actual, a.wanted = scaled(a.x, scale), scaled(a.guess, scale)
		a.held = same(float64(a.actual)/scale, a.x)
	case d == anyFloat32:
		a.actual, a.wanted = ordinal32(a.x), ordinal32(a.guess)
		a.held = same(float64(float32(a.x)), a.x) && math.Abs(a.x) <= math.MaxFloat32
	default:
		a.actual, a.wanted = d.number(a.x), d.number(a.guess)
		a.held = same(d.member(a.actual), a.x)
	}
}

func (a *attempt) exact() bool { return a.held && a.actual == a.wanted }

func (a *attempt) length() int { return bitLength(a.actual - a.wanted) }

func (e *Encoder) escape(class Kind, ch *channel, g *gauge, escape int) {
	e.out.decide(e.valueInexact(class, g), true)
	if o := e.valueEscaped(ch, g); o != nil {
		e.out.decide(o, true)
	} else {
		e.out.spell(g, escapeLength)
	}
	e.out.choice(e.valueEscape(), escape)
}

// number writes a number of a record.
func (e *Encoder) number(s *series, x, next float64) {
	a := attempt{x: x, guess: s.expected(), next: next}
	a.place(s.domain)
	s.take(x, e.value(ofRecord, &s.channel, &s.gauges[0], &a, s.past[0]))
}

// value writes a value whose predictor is settled. It returns the length of its residual, or 0 if it took none.
func (e *Encoder) value(class Kind, ch *channel, g *gauge, a *attempt, last float64) int {
	if !a.exact() {
		worthALook := ch.echoing || e.previous == wasEscape || class == ofRecord || ch.samples < warmUp || ch.samples%4 == 0 || !a.held
		if worthALook && e.shortCut(class, ch, g, a) {
			return 0
		}
		if !a.held || ch.mayNarrow(a) {
			e.fitDomain(class, ch, g, a, last)
		}
	}
	if !e.out.decide(e.valueInexact(class, g), !a.exact()) {
		e.tookExact(g)
		return 0
	}
	if o := e.valueEscaped(ch, g); o != nil {
		e.out.decide(o, false)
	}
	length := e.out.residual(g, a.actual-a.wanted)
	e.seen[echoSlot(a.x)] = uint16(e.values)
	e.tookResidual(ch, a.x)
	ch.samples = max(ch.samples+1, min(ch.samples, lookEvery))
	return length
}

func (s *search) due() bool { return s.samples < warmUp || s.samples%lookEvery == 0 }

func (ch *channel) mayNarrow(a *attempt) bool {
	switch {
	case ch.domain == whole:
		return false
	case ch.domain < whole || ch.domain >= firstBinary:
		return ch.samples < 2 || ch.samples%lookEvery == 0
	case a.actual%10 != 0:
		ch.coarse = 0
		return false
	}
	ch.coarse += 1 + uint8(index(a.actual%100 == 0))
	return ch.coarse >= coarseRun || ch.samples < warmUp && ch.coarse > 1
}

func (e *Encoder) fitDomain(class Kind, ch *channel, g *gauge, a *attempt, last float64) {
	d := sparsest(a.x, math.Abs(last)) // -0 is in no fixed-point domain, and has an escape
	if d == anyFloat64 && ch.samples == 0 {
		d = sparsest(a.x, 0)
	}
	ch.coarse = 0
	if d != ch.domain {
		e.escape(class, ch, g, setDomain)
		e.out.number(&e.odds.setting, int(d))
		ch.domain = d
		a.place(d)
	}
}

func echoSlot(x float64) uint64 { return math.Float64bits(x) * 0x9E3779B97F4A7C15 >> (64 - 13) }

// shortCut writes a value as a zero or an echo, if that is likely to be shorter than its residual. An
// echo is worth more than it saves by itself if the next value can follow it, or if the channel keeps echoing.
func (e *Encoder) shortCut(class Kind, ch *channel, g *gauge, a *attempt) bool {
	cost := 64
	if a.held {
		cost = a.length()
	}
	if e.valueEscaped(ch, g) == nil {
		cost -= longRun + 2 // about what escapeLength takes more than another
	}
	var escape, back int
	switch {
	case a.x == 0 && cost > 8:
		escape = plusZero + index(math.Signbit(a.x))
	case cost > 2*index(e.previous != wasEscape) && e.hasEcho(e.echoed, a.x):
		escape = echoNext
	default:
		escape, back = echoBack, int(uint16(e.values-1)-e.seen[echoSlot(a.x)])
		from := e.values - 1 - back
		if !e.hasEcho(from, a.x) {
			return false
		}
		cost += 4*index(ch.echoing) + 8*index(e.hasEcho(from+1, a.next))
		if cost < bits.Len(uint(back))+7 {
			return false
		}
		e.echoed = from
	}
	e.escape(class, ch, g, escape)
	if escape == echoBack {
		e.out.number(&e.odds.distance, back)
	}
	e.echoed += index(escape <= echoBack)
	e.tookEscape(ch, g, escape)
	return true
}

func (e *Encoder) hasEcho(n int, x float64) bool {
	return same(e.echoes[uint(n)%echoes], x) && n >= max(0, e.values-echoes) && n < e.values
}

// pickPredictor tries the others on channel c of a row, and changes to one that has earned it.
func (e *Encoder) pickPredictor(c int, g *gauge, a *attempt, row *Values) {
	ch := &e.track.channels[c]
	d := ch.domain
	if !a.held {
		d = anyFloat64
	}
	actual := d.number(a.x)
	length := bitLength(actual - d.number(a.guess))
	best, bestLength, bestGuess := ch.predictor, length, a.guess
	for rest := e.candidates(c, row) &^ (1 << ch.predictor); rest != 0; rest &= rest - 1 {
		p := predictor(bits.TrailingZeros8(rest))
		guess := e.predict(p, c, row)
		if n := bitLength(actual - d.number(guess)); n < bestLength {
			best, bestLength, bestGuess = p, n, guess
		}
	}
	if best != ch.rival || best == ch.predictor {
		ch.rival, ch.credit = best, 0
	}
	ch.credit += uint8(length - bestLength)
	if ch.credit >= switchBits {
		e.escape(e.class(), ch, g, setPredictor)
		e.out.choice(e.odds.values.predictor[:], int(best))
		ch.predictor, ch.credit, a.guess = best, 0, bestGuess
		a.place(ch.domain)
	}
}

// candidates returns the predictors that make sense for a channel, as a mask.
func (e *Encoder) candidates(c int, row *Values) uint8 {
	mask := uint8(1 << fromPast)
	if e.track.source != nil {
		mask |= 1<<fromSource | 1<<beyondSource
	}
	switch {
	case c >= Pos && c < Pos+3 && row[c-Pos] != 0:
		mask |= 1<<newVelocity | 1<<oldVelocity | 1<<meanVelocity
	case c >= Quat && c <= Quat+3:
		mask |= uint8(index(e.after != nil))<<turnedSource | uint8(index(c == Quat+3))<<unitLength
	}
	return mask
}
