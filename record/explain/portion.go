package explain

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
)

// This file has the marks, which are hashes, by which a Total knows that two files hold the same play.

// portion is what one file has of one client. A merged file may have both sides of some clients, and only the server's side of others.
type portion struct {
	holds  Extent
	sheet  *sheet
	ownRun uint64 // a mark of what the client itself wrote, the same in its own file and in every merge of that
	drawn  uint64 // a mark of how its frames compare with the server's ticks
	// corrections has a mark for each, if marks are kept.
	corrections []uint64
}

func portionOf(file Extent, c *match.Client, sum *clientSummary, t *Tally) *portion {
	p := &portion{holds: file, sheet: new(sum.sheet), corrections: sum.correctionMarks}
	recorded := c.Heard.Set || c.Predicts()
	onlyBot := t.Bots > 0 && t.Bots == t.Shots
	if file == BothSides && !recorded && !onlyBot {
		p.holds = ServerOnly
	}
	var last match.Frame
	if n := len(c.Frames); n > 0 {
		last = c.Frames[n-1]
	}
	// It has no time in it, since a merge changes those.
	p.ownRun = markOf(c.ID.String(), c.Predicted.Low, c.Predicted.High, c.Predicted.Count, last.RenderTick, last.Own.Pos, t.Corrections.mark())
	p.drawn = markOf(c.Played, t.viewErrors.Count(), t.viewErrors.Max())
	return p
}

func markOf(values ...any) uint64 { return maphash.String(markSeed, fmt.Sprintln(values...)) }

// markOfCorrection leaves out the client, which a report may have renamed.
func markOfCorrection(in *incident.Incident) uint64 { return markOf(in.Number, in.Size) }

// labelOf tells apart two runs that had the same shots, but on other builds, maps or settings.
func labelOf(s *record.Session) uint64 {
	sum := maphash.Comparable(markSeed, [2]string{s.Match.String(), s.Build})
	for name, value := range s.Extra.Fields {
		if !slices.Contains([]string{"up", "handed", "tolerance", "tick_wrap"}, name) { // a merge may take these from a client
			sum += maphash.Comparable(markSeed, [2]string{name, value}) // in any order
		}
	}
	return sum
}

// serverRunOf returns a mark of what the server wrote, which is the same whichever clients are merged with it.
func serverRunOf(m *match.Match, verdicts uint64) uint64 {
	sum := markOf(m.ServerHeard, verdicts)
	for _, c := range m.Clients {
		if c.Applied.Count > 0 {
			sum += markOf(c.Applied.Low, c.Applied.High, c.Applied.Count) // in any order
		}
	}
	return sum
}

func extentOf(m *match.Match) Extent {
	switch {
	case m.Clip.Set:
		return Excerpt
	case !m.ServerHeard.Set:
		return ClientOnly
	}
	for _, c := range m.Clients {
		if c.Heard.Set || c.WritesCorrections {
			return BothSides
		}
	}
	return ServerOnly
}
