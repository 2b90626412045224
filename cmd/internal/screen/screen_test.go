package screen

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWrap(t *testing.T) {
	for line, want := range map[string]string{
		"it  fits as it is":                       "it  fits as it is",
		"  the server judged the shot a miss":     "  the server judged\n  the shot a miss",
		"  Cause  the history was two ticks out":  "  Cause  the history\n         was two\n         ticks out",
		"  173  2.3  2.5  they part here":         "  173  2.3  2.5\n      they part here",
		"  173  2.3  2.5  far  <- here":           "  173  2.3  2.5\n      far  <- here",
		"see /a/path/that/is/too/long/to/fit now": "see\n/a/path/that/is/too/long/to/fit\nnow",
		"玩家玩家玩家 玩家玩家玩家":                           "玩家玩家玩家\n玩家玩家玩家",
	} {
		if got := strings.Join(Screen{Width: 20}.Wrap(line), "\n"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		if got := (Screen{}).Wrap(line); !slices.Equal(got, []string{line}) {
			t.Errorf("a pipe got %q", got)
		}
	}
}

func TestTableTakesTheFirstLayoutThatFits(t *testing.T) {
	table := Table{
		Headings: []string{"SHOT", "NO REWIND", "CAUSE", "WHY"},
		Rows:     [][]string{{"1", "miss", "target_state/same_shot", "An earlier pellet had killed the target already."}},
	}
	for width, want := range map[int]string{
		90: `
SHOT  NO REWIND  CAUSE                   WHY
1     miss       target_state/same_shot  An earlier pellet had killed the target already.`,
		80: `
SHOT  NO      CAUSE                   WHY
      REWIND
1     miss    target_state/same_shot  An earlier pellet had killed the target
                                      already.`,
		30: `
SHOT  NO      CAUSE
      REWIND
    WHY
1     miss    target_state/
              same_shot
    An earlier pellet had
    killed the target already.`,
		25: `
SHOT       1
NO REWIND  miss
CAUSE      target_state/
           same_shot
WHY        An earlier
           pellet had
           killed the
           target
           already.`,
	} {
		if diff := cmp.Diff(want[1:], strings.Join(Screen{Width: width}.Lines(table), "\n")); diff != "" {
			t.Errorf("in %d columns: %s", width, diff)
		}
	}
}

func TestAnyTableFitsAndLosesNothing(t *testing.T) {
	escape := regexp.MustCompile("\x1b\\[\\d+m")
	rng := rand.New(rand.NewPCG(1, 1))
	letters := []rune("xxxxx界 /")
	for range 300 {
		table := Table{Indent: "  ", Rows: make([][]string, 3), Style: func(string, string) Style { return Red }}
		written := 0
		for range 1 + rng.IntN(9) {
			table.Headings = append(table.Headings, "A HEADING")
			for i := range table.Rows {
				cell := make([]rune, rng.IntN(1+rng.IntN(70)))
				for n := range cell {
					cell[n] = letters[rng.IntN(len(letters))]
				}
				table.Rows[i] = append(table.Rows[i], string(cell))
				written += strings.Count(string(cell), "x") + strings.Count(string(cell), "界")
			}
		}
		s := Screen{Width: leastWidth + rng.IntN(100), Color: true}
		for _, line := range s.Lines(table) {
			written -= strings.Count(line, "x") + strings.Count(line, "界")
			if line = escape.ReplaceAllString(line, ""); width(line) > s.Width {
				t.Fatalf("%q is wider than %d", line, s.Width)
			}
		}
		if written != 0 {
			t.Fatalf("%d letters of %q are lost in %d columns", written, table.Rows, s.Width)
		}
	}
}
