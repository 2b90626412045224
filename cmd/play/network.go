package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/udp"
)

func serveCommand() *cobra.Command {
	o := remoteOptions()
	o.headless = true
	var address string
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the arena's server on UDP, with no window", Args: cli.Args(0, 0),
		Example: "  play serve\n  play serve --listen 0.0.0.0:7777 --max-rewind 24 --loss 2%",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if o.settings.Bug == listBugs {
				return printBugs(cmd.OutOrStdout())
			}
			if err := o.finish(cmd); err != nil {
				return err
			}
			node, err := udp.Listen(address, o.settings)
			if err != nil {
				return err
			}
			return serve(cmd, o, node)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:7777", "the address to listen on; port 0 picks a free one")
	o.addCommon(cmd)
	o.addServer(cmd)
	return cmd
}

func serve(cmd *cobra.Command, o *options, node *udp.Node) error {
	rec, err := startRecording(cmd, o, node.Game, "play-server", false)
	if err != nil {
		return errors.Join(err, node.Close())
	}
	out := rec.messages
	_, _ = fmt.Fprintln(out, "listening on", node.Addr()) // a closed stdout ends the command's context
	node.Game.Record(func(e record.Event) {
		rec.Write(e)
		if c, ok := e.(record.Custom); ok && (c.Name == "join" || c.Name == "leave") {
			_, _ = fmt.Fprintf(out, "%s: client %v, %s\n", c.Name, c.Client, c.Extra.Get("text"))
		}
	})
	rate := time.Duration(o.settings.TickRate)
	for now := time.Duration(0); cmd.Context().Err() == nil && (o.duration == 0 || now < o.duration); now = node.Game.Status().Now {
		nextTick := (now*rate/time.Second+1)*time.Second/rate + 1
		time.Sleep(nextTick - now)
		node.Step(sim.Input{})
	}
	return cmp.Or(node.Close(), rec.finish())
}

func joinCommand() *cobra.Command {
	o := remoteOptions()
	cmd := &cobra.Command{
		Use: "join ADDRESS", Short: "Join a server's arena, in a window or as a bot", Args: cli.Args(1, 1),
		Example: "  play join 127.0.0.1:7777\n  play join 127.0.0.1:7777 --headless --duration 1m --latency 60ms",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := o.finish(cmd); err != nil {
				return err
			}
			node, err := udp.Join(cmd.Context(), args[0], o.settings)
			if errors.Is(err, sim.ErrFull) || errors.Is(err, sim.ErrUnreachable) {
				return cli.Exit{Code: 1, Err: err}
			} else if err != nil {
				return err
			}
			if o.headless {
				err = joinAsBot(cmd, o, node)
			} else {
				err = inWindow(cmd, o, "play-client", node.Game, node.Step, node.Close)
			}
			if ended := node.Game.Status().Ended; err == nil && errors.Is(ended, sim.ErrClosed) {
				cli.Say(cmd, "%v", ended)
			} else if err == nil && ended != nil {
				return cli.Exit{Code: 1, Err: ended}
			}
			return err
		},
	}
	o.addCommon(cmd)
	o.addPlayer(cmd)
	return cmd
}

func joinAsBot(cmd *cobra.Command, o *options, node *udp.Node) error {
	rec, err := startRecording(cmd, o, node.Game, "play-client", false)
	if err != nil {
		return errors.Join(err, node.Close())
	}
	node.Game.Record(rec.Write)
	s := node.Game.Status()
	bot, frames := sim.NewBot(o.settings.Seed<<8+uint64(s.Ship)), time.NewTicker(frameTime)
	defer frames.Stop()
	for ; cmd.Context().Err() == nil && s.Ended == nil && (o.duration == 0 || s.Now < o.duration); s = node.Game.Status() {
		<-frames.C
		node.Step(bot.Play(node.Game, frameTime))
	}
	return cmp.Or(node.Close(), rec.finish())
}
