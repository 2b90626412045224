package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/view"
)

// next returns the first step above value, or zero after the last.
func next[T cmp.Ordered](value T, steps ...T) (zero T) {
	for _, step := range steps {
		if step > value {
			return step
		}
	}
	return zero
}

// changeSetting applies the arena's keys for drawing and for the network, both to s and to the frame's input.
func changeSetting(key string, s *sim.Settings, in *sim.Input) {
	if s.Mode != sim.Arena {
		return
	}
	const ms = time.Millisecond
	net := s.Network
	switch key {
	case "1":
		in.Draw = sim.Interpolate
	case "2":
		if in.Draw = sim.Extrapolate; s.Draw == sim.Extrapolate {
			in.Order = s.Order%3 + 1
		}
	case "3":
		in.Draw = sim.Snap
	case "J":
		net.Jitter = next(net.Jitter, 10*ms, 40*ms)
	case "K":
		net.Loss = next(net.Loss, 0.02, 0.1, 0.3)
	case "B":
		net.Burst = next(net.Burst, 4)
	case "U":
		net.Duplicate = next(net.Duplicate, 0.1)
	case "O":
		net.Reorder = next(net.Reorder, 0.1)
	case "T":
		net.Throttle = next(net.Throttle, 200*ms)
	case "X":
		net.Tamper = next(net.Tamper, 0.05)
	case "C":
		net.Bandwidth = next(net.Bandwidth, 12000)
	}
	if s.Draw, s.Order = cmp.Or(in.Draw, s.Draw), cmp.Or(in.Order, s.Order); net != s.Network {
		s.Network, in.Network = net, &net
	}
}

func hudOf(s *sim.Status, ring bool) view.HUD {
	set := &s.Settings
	estimate := s.RoundTrip.Seconds()*float64(set.TickRate) + float64(set.InterpTicks)
	if set.Draw != sim.Interpolate { // it draws the present, so a shot ages only on its way up
		estimate = s.RoundTrip.Seconds() / 2 * float64(set.TickRate)
	}
	measured := "-"
	if s.LastVerdict != "" {
		measured = fmt.Sprintf("%.1f", s.LastAge)
	}
	hud := view.HUD{
		Lines: []string{
			fmt.Sprintf("network: %v  ·  round trip %v", set.Network, s.RoundTrip.Round(time.Millisecond)),
			fmt.Sprintf("rewind in ticks: estimated %.1f, measured %s, limit %d", estimate, measured, set.MaxRewindTicks),
			totals(s) + "  ·  last verdict: " + cmp.Or(s.LastVerdict, "-"),
		},
		Keys: "click: fire  ·  Space: fire at the target  ·  L: latency  ·  M: mark  ·  V: view the last shot  ·  Esc: quit", Message: s.Message,
	}
	if set.Mode == sim.Range {
		hud.Gun = record.Some(s.Gun)
	} else {
		hud.Lines[1] += "  ·  drawing: " + set.Drawing()
		hud.Keys = "1 2 3 drawing · L lag · J jitter · K loss · B burst · U duplicate · O reorder · T throttle · X tamper · C cap\n" +
			"arrows/WAD fly · click/Space gun · right click/E rocket · F melee · M mark · V view shot · Esc quit"
		hud.Board = scoreboard(s)
	}
	if set.Bug != "" {
		hud.Lines[0] += "  ·  planted bug: " + set.Bug
	}
	if ring {
		hud.Keys += " · R save"
	}
	return hud
}

func scoreboard(s *sim.Status) []string {
	board := []string{"Score"}
	if s.Left > 0 {
		board[0] = fmt.Sprintf("Score, %.0f s left", s.Left.Seconds())
	}
	for _, score := range s.Scores {
		line := fmt.Sprintf("%d  ship %d", score.Points, score.Ship)
		if score.Ship == s.Ship {
			line += " (you)"
		}
		board = append(board, line)
	}
	return board
}
