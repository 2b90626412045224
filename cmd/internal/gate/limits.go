package gate

import (
	"errors"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
)

// Limits is what a recording must keep to. The zero Limits sets none.
type Limits struct {
	// Disputed is over the shots that could be compared with a screen, and Refused over those that have a verdict.
	Disputed, Refused Ceiling
	// Corrections limits how many the game could have avoided, and Correction how far one of those moves a player.
	Corrections, Correction Bound
	// Glitches limits how many the game could have avoided.
	Glitches Bound
	// Forbid lists causes. A cause that several kinds have is forbidden only for the first
	// of them in explain.Kinds, so that a new kind never changes what an existing gate means.
	Forbid []string
	// MinShots is how many must have both a frame and a verdict.
	MinShots   int
	NoFindings bool
	// MinChecked is the share of the match that a limit must be able to check.
	MinChecked cli.Share
}

// forbidden returns the causes of Forbid by the kind that they apply to.
func (l *Limits) forbidden() map[*incident.Kind][]incident.Cause {
	byKind := map[*incident.Kind][]incident.Cause{}
	for _, name := range l.Forbid {
		for _, kind := range explain.Kinds() {
			if cause := kind.Entry(incident.Cause(name), "").Cause; cause != "" {
				byKind[kind] = append(byKind[kind], cause)
				break
			}
		}
	}
	return byKind
}

// Ceiling is a flag for the most shots of some sort: a count, or a share such as 2%. The zero Ceiling allows any number.
type Ceiling struct {
	text  string
	count int
	share cli.Share
}

// Set takes the flag's value.
func (c *Ceiling) Set(text string) (err error) {
	if *c = (Ceiling{text: text}); strings.HasSuffix(text, "%") {
		return c.share.Set(text)
	}
	if c.count, err = strconv.Atoi(text); err != nil || c.count < 0 {
		return errors.New("want a count such as 0, or a share such as 2%")
	}
	return nil
}

func (c *Ceiling) String() string { return c.text }

// Type names the value in the help.
func (*Ceiling) Type() string { return "N|percent" }

// exceeded reports whether n shots out of a total are too many. A share that is met exactly is not, despite rounding.
func (c *Ceiling) exceeded(n, total int) bool {
	return c.text != "" && n > c.count && float64(n) > float64(c.share)*float64(total)+1e-9
}

// Bound is a flag for a number that is not negative. The zero Bound allows any number.
type Bound struct {
	// Name stands for the value in the help.
	Name string
	most record.Opt[float64]
}

// Set takes the flag's value.
func (b *Bound) Set(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || x < 0 || !geom.Finite(x) {
		return errors.New("want a number, 0 or more")
	}
	b.most = record.Some(x)
	return nil
}

func (*Bound) String() string { return "" }

// Type returns the Name.
func (b *Bound) Type() string { return b.Name }

func (b *Bound) exceeded(x float64) bool { return b.most.Set && x > b.most.Value }
