package fleet

import (
	"cmp"
	"maps"
	"math"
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
	// Field is set when it is about one key alone, of the controls, the state or the effect.
	Field string `json:"field,omitempty"`
	// Proof is that of Worst. ByDesign is set if it is by design wherever it was found.
	Proof    incident.Proof `json:"proof,omitempty"`
	ByDesign bool           `json:"by_design,omitempty"`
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
	// Harm sums that of its findings.
	Harm float64 `json:"harm"`

	matches matchSet
}

func (c *Cost) add(f *File, finding *explain.Finding) {
	if c.matches == nil {
		c.matches = matchSet{}
	}
	c.Matches = c.matches.add(f.Match)
	c.Disputes += disputesOf(finding)
	c.Harm = math.Round(100*(c.Harm+finding.Harm)) / 100
}

func (c *Cost) compare(other *Cost) int {
	return cmp.Or(cmp.Compare(other.Harm, c.Harm), cmp.Compare(other.Disputes, c.Disputes), cmp.Compare(other.Matches, c.Matches))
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
			sum = &Finding{Kind: found.Kind, Detail: found.Detail, Weapon: found.Weapon, Field: found.Field, File: f.Path, Worst: found, places: map[string]*Place{}}
			r.faults[id] = sum
		}
		sum.add(f, &found)
		if found.Weapon != sum.Weapon {
			sum.Weapon = ""
		}
		if found.Field != sum.Field {
			sum.Field = ""
		}
		if isWorse(&found, &sum.Worst) {
			sum.File, sum.Worst = f.Path, found
		}
		sum.Proof, sum.ByDesign = sum.Worst.Proof, sum.Worst.ByDesign
		if key := keys[found.Client]; len(key) > 0 {
			place := cmp.Or(sum.places[key.id()], &Place{Key: key})
			place.add(f, &found)
			sum.places[key.id()] = place
		}
	}
}

// isWorse reports whether one finding does more harm than another. Any fault is worse than a choice of design.
func isWorse(a, b *explain.Finding) bool {
	return cmp.Or(designLast(b.ByDesign, a.ByDesign), cmp.Compare(a.Harm, b.Harm), cmp.Compare(disputesOf(a), disputesOf(b))) > 0
}

// designLast orders two findings by whether each is by design.
func designLast(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// All returns the faults, the most harmful first and those that are by design last.
func (r *Ranking) All() []*Finding {
	all := slices.AppendSeq([]*Finding{}, maps.Values(r.faults))
	for _, f := range all {
		f.Groups = slices.SortedFunc(maps.Values(f.places), func(a, b *Place) int { return cmp.Or(a.compare(&b.Cost), a.Key.Compare(b.Key)) })
	}
	slices.SortFunc(all, func(a, b *Finding) int {
		return cmp.Or(designLast(a.ByDesign, b.ByDesign), a.compare(&b.Cost), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Detail, b.Detail))
	})
	return all
}

// Without is All, less the faults that another ranking has too.
func (r *Ranking) Without(other *Ranking) []*Finding {
	return slices.DeleteFunc(r.All(), func(f *Finding) bool { return other.faults[faultOf(&f.Worst)] != nil })
}
