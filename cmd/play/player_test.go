package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/view"
)

func TestAGameGoesOnWhileItsWindowGetsNoFrames(t *testing.T) {
	game, err := sim.New(sim.Defaults(sim.Range))
	if err != nil {
		t.Fatal(err)
	}
	start := time.Now()
	p := &player{
		game: game, step: func(in sim.Input) { game.Step(in) }, screen: view.NewLive(game.Session()),
		duration: time.Second, frames: warmUpFrames + 1, lastFrame: start, lastStep: start,
	}
	if p.stepUnseen(start.Add(hiddenAfter/2)) || game.Status().Now != 0 {
		t.Errorf("between two frames it went on to %v", game.Status().Now)
	}
	steps := 0
	for now := start.Add(hiddenAfter); !p.stepUnseen(now) && steps < 1000; now = now.Add(frameTime) {
		steps++
	}
	if steps < 50 || steps > 60 {
		t.Errorf("a second took %d steps", steps)
	}
}
