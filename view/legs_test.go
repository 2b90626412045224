package view_test

import (
	"image/color"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/view/ui"
)

// bounce is a beam that turns two corners. It hits with its second leg, and only the server has the third.
const bounce = session + `{"type":"tick","t":1,"tick":60,"entities":[{"id":7,"pos":[40,10,0],"radius":1}]}
{"type":"frame","t":1,"client":1,"render_tick":60,"entities":[{"id":7,"pos":[40,10,0],"radius":1}]}
{"type":"shot","t":1,"client":1,"shot":1,"leg":0,"origin":[0,0,0],"aim":[1,0,0],"range":40,"render_tick":60}
{"type":"verdict","t":1,"client":1,"shot":1,"leg":0,"range":40,"tick":60,"rewind_tick":60,"verdict":"miss","rewound":[{"id":7,"pos":[40,10,0],"radius":1}]}
{"type":"tick","t":1.1,"tick":66,"entities":[{"id":7,"pos":[40,10,0],"radius":1}]}
{"type":"frame","t":1.1,"client":1,"render_tick":66,"entities":[{"id":7,"pos":[40,10,0],"radius":1}]}
{"type":"shot","t":1.1,"client":1,"shot":1,"leg":1,"origin":[40,0,0],"aim":[40,1,0],"range":20,"render_tick":66}
{"type":"verdict","t":1.1,"client":1,"shot":1,"leg":1,"range":20,"tick":66,"rewind_tick":66,"verdict":"hit","target":7,"rewound":[{"id":7,"pos":[40,10,0],"radius":1}]}
{"type":"verdict","t":1.2,"client":1,"shot":1,"leg":2,"origin":[40,20,0],"aim":[0,20,0],"range":20,"tick":72,"verdict":"miss"}
`

var yellow = color.NRGBA{0xff, 0xd4, 0x3b, 0xff}

// longLines returns the widths of the lines of a colour that are longer than any mark.
func (u *user) longLines(c color.NRGBA) (widths []float64) {
	for _, op := range u.picture() {
		if op.Kind == ui.Line && op.Color == c && op.Points[0].Sub(op.Points[len(op.Points)-1]).Len() > 60 && op.Width != 1.5 {
			widths = append(widths, op.Width)
		}
	}
	return widths
}

func TestTheLegsOfABeam(t *testing.T) {
	for name, text := range map[string]string{"2D": bounce, "3D": strings.ReplaceAll(bounce, ",0]", ",2]")} {
		u := look(t, []byte(text)).in("best").press("f")
		u.sees("shot 1, leg 0", "leg 1 decided it", "leg 2, only on the server", "deciding leg on screen", "drawing tick 66.0")
		if widths := u.longLines(yellow); len(widths) != 2 || widths[1] <= widths[0] {
			t.Errorf("%s: the legs on screen have the widths %v", name, widths)
		}
		if problem := overlap(u.picture()); problem != "" {
			t.Error(name, problem)
		}
		u.press("s").sees("deciding leg set out at 0:01.100", "It drew tick 66.0, where the shot is a hit")
	}
}

func TestAShotThatOnlyTheServerHasIsNotDrawnAsTheClients(t *testing.T) {
	held := standingShot(2, `"weapon":"rifle"`, hitsIt+`,"origin":[0,0],"aim":[1,0]`)
	held = strings.Replace(held, `"type":"shot"`, `"type":"trigger_held"`, 1)
	u := look(t, []byte(session+standingShot(1, `"weapon":"rifle"`, hitsIt)+held+standingShot(3, `"weapon":"rifle"`, hitsIt))).at("2")
	u.sees("only on the server (unpredicted)", "shot 2, only on the server")
	for _, op := range u.picture() {
		if op.Kind == ui.Line && op.Color == yellow {
			t.Fatal("a ray has the client's colour")
		}
	}
	u.press("s").sees("It drew tick 120.0, and did not predict", "no: is not in the recording")
}

func TestAProjectileOfAnotherWeaponStillShowsItsShooter(t *testing.T) {
	const text = session + `{"type":"frame","t":1,"client":1,"render_tick":60,"entities":[{"id":1,"pos":[0,0],"radius":1},{"id":7,"pos":[900,0],"radius":1}]}
{"type":"shot","t":1,"client":1,"shot":1,"shooter":1,"origin":[0,0],"aim":[1,0],"render_tick":60,"projectile":true,"weapon":"gun"}
{"type":"verdict","t":1.1,"client":1,"shot":1,"pellet":1,"tick":66,"verdict":"miss","weapon":"shotgun"}
`
	u := look(t, []byte(text))
	u.Select(u.Shots()[0])
	u.press("s").sees("ray/weapon", "How the shot ended on screen is not known", "It fired another weapon")
	if len(u.discs()) == 0 {
		t.Error("the shooter is too small to see")
	}
}

func TestAProjectileIsNotSaidToHaveTestedThePresent(t *testing.T) {
	look(t, gallery("rocket")).at("8").press("s").sees("the one that the projectile met or passed", "no: tested the present")
}
