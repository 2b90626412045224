package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Players are compared only with players of about the same latency. All of these are milliseconds of round trip.
const (
	binWidth = 2  // latencies within one bin count as equal
	reach    = 60 // a pair further apart than this is not compared
	fade     = 20 // a pair's weight falls by a factor of e over this
	slack    = 10 // a latency is not measured better than this
)

// binOf returns a latency's bin. Bin 0 has the players whose latency nothing shows, and is out of every other's reach.
func binOf(latency *float64) int {
	const longest = 5000
	if latency == nil {
		return 0
	}
	return reach/binWidth + 1 + int(min(max(*latency, 0), longest)/binWidth)
}

// minMatches is the fewest, on each side, from which the spread between matches is estimated.
const minMatches = 3

// cell is one player's part of one match, for one measure.
type cell struct {
	match, bin       int
	events, exposure float64
}

// estimate is the two sides' rates over the same mix of latencies. Index 0 is before, and 1 after.
type estimate struct {
	sides [2]sideEstimate
}

type sideEstimate struct {
	rate float64
	// These count what has any weight.
	matches  int
	exposure float64

	effective float64 // how many equal matches would say as much
	variance  float64 // of the rate, from the spread between matches
	noise     float64 // the variance that a rate of 1 would have if events were independent
}

// weigh estimates the rates from the pairs of players in which the later side's
// latency exceeds the earlier's by from to to. It returns nil if there are none.
func weigh(cells [2][]cell, from, to int) *estimate {
	weights := pairWeights(exposureByBin(cells), from, to)
	if !slices.ContainsFunc(weights[0], func(w float64) bool { return w > 0 }) {
		return nil
	}
	return &estimate{[2]sideEstimate{estimateSide(cells[0], weights[0]), estimateSide(cells[1], weights[1])}}
}

// byBin has a number for each bin of each side.
type byBin [2][]float64

func newByBin(bins int) byBin { return byBin{make([]float64, bins), make([]float64, bins)} }

func exposureByBin(cells [2][]cell) byBin {
	bins := 0
	for _, side := range cells {
		for _, c := range side {
			bins = max(bins, c.bin+1)
		}
	}
	sums := newByBin(bins)
	for side := range cells {
		for _, c := range cells[side] {
			sums[side][c.bin] += c.exposure
		}
	}
	return sums
}

// likeness is the weight of a pair of bins, by how many they are apart.
var likeness = func() (table [reach/binWidth + 1]float64) {
	for apart := range table {
		table[apart] = math.Exp(-float64(apart*binWidth) / fade)
	}
	return table
}()

// pairWeights returns the weight of one unit of exposure in each bin of each side. These are the weights of Mantel and
// Haenszel, with a sliding window in place of fixed strata, whose edges would part players of nearly equal latency.
// A pair of bins adds as much to one side as to the other, so both sides come to have about the same mix of latencies.
func pairWeights(exposure byBin, from, to int) byBin {
	bins := len(exposure[0])
	eachPair := func(visit func(before, after int, like float64)) {
		for after := range bins {
			if exposure[1][after] == 0 {
				continue
			}
			for before := max(0, after-to/binWidth); before <= min(bins-1, after-from/binWidth); before++ {
				if exposure[0][before] > 0 {
					visit(before, after, likeness[max(after-before, before-after)])
				}
			}
		}
	}
	partners := newByBin(bins) // how much of the other side each bin is compared with
	eachPair(func(before, after int, like float64) {
		partners[0][before] += like * exposure[1][after]
		partners[1][after] += like * exposure[0][before]
	})
	weights := newByBin(bins)
	eachPair(func(before, after int, like float64) {
		share := like / (partners[0][before] + partners[1][after])
		weights[0][before] += share * exposure[1][after]
		weights[1][after] += share * exposure[0][before]
	})
	return weights
}

// estimateSide takes the match, and not the shot, as the unit that chance acts on. The cells are in order of match.
func estimateSide(cells []cell, weights []float64) (s sideEstimate) {
	var matches []cell // each one's weighted sums
	var events, exposure float64
	for _, c := range cells {
		w := weights[c.bin]
		if w == 0 {
			continue
		}
		if len(matches) == 0 || matches[len(matches)-1].match != c.match {
			matches = append(matches, cell{match: c.match})
		}
		matches[len(matches)-1].events += w * c.events
		matches[len(matches)-1].exposure += w * c.exposure
		events += w * c.events
		exposure += w * c.exposure
		s.exposure += c.exposure
		s.noise += w * w * c.exposure
	}
	s.rate, s.matches = events/exposure, len(matches)
	s.noise /= exposure * exposure

	squares := 0.0
	for _, m := range matches {
		share := m.exposure / exposure
		residual := (m.events - s.rate*m.exposure) / exposure
		squares += share * share
		s.variance += residual * residual / (1 - share) // a match pulls the rate toward itself, by its share
	}
	s.effective = 1 / squares
	return s
}

func (e *estimate) change() float64 { return e.sides[1].rate - e.sides[0].rate }

// enough reports whether there is an estimate, and its margin can be known.
func (e *estimate) enough() bool {
	return e != nil && min(e.sides[0].matches, e.sides[1].matches) >= minMatches && min(e.sides[0].effective, e.sides[1].effective) >= 2
}

// margin returns how far chance takes the change, in one direction, with the probability risk.
//
// A few matches can agree by luck, most of all on zero, and then their own spread is too small. So the
// margin is the widest of three: from each side's own spread, from the spread of both together, and
// from events that come independently at the common rate.
func (e *estimate) margin(risk float64) float64 {
	a, b := &e.sides[0], &e.sides[1]
	squares := a.variance*a.effective*(a.effective-1) + b.variance*b.effective*(b.effective-1)
	pooled := squares / (a.effective + b.effective - 2) * (1/a.effective + 1/b.effective)
	freedom := 2 * (min(a.effective, b.effective) - 1)
	together := studentQuantile(risk, freedom) * math.Sqrt(pooled)
	apart := studentQuantile(risk, min(freedom, e.welchFreedom())) * math.Sqrt(a.variance+b.variance)

	// Seeing no event does not show that the rate is 0.
	common := max(a.rate*a.exposure+b.rate*b.exposure, 2) / (a.exposure + b.exposure)
	independent := -mathext.NormalQuantile(risk) * math.Sqrt(common*(a.noise+b.noise))
	return max(apart, together, independent)
}

// welchFreedom returns the degrees of freedom of the sum of the two variances, by the formula of Welch and
// Satterthwaite. If one side has nearly all of the variance, only that side's matches say how large it is.
func (e *estimate) welchFreedom() float64 {
	total := e.sides[0].variance + e.sides[1].variance
	if total == 0 {
		return math.Inf(1)
	}
	inverse := 0.0
	for _, side := range e.sides {
		share := side.variance / total
		inverse += share * share / (side.effective - 1)
	}
	return 1 / inverse
}

// studentQuantile returns the value that Student's t exceeds with the probability risk, which is under a half.
func studentQuantile(risk, freedom float64) float64 {
	return math.Sqrt(freedom * (1/mathext.InvRegIncBeta(freedom/2, 0.5, 2*risk) - 1))
}
