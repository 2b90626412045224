package corrections

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/values"
)

// eventsOf is like "input_lost at 50+1 reaches 20".
func eventsOf(e *evidence) any {
	var all []string
	for _, v := range e.events {
		at := strings.TrimSuffix(fmt.Sprint(v.input, "+", v.more), "+0")
		all = append(all, fmt.Sprintf("%s at %s reaches %.4g", v.cause, at, v.reach)+wordIf(v.early, "early")+wordIf(v.echo, "again")+wordIf(v.undoes, "undone"))
	}
	return strings.TrimSpace(strings.Join(all, ", ") + wordIf(e.carriedBy != "", "carried by "+e.carriedBy))
}

func tolerating(x float64) plant { return func(k *track) { k.tolerance = record.Some(x) } }
func shapeless(k *track)         { k.radius = 0 }

func TestWhatKeepsTheSidesFromBeingCompared(t *testing.T) {
	checkEvidence(t, func(e *evidence) any { return e.lack }, map[string]trackCase{
		"nothing":                    {nil, lacksNothing},
		"a start that is no number":  {plants{func(k *track) { k.correction.From.X = math.NaN() }}, endsNotFinite},
		"an end that is no number":   {plants{func(k *track) { k.correction.To.X = math.NaN() }}, endsNotFinite},
		"no moves":                   {plants{unwrittenByClient(1, 70), unwrittenByServer(1, 70)}, noMoves},
		"none of the client":         {plants{unwrittenByClient(1, 70)}, noClientMoves},
		"none of the server":         {plants{unwrittenByServer(1, 70)}, noServerMoves},
		"the server's stop early":    {plants{unwrittenByServer(60, 70)}, serverMoveMissing},
		"they stop at the input":     {plants{unwrittenByServer(61, 70)}, lacksNothing},
		"they start after it":        {plants{unwrittenByServer(1, 60)}, serverMoveMissing},
		"the input was lost":         {plants{loses(60)}, lacksNothing},
		"the client's is missing":    {plants{unwrittenByClient(60, 60)}, clientMoveMissing},
		"a move that is no number":   {plants{strays(50, 50, math.NaN())}, moveNotFinite},
		"a later input came before":  {plants{correctedAt(50), func(k *track) { k.correction.Input = 49 }}, inputWentBack},
		"an earlier one came before": {plants{correctedAt(50), func(k *track) { k.correction.Input = 51 }}, lacksNothing},
	})
}

func TestWhatIsTooSmallToLookAt(t *testing.T) {
	small := func(k *track) { k.correction.To.Y = 4 }
	checkEvidence(t, func(e *evidence) any { return e.noise }, map[string]trackCase{
		"a share of a large jump":           {nil, 0.25},
		"a share of the player, if smaller": {plants{small}, 0.05},
		"of the jump, with no hitbox":       {plants{small, shapeless}, 0.01},
	})
}

func TestLostAndRepeatedInputs(t *testing.T) {
	checkEvidence(t, eventsOf, map[string]trackCase{
		"none":                       {nil, ""},
		"one is lost":                {plants{loses(50)}, "input_lost at 50 reaches 10"},
		"two are":                    {plants{loses(50), loses(55)}, "input_lost at 50+1 reaches 20"},
		"the steps differ after it":  {plants{loses(50), strays(51, 70, 2)}, "input_lost at 50 reaches 40"},
		"the velocity does":          {plants{loses(50), veers(51, 2)}, "input_lost at 50 reaches 40"},
		"its step is not known":      {plants{loses(1)}, "input_lost at 1 reaches 100"},
		"it is not acknowledged yet": {plants{loses(62)}, ""},
		"the sides agreed since":     {plants{loses(50), onServer(55, 70, func(m *record.Move) { m.Pos.X += 10 })}, ""},
		"an earlier correction had":  {plants{loses(40), correctedAt(45)}, ""},
		"one is repeated":            {plants{takesAgain(50)}, "input_repeated at 50 reaches 10"},
		"it is repeated twice":       {plants{takesAgain(50), takesAgain(50)}, "input_repeated at 50 reaches 20"},
		"two are repeated":           {plants{takesAgain(50), takesAgain(51)}, "input_repeated at 50+1 reaches 20"},
		"one of each":                {plants{strays(45, 45, 1), loses(50), takesAgain(55)}, "input_lost at 50 reaches 10, input_repeated at 55 reaches 10"},
		"a repeat that is spent":     {plants{takesAgain(45), correctedAt(45)}, ""},
	})
}

func TestPushes(t *testing.T) {
	checkEvidence(t, eventsOf, map[string]trackCase{
		"one that moves the player":       {plants{outside("blast", 55, 55), strays(55, 70, 2)}, "pushed at 55 reaches 20"},
		"one that shows a step later":     {plants{outside("blast", 55, 55), strays(56, 70, 2)}, "pushed at 55 reaches 20"},
		"one that shows in the velocity":  {plants{outside("blast", 55, 55), veers(55, 3)}, "pushed at 55 reaches 30"},
		"the velocity changes after it":   {plants{strays(40, 40, 1), outside("blast", 55, 55), veers(56, 3)}, ""},
		"one that changes nothing":        {plants{strays(40, 70, 2), outside("blast", 55, 55)}, ""},
		"one on top of another step":      {plants{strays(40, 70, 2), outside("blast", 55, 55), strays(55, 70, 3)}, "pushed at 55 reaches 30"},
		"on top of another velocity":      {plants{veers(40, 2), outside("blast", 55, 55)}, ""},
		"a step within the tolerance":     {plants{tolerating(2), veers(99, 0), strays(40, 40, 1), outside("blast", 55, 55), strays(55, 70, 2)}, ""},
		"a step beyond it":                {plants{tolerating(2), veers(99, 0), strays(40, 40, 1), outside("blast", 55, 55), strays(55, 70, 4)}, "pushed at 55 reaches 40"},
		"within it, from the same place":  {plants{tolerating(2), veers(99, 0), outside("blast", 55, 55), strays(55, 70, 2)}, "pushed at 55 reaches 20"},
		"just after a correction":         {plants{strays(40, 70, 2), correctedAt(50), outside("blast", 55, 55)}, "pushed at 55 reaches 20"},
		"on the next move":                {plants{outside("blast", 61, 61), strays(61, 70, 2)}, "pushed at 61 reaches 8 early"},
		"on the one after that":           {plants{outside("blast", 62, 62), strays(62, 70, 2)}, ""},
		"early for the correction before": {plants{correctedAt(50), outside("blast", 51, 51), strays(51, 70, 2)}, "pushed at 51 reaches 28 again"},
		"one of each":                     {plants{outside("a", 55, 55), strays(55, 70, 2), outside("b", 61, 61), strays(61, 70, 2)}, "pushed at 55 reaches 20, pushed at 61 reaches 8 early"},
		"with no move of the client":      {plants{outside("blast", 55, 55), strays(55, 70, 2), unwrittenByClient(55, 55)}, "pushed at 55 reaches 100"},
		"on the first move":               {plants{outside("blast", 1, 1), strays(1, 70, 1)}, "pushed at 1 reaches 64"},
	})
}

func TestALastingPushIsToldFromBeingCarried(t *testing.T) {
	checkEvidence(t, eventsOf, map[string]trackCase{
		"two moves":                        {plants{outside("wind", 59, 60), strays(59, 70, 1)}, "pushed at 59+1 reaches 11"},
		"six, with the steps apart":        {plants{outside("wind", 55, 60), strays(55, 70, 1)}, "pushed at 55+5 reaches 45"},
		"the steps agree for the last":     {plants{outside("wind", 55, 60), strays(55, 59, 1)}, "pushed at 55+4 reaches 40 carried by wind"},
		"they part one move late":          {plants{outside("wind", 50, 60), strays(51, 70, 1)}, "pushed at 50+5 reaches 65 carried by wind"},
		"they part long after it began":    {plants{outside("lift", 30, 70), strays(55, 70, 1)}, "carried by lift"},
		"they part two moves late":         {plants{outside("lift", 35, 70), strays(37, 70, 1)}, "pushed at 36+2 reaches 84 carried by lift"},
		"it is there from the first move":  {plants{outside("lift", 1, 70), strays(1, 70, 1)}, "carried by lift"},
		"it goes on for too long":          {plants{outside("wind", 20, 60), strays(20, 70, 1)}, "pushed at 20+37 reaches 1007 carried by wind"},
		"a blow does not begin it again":   {plants{outside("lift", 1, 70), outside("blow", 55, 55), strays(55, 70, 1)}, "pushed at 55 reaches 10 carried by lift"},
		"a long stretch of something else": {plants{outside("lift", 1, 60), outside("wind", 50, 59), strays(60, 70, 1)}, "pushed at 60 reaches 5 carried by wind"},
	})
}

func TestRespawns(t *testing.T) {
	respawn := func(y float64) func(*record.Move) {
		return func(m *record.Move) { m.Life, m.Pos.Y = record.Some[int64](2), m.Pos.Y+y }
	}
	checkEvidence(t, eventsOf, map[string]trackCase{
		"as large as the jump":                 {plants{onServer(55, 70, respawn(100))}, "teleport at 55 reaches +Inf"},
		"on the next move, toward the jump":    {plants{onServer(61, 70, respawn(100))}, "teleport at 61 reaches +Inf"},
		"on the next move, away from it":       {plants{onServer(61, 70, respawn(-100))}, ""},
		"acknowledged, away from it":           {plants{onServer(60, 70, respawn(-100))}, "teleport at 60 reaches +Inf"},
		"on the one after the next":            {plants{onServer(62, 70, respawn(100))}, ""},
		"the client predicted it":              {plants{onServer(55, 70, respawn(140)), onClient(55, 70, respawn(100))}, ""},
		"it predicted another place":           {plants{onServer(55, 70, respawn(160)), onClient(55, 70, respawn(100))}, "teleport at 55 reaches +Inf"},
		"far larger, and long ago":             {plants{onServer(50, 70, respawn(3000))}, ""},
		"far larger, recent, and known":        {plants{onServer(58, 70, respawn(3000)), onClient(62, 70, respawn(3000))}, "teleport at 58 reaches 50"},
		"far larger, recent, and not heard of": {plants{onServer(58, 70, respawn(3000))}, "teleport at 58 reaches +Inf"},
		"the client has since learnt of it":    {plants{onServer(50, 70, respawn(100)), onClient(54, 70, respawn(90))}, ""},
	})
}

func TestLateInputs(t *testing.T) {
	pressed := setControls(`{"jump":1}`)
	// lateBy has a button pressed at input 50, and on the server some inputs later.
	lateBy := func(inputs int64) plant { return inTurn(onClient(50, 70, pressed), onServer(50+inputs, 70, pressed)) }
	checkEvidence(t, eventsOf, map[string]trackCase{
		"on time":                 {plants{lateBy(0), strays(50, 70, 2)}, ""},
		"late by one":             {plants{lateBy(1), strays(50, 70, 2)}, "input_late at 50 reaches 30"},
		"late by two":             {plants{lateBy(2), strays(50, 70, 2)}, "input_late at 50 reaches 30, input_late at 51 reaches 2"},
		"late, on top of a drift": {plants{lateBy(1), strays(40, 70, 2)}, "input_late at 50 reaches 2"},
		"it changes no step":      {plants{lateBy(1), strays(40, 40, 2)}, ""},
		"a value it never had":    {plants{onServer(50, 50, pressed), strays(50, 70, 2)}, ""},
	})
}

func TestWhichOlderInputTheServerUsed(t *testing.T) {
	counting := func(behind int64) func(*record.Move) {
		return func(m *record.Move) { m.Controls = record.Extra(fmt.Sprintf(`{"n":%d}`, m.Input-behind)) }
	}
	used := func(r *run) any {
		c := r.Clients[me]
		p := pair{predicted: c.Predicted.Find(60), applied: c.Applied.Find(60)}
		input, _ := usedOlderInput(c, &p, values.Compare(p.predicted.Controls, p.applied.Controls))
		return input
	}
	holds := func(from int64) plant {
		return inTurn(onBothFrom(1, counting(0)), onServer(from, 70, setControls(record.Extra(fmt.Sprintf(`{"n":%d}`, from)))))
	}
	// coarse has a server that rounds the angle, and still holds the value of another key that the client changed at input 60.
	coarse := func(old, changed string) plant {
		return inTurn(onClient(1, 59, setControls(record.Extra(`{"yaw":1.4,"k":`+old+`}`))), onClient(60, 70, setControls(record.Extra(`{"yaw":1.4,"k":`+changed+`}`))),
			onServer(1, 70, setControls(record.Extra(`{"yaw":1,"k":`+old+`}`))))
	}
	checkRuns(t, used, map[string]trackCase{
		"the right one":                {plants{onBothFrom(1, counting(0))}, 0},
		"it runs six behind":           {plants{onClient(1, 70, counting(0)), onServer(1, 70, counting(6))}, 54},
		"it runs seven behind":         {plants{onClient(1, 70, counting(0)), onServer(1, 70, counting(7))}, 0},
		"it has used a newer since":    {plants{onBothFrom(1, counting(0)), onServer(60, 60, counting(3))}, 0},
		"it holds one":                 {plants{holds(40)}, 40},
		"it has held one for too long": {plants{holds(20)}, 0},
		"it holds a button":            {plants{coarse("0", "1")}, 59},
		"it holds a word":              {plants{coarse(`"up"`, `"down"`)}, 59},
		"it holds part of a tilt":      {plants{coarse("0", "0.5")}, 0},
		"it holds a larger number":     {plants{coarse("3", "5")}, 0},
	})
}

func TestWhichControlsDiffer(t *testing.T) {
	other := setControls(`{"jump":1}`)
	controls := func(e *evidence) any {
		text := fmt.Sprint(e.hasControls)
		for _, k := range e.controls {
			text += fmt.Sprint(", ", k.Key, " at ", k.input)
		}
		return text
	}
	checkEvidence(t, controls, map[string]trackCase{
		"none":                            {nil, "true"},
		"from the parting on":             {plants{onServer(50, 70, other), strays(50, 70, 1)}, "true, jump at 50"},
		"before the sides last agreed":    {plants{onServer(40, 40, other), strays(50, 70, 1)}, "true"},
		"at the last input, which agrees": {plants{onServer(60, 60, other)}, "true, jump at 60"},
		"at the last, which does not":     {plants{onServer(60, 60, other), strays(50, 70, 1)}, "true, jump at 60"},
		"only the client writes them":     {plants{onServer(1, 70, setControls(""))}, "false"},
		"only the server does":            {plants{onClient(1, 70, setControls(""))}, "false"},
	})
}

func TestWhereTheStepsPart(t *testing.T) {
	partingOf := func(e *evidence) any {
		p := e.parting.Value
		text := wordIf(e.parting.Set, fmt.Sprint("at ", p.input)) + wordIf(p.clean, "clean") + wordIf(p.pure, "pure") + wordIf(p.sudden, "sudden")
		return strings.TrimSpace(text + wordIf(e.doubtful.Set, fmt.Sprint("in doubt at ", e.doubtful.Value)))
	}
	crawl := onBothFrom(1, func(m *record.Move) { m.Pos.X /= 10 })
	checkEvidence(t, partingOf, map[string]trackCase{
		"nowhere":                            {nil, ""},
		"at one input":                       {plants{strays(50, 70, 1)}, "at 50 clean pure"},
		"in the velocity":                    {plants{veers(50, 1)}, "at 50 clean pure"},
		"after the acknowledged input":       {plants{strays(61, 70, 1)}, ""},
		"just after a snapshot":              {plants{strays(50, 70, 1), receives(47, 0)}, "at 50 clean"},
		"just after a correction":            {plants{strays(50, 70, 1), correctedAt(45)}, "at 50"},
		"by more than a whole step":          {plants{strays(50, 70, 11)}, "at 50 clean pure sudden"},
		"by a little, of a slow player":      {plants{crawl, strays(50, 70, 6)}, "at 50 clean pure"},
		"by much, of a slow player":          {plants{crawl, strays(50, 70, 7)}, "at 50 clean pure sudden"},
		"they met again since":               {plants{strays(30, 30, 1), strays(35, 35, -1), strays(50, 70, 1)}, "at 50 clean pure"},
		"they were already apart":            {plants{strays(30, 40, 0.1), strays(50, 70, 1)}, "at 50"},
		"in a prediction since replaced":     {plants{correctedAt(45), strays(47, 47, 1)}, "at 47 clean pure"},
		"and then in a fresh one":            {plants{correctedAt(45), strays(47, 47, 1), strays(55, 70, 1)}, "at 55"},
		"in two that were replaced":          {plants{correctedAt(45), strays(47, 48, 1)}, "at 47 clean pure"},
		"small steps that add up":            {plants{func(k *track) { k.radius = 2000 }, strays(20, 70, 0.9)}, "at 22 clean pure"},
		"that add up to too little":          {plants{func(k *track) { k.radius = 2000 }, strays(20, 70, 0.6)}, ""},
		"a move of the client's is gone":     {plants{unwrittenByClient(60, 60)}, ""},
		"they part in the move that is gone": {plants{unwrittenByClient(50, 50), strays(50, 50, 1)}, "in doubt at 50"},
		"the first moves are apart":          {plants{strays(1, 1, 1)}, "in doubt at 1"},
		"the client's start late":            {plants{unwrittenByClient(1, 9), strays(1, 1, 1)}, "in doubt at 1"},
	})
}

func TestTheSnapshotsOfACorrection(t *testing.T) {
	checkEvidence(t, func(e *evidence) any { return fmt.Sprint(e.snapshotOff.Or(-1), " ", eventsOf(e)) }, map[string]trackCase{
		"there is none":           {nil, "-1 "},
		"it is right":             {plants{receives(62, 0)}, "0 "},
		"it is wrong":             {plants{receives(60, 0), receives(62, 30)}, "30 snapshot at 0 reaches 30"},
		"the one before was":      {plants{receives(60, 30), receives(62, 0)}, "0 snapshot at 0 reaches 30 undone"},
		"the one before that was": {plants{receives(58, 30), receives(60, 0), receives(62, 0)}, "0 "},
		"a later one is":          {plants{receives(62, 0), receives(63, 30)}, "0 "},
	})
}

func TestWhereTheReplayEnded(t *testing.T) {
	other := setControls(`{"jump":1}`)
	checkEvidence(t, func(e *evidence) any { return e.replayOff.Or(-1) }, map[string]trackCase{
		"away from the server":          {nil, 100},
		"where the server came to":      {plants{endsAt(0)}, 0},
		"a push came meanwhile":         {plants{outside("blast", 63, 63)}, -1},
		"a push came later":             {plants{outside("blast", 65, 65)}, 100},
		"it was right despite a push":   {plants{outside("blast", 63, 63), endsAt(5)}, 5},
		"the player is being carried":   {plants{outside("lift", 1, 70)}, 100},
		"an input was lost meanwhile":   {plants{loses(63)}, -1},
		"the server had other controls": {plants{onServer(63, 63, other)}, -1},
		"the player respawned":          {plants{onServer(63, 70, func(m *record.Move) { m.Life.Value++ })}, -1},
		"the server's moves end early":  {plants{unwrittenByServer(64, 70)}, -1},
	})
}

func TestARecordedReplayMustTakeEachNewInputOnce(t *testing.T) {
	checkEvidence(t, func(e *evidence) any { return fmt.Sprint(e.misreplayed.Value, wordIf(e.leftOut, "left out")) }, map[string]trackCase{
		"none is recorded":          {nil, "0"},
		"it does":                   {plants{replaying(64, 0, 61, 62, 63, 64)}, "0"},
		"it leaves out the first":   {plants{replaying(64, 0, 62, 63, 64)}, "61 left out"},
		"it leaves out the last":    {plants{replaying(64, 0, 61, 62, 63)}, "64 left out"},
		"the client never had that": {plants{replaying(64, 0, 61, 63, 64), unwrittenByClient(62, 62)}, "0"},
		"it takes an old one":       {plants{replaying(64, 0, 60, 61, 62, 63, 64)}, "60"},
		"two replays came at once":  {plants{replaying(64, 0, 60, 61, 62, 63, 64, 61, 62, 63, 64)}, "0"},
		"an earlier replay took it": {plants{replaying(63, 0, 60, 61, 62, 63), replaying(64, 0, 61, 62, 63, 64)}, "0"},
	})
}

func TestWhoWasNear(t *testing.T) {
	// beside has a small body keep pace with the player on the server, for some ticks, with a distance to its surface.
	beside := func(from, to int, distance float64, changes ...func(*record.Entity)) plant {
		return func(k *track) {
			k.others = func(tick int) []record.Entity {
				other := record.Entity{ID: record.Int(2), Pos: geom.Vec{X: float64(10 * (tick - 2)), Z: distance + 1}, Radius: 1}
				for _, change := range changes {
					change(&other)
				}
				if tick < from || tick > to {
					return nil
				}
				return []record.Entity{other}
			}
		}
	}
	// charging has a body come at the player's line at some speed, and vanish after the tick of the snapshot.
	charging := func(speed float64) plant {
		return func(k *track) {
			k.others = func(tick int) []record.Entity {
				if tick > 61 {
					return nil
				}
				return []record.Entity{{ID: record.Int(2), Pos: geom.Vec{X: 640, Z: 400 + speed*float64(61-tick)}, Radius: 1}}
			}
		}
	}
	rope := onServer(60, 60, func(m *record.Move) { m.Tied = record.ListOf(record.Int(2)) })
	// The player's reach is 100, and a step of 10 is allowed for.
	checkEvidence(t, func(e *evidence) any { return e.closeness }, map[string]trackCase{
		"nobody":                       {nil, alone},
		"within half the reach":        {plants{beside(1, 72, 60)}, touching},
		"within the reach":             {plants{beside(1, 72, 100)}, near},
		"within three times":           {plants{beside(1, 72, 300)}, around},
		"beyond that":                  {plants{beside(1, 72, 320)}, alone},
		"one who is out of play":       {plants{beside(1, 72, 60, func(e *record.Entity) { e.Ignored = true })}, alone},
		"one who stands still":         {plants{beside(1, 72, 60, func(e *record.Entity) { e.Pos.X = 600 })}, alone},
		"the player has no hitbox":     {plants{beside(1, 72, 60), shapeless}, alone},
		"before the sides last agreed": {plants{beside(40, 45, 60)}, alone},
		"since then":                   {plants{beside(40, 45, 60), strays(35, 70, 1)}, touching},
		"too long ago":                 {plants{beside(15, 20, 60), strays(10, 70, 1)}, alone},
		"one who was coming fast":      {plants{charging(100)}, near},
		"one who was coming slowly":    {plants{charging(30)}, around},
		"one who was going away":       {plants{charging(-10)}, alone},
		"one who is tied":              {plants{beside(1, 72, 60), rope}, tied},
	})
}

func TestWhichInputsATableShows(t *testing.T) {
	shown := func(e *evidence) any {
		c := decide(e, new(record.Survey))
		text := fmt.Sprint(c.Inputs[0].Number, " to ", c.Inputs[len(c.Inputs)-1].Number, " and ", c.Later, " more")
		for _, row := range c.Table()[1:] {
			text += wordIf(row[4] != "", fmt.Sprintf("(%s: %s)", row[0], row[4]))
		}
		return text + wordIf(c.Began.Set, "began")
	}
	checkEvidence(t, shown, map[string]trackCase{
		"nothing differs": {nil, "55 to 60 and 0 more"},
		"a late parting":  {plants{strays(58, 70, 1)}, "57 to 60 and 0 more (58: <- they part here) began"},
		"an early one":    {plants{strays(20, 70, 1)}, "19 to 42 and 18 more (20: <- they part here) began"},
		"one that goes on": {plants{strays(40, 49, 1), correctedAt(45)},
			"45 to 60 and 0 more (46: <- they part again) began"},
		"a lost input": {plants{loses(58)}, "57 to 60 and 0 more (58: never applied  <- they part here) began"},
		"a repeat":     {plants{takesAgain(58)}, "58 to 60 and 0 more (58: applied again  <- they part here) began"},
		"a push":       {plants{outside("blast", 58, 58), strays(58, 70, 10)}, "57 to 60 and 0 more (58: blast  <- they part here) began"},
		"a control": {plants{onServer(58, 58, setControls(`{"jump":1}`)), strays(58, 70, 1)},
			"57 to 60 and 0 more (58: jump: 0 against 1  <- they part here) began"},
		"a rope": {plants{onServer(60, 60, func(m *record.Move) { m.Tied = record.ListOf(record.Int(2)) })}, "55 to 60 and 0 more (60: tied)"},
		"a respawn on the next move": {plants{strays(61, 61, 100), onServer(61, 70, func(m *record.Move) { m.Life.Value++ })},
			"60 to 61 and 0 more (61: another life  <- they part here)"},
	})
}

func TestARecordedReplayTakesThePlaceOfWhatWasFirstPredicted(t *testing.T) {
	// The server steps aside by 1 at input 47. The client replays inputs 46 to 49 at tick 49, or at some other.
	aside := strays(47, 47, 1)
	replay := func(tick int) plant { return inTurn(replaying(tick, 0, 46), replaying(tick, 1, 47, 48, 49)) }
	apart := func(r *run) any {
		l := lineUp(r.Match, &player{Client: r.Clients[me]}, r.queue[0])
		return []float64{l.pairs[45].apart(), l.pairs[46].apart(), l.pairs[47].apart()}
	}
	checkRuns(t, apart, map[string]trackCase{
		"no replay":                       {plants{aside}, "[0 1 0]"},
		"one that has the step":           {plants{aside, replay(49)}, "[0 0 0]"},
		"the correction's own":            {plants{aside, replay(64)}, "[0 1 0]"},
		"one that starts with the step":   {plants{aside, replaying(49, 1, 47, 48, 49)}, "[0 0 0]"},
		"the same, after an earlier one":  {plants{aside, replaying(46, 9, 45), replaying(49, 1, 47, 48, 49)}, "[0 0 0]"},
		"two that came at once":           {plants{aside, replaying(49, 9, 47, 48, 49), replaying(49, 1, 47, 48, 49)}, "[0 0 0]"},
		"one that goes astray on its way": {plants{aside, replaying(49, 1, 47), replaying(49, 4, 48, 49)}, "[0 0 3]"},
	})
}
