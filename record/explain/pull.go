package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hindsight/hindsight/record"
)

// Pull is one pull of the trigger: the pellets of a shot, or a shot that has none.
type Pull []*Shot

// PullOf returns the pull that s belongs to, from among its recording's shots.
func PullOf(shots []*Shot, s *Shot) Pull {
	if !s.Pellet.Set {
		return Pull{s}
	}
	return Pull(shots).only(func(other *Shot) bool { return other.basis.Pull == s.basis.Pull })
}

// Pellet returns the one with a number, or nil.
func (p Pull) Pellet(number int64) *Shot {
	return p.first(func(s *Shot) bool { return s.Pellet == record.Some(number) })
}

// Telling returns the pellet that shows most: the first that is disputed, or else the first that hit.
func (p Pull) Telling() *Shot {
	return cmp.Or(
		p.first(func(s *Shot) bool { return s.Disputed.Value }),
		p.first(func(s *Shot) bool { return s.Verdict == record.Hit }),
		p[0],
	)
}

func (p Pull) first(wanted func(*Shot) bool) *Shot {
	if i := slices.IndexFunc(p, wanted); i >= 0 {
		return p[i]
	}
	return nil
}

func (p Pull) only(wanted func(*Shot) bool) (kept Pull) {
	for _, s := range p {
		if wanted(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// Summary counts the hits, as in "7 of 11 pellets on screen, 4 on the server".
func (p Pull) Summary() string {
	count := func(counts func(*Shot) bool) int { return len(p.only(counts)) }
	seen := count(func(s *Shot) bool { return s.OnScreen == record.Hit })
	judged := count(func(s *Shot) bool { return s.Verdict == record.Hit })
	hasScreen := count(func(s *Shot) bool { return s.OnScreen != "" }) > 0
	hasVerdict := count(func(s *Shot) bool { return s.Verdict != None }) > 0
	switch {
	case hasScreen && hasVerdict:
		return fmt.Sprintf("%d of %d pellets on screen, %d on the server", seen, len(p), judged)
	case hasScreen:
		return fmt.Sprintf("%d of %d pellets on screen, and no verdict", seen, len(p))
	case hasVerdict:
		return fmt.Sprintf("%d of %d pellets on the server, and no frame", judged, len(p))
	}
	return fmt.Sprintf("%d pellets, with no frame and no verdict", len(p))
}

// Account sums the pellets up, lists them, and explains one of them. It is safe to print.
func (p Pull) Account(one *Shot) string {
	if len(p) == 1 {
		return one.Account()
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s hit with %s.\n\n", p[0].internal().Title(false), p.Summary())
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  pellet\ton screen\ton the server\tcause")
	for _, s := range p {
		seen := Ruling{cmp.Or(s.OnScreen, "-"), s.SeenHits}
		fmt.Fprintf(table, "  %d\t%v\t%v\t%s\n", s.Pellet.Value, seen, s.Ruling(), s.internal().Standing())
	}
	_ = table.Flush() // into memory
	return b.String() + "\n" + one.Account()
}
