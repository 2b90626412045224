package fleet

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// Finding is one fault, over every match and client that has it.
type Finding struct {
	Kind   string         `json:"kind"`
	Detail explain.Detail `json:"detail,omitempty"`
	// Weapon is set when that weapon alone has the fault, wherever it was found.
	Weapon string `json:"weapon,omitempty"`
	Cost
	// Groups says where it was found, the costliest first, by those fields that are not a shot's.
	Groups []*Place `json:"groups,omitempty"`
	// Worst is the costliest of the findings that this one sums up, and File the recording that has it.
	File  string          `json:"file"`
	Worst explain.Finding `json:"worst"`

	places map[string]*Place
}

// Cost is how far a fault reaches.
type Cost struct {
	// Disputes counts those that it caused or, for a cause of another kind than shots, the incidents.
	Disputes int `json:"disputes"`
	Matches  int `json:"matches"`

	matches matchSet
}

func (c *Cost) add(f *File, finding *explain.Finding) {
	if c.matches == nil {
		c.matches = matchSet{}
	}
	c.Matches = c.matches.add(f.Match)
	c.Disputes += disputesOf(finding)
}

func (c *Cost) compare(other *Cost) int {
	return cmp.Or(cmp.Compare(other.Disputes, c.Disputes), cmp.Compare(other.Matches, c.Matches))
}

func disputesOf(f *explain.Finding) int {
	if f.Disputes == nil {
		return 0
	}
	return *f.Disputes
}

// Place is a fault's cost in one group.
type Place struct {
	Key Key `json:"key"`
	Cost
}

// Ranking gathers the findings of the files of a Census. It keeps one example of each fault.
type Ranking struct {
	// By is the fields of each Place.
	By     []string
	faults map[fault]*Finding
}

type fault struct {
	kind   string
	detail explain.Detail
	of     *incident.Kind
}

func faultOf(f *explain.Finding) fault { return fault{f.Kind, f.Detail, KindOf(f)} }

// NewRanking starts one that says where each fault was found, by some fields.
func NewRanking(by []string) *Ranking {
	by = slices.DeleteFunc(slices.Clone(by), func(field string) bool { return shotFields[field] != nil })
	return &Ranking{by, map[fault]*Finding{}}
}

// Add takes a file's fresh findings.
func (r *Ranking) Add(f *File) {
	if f.Fresh == nil {
		return
	}
	keys := playerKeys(r.By, f)
	for _, found := range f.Fresh {
		id := faultOf(&found)
		sum := r.faults[id]
		if sum == nil {
			sum = &Finding{Kind: found.Kind, Detail: found.Detail, Weapon: found.Weapon, File: f.Path, Worst: found, places: map[string]*Place{}}
			r.faults[id] = sum
		}
		sum.add(f, &found)
		if found.Weapon != sum.Weapon {
			sum.Weapon = ""
		}
		if disputesOf(&found) > disputesOf(&sum.Worst) {
			sum.File, sum.Worst = f.Path, found
		}
		if key := keys[found.Client]; len(key) > 0 {
			place := cmp.Or(sum.places[key.id()], &Place{Key: key})
			place.add(f, &found)
			sum.places[key.id()] = place
		}
	}
}

// All returns the faults, the costliest first.
func (r *Ranking) All() []*Finding {
	all := slices.AppendSeq([]*Finding{}, maps.Values(r.faults))
	for _, f := range all {
		f.Groups = slices.SortedFunc(maps.Values(f.places), func(a, b *Place) int { return cmp.Or(a.compare(&b.Cost), a.Key.Compare(b.Key)) })
	}
	slices.SortFunc(all, func(a, b *Finding) int {
		return cmp.Or(a.compare(&b.Cost), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Detail, b.Detail))
	})
	return all
}

// Without is All, less the faults that another ranking has too.
func (r *Ranking) Without(other *Ranking) []*Finding {
	return slices.DeleteFunc(r.All(), func(f *Finding) bool { return other.faults[faultOf(&f.Worst)] != nil })
}
