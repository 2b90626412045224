package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/games"
	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// Status is what a HUD shows. The fields about a player are zero in a server.
type Status struct {
	Now      time.Duration
	Settings Settings
	// Dropped counts the datagrams that this end dropped, by why.
	Dropped map[string]int

	Client record.ID // none until connected
	Ship   int
	Gun    geom.Vec
	// Ended is why the connection is over, or nil.
	Ended error
	// RoundTrip is measured in the arena, and twice the set delay in the range.
	RoundTrip time.Duration

	Shots, Hits, HitsWithoutRewind, Refused int
	LastVerdict                             string  // such as "hit" or "refused: too_old"
	LastAge                                 float64 // in ticks

	// Message is for the middle of the screen: connecting, the countdown or the result.
	Message string
	Left    time.Duration // of the round, while it is played
	Scores  []Score       // best first
}

// Score is one line of the scoreboard.
type Score struct{ Ship, Points int }

// The ways in which a connection ends.
var (
	ErrUnreachable = errors.New("no answer from the server: it is not running, runs another version, or cannot be reached")
	ErrFull        = errors.New("the server is full")
	ErrLost        = errors.New("the server has gone silent")
	ErrClosed      = errors.New("the server has closed")
)

// Status returns the state of the game as the player knows it.
func (g *Game) Status() Status {
	s := Status{Now: g.state.Now, Settings: g.settings()}
	if len(g.state.Seats) == 0 {
		s.Dropped = dropped(g.state.Server.Drops)
		return s
	}
	c := g.state.Seats[0].Client
	s.Client, s.Ship, s.Dropped, s.Shots = c.ID(), int(c.Welcome.Ship), dropped(c.Drops), int(c.Fired)
	s.Gun, _ = g.rules.Gun(c)
	s.Ended = map[netcode.Stage]error{
		netcode.Unreachable: ErrUnreachable, netcode.ServerFull: ErrFull, netcode.ServerLost: ErrLost, netcode.ServerClosed: ErrClosed,
	}[c.Stage]

	tally := c.Tally
	if g.state.Server != nil && g.state.Server.Conn(0) != nil { // in one process there is no need to wait for the news
		tally = g.state.Server.Conn(0).Tally
	}
	s.Hits, s.HitsWithoutRewind, s.Refused = int(tally.Hits), int(tally.HitsWithoutRewind), int(tally.Refused)
	s.LastVerdict, s.LastAge = netcode.Result(tally.Last).String(), tally.LastAge
	if netcode.Result(tally.Last).Refused() {
		s.LastVerdict = "refused: " + s.LastVerdict
	}
	if s.RoundTrip = 2 * g.state.Settings.Network.Latency; g.state.Settings.Mode == Arena {
		s.describeRound(c)
	}
	return s
}

func dropped(drops netcode.Drops) map[string]int {
	counts := map[string]int{}
	for fault, n := range drops {
		if n > 0 {
			counts[wire.Fault(fault).String()] = int(n)
		}
	}
	return counts
}

func (s *Status) describeRound(c *netcode.Client) {
	s.RoundTrip, s.Scores = 2*c.Clock.OneWay.Value, scores(c)
	left := (float64(c.Match.Until) - c.NetworkTick()) / float64(c.Welcome.Timing.TickRate)
	switch {
	case s.Ended != nil:
		s.Message = "Disconnected: " + s.Ended.Error()
	case !c.Scene.Shown:
		s.Message = "Connecting"
	case c.Match.Phase == games.Countdown:
		s.Message = fmt.Sprintf("Round %d starts in %.0f", c.Match.Round, max(1, math.Ceil(left)))
	case c.Match.Phase == games.Live:
		s.Left = time.Duration(max(0, left) * 1e9)
	case c.Match.Winner == 0:
		s.Message = "Round over: a draw"
	case c.Match.Winner == c.Welcome.Ship:
		s.Message = "Round over: you win"
	default:
		s.Message = fmt.Sprintf("Round over: ship %d wins", c.Match.Winner)
	}
}

func scores(c *netcode.Client) (board []Score) {
	for i := range c.Scene.Tracks {
		if o := &c.Scene.Tracks[i].Latest; o.Kind == games.Ship {
			board = append(board, Score{int(o.ID), int(o.Score)})
		}
	}
	slices.SortFunc(board, func(a, b Score) int { return cmp.Or(b.Points-a.Points, a.Ship-b.Ship) })
	return board
}
