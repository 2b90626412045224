package view_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

// round is some seconds in which t counts from 0, with one shot at 2 s. Its ticks count from 1000 times its number,
// and that number is the radius of its target.
func round(number, seconds, shot int) (lines []string) {
	row := fmt.Sprintf(`[{"id":7,"pos":[30,0],"radius":%d}]`, number)
	for i := range 10*seconds + 1 {
		t, tick := float64(i)/10, 1000*number+i
		lines = append(lines,
			fmt.Sprintf(`{"type":"tick","t":%g,"tick":%d,"entities":%s}`, t, tick, row),
			fmt.Sprintf(`{"type":"frame","t":%g,"client":1,"render_tick":%d,"entities":%s}`, t, tick-1, row))
		if i == 20 {
			lines = append(lines,
				fmt.Sprintf(`{"type":"shot","t":2,"client":1,"shot":%d,"origin":[0,0],"aim":[1,0],"render_tick":%d}`, shot, tick-1),
				fmt.Sprintf(`{"type":"verdict","t":2,"client":1,"shot":%d,"tick":%d,"rewind_tick":%d,"verdict":"miss","rewound":%s}`, shot, tick, tick-1, row))
		}
	}
	return lines
}

func inRounds(rounds ...[]string) []byte {
	return []byte(`{"type":"session","version":1,"tick_rate":10}` + "\n" + strings.Join(slices.Concat(rounds...), "\n"))
}

func TestEachRoundShowsItsOwnMoments(t *testing.T) {
	u := look(t, inRounds(round(1, 5, 1), round(2, 3, 2), round(3, 8, 3)))
	u.at("2").sees("Round 2 of 3", "Shot 2", "0:02.000", "frame 21", "drawing tick 2019.0", "server tick 2020", "Shots 1")
	u.press("Right").sees("server tick 2021").press("End").sees("0:03.000", "server tick 2030")
	u.press("R").sees("Round 3 of 3", "server tick 3000").press("Down").sees("Shot 3", "server tick 3020")
	u.press("R", "End").sees("Round 1 of 3", "0:05.000", "server tick 1050", "drawing tick 1049.0")
	u.press("d").sees("Shot 2").press("d").sees("Shot 3").press("D", "D").sees("Shot 1", "server tick 1020")

	must(0, u.Show(view.Place{At: record.Some(7 * time.Second)}))
	u.sees("server tick 3070")
	for _, p := range []view.Place{{Round: 4}, {Round: 2, At: record.Some(7 * time.Second)}} {
		if u.Show(p) == nil {
			t.Errorf("it shows %+v", p)
		}
	}
}

func TestALaterRoundHasThePosesOfThatRoundAlone(t *testing.T) {
	radii := func(u *user) (all []float64) {
		for _, op := range u.at("2").press("f").picture() {
			if op.Kind == ui.Circle && op.Radius > 8 {
				all = append(all, op.Radius)
			}
		}
		return all
	}
	afterSmall := radii(look(t, inRounds(round(1, 3, 1), round(2, 12, 2))))
	afterLarge := radii(look(t, inRounds(round(3, 3, 1), round(2, 12, 2))))
	if len(afterSmall) == 0 || !slices.Equal(afterSmall, afterLarge) {
		t.Errorf("the round before changes the circles from %v to %v", afterSmall, afterLarge)
	}
}

func TestAPlaceNamesItsRound(t *testing.T) {
	file := inRounds(round(1, 9, 1), round(2, 9, 1))
	for _, number := range []int{1, 2} {
		first, second := look(t, file), look(t, file)
		must(0, first.Show(view.Place{Round: number}))
		must(0, second.Show(first.at("1").Place()))
		second.sees(fmt.Sprintf("Round %d of 2", number), "Shot 1", fmt.Sprintf("server tick %d020", number))
	}
}

func TestSidesThatStartAgainOneAfterTheOtherMakeOneRound(t *testing.T) {
	first, second := round(1, 5, 1), round(2, 3, 2)
	first[len(first)-1], second[0] = second[0], first[len(first)-1]
	u := look(t, inRounds(first, second)).at("1").press("End").sees("Round 1 of 2", "drawing tick 1049.0")
	u.press("R", "End").sees("0:03.000", "drawing tick 2029.0")
}

func TestFollowingGoesOnIntoTheNextRound(t *testing.T) {
	u := look(t, inRounds(round(1, 5, 1)))
	for _, line := range round(2, 3, 2) {
		u.Add(must(record.ParseJSON([]byte(line))))
		u.Update(view.Progress{End: 5 * time.Second, Done: true, Following: true})
		u.Draw(u.size)
	}
	u.sees("Round 2 of 2", "server tick 2030", "Shot 2")
}
