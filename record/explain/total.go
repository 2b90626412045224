package explain

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"iter"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/histogram"
	"github.com/hindsight/hindsight/record/internal/match"
)

// Total adds up recordings. A shot counts once, although a folder may have it in the match, in the
// server's and the client's own files, and in a clip or report of it. The zero Total is empty.
//
// Of a whole match it keeps only two marks a shot. Any other file waits, with its shots, for Tally.
type Total struct {
	sum     *Tally
	repeats int
	waiting []*summed

	seen         map[uint64]bool // the marks of the files and the shots that have been settled
	verdictsOnly map[uint64]int  // counted shots whose firing has yet to be seen, by name
	corrected    Extent          // of the first file whose corrections were counted

	listed map[Extent]time.Duration // the time of all files but copies, with incidents or without
}

// Share is the part of one recording that a Total counts.
type Share struct {
	Shots       iter.Seq[Score]
	Repeats     int  // how many of its shots another file has counted
	Corrections bool // whether its corrections count, and its incidents of any later kind
	Copy        bool // nothing of it counts
}

// Score is how one shot, or one pellet, came out.
type Score struct {
	Client                 record.ID
	Verdict                record.Outcome
	Cause                  Cause
	Weapon, Part, SeenPart string
	// Disputed is absent unless the recording shows whether screen and server agree.
	Disputed record.Opt[bool]
	Detail   Detail
}

// summed is one recording on its way into a Total.
type summed struct {
	holds       Extent
	sheets      []*sheet
	frames      *Tally // only the percentiles of what was drawn
	corrections *CorrectionTally
	incidents   map[string]*CorrectionTally // of other kinds, which count if its corrections would
	listed      time.Duration               // as in a Tally
	content     uint64                      // the same for two copies
	counted     func(Share)
}

// Extent is how much of a match a recording holds.
type Extent string

// The extents, in falling order of how much they know of a shot. The file that knows most counts it.
const (
	BothSides  Extent = "match"
	ServerOnly Extent = "server"
	ClientOnly Extent = "client"
	Excerpt    Extent = "clip"
)

func (e Extent) rank() int {
	return slices.Index([]Extent{BothSides, ServerOnly, ClientOnly, Excerpt}, e)
}

// labelOf tells apart two runs that had the same shots, but on other builds, maps or settings.
func labelOf(s *record.Session) uint64 {
	sum := maphash.Comparable(markSeed, [2]string{s.Match.String(), s.Build})
	for name, value := range s.Extra.Fields {
		sum += maphash.Comparable(markSeed, [2]string{name, value}) // in any order
	}
	return sum
}

// markOf tells apart two runs that have no shots, by where a client's own player went and what it drew.
func markOf(c *match.Client, viewErrors *histogram.Histogram) uint64 {
	places := [3]geom.Vec{c.Predicted.Low, c.Predicted.High}
	if n := len(c.Frames); n > 0 {
		places[2] = c.Frames[n-1].Own.Pos
	}
	return maphash.String(markSeed, fmt.Sprint(places, c.Played, viewErrors.Count(), viewErrors.Max()))
}

// Add takes a recording's clients that are in s.Clients. It calls counted once it is known
// how much of the recording counts: at once for a whole match, and from Tally for any other file.
func (t *Total) Add(s *Stats, counted func(Share)) {
	f := &summed{holds: s.Holds, frames: Sum(), content: s.label, counted: counted}
	for _, c := range s.Clients {
		if h := s.sheets[c.Client]; h != nil && h.shots > 0 {
			f.sheets = append(f.sheets, h)
			f.content = maphash.Comparable(markSeed, [2]uint64{f.content, h.content})
		}
		f.frames.viewErrors.Merge(&c.viewErrors)
		f.frames.depths.Merge(&c.depths)
		f.corrections = f.corrections.plus(c.Corrections)
		f.incidents = plusEach(f.incidents, c.Incidents)
		f.listed += c.listed
	}
	f.content += f.corrections.mark() + markOfEach(f.incidents)
	if f.holds == BothSides {
		t.settle(f)
	} else {
		t.waiting = append(t.waiting, f)
	}
}

// Tally returns the sum, and how many times a shot was passed over because it had been counted.
// No file may be added afterwards.
func (t *Total) Tally() (sum *Tally, repeats int) {
	slices.SortStableFunc(t.waiting, func(a, b *summed) int { return cmp.Compare(a.holds.rank(), b.holds.rank()) })
	for _, f := range t.waiting {
		t.settle(f)
	}
	t.waiting = nil
	sum = cmp.Or(t.sum, Sum())
	sum.setListed(t.listed[cmp.Or(t.corrected, BothSides)])
	return sum, t.repeats
}

// settle counts what is new in a file. Every file that knows more must have been settled before.
func (t *Total) settle(f *summed) {
	if t.sum == nil {
		t.sum, t.seen, t.verdictsOnly = Sum(), map[uint64]bool{}, map[uint64]int{}
		t.listed = map[Extent]time.Duration{}
	}
	var fresh []*sheet
	var share Share
	for _, h := range f.sheets {
		kept := t.freshOf(f, h)
		share.Repeats += h.shots - kept.shots
		if kept.shots > 0 {
			fresh = append(fresh, kept)
			addUp(t.sum, kept.tally())
		}
	}
	t.remember(f)
	share.Shots = scores(fresh)
	t.repeats += share.Repeats
	isNew := len(fresh) > 0 || len(f.sheets) == 0 && !t.seen[f.content]
	if isNew {
		addUp(t.sum, f.frames)
	}
	// Only a whole match has the causes, and its clips and its sides' own files would count them again.
	if (f.corrections != nil || f.incidents != nil) && !t.seen[f.content] && f.holds == cmp.Or(t.corrected, f.holds) {
		t.sum.Corrections, t.corrected = t.sum.Corrections.plus(f.corrections), f.holds
		t.sum.Incidents = plusEach(t.sum.Incidents, f.incidents)
		share.Corrections = true
	}
	if !t.seen[f.content] {
		t.listed[f.holds] += f.listed
	}
	t.seen[f.content] = true
	share.Copy = len(fresh) == 0 && !share.Corrections && (!isNew || f.holds != BothSides)
	f.counted(share)
}

func scores(sheets []*sheet) iter.Seq[Score] {
	return func(yield func(Score) bool) {
		for _, h := range sheets {
			for _, c := range h.classes {
				for range c.count {
					if !yield(c.Score) {
						return
					}
				}
			}
		}
	}
}

// freshOf returns the shots of one of a file's sheets that have not been counted. Two whole matches
// may share shots, as runs of one script do, so one of those repeats only if all of it is the same.
func (t *Total) freshOf(f *summed, h *sheet) *sheet {
	switch {
	case f.holds != BothSides:
		return h.only(func(m *marked) bool { return !t.repeated(m) })
	case t.seen[f.content]:
		return new(sheet)
	}
	return h
}

func (t *Total) repeated(m *marked) bool {
	switch {
	case m.Judging != 0:
		return t.seen[m.Judging]
	case t.seen[m.Firing]:
		return true
	case t.verdictsOnly[m.Name] > 0:
		t.verdictsOnly[m.Name]--
		return true
	}
	return false
}

// remember takes the marks of a file whose shots have been counted.
func (t *Total) remember(f *summed) {
	for _, h := range f.sheets {
		for _, m := range h.marks {
			counted := !t.seen[m.Judging] || f.holds == BothSides && !t.seen[f.content]
			if m.Firing == 0 && counted {
				t.verdictsOnly[m.Name]++
			}
			t.seen[m.Firing], t.seen[m.Judging] = true, true
		}
	}
}

func extentOf(m *match.Match) Extent {
	switch {
	case m.Clip.Set:
		return Excerpt
	case !m.ServerHeard.Set:
		return ClientOnly
	}
	for _, c := range m.Clients {
		if c.Heard.Set || c.WritesCorrections {
			return BothSides
		}
	}
	return ServerOnly
}
