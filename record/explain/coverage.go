package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
	"github.com/hindsight/hindsight/record/internal/holes"
	"github.com/hindsight/hindsight/record/internal/match"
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

	shots shots.Coverage
	// lost is of the whole match, and lostMoves of the client that has lost the greatest share of its moves.
	lost, lostMoves holes.Loss
	lostBy          record.ID
	// watched is for the client in whose play glitches could be looked for the least.
	watched Checked
}

// Coverage looks at the shots so far.
func (a *Analyzer) Coverage() Coverage {
	var counter shots.CoverageCounter
	if a.stream != nil {
		counter = a.stream.coverage
	} else {
		for _, s := range a.Shots() {
			counter.Add(s.internal())
		}
	}
	sum := counter.Coverage(a.feed.Match, a.holes)
	c := Coverage{Judged: sum.Judged, Compared: sum.Compared, Unjudged: sum.Unjudged, Unseen: sum.Unseen, Missing: sum.Missing}
	c.shots = sum
	c.lost = a.holes.OfMatch()
	a.countPredictors(&c)
	c.watched = a.leastWatched()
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
	if clip := a.feed.Clip.Value; clip.HasSubject() && !clip.Correction.Set { // such a clip lists no corrections
		return
	}
	for _, id := range slices.SortedFunc(maps.Keys(a.feed.Clients), record.ID.Compare) {
		client := a.feed.Clients[id]
		if !client.Predicts() {
			continue
		}
		c.predictors++
		if client.Applied.Count > 0 && client.Predicted.Count > 0 {
			c.Reconciled++
			c.stopped += oneIf(a.holes.LastInput(id)-client.LastPlayed.Value > match.SettleTime)
		}
		if lost := a.holes.OfMoves(id); lost.Share() > c.lostMoves.Share() {
			c.lostMoves = lost
			c.lostBy = id
		}
	}
}

// warmUp is how long a client may draw before glitches can be looked for.
const warmUp = time.Second

func (a *Analyzer) leastWatched() Checked {
	var all []Checked
	clip := a.feed.Clip
	for _, id := range slices.SortedFunc(maps.Keys(a.feed.Clients), record.ID.Compare) {
		played := a.listedTime(a.feed.Clients[id])
		if played == 0 || clip.Value.HasSubject() && clip.Value.Client != id {
			continue
		}
		whose := Printable(fmt.Sprintf("client %v's", id))
		watched := a.watched(GlitchKind, id)
		compared := Checked{hole: fmt.Sprintf("frames could be compared with the server's ticks for %.1f s of %s %.1f s", watched.Seconds(), whose, played.Seconds())}
		if watched > 0 {
			compared.Time = min(1, (watched+warmUp).Seconds()/played.Seconds())
		}
		all = append(all, compared, checkedAfter(a.holes.OfMoves(id), whose))
	}
	if all == nil {
		return Checked{hole: `no client's "frame" events are listed`}
	}
	return slices.MinFunc(all, func(a, b Checked) int { return cmp.Compare(a.Time, b.Time) })
}
