package record

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/loosejson"
	"github.com/hindsight/hindsight/record/internal/tracelog"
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

// unquoted returns the number that v has in quotes, if that may be repaired, and otherwise v.
func (p *parser) unquoted(v loosejson.Value) loosejson.Value {
	if number, ok := v.Unquoted(); ok && p.repair(tracelog.QuotedNumber) {
		return number
	}
	return v
}

func (p *parser) float(v loosejson.Value) (float64, error) {
	if v.IsNull() && p.repair(tracelog.NullNumber) { // JavaScript writes NaN so
		return math.NaN(), nil
	}
	x, ok := p.unquoted(v).Float()
	if !ok {
		return 0, withCommaHint(mustBe("a number", v), v)
	}
	p.noteNonFinite(x)
	return x, nil
}

func (p *parser) noteNonFinite(x float64) {
	if !geom.Finite(x) {
		p.found |= tracelog.NonFinite
	}
}

func (p *parser) seconds(v loosejson.Value) (time.Duration, error) {
	return parseSeconds(p.unquoted(v))
}

// flag also reads the 0 and 1 of C, and the "True" of a language that turns every value into text.
func (p *parser) flag(v loosejson.Value) (bool, error) {
	if value, ok := v.Bool(); ok {
		return value, nil
	}
	value, err := strconv.ParseBool(strings.TrimSuffix(strings.Trim(string(v), `"`), ".0"))
	if err != nil || !p.repair(tracelog.OddFlag) {
		return false, mustBe("true or false", v)
	}
	return value, nil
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
	if v.IsNumeral() {
		const hint = "milliseconds or a finer unit? a clock that began long ago? write seconds since the game started"
		return 0, fmt.Errorf("%w (%s)", mustBe("a number of seconds between -9.2e9 and 9.2e9", v), hint)
	}
	return 0, withCommaHint(mustBe("a number of seconds", v), v)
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
	if loosejson.SameKey(bare, "too_old") {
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
