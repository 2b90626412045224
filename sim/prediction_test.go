package sim

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
)

// A lone ship is never hit or pushed, so whatever the network does, there is nothing to correct.
func TestALoneShipIsNeverCorrected(t *testing.T) {
	s := Defaults(Arena)
	s.Network = Faults{Latency: 80 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.2, Burst: 3, Duplicate: 0.1, Reorder: 0.1}
	n := newNetwork(s)
	server := recordGame(n.server)
	c := n.join(s)
	n.run(2 * time.Second)
	fly := func(length time.Duration) {
		for range length / frameTime {
			c.frozen = false
			n.step(c, Input{DT: c.owed, Turn: 1, Thrust: true})
			c.frozen = true
			n.run(frameTime)
		}
	}
	fly(5 * time.Second)
	n.run(2 * time.Second) // frozen
	fly(3 * time.Second)

	predicted, compared := map[int64]record.Move{}, 0
	for event := range c.tape.open().Events() {
		e, _ := event.(record.Custom)
		if m, ok := e.Move(); ok {
			predicted[m.Input] = m
		} else if correction, ok := e.Correction(); ok {
			t.Errorf("it was corrected: %+v", correction)
		}
	}
	for event := range server.open().Events() {
		e, _ := event.(record.Custom)
		applied, ok := e.Move()
		if m, both := predicted[applied.Input]; ok && both {
			compared++
			if m.Pos != applied.Pos || m.Controls != applied.Controls || m.State != applied.State || m.Life != applied.Life {
				t.Fatalf("the client has %+v, and the server %+v", m, applied)
			}
		}
	}
	if compared < 500 {
		t.Errorf("only %d moves are on both sides", compared)
	}
}
