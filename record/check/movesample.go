package check

import (
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
)

// moveSample reads the first moves of the first clients, as parsing them all would slow every command.
type moveSample struct {
	predictedAt map[record.ID]time.Duration // by client, the time of the last prediction that was read
	count       int
	move        record.Move
}

const (
	maxMovers = 2
	maxMoves  = 1000
)

// read returns nil for an event that is not in the sample. That has each of the server's moves, a few of the client's, and no replayed one.
func (s *moveSample) read(e record.Custom) *record.Move {
	if s.count >= maxMoves {
		return nil
	}
	last, known := s.predictedAt[e.Client]
	if !known && len(s.predictedAt) == maxMovers || e.Known() != "move" || strings.Contains(string(e.Extra), `"side":"replay"`) {
		return nil
	}
	if (e.T-last).Abs().Seconds() < sampleWait && strings.Contains(string(e.Extra), `"side":"client"`) {
		return nil
	}
	var ok bool
	if s.move, ok = e.Move(); !ok {
		return nil
	}
	if s.move.Side == "client" {
		last = e.T
	}
	s.predictedAt[e.Client] = last
	s.count++
	return &s.move
}
