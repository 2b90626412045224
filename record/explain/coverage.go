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

// Coverage looks at the shots so far.
func (a *Analyzer) Coverage() Coverage {
	var c Coverage
	lacks := map[string]int{}
	shots := filter(a.Shots(), func(s *Shot) bool { return s.Cause != Bot })
	for _, s := range shots {
		c.Judged += oneIf(s.Judged.Set)
		c.Compared += oneIf(s.Disputed.Set && s.Cause != Unpredicted)
		switch {
		case s.Disputed.Set:
		case !s.Judged.Set && s.Cause != Unanswered:
			if why := a.whyUnjudged(s); why != "" {
				c.Unjudged++
				lacks[why]++
			}
		case s.Fired.Set && s.Flights != nil:
			if a.client(s.Client).heard.Value-s.Judged.Value > usualFlight {
				c.Unseen++
				lacks["the projectile has no impact"]++
			}
		case s.Fired.Set:
			c.Unseen++
			lacks["no frame with hitboxes was on screen"]++
		case a.clientHadStopped(s):
			c.Unseen++
			lacks["their client's recording had stopped"]++
		}
	}

	a.countPredictors(&c)

	var clauses []string
	for _, why := range slices.Sorted(maps.Keys(lacks)) {
		clauses = append(clauses, fmt.Sprintf("for %d of %d shots, %s", lacks[why], len(shots), why))
	}
	switch {
	case len(shots) == 0:
		c.Missing = "the recording has no shots of a player"
	case c.Judged == 0 && !a.serverHeard.Set:
		c.Missing = "the recording has no verdicts: merge it with the server's"
	case clauses != nil:
		c.Missing = strings.Join(clauses, "; ")
	case c.Judged == 0:
		c.Missing = "the recording has no verdicts"
	case c.Compared == 0 && slices.ContainsFunc(shots, func(s *Shot) bool { return s.Cause == Unpredicted }):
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

func (a *Analyzer) whyUnjudged(s *Shot) string {
	switch late := s.Time() - a.serverHeard.Value; {
	case s.inGap:
		return "the verdict may be among events that were lost"
	case !a.serverHeard.Set || late > answerTime:
		return "the server's recording had stopped"
	case late < -answerTime && s.Flights == nil:
		return "there is no verdict"
	}
	return ""
}

func (a *Analyzer) clientHadStopped(s *Shot) bool {
	heard := record.Opt[time.Duration]{}
	if c := a.clients[s.Client]; c != nil {
		heard = c.heard
	}
	return heard.Set && s.Time()-heard.Value > 2*answerTime
}
