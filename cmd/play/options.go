package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/view/window"
)

// options are the flags that the commands share.
type options struct {
	settings        sim.Settings
	out             string
	force, headless bool
	duration, ring  time.Duration
}

// remoteOptions are those of a game on a real network, where simulated faults start off.
func remoteOptions() *options {
	o := &options{settings: sim.Defaults(sim.Arena)}
	o.settings.Network = sim.Faults{}
	return o
}

func (o *options) addCommon(cmd *cobra.Command) {
	flags, net := cmd.Flags(), &o.settings.Network
	flags.SortFlags = false
	flags.StringVarP(&o.out, "out", "o", "", "the recording, or - for stdout (default a new file in ./recordings)")
	flags.BoolVar(&o.force, "force", false, "replace it if it exists")
	flags.DurationVar(&o.ring, "ring", 0, "keep only this much, in memory; R and exiting save it")
	flags.DurationVar(&o.duration, "duration", 0, "stop after this long")
	flags.Uint64Var(&o.settings.Seed, "seed", o.settings.Seed, "decides the bots, the spawns and the network's luck")

	flags.DurationVar(&net.Latency, "latency", net.Latency, "simulated delay, each way")
	flags.DurationVar(&net.Jitter, "jitter", 0, "up to this much less or more delay")
	flags.Var((*cli.Share)(&net.Loss), "loss", "packets lost")
	flags.Float64Var(&net.Burst, "burst", 0, "how many are lost in a row, on average")
	flags.Var((*cli.Share)(&net.Duplicate), "duplicate", "packets that arrive twice")
	flags.Var((*cli.Share)(&net.Reorder), "reorder", "packets that later ones overtake")
	flags.Var((*cli.Share)(&net.Tamper), "tamper", "packets with a bit flipped")
	flags.DurationVar(&net.Throttle, "throttle", 0, "about once a second, hold packets this long")
	flags.IntVar(&net.Bandwidth, "bandwidth", 0, "a cap, in bytes a second")
}

func (o *options) addServer(cmd *cobra.Command) {
	flags, s := cmd.Flags(), &o.settings
	flags.IntVar(&s.TickRate, "tick-rate", s.TickRate, "server ticks a second")
	flags.IntVar(&s.SnapshotRate, "snapshot-rate", 0, "snapshots a second (default every tick, and at most 30 in the arena)")
	flags.IntVar(&s.InterpTicks, "interp", s.InterpTicks, "interpolation delay, in ticks")
	flags.IntVar(&s.MaxRewindTicks, "max-rewind", s.MaxRewindTicks, "rewind limit, in ticks")
	flags.BoolVar(&s.Clamp, "clamp", false, "rewind a shot past the limit to the limit, rather than refuse it")
	flags.BoolVar(&s.CheckLatency, "check-latency", false, "refuse an age that the client's measured latency cannot explain")
	flags.DurationVar(&s.Round, "round", s.Round, "the length of a round in the arena")
	flags.StringVar(&s.Bug, "bug", "", "plant a known fault; \"list\" names them")
	cli.Choice(cmd, "bug", bugChoices()...)
}

func (o *options) addPlayer(cmd *cobra.Command) {
	flags, s := cmd.Flags(), &o.settings
	flags.BoolVar(&o.headless, "headless", false, "no window: a bot plays")
	flags.StringVar(&s.Draw, "draw", s.Draw, "how others are drawn in the arena: interpolate, extrapolate or snap")
	flags.IntVar(&s.Order, "order", s.Order, "of extrapolation: 1 velocity, 2 acceleration, 3 jerk")
	cli.Choice(cmd, "draw", sim.Interpolate, sim.Extrapolate, sim.Snap)
}

// finish fills in the defaults that depend on the game, and checks all before any file is made.
func (o *options) finish(cmd *cobra.Command) error {
	s := &o.settings
	if s.Bug != "" && !cmd.Flags().Changed("mode") {
		s.Mode = sim.Arena
	}
	defaults := sim.Defaults(s.Mode)
	if !cmd.Flags().Changed("bots") {
		s.Bots = defaults.Bots
	}
	if !cmd.Flags().Changed("snapshot-rate") {
		if s.SnapshotRate = s.TickRate; s.Mode == sim.Arena {
			s.SnapshotRate = min(s.TickRate, defaults.SnapshotRate)
		}
	}
	err := s.Validate()
	if s.Bug != "" && !slices.Contains(bugChoices(), s.Bug) {
		err = fmt.Errorf("there is no bug %q: --bug list names them", s.Bug)
	}
	if o.duration < 0 || o.ring < 0 {
		err = errors.New("--duration and --ring must not be negative")
	}
	if err != nil {
		return cli.Usage(cmd, err)
	}
	if err := window.Check(); err != nil && !o.headless {
		return fmt.Errorf("cannot open a window: %w (--headless needs none)", err)
	}
	return nil
}
