package explain

import (
	"hash/maphash"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
	"github.com/hindsight/hindsight/record/internal/histogram"
)

// sheet counts one client's shots by how they came out.
type sheet struct {
	classes  []class
	classOf  map[result]int
	ages     histogram.Histogram
	shots    int
	content  uint64   // a sum of all of them, the same for two copies
	verdicts uint64   // a sum of their verdicts alone, in any order
	marks    []marked // one for each, if they are kept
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
	shots.Marks
	age   float64 // NaN if it is not known
	class int
}

func newSheet() sheet { return sheet{classOf: map[result]int{}} }

func (h *sheet) add(s *shots.Shot, keepMarks bool) {
	checked := s.Disputed.Set && s.Cause != shots.Unpredicted && s.Cause != shots.Bot
	score := Score{
		s.Client, s.Verdict, Cause(s.Cause), s.Weapon, shots.FirstPart(s.Hits), shots.FirstPart(s.SeenHits),
		record.Opt[bool]{Value: s.Disputed.Value, Set: checked}, Detail(s.Detail),
	}
	age := s.Age.Or(math.NaN())
	class := h.count(result{score, s.OnScreen, s.WithoutRewind, s.Compared(), s.Disputed.Value}, age)
	m := s.Marks(markSeed)
	h.content = maphash.Comparable(markSeed, [4]uint64{h.content, m.Firing, m.Judging, maphash.String(markSeed, string(s.Cause))})
	h.verdicts += m.Judging
	if keepMarks {
		h.marks = append(h.marks, marked{m, age, class})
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
	h.ages.Add(age)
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
			class := kept.count(h.classes[m.class].result, m.age)
			kept.marks = append(kept.marks, marked{m.Marks, m.age, class})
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
		t.TestedWithoutRewind += c.countIf(c.withoutRewind != "")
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
