package codec

import "math"

// Predictions must have the same bits on every CPU: each product is rounded by
// a float64 conversion so that it cannot be fused, and NaN becomes zero.

type predictor uint8

const (
	fromPast     predictor = iota // along the curve that has lately done best
	fromSource                    // blended between the source's samples
	beyondSource                  // the same, but carried on past its newest
	turnedSource                  // the same as fromSource, scaled to a unit quaternion
	unitLength                    // a quaternion's last number from the other three
	newVelocity                   // semi-implicit Euler
	oldVelocity                   // explicit Euler
	meanVelocity
	predictors
)

// The curves through the last samples that fromPast chooses among.
const (
	line  = iota
	level // the last sample
	eased // halfway between the line and the parabola
	parabola
	cubic
	curves
)

// weights carry the last samples onward. For each curve they multiply the
// differences between the last sample and the three before it.
type weights [curves][3]float64

// change returns how far a curve goes from the last sample, which lies a, b and c from those before it.
func (w *weights) change(curve uint8, a, b, c float64) float64 {
	k := &w[curve]
	return float64(a*k[0]) + float64(b*k[1]) + float64(c*k[2])
}

// along returns the next point of a curve through four samples, the newest first.
func (w *weights) along(curve uint8, y0, y1, y2, y3 float64) float64 {
	if curve == level {
		return y0
	}
	return definite(y0 + w.change(curve, y1-y0, y2-y0, y3-y0))
}

// weigh sets the Lagrange weights for samples that lie some distances back. A curve with too few is the next lower one.
func (w *weights) weigh(back []float64) {
	var byDegree [4][3]float64
	for degree := 1; degree < 4; degree++ {
		if degree >= len(back) {
			byDegree[degree] = byDegree[degree-1]
			continue
		}
		for n := 1; n <= degree; n++ {
			weight := 1.0
			for k := 0; k <= degree; k++ {
				if k != n {
					weight = float64(weight * (back[k] / (back[k] - back[n])))
				}
			}
			byDegree[degree][n-1] = weight
		}
	}
	w[line], w[parabola], w[cubic] = byDegree[1], byDegree[2], byDegree[3]
	for n := range w[eased] {
		w[eased][n] = (w[line][n] + w[parabola][n]) / 2
	}
}

// even holds the weights for 0 to 4 evenly spaced samples.
var even = func() (all [5]weights) {
	for n := range all {
		all[n].weigh([]float64{1, 2, 3, 4}[:n])
	}
	return all
}()

// rowContext is the row being coded, with what its channels' predictions share.
type rowContext struct {
	track *track
	tick  float64
	last  *Values

	// What the source gives: after is nil if before is taken as it is. If the tick is
	// past the source's newest sample, before is that one and earlier the one before it.
	before, after, earlier *Values
	fraction               float64
	length                 float64 // of the blended quaternion; 0 until first use
	depth                  int     // how far back in its source the last row found before

	older   [3]*Values // the samples before last
	weights *weights   // nil until first use
	uneven  weights    // kept while rows have the same spacing in time
	spacing [4]float64
}

func (m *model) begin(t *track, tick float64) {
	m.track, m.tick, m.last = t, tick, t.past(0)
	m.before, m.after, m.earlier, m.weights, m.length = m.last, nil, nil, nil, 0
	if t.source != nil {
		m.bracket(t.source)
	}
}

// blend is predict for fromSource, the usual case, and small enough to be inlined.
func (m *model) blend(c int) float64 {
	if m.after == nil {
		return m.before[c]
	}
	return definite(m.before[c] + float64((m.after[c]-m.before[c])*m.fraction))
}

// predict returns the prediction for channel c. row holds the channels below c.
func (m *model) predict(p predictor, c int, row *Values) float64 {
	switch {
	case p == fromPast:
		if m.weights == nil {
			m.weigh()
		}
		return m.weights.along(m.track.channels[c].curve, m.last[c], m.older[0][c], m.older[1][c], m.older[2][c])
	case p == beyondSource && m.earlier != nil:
		return definite(m.before[c] + float64((m.before[c]-m.earlier[c])*m.fraction))
	case p == turnedSource && m.after != nil:
		if m.length == 0 {
			x, y, z, w := m.blend(Quat), m.blend(Quat+1), m.blend(Quat+2), m.blend(Quat+3)
			m.length = math.Sqrt(squares(x, y, z) + float64(w*w))
		}
		return definite(m.blend(c) / m.length)
	case p <= turnedSource:
		return m.blend(c)
	case p == unitLength && c == Quat+3:
		return math.Copysign(definite(math.Sqrt(1-squares(row[Quat], row[Quat+1], row[Quat+2]))), m.blend(c))
	case p == unitLength || c < Pos || c >= Pos+3 || m.track.count == 0:
		return m.last[c]
	}
	speed := row[c-Pos]
	switch p {
	case oldVelocity:
		speed = m.last[c-Pos]
	case meanVelocity:
		speed = float64((speed + m.last[c-Pos]) / 2)
	}
	return definite(m.last[c] + float64(speed*((m.tick-m.track.lastTick)/m.tickRate)))
}

func squares(x, y, z float64) float64 { return float64(x*x) + float64(y*y) + float64(z*z) }

// bracket finds the source's newest sample at or before the tick, and the
// one after it. If all are later, it takes the oldest.
func (m *model) bracket(source *track) {
	// Rows of one record mostly find it equally far back, and in a sorted ring the samples between need no look.
	ring, i, later, n := source.ring[:min(source.count, source.mask+1)], 0, -1, 0
	if d := m.depth; d > 0 && d < len(ring) && !source.unsorted && source.pastTick(d-1) > m.tick {
		later, n = (source.count-d)&source.mask, d
	}
	for ; n < len(ring); n++ {
		i = (source.count - 1 - n) & source.mask
		if ring[i].tick <= m.tick {
			break
		}
		later = i
	}
	m.depth, m.before = n, source.past(min(n, len(ring)-1))
	switch {
	case n == len(ring) || ring[i].tick == m.tick:
	case later >= 0:
		m.after, m.fraction = ring[later].values, (m.tick-ring[i].tick)/(ring[later].tick-ring[i].tick)
	case len(ring) > 1:
		m.earlier, m.fraction = source.past(1), (m.tick-ring[i].tick)/(ring[i].tick-source.pastTick(1))
	}
}

// absence is how many times longer than the one before a step must be for the way that an entity was going to say nothing.
const absence = 8

// weigh finds the track's last samples, and their weights.
func (m *model) weigh() {
	t := m.track
	n := min(t.run, 4)
	if s := &m.spacing; n == 4 && m.tick-t.lastTick == s[0] && m.tick-t.pastTick(1) == s[1] && m.tick-t.pastTick(2) == s[2] && m.tick-t.pastTick(3) == s[3] && s[3] > 0 {
		m.older[0], m.older[1], m.older[2], m.weights = t.past(1), t.past(2), t.past(3), &m.uneven
		return
	}
	var spacing [4]float64
	rising, nearer := true, 0.0
	for i := range n {
		spacing[i] = m.tick - t.pastTick(i)
		rising, nearer = rising && spacing[i] > nearer, spacing[i]
	}
	for i := range m.older {
		m.older[i] = t.past(max(0, min(i+1, n-1)))
	}
	switch {
	case n < 2 || !rising:
		m.weights = &even[n]
	case spacing[0] > absence*(spacing[1]-spacing[0]):
		m.weights = &even[0]
	default:
		if spacing != m.spacing {
			m.spacing = spacing
			m.uneven.weigh(spacing[:n])
		}
		m.weights = &m.uneven
	}
}
