// Package digest sums up what a diagnoser makes of many matches, for a test to hold against a page. Only tests import it.
//
// Other tests say what is right. A digest shows every other effect of a change, so that none goes unreviewed.
package digest

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/manual"
)

// Digest has, for each match, its counts and its findings. It also has the account of the first incident with each cause, detail and proof.
type Digest struct {
	Kind *incident.Kind
	text strings.Builder
	told map[string]bool
}

// AddFiles takes every recording and trace that some patterns match.
func (d *Digest) AddFiles(t *testing.T, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Fatalf("%s matches no file: %v", pattern, err)
		}
		for _, path := range paths {
			d.Add(filepath.Base(path), Load(t, path).Analyze())
		}
	}
}

// Add takes a match that has been read to its end.
func (d *Digest) Add(name string, a *explain.Analyzer) {
	if len(a.Incidents(d.Kind)) == 0 {
		return
	}
	d.addIncidents(name, a.Incidents(d.Kind))
	for _, f := range a.Stats().Findings {
		if f.Incident == nil || f.Incident.Kind == d.Kind {
			fmt.Fprintf(&d.text, "- Harm %.2f from %.2f to %.2f: %s\n", f.Harm, f.From, f.To, f.Summary)
		}
	}
}

func (d *Digest) addIncidents(name string, all []*incident.Incident) {
	if d.told == nil {
		d.told = map[string]bool{}
	}
	counts, accounts := map[string]int{}, ""
	for _, in := range all {
		standing := strings.Join(strings.Fields(fmt.Sprint(in.Standing(), " ", in.Proof)), " ")
		if !d.told[standing] {
			accounts += fmt.Sprintf("\n%sIts clip is from %v to %v.\n", in.Facts.Account(), in.From, in.To)
		}
		d.told[standing] = true
		for _, rival := range in.Rivals.All() {
			standing += " or " + string(rival)
		}
		for _, other := range in.Also.All() {
			standing += " with " + string(other)
		}
		if in.Fault {
			standing += "*"
		}
		counts[standing]++
	}
	var lines []string
	for _, standing := range slices.Sorted(maps.Keys(counts)) {
		lines = append(lines, fmt.Sprint(counts[standing], " ", standing))
	}
	d.Note(name, strings.Join(lines, ", "))
	if accounts != "" {
		fmt.Fprintf(&d.text, "\n```%s```\n", accounts)
	}
}

// Note adds a paragraph about one case.
func (d *Digest) Note(name, text string) { fmt.Fprintf(&d.text, "\n**%s:** %s\n", name, text) }

// Check fails the test unless the block "digest" of a page has the same text. With the flag -update it rewrites that block.
func (d *Digest) Check(t *testing.T, path string) {
	t.Helper()
	manual.Block(t, path, "digest", d.text.String())
}
