package codec

// counter predicts a time or an integer: it either stays near a base, or goes on by its last step.
type counter struct {
	last, step int64
	lead       int16 // by how much stepping has lately done better
	unit       uint8 // every residual is a multiple of ten to this power
	gauge
}

const coarsestUnit = 9

var units = [coarsestUnit + 1]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

type integerOdds struct {
	inexact [Kinds][4]odds
	finer   [2]odds
}

func (c *counter) expected(base int64) int64 {
	if c.lead > 0 {
		return c.last + c.step
	}
	return base
}

func (c *counter) take(n, base int64) {
	c.lead += int16(4*(bitLength(n-base)-bitLength(n-c.last-c.step))) - c.lead/4
	c.last, c.step = n, n-c.last
}

func (e *Encoder) integer(o *integerOdds, c *counter, n, base int64) {
	r := n - c.expected(base)
	if e.out.decide(&o.inexact[e.stream.kind][c.history&3], r != 0) {
		unit := c.unit
		for unit > 0 && r%units[unit] != 0 {
			unit--
		}
		if c.unit > 0 && e.out.decide(&o.finer[index(c.usual == 0)], unit != c.unit) {
			e.out.number(&e.odds.setting, int(unit))
			c.unit = unit
		}
		if unit > 0 {
			r /= units[unit]
		}
		e.out.residual(&c.gauge, r)
	} else {
		c.exact()
	}
	c.take(n, base)
}

func (d *Decoder) integer(o *integerOdds, c *counter, base int64) int64 {
	var r int64
	if d.in.decide(&o.inexact[d.stream.kind][c.history&3]) {
		if c.unit > 0 && d.in.decide(&o.finer[index(c.usual == 0)]) {
			c.unit = uint8(d.in.upTo(&d.odds.setting, coarsestUnit))
		}
		r, _ = d.in.residual(&c.gauge)
	} else {
		c.exact()
	}
	n := c.expected(base) + r*units[c.unit]
	c.take(n, base)
	return n
}
