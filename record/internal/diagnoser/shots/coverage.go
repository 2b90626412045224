package shots

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/holes"
	"github.com/hindsight/hindsight/record/internal/match"
)

// Coverage is the part of explain.Coverage that is about shots. Its fields are described there.
type Coverage struct {
	Judged, Compared int
	Unjudged, Unseen int
	Missing          string

	// Shots counts all but those of bots.
	Shots int
	// OnlyJudged and OnlyFired count the lone shots of each side that are too many to be normal.
	OnlyJudged, OnlyFired int
	// Unanswered counts those of Compared that have no verdict, and that are also in Unjudged or OnlyFired.
	Unanswered int
}

// CoverageCounter takes shots one at a time. The zero CoverageCounter has seen none.
type CoverageCounter struct {
	shots, judged, compared int
	unpredicted             string // what the last such shot was, in the plural
	// Whether a shot that could not be compared lacks evidence may depend on where
	// each side's recording has holes, or ends. So the times of those are kept until the end.
	uncompared map[gapInEvidence][]moment
	paired     map[record.ID]int // the shots that both sides have, by client
	fired      map[string]bool   // the weapons that some client has written a shot of
}

// gapInEvidence is what some shots that could not be compared have in common.
type gapInEvidence struct {
	client              record.ID
	fired, flies, inGap bool
	// unjudged says that there is no verdict, and no proof that the server gave none.
	unjudged bool
	// lone says that the diagnosis took the other side to have no such shot. A hole that shows later overrules that.
	lone   bool
	weapon string // of a lone shot
}

// moment is when such a shot was, and how many of its client's shots both sides had by then.
type moment struct {
	t            time.Duration
	pairedBefore int
}

// Add takes a shot.
func (c *CoverageCounter) Add(s *Shot) {
	if s.Cause == Bot {
		return
	}
	if c.uncompared == nil {
		c.uncompared = map[gapInEvidence][]moment{}
		c.paired = map[record.ID]int{}
		c.fired = map[string]bool{}
	}
	c.shots++
	c.judged += oneIf(s.Judged.Set)
	c.compared += oneIf(s.Disputed.Set && s.Cause != Unpredicted)
	c.paired[s.Client] += oneIf(s.Fired.Set && s.Judged.Set)
	if s.Fired.Set {
		c.fired[s.Weapon] = true
	}
	if s.Cause == Unpredicted {
		c.unpredicted = cmp.Or(only(s.Flights != nil, "projectiles"), "rays")
	}
	unanswered := s.Cause == Unanswered && s.Detail != ShooterDead
	lone := s.Disputed.Set && (unanswered || s.Cause == Unpredicted && !s.Fired.Set)
	if s.Disputed.Set && !lone {
		return
	}
	g := gapInEvidence{
		client: s.Client, fired: s.Fired.Set, flies: s.Flights != nil, inGap: s.inGap,
		unjudged: !s.Judged.Set && s.Cause != Unanswered, lone: lone, weapon: only(lone, s.Weapon),
	}
	t := s.Time()
	if g.fired && g.flies && s.Judged.Set {
		t = s.Judged.Value
	}
	c.uncompared[g] = append(c.uncompared[g], moment{t, c.paired[s.Client]})
}

// count fills in what the shots that could not be compared add up to. It returns how many lack evidence, by the reason.
func (c *CoverageCounter) count(sum *Coverage, m *match.Match, finder *holes.Finder) (lacks map[string]int) {
	lacks = map[string]int{}
	lone := map[loneKey]*loneShots{}
	server := finder.Server()
	for g, moments := range c.uncompared {
		sides := recorded{m, server, finder.Screen(g.client), finder.FirstFrame(g.client)}
		for _, at := range moments {
			why := g.lacks(&sides, at.t)
			unanswered := g.lone && g.fired
			switch {
			case why != "":
				sum.Unjudged += oneIf(g.unjudged || unanswered)
				sum.Unseen += oneIf(!g.unjudged && !unanswered)
				sum.Unanswered += oneIf(unanswered)
				lacks[why]++
			case g.lone && (g.weapon == "" || c.fired[g.weapon] || c.fired[""]): // a weapon that no client predicts is the game's choice
				key := loneKey{g.client, g.fired}
				if lone[key] == nil {
					lone[key] = &loneShots{runs: map[int]loneRun{}}
				}
				lone[key].add(at)
			}
		}
	}
	for key, l := range lone {
		n := l.suspect(key.fired, c.paired[key.client])
		sum.OnlyFired += only(key.fired, n)
		sum.OnlyJudged += only(!key.fired, n)
	}
	sum.Unanswered += sum.OnlyFired
	return lacks
}

// Coverage sums up the shots so far, which are those of a match.
func (c *CoverageCounter) Coverage(m *match.Match, finder *holes.Finder) Coverage {
	sum := Coverage{Shots: c.shots, Judged: c.judged, Compared: c.compared}
	lacks := c.count(&sum, m, finder)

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

// recorded says when the server and one client were being recorded.
type recorded struct {
	match                    *match.Match
	serverHoles, clientHoles holes.Set
	firstFrame               record.Opt[time.Duration]
}

// wayUp is how long a shot is taken to need, at most, to reach the server.
const wayUp = 500 * time.Millisecond

// lacks says in a clause what the recording should have of a shot at some time and does not, or returns "".
func (g gapInEvidence) lacks(r *recorded, t time.Duration) string {
	var heard record.Opt[time.Duration]
	if c := r.match.Clients[g.client]; c != nil {
		heard = c.Heard
	}
	switch {
	case g.unjudged:
		return g.whyUnjudged(r.match, t)
	case g.fired && g.lone:
		return only(r.serverHoles.Touches(t, t+wayUp), "the verdict may be in a hole in the server's recording")
	case g.fired && !g.flies:
		return "no frame with hitboxes was on screen"
	case g.fired:
		return only(heard.Value-t > match.UsualFlight || r.clientHoles.Touches(t-wayUp, t+wayUp), "the projectile has no impact")
	case !heard.Set:
		return ""
	case t-heard.Value > match.SettleTime:
		return "their client's recording had stopped"
	case r.firstFrame.Set && r.firstFrame.Value-t > match.SettleTime:
		return "their client's recording had not begun"
	}
	return only(r.clientHoles.Touches(t-wayUp, t), "their client's recording has a hole")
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
