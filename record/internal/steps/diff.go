package steps

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// Path leads to a value in a state. The key of a list's item is its index.
type Path []string

// String is like "pucks.1.vel.0".
func (p Path) String() string { return strings.Join(p, ".") }

// Pattern is String with a star for each number, so that it stands for that field of any item.
func (p Path) Pattern() string {
	keys := slices.Clone(p)
	for i, key := range keys {
		if strings.Trim(key, "0123456789") == "" {
			keys[i] = "*"
		}
	}
	return keys.String()
}

// In returns the JSON at the path, or "" if the state has nothing there.
func (p Path) In(state record.Extra) string {
	value := string(state)
	for _, key := range p {
		value = find(membersOf(value), key, 0)
	}
	return value
}

// Place returns the position of each of the path's keys in a state, by which paths sort in written order. A key that is missing comes last.
func (p Path) Place(state record.Extra) (place []int) {
	value := string(state)
	for _, key := range p {
		members := membersOf(value)
		i := slices.IndexFunc(members, func(m member) bool { return m.key == key })
		if i < 0 {
			return append(place, len(members))
		}
		place, value = append(place, i), members[i].value
	}
	return place
}

// Difference is one value that two states do not share.
type Difference struct {
	Path Path
	// A and B are JSON. One is empty if that state lacks the value.
	A, B string
	// Shape is set if one object lacks a key of the other, or has another type of value there. It is that key's Pattern.
	Shape string
}

// IsRounding reports whether the two are numbers, not both whole, within one part in a million of each other.
func (d *Difference) IsRounding() bool {
	a, okA := loosejson.Number([]byte(d.A))
	b, okB := loosejson.Number([]byte(d.B))
	whole := a == math.Trunc(a) && b == math.Trunc(b)
	return okA && okB && !whole && math.Abs(a-b) <= 1e-6*min(math.Abs(a), math.Abs(b))
}

// Differences lists the values in which two states differ, in the order that a has them.
// The order of keys makes no difference, and nor does the spelling of a number or a text.
func Differences(a, b record.Extra) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		w := walk{yield: yield}
		w.compare(string(a), string(b), "")
	}
}

// Same reports whether two states have no difference.
func Same(a, b record.Extra) bool {
	for range Differences(a, b) {
		return false
	}
	return true
}

// walk goes down two states side by side.
type walk struct {
	path  Path
	yield func(Difference) bool
}

// compare reports whether the walk goes on. Either value may be empty, and shape is then that of the key that is missing.
func (w *walk) compare(a, b, shape string) bool {
	if a == b {
		return true
	}
	typeA, typeB := typeOf(a), typeOf(b)
	if typeA == typeB && isNested(a) || typeA == none && len(membersOf(b)) > 0 || typeB == none && len(membersOf(a)) > 0 {
		if len(w.path) < loosejson.MaxDepth {
			return w.compareMembers(a, b, shape)
		}
	}
	if typeA == typeB && sameScalar(a, b) {
		return true
	}
	if typeA != typeB && typeA != none && typeB != none {
		shape = w.path.Pattern()
	}
	return w.yield(Difference{Path: slices.Clone(w.path), A: a, B: b, Shape: shape})
}

func (w *walk) compareMembers(a, b, shape string) bool {
	inA, inB := membersOf(a), membersOf(b)
	bothObjects := typeOf(a) == '{' && typeOf(b) == '{'
	visit := func(key, a, b string) bool {
		w.path = append(w.path, key)
		own := shape
		if bothObjects && (a == "" || b == "") {
			own = w.path.Pattern()
		}
		goesOn := w.compare(a, b, own)
		w.path = w.path[:len(w.path)-1]
		return goesOn
	}
	for i, m := range inA {
		if !visit(m.key, m.value, find(inB, m.key, i)) {
			return false
		}
	}
	for i, m := range inB {
		if find(inA, m.key, i) == "" && !visit(m.key, "", m.value) {
			return false
		}
	}
	return true
}

// Members ranges over the keys and the JSON of what membersOf returns.
func Members(value string) iter.Seq2[string, string] {
	return func(yield func(key, json string) bool) {
		for _, m := range membersOf(value) {
			if !yield(m.key, m.value) {
				return
			}
		}
	}
}

// membersOf returns those of an object, or of a list with its indexes as keys. Any other value has none.
func membersOf(value string) []member {
	if !isNested(value) {
		return nil
	}
	members := split(make([]member, 0, 16), value)
	if value[0] == '[' {
		for i := range members {
			members[i].key = strconv.Itoa(i)
		}
	}
	return members
}

// find returns the value of a key, or "". It starts looking at an index, since two states mostly have one order.
func find(members []member, key string, start int) string {
	for i := range members {
		if m := &members[(start+i)%len(members)]; m.key == key {
			return m.value
		}
	}
	return ""
}

// none is the type of null and of what is missing. The other types are named by a character that such a value may start with.
const none = 0

func typeOf(value string) byte {
	switch {
	case value == "" || value == "null":
		return none
	case value == "true" || value == "false":
		return 't'
	case value[0] == '{' || value[0] == '[' || value[0] == '"':
		return value[0]
	}
	return '0'
}

func isNested(value string) bool { return typeOf(value) == '{' || typeOf(value) == '[' }

// sameScalar takes two values of one type whose JSON differs.
func sameScalar(a, b string) bool {
	if typeOf(a) == '"' {
		return unquote(a) == unquote(b)
	}
	x, okA := loosejson.Number([]byte(a))
	y, okB := loosejson.Number([]byte(b))
	// Two 64-bit integers, such as the seeds of a generator, can differ by less than a float64 shows.
	areLongIntegers := math.Abs(x) >= 1<<53 && !strings.ContainsAny(a+b, ".eEIi")
	return okA && okB && !areLongIntegers && (x == y || math.IsNaN(x) && math.IsNaN(y))
}
