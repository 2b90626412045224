package codec

import "math"

// channel is how one number of a row or a record is being coded.
type channel struct {
	predictor predictor
	domain    domain
	curve     uint8
	echoing   bool     // its last inexact value was an echo
	places    uint8    // in an extra, the least number of decimals to print
	gauges    [2]gauge // the second is for rows that are past their source's newest sample
	costs     [curves]uint16
	search
}

// adopt fits a channel that was copied from another track to its new one.
func (ch *channel) adopt(fromItsSource bool) {
	if fromItsSource {
		*ch = channel{predictor: fromSource, domain: ch.domain}
	}
	ch.search = search{}
}

// judge scores each curve by the bits that it would have taken for a value, and picks the best of late.
// The value lies change from the last, which lies a, b and c from those before.
// The curve in use missed by a residual of some length, which gives the scale.
func (ch *channel) judge(length int, w *weights, change, a, b, c float64) {
	exponent := func(miss float64) int { return int(math.Float64bits(miss) >> 52 & 0x7FF) }
	misses := [curves]int{
		level:    exponent(change),
		line:     exponent(change - float64(a*w[line][0])),
		eased:    exponent(change - (float64(a*w[eased][0]) + float64(b*w[eased][1]))),
		parabola: exponent(change - (float64(a*w[parabola][0]) + float64(b*w[parabola][1]))),
		cubic:    exponent(change - w.change(cubic, a, b, c)),
	}
	scale, best := length-misses[ch.curve], math.MaxInt
	for i := range misses {
		cost := ch.costs[i] - ch.costs[i]>>2 + 8*uint16(min(max(misses[i]+scale, 0), 64))
		ch.costs[i], best = cost, min(best, int(cost)<<3|i)
	}
	ch.curve = uint8(best & 7)
}

// series is a number of a record or of an extra. It is predicted from its own past, as if evenly spaced.
type series struct {
	channel
	past [4]float64 // the newest first
	run  uint8      // how many of those count
}

func (s *series) expected() float64 {
	return even[s.run].along(s.curve, s.past[0], s.past[1], s.past[2], s.past[3])
}

func (s *series) take(x float64, length int) {
	y := &s.past
	if length > 0 && s.run > 1 {
		s.judge(length, &even[s.run], x-y[0], y[1]-y[0], y[2]-y[0], y[3]-y[0])
	}
	if s.run == 0 {
		y[0], y[1], y[2] = x, x, x
	}
	y[0], y[1], y[2], y[3] = x, y[0], y[1], y[2]
	s.run = min(s.run+1, 4)
}

// outcome is how a value was coded, which says something of the next.
type outcome uint8

const (
	noValue outcome = iota
	wasExact
	wasResidual
	wasEscape
	outcomes
)

// An escape stands where a value has no residual. After the last three the value is still to come.
const (
	echoNext = iota // the value after the one that was echoed last
	echoBack        // the value some distance back
	plusZero
	minusZero
	setPredictor
	setDomain
	setPlaces
	escapes
)

// echoes is how far back a value can be echoed from. Games repeat their numbers in other
// events: a verdict has its shot's ray, and a snapshot the place that the client predicted.
const echoes = 1 << 12

// ofRecord is the class of the values that belong to no row.
const ofRecord = other + 1

type valueOdds struct {
	inexact   [ofRecord + 1][outcomes][4]odds
	escaped   [2][2][2]odds
	escape    [2][8]odds
	predictor [predictors]odds
}

func (m *model) valueInexact(class Kind, g *gauge) *odds {
	return &m.odds.values.inexact[class][m.previous][g.history&3]
}

// valueEscaped returns nil where an escape is so unlikely that it is left to escapeLength.
func (m *model) valueEscaped(ch *channel, g *gauge) *odds {
	if !ch.echoing && m.previous != wasEscape && g.usual > 0 {
		return nil
	}
	return &m.odds.values.escaped[index(ch.echoing)][index(m.previous == wasEscape)][index(g.usual == 0)]
}

func (m *model) valueEscape() []odds { return m.odds.values.escape[index(m.previous == wasEscape)][:] }

func (m *model) tookExact(g *gauge) {
	g.exact()
	m.previous = wasExact
}

func (m *model) tookResidual(ch *channel, x float64) {
	ch.echoing, m.previous = false, wasResidual
	m.echoes[uint(m.values)%echoes] = x
	m.values++
}

func (m *model) tookEscape(ch *channel, g *gauge, escape int) {
	g.history = g.history<<1 | 1
	ch.echoing, m.previous = escape <= echoBack, wasEscape
}

// coded is a value as it is read, before its prediction is known.
type coded struct {
	residual int64
	length   int
	escaped  bool
	x        float64 // if escaped
}

// read reads a value's decisions, which may change how its channel is predicted. Call resolve next.
func (d *Decoder) read(class Kind, ch *channel, g *gauge) (v coded) {
	in := &d.in
	for settings := 0; in.decide(d.valueInexact(class, g)); settings++ {
		if o := d.valueEscaped(ch, g); o == nil || !in.decide(o) {
			v.residual, v.length = in.residual(g)
		}
		if v.length != escapeLength {
			return v
		}
		switch escape := in.choice(d.valueEscape()); {
		case escape < setPredictor:
			v.x, v.escaped = d.escaped(escape), true
			d.tookEscape(ch, g, escape)
			return v
		case settings == 3 || escape >= escapes:
			in.fail(errSymbol)
			return v
		case escape == setPredictor:
			ch.predictor = predictor(in.choice(d.odds.values.predictor[:]))
		case escape == setDomain:
			ch.domain = domain(in.upTo(&d.odds.setting, int(domains)-1))
		default:
			ch.places = uint8(in.upTo(&d.odds.setting, len(tens)-1))
		}
	}
	d.tookExact(g)
	return v
}

func (d *Decoder) escaped(escape int) float64 {
	switch escape {
	case plusZero:
		return 0
	case minusZero:
		return math.Copysign(0, -1)
	case echoBack:
		d.echoed = d.values - 1 - d.in.number(&d.odds.distance)
	}
	if d.echoed < max(0, d.values-echoes) || d.echoed >= d.values {
		d.in.fail(errSymbol)
		return 0
	}
	d.echoed++
	return d.echoes[(d.echoed-1)%echoes]
}

func (d *Decoder) resolve(ch *channel, v coded, guess float64) float64 {
	if v.escaped {
		return v.x
	}
	x := ch.domain.member(ch.domain.number(guess) + v.residual)
	if v.length > 0 {
		d.tookResidual(ch, x)
	}
	return x
}

// value reads a number of a record.
func (d *Decoder) value(s *series) float64 {
	v := d.read(ofRecord, &s.channel, &s.gauges[0])
	x := d.resolve(&s.channel, v, s.expected())
	s.take(x, v.length)
	return x
}
