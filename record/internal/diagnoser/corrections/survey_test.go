package corrections

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

func TestWhatASurveyCountsOfACorrection(t *testing.T) {
	type counts struct{ lone, badReplays, inCompany, snapshotJumps, earlyPushes, otherPushes int }
	for name, c := range map[string]struct {
		facts facts
		want  counts
	}{
		"nothing happened":              {nil, counts{lone: 1}},
		"there are no moves":            {facts{withoutMoves, replayEnds(50)}, counts{}},
		"a lost input accounts for it":  {facts{reaching(InputLost, 60), replayEnds(50)}, counts{}},
		"one is too small for it":       {facts{reaching(InputLost, 40)}, counts{lone: 1}},
		"a wrong replay":                {facts{replayEnds(50)}, counts{lone: 1, badReplays: 1}},
		"a right one":                   {facts{replayEnds(9)}, counts{lone: 1}},
		"a wrong one near someone":      {facts{replayEnds(50), someone(near)}, counts{badReplays: 1, inCompany: 1}},
		"a wrong one while touching":    {facts{replayEnds(50), someone(touching)}, counts{}},
		"a wrong one after a parting":   {facts{replayEnds(50), partsCleanly}, counts{lone: 1}},
		"one recorded going wrong":      {facts{skipsAnInput, someone(touching)}, counts{badReplays: 1}},
		"a snapshot as wrong":           {facts{reaching(Snapshot, 100)}, counts{lone: 1, snapshotJumps: 1}},
		"a snapshot far less wrong":     {facts{reaching(Snapshot, 40)}, counts{lone: 1}},
		"a snapshot far more wrong":     {facts{reaching(Snapshot, 210)}, counts{lone: 1}},
		"a push":                        {facts{reaching(Pushed, 100)}, counts{otherPushes: 1}},
		"an early push":                 {facts{earlyPush}, counts{earlyPushes: 1}},
		"an early push after a parting": {facts{earlyPush, partsCleanly}, counts{}},
		"the same push again":           {facts{echoedPush}, counts{}},
	} {
		e := new(evidence)
		e.To = geom.Vec{X: 100}
		for _, f := range c.facts {
			f(e, nil)
		}
		var s survey
		s.addCorrection(e)
		if got := (counts{s.lone, s.badReplays, s.badReplaysInCompany, s.snapshotJumps, s.earlyPushes, s.otherPushes}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestWhatRecursInASurvey(t *testing.T) {
	type shown = record.Survey
	agreed, wrong := standing{agreedOnce: true}, snapshotCheck{ownWrong: 3, compared: 150}
	for name, c := range map[string]struct {
		survey survey
		want   shown
	}{
		"nothing":                           {survey{}, shown{}},
		"wrong snapshots that make jumps":   {survey{snapshots: wrong, snapshotJumps: 3}, shown{WrongSnapshots: true}},
		"that make too few":                 {survey{snapshots: wrong, snapshotJumps: 2}, shown{}},
		"under one in 50":                   {survey{snapshots: snapshotCheck{ownWrong: 3, compared: 151}, snapshotJumps: 3}, shown{}},
		"only two wrong snapshots":          {survey{snapshots: snapshotCheck{ownWrong: 2, compared: 2}, snapshotJumps: 3}, shown{}},
		"half of the pushes are early":      {survey{earlyPushes: 2, otherPushes: 2}, shown{EarlyPushes: true}},
		"fewer are":                         {survey{earlyPushes: 2, otherPushes: 3}, shown{}},
		"someone is mostly near":            {survey{looks: 10, crowdedLooks: 6}, shown{Crowded: true}},
		"half of the time":                  {survey{looks: 10, crowdedLooks: 5}, shown{}},
		"in too short a recording":          {survey{looks: 2, crowdedLooks: 2}, shown{}},
		"bad replays":                       {survey{standing: agreed, badReplays: 3, corrections: 30}, shown{BadReplays: true}},
		"under one in ten":                  {survey{standing: agreed, badReplays: 3, corrections: 31}, shown{}},
		"only two":                          {survey{standing: agreed, badReplays: 2, corrections: 2}, shown{}},
		"of sides that never agreed":        {survey{badReplays: 3}, shown{}},
		"one of them in company":            {survey{standing: agreed, badReplays: 3, badReplaysInCompany: 1}, shown{}},
		"where there is always company":     {survey{standing: agreed, badReplays: 3, badReplaysInCompany: 1, looks: 3, crowdedLooks: 3}, shown{BadReplays: true, Crowded: true}},
		"partings":                          {survey{partings: 3}, shown{LonePartings: true}},
		"partings after wrong snapshots":    {survey{partings: 3, snapshots: wrong, snapshotJumps: 3}, shown{WrongSnapshots: true}},
		"partings after bad replays":        {survey{partings: 3, standing: agreed, badReplays: 3}, shown{BadReplays: true}},
		"partings that follow no snapshots": {survey{purePartings: 3, standing: agreed, badReplays: 3}, shown{BadReplays: true, LonePartings: true}},
	} {
		if got := c.survey.results(record.ID{}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestLoneJumpsAreUsualOnlyIfTheyRecur(t *testing.T) {
	for _, c := range []struct {
		lone, corrections int
		want              float64
	}{{3, 30, 12}, {3, 31, 0}, {2, 2, 0}} {
		s := survey{lone: c.lone, corrections: c.corrections}
		s.loneJumps.Add(12.3)
		if got := s.results(record.ID{}).LoneJump; got != c.want {
			t.Errorf("%d of %d: the usual jump is %v, want %v", c.lone, c.corrections, got, c.want)
		}
	}
}

func TestWhatASurveySaysOfAKey(t *testing.T) {
	state, late, own := key{inState, "x"}, key{inLateControls, "x"}, key{inControls, "x"}
	for name, c := range map[string]struct {
		keys []*keyRecord // the steps part just where the first differs
		want record.Extra
	}{
		"a state that differs first":         {[]*keyRecord{{state, 8, 2, 8}}, `{"x":1000}`},
		"one that differs once they part":    {[]*keyRecord{{state, 9, 2, 9}}, `{"x":0}`},
		"one that has seldom begun to":       {[]*keyRecord{{state, 2, 0, 9}}, `{"x":1000}`},
		"a late control":                     {[]*keyRecord{{late, 9, 0, 80}}, `{"x":1000}`},
		"that the server also alters":        {[]*keyRecord{{late, 9, 0, 80}, {own, 3, 0, 8}}, `{"x":-2}`},
		"far more seldom than it is late":    {[]*keyRecord{{late, 9, 0, 81}, {own, 3, 0, 8}}, `{"x":1000}`},
		"in too few inputs":                  {[]*keyRecord{{late, 9, 0, 9}, {own, 3, 0, 7}}, `{"x":1000}`},
		"in too few stretches":               {[]*keyRecord{{late, 9, 0, 9}, {own, 2, 0, 8}}, `{"x":1000}`},
		"the server alters some other value": {[]*keyRecord{{late, 9, 0, 9}, {key{inControls, "y"}, 3, 0, 8}}, `{"x":1000}`},
	} {
		s := survey{keys: c.keys, experiment: experimentOf(c.keys[0].key, batch{20, 0, 0}, batch{10, 1, 5})}
		if r := s.results(record.ID{}); r.State+r.Late != c.want {
			t.Errorf("%s: got %+v, want %s", name, r, c.want)
		}
	}
}

func TestWhichStepsCountAsALoneParting(t *testing.T) {
	other := setControls(`{"jump":1}`)
	company := func(k *track) {
		k.others = func(tick int) []record.Entity {
			return []record.Entity{{ID: record.Int(2), Pos: geom.Vec{X: float64(10 * tick), Z: 200}, Radius: 1}}
		}
	}
	parted := strays(50, 70, 1)
	counts := func(r *run) any { return []int{r.players[me].survey.partings, r.players[me].survey.purePartings} }
	checkRuns(t, counts, map[string]trackCase{
		"the steps agree":           {nil, "[0 0]"},
		"they part":                 {plants{parted}, "[1 1]"},
		"the velocities do":         {plants{veers(50, 1)}, "[1 1]"},
		"after a snapshot":          {plants{parted, receives(47, 0)}, "[1 0]"},
		"at a push":                 {plants{parted, outside("blast", 50, 50)}, "[0 0]"},
		"on a lift":                 {plants{parted, outside("lift", 1, 70)}, "[1 1]"},
		"at a respawn":              {plants{parted, onServer(50, 70, func(m *record.Move) { m.Life.Value++ })}, "[0 0]"},
		"with other controls":       {plants{parted, onServer(50, 50, other)}, "[0 0]"},
		"just after other controls": {plants{parted, onServer(49, 49, other)}, "[0 0]"},
		"after a lost input":        {plants{parted, loses(49)}, "[0 0]"},
		"after a repeated one":      {plants{parted, takesAgain(49)}, "[0 0]"},
		"in company":                {plants{parted, company}, "[0 0]"},
		"of a player with no shape": {plants{parted, shapeless}, "[1 1]"},
		"by too little of its step": {plants{strays(50, 50, 0.04), shapeless}, "[0 0]"},
	})
}

func TestWhichInputsTheExperimentTakes(t *testing.T) {
	counts := func(r *run) any {
		x := &r.players[me].survey.experiment
		return []int{x.plain.seen, x.differing.seen}
	}
	// Of the 64 inputs, the first has no step, and the second none before it.
	checkRuns(t, counts, map[string]trackCase{
		"all are alike":    {nil, "[62 0]"},
		"a key differs":    {plants{onServer(50, 52, setControls(`{"jump":1}`))}, "[59 3]"},
		"one is pushed":    {plants{outside("blast", 50, 50)}, "[61 0]"},
		"the player stops": {plants{onBothFrom(55, func(m *record.Move) { m.Pos.X = 540 })}, "[52 0]"},
	})
}

func TestWhatASurveyKeepsOfEachKey(t *testing.T) {
	state := func(value record.Extra) func(*record.Move) {
		return func(m *record.Move) { m.State = `{"x":` + value + `}` }
	}
	keys := func(r *run) any {
		var all []keyRecord
		for _, k := range r.players[me].survey.keys {
			all = append(all, *k)
		}
		return all
	}
	one, pressed := onBothFrom(1, state("1")), setControls(`{"jump":1}`)
	checkRuns(t, keys, map[string]trackCase{
		"it differs twice":     {plants{one, onServer(20, 22, state("2")), onServer(40, 41, state("2"))}, []keyRecord{{key{inState, "x"}, 2, 2, 5}}},
		"once after a parting": {plants{one, strays(30, 30, 1), onServer(40, 41, state("2"))}, []keyRecord{{key{inState, "x"}, 1, 0, 2}}},
		"by rounding":          {plants{one, onServer(20, 22, state("1.001"))}, []keyRecord{{key{inState, "x"}, 1, 1, 0}}},
		"with a late control": {plants{one, onServer(20, 20, state("2")), onClient(20, 70, pressed), onServer(21, 70, pressed)},
			[]keyRecord{{key{inLateControls, "jump"}, 1, 1, 1}, {key{inState, "x"}, 1, 0, 1}}},
	})
}
