package check

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/registry"
)

// names looks for a mistyped "type" or key, which the format keeps without a word as the game's own.
type names struct {
	seen    map[string]int // events of each type
	strange []strangeType
	keys    []strangeKey
}

type strangeType struct {
	name, meant string
	needs       []string // the fields of meant
	near, fits  bool     // its name is nearly that of meant; it has all of the fields
	at          Place
}

type strangeKey struct {
	key, meant string
	at         Place
}

func (n *names) add(next *event) {
	at := next.at
	if n.seen == nil {
		n.seen = map[string]int{}
	}
	count := n.seen[at.Type]
	if count >= firstOfKind || count == 0 && len(n.seen) >= maxTypes {
		return
	}
	n.seen[at.Type]++

	vital := registry.Find(at.Type).Vital
	switch e := next.Event.(type) {
	case record.Custom:
		if count == 0 {
			n.addType(e, at)
		}
		n.addKeys(vital, e.Extra, at)
	case record.Session:
		n.addKeys(vital, e.Extra, at)
	case record.Tick:
		n.addRows(e.Entities, at)
	case record.Snapshot:
		n.addKeys(vital, e.Extra, at)
	case record.Frame:
		n.addKeys(vital, e.Extra, at)
		n.addRows(e.Entities, at)
	case record.Shot:
		n.addKeys(vital, e.Extra, at)
	case record.Verdict:
		n.addKeys(vital, e.Extra, at)
		n.addRows(e.Rewound, at)
	}
}

func (n *names) addType(e record.Custom, at Place) {
	keys := map[string]bool{"client": !e.Client.IsZero()}
	for key := range e.Extra.Fields {
		keys[plain(key)] = true
	}
	var best strangeType
	for _, t := range registry.Types {
		if !t.Role.IsDiagnosed() || t.Name == "survey" { // only Hindsight writes that, so no game has meant it
			continue
		}
		if t.Name == "step" && !keys["inputs"] { // a footstep may well have a tick and a state
			continue
		}
		present := 0
		for _, need := range t.Needs {
			if keys[plain(need)] {
				present++
			}
		}
		found := strangeType{name: e.Name, meant: t.Name, needs: t.Needs, fits: present == len(t.Needs), at: at}
		switch {
		case e.Known() == t.Name:
			if !t.Fits(e) && present >= len(t.Needs)-1 {
				n.strange = append(n.strange, found)
			}
			return
		case 2*present > len(t.Needs) && editDistance(plain(e.Name), t.Name) <= 1+len(t.Name)/5:
			found.near = true
			best = found
		case found.fits && best.meant == "":
			best = found
		}
	}
	if best.meant != "" {
		n.strange = append(n.strange, best)
	}
}

func (n *names) addRows(rows []record.Entity, at Place) {
	for i := range rows[:min(len(rows), 32)] {
		n.addKeys(registry.VitalInEntity, rows[i].Extra, at.of(rows[i].ID))
	}
}

func (n *names) addKeys(vital []string, extra record.Extra, at Place) {
	for key := range extra.Fields {
		for _, meant := range vital {
			known := slices.ContainsFunc(n.keys, func(k strangeKey) bool { return k.meant == meant })
			// A plural, such as "pellets" or "weapons", is a word of the game's own.
			if !known && editDistance(plain(key), plain(meant)) == 1 && plain(key) != plain(meant)+"s" {
				n.keys = append(n.keys, strangeKey{key, meant, at})
			}
		}
	}
}

// plain returns the letters and digits of a name, in lower case and in their usual forms.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// editDistance counts the slips from a to b: a letter added, left out or changed, or two swapped. It stops counting at 4.
func editDistance(a, b string) int {
	var slips func(a, b string, spare int) int
	slips = func(a, b string, spare int) int {
		for a != "" && b != "" && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		if a == "" || b == "" || spare == 0 {
			return max(len(a), len(b))
		}
		least := min(slips(a[1:], b, spare-1), slips(a, b[1:], spare-1), slips(a[1:], b[1:], spare-1))
		if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
			least = min(least, slips(a[2:], b[2:], spare-1))
		}
		return 1 + least
	}
	return min(slips(a, b, 3), 4)
}

func (n *names) problems(c *contents) (all []Problem) {
	for _, t := range n.strange {
		p := Problem{
			Kind: EventType, Title: fmt.Sprintf("%.40q is kept as the game's own event", t.name), Place: t.at,
			Fix: fmt.Sprintf(`Write "type":%q.`, t.meant),
		}
		switch {
		case t.meant == "load" && !c.has("step"): // many events have a tick and a state
			continue
		case strings.EqualFold(t.name, t.meant):
			p.Text = fmt.Sprintf("It is not used as a %s, because a field is missing or has another form.", t.meant)
			p.Fix = fmt.Sprintf("Give it %s, as the trace format has them.", strings.Join(t.needs, ", "))
			p.Or = "The game may have an event of its own by that name."
		case t.near:
			p.Text = fmt.Sprintf("It is named and made like a %s, but no diagnosis uses it.", t.meant)
			if !t.fits {
				p.Or = "The game may have an event of its own by that name."
			}
		case !c.has(t.meant) || plain(t.name) == "":
			p.Text = fmt.Sprintf("It has every field of a %s, but no diagnosis uses it.", t.meant)
			if registry.Find(t.meant).Role.IsCustom() {
				p.Or = "The game may have an event of its own with those fields."
			}
		default:
			continue
		}
		all = append(all, p)
	}
	for _, k := range n.keys {
		all = append(all, Problem{
			Kind: FieldName, Title: fmt.Sprintf("%.40q is kept as the game's own field", k.key), Place: k.at,
			Text: fmt.Sprintf("It is one letter away from %q, but no diagnosis uses it.", k.meant),
			Fix:  fmt.Sprintf("Write %q.", k.meant), Or: "The game may have a field of its own by that name.",
		})
	}
	return all
}
