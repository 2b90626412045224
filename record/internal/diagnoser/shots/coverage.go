package shots

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
)

// Coverage is the part of explain.Coverage that is about shots. Its fields are described there.
type Coverage struct {
	Judged, Compared int
	Unjudged, Unseen int
	Missing          string
}

// CoverageCounter takes shots one at a time. The zero CoverageCounter has seen none.
type CoverageCounter struct {
	shots, judged, compared int
	unpredicted             string // what the last such shot was, in the plural
	// Whether a shot that could not be compared lacks evidence may depend on how long
	// each side's recording goes on. So the times of those are kept until the end.
	uncompared map[gapInEvidence][]time.Duration
}

// gapInEvidence is what some shots that could not be compared have in common.
type gapInEvidence struct {
	client              record.ID
	fired, flies, inGap bool
	// unjudged says that there is no verdict, and no proof that the server gave none.
	unjudged bool
}

// Add takes a shot.
func (c *CoverageCounter) Add(s *Shot) {
	if s.Cause == Bot {
		return
	}
	c.shots++
	c.judged += oneIf(s.Judged.Set)
	c.compared += oneIf(s.Disputed.Set && s.Cause != Unpredicted)
	if s.Cause == Unpredicted {
		c.unpredicted = cmp.Or(only(s.Flights != nil, "projectiles"), "rays")
	}
	if s.Disputed.Set {
		return
	}
	if c.uncompared == nil {
		c.uncompared = map[gapInEvidence][]time.Duration{}
	}
	g, t := gapInEvidence{s.Client, s.Fired.Set, s.Flights != nil, s.inGap, !s.Judged.Set && s.Cause != Unanswered}, s.Time()
	if g.fired && g.flies && !g.unjudged {
		t = s.Judged.Value
	}
	c.uncompared[g] = append(c.uncompared[g], t)
}

// Coverage sums up the shots so far, which are those of a match.
func (c *CoverageCounter) Coverage(m *match.Match) Coverage {
	sum := Coverage{Judged: c.judged, Compared: c.compared}
	lacks := map[string]int{}
	for g, times := range c.uncompared {
		for _, t := range times {
			if why := g.lacks(m, t); why != "" {
				sum.Unjudged += oneIf(g.unjudged)
				sum.Unseen += oneIf(!g.unjudged)
				lacks[why]++
			}
		}
	}

	var clauses []string
	for _, why := range slices.Sorted(maps.Keys(lacks)) {
		clauses = append(clauses, fmt.Sprintf("for %d of %d shots, %s", lacks[why], c.shots, why))
	}
	switch {
	case c.shots == 0:
		sum.Missing = "the recording has no shots of a player"
	case c.judged == 0 && !m.ServerHeard.Set:
		sum.Missing = "the recording has no verdicts: merge it with the server's"
	case clauses != nil:
		sum.Missing = strings.Join(clauses, "; ")
	case c.judged == 0:
		sum.Missing = "the recording has no verdicts"
	case c.compared == 0 && c.unpredicted != "":
		sum.Missing = "the shots are " + c.unpredicted + " that the client does not predict"
	case c.compared == 0:
		sum.Missing = "the recording does not have what the clients drew and fired: merge it with theirs"
	}
	return sum
}

// lacks says in a clause what the recording should have of a shot at some time and does not, or returns "".
func (g gapInEvidence) lacks(m *match.Match, t time.Duration) string {
	var heard record.Opt[time.Duration]
	if c := m.Clients[g.client]; c != nil {
		heard = c.Heard
	}
	switch {
	case g.unjudged:
		return g.whyUnjudged(m, t)
	case g.fired && !g.flies:
		return "no frame with hitboxes was on screen"
	case g.fired && heard.Value-t > match.UsualFlight:
		return "the projectile has no impact"
	case !g.fired && heard.Set && t-heard.Value > match.SettleTime:
		return "their client's recording had stopped"
	}
	return ""
}

func (g gapInEvidence) whyUnjudged(m *match.Match, t time.Duration) string {
	switch late := t - m.ServerHeard.Value; {
	case g.inGap:
		return "the verdict may be among events that were lost"
	case !m.ServerHeard.Set || late > answerTime:
		return "the server's recording had stopped"
	case late < -answerTime && !g.flies:
		return "there is no verdict"
	}
	return ""
}
