package corrections

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var numberInJSON = regexp.MustCompile(`-?\d+(\.\d+)?([eE][+-]?\d+)?`)

// sameValue compares two JSON values. Their numbers may be printed differently, or be float32 on one side.
func sameValue(a, b string) bool {
	if a == b {
		return true
	}
	form := func(s string) string { return strings.ReplaceAll(numberInJSON.ReplaceAllString(s, "0"), " ", "") }
	return form(a) == form(b) && slices.EqualFunc(numberInJSON.FindAllString(a, -1), numberInJSON.FindAllString(b, -1), func(a, b string) bool {
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		whole := x == math.Trunc(x) && y == math.Trunc(y) // such as a mask of buttons
		return x == y || !whole && math.Abs(x-y) <= float64(1e-6*max(math.Abs(x), math.Abs(y)))
	})
}
