// Package fleet sums up many recordings: it counts each shot once, sorts the shots into groups, and ranks the findings.
package fleet

import (
	"maps"
	"os"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// Recording is one file, summed up.
type Recording struct {
	Session record.Session
	*explain.Stats
}

// Read reads a recording to its end. If it is alone in its Census, nothing is kept by which to know its shots in another file.
func Read(r *record.Reader, alone bool) (Recording, error) {
	summarize := explain.Summarize
	if alone {
		summarize = explain.SummarizeAlone
	}
	stats, err := summarize(r)
	return Recording{r.Session(), stats}, err
}

// File is a recording, with the share of it that no other file has counted.
type File struct {
	Path string
	// Index counts the files in the order in which they were added, from 0.
	Index int
	// Match is the same for all files of one match, and for no others. It counts from 1, and is 0 for a copy.
	Match int
	Recording
	explain.Share
	// Fresh are those of its findings that no other file has counted.
	Fresh []explain.Finding
}

// played returns the clients whose time and incidents count in this file.
func (f *File) played() []*explain.Tally {
	return slices.DeleteFunc(slices.Clone(f.Clients), func(t *explain.Tally) bool { return !f.ByClient[t.Client].Play })
}

// Census counts each shot of many recordings once. Files can share shots only if they name the
// same match, so it keeps a match's marks only until the last file that names it has been added.
type Census struct {
	visit   func(*File)
	batchOf map[string]string // by path; one that is missing is in the batch ""
	batches map[string]*batch
	added   int
	copies  int
	matches int
	sum     *explain.Tally
	repeats int
	units   map[string]bool
	rates   map[float64]bool
}

// batch is the files that may share shots.
type batch struct {
	total  explain.Total
	left   int               // the files that are yet to be added
	latest map[string]*match // by ID
}

// match is when each client of one match was playing.
type match struct {
	number int
	spells map[record.ID][][2]time.Duration
}

// NewCensus starts on some files, of which it reads the sessions. It calls visit once for each that is added,
// as soon as its share is known. For one side's file, or a clip, that is after the other files of its match.
func NewCensus(paths []string, visit func(*File)) *Census {
	c := &Census{visit: visit, batchOf: matchIDs(paths), batches: map[string]*batch{}, sum: explain.Sum(), units: map[string]bool{}, rates: map[float64]bool{}}
	for _, path := range paths {
		id := c.batchOf[path]
		if c.batches[id] == nil {
			c.batches[id] = &batch{latest: map[string]*match{}}
		}
		c.batches[id].left++
	}
	return c
}

// matchIDs returns the match that each file names. It returns nil if some file may belong to any
// match: a pipe, which cannot be read twice, or a clip whose match no other file names, as in an anonymous report.
func matchIDs(paths []string) map[string]string {
	if len(paths) < 2 {
		return nil
	}
	ids, named := map[string]string{}, map[string]bool{}
	var clipped []string
	for _, path := range paths {
		if isPipe(path) {
			return nil
		}
		s, ok := peek(path)
		if !ok {
			continue // reading it will tell
		}
		ids[path] = s.Match.String()
		if s.Clip.Set {
			clipped = append(clipped, ids[path])
		} else {
			named[ids[path]] = true
		}
	}
	if slices.ContainsFunc(clipped, func(id string) bool { return !named[id] }) {
		return nil
	}
	return ids
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.Mode().IsRegular()
}

// peek reads the session of a file that is no pipe.
func peek(path string) (s record.Session, ok bool) {
	r, err := record.Open(path)
	if err != nil {
		return s, false
	}
	defer func() { _ = r.Close() }() // only read
	return r.Session(), true
}

// Add takes one of the files that the census was started on.
func (c *Census) Add(path string, rec Recording) {
	id := c.batchOf[path]
	b := c.batches[id]
	c.units[rec.Units] = true
	c.rates[rec.Session.TickRate] = true

	// The copy of the summary leaves the shots behind, and that of the session the scenery.
	f := &File{Path: path, Index: c.added, Recording: Recording{rec.Session, &explain.Stats{
		Units: rec.Units, Clients: rec.Clients, Total: rec.Total, Findings: rec.Findings, Holds: rec.Holds,
	}}}
	f.Session.Scenery = nil
	c.added++
	b.total.Add(rec.Stats, func(share explain.Share) {
		f.Share = share
		f.Fresh = freshFindings(f)
		if !f.Copy || f.Fresh != nil {
			f.Match = c.matchOf(b, f)
		} else {
			c.copies++
		}
		c.visit(f)
	})
	b.left--
	if b.left == 0 {
		c.close(id)
	}
}

func freshFindings(f *File) (fresh []explain.Finding) {
	for _, finding := range f.Findings {
		var counts bool
		switch client := f.ByClient[finding.Client]; {
		case KindOf(&finding) != explain.ShotKind:
			counts = client.Play
		case finding.Disputes == nil && f.Holds == explain.ClientOnly: // of its frames, which the server's file lacks
			counts = client.Play
		default:
			counts = !f.Copy && client.Repeats == 0 && client.Play
		}
		if counts {
			fresh = append(fresh, finding)
		}
	}
	return fresh
}

// matchOf numbers a file's match. Files with one ID are one match, unless a client plays in two of them at
// once: then they are two runs of a game that always writes that ID. A file without an ID is a match by itself.
func (c *Census) matchOf(b *batch, f *File) int {
	id := f.Session.Match.String()
	m := b.latest[id]
	if m == nil || id == "" || f.Holds == explain.BothSides && m.overlaps(f.played()) {
		c.matches++
		m = &match{c.matches, map[record.ID][][2]time.Duration{}}
		b.latest[id] = m
	}
	for _, t := range f.played() {
		m.spells[t.Client] = append(m.spells[t.Client], [2]time.Duration{t.Until - t.Played, t.Until})
	}
	return m.number
}

func (m *match) overlaps(clients []*explain.Tally) bool {
	for _, t := range clients {
		for _, spell := range m.spells[t.Client] {
			if together := min(spell[1], t.Until) - max(spell[0], t.Until-t.Played); together > t.Played/2 {
				return true
			}
		}
	}
	return false
}

func (c *Census) close(id string) {
	sum, repeats := c.batches[id].total.Tally()
	c.sum = explain.Sum(c.sum, sum)
	c.repeats += repeats
	delete(c.batches, id)
}

// Totals is the sum of a Census.
type Totals struct {
	Files   int `json:"files"`  // those that could be read
	Copies  int `json:"copies"` // those of them that add nothing to the others
	Matches int `json:"matches"`
	// Repeats is how many times a shot was passed over, because another file had it.
	Repeats int            `json:"repeats"`
	Total   *explain.Tally `json:"total"`
	// TickRates lists those of the files, each once.
	TickRates []float64 `json:"-"`
}

// Close visits the files that were still waiting, and returns the sum.
func (c *Census) Close() Totals {
	for _, id := range slices.Sorted(maps.Keys(c.batches)) {
		c.close(id)
	}
	if len(c.units) > 1 { // pixels and metres do not add up
		c.sum.ViewError = nil
		for _, kind := range explain.Kinds() {
			if t := TallyOf(c.sum, kind); t != nil {
				t.Distance = nil
			}
		}
	}
	return Totals{c.added, c.copies, c.matches, c.repeats, c.sum, slices.Sorted(maps.Keys(c.rates))}
}
