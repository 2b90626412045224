package explain

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// Printable returns text from a recording with everything that could command a
// terminal, break a line or reorder one written as an escape.
func Printable(s string) string {
	safe := func(r rune) bool { return unicode.IsGraphic(r) && r != unicode.ReplacementChar }
	if strings.IndexFunc(s, func(r rune) bool { return !safe(r) }) < 0 {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if safe(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// short is Printable, cut to fit in a sentence.
func short(s string) string {
	count := 0
	for i := range s {
		if count++; count > 40 {
			return Printable(s[:i]) + "…"
		}
	}
	return Printable(s)
}

// Name returns what to call an entity: its name, or its kind and ID.
func Name(e *record.Entity) string {
	switch {
	case e.Name != "":
		return short(e.Name)
	case e.Kind != "":
		return short(e.Kind) + " " + short(e.ID.String())
	}
	return "entity " + short(e.ID.String())
}

// Clock formats a time as m:ss.mmm, with hours if there are any.
func Clock(t time.Duration) string {
	sign, ms := "", t.Abs().Round(time.Millisecond).Milliseconds()
	if t < 0 && ms > 0 {
		sign = "-"
	}
	if ms >= 3600e3 {
		return fmt.Sprintf("%s%d:%02d:%02d.%03d", sign, ms/3600e3, ms/60e3%60, ms/1e3%60, ms%1e3)
	}
	return fmt.Sprintf("%s%d:%02d.%03d", sign, ms/60e3, ms/1e3%60, ms%1e3)
}

// ParseClock reads a time as Clock writes it, as seconds, or as a duration such as 1m30s.
func ParseClock(text string) (time.Duration, error) {
	if t, err := time.ParseDuration(text); err == nil {
		return t, nil
	}
	rest, negative := strings.CutPrefix(text, "-")
	parts, duration := strings.Split(rest, ":"), ""
	if len(parts) <= 3 {
		for i, unit := range []string{"h", "m", "s"}[3-len(parts):] {
			duration += parts[i] + unit
		}
	}
	t, err := time.ParseDuration(duration)
	if err != nil || strings.Trim(rest, "0123456789.:") != "" {
		return 0, fmt.Errorf("%q is not a time such as 8.3, 1:02.5 or 90s", text)
	}
	if negative {
		t = -t
	}
	return t, nil
}

// Distance formats a length with enough digits for pixels and for metres.
func Distance(x float64, units string) string {
	var text string
	switch size := math.Abs(x); {
	case size < negligible:
		text = "0.0"
	case size < 0.995:
		text = toDigits(x, 2)
	case size >= 1e9:
		text = strconv.FormatFloat(x, 'g', 2, 64)
	default:
		text = strconv.FormatFloat(x, 'f', 1, 64)
	}
	if units == "" {
		return text
	}
	return text + " " + short(units)
}

// negligible is the least size that is not shown as zero. Below it is the noise of float32, in any likely unit.
const negligible = 0.00005

// Number formats a setting or a game's own value as a person would say it: 60, 59.94, 0.0167.
func Number(x float64) string {
	switch size := math.Abs(x); {
	case size < negligible:
		return "0"
	case size < 1:
		return toDigits(x, 3)
	case size < 1e15:
		return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', 2, 64), "0"), ".")
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// toDigits rounds to so many digits, and writes no exponent.
func toDigits(x float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // what FormatFloat writes is a number
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func degrees(angle float64) string {
	if angle < 0.01 {
		return "less than 0.01°"
	}
	return Distance(angle, "") + "°"
}

// place formats a position, such as "(12, 0, 7.5)". One in a plane has two numbers.
func place(p geom.Vec) string { return placeTo(p, 10) }

// placeTo rounds to one part in so many of a unit.
func placeTo(p geom.Vec, parts float64) string {
	number := func(x float64) string {
		if x = math.Round(parts*x) / parts; x == 0 {
			return "0" // never -0
		}
		if math.Abs(x) < 1 {
			return toDigits(x, 10)
		}
		return strconv.FormatFloat(x, 'g', 10, 64)
	}
	if p.Z == 0 {
		return "(" + number(p.X) + ", " + number(p.Y) + ")"
	}
	return "(" + number(p.X) + ", " + number(p.Y) + ", " + number(p.Z) + ")"
}

func ticks(x float64) string {
	if math.Abs(x) >= 1e15 {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	if math.Abs(x) < 0.05 && math.Abs(x) > truth.SameTick {
		return strconv.FormatFloat(x, 'f', 2, 64)
	}
	return strings.Replace(strconv.FormatFloat(x, 'f', 1, 64), "-0.0", "0.0", 1)
}

func aheadOrBehind(offset float64) string {
	if offset < 0 {
		return ticks(-offset) + " ticks behind"
	}
	return ticks(offset) + " ticks ahead"
}

// list joins items as "a, b and c".
func list(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
