package codec

import (
	"hash/crc32"
	"strings"
)

// stringTable numbers the short strings of a chunk, so that each is spelled out once.
type stringTable struct {
	bytes []byte
	ends  []int32
}

// stock are the strings that every chunk starts with, after the empty one: the usual pieces of Hindsight's own fields.
var stock = strings.Fields(`{ } , ]} ],[ }} ]}} "wall": ,"wall": "pellet": ,"bot":true} "camera":{"pos":[ ],"aim":[ ],"fov":
	"mode":"extrapolate", "side":"client", "side":"server", "input": ,"input": ,"pos":[ ],"vel":[ ],"life": ,"tick": ,"from":[ ],"to":[
	"path":[[ player`)

func (t *stringTable) reset() {
	t.bytes, t.ends = t.bytes[:0], append(t.ends[:0], 0)
	for _, s := range stock {
		t.bytes = append(t.bytes, s...)
		t.ends = append(t.ends, int32(len(t.bytes)))
	}
}

// len counts the empty string, which is number 0.
func (t *stringTable) len() int { return len(t.ends) }

func (t *stringTable) at(n int) []byte { return t.bytes[t.ends[max(0, n-1)]:t.ends[n]] }

// add reports whether s was of a length to be given a number.
func (t *stringTable) add(s []byte) bool {
	if len(s) == 0 || len(s) > maxRepeated {
		return false
	}
	t.bytes = append(t.bytes, s...)
	t.ends = append(t.ends, int32(len(t.bytes)))
	return true
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// slotOf returns where the number of a string is kept. Others share the place, so it may be theirs.
func (e *Encoder) slotOf(s []byte) *int32 {
	return &e.numbers[crc32.Checksum(s[:min(len(s), maxRepeated)], castagnoli)%uint32(len(e.numbers))]
}

func (e *Encoder) string(s string) {
	e.scratch = append(e.scratch[:0], s...)
	e.bytes(e.scratch)
}

func (e *Encoder) bytes(s []byte) {
	e.text += len(s)
	slot := e.slotOf(s)
	n := int(*slot) * index(len(s) > 0)
	if e.out.decide(&e.odds.known, string(e.strings.at(n)) == string(s)) {
		e.out.number(&e.odds.reference, n)
		return
	}
	e.out.number(&e.odds.size, len(s))
	e.out.text = append(e.out.text, s...)
	if e.strings.add(s) {
		*slot = int32(e.strings.len() - 1)
	}
}

func (e *Encoder) key(k, like Key) {
	if e.out.decide(&e.odds.sameID, k == like) {
		return
	}
	e.out.wide(&e.odds.id, zigzag(k.Num-like.Num))
	if e.out.decide(&e.odds.otherID, k.Kind != like.Kind || k.Text != like.Text) {
		e.out.number(&e.odds.setting, int(k.Kind))
		e.string(k.Text)
	}
}

// bytes reads a string, which is valid until the next block.
func (d *Decoder) bytes() (s []byte) {
	in := &d.in
	if in.decide(&d.odds.known) {
		s = d.strings.at(in.upTo(&d.odds.reference, d.strings.len()-1))
	} else {
		size := in.upTo(&d.odds.size, len(in.text))
		s, in.text = in.text[:size], in.text[size:]
		d.strings.add(s)
	}
	if !d.spend(len(s)) {
		return nil
	}
	return s
}

// spend counts bytes of text toward the chunk's limit, and reports whether they are within it.
func (d *Decoder) spend(bytes int) bool {
	if d.text+bytes > maxChunkText {
		d.in.fail(errLimit)
		return false
	}
	d.text += bytes
	return true
}

func (d *Decoder) key(like Key) Key {
	if d.in.decide(&d.odds.sameID) {
		return like
	}
	k := like
	k.Num += unzigzag(d.in.wide(&d.odds.id))
	if d.in.decide(&d.odds.otherID) {
		k.Kind = uint8(d.in.upTo(&d.odds.setting, 255))
		k.Text = string(d.bytes())
	}
	return k
}
