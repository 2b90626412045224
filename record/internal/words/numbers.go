package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
)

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
	return text + " " + Short(units)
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
	text := strconv.FormatFloat(x, 'g', digits, 64)
	if !strings.Contains(text, "e") {
		return text
	}
	rounded, _ := strconv.ParseFloat(text, 64) // what FormatFloat writes is a number
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Degrees formats an angle.
func Degrees(angle float64) string {
	if angle < 0.01 {
		return "less than 0.01°"
	}
	return Distance(angle, "") + "°"
}

// Place formats a position, such as "(12, 0, 7.5)". One in a plane has two numbers.
func Place(p geom.Vec) string { return PlaceTo(p, 10) }

// PlaceTo is Place rounded to one part in so many of a unit.
func PlaceTo(p geom.Vec, parts float64) string {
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

// Ticks formats a tick or a number of ticks, with a second decimal only where one would hide it.
func Ticks(x float64) string {
	if math.Abs(x) >= 1e15 {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	if math.Abs(x) < 0.05 && math.Abs(x) > truth.SameTick {
		return strconv.FormatFloat(x, 'f', 2, 64)
	}
	return strings.Replace(strconv.FormatFloat(x, 'f', 1, 64), "-0.0", "0.0", 1)
}

// AheadOrBehind words an offset in time, such as "2.0 ticks ahead".
func AheadOrBehind(offset float64) string {
	if offset < 0 {
		return Ticks(-offset) + " ticks behind"
	}
	return Ticks(offset) + " ticks ahead"
}

// Length is Distance as a person would say it, with less than a metre in cm or mm.
// An explanation keeps to Distance, since people's golden files hold its words.
func Length(x float64, units string) string {
	switch size := math.Abs(x); {
	case units != "m" || !(size >= 1e-9 && size < 0.995):
		return Distance(x, units)
	case size < 0.00995:
		return Distance(1000*x, "mm")
	}
	return strconv.FormatFloat(100*x, 'g', 2, 64) + " cm"
}

// Seconds gives a time as a number for JSON. It divides once, and so prints with no more than
// nine decimals, where Duration.Seconds adds two parts.
func Seconds(t time.Duration) float64 {
	if t.Abs() < 1<<53 {
		return float64(t) / 1e9
	}
	return t.Seconds()
}
