package corrections

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
)

// explanation gives the jump, its reason, and whatever leaves that open.
func (v *verdict) explanation(why string) string {
	return strings.TrimSpace(fmt.Sprintf("The player was moved by %s. %s %s", v.dist(v.Distance()), why, v.Caveat()))
}

func (v *verdict) dist(x float64) string { return words.Distance(x, v.setup.Units) }

// says makes the why of a rule whose reason is always the same.
func says(why string) func(*verdict) string { return func(*verdict) string { return why } }

const (
	afterBadReplay     = "No input differs, and what the client had wrong may all come from an earlier replay that ended in the wrong place."
	velocityMayBeWrong = "No input differs. This client's snapshots often have the player in the wrong place, so a recent one may have had the wrong velocity."
	tooSmallToTrace    = "No step differs by more than rounding does, and a few such steps are enough for a jump this small."
	nothingAccounts    = "Both sides agreed on every input, and the correction put the player where the server later did. Nothing that was recorded says why the client had them elsewhere."
)

// What to record, for a cause that is only likely.
const (
	recordReplays   = `To decide, have the client write a "move" with "side":"replay" for each input that it replays.`
	recordContact   = "To decide, record a match in which the player keeps away from everyone: if such jumps still come, they are no contact."
	recordMoves     = `To decide, record both sides' moves.`
	recordControls  = `To decide, write "controls" on both sides' moves.`
	recordOutside   = `To decide, write "outside" on the server's move whenever something else acts on the player, and "state" on both sides.`
	recordSnapshots = `To decide, record snapshots and ticks that have the player, with a hitbox.`
	mendOne         = "To decide, mend or avoid one of them, and record again."
	mendSnapshots   = "To decide, mend the snapshots and record again."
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

func (v *verdict) whyLacking() string {
	if why, fixed := lackReasons[v.e.lack]; fixed {
		return why
	}
	whose := "server's"
	if v.e.lack == clientMoveMissing {
		whose = "client's"
	}
	why := fmt.Sprintf("The %s move for input %d is missing", whose, v.Input)
	if v.e.broken != 0 {
		why += ": " + breakReasons[v.e.broken]
	}
	return why + "."
}

func (v *verdict) whyBroken() string {
	return "The inputs that could be compared agree, but " + breakReasons[v.e.broken] + " shortly before."
}

func (v *verdict) whyInDoubt() string {
	return fmt.Sprintf("Input %d cannot be compared, since its move or the one before is missing on one side.", v.e.doubtful.Value)
}

// inputs names that of the largest event, and counts the later ones like it.
func (v *verdict) inputs() string {
	text := fmt.Sprint("input ", v.events[0].input)
	if more := v.events[0].more; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// reachTest says whether the largest event is large enough for the jump.
func (v *verdict) reachTest() string {
	switch e := &v.events[0]; {
	case v.e.lack != lacksNothing:
		return ""
	case e.reach < v.Distance()/accounts:
		return fmt.Sprintf(" That alone would move the player by only %s, but nothing else differs.", v.dist(e.reach))
	case v.e.replayWasRight():
		return " The steps part there by enough for the jump, and with that put right the client came to where the server did."
	}
	return " The steps part there by enough for the jump."
}

func (v *verdict) whyPushed() string {
	return fmt.Sprintf(`On the server "%s" acted on the player, which the client could not have known.`, words.Short(v.events[0].name)) + v.reachTest()
}

func (v *verdict) whyLost() string {
	return "The server never applied " + v.inputs() + ", which the client had predicted." + v.reachTest()
}

func (v *verdict) whyRepeated() string {
	return "The server applied " + v.inputs() + " more than once." + v.reachTest()
}

func (v *verdict) whyLate() string {
	return fmt.Sprintf("The server took %s with the controls of input %d, since the right ones had not come: %v.", v.inputs(), v.events[0].used, v.key.Difference) + v.reachTest()
}

func (v *verdict) whySnapshot() string {
	e := &v.events[0]
	if e.undoes {
		return fmt.Sprintf("The snapshot before had the player %s from where the server's own tick has them, and this one undid that.", v.dist(e.reach))
	}
	return fmt.Sprintf("The snapshot had the player %s from where the server's own tick has them.", v.dist(v.e.snapshotOff.Value))
}

func (v *verdict) whyContact() string {
	how := "near"
	switch v.e.closeness {
	case tied:
		how = "tied to"
	case touching:
		how = "touching"
	}
	when := "The sides agreed up to the acknowledged input, but in the steps after it"
	if p := v.e.parting; p.Set {
		when = fmt.Sprintf("The steps part at input %d, and", p.Value.input)
	}
	return fmt.Sprintf("%s the player was %s %s, which was moving and which the client knew only as it was earlier.", when, how, v.e.name)
}

// experimentTest says what the whole recording showed of the key that is blamed.
func (v *verdict) experimentTest() string {
	name := words.Short(v.key.Key)
	switch {
	case v.result.Value >= fromNothing:
		return fmt.Sprintf(" Over the whole recording, the steps part where %s differs and agree where it does not.", name)
	case v.keyMatters():
		return fmt.Sprintf(" Over the whole recording, the steps are %g times as far apart where %s differs most as where it differs least.", v.result.Value, name)
	case v.result.Value == constant:
		return " It always differs by about as much, so the recording cannot show whether it matters."
	}
	return " It differs too seldom for the recording to show whether it matters."
}

func (v *verdict) whyControls() string {
	return fmt.Sprintf("At input %d the server had other controls: %v.", v.key.input, v.key.Difference) + v.experimentTest()
}

func (v *verdict) whyMovement() string {
	p := &v.e.parting.Value
	why := fmt.Sprintf("Input %d gave steps that are %s apart, at %s", p.input, v.dist(p.apart), words.Place(p.where))
	if p.apart == 0 {
		why = fmt.Sprintf("Input %d left the player with another velocity, at %s", p.input, words.Place(p.where))
	}
	switch {
	case v.key.Key != "":
		return fmt.Sprintf("%s: %v.%s", why, v.key.Difference, v.experimentTest())
	case v.Proof == incident.Shown:
		return why + `, with no difference in "controls" or "state" that matters. That recurs far from everyone, in steps that start alike on both sides.`
	}
	return why + `, with no difference in "controls" or "state" that matters.`
}

func (v *verdict) whyMisreplayed() string {
	if v.e.leftOut {
		return fmt.Sprintf("The client's replay left out input %d, which the server had not acknowledged.", v.e.misreplayed.Value)
	}
	return fmt.Sprintf("The client's replay took input %d again, which the server had already applied.", v.e.misreplayed.Value)
}

func (v *verdict) whyReplay() string {
	why := "Both sides agreed on every input since the correction before"
	if off := v.e.replayOff; off.Set {
		why += ", and yet the replay ended " + v.dist(off.Value) + " from where the server came to"
	}
	if v.Proof == incident.Shown {
		return why + ". The snapshot was right, nobody was near, and that recurs, so the fault is in how the client replays inputs."
	}
	return why + ", so the fault may be in how the client replays them."
}
