package check

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
)

// design looks for a name in "by_design" that no finding has, and that therefore excuses nothing.
type design struct{}

func (design) add(*event) {}

func (design) problems(c *contents) (all []Problem) {
	const mostNamed = 8
	known := explain.FindingNames()
	for _, item := range c.session.Details().ByDesign.Items() {
		name := item.String()
		if slices.Contains(known, name) || len(all) == mostNamed {
			continue
		}
		p := Problem{
			Kind: ByDesign, Title: fmt.Sprintf(`%.40q in "by_design" is no finding`, name), Place: Place{Type: "session"},
			Text: "No finding has that name, so it excuses nothing.",
			Fix:  `Write a finding's "kind", or "kind/detail", as replay stats --json has them.`,
			Or:   "Another version of Hindsight may have such a finding.",
		}
		if i := slices.IndexFunc(known, func(k string) bool { return editDistance(plain(name), plain(k)) <= 1 }); i >= 0 {
			p.Fix = fmt.Sprintf("Write %q.", known[i])
		}
		all = append(all, p)
	}
	return all
}
