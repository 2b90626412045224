package explain

import (
	"cmp"
	"hash/maphash"
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// sheet counts one client's shots by how they came out.
type sheet struct {
	classes []class
	classOf map[result]int
	ages    histogram
	shots   int
	content uint64   // a sum of all of them, the same for two copies
	marks   []marked // one for each, if they are kept
}

// result is all that a Tally needs of a shot, but its age.
type result struct {
	Score
	onScreen, withoutRewind record.Outcome
	compared, disputed      bool
}

// class is the shots with one result.
type class struct {
	result
	count int
}

// marked is a shot, with the marks by which another file's copy of it is known.
type marked struct {
	// firing and judging are sums of what each side recorded, and name is one of the
	// shot's IDs, which is all that the two sides share. 0 stands for one that is not known.
	firing, judging, name uint64
	age                   float64 // NaN if it is not known
	class                 int
}

func newSheet() sheet { return sheet{classOf: map[result]int{}} }

func (h *sheet) add(s *Shot, keepMarks bool) {
	checked := s.Disputed.Set && s.Cause != Unpredicted && s.Cause != Bot
	score := Score{s.Client, s.Verdict, s.Cause, s.Weapon, s.Part(), s.SeenPart(), record.Opt[bool]{Value: s.Disputed.Value, Set: checked}}
	age := s.Age.Or(math.NaN())
	class := h.count(result{score, s.OnScreen, s.WithoutRewind, s.Compared(), s.Disputed.Value}, age)
	m := marksOf(s)
	h.content = maphash.Comparable(markSeed, [4]uint64{h.content, m.firing, m.judging, maphash.String(markSeed, string(s.Cause))})
	if keepMarks {
		m.age, m.class = age, class
		h.marks = append(h.marks, m)
	}
}

// count takes one shot, and returns its class.
func (h *sheet) count(r result, age float64) int {
	i, known := h.classOf[r]
	if !known {
		i = len(h.classes)
		h.classOf[r] = i
		h.classes = append(h.classes, class{result: r})
	}
	h.classes[i].count++
	h.shots++
	h.ages.add(age)
	return i
}

// only returns the sheet of the shots whose marks are wanted. Without marks, that is all of them.
func (h *sheet) only(wanted func(*marked) bool) *sheet {
	if h.marks == nil {
		return h
	}
	kept := newSheet()
	for i := range h.marks {
		if m := &h.marks[i]; wanted(m) {
			kept.count(h.classes[m.class].result, m.age)
		}
	}
	return &kept
}

func (h *sheet) tally() *Tally {
	t := &Tally{Shots: h.shots, Verdicts: map[record.Outcome]int{}, Disputes: map[Cause]int{}, ages: h.ages}
	for i := range h.classes {
		c := &h.classes[i]
		t.Verdicts[c.Verdict] += c.count
		t.Compared += c.countIf(c.compared)
		t.HitsWithoutRewind += c.countIf(c.withoutRewind == record.Hit)
		if c.Cause == Bot {
			t.Bots += c.count
		} else {
			t.breakDown(c)
		}
		if c.disputed {
			t.Disputes[c.Cause] += c.count
		}
	}
	return t
}

func (c *class) countIf(condition bool) int { return c.count * oneIf(condition) }

var markSeed = maphash.MakeSeed()

func marksOf(s *Shot) (m marked) {
	// These leave the IDs out, since a report may have changed them, and the time of firing, since a merge does.
	type mark struct {
		pellet      record.Opt[int64]
		ticks       [2]record.Opt[float64]
		t           time.Duration
		origin, aim geom.Vec
	}
	if s.Fired.Set {
		m.firing = maphash.Comparable(markSeed, mark{s.Pellet, [2]record.Opt[float64]{s.ClaimedTick}, 0, s.Seen.Ray.Origin, s.Seen.Ray.Dir})
	}
	if s.Judged.Set {
		m.judging = maphash.Comparable(markSeed, mark{s.Pellet, [2]record.Opt[float64]{s.JudgedTick, cmp.Or(s.askedTick, s.UsedTick)}, s.Judged.Value, s.testedAt, geom.Vec{}})
	}
	type name struct {
		match, client, shot string
		pellet              record.Opt[int64]
	}
	m.name = maphash.Comparable(markSeed, name{s.setup.Match.String(), s.Client.String(), s.ID.String(), s.Pellet})
	return m
}
