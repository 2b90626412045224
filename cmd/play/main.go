// Play runs the bundled games, and records every run.
package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/view/window"
)

// frameTime is the length of a bot's frames.
const frameTime = time.Second / 60

func main() {
	window.Main(func() int {
		ctx, stop := cli.UntilEnded()
		defer stop()
		root := rootCommand()
		root.SetContext(ctx)
		return cli.Run(root)
	})
}

func rootCommand() *cobra.Command {
	o := options{settings: sim.Defaults(sim.Range)}
	var script string
	root := &cobra.Command{
		Use:   "play",
		Short: "Play a small networked game, and record it for replay",
		Long: `Play runs a small networked game, with its server and a simulated network, and records it.

In the range you shoot at a moving target. In the arena ships race for a ball and fight with guns, rockets and melee.
The keys are shown in the window. Closing it or the terminal, Ctrl-C and SIGTERM all finish the recording.`,
		Example: `  play --latency 120ms
  play --mode arena --bots 7 --jitter 20ms --loss 5%
  play --bug catch_up
  play --headless --duration 30s --out bot.hsr`,
		Args: cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if o.settings.Bug == listBugs {
				return printBugs(cmd.OutOrStdout())
			}
			if err := o.finish(cmd); err != nil {
				return err
			}
			if script != "" && (!o.headless || o.duration > 0) || o.headless && script == "" && o.duration == 0 {
				return cli.Usage(cmd, errors.New("--headless goes with either --duration or --script"))
			}
			return playLocal(cmd, &o, script)
		},
	}
	flags := root.Flags()
	flags.StringVar(&o.settings.Mode, "mode", sim.Range, "the game: range or arena")
	flags.IntVar(&o.settings.Bots, "bots", 0, "clients besides the player, in the arena (default 3 there)")
	flags.StringVar(&script, "script", "", "with --headless, a file with the input of each frame")
	cli.Choice(root, "mode", sim.Range, sim.Arena)
	o.addCommon(root)
	o.addServer(root)
	o.addPlayer(root)
	root.AddCommand(serveCommand(), joinCommand())
	return root
}

func playLocal(cmd *cobra.Command, o *options, scriptPath string) error {
	script, err := readScript(scriptPath, o.settings)
	if err != nil {
		return err
	}
	game, err := sim.New(o.settings)
	if err != nil {
		return err
	}
	step := func(in sim.Input) { game.Step(in) }
	if !o.headless {
		return inWindow(cmd, o, "play", game, step, func() error { return nil })
	}

	rec, err := startRecording(cmd, o, game, "play", true)
	if err != nil {
		return err
	}
	game.Record(rec.Write)
	bot, ctx := sim.NewBot(o.settings.Seed), cmd.Context()
	for i := 0; i < len(script) && ctx.Err() == nil; i++ {
		step(script[i])
	}
	for left := o.duration; left > 0 && ctx.Err() == nil; left -= frameTime {
		step(bot.Play(game, min(frameTime, left)))
	}
	return rec.finish()
}

func readScript(path string, s sim.Settings) ([]sim.Input, error) {
	if path == "" {
		return nil, nil
	}
	file, err := cli.Open(path)
	if err != nil {
		return nil, err
	}
	script, err := sim.ReadScript(file, s)
	if err != nil {
		err = fmt.Errorf("%s:%w", path, err)
	}
	return script, errors.Join(err, file.Close())
}
