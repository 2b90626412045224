package sim_test

import (
	"fmt"
	"log"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim"
)

// A game has no clock: each Step says how much time has passed, and what the player did.
func ExampleGame() {
	game, err := sim.New(sim.Defaults(sim.Range))
	if err != nil {
		log.Fatal(err)
	}
	game.Record(func(event record.Event) {
		if verdict, ok := event.(record.Verdict); ok {
			fmt.Println("shot", verdict.Shot, verdict.Outcome)
		}
	})
	for frame := range 200 {
		game.Step(sim.Input{DT: 10 * time.Millisecond, FireSeen: frame == 100})
	}
	// Output: shot 1 hit
}

// A replayer checks that the recorded inputs still give the recorded events.
func ExampleReplayer() {
	game, err := sim.New(sim.Defaults(sim.Arena))
	if err != nil {
		log.Fatal(err)
	}
	replayer := sim.NewReplayer(game.Session(), nil)
	game.Record(func(event record.Event) { replayer.Add(record.Clone(event)) })
	bot := sim.NewBot(1)
	for range 100 {
		game.Step(bot.Play(game, 10*time.Millisecond))
	}
	result := replayer.Result()
	fmt.Println(result.Frames, "frames, diverged:", result.Divergence != nil)
	// Output: 100 frames, diverged: false
}
