package view_test

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

func game(name string) []byte {
	return must(os.ReadFile("../record/testdata/games/" + name + ".jsonl.gz"))
}

func TestPartsPelletsAndTheLevel(t *testing.T) {
	u := look(t, game("hitscan-animation-not-rewound")).at("1").press("f")
	u.sees("Shot 1: hit", "as drawn: hit in the torso", "as tested: hit in the arm", "torso arm", "the arm as tested")
	u.sees("grey: the level, cut away above 1.9 m")
	u.press("g").write("#2").press("Enter").sees("Weapon shotgun", " of 6 pellets on screen, ")
	u.press("g").write("#2.4").press("Enter").sees("Shot 2.4:", "shot 2.4")
	u.press("e").sees("left_leg")
}

func TestARayEndsAtTheWall(t *testing.T) {
	const trace = `{"type":"session","version":1,"tick_rate":60,"bounds":[[0,0],[100,100]]}
{"type":"mesh","t":0,"vertices":[50,40,-1,50,60,-1,50,50,1],"triangles":[0,1,2]}
{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[{"id":1,"pos":[90,50],"radius":5},{"id":2,"pos":[10,50],"radius":5}]}
{"type":"shot","t":0,"client":1,"shot":1,"shooter":2,"origin":[10,50],"aim":[90,50],"render_tick":1}
`
	u := look(t, []byte(trace)).sees("a wall ends it (derived)", "grey: the level")
	discs := u.discs()
	target, shooter := discs[0].Points[0], discs[1].Points[0]
	middle := target.Add(shooter).Mul(0.5)
	var ray, wall bool
	for _, op := range u.picture() {
		if op.Kind == ui.Line && len(op.Points) == 2 {
			from, to := op.Points[0], op.Points[1]
			ray = ray || from.Sub(shooter).Len() < 1 && to.Sub(middle).Len() < 1
			wall = wall || from.Add(to).Mul(0.5).Sub(middle).Len() < 1 && from.Sub(to).Len() > 20
		}
	}
	if !ray || !wall {
		t.Errorf("the ray ends midway: %v; the wall is there: %v", ray, wall)
	}
}

func TestTicksThatStartAgain(t *testing.T) {
	u := look(t, game("hitscan-rounds-restart"))
	for range u.Shots() {
		u.press("Down").sees("as tested", "no: tick -", "no: ms earlier", "delay 50 ms")
	}
}

func TestFlightsAndBlasts(t *testing.T) {
	u := look(t, game("projectile-other-gravity")).at("4").press("p", "f")
	u.sees("flights differ (flight)", "on screen it bursts here, reaching 1.4 m", "on the server it bursts here", "the flights part", "path tested")
	var paths [][]ui.Point
	for _, op := range u.picture() {
		if op.Kind == ui.Line && op.Color.A == 0xff && len(op.Points) == len(u.Shots()[3].Flights.Seen) {
			paths = append(paths, op.Points)
		}
	}
	if len(paths) != 2 {
		t.Fatalf("%d paths are drawn", len(paths))
	}
	server, screen, end := paths[0], paths[1], len(paths[0])-1
	if server[0] != screen[0] || server[end].Y < screen[end].Y+10 {
		t.Errorf("the heavier grenade ends at %v, and the other at %v", server[end], screen[end])
	}
	if problem := overlap(u.picture()); problem != "" {
		t.Error(problem)
	}
	longest := func() (points int) {
		for _, op := range u.picture() {
			if op.Kind == ui.Line && op.Color == (color.NRGBA{0xff, 0xd4, 0x3b, 0xff}) && op.Width > 1 {
				points = max(points, len(op.Points))
			}
		}
		return points
	}
	if u.press(slices.Repeat([]string{"Left"}, 10)...); longest() < end-11 || longest() > end-8 {
		t.Errorf("ten frames before its end, it has flown through %d of %d points", longest(), end+1)
	}
	u.press("s").sees("At the impact it drew tick")
}

func TestCorrectionsAreListedDrawnAndReported(t *testing.T) {
	u := look(t, game("prediction-ramp")).press("f")
	u.sees("Corrections 83", "corrections", "Correction at input 174", "traction: 1 against 0.6", "server's path", "client's path", "pulled to here, by 5.4 cm")
	u.press("Down").sees("Correction at input 176").click("input 174").sees("Correction at input 174")
	if problem := overlap(u.picture()); problem != "" {
		t.Error(problem)
	}
	u.sees("client's path, up to input 182").press("Left", "Left").sees("client's path, up to input 180")
	effects := u.Handle(ui.Event{Action: ui.Type, Key: "b"})
	if ask, _ := effects[0].(view.WriteReport); ask.Shot != nil || ask.Correction.Input != 174 {
		t.Errorf("%+v", effects)
	}
}

func TestMovesAreDrawnHoweverTheirTypeIsSpelled(t *testing.T) {
	text := must(io.ReadAll(must(record.OpenText(bytes.NewReader(game("prediction-ramp"))))))
	capitals := bytes.ReplaceAll(text, []byte(`"move"`), []byte(`"Move"`))
	if bytes.Equal(text, capitals) {
		t.Fatal("the trace has no moves")
	}
	look(t, capitals).press("f").sees("Correction at input 174", "server's path", "client's path, up to input")
}

func TestItOpensOnTheFirstFindingAndDisputesCrossClients(t *testing.T) {
	text := session + `{"type":"verdict","t":0,"client":0,"shot":1,"tick":0,"verdict":"miss","bot":true}` + "\n"
	for n, client := range []int{1, 2, 2, 2, 1} {
		text += fmt.Sprintf(`{"type":"frame","t":%d,"client":%d,"render_tick":1,"entities":[{"id":7,"pos":[5,0],"radius":1}]}
{"type":"shot","t":%[1]d,"client":%[2]d,"shot":%[1]d,"origin":[0,0],"aim":[1,0],"render_tick":1}
{"type":"verdict","t":%[1]d,"client":%[2]d,"shot":%[1]d,"tick":1,"verdict":"refused","reason":"ammo"}
`, n+1, client)
	}
	u := look(t, []byte(text)).sees("client 2", "Shot 3:")
	u.press("d", "d").sees("client 1", "Shot 5:").press("d").sees("No later dispute")
	u.press("D", "D", "D", "D").sees("client 1", "Shot 1:")
	u.press("c").sees("client 2").press("c").sees("client 0", "The server fired this client's shots", "no: Server only")
}
