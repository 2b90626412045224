package fleet

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// Key has the value of each field that the groups are made by. An empty one is absent, and null in JSON.
type Key []string

func (k Key) id() string { return fmt.Sprintf("%q", []string(k)) }

// Compare orders keys as a table lists them.
func (k Key) Compare(other Key) int { return slices.CompareFunc(k, other, compareValues) }

// MarshalJSON writes a list of the values.
func (k Key) MarshalJSON() ([]byte, error) {
	values := make([]*string, len(k))
	for i := range k {
		if k[i] != "" {
			values[i] = &k[i]
		}
	}
	return json.Marshal(values)
}

// Group is the incidents that share a key. Each pellet is a shot, and is in just one group.
type Group struct {
	Key     Key `json:"key"`
	Matches int `json:"matches"`
	Shots   int `json:"shots"`
	// Checked counts the shots of which the recording shows whether screen and server agree.
	Checked  int                    `json:"checked"`
	Disputed int                    `json:"disputed"`
	Verdicts map[record.Outcome]int `json:"verdicts"`
	Disputes map[explain.Cause]int  `json:"disputes"`
	// Corrections are by cause. They have no weapon and no part, so such groups have none.
	Corrections map[explain.Cause]int `json:"corrections,omitempty"`
	// Incidents are those of every further kind in the same way, by the kind's name in the plural.
	Incidents map[string]map[explain.Cause]int `json:"incidents,omitempty"`
	// Minutes is how long the clients that write moves or corrections played. It is 0 in a group by cause.
	Minutes float64 `json:"minutes,omitempty"`

	matches matchSet
}

type matchSet map[int]struct{}

// add returns how many there are now.
func (s matchSet) add(match int) int {
	s[match] = struct{}{}
	return len(s)
}

// Groups sorts the files of a Census by some fields.
type Groups struct {
	by     []string
	groups map[string]*Group
}

// NewGroups starts groups by some fields.
func NewGroups(by []string) *Groups {
	return &Groups{by, map[string]*Group{}}
}

// playerKeys returns the key of each of a file's clients, with the fields of a shot left empty.
func playerKeys(by []string, f *File) map[record.ID]Key {
	keys, session := map[record.ID]Key{}, SessionFields(f.Session)
	for _, t := range f.Clients {
		key := make(Key, len(by))
		for i, field := range by {
			if value := playerFields[field]; value != nil {
				key[i] = value(f, t)
			} else if shotFields[field] == nil {
				key[i] = session[strings.TrimPrefix(field, sessionPrefix)]
			}
		}
		keys[t.Client] = key
	}
	return keys
}

// Add counts a file's share.
func (g *Groups) Add(f *File) {
	keys := playerKeys(g.by, f)
	for shot := range f.Shots {
		key := keys[shot.Client]
		for i, field := range g.by {
			if value := shotFields[field]; value != nil {
				key[i] = value(&shot)
			}
		}
		group := g.find(key, f)
		group.Shots++
		group.Verdicts[shot.Verdict]++
		if shot.Disputed.Set {
			group.Checked++
		}
		if shot.Disputed.Value {
			group.Disputed++
			group.Disputes[shot.Cause]++
		}
	}
	if !f.Corrections || slices.Contains(g.by, "weapon") || slices.Contains(g.by, "part") {
		return
	}
	for _, t := range f.played() {
		g.addIncidents(keys[t.Client], f, t)
	}
}

// addIncidents counts all of one client's but its shots.
func (g *Groups) addIncidents(key Key, f *File, t *explain.Tally) {
	byCause := slices.Index(g.by, "cause")
	groupOf := func(cause explain.Cause) *Group {
		if byCause >= 0 {
			key[byCause] = string(cause)
		}
		return g.find(key, f)
	}
	if t.Corrections != nil {
		if byCause < 0 {
			g.find(key, f).Minutes += t.Played.Minutes()
		}
		for cause, n := range t.Corrections.Causes {
			groupOf(cause).Corrections[cause] += n
		}
	}
	for kind, counts := range t.Incidents {
		for cause, n := range counts.Causes {
			group := groupOf(cause)
			if group.Incidents[kind] == nil {
				group.Incidents[kind] = map[explain.Cause]int{}
			}
			group.Incidents[kind][cause] += n
		}
	}
}

// find returns a key's group, which now has the file's match.
func (g *Groups) find(key Key, f *File) *Group {
	id := key.id()
	group := g.groups[id]
	if group == nil {
		group = &Group{
			Key: slices.Clone(key), Verdicts: map[record.Outcome]int{}, Disputes: map[explain.Cause]int{},
			Corrections: map[explain.Cause]int{}, Incidents: map[string]map[explain.Cause]int{}, matches: matchSet{},
		}
		g.groups[id] = group
	}
	group.Matches = group.matches.add(f.Match)
	return group
}

// All returns the groups in the order of their keys.
func (g *Groups) All() []*Group {
	all := slices.AppendSeq([]*Group{}, maps.Values(g.groups))
	slices.SortFunc(all, func(a, b *Group) int { return a.Key.Compare(b.Key) })
	return all
}
