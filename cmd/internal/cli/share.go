package cli

import (
	"errors"
	"strconv"
	"strings"
)

// Share is a flag for a share from 0 to 1, given as 5% or 0.05.
type Share float64

// Set implements pflag.Value.
func (s *Share) Set(text string) error {
	number, percent := strings.CutSuffix(text, "%")
	x, err := strconv.ParseFloat(number, 64)
	if percent {
		x /= 100
	}
	if err != nil || !(x >= 0 && x <= 1) {
		return errors.New("want a share from 0% to 100%, such as 5% or 0.05")
	}
	*s = Share(x)
	return nil
}

func (s *Share) String() string {
	if *s == 0 {
		return "0" // which the help leaves out
	}
	return strconv.FormatFloat(100*float64(*s), 'g', 6, 64) + "%"
}

// Type implements pflag.Value.
func (*Share) Type() string { return "percent" }
