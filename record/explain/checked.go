package explain

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record/internal/holes"
)

// MinChecked is the share of a match that a gate must be able to check, unless it is given another.
const MinChecked = 0.9

// Checked says how much of a match one question can be asked of.
type Checked struct {
	// Shots is how many of the players' shots have the evidence, and OfShots how many there are. Both are 0 for other kinds.
	Shots   int `json:"shots"`
	OfShots int `json:"of_shots"`
	// Time is the share of the match's time that is in no hole. For corrections and glitches it is that of the client with the least.
	Time float64 `json:"time"`

	hole string // a clause about the time that is lost
	// doubted counts the shots that one side seems not to have written, and doubt is a clause about them.
	doubted int
	doubt   string
}

// String is like "40 of 44 shots, and 97% of the time".
func (c Checked) String() string {
	if c.OfShots == 0 {
		return percentOf(c.Time) + " of the time"
	}
	return fmt.Sprintf("%d of %d shots, and %s of the time", c.Shots, c.OfShots, percentOf(c.Time))
}

// shareSlack keeps rounding from taking a share that is met exactly for one that is missed.
const shareSlack = 1e-9

// percentOf rounds down, so that only the whole is 100%.
func percentOf(share float64) string {
	return fmt.Sprintf("%g%%", math.Floor(float64(1000*share)+shareSlack)/10)
}

// WhyLessThan says in a clause why less than a share of the match can be checked, or returns "".
func (c Checked) WhyLessThan(share float64) string {
	switch {
	case c.Time == 0:
		return c.hole
	case c.Time < share-shareSlack:
		return fmt.Sprintf("%s, which leaves less than %s", c.hole, percentOf(share))
	case float64(c.Shots) < float64(share*float64(c.Shots+c.doubted))-shareSlack:
		return fmt.Sprintf("%s, which leaves less than %s", c.doubt, percentOf(share))
	}
	return ""
}

func checkedAfter(loss holes.Loss, whose string) Checked {
	return Checked{Time: 1 - loss.Share(), hole: fmt.Sprintf(
		"events are missing for %.1f s of %s %.1f s (the longest hole is from %s to %s)",
		loss.Lost.Seconds(), whose, loss.Of.Seconds(), Clock(loss.Longest.From), Clock(loss.Longest.To),
	)}
}

// OfVerdicts says how much can be checked of what the server decided.
func (c Coverage) OfVerdicts() Checked {
	checked := checkedAfter(c.lost, "the match's")
	checked.Shots = c.Judged
	checked.OfShots = c.shots.Shots
	checked.doubted = c.shots.OnlyFired
	checked.doubt = fmt.Sprintf("%d of %d shots have no verdict although the server ran on", c.shots.OnlyFired, c.shots.Shots)
	return checked
}

// OfDisputes says how much can be checked of whether screen and server agree.
func (c Coverage) OfDisputes() Checked {
	checked := c.OfVerdicts()
	checked.Shots = c.Compared - c.shots.Unanswered
	checked.doubted += c.shots.OnlyJudged
	if c.shots.OnlyJudged > c.shots.OnlyFired {
		checked.doubt = fmt.Sprintf(`%d of %d shots have no "shot" event although their client drew on`, c.shots.OnlyJudged, c.shots.Shots)
	}
	return checked
}

// OfCorrections says how much can be checked of the corrections. It assumes that WhyNoCorrections has no objection.
func (c Coverage) OfCorrections() Checked {
	return checkedAfter(c.lostMoves, Printable(fmt.Sprintf("client %v's", c.lostBy)))
}

// OfGlitches says how much of the clients' play could be searched for glitches.
func (c Coverage) OfGlitches() Checked { return c.watched }
