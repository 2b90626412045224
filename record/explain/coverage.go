package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
)

// Coverage says how much of a recording a check of its shots can see. Bots' shots are in none of the counts.
type Coverage struct {
	// Judged counts the shots with a verdict, and Compared those of which it is known whether they are disputed.
	Judged, Compared int
	// Unjudged counts the shots whose verdict should be in the recording and is not, and Unseen those whose screen should be.
	// Neither counts a client that was not recorded at all, or the last moment before a side's recording ends.
	Unjudged, Unseen int
	// Reconciled counts the clients for which the recording has the moves of both sides.
	Reconciled int
	// Missing says in a clause what those shots lack or, if there are none and nothing could be compared, what the recording does.
	Missing string

	// The clients that write moves or corrections, and those of them whose recording ends before their play does.
	predictors, stopped int
}

// usualFlight is how long after its verdict a projectile may well be in the air on screen.
const usualFlight = 10 * time.Second

// coverer takes shots one at a time. Whether one lacks evidence may depend on how long each side's
// recording goes on, so of those it keeps the times, by what would be lacking.
type coverer struct {
	shots, judged, compared int
	unpredicted             bool
	doubts                  map[doubt][]time.Duration
}

type doubt struct {
	client                      record.ID
	fired, judged, flies, inGap bool
	unanswered                  bool
}

func (c *coverer) add(s *Shot) {
	if s.Cause == Bot {
		return
	}
	c.shots++
	c.judged += oneIf(s.Judged.Set)
	c.compared += oneIf(s.Disputed.Set && s.Cause != Unpredicted)
	c.unpredicted = c.unpredicted || s.Cause == Unpredicted
	if s.Disputed.Set {
		return
	}
	if c.doubts == nil {
		c.doubts = map[doubt][]time.Duration{}
	}
	d, t := doubt{s.Client, s.Fired.Set, s.Judged.Set, s.Flights != nil, s.inGap, s.Cause == Unanswered}, s.Time()
	if d.fired && d.flies && !d.unjudged() {
		t = s.Judged.Value
	}
	c.doubts[d] = append(c.doubts[d], t)
}

func (d doubt) unjudged() bool { return !d.judged && !d.unanswered }

// lacks says in a clause what the recording should have of a shot and does not, or returns "".
func (a *Analyzer) lacks(d doubt, t time.Duration) string {
	var heard record.Opt[time.Duration]
	if c := a.clients[d.client]; c != nil {
		heard = c.heard
	}
	switch {
	case d.unjudged():
		return a.whyUnjudged(d, t)
	case d.fired && !d.flies:
		return "no frame with hitboxes was on screen"
	case d.fired && heard.Value-t > usualFlight:
		return "the projectile has no impact"
	case !d.fired && heard.Set && t-heard.Value > 2*answerTime:
		return "their client's recording had stopped"
	}
	return ""
}

// Coverage looks at the shots so far.
func (a *Analyzer) Coverage() Coverage {
	var sum coverer
	if a.outlet != nil {
		sum = a.outlet.coverage
	} else {
		for _, s := range a.Shots() {
			sum.add(s)
		}
	}
	c := Coverage{Judged: sum.judged, Compared: sum.compared}
	lacks := map[string]int{}
	for d, times := range sum.doubts {
		for _, t := range times {
			if why := a.lacks(d, t); why != "" {
				c.Unjudged += oneIf(d.unjudged())
				c.Unseen += oneIf(!d.unjudged())
				lacks[why]++
			}
		}
	}
	a.countPredictors(&c)

	var clauses []string
	for _, why := range slices.Sorted(maps.Keys(lacks)) {
		clauses = append(clauses, fmt.Sprintf("for %d of %d shots, %s", lacks[why], sum.shots, why))
	}
	switch {
	case sum.shots == 0:
		c.Missing = "the recording has no shots of a player"
	case c.Judged == 0 && !a.serverHeard.Set:
		c.Missing = "the recording has no verdicts: merge it with the server's"
	case clauses != nil:
		c.Missing = strings.Join(clauses, "; ")
	case c.Judged == 0:
		c.Missing = "the recording has no verdicts"
	case c.Compared == 0 && sum.unpredicted:
		c.Missing = "the shots are projectiles that the client does not predict"
	case c.Compared == 0:
		c.Missing = "the recording does not have what the clients drew and fired: merge it with theirs"
	}
	return c
}

// WhyNoCorrections says in a clause why the recording may lack corrections that happened, or returns "".
func (c Coverage) WhyNoCorrections() string {
	switch {
	case c.predictors == 0:
		return `there is nothing to check, since no client's "move" or "correction" events are listed`
	case c.stopped > 0:
		return "a client's recording stops while the server goes on applying its inputs"
	}
	return ""
}

func (a *Analyzer) countPredictors(c *Coverage) {
	if !a.setup.Clip.Value.Shot.IsZero() { // the clip of a shot lists no corrections
		return
	}
	for _, client := range a.clients {
		if !client.corrected && client.predicted.count == 0 {
			continue
		}
		c.predictors++
		if last := client.applied.newest(); last != nil && client.predicted.count > 0 {
			c.Reconciled++
			c.stopped += oneIf(last.T-client.lastPlayed.Value > 2*answerTime)
		}
	}
}

func (a *Analyzer) whyUnjudged(d doubt, t time.Duration) string {
	switch late := t - a.serverHeard.Value; {
	case d.inGap:
		return "the verdict may be among events that were lost"
	case !a.serverHeard.Set || late > answerTime:
		return "the server's recording had stopped"
	case late < -answerTime && !d.flies:
		return "there is no verdict"
	}
	return ""
}
