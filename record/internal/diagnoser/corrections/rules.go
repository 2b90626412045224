package corrections

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/values"
	"github.com/hindsight/hindsight/record/internal/words"
)

// verdict is the weighing of one correction's evidence, in progress. It fills in its Correction.
type verdict struct {
	*Correction
	e     *evidence
	whole *record.Survey
	// events are those of the evidence that the survey leaves standing, the furthest reaching first.
	events []event
	// controls are those of the evidence, after any that only seem to have come late.
	controls  []keyAt
	seemsLate bool
	// key is the control or the state that is blamed, and result what the experiment found of it.
	key    keyAt
	result record.Opt[float64]
	at     int // the pair at which the sides parted, or -1
}

// rule gives a cause to the corrections that it applies to. It may take for granted that no earlier rule did.
type rule struct {
	cause incident.Cause
	// applies may note typed facts, but only if it returns true.
	applies func(*verdict) bool
	// doubts adds whatever keeps the cause from being shown. It is nil for a cause that has no proof.
	doubts func(*verdict)
	// why words the reason, once the cause is decided.
	why func(*verdict) string
}

// rules is the order in which the causes are tried. The last always applies.
var rules = []rule{
	{Teleport, largestIs(Teleport), (*verdict).doubtTeleport, says("The player respawned or teleported on the server.")},
	{Pushed, largestIs(Pushed), (*verdict).doubtEvent, (*verdict).whyPushed},
	{NoEvidence, func(v *verdict) bool { return v.e.lack != lacksNothing }, nil, (*verdict).whyLacking},
	{InputLost, largestIs(InputLost), (*verdict).doubtEvent, (*verdict).whyLost},
	{InputRepeated, largestIs(InputRepeated), (*verdict).doubtEvent, (*verdict).whyRepeated},
	{InputLate, largestIs(InputLate), (*verdict).doubtEvent, (*verdict).whyLate},
	{Snapshot, largestIs(Snapshot), (*verdict).doubtEvent, (*verdict).whySnapshot},

	// From here on, no event accounts for the jump.
	{Reconcile, (*verdict).recordedABadReplay, func(*verdict) {}, (*verdict).whyMisreplayed},
	{Contact, (*verdict).wasInContact, (*verdict).doubtContact, (*verdict).whyContact},
	{Controls, (*verdict).hasOtherControls, (*verdict).doubtControls, (*verdict).whyControls},
	{Snapshot, (*verdict).mayHaveWrongVelocity, (*verdict).doubtVelocity, says(velocityMayBeWrong)},
	{Reconcile, (*verdict).followsBadReplay, (*verdict).doubtReplay, says(afterBadReplay)},
	{Movement, (*verdict).hasOtherStep, (*verdict).doubtMovement, (*verdict).whyMovement},
	{NoEvidence, func(v *verdict) bool { return v.e.broken != 0 }, nil, (*verdict).whyBroken},
	{NoEvidence, func(v *verdict) bool { return v.e.doubtful.Set }, nil, (*verdict).whyInDoubt},
	{Contact, func(v *verdict) bool { return v.e.closeness >= around && !v.whole.BadReplays }, (*verdict).doubtContact, (*verdict).whyContact},
	{Controls, (*verdict).hasOnlyAKeyThatMatters, (*verdict).doubtControls, (*verdict).whyControls},
	{Unexplained, func(v *verdict) bool { return v.e.replayWasRight() }, nil, says(nothingAccounts)},
	{Unexplained, func(v *verdict) bool { return v.Distance() < 8*v.e.noise && !v.whole.BadReplays }, nil, says(tooSmallToTrace)},
	{Reconcile, func(*verdict) bool { return true }, (*verdict).doubtReplay, (*verdict).whyReplay},
}

// decide weighs the evidence of one correction against what the whole recording showed.
func decide(e *evidence, whole *record.Survey) *Correction {
	v := &verdict{Correction: &Correction{Correction: e.Correction, Basis: Basis{setup: e.setup, size: e.size}}, e: e, whole: whole, at: -1}
	v.weighEvents()
	for _, r := range rules {
		if !r.applies(v) {
			continue
		}
		v.Cause = r.cause
		if r.doubts != nil {
			v.Proof = incident.Shown
			r.doubts(v)
		}
		v.Field, v.ClientValue, v.ServerValue = v.key.Key, v.key.Client, v.key.Server
		v.Explanation = v.explanation(r.why(v))
		break
	}
	v.Inputs, v.Later = e.inputsFrom(v.at)
	if i := slices.IndexFunc(v.Inputs, func(in Input) bool { return in.Parted }); i >= 0 && v.at < e.acked {
		v.Began = record.Some(v.Inputs[i].Number)
	}
	return v.Correction
}

// weighEvents leaves out those that the survey shows to be harmless, and joins the late inputs.
func (v *verdict) weighEvents() {
	var echo *event
	for _, e := range v.e.events {
		switch {
		case e.early && !v.whole.EarlyPushes:
			continue
		case e.echo && v.whole.EarlyPushes:
			echo = &e
			continue
		case e.cause == InputLate && !v.wasLate(&e):
			continue
		}
		if i := slices.IndexFunc(v.events, func(old event) bool { return old.cause == e.cause }); i >= 0 {
			v.events[i].reach += e.reach
			v.events[i].more += 1 + e.more
		} else {
			v.events = append(v.events, e)
		}
	}
	v.controls = append(v.controls, v.e.controls...)
	if echo != nil && len(v.events) == 0 && v.e.closeness < near && !v.isUsual() { // a push that the client got in two parts
		v.events = append(v.events, *echo)
	}
	slices.SortStableFunc(v.events, func(a, b event) int { return cmp.Compare(b.reach, a.reach) })
}

// wasLate keeps, of a late input's keys, those that may have moved the player, and reports whether there are any.
// Buttons that the server alters at other times too may match an older input by chance, so those go to the controls instead.
func (v *verdict) wasLate(e *event) bool {
	e.keys = slices.DeleteFunc(slices.Clone(e.keys), func(d values.Difference) bool { return d.IsRounding() })
	cannotBeChance := func(d values.Difference) bool {
		return resultFor(v.whole.Late, d.Key).Value != altered || strings.Contains(d.Server, ".")
	}
	if !slices.ContainsFunc(e.keys, cannotBeChance) {
		for _, d := range e.keys {
			v.controls, v.seemsLate = append(v.controls, keyAt{d, e.at, e.input}), true
		}
		return false
	}
	e.keys = slices.DeleteFunc(e.keys, func(d values.Difference) bool { return resultFor(v.whole.Late, d.Key) == record.Some(bystander) })
	return len(e.keys) > 0
}

// accounts is how many times larger than an event's reach a jump may be, with that event still accounting for it.
const accounts = 2

// isUsual reports whether jumps of this size keep coming in this recording with no event, and with nobody near.
func (v *verdict) isUsual() bool { return v.Distance() <= 2*v.whole.LoneJump }

// largestIs applies if the event that reaches furthest has a cause, and accounts for the jump.
// One that is too small for it still stands if there is nothing else to blame, since a wall or a ledge can make much of little.
func largestIs(cause incident.Cause) func(*verdict) bool {
	return func(v *verdict) bool {
		if len(v.events) == 0 || v.events[0].cause != cause {
			return false
		}
		e := &v.events[0]
		nothingElse := v.e.closeness < near && !v.isUsual() && (cause != Snapshot || v.whole.WrongSnapshots) && e.reach >= v.Distance()/20
		if e.reach < v.Distance()/accounts && !nothingElse {
			return false
		}
		v.at, v.unavoidable = e.at, cause == Teleport || cause == Pushed
		if cause == InputLate {
			v.key.Difference = slices.MaxFunc(e.keys, func(a, b values.Difference) int {
				return cmp.Compare(resultFor(v.whole.Late, a.Key).Value, resultFor(v.whole.Late, b.Key).Value)
			})
		}
		return true
	}
}

// doubt makes the cause only likely. The first doubt says what to record.
func (v *verdict) doubt(rival incident.Cause, next string) {
	v.Proof, v.Next = incident.Likely, cmp.Or(v.Next, next)
	if rival != v.Cause {
		v.Rivals = v.Rivals.With(rival)
	}
}

// doubtOthers adds the rivals that any cause can have.
func (v *verdict) doubtOthers() {
	if v.e.closeness >= v.closeEnough() {
		v.doubt(Contact, recordContact)
	}
	for _, e := range v.events {
		if e.cause != v.Cause && e.reach >= v.Distance()/10 {
			v.doubt(e.cause, mendOne)
		}
	}
	accounted := len(v.events) > 0 && v.events[0].cause == v.Cause && v.events[0].reach >= v.Distance()/accounts
	if v.whole.WrongSnapshots && v.Cause != Snapshot && v.isUsual() && !accounted {
		v.doubt(Snapshot, mendSnapshots)
	}
}

func (v *verdict) doubtTeleport() {
	if v.events[0].reach < v.Distance() { // the client knew of it already
		v.doubt(Movement, "To decide, see whether such jumps also come long after a respawn.")
	}
}

func (v *verdict) doubtEvent() {
	e := v.events[0]
	if v.e.lack != lacksNothing {
		v.doubt(Movement, recordMoves)
		return
	}
	// Another event that is much smaller is no rival, but the jump would not have been the same without it.
	v.events = slices.DeleteFunc(v.events, func(other event) bool {
		minor := other.reach < e.reach/3 && other.at != e.at
		if minor && other.reach >= v.Distance()/10 {
			v.Also = v.Also.With(other.cause)
		}
		return minor
	})
	v.doubtOthers()
	tooSmall := e.reach < v.Distance()/accounts
	// Where jumps as large come with no event, this one may be a coincidence, unless the cause of those is known not to be here.
	ruledOut := v.whole.WrongSnapshots || v.whole.BadReplays && v.e.replayWasRight()
	if tooSmall || v.Distance() <= v.whole.LoneJump && !ruledOut || e.cause == Snapshot && (e.reach > 2*accounts*v.Distance() || v.e.parting.Value.pure) {
		v.doubt(Movement, mendOne)
	}
}

func (v *verdict) recordedABadReplay() bool {
	return v.e.misreplayed.Set && !v.e.replayWasRight() && !v.e.parting.Value.clean
}

// closeEnough is how close someone must be to count. Where someone is nearly always near, that tells nothing.
func (v *verdict) closeEnough() closeness {
	if v.whole.Crowded {
		return touching
	}
	return near
}

// wasInContact leaves a jump to whatever makes such jumps far from everyone too, and to a key that is known to matter.
func (v *verdict) wasInContact() bool {
	if v.e.closeness < v.closeEnough() || v.e.closeness < tied && (v.isUsual() || v.hasKeyThatMatters()) {
		return false
	}
	v.at = v.partingAt()
	return true
}

func (v *verdict) hasKeyThatMatters() bool {
	matters := func(results record.Extra, key string) bool { return resultFor(results, key).Value >= leastContrast }
	return v.e.closeness < touching && (slices.ContainsFunc(v.controls, func(k keyAt) bool { return matters(v.whole.Controls, k.Key) }) ||
		slices.ContainsFunc(v.e.parting.Value.state, func(d values.Difference) bool { return matters(v.whole.State, d.Key) }))
}

func (v *verdict) partingAt() int {
	if !v.e.parting.Set {
		return -1
	}
	return v.e.parting.Value.at
}

// doubtContact always finds one: where the client had the other body is not recorded.
func (v *verdict) doubtContact() {
	v.unavoidable = true
	if v.e.parting.Set {
		v.doubt(Movement, recordContact)
	} else {
		v.doubt(Reconcile, recordContact)
	}
	v.doubtOthers()
}

// blameKey picks, of some keys, the one that matters most. One that gives no contrast comes after any that does, and
// one that differs only by rounding counts only if the experiment shows that it matters. It reports whether there is one.
func (v *verdict) blameKey(keys []keyAt, results record.Extra) bool {
	best := 0.0
	for _, k := range keys {
		result, weight := resultFor(results, k.Key), 1.0
		switch {
		case result.Value >= leastContrast:
			weight = result.Value
		case result == record.Some(bystander) || k.IsRounding():
			continue
		}
		if weight > best {
			v.key, v.result, best = k, result, weight
		}
	}
	return best > 0
}

func (v *verdict) hasOtherControls() bool {
	if !v.e.parting.Set || !v.blameKey(v.controls, v.whole.Controls) {
		return false
	}
	// A key that has not been shown to matter must at least have differed by the time that the steps did.
	if !v.keyMatters() && (v.key.at > v.partingAt() || v.whole.LonePartings) {
		v.key, v.result = keyAt{}, record.Opt[float64]{}
		return false
	}
	v.at = v.key.at
	return true
}

// hasOnlyAKeyThatMatters is for steps that differ by too little to see, where a control differs that is known to matter.
func (v *verdict) hasOnlyAKeyThatMatters() bool {
	keys := slices.DeleteFunc(slices.Clone(v.controls), func(k keyAt) bool { return resultFor(v.whole.Controls, k.Key).Value < leastContrast })
	return v.e.replayWasRight() && v.blameKey(keys, v.whole.Controls)
}

func (v *verdict) keyMatters() bool { return v.result.Value >= leastContrast }

func (v *verdict) doubtControls() {
	if v.seemsLate {
		v.doubt(InputLate, `To decide, write "received" on the server's moves.`)
	}
	v.doubtOthers()
	if !v.keyMatters() || !v.e.parting.Set || v.whole.LonePartings && !v.key.IsRounding() || v.whole.LoneJump > 0 && !v.isUsual() {
		v.doubt(Movement, fmt.Sprintf("To decide, make both sides use the same %s, and record again.", words.Short(v.key.Key)))
	}
}

// mayHaveWrongVelocity is for a game whose snapshots are often wrong. This one may be wrong in what the recording does not have.
func (v *verdict) mayHaveWrongVelocity() bool {
	partsByItself := v.e.parting.Value.pure && v.whole.LonePartings
	return v.whole.WrongSnapshots && !partsByItself
}

func (v *verdict) doubtVelocity() {
	v.doubt(Movement, mendSnapshots)
	v.doubtOthers()
}

// followsBadReplay reports whether what is wrong may all come from an earlier replay. That spoils the
// velocity too, and so every later step. Only a step that started alike on both sides shows another fault.
func (v *verdict) followsBadReplay() bool {
	spoilt := v.e.parting.Set && !v.e.parting.Value.clean || !v.e.parting.Set && v.e.replayWasRight()
	return spoilt && (v.e.afterBadReplay || v.whole.BadReplays && !v.whole.LonePartings)
}

func (v *verdict) doubtReplay() {
	e := v.e
	v.doubtOthers()
	switch {
	case e.parting.Set:
		v.doubt(Movement, recordReplays)
	case e.closeness > alone || e.size == 0:
		v.doubt(Contact, recordReplays)
	case !e.snapshotOff.Set:
		v.doubt(Snapshot, recordSnapshots)
	case !v.whole.BadReplays || !e.replayOff.Set || e.replayWasRight():
		v.doubt(Snapshot, recordReplays)
	}
}

func (v *verdict) hasOtherStep() bool {
	p := &v.e.parting.Value
	if !v.e.parting.Set {
		return false
	}
	v.at, v.Where, v.apart = p.at, p.where, p.apart
	var keys []keyAt
	for _, d := range p.state {
		keys = append(keys, keyAt{d, p.at, p.input})
	}
	v.blameKey(keys, v.whole.State)
	return true
}

// doubtMovement lets it be shown only where steps that start alike keep ending apart, far from everyone and with the same controls.
func (v *verdict) doubtMovement() {
	e := v.e
	v.doubtOthers()
	switch {
	case !e.hasControls:
		v.doubt(InputLate, recordControls)
	case !v.whole.LonePartings && slices.ContainsFunc(v.controls, func(k keyAt) bool { return !k.IsRounding() }):
		v.doubt(Controls, "To decide, make both sides use the same controls, and record again.")
	case e.carriedBy != "" && !v.keyMatters() || e.parting.Value.sudden && !v.keyMatters():
		v.doubt(Pushed, recordOutside)
	case e.size == 0:
		v.doubt(Contact, recordSnapshots)
	case !v.whole.LonePartings && !v.keyMatters() || !v.isUsual():
		v.doubt(Pushed, recordOutside)
		v.doubt(Contact, recordReplays)
	case v.whole.BadReplays && !e.parting.Value.clean:
		v.doubt(Reconcile, recordReplays)
	}
}
