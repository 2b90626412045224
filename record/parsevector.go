package record

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/loosejson"
	"github.com/hindsight/hindsight/record/internal/tracelog"
)

// numbers reads up to four numbers: as a list, as an object of x, y, z and w, or as text.
// It returns how many, or 0 for anything else.
func (p *parser) numbers(v loosejson.Value) (xs [4]float64, n int) {
	switch {
	case v.IsArray():
		for item := range v.Items() {
			x, ok := p.component(item)
			if !ok || n == len(xs) {
				return xs, 0
			}
			xs[n] = x
			n++
		}
	case v.IsObject():
		return p.numbersByAxis(v)
	default:
		text, _ := v.Text()
		xs, n = numbersInText(text)
		if n == 0 || !p.repair(tracelog.VectorText) {
			return xs, 0
		}
		for _, x := range xs {
			p.noteNonFinite(x)
		}
	}
	return xs, n
}

func (p *parser) component(v loosejson.Value) (float64, bool) {
	x, err := p.float(v)
	return x, err == nil
}

// axes collects numbers that are named x, y, z and w.
type axes struct {
	xs   [4]float64
	seen uint
}

// axisOf returns the index of a name, or -1.
func axisOf(name []byte) int {
	if len(name) != 1 {
		return -1
	}
	return strings.IndexByte("xyzw", name[0]|0x20)
}

// set reports false if the axis has its number already.
func (a *axes) set(axis int, x float64) bool {
	fresh := a.seen>>axis&1 == 0
	a.xs[axis] = x
	a.seen |= 1 << axis
	return fresh
}

// numbers returns them and their count, which is 0 if one is left out.
func (a *axes) numbers() ([4]float64, int) {
	for n := range len(a.xs) + 1 {
		if a.seen == 1<<n-1 {
			return a.xs, n
		}
	}
	return a.xs, 0
}

func (p *parser) numbersByAxis(v loosejson.Value) ([4]float64, int) {
	var found axes
	for key, item := range v.Members() {
		axis := axisOf(key[1 : len(key)-1])
		if axis < 0 && p.repair(tracelog.VectorKeys) {
			continue
		}
		x, ok := p.component(item)
		if axis < 0 || !ok || !found.set(axis, x) {
			return found.xs, 0
		}
	}
	return found.numbers()
}

var (
	// textOpening is what stands before the first number: brackets, and a type's name as in "Vector3(".
	textOpening = regexp.MustCompile(`^[\s(\[{<]*(?:[A-Za-z][\w.]*\s?[(\[{<]+)?\s*`)
	// textItem is a number, with any name before it as in "X=1.5", and the separator after it.
	textItem = regexp.MustCompile(`^(?:"?([A-Za-z])"?\s*[=:]\s*)?([^\s,;]+)(\s*[,;]?)(\s*)`)
)

// numbersInText reads a vector as engines print one: "(1, 2, 3)", "X=1 Y=2 Z=3", "<1; 2; 3>" or "1 2 3".
// Its separators must be alike, which tells "(1,5, 2)" with a decimal comma from three numbers.
func numbersInText(text []byte) ([4]float64, int) {
	var found axes
	text = bytes.TrimRight(text[len(textOpening.Find(text)):], ")]}> \t")
	var first string
	for n := 0; len(text) > 0; n++ {
		item := textItem.FindSubmatch(text)
		if item == nil || n == len(found.xs) {
			return found.xs, 0
		}
		text = text[len(item[0]):]
		axis := n
		if item[1] != nil {
			axis = axisOf(item[1])
		}
		x, isNumber := loosejson.Number(item[2])
		separator := string(bytes.TrimSpace(item[3]))
		if separator != "" && len(item[4]) > 0 {
			separator += " "
		}
		if n == 0 {
			first = separator
		}
		if axis < 0 || !isNumber || !found.set(axis, x) || separator != first && len(text) > 0 {
			return found.xs, 0
		}
	}
	return found.numbers()
}

func (p *parser) vec(to *geom.Vec, v loosejson.Value) (spelledZ bool, err error) {
	xs, n := p.numbers(v)
	if n == 4 && v.IsObject() && p.repair(tracelog.VectorKeys) { // the w of an engine's four-wide vector
		n = 3
	}
	if n != 2 && n != 3 {
		return false, withCommaHint(mustBe("two or three numbers", v), v)
	}
	*to = geom.Vec{X: xs[0], Y: xs[1], Z: xs[2]}
	return n == 3 && plusZero(xs[2]), nil
}

var commaInNumber = regexp.MustCompile(`\d,\d`)

// withCommaHint adds the likely cause to the error for a value that has commas between digits, and no points.
func withCommaHint(err error, v loosejson.Value) error {
	fewInList := v.IsArray() && bytes.Count(v, []byte(",")) < 3 && !bytes.Contains(v, []byte(`"`))
	if fewInList || !commaInNumber.Match(v) || bytes.Contains(v, []byte(".")) {
		return err
	}
	return fmt.Errorf("%w (decimal commas? print numbers in the invariant locale)", err)
}

func (p *parser) rotation(to *rotation, v loosejson.Value) (spelledZeroQuat bool, err error) {
	xs, n := p.numbers(v)
	if n == 4 {
		to.Quat = geom.Quat{X: xs[0], Y: xs[1], Z: xs[2], W: xs[3]}
		return plusZero(xs[:]...), nil
	}
	to.Angle, err = p.float(v)
	if err == nil {
		return false, nil
	}
	err = mustBe("radians, or a quaternion x, y, z, w", v)
	if n == 3 {
		err = fmt.Errorf("%w (Euler angles? engines differ in their order, so write the quaternion)", err)
	}
	return false, err
}
