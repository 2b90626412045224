package corrections

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/values"
)

// fact adds one thing to the evidence of a jump of 100, or to what the whole recording showed.
type fact func(*evidence, *record.Survey)

type facts []fact

// weigh decides a jump of 100 by a player who was alone, whose snapshot was right, and whose steps agree, unless a fact says otherwise.
func weigh(all ...fact) *Correction {
	e := &evidence{setup: new(match.Setup), size: 50, noise: 0.1, hasControls: true, snapshotOff: record.Some(0.0)}
	e.To = geom.Vec{X: 100}
	var whole record.Survey
	for _, f := range all {
		f(e, &whole)
	}
	return decide(e, &whole)
}

func has(v event) fact {
	return func(e *evidence, _ *record.Survey) {
		v.at = len(e.events)
		e.events = append(e.events, v)
	}
}

func difference(key, client, server string) values.Difference {
	object := func(value string) record.Extra { return record.Extra(fmt.Sprintf("{%q:%s}", key, value)) }
	return values.Compare(object(client), object(server))[0]
}

var (
	jumpButton = difference("jump", "1", "0")
	turned     = difference("yaw", "1.5", "2.5")
	rounded    = difference("yaw", "1.501", "1.5")
)

func reaching(cause incident.Cause, reach float64) fact {
	return has(event{cause: cause, reach: reach})
}
func late(keys ...values.Difference) fact {
	return has(event{cause: InputLate, reach: 100, keys: keys})
}

func someone(c closeness) fact { return func(e *evidence, _ *record.Survey) { e.closeness = c } }

// parts has the steps part at pair 5.
func parts(p parting) fact {
	p.at, p.apart = 5, 1
	return func(e *evidence, _ *record.Survey) { e.parting = record.Some(p) }
}

func control(d values.Difference, at int) fact {
	return func(e *evidence, _ *record.Survey) { e.controls = append(e.controls, keyAt{Difference: d, at: at}) }
}

func replayEnds(off float64) fact {
	return func(e *evidence, _ *record.Survey) { e.replayOff = record.Some(off) }
}

func noiseOf(noise float64) fact { return func(e *evidence, _ *record.Survey) { e.noise = noise } }
func usually(jump float64) fact  { return func(_ *evidence, s *record.Survey) { s.LoneJump = jump } }

// found gives the experiment's results, for every group of keys.
func found(results record.Extra) fact {
	return func(_ *evidence, s *record.Survey) { s.Controls, s.Late, s.State = results, results, results }
}

func wrongSnapshots(_ *evidence, s *record.Survey) { s.WrongSnapshots = true }
func wrongReplays(_ *evidence, s *record.Survey)   { s.BadReplays = true }
func lonePartings(_ *evidence, s *record.Survey)   { s.LonePartings = true }
func earlyPushes(_ *evidence, s *record.Survey)    { s.EarlyPushes = true }
func crowded(_ *evidence, s *record.Survey)        { s.Crowded = true }
func withoutMoves(e *evidence, _ *record.Survey)   { e.lack = noMoves }
func withoutHitbox(e *evidence, _ *record.Survey)  { e.size = 0 }
func carried(e *evidence, _ *record.Survey)        { e.carriedBy = "lift" }
func skipsAnInput(e *evidence, _ *record.Survey) {
	e.misreplayed, e.leftOut = record.Some[int64](7), true
}
func afterABadOne(e *evidence, _ *record.Survey) { e.afterBadReplay = true }

var (
	partsCleanly = parts(parting{clean: true, pure: true})
	partsAnyhow  = parts(parting{})
	partsByState = parts(parting{clean: true, sudden: true, state: []values.Difference{jumpButton}})
	rightReplay  = replayEnds(0)
	earlyPush    = has(event{cause: Pushed, reach: 100, early: true})
	echoedPush   = has(event{cause: Pushed, reach: 100, echo: true})
)

// ruleCase wants a summary like "input_lost likely +pushed ?contact": the cause, its proof, what else was needed, and the rivals.
type ruleCase struct {
	facts facts
	want  string
}

func checkRules(t *testing.T, cases map[string]ruleCase) {
	t.Helper()
	for name, c := range cases {
		got := weigh(c.facts...)
		text := strings.TrimSpace(fmt.Sprint(got.Cause, " ", got.Proof))
		for _, also := range got.Also.All() {
			text += " +" + string(also)
		}
		for _, rival := range got.Rivals.All() {
			text += " ?" + string(rival)
		}
		if text != c.want {
			t.Errorf("%s: got %q, want %q: %s", name, text, c.want, got.Explanation)
		}
	}
}

func TestAnEventMustBeLargeEnough(t *testing.T) {
	lost := func(reach float64) fact { return reaching(InputLost, reach) }
	checkRules(t, map[string]ruleCase{
		"over half the jump":                {facts{lost(60)}, "input_lost shown"},
		"under half, with nothing else":     {facts{lost(40)}, "input_lost likely ?movement"},
		"under a twentieth":                 {facts{lost(4)}, "reconcile likely ?snapshot"},
		"under half, with someone near":     {facts{lost(40), someone(near)}, "contact likely ?reconcile ?input_lost"},
		"over half, with someone near":      {facts{lost(60), someone(near)}, "input_lost likely ?contact"},
		"under half, of a usual jump":       {facts{lost(40), usually(60)}, "reconcile likely ?input_lost ?snapshot"},
		"two that add up":                   {facts{lost(30), lost(30)}, "input_lost shown"},
		"beside one nearly as large":        {facts{lost(90), reaching(Pushed, 40)}, "input_lost likely ?pushed"},
		"beside a much smaller one":         {facts{lost(90), reaching(Pushed, 20)}, "input_lost shown +pushed"},
		"beside a tiny one":                 {facts{lost(90), reaching(Pushed, 5)}, "input_lost shown"},
		"such jumps come with no event":     {facts{lost(90), usually(100)}, "input_lost likely ?movement"},
		"those are due to snapshots":        {facts{lost(90), usually(100), wrongSnapshots}, "input_lost shown"},
		"those are due to replays":          {facts{lost(90), usually(100), wrongReplays}, "input_lost likely ?movement"},
		"but this replay was right":         {facts{lost(90), usually(100), wrongReplays, rightReplay}, "input_lost shown"},
		"a right replay alone":              {facts{lost(90), usually(100), rightReplay}, "input_lost likely ?movement"},
		"far larger than the jump":          {facts{lost(900)}, "input_lost shown"},
		"a snapshot as wrong as the jump":   {facts{reaching(Snapshot, 100)}, "snapshot shown"},
		"a snapshot far more wrong":         {facts{reaching(Snapshot, 500)}, "snapshot likely ?movement"},
		"a snapshot, and steps that part":   {facts{reaching(Snapshot, 100), partsCleanly}, "snapshot likely ?movement"},
		"a snapshot a little wrong":         {facts{reaching(Snapshot, 20)}, "reconcile likely ?snapshot"},
		"the same, where they often are":    {facts{reaching(Snapshot, 20), wrongSnapshots}, "snapshot likely ?movement"},
		"a respawn":                         {facts{reaching(Teleport, 200)}, "teleport shown"},
		"a respawn that the client knew of": {facts{reaching(Teleport, 50)}, "teleport likely ?movement"},
		"a push with no moves to measure":   {facts{reaching(Pushed, 100), withoutMoves}, "pushed likely ?movement"},
	})
}

func TestAPushMayReachTheClientBeforeItsMove(t *testing.T) {
	checkRules(t, map[string]ruleCase{
		"early, in a game that does so":       {facts{earlyPush, earlyPushes}, "pushed shown"},
		"early, in one that does not":         {facts{earlyPush}, "reconcile likely ?snapshot"},
		"again, in one that does not":         {facts{echoedPush, someone(near)}, "pushed likely ?contact"},
		"again, with nothing else to blame":   {facts{echoedPush, earlyPushes}, "pushed shown"},
		"again, beside another event":         {facts{echoedPush, earlyPushes, reaching(InputLost, 60)}, "input_lost shown"},
		"again, with someone near":            {facts{echoedPush, earlyPushes, someone(near)}, "contact likely ?reconcile"},
		"again, where such jumps keep coming": {facts{echoedPush, earlyPushes, usually(100)}, "reconcile likely ?snapshot"},
	})
}

func TestALateInputNeedsAKeyThatMayMatter(t *testing.T) {
	checkRules(t, map[string]ruleCase{
		"a button":                     {facts{late(jumpButton)}, "input_late shown"},
		"a bystander":                  {facts{late(jumpButton), found(`{"jump":0}`)}, "reconcile likely ?snapshot"},
		"only rounding":                {facts{late(rounded)}, "reconcile likely ?snapshot"},
		"a button that is altered too": {facts{late(jumpButton), found(`{"jump":-2}`), partsCleanly}, "controls likely ?input_late ?movement"},
		"an angle that is altered too": {facts{late(turned), found(`{"yaw":-2}`), partsCleanly}, "input_late shown"},
	})
}

func TestWhenAJumpIsPutDownToContact(t *testing.T) {
	matters := found(`{"jump":5}`)
	checkRules(t, map[string]ruleCase{
		"near":                               {facts{someone(near), partsCleanly}, "contact likely ?movement"},
		"near, in a crowd":                   {facts{someone(near), partsCleanly, crowded}, "movement likely ?pushed ?contact"},
		"touching, in a crowd":               {facts{someone(touching), partsCleanly, crowded}, "contact likely ?movement"},
		"touching, of a usual jump":          {facts{someone(touching), partsCleanly, usually(60)}, "movement likely ?contact ?pushed"},
		"tied, of a usual jump":              {facts{someone(tied), partsCleanly, usually(60)}, "contact likely ?movement"},
		"tied, where snapshots cause those":  {facts{someone(tied), usually(60), wrongSnapshots}, "contact likely ?reconcile ?snapshot"},
		"tied, of a jump larger than those":  {facts{someone(tied), usually(40), wrongSnapshots}, "contact likely ?reconcile"},
		"near, with a control that matters":  {facts{someone(near), partsCleanly, control(jumpButton, 5), matters}, "controls likely ?contact"},
		"near, with a state that matters":    {facts{someone(near), partsByState, matters}, "movement likely ?contact ?pushed"},
		"touching, with such a control":      {facts{someone(touching), partsCleanly, control(jumpButton, 5), matters}, "contact likely ?movement"},
		"further off, with nothing else":     {facts{someone(around)}, "contact likely ?reconcile"},
		"further off, where replays go awry": {facts{someone(around), wrongReplays}, "reconcile likely ?contact"},
	})
}

func TestWhenAJumpIsPutDownToControls(t *testing.T) {
	button, matters := control(jumpButton, 5), found(`{"jump":5,"yaw":9}`)
	checkRules(t, map[string]ruleCase{
		"a key that matters":                {facts{partsCleanly, button, matters}, "controls shown"},
		"one that is untried":               {facts{partsCleanly, button}, "controls likely ?movement"},
		"untried, and after the parting":    {facts{partsCleanly, control(jumpButton, 6)}, "movement likely ?controls"},
		"it matters, after the parting":     {facts{partsCleanly, control(jumpButton, 6), matters}, "controls shown"},
		"untried, where steps part anyway":  {facts{partsCleanly, button, lonePartings, usually(100)}, "movement shown"},
		"it matters, and steps part anyway": {facts{partsCleanly, button, matters, lonePartings}, "controls likely ?movement"},
		"rounding that matters":             {facts{partsCleanly, control(rounded, 5), matters, lonePartings}, "controls shown"},
		"rounding that is untried":          {facts{partsCleanly, control(rounded, 5)}, "movement likely ?pushed ?contact"},
		"a bystander":                       {facts{partsCleanly, button, found(`{"jump":0}`)}, "movement likely ?controls"},
		"a usual jump":                      {facts{partsCleanly, button, matters, usually(60)}, "controls shown"},
		"a far larger jump than usual":      {facts{partsCleanly, button, matters, usually(10)}, "controls likely ?movement"},
		"no step differs visibly":           {facts{button, matters, rightReplay}, "controls likely ?movement"},
		"the same, with an untried key":     {facts{button, rightReplay}, "unexplained"},
		"the same, after a wrong replay":    {facts{button, matters, replayEnds(50)}, "reconcile likely ?snapshot"},
	})
	for results, want := range map[record.Extra]string{`{"jump":5,"yaw":9}`: "yaw", `{"jump":9,"yaw":5}`: "jump", `{"yaw":2}`: "yaw"} {
		if got := weigh(partsCleanly, button, control(turned, 5), found(results)).Field; got != want {
			t.Errorf("with %s, %q is blamed, want %q", results, got, want)
		}
	}
}

func TestWhenAJumpIsPutDownToMovement(t *testing.T) {
	usual := usually(100)
	noControls := func(e *evidence, _ *record.Survey) { e.hasControls = false }
	checkRules(t, map[string]ruleCase{
		"it recurs":                       {facts{partsCleanly, lonePartings, usual}, "movement shown"},
		"steps seldom part":               {facts{partsCleanly, usual}, "movement likely ?pushed ?contact"},
		"the jump is unusual":             {facts{partsCleanly, lonePartings}, "movement likely ?pushed ?contact"},
		"no controls are recorded":        {facts{partsCleanly, lonePartings, usual, noControls}, "movement likely ?input_late"},
		"the player has no hitbox":        {facts{partsCleanly, lonePartings, usual, withoutHitbox}, "movement likely ?contact"},
		"the player is carried":           {facts{partsCleanly, lonePartings, usual, carried}, "movement likely ?pushed"},
		"as sudden as a blow":             {facts{partsByState, lonePartings, usual}, "movement likely ?pushed"},
		"a state that matters says why":   {facts{partsByState, found(`{"jump":5}`), usual, carried}, "movement shown"},
		"replays go awry too":             {facts{partsAnyhow, lonePartings, usual, wrongReplays}, "movement likely ?reconcile"},
		"but this step started alike":     {facts{partsCleanly, lonePartings, usual, wrongReplays}, "movement shown"},
		"snapshots are often wrong":       {facts{partsCleanly, wrongSnapshots}, "snapshot likely ?movement"},
		"and steps part after them":       {facts{partsAnyhow, wrongSnapshots, lonePartings}, "snapshot likely ?movement"},
		"but this one came after no such": {facts{partsCleanly, wrongSnapshots, lonePartings, usual}, "movement likely ?snapshot"},
	})
}

func TestWhenAJumpIsPutDownToTheReplay(t *testing.T) {
	wrong := replayEnds(50)
	noSnapshot := func(e *evidence, _ *record.Survey) { e.snapshotOff.Set = false }
	afterAGap := func(e *evidence, _ *record.Survey) { e.broken = match.EventsLost }
	inDoubt := func(e *evidence, _ *record.Survey) { e.doubtful = record.Some[int64](3) }
	checkRules(t, map[string]ruleCase{
		"it ends wrong, and that recurs":     {facts{wrong, wrongReplays}, "reconcile shown"},
		"it ends wrong once":                 {facts{wrong}, "reconcile likely ?snapshot"},
		"its end is not known":               {facts{wrongReplays}, "reconcile likely ?snapshot"},
		"the snapshot cannot be checked":     {facts{wrong, wrongReplays, noSnapshot}, "reconcile likely ?snapshot"},
		"the player has no hitbox":           {facts{wrong, wrongReplays, withoutHitbox}, "reconcile likely ?contact"},
		"it was recorded going wrong":        {facts{skipsAnInput}, "reconcile shown"},
		"and yet it ended right":             {facts{skipsAnInput, replayEnds(9)}, "unexplained"},
		"and steps that start alike part":    {facts{skipsAnInput, partsCleanly}, "movement likely ?pushed ?contact"},
		"it mends a bad one":                 {facts{afterABadOne, rightReplay}, "reconcile likely ?snapshot"},
		"it mends one of many":               {facts{wrongReplays, rightReplay}, "reconcile likely ?snapshot"},
		"the steps part after a bad one":     {facts{afterABadOne, partsAnyhow}, "reconcile likely ?movement"},
		"they start alike after a bad one":   {facts{afterABadOne, partsCleanly, rightReplay}, "movement likely ?pushed ?contact"},
		"a jump of a few roundings":          {facts{noiseOf(20)}, "unexplained"},
		"a jump of many":                     {facts{noiseOf(10)}, "reconcile likely ?snapshot"},
		"a small jump where replays go awry": {facts{noiseOf(20), wrong, wrongReplays}, "reconcile shown"},
		"events were lost":                   {facts{afterAGap}, "no_evidence"},
		"an input cannot be compared":        {facts{inDoubt}, "no_evidence"},
	})
}

func TestTheExplanationSaysHowMuchIsKnown(t *testing.T) {
	lacks := func(l lack, reason match.BreakReason) fact {
		return func(e *evidence, _ *record.Survey) { e.lack, e.broken = l, reason }
	}
	button := control(jumpButton, 5)
	for says, all := range map[string]facts{
		"input 0 and 3 more,":                   {reaching(InputLost, 30), has(event{cause: InputLost, reach: 30, more: 2})},
		"by only 40":                            {reaching(InputLost, 40)},
		"by enough for the jump.":               {reaching(InputLost, 60)},
		"could not have known. The cause":       {reaching(Pushed, 100), withoutMoves},
		"server's move for input 0 is missing.": {lacks(serverMoveMissing, 0)},
		"client's move for input 0 is missing:": {lacks(clientMoveMissing, match.EventsLost)},
		"5 times as far apart":                  {partsCleanly, button, found(`{"jump":5}`)},
		"and agree where it does not":           {partsCleanly, button, found(`{"jump":1000}`)},
		"always differs":                        {partsCleanly, button, found(`{"jump":-1}`)},
		"too seldom":                            {partsCleanly, button},
		"recurs far from everyone":              {partsCleanly, lonePartings, usually(100)},
		"so the fault is in":                    {replayEnds(50), wrongReplays},
		"gave steps that are 1":                 {partsCleanly},
	} {
		if got := weigh(all...).Explanation; !strings.Contains(got, says) {
			t.Errorf("want %q in: %s", says, got)
		}
	}
}

func TestOnlyWhatTheGameCouldAvoidIsAFault(t *testing.T) {
	tolerates := func(x float64) fact {
		return func(e *evidence, _ *record.Survey) { e.setup.Tolerance = record.Some(x) }
	}
	for name, c := range map[string]struct {
		facts facts
		fault bool
	}{
		"a lost input":         {facts{reaching(InputLost, 100)}, true},
		"within the tolerance": {facts{reaching(InputLost, 100), tolerates(100)}, false},
		"beyond it":            {facts{reaching(InputLost, 100), tolerates(99)}, true},
		"a push":               {facts{reaching(Pushed, 100)}, false},
		"a respawn":            {facts{reaching(Teleport, 100)}, false},
		"contact":              {facts{someone(touching)}, false},
	} {
		if got := weigh(c.facts...).Fault(); got != c.fault {
			t.Errorf("%s: a fault is %v, want %v", name, got, c.fault)
		}
	}
}
