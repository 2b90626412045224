package glitches

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
)

func millis(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.0f ms", float64(d)/float64(time.Millisecond))
}

// Headline tells the story to the player, with no jargon.
func (g *Glitch) Headline() string { return g.story + " " + g.Hedge(entryOf(g.Cause).Headline) }

// Advice says what to look at in the game's code.
func (g *Glitch) Advice() string {
	switch {
	case g.Cause == NotSent && !g.Fault:
		return "There is nothing to mend if the server culls on purpose, as it may by distance or by sight."
	case g.Cause == Clock && !g.Fault:
		return `There is nothing to mend, since the frames' "mode" says that the client does not blend.`
	}
	return g.setup.Advise(entryOf(g.Cause).Advice, g.Client, Kind.Name, incident.Detail(g.Cause))
}

// Account returns everything about the glitch as plain text, safe to print.
func (g *Glitch) Account() string {
	var ids []string
	for _, id := range g.Entities {
		ids = append(ids, words.Short(id.String()))
	}
	return fmt.Sprintf("Glitch of client %s, at %s (%s)\n\n%s\n\n  Looked like  a %s, for %s\n  Entities     %s\n",
		words.Short(g.Client.String()), words.Clock(g.T), g.Label(string(g.Cause)),
		words.Lead(g.Headline(), g.Advice(), g.Explanation), g.Look, millis(g.Duration), strings.Join(ids, ", "))
}

// story is like "Player 3 froze for 180 ms, then jumped 1.1 m."
func (e *episode) story(others int, units string) string {
	name := strings.ToUpper(e.name[:1]) + e.name[1:]
	distance := words.Length(e.peak, units)
	var text string
	switch look := e.look(); {
	case look == Vanish:
		text = fmt.Sprintf("%s vanished for %s", name, millis(e.to-e.from))
		if e.goesOn {
			text += " or more"
		}
	case look == Judder:
		text = fmt.Sprintf("%s juddered for %s, by up to %s", name, millis(e.to-e.from), distance)
	case look == Jump:
		text = fmt.Sprintf("%s jumped %s", name, distance)
	case e.longestLeap >= e.peak/2:
		text = fmt.Sprintf("%s froze for %s, then jumped %s", name, millis(e.longestFreeze), words.Length(e.longestLeap, units))
	default:
		text = fmt.Sprintf("%s froze for %s, and fell %s behind", name, millis(e.longestFreeze), distance)
	}
	if others > 0 {
		text += ", as did " + words.Counted(others, "other")
	}
	return text + "."
}

// evidence words a reason.
func (r reason) evidence(s *match.Setup) string {
	ticks := words.Ticks(math.Abs(r.amount)) + " ticks"
	if s.Tickless {
		ticks = fmt.Sprintf("%.0f ms", 1000*math.Abs(r.amount)/s.TickRate)
	}
	span := millis(time.Duration(r.amount * float64(time.Second)))
	distance := words.Length(r.amount, s.Units)
	say := func(format string, amount ...any) string {
		return fmt.Sprintf(s.Say(format), amount...)
	}
	switch r.sign {
	case snapshotsOverdue:
		return say("The next snapshot was %v overdue, and the client had none to draw toward.", span)
	case snapshotsLost:
		return say("Snapshots were missing, so the client blended across %v and cut a corner.", ticks)
	case inputsLate:
		return "Its own player's inputs reached the server late, so the server held it still and then caught up."
	case ticksPaused:
		return say("The server's ticks paused for %v.", span)
	case framesPaused:
		return say("The client drew no frame for %v.", span)
	case ranAhead:
		return say("Snapshots came on time, but the tick drawn had run %v ahead of them.", ticks)
	case caughtUp:
		return s.Say("Snapshots came on time, but the tick drawn had caught up with the newest, and waited for the next.")
	case stood:
		return say("The client had %v of snapshots in hand, but the tick drawn stood still.", ticks)
	case wentBack:
		return say("Snapshots came on time, but the tick drawn went back by %v.", ticks)
	case leapt:
		return say("Snapshots came on time, but the tick drawn moved %v further in one frame than it should have.", ticks)
	case offTheBlend:
		return say("The tick drawn moved evenly and the snapshots were right, but the pose was %v from the blend between them.", distance)
	case extrapolated:
		return say("The client carried it on for %v past its last snapshot, and it had gone another way.", ticks)
	case unevenTicks:
		return s.Say("The client drew what the server's ticks have. In those it stops, and then catches up.")
	case wrongPose:
		return say("A snapshot had it %v from the server's own record.", distance)
	case leftOut:
		return "Snapshots went on coming, but without it."
	case overTheCap:
		return say("Snapshots went on coming without it. They stop at %.0f entities, although the server has more.", r.amount)
	case inPlainView:
		return "Snapshots went on coming without it, although it was in front of the camera with nothing in the way, and no further off than before."
	}
	return "The recording lacks the snapshots of that time."
}

// whatToRecord is for a sign that leaves its cause only likely.
var whatToRecord = map[incident.Cause]string{
	ClientStall: `To decide whether frames are only missing from the recording, write a "frame" event for every one.`,
	ServerStall: `To decide, write a "tick" event for every step of the server, with numbers that do not skip.`,
	NotSent:     "To decide, record why the server leaves an entity out, as in an event of your own.",
}

const mendOneFirst = "To decide, mend or avoid one of them, and record again."
