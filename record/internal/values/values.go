package values

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Difference is one key that both sides have, with different values.
type Difference struct {
	Key, Client, Server string
	// Size is how far apart the numbers in them are. It is 1 for values that are not numbers.
	Size float64
	// Scale is the larger of the two, by which Size can be called small. It is 0 for values that are not numbers.
	Scale float64
}

// Compare returns the differences in the client's order. A key that only one side has is none, and
// nor are numbers that are printed differently, or are float32 on one side.
func Compare(client, server record.Extra) (all []Difference) {
	if client == server || client == "" || server == "" {
		return nil
	}
	onServer := map[string]string{}
	for key, value := range server.Fields {
		onServer[key] = value
	}
	for key, ours := range client.Fields {
		theirs := onServer[key]
		if theirs == ours || theirs == "" {
			continue
		}
		if size, scale := apart(ours, theirs); size > 0 {
			all = append(all, Difference{key, ours, theirs, size, scale})
		}
	}
	return all
}

// Same reports whether two values are one, as Compare takes them.
func Same(a, b string) bool {
	size, _ := apart(a, b)
	return a == b || size == 0
}

var number = regexp.MustCompile(`-?\d+(\.\d+)?([eE][+-]?\d+)?`)

// apart compares two JSON values, which may be lists or objects of numbers.
func apart(a, b string) (size, scale float64) {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA == nil && errB == nil && !math.IsNaN(x-y) {
		return numbersApart(x, y), max(math.Abs(x), math.Abs(y))
	}
	form := func(s string) string { return strings.ReplaceAll(number.ReplaceAllString(s, "0"), " ", "") }
	if form(a) != form(b) {
		return 1, 0
	}
	theirs := number.FindAllString(b, -1)
	for i, ours := range number.FindAllString(a, len(theirs)) {
		x, _ = strconv.ParseFloat(ours, 64) // the pattern matches only numbers
		y, _ = strconv.ParseFloat(theirs[i], 64)
		size, scale = max(size, numbersApart(x, y)), max(scale, math.Abs(x), math.Abs(y))
	}
	return size, scale
}

func numbersApart(x, y float64) float64 {
	whole := x == math.Trunc(x) && y == math.Trunc(y) // such as a mask of buttons
	if !whole && math.Abs(x-y) <= float64(1e-6*max(math.Abs(x), math.Abs(y))) {
		return 0
	}
	return math.Abs(x - y)
}

// IsRounding reports whether the numbers are so close that one may be the other, rounded for sending.
func (d *Difference) IsRounding() bool {
	fraction := strings.ContainsAny(d.Client+d.Server, ".eE")
	return fraction && d.Scale > 0 && d.Size <= float64(0.01*max(d.Scale, 1))
}

// String is like "yaw is 1.5 on the client and 1 on the server, which is 0.5 apart". It is safe to print.
func (d Difference) String() string {
	text := fmt.Sprintf("%s is %s on the client and %s on the server", words.Short(d.Key), words.Short(d.Client), words.Short(d.Server))
	if _, err := strconv.ParseFloat(d.Client, 64); err == nil && d.Scale > 0 {
		text += ", which is " + words.Distance(d.Size, "") + " apart"
	}
	return text
}
