package record

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// The errors here complete a sentence that starts with the field's name.

func mustBe(what string, got loosejson.Value) error {
	shown := strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, string(got[:min(len(got), 40)]))
	if len(got) > 40 {
		shown += "..."
	}
	return fmt.Errorf("must be %s, not %s", what, shown)
}

func (p *parser) float(v loosejson.Value) (float64, error) {
	x, ok := v.Float()
	if !ok {
		return 0, mustBe("a number", v)
	}
	p.nonFinite = p.nonFinite || !geom.Finite(x)
	return x, nil
}

// floats reads a list of numbers. It returns nil only with an error.
func (p *parser) floats(v loosejson.Value) ([]float64, error) {
	if !v.IsArray() {
		return nil, mustBe("a list of numbers", v)
	}
	xs := []float64{}
	for item := range v.Items() {
		x, err := p.float(item)
		if err != nil {
			return nil, err
		}
		xs = append(xs, x)
	}
	return xs, nil
}

// numbers reads up to four numbers, as a list or as an object of x, y, z and w.
// It returns how many, or 0 for anything else.
func (p *parser) numbers(v loosejson.Value) (xs [4]float64, n int) {
	var err error
	switch {
	case v.IsArray():
		for item := range v.Items() {
			if n == len(xs) {
				return xs, 0
			}
			if xs[n], err = p.float(item); err != nil {
				return xs, 0
			}
			n++
		}
	case v.IsObject():
		seen := 0
		for key, item := range v.Members() {
			axis := strings.IndexByte("xyzw", key[1]|0x20)
			if len(key) != len(`"x"`) || axis < 0 {
				return xs, 0
			}
			if xs[axis], err = p.float(item); err != nil {
				return xs, 0
			}
			seen, n = seen|1<<axis, n+1
		}
		if seen != 1<<n-1 {
			return xs, 0
		}
	}
	return xs, n
}

func (p *parser) vec(to *geom.Vec, v loosejson.Value) (spelledZ bool, err error) {
	xs, n := p.numbers(v)
	if n != 2 && n != 3 {
		err = mustBe("two or three numbers", v)
		if v.IsArray() && strings.Count(string(v), ",") > 2 && !strings.Contains(string(v), ".") {
			err = fmt.Errorf("%w (decimal commas? print numbers in the invariant locale)", err)
		}
		return false, err
	}
	*to = geom.Vec{X: xs[0], Y: xs[1], Z: xs[2]}
	return n == 3 && plusZero(xs[2]), nil
}

func (p *parser) rotation(to *rotation, v loosejson.Value) (spelledZeroQuat bool, err error) {
	if xs, n := p.numbers(v); n == 4 {
		to.Quat = geom.Quat{X: xs[0], Y: xs[1], Z: xs[2], W: xs[3]}
		return plusZero(xs[:]...), nil
	}
	if to.Angle, err = p.float(v); err != nil {
		err = mustBe("radians, or a quaternion x, y, z, w", v)
	}
	return false, err
}

func (p *parser) bounds(to *[2]geom.Vec, v loosejson.Value) (spelledZ bool, err error) {
	n := 0
	if v.IsArray() {
		for corner := range v.Items() {
			if n++; n > 2 {
				break
			}
			if spelledZ, err = p.vec(&to[n-1], corner); err != nil {
				return false, err
			}
		}
	}
	if n != 2 {
		return false, mustBe("a list of two corners", v)
	}
	return spelledZ && plusZero(to[0].Z), nil
}

func signed(magnitude uint64, negative bool) (int64, bool) {
	if negative {
		return int64(-magnitude), magnitude <= 1<<63
	}
	return int64(magnitude), magnitude <= math.MaxInt64
}

func parseInt(v loosejson.Value) (int64, error) {
	magnitude, negative, exact, ok := v.Scaled(0)
	if n, fits := signed(magnitude, negative); ok && exact && fits {
		return n, nil
	}
	return 0, mustBe("a whole number", v)
}

func parseSeconds(v loosejson.Value) (time.Duration, error) {
	magnitude, negative, _, ok := v.Scaled(9)
	if n, fits := signed(magnitude, negative); ok && fits {
		return time.Duration(n), nil
	}
	return 0, mustBe("a number of seconds below 9.2e9", v)
}

func parseID(v loosejson.Value) (ID, error) {
	if text, ok := v.Text(); ok {
		return Text(string(text)), nil
	}
	if magnitude, negative, exact, ok := v.Scaled(0); ok && exact && !negative {
		return Int(magnitude), nil
	}
	if n, err := parseInt(v); err == nil {
		return Int(n), nil
	}
	return ID{}, mustBe("a whole number of at most 64 bits, or text", v)
}

func parseText(v loosejson.Value) (string, error) {
	text, ok := v.Text()
	if !ok {
		return "", mustBe("text", v)
	}
	return string(text), nil
}

// parseWord puts an identifier in snake_case, and leaves a sentence as it is.
func parseWord(v loosejson.Value) (word, error) {
	text, err := parseText(v)
	bare := []byte(strings.TrimSpace(text))
	if sameKey(bare, "too_old") {
		return "too_old", nil
	}
	var snake []byte
	for i, c := range bare {
		switch {
		case 'A' <= c && c <= 'Z':
			if i > 0 && 'a' <= bare[i-1] && bare[i-1] <= 'z' {
				snake = append(snake, '_')
			}
			snake = append(snake, c|0x20)
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9', c == '_':
			snake = append(snake, c)
		default:
			return word(text), nil
		}
	}
	return word(snake), err
}

func parseOutcome(v loosejson.Value) (Outcome, error) {
	w, _ := parseWord(v)
	if o := Outcome(w); o == Hit || o == Miss || o == Refused {
		return o, nil
	}
	return "", mustBe("hit, miss or refused", v)
}

func parseBytes(v loosejson.Value) ([]byte, error) {
	text, ok := v.Text()
	data, err := base64.StdEncoding.Strict().AppendDecode(nil, text)
	if !ok || err != nil {
		return nil, mustBe("base64", v)
	}
	return data, nil
}

func checkVersion(v loosejson.Value) error {
	switch n, _ := parseInt(v); {
	case n > 1:
		return errors.New("is " + string(v) + ", newer than this Hindsight, which reads traces of version 1: upgrade it")
	case n < 1:
		return mustBe("1", v)
	}
	return nil
}
