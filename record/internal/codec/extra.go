package codec

import (
	"math"
	"strings"
)

// An extra is a game's own JSON. It is coded as a chain of pieces, each some text and perhaps a
// number after it. A piece remembers what followed it and the numbers that it has had, so the
// usual extra costs only the residuals of its numbers:
//
//	{  "side":"client",  "input":117  ,"pos":[-1.6  ,0  ,4.65  ]}

// extra is the state of one stream's or one track's extras.
type extra struct {
	first successors[piece]
	last  string // of a stream; a track has it in its attributes
}

type piece struct {
	pieceKey
	index int
	next  successors[piece]
	series
	used     int  // the number of the last extra that had it
	repeated bool // more than once, as along a path
}

// pieceKey is how the encoder tells pieces apart. A decoder knows only text and hasNumber.
type pieceKey struct {
	text      string
	hasNumber bool
	owner     *extra
	field     *piece // for one with no name of its own, the last that had one
	column    int    // and how many numbers of a list lie between
}

// endOfExtra follows the last piece.
var endOfExtra = &piece{}

func (m *model) addPiece(key pieceKey) *piece {
	p := m.pieces.add()
	*p = piece{pieceKey: key, index: m.pieces.n}
	p.domain = whole
	return p
}

// use prepares a piece for its next number. A new path says nothing of how the last one went.
func (m *model) use(p *piece) {
	again := p.used == m.extras
	if p.repeated && !again {
		p.run = 0
	}
	p.used, p.repeated = m.extras, again
}

func (e *Encoder) extra(owner *extra, text string) {
	e.extras++
	e.text += len(text)
	var p *piece
	for after := &owner.first; ; after = &p.next {
		var n numeral
		next, key := e.nextPiece(after, text, &n), pieceKey{}
		if next == nil {
			key = cutPiece(owner, p, text, &n)
			next = e.pieceOf[key]
		}
		if next == nil || !after.write(&e.out, next) {
			next = e.namePiece(after, next, key, text)
		}
		if next == nil {
			return
		}
		after.note(next)
		if next == endOfExtra {
			return
		}
		p, text = next, text[len(next.text)+n.size:]
		if p.hasNumber {
			e.numeral(p, &n)
		}
	}
}

// plainExtra writes all of an extra as its tail.
func (e *Encoder) plainExtra(owner *extra, text string) {
	e.extras++
	owner.first.write(&e.out, nil)
	e.out.decide(&e.odds.newPiece, true)
	e.out.decide(&e.odds.tail, true)
	e.string(text)
}

// nextPiece returns the expected piece that text starts with, and its number, or nil.
func (e *Encoder) nextPiece(after *successors[piece], text string, n *numeral) *piece {
	if text == "" {
		return endOfExtra
	}
	for _, p := range after.seen {
		if p != nil && p != endOfExtra && strings.HasPrefix(text, p.text) && (!p.hasNumber || n.scan(text[len(p.text):])) {
			return p
		}
	}
	return nil
}

// namePiece writes a piece that was not expected, which is new if p is nil. With no room for
// a new one it writes the rest of the text as it is, and returns nil.
func (e *Encoder) namePiece(after *successors[piece], p *piece, key pieceKey, text string) *piece {
	if p == nil {
		after.write(&e.out, nil)
	}
	if !e.out.decide(&e.odds.newPiece, p == nil) {
		e.out.number(&e.odds.piece, (e.pieces.n+1-p.index)*index(p != endOfExtra))
		return p
	}
	if e.out.decide(&e.odds.tail, e.pieces.n == maxPieces) {
		e.string(text)
		return nil
	}
	e.string(key.text)
	e.out.decide(&e.odds.hasNumber, key.hasNumber)
	p = e.addPiece(key)
	e.pieceOf[key] = p
	return p
}

// cutPiece returns the piece that text starts with. It ends at a number or, so that a field
// has the same piece whichever come before it, where the next field's name begins.
func cutPiece(owner *extra, before *piece, text string, n *numeral) pieceKey {
	key := pieceKey{owner: owner, text: text}
	quoted, named := false, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		if quoted {
			quoted = c != '"'
			i += index(c == '\\')
			continue
		}
		nextField := c == '"' && i > 0 && (named && text[i-1] == ',' || before == nil)
		key.hasNumber = n.scan(text[i:])
		if nextField || key.hasNumber {
			key.text = text[:i]
			break
		}
		quoted = c == '"'
		named = named || quoted
	}
	if named || before == nil {
		return key
	}
	key.field = before
	if before.field != nil {
		key.field = before.field
	}
	if !strings.Contains(key.text, "[") {
		key.column = before.column + 1
	}
	if key.column > 9 { // a long list is most often of points
		key.column -= 3
	}
	return key
}

func (e *Encoder) numeral(p *piece, n *numeral) {
	e.use(p)
	if n.places < p.places || n.padded && n.places != p.places {
		p.places = n.places * uint8(index(n.padded))
		e.escape(ofRecord, &p.channel, &p.gauges[0], setPlaces)
		e.out.number(&e.odds.setting, int(p.places))
	}
	e.number(&p.series, n.x, math.NaN())
}

func (d *Decoder) extra(owner *extra) string {
	d.extras++
	text := d.scratch[:0]
	for after := &owner.first; d.in.err == nil; {
		p := after.read(&d.in)
		if p == nil {
			p = d.namedPiece()
		}
		if p == nil {
			tail := d.bytes()
			if len(text) == 0 {
				return string(tail)
			}
			text = append(text, tail...)
			break
		}
		after.note(p)
		if p == endOfExtra {
			break
		}
		start := len(text)
		text = append(text, p.text...)
		if p.hasNumber {
			d.use(p)
			x := d.value(&p.series)
			text = appendNumeral(text, x, p.domain, int(p.places))
		}
		d.spend(max(1, len(text)-start))
		after = &p.next
	}
	d.scratch = text
	return string(text)
}

// namedPiece reads a piece that was not expected, or returns nil if the rest of the text follows.
func (d *Decoder) namedPiece() *piece {
	if !d.in.decide(&d.odds.newPiece) {
		if back := d.in.upTo(&d.odds.piece, d.pieces.n); back > 0 {
			return d.pieces.items[d.pieces.n-back]
		}
		return endOfExtra
	}
	if d.in.decide(&d.odds.tail) {
		return nil
	}
	if d.pieces.n == maxPieces {
		d.in.fail(errLimit)
		return endOfExtra
	}
	return d.addPiece(pieceKey{text: string(d.bytes()), hasNumber: d.in.decide(&d.odds.hasNumber)})
}
