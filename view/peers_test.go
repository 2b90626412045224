package view_test

import (
	"bytes"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/peermatch"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

func lookAtPeers(t *testing.T, m peermatch.Match) *user {
	t.Helper()
	return look(t, must(m.Recording())).in("best")
}

func (u *user) atTick(tick int) *user {
	return u.press("g").write(fmt.Sprint("t", tick)).press("Enter")
}

// manyFields is a state of 5,000 fields, a long key and a deep nest. From tick 20 on, p2 differs in three of them.
func manyFields() func(peer string, tick int) string {
	var units strings.Builder
	for i := range 4999 {
		fmt.Fprintf(&units, `"u%d":%d,`, i, i)
	}
	return func(peer string, tick int) string {
		value := 1
		if peer == "p2" && tick >= 20 {
			value = 2
		}
		nest := strings.Repeat(`{"same":0,"in":`, 30) + fmt.Sprint(value) + strings.Repeat("}", 30)
		return fmt.Sprintf(`,"units":{%s"last":%d},"%s\u001b[2Jend":%[2]d,"nest":%[4]s`, &units, value, strings.Repeat("long", 200), nest)
	}
}

func TestADesyncShowsItsSidesItsFieldsAndItsSpread(t *testing.T) {
	u := lookAtPeers(t, peermatch.Match{PartsAt: 70})
	u.sees("Desync at tick 70", "Peer p1 result of tick 70 ≠ p1.hp: 100", "Peer p2 result of tick 70 ≠ p1.hp: 93", "no: No desync")
	u.sees("Field on p1 on p2 p1.hp 100 93", "70 1 p1.hp 71 2 p1.x", "p1 ≠ 1 {…} {…} hp ≠ 100 93 x ")
	u.press("Right").sees("Peer p1 tick 71, confirmed 67", "no: result of tick 70")
	u.press("m").sees("result of tick 70")
	u.click("Rollbacks").press("Home").click("Next desync").sees("Desync at tick 70")
	must(0, u.Show(view.Place{Client: "p1", Kind: "desync", Number: "70"}))
}

func TestOnlyConfirmedDifferencesAreMarkedAtThePlayhead(t *testing.T) {
	u := lookAtPeers(t, peermatch.Match{PartsAt: 70})
	// p1 turned at tick 30, which p2 has yet to learn.
	u.atTick(32).sees("State of tick 27, confirmed", "no: ≠").click("Guesses").sees("not compared", "x 40 34", "no: ≠")
	u.atTick(100).sees("hp 100 93", "no: ≠").click("Guesses").sees("State of tick 95, confirmed", "p1 ≠ 2", "hp ≠ 100 93")
	u.atTick(72).sees("State of tick 67, confirmed", "no: ≠")

	never := lookAtPeers(t, peermatch.Match{PartsAt: 70, Unconfirmed: true}).atTick(100)
	never.sees("No desync was found.", `No frame of peer p1 has "confirmed"`, "not compared", "hp 100 93", "no: ≠")
}

func TestAFieldThatOnlyOnePeerWritesIsNotMarked(t *testing.T) {
	own := func(peer string, _ int) string { return fmt.Sprintf(`,"debug_%s":1`, peer) }
	lookAtPeers(t, peermatch.Match{PartsAt: 70, More: own}).sees("hp ≠ 100 93", "no: ≠ debug", "no: debug_p1 ≠")
}

func TestARollbackShowsWhatWasDrawnBesideWhatBecameTrue(t *testing.T) {
	u := lookAtPeers(t, peermatch.Match{}).press("g").write("rollback 30").press("Enter")
	u.sees("Peer p2 went back to tick 30", "No fault: wrong guess", "What was drawn tick 33, as guessed", "What became true")
	u.sees("Tick Player Guessed Real 30 p1 -1 0", "Field Tick Drawn Became p1.x 33 32 40", "field differs drawn became p1 ≠ 1 {…} {…} x ≠ 32 40")
	u.sees("≠ p1's input at tick 30: -1 (guessed)", "≠ p1's input at tick 30: 0", "where the other side has it")
}

func TestStepsWithoutEntitiesStillTellTheStory(t *testing.T) {
	u := lookAtPeers(t, peermatch.Match{PartsAt: 70, BareSteps: true}).sees("≠ p1.hp: 93", "no: walker", "no: 50 px")
	u.press("g").write("rollback 30").press("Enter").sees("What was drawn the frame before", "What became true the frame after", "walker p1")
}

func TestASearchFindsWhatChangedOnOnePeersScreen(t *testing.T) {
	lookAtPeers(t, peermatch.Match{Peers: 3}).press("/").write("p1.x").sees("Rollbacks 8").write(" peer p2").sees("Rollbacks 4", "tick 30 p2")
	lookAtPeers(t, peermatch.Match{}).press("/").write("p1.x peer p1").sees("Rollbacks 0")
}

func TestTheWheelZoomsAboutThePointerInAnyPane(t *testing.T) {
	u := lookAtPeers(t, peermatch.Match{}).atTick(10)
	discs := u.discs()
	last := discs[len(discs)-1]
	after := u.send(ui.Event{Action: ui.Scroll, Pos: last.Points[0], Notches: -1}).discs()
	if zoomed := after[len(after)-1]; zoomed.Radius <= last.Radius || zoomed.Points[0].Sub(last.Points[0]).Len() > 0.5 {
		t.Errorf("%v became %v", last, zoomed)
	}
}

func TestAHealthyMatchSaysWhatWasChecked(t *testing.T) {
	lookAtPeers(t, peermatch.Match{}).sees("No desync was found. The results of 2 peers could be compared at 14", "Desyncs 0", "depth 0–4")
	lookAtPeers(t, peermatch.Match{Only: "p2"}).atTick(50).sees("Only peer p2 is recorded", "Peer p2 tick 50", "no: Peer p1")
}

func TestAClickOnABarSelectsThatPeersRollback(t *testing.T) {
	u := lookAtPeers(t, peermatch.Match{}).press("End")
	for _, op := range u.picture() {
		if op.Text == "4" && op.Points[0].Y > u.find("overview").Y && op.Points[0].X < 700 { // the depth, beside a bar of the last lane
			u.clickAt(op.Points[0].Add(ui.Pt(-4, -3))).sees("What was drawn")
		}
	}
	u.sees("Peer p2 went back")
}

func TestARollbackGameHasNoTalkOfAServerAndNoOverlap(t *testing.T) {
	foreign := regexp.MustCompile(`(?i)server|shot|rewind|client|verdict|dispute|avoidable|game's event`)
	for _, m := range []peermatch.Match{{PartsAt: 70}, {Peers: 8, PartsAt: 70}, {Only: "p1"}, {Peers: 4, PartsAt: 70, Solid: true}} {
		u := lookAtPeers(t, m)
		for _, u.size = range []ui.Point{{X: 1280, Y: 720}, {X: 960, Y: 540}, {X: 400, Y: 800}} {
			for _, keys := range []string{"Home d", "Right", "e", "Escape", "Tab Down", "?", "Escape p", "Tab", "Tab", "Tab"} {
				u.press(strings.Fields(keys)...)
				if word, problem := foreign.FindString(u.text()), overlap(u.picture()); word+problem != "" {
					t.Fatalf("%+v in %v after %s: %s %s\n%s", m, u.size, keys, word, problem, u.text())
				}
			}
		}
	}
}

func TestEightPeersAreSideBySideAndTheOddOneStandsOut(t *testing.T) {
	u := lookAtPeers(t, peermatch.Match{Peers: 8, PartsAt: 70}).sees("Field on p1 and 6 more on p8 p1.hp 100 93", "≠ p1.hp: 93", "no: ≠ p1.hp: 100")
	for i := range 8 {
		u.sees(fmt.Sprint("Peer p", i+1))
	}
}

func TestAHugeStateOpensOnItsDifferences(t *testing.T) {
	u := lookAtPeers(t, peermatch.Match{Ticks: 30, More: manyFields()})
	u.size.Y = 1000
	u.sees("units ≠ 1 {…} {…} last ≠ 1 2 u0 0 0", `long\x1b[2Jend`, "no: \x1b")
	rows := func() string {
		var all []string
		for _, row := range u.Describe(ui.Point{}, ui.Point{}, false).State.Table.Rows {
			all = append(all, row.Cells[0].Text+row.Cells[1].Text)
		}
		return strings.Join(all, ",")
	}
	units := u.find("units")
	u.clickAt(units).sees("no: u0 0 0").clickAt(units).press("S").sees("no: u0 0 0").press("S")
	if all := rows(); !strings.Contains(all, "u1,4997 more,") || !strings.Contains(all, "in≠ 1,in≠,same") || len(all) > 2000 {
		t.Errorf("the rows are %s", all)
	}
	u.send(ui.Event{Action: ui.Command, Key: "more-fields", Value: "units"})
	if all := rows(); !strings.Contains(all, "u41,4957 more,") {
		t.Errorf("the rows are then %s", all)
	}
}

func TestStatesAreNotKeptInMemory(t *testing.T) {
	padding := `,"pad":"` + strings.Repeat("x", 4000) + `"`
	held := func(ticks int) int64 {
		file := must(peermatch.Match{Ticks: ticks, More: func(string, int) string { return padding }}.Recording())
		open := func() *record.Reader { return must(record.NewReader(bytes.NewReader(file), "file")) }
		u := view.New("file", open(), view.Progress{})
		for event := range open().Events() { // from another reader, whose own store of decoded events is then let go
			u.Add(event)
		}
		u.Update(view.Progress{End: peermatch.TimeOf(ticks), Done: true})
		u.Draw(ui.Pt(1280, 720))
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		if len(u.Incidents(explain.RollbackKind)) < ticks/20 {
			t.Error("there are too few rollbacks")
		}
		return int64(stats.HeapAlloc)
	}
	if short, long := held(1000), held(3000); long-short > 4e6 { // the further states have 16 MB
		t.Errorf("it grew from %d to %d bytes", short, long)
	}
}
