package explain

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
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
}

// Share is the part of one recording that a Total counts.
type Share struct {
	Shots       iter.Seq[Score]
	Repeats     int  // how many of its shots another file has counted
	Corrections bool // whether its corrections count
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
}

// summed is one recording on its way into a Total.
type summed struct {
	holds       Extent
	shots       []scored
	frames      *Tally // only the percentiles of what was drawn
	corrections *CorrectionTally
	content     uint64 // the same for two copies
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

// scored is all that a Tally needs of a shot, with the marks by which another file's copy of it is known.
type scored struct {
	client                           record.ID
	verdict, onScreen, withoutRewind record.Outcome
	cause                            Cause
	weapon, part, seenPart           string
	age                              record.Opt[float64]
	compared, checked, disputed      bool

	// firing and judging are sums of what each side recorded, and name is one of the
	// shot's IDs, which is all that the two sides share. 0 stands for one that is not known.
	firing, judging, name uint64
}

var markSeed = maphash.MakeSeed()

func score(s *Shot) scored {
	c := scored{
		client: s.Client, verdict: s.Verdict, onScreen: s.OnScreen, withoutRewind: s.WithoutRewind, cause: s.Cause,
		weapon: s.Weapon, part: s.Part(), seenPart: s.SeenPart(), age: s.Age, compared: s.Compared(), disputed: s.Disputed.Value,
		checked: s.Disputed.Set && s.Cause != Unpredicted && s.Cause != Bot,
	}
	// These leave the IDs out, since a report may have changed them, and the time of firing, since a merge does.
	type mark struct {
		pellet      record.Opt[int64]
		ticks       [2]record.Opt[float64]
		t           time.Duration
		origin, aim geom.Vec
	}
	if s.Fired.Set {
		c.firing = maphash.Comparable(markSeed, mark{s.Pellet, [2]record.Opt[float64]{s.ClaimedTick}, 0, s.Seen.Ray.Origin, s.Seen.Ray.Dir})
	}
	if s.Judged.Set {
		c.judging = maphash.Comparable(markSeed, mark{s.Pellet, [2]record.Opt[float64]{s.JudgedTick, cmp.Or(s.askedTick, s.UsedTick)}, s.Judged.Value, s.testedAt, geom.Vec{}})
	}
	type name struct {
		match, client, shot string
		pellet              record.Opt[int64]
	}
	c.name = maphash.Comparable(markSeed, name{s.setup.Match.String(), s.Client.String(), s.ID.String(), s.Pellet})
	return c
}

// labelOf tells apart two runs that had the same shots, but on other builds, maps or settings.
func labelOf(s *record.Session) uint64 {
	sum := maphash.Comparable(markSeed, [2]string{s.Match.String(), s.Build})
	for name, value := range s.Extra.Fields {
		sum += maphash.Comparable(markSeed, [2]string{name, value}) // in any order
	}
	return sum
}

// mark tells apart two runs that have no shots, by where the client's own player went and what it drew.
func (c *client) mark() uint64 {
	places := [3]geom.Vec{c.predicted.low, c.predicted.high}
	if n := len(c.glimpses); n > 0 {
		places[2] = c.glimpses[n-1].own.pos
	}
	return maphash.String(markSeed, fmt.Sprint(places, c.played, c.viewErrors.count, c.viewErrors.max))
}

// Add takes a recording's clients that are in s.Clients. It calls counted once it is known
// how much of the recording counts: at once for a whole match, and from Tally for any other file.
func (t *Total) Add(s *Stats, counted func(Share)) {
	f := &summed{holds: s.Holds, frames: Sum(), content: s.label, counted: counted}
	wanted := map[record.ID]bool{}
	for _, c := range s.Clients {
		wanted[c.Client] = true
		f.frames.viewErrors.merge(&c.viewErrors)
		f.frames.depths.merge(&c.depths)
		f.corrections = f.corrections.plus(c.Corrections)
	}
	for _, shot := range s.shots {
		if wanted[shot.client] {
			f.shots = append(f.shots, shot)
			f.content = maphash.Comparable(markSeed, [4]uint64{f.content, shot.firing, shot.judging, maphash.String(markSeed, string(shot.cause))})
		}
	}
	f.content += f.corrections.mark()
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
	return cmp.Or(t.sum, Sum()), t.repeats
}

// settle counts what is new in a file. Every file that knows more must have been settled before.
func (t *Total) settle(f *summed) {
	if t.sum == nil {
		t.sum, t.seen, t.verdictsOnly = Sum(), map[uint64]bool{}, map[uint64]int{}
	}
	var fresh []scored
	for _, shot := range f.shots {
		if !f.repeats(&shot, t.seen, t.verdictsOnly) {
			fresh = append(fresh, shot)
		}
	}
	for _, shot := range f.shots {
		t.seen[shot.firing], t.seen[shot.judging] = true, true
	}
	for _, shot := range fresh {
		if shot.firing == 0 {
			t.verdictsOnly[shot.name]++
		}
	}
	share := Share{Shots: scores(fresh), Repeats: len(f.shots) - len(fresh)}
	t.repeats += share.Repeats
	t.sum = Sum(t.sum, count(fresh))
	isNew := len(fresh) > 0 || len(f.shots) == 0 && !t.seen[f.content]
	if isNew {
		t.sum = Sum(t.sum, f.frames)
	}
	// Only a whole match has the causes, and its clips and its sides' own files would count them again.
	if f.corrections != nil && !t.seen[f.content] && f.holds == cmp.Or(t.corrected, f.holds) {
		t.sum.Corrections, t.corrected = t.sum.Corrections.plus(f.corrections), f.holds
		share.Corrections = true
	}
	t.seen[f.content] = true
	share.Copy = len(fresh) == 0 && !share.Corrections && (!isNew || f.holds != BothSides)
	f.counted(share)
}

func scores(shots []scored) iter.Seq[Score] {
	return func(yield func(Score) bool) {
		for i := range shots {
			s := &shots[i]
			if !yield(Score{s.client, s.verdict, s.cause, s.weapon, s.part, s.seenPart, record.Opt[bool]{Value: s.disputed, Set: s.checked}}) {
				return
			}
		}
	}
}

// repeats reports whether a shot of this file has been counted. Two whole matches may share
// shots, as runs of one script do, so one of those repeats only if all of it is the same.
func (f *summed) repeats(shot *scored, seen map[uint64]bool, verdictsOnly map[uint64]int) bool {
	switch {
	case f.holds == BothSides:
		return seen[f.content]
	case shot.judging != 0:
		return seen[shot.judging]
	case seen[shot.firing]:
		return true
	case verdictsOnly[shot.name] > 0:
		verdictsOnly[shot.name]--
		return true
	}
	return false
}

func (a *Analyzer) extent() Extent {
	switch {
	case a.setup.Clip.Set:
		return Excerpt
	case !a.serverHeard.Set:
		return ClientOnly
	case len(a.corrections) == 0 && !slices.ContainsFunc(slices.Collect(maps.Values(a.clients)), func(c *client) bool { return c.heard.Set }):
		return ServerOnly
	}
	return BothSides
}
