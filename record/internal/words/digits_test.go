package words

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestDigitsAreThoseOfTheRoundedNumber(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		x := rng.NormFloat64() * math.Pow10(-rng.IntN(7))
		for _, digits := range []int{2, 3, 10} {
			rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
			if got, want := toDigits(x, digits), strconv.FormatFloat(rounded, 'f', -1, 64); err != nil || got != want {
				t.Fatalf("%g to %d digits is %s, want %s (%v)", x, digits, got, want, err)
			}
		}
	}
}
