package view_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/view/ui"
)

// inMilliseconds is a game with uneven states, whose one shot is judged between two of them. The snapshot of one state is missing.
func inMilliseconds(limit, rewindTo int) []byte {
	text := fmt.Sprintf(`{"type":"session","version":1,"tick_rate":1000,"max_rewind_ticks":%d}`+"\n", limit)
	row := func(ms int) string { return fmt.Sprintf(`[{"id":7,"pos":[30,%g],"radius":1}]`, float64(ms-1300)/50) }
	for i, ms := 0, 1000; ms < 2400; i, ms = i+1, ms+[]int{20, 45, 35}[i%3] {
		t := float64(ms) / 1000
		text += fmt.Sprintf(`{"type":"tick","t":%g,"tick":%d,"entities":%s}`+"\n", t, ms, row(ms))
		if ms != 1565 {
			text += fmt.Sprintf(`{"type":"snapshot","t":%g,"client":1,"tick":%d,"entities":%s}`+"\n", t, ms, row(ms))
		}
		text += fmt.Sprintf(`{"type":"frame","t":%g,"client":1,"render_tick":%d,"entities":%s}`+"\n", t, ms-700, row(ms-700))
		if ms == 2000 {
			text += `{"type":"shot","t":2,"client":1,"shot":1,"origin":[0,0],"aim":[1,0],"render_tick":1300}` + "\n"
			text += fmt.Sprintf(`{"type":"verdict","t":2.01,"client":1,"shot":1,"tick":2010,"rewind_tick":%d,"verdict":"miss","rewound":%s}`+"\n", rewindTo, row(rewindTo))
		}
	}
	return []byte(text)
}

// tips returns the text of the screen with the pointer at many places.
func (u *user) tips() string {
	var all strings.Builder
	for _, x := range []float64{40, 120, 200, 280, 700, 1000} {
		for _, y := range []float64{42, 560, 585, 610, 635, 660, 685} {
			all.WriteString(u.send(ui.Event{Action: ui.Move, Pos: ui.Pt(x, y)}).text())
		}
	}
	return all.String()
}

func TestAGameWithoutTicksIsToldOfMilliseconds(t *testing.T) {
	u := look(t, inMilliseconds(600, 1410))
	u.Account() // reads the shot's evidence by itself, before a picture has read what is around it
	u.sees("timed in ms", "drawing 1300 ms", "server 2000 ms", "when judged, 2010 ms", "buffer 700 ms", "age 710 ms, 110 ms over the limit", "limit 600 ms", "no: tick")
	u.press("4").sees("history entry 1400", "history entry 1420", "no: history entry 1465")
	if tips := u.tips(); strings.Contains(tips, "tick") || !strings.Contains(tips, "time drawn") {
		t.Errorf("the tips speak of ticks: %s", tips)
	}
	u.press("z").sees("time drawn", "no: tick").press("?").sees("one server state", "no: tick").press("Escape")
	u.press("s").sees("It drew 1300 ms", "At 2010 ms it rewound to 1410 ms", "no: tick").press("s")
	u.press("Shift+Right").sees("server 2020 ms").press("Shift+Right").sees("server 2065 ms")
	u.press("g").write("t1550").press("Enter").sees("server 1520 ms")
}

func TestUnevenSnapshotsAreNotTakenForLosses(t *testing.T) {
	text := inMilliseconds(600, 1410)
	look(t, text).sees("snapshot lost")
	whole := strings.Replace(string(text), `{"type":"frame","t":1.565,`, `{"type":"snapshot","t":1.565,"client":1,"tick":1565,"entities":[]}`+"\n"+`{"type":"frame","t":1.565,`, 1)
	look(t, []byte(whole)).sees("no: snapshot lost")
}

func TestAGameWithoutRewindIsShownNoLimit(t *testing.T) {
	u := look(t, inMilliseconds(0, 2010)).sees("game does not rewind (no_rewind)", "no: rewind limit", "no: limit 0")
	u.press("z", "4").sees("time drawn fired judged", "no: history entry")
	u.hover("tested").sees("no: rewound to")
	u.press("s").sees("it tested the present")
}

// inputs has one for each tick, which arrives 25 ms before its step. The server's fields for the tenth are given.
func inputs(tenth string) []byte {
	text := session
	for n := 1; n <= 20; n++ {
		at := float64(n) / 10
		fields := fmt.Sprintf(`"controls":{"turn":%d},"received":%.3f`, n, at+0.025)
		if n == 10 {
			fields = tenth
		}
		text += fmt.Sprintf(`{"type":"move","t":%g,"client":1,"side":"client","input":%d,"pos":[0,0],"controls":{"turn":%[2]d}}
{"type":"move","t":%.3f,"client":1,"side":"server","input":%[2]d,"pos":[0,0],%[4]s}
`, at, n, at+0.05, fields)
	}
	return []byte(text)
}

func TestHowEarlyInputsArrive(t *testing.T) {
	at := func(tenth string) *user { return look(t, inputs(tenth)).press("g").write("1.06").press("Enter") }
	at(`"controls":{"turn":10},"received":1.02`).sees("input lead 30 ms", "no: late input")
	at(`"controls":{"turn":10},"received":1.08`).sees("-30 ms", "late input")
	at(`"controls":{"turn":9},"received":0.925`).sees("late input", "no: 125 ms")
	at(`"controls":{"turn":9}`).sees("late input")
	at(`"controls":{"turn":10.01},"received":1.02`).sees("no: late input")
	look(t, game("prediction-ramp")).sees("no: input lead")
}
