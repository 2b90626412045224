package record

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record/geom"
)

// reread returns an event after it has been through a recording and then a trace.
func reread(t *testing.T, e Event) Custom {
	t.Helper()
	stored := readAll(t, open(t, encode(t, []Event{e})))
	parsed, err := ParseJSON(AppendJSON(nil, stored[0]))
	if err != nil {
		t.Fatal(err)
	}
	return parsed.(Custom)
}

func wantRead[E any](t *testing.T, read func(Custom) (E, bool), e Custom, want E) {
	t.Helper()
	got, ok := read(reread(t, e))
	if diff := cmp.Diff(want, got); !ok || diff != "" {
		t.Errorf("%s: %v\n%s", e.Extra, ok, diff)
	}
}

var tiedMove = Move{
	T: 2 * time.Second, Client: Int(1), Side: "server", Input: 9, Pos: geom.Vec{X: 1},
	Tied: ListOf(Int(7), Text("crate")), Received: Some(1500 * time.Millisecond),
}

func TestMovesImpactsAndSurveysAreWrittenAndRead(t *testing.T) {
	wantRead(t, Custom.Move, tiedMove.Event(), tiedMove)
	impact := Impact{Client: Int(1), Shot: Int(2), Outcome: Hit, Path: []Waypoint{{Tick: 1}}, Effect: `{"damage":30}`}
	wantRead(t, Custom.Impact, impact.Event(), impact)
	survey := Survey{
		Client: Int(1), Controls: `{"yaw":3}`, Late: `{"jump":2}`, State: `{"grip":-1}`, LoneJump: 0.5,
		LonePartings: true, BadReplays: true, WrongSnapshots: true, EarlyPushes: true, Crowded: true,
	}
	wantRead(t, Custom.Survey, survey.Event(), survey)
}

func TestOnlyAnyMoveReadsAReplayedMove(t *testing.T) {
	replayed := Move{Client: Int(1), Side: "replay", Input: 9}
	wantRead(t, Custom.AnyMove, replayed.Event(), replayed)
	if _, ok := replayed.Event().Move(); ok {
		t.Error("Move has read it, so a released program would take it for a first prediction")
	}
	if _, ok := (Move{Client: Int(1), Side: "bot"}).Event().AnyMove(); ok {
		t.Error("AnyMove has read a move of no known side")
	}
}

func TestAMoveOrImpactKeepsAFieldOfAnotherForm(t *testing.T) {
	for _, own := range []string{`"tied":true,"received":"early"`, `"tied":[[1,2]],"received":[1]`} {
		e := Custom{Name: "move", Client: Int(1), Extra: Extra(`{"side":"client","input":9,"pos":[0,0],` + own + `}`)}
		wantRead(t, Custom.Move, e, Move{Client: Int(1), Side: "client", Input: 9})
		if mapped := shifting.Apply(e).(Custom); mapped.Extra != e.Extra {
			t.Errorf("a mapping made %s of %s", mapped.Extra, e.Extra)
		}
	}
	e := Custom{Name: "impact", Client: Int(1), Extra: `{"shot":2,"verdict":"hit","effect":"sparks"}`}
	wantRead(t, Custom.Impact, e, Impact{Client: Int(1), Shot: Int(2), Outcome: Hit})
	if _, ok := (Custom{Name: "survey", Client: Int(1), Extra: `{"stars":5}`}).Survey(); ok {
		t.Error("a game's own survey was read")
	}
}

var shifting = Mapping{
	Time: func(t time.Duration) time.Duration { return t + time.Minute },
	ID:   func(field string, id ID) ID { return Text(field + id.String()) },
}

func TestMappingReachesTiedAndReceived(t *testing.T) {
	want := tiedMove
	want.T, want.Received = 62*time.Second, Some(61500*time.Millisecond)
	wantRead(t, Custom.Move, Mapping{Time: shifting.Time}.Apply(tiedMove.Event()).(Custom), want)
	want.Client, want.Tied = Text("client1"), ListOf(Text("tied7"), Text("tiedcrate"))
	wantRead(t, Custom.Move, shifting.Apply(tiedMove.Event()).(Custom), want)
}
