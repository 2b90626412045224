package corrections

import (
	"fmt"
	"math"
	"strconv"

	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
)

func (q *comparison) explanation(why string) string {
	return fmt.Sprintf("The player was moved by %s. %s", words.Distance(q.Distance(), q.setup.Units), why)
}

// says makes the why of a rule whose reason is always the same.
func says(why string) func(*comparison) string { return func(*comparison) string { return why } }

const (
	afterBadReplay = "An earlier correction had no cause but the replay of inputs, and the steps since differ only where the client started them from what that replay gave."
	allAgreed      = "Both sides agreed on every input since the correction before, so the fault is in how the client replays them."
)

var breakReasons = map[match.BreakReason]string{
	match.EventsLost:      "events were lost",
	match.InputsRestarted: "the inputs' numbers started again",
}

var lackReasons = map[lack]string{
	endsNotFinite: `Its "from" or "to" is not finite.`,
	noMoves:       `Neither side writes "move" events, so there are no inputs to compare.`,
	noClientMoves: `The client writes no "move" events, so there are no inputs to compare.`,
	noServerMoves: `The server's "move" events are not in the recording: merge it with the server's, or have the server write them.`,
	inputWentBack: "Its input is lower than that of the correction before: the numbers wrapped, or snapshots were used out of order.",
	moveNotFinite: "A move's position is not finite.",
}

func (q *comparison) whyLacking() string {
	if why, fixed := lackReasons[q.found.lack]; fixed {
		return why
	}
	whose := "server's"
	if q.found.lack == clientMoveMissing {
		whose = "client's"
	}
	why := fmt.Sprintf("The %s move for input %d is missing", whose, q.Input)
	if q.player.broken != 0 {
		why += ": " + breakReasons[q.player.broken]
	}
	return why + "."
}

func (q *comparison) whyBroken() string {
	return "The inputs that could be compared agree, but " + breakReasons[q.player.broken] + " shortly before."
}

func (q *comparison) whyInDoubt() string {
	return fmt.Sprintf("Input %d cannot be compared, since its move or the one before is missing on one side.", q.pairs[q.found.doubtful].input())
}

func (q *comparison) whyPushed() string {
	return fmt.Sprintf(`On the server "%s" acted on the player, which the client could not have known.`, words.Short(q.applied(q.found.at).Outside))
}

func (q *comparison) whyLost() string {
	return "The server never applied " + q.inputsLike((*pair).lost) + ", which the client had predicted."
}

func (q *comparison) whyRepeated() string {
	return "The server applied " + q.inputsLike(func(p *pair) bool { return p.repeat }) + " more than once."
}

// inputsLike names the input at which the sides parted, and counts the later ones like it.
func (q *comparison) inputsLike(like func(*pair) bool) string {
	more := 0
	for i := q.found.at + 1; i < len(q.pairs); i++ {
		counted := like(&q.pairs[i-1]) && q.pairs[i-1].input() == q.pairs[i].input()
		if like(&q.pairs[i]) && !counted {
			more++
		}
	}
	text := fmt.Sprint("input ", q.pairs[q.found.at].input())
	if more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

func (q *comparison) whyControls() string {
	return fmt.Sprintf("At input %d the server had other controls: %s.", q.pairs[q.found.at].input(), q.values())
}

func (q *comparison) whyMovement() string {
	why := fmt.Sprintf("Input %d gave steps that are %s apart, at %s", q.pairs[q.found.at].input(), words.Distance(q.apart, q.setup.Units), words.Place(q.Where))
	if other := q.found.neighbour; other != nil {
		why += ", next to " + words.Name(&other.Entity) + ", which the client knew only as it was earlier"
	}
	if q.Field != "" {
		return why + ": " + q.values() + "."
	}
	return why + `, with the same controls and no difference in "state".`
}

func (c *Correction) values() string {
	text := fmt.Sprintf("%s is %s on the client and %s on the server", words.Short(c.Field), words.Short(c.ClientValue), words.Short(c.ServerValue))
	ours, isNumber := strconv.ParseFloat(c.ClientValue, 64)
	theirs, alsoNumber := strconv.ParseFloat(c.ServerValue, 64)
	if isNumber == nil && alsoNumber == nil {
		text += ", which is " + words.Distance(math.Abs(ours-theirs), "") + " apart"
	}
	return text
}
