package explain

import (
	"cmp"
	"hash/maphash"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Total adds up recordings. A shot counts once, although a folder may have it in the match, in the
// server's and the client's own files, and in a clip or report of it. The zero Total is empty.
type Total struct{ files []*summed }

// summed is what a Total keeps of one recording.
type summed struct {
	sort        fileSort
	shots       []scored
	frames      *Tally // only the percentiles of what was drawn
	corrections *CorrectionTally
	content     uint64 // of all of its shots
}

// fileSort orders files by how much they know of a shot. The one that knows most counts it.
type fileSort int

const (
	bothSides fileSort = iota
	serverOnly
	clientOnly
	excerpt
)

// scored is all that a Tally needs of a shot, with the marks by which another file's copy of it is known.
type scored struct {
	client                           record.ID
	verdict, onScreen, withoutRewind record.Outcome
	cause                            Cause
	weapon, part, seenPart           string
	age                              record.Opt[float64]
	compared, disputed               bool

	// firing and judging are sums of what each side recorded, and name is one of the
	// shot's IDs, which is all that the two sides share. 0 stands for one that is not known.
	firing, judging, name uint64
}

var markSeed = maphash.MakeSeed()

func score(s *Shot) scored {
	c := scored{
		client: s.Client, verdict: s.Verdict, onScreen: s.OnScreen, withoutRewind: s.WithoutRewind, cause: s.Cause,
		weapon: s.Weapon, part: s.Part(), seenPart: s.SeenPart(), age: s.Age, compared: s.Compared(), disputed: s.Disputed.Value,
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

// Add takes a recording's clients that are in s.Clients.
func (t *Total) Add(s *Stats) {
	f := &summed{sort: s.sort, frames: Sum()}
	for _, c := range s.Clients {
		f.frames.viewErrors.merge(&c.viewErrors)
		f.frames.depths.merge(&c.depths)
		f.corrections = f.corrections.plus(c.Corrections)
	}
	for _, shot := range s.shots {
		if slices.ContainsFunc(s.Clients, func(c *Tally) bool { return c.Client == shot.client }) {
			f.shots = append(f.shots, shot)
			f.content = maphash.Comparable(markSeed, [4]uint64{f.content, shot.firing, shot.judging, maphash.String(markSeed, string(shot.cause))})
		}
	}
	t.files = append(t.files, f)
}

// Tally returns the sum, and how many times a shot was passed over because it had been counted.
func (t *Total) Tally() (sum *Tally, repeats int) {
	slices.SortStableFunc(t.files, func(a, b *summed) int { return cmp.Compare(a.sort, b.sort) })
	sum = Sum()
	seen := map[uint64]bool{}
	verdictsOnly := map[uint64]int{} // counted shots whose firing has yet to be seen, by name
	for _, f := range t.files {
		var fresh []scored
		for _, shot := range f.shots {
			if !f.repeats(&shot, seen, verdictsOnly) {
				fresh = append(fresh, shot)
			}
		}
		for _, shot := range f.shots {
			seen[shot.firing], seen[shot.judging] = true, true
		}
		for _, shot := range fresh {
			if shot.firing == 0 {
				verdictsOnly[shot.name]++
			}
		}
		seen[f.content] = true
		repeats += len(f.shots) - len(fresh)
		sum = Sum(sum, count(fresh))
		if len(fresh) > 0 || len(f.shots) == 0 {
			sum = Sum(sum, f.frames)
		}
		// Only a whole match has the causes, and its clips and its sides' own files would count them again.
		if mark := f.corrections.mark(); f.sort == t.files[0].sort && !seen[mark] {
			sum.Corrections, seen[mark] = sum.Corrections.plus(f.corrections), true
		}
	}
	return sum, repeats
}

// repeats reports whether a shot of this file has been counted. Two whole matches may share
// shots, as runs of one script do, so one of those repeats only if all of it is the same.
func (f *summed) repeats(shot *scored, seen map[uint64]bool, verdictsOnly map[uint64]int) bool {
	switch {
	case f.sort == bothSides:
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

func (a *Analyzer) fileSort(shots []*Shot) fileSort {
	switch {
	case a.setup.Clip.Set:
		return excerpt
	case !a.serverHeard.Set:
		return clientOnly
	case len(a.corrections) == 0 && !slices.ContainsFunc(shots, func(s *Shot) bool { return s.Fired.Set }):
		return serverOnly
	}
	return bothSides
}
