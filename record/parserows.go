package record

import (
	"bytes"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// Nearly all of a trace is lists of entities, and the general parser passes over each byte of one five times.
// So a line's list is read here first, in one pass, and the general parser gets the line with "[]" in its place.
// Whatever is wrong or unusual falls back to the general parser, which alone makes errors.

var listKeys = [][]byte{[]byte(`"entities"`), []byte(`"rewound"`)}

// listKeyEnd returns where the key of a line's list of entities ends, or -1.
func listKeyEnd(line []byte) int {
	for _, key := range listKeys {
		if at := bytes.Index(line, key); at >= 0 {
			return at + len(key)
		}
	}
	return -1
}

// rowDepth is how many values a field of an entity stands inside: the event, the list and the row.
const rowDepth = 3

// quickEvent parses the event that line starts with, and returns what follows it. It returns nil if it cannot.
func (p *parser) quickEvent(line []byte) (e Event, rest []byte) {
	keyEnd := listKeyEnd(line)
	if keyEnd < 0 {
		return nil, nil
	}
	c := loosejson.NewCursor(line, keyEnd)
	if !c.Eat(':') || !c.Eat('[') {
		return nil, nil
	}
	opening := c.Offset() - 1
	if !p.quickList(&c) {
		return nil, nil
	}

	p.outline = append(append(p.outline[:0], line[:opening+1]...), line[c.Offset()-1:]...)
	object, rest, err := loosejson.Scan(p.outline)
	if err != nil || !object.IsObject() {
		return nil, nil
	}
	p.readAhead = &p.outline[opening]
	e, err = p.event(object)
	taken := p.readAhead == nil
	p.readAhead = nil
	if err != nil || !taken {
		return nil, nil
	}
	return e, line[len(line)-len(rest):]
}

// quickList reads the rows of a list that has been opened into p.entities.
func (p *parser) quickList(c *loosejson.Cursor) bool {
	p.startList()
	if c.Eat(']') {
		return true
	}
	for len(p.entities) < maxEntities && p.quickRow(c) {
		p.entities = append(p.entities, p.entity)
		if !c.Eat(',') {
			return c.Eat(']')
		}
	}
	return false
}

// quickRow reads an object into p.entity.
func (p *parser) quickRow(c *loosejson.Cursor) bool {
	p.entity = Entity{}
	s := &p.entitySchema
	row := members{extra: p.rowExtra[:0]}
	if !c.Eat('{') {
		return false
	}
	for n := 0; ; n++ {
		key, ok := c.Key()
		if !ok {
			return false
		}
		i := p.rowField(n, key[1:len(key)-1])
		start := c.Offset()
		if i >= 0 && !row.has(i) && p.quickField(c, i) {
			row.seen |= 1 << i
		} else {
			c.Seek(start)
			value, ok := c.Value(rowDepth)
			if !ok || p.member(s, &row, i, key, value) != nil {
				return false
			}
		}
		if !c.Eat(',') {
			break
		}
	}
	p.rowExtra = row.extra
	row.keepExtra(s)
	return c.Eat('}') && row.seen&p.rowNeeds == p.rowNeeds
}

// knownKey is a key of a row, with the index of its field or -1.
type knownKey struct {
	name  string
	field int
}

// rowField is find for the nth key of a row, which is mostly that of the row before.
func (p *parser) rowField(n int, name []byte) int {
	known := &p.rowKeys[n%len(p.rowKeys)]
	if known.name != string(name) || known.name == "" {
		*known = knownKey{string(name), p.entitySchema.find(name)}
	}
	return known.field
}

// quickField reads field i of a row if it is made of plain numbers.
func (p *parser) quickField(c *loosejson.Cursor, i int) bool {
	f := &p.entitySchema.fields[i]
	var xs [4]float64
	var zero, spelledZ bool
	switch to := f.value.(type) {
	case *geom.Vec:
		n := c.Floats(&xs)
		if n != 2 && n != 3 {
			return false
		}
		*to = geom.Vec{X: xs[0], Y: xs[1], Z: xs[2]}
		zero, spelledZ = plusZero(xs[0], xs[1], xs[2]), n == 3 && plusZero(xs[2])
	case *float64:
		x, ok := c.Float()
		if !ok {
			return false
		}
		*to, zero = x, plusZero(x)
	case *ID:
		n, ok := c.Natural()
		if !ok {
			return false
		}
		*to = Int(n)
	case *rotation:
		if c.Floats(&xs) != 4 || plusZero(xs[:]...) {
			return false
		}
		to.Quat = geom.Quat{X: xs[0], Y: xs[1], Z: xs[2], W: xs[3]}
	default:
		return false
	}
	p.entity.Zeros |= spelled(i, zero && !f.is(required), spelledZ)
	return true
}
