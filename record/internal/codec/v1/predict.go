package v1

import "github.com/hindsight/hindsight/record/internal/codec"

// Predictions must have the same bits on every CPU: each product is rounded by
// a float64 conversion so that it cannot be fused, and NaN becomes zero.

type predictor uint8

const (
	hold predictor = iota
	linear
	quadratic
	cubic
	fromSource
	newVelocity // semi-implicit Euler
	oldVelocity // explicit Euler
	meanVelocity
	predictors
)

// context is the row being coded, with what its channels' predictions share.
type context struct {
	track *track
	tick  float64
	last  *codec.Values

	// What fromSource blends. after is nil if before is taken as it is.
	before, after *codec.Values
	fraction      float64
	depth         int // how far back in its source the last row found before

	// Extrapolation weights by order, kept while rows have the same spacing in time.
	spacing [4]float64
	weights [4][4]float64
	order   int // the highest with enough samples; -1 until first use
}

func (m *model) begin(t *track, tick float64) {
	m.track, m.tick, m.last = t, tick, t.past(0)
	m.before, m.after, m.order = m.last, nil, -1
	if t.stream.kind != codec.Truth {
		m.bracket()
	}
}

// blend is predict for fromSource, the usual case, and small enough to be inlined.
func (m *model) blend(c int) float64 {
	if m.after == nil {
		return m.before[c]
	}
	return number(m.before[c] + float64((m.after[c]-m.before[c])*m.fraction))
}

// predict returns the prediction for a channel. row holds the channels below c.
func (m *model) predict(p predictor, c int, row *codec.Values) float64 {
	last := m.last[c]
	switch {
	case p == hold:
		return last
	case p == fromSource:
		return m.blend(c)
	case p <= cubic:
		if m.order < 0 {
			m.weigh()
		}
		order, change := min(int(p), m.order), 0.0
		for n := 1; n <= order; n++ {
			change += float64((m.track.past(n)[c] - last) * m.weights[order][n])
		}
		return number(last + change)
	case c < codec.Pos || c >= codec.Pos+3 || m.track.count == 0:
		return last
	}
	speed := row[c-codec.Pos]
	switch p {
	case oldVelocity:
		speed = m.last[c-codec.Pos]
	case meanVelocity:
		speed = float64((speed + m.last[c-codec.Pos]) / 2)
	}
	return number(last + float64(speed*((m.tick-m.track.pastTick(0))/m.tickRate)))
}

// bracket finds the source's newest sample at or before the tick, and the
// one after it. If all are later, it takes the oldest.
func (m *model) bracket() {
	if m.track.source == nil {
		m.findSource(m.track)
	}
	source := m.track.source
	if source == nil {
		return
	}
	// Rows of one record mostly find it equally far back, and in a sorted ring the samples between need no look.
	ticks, i, later, n := source.ticks, 0, -1, 0
	if d := m.depth; d > 0 && d < len(ticks) && !source.unsorted && source.pastTick(d-1) > m.tick {
		later, n = (source.count-d)&source.mask, d
	}
	for ; n < len(ticks); n++ {
		if i = (source.count - 1 - n) & source.mask; ticks[i] <= m.tick {
			if later >= 0 && ticks[i] != m.tick {
				m.after, m.fraction = &source.values[later], (m.tick-ticks[i])/(ticks[later]-ticks[i])
			}
			break
		}
		later = i
	}
	if m.depth = n; i < len(ticks) {
		m.before = &source.values[i]
	}
}

// weigh computes the Lagrange weights that carry the last samples to the tick.
func (m *model) weigh() {
	m.order = max(0, min(m.track.count-1, 3))
	var spacing [4]float64
	for n := range min(m.track.count, 4) {
		spacing[n] = m.tick - m.track.pastTick(n)
	}
	if spacing == m.spacing && spacing != [4]float64{} {
		return
	}
	m.spacing = spacing
	for order := 1; order <= 3; order++ {
		for n := 1; n <= order; n++ {
			w := 1.0
			for k := 0; k <= order; k++ {
				if k != n {
					w = float64(w * (spacing[k] / (spacing[k] - spacing[n])))
				}
			}
			m.weights[order][n] = w
		}
	}
}

// number turns NaN, whose bits differ between CPUs, into zero.
func number(x float64) float64 {
	if x != x {
		return 0
	}
	return x
}
