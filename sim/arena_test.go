package sim

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/sim/internal/games"
	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

func TestHealthyArenaHasNoFindingsAndExactPrediction(t *testing.T) {
	g := must(New(Defaults(Arena)))
	tape := recordGame(g)
	play(g, 30*time.Second)
	stats := must(explain.Summarize(tape.open()))
	if total := stats.Total; len(stats.Findings) > 0 || total.Verdicts[record.Hit] < 10 || total.Verdicts[record.Miss] < 10 {
		t.Errorf("findings %v, verdicts %v", stats.Findings, total.Verdicts)
	}
	if board := g.Status().Scores; len(board) != 4 || board[0].Points == 0 {
		t.Errorf("no one reached the ball: %v", board)
	}
	if own := g.state.Seats[0].Client.Own; own.Error != (wire.Pose{}) {
		t.Errorf("on a steady link the prediction needed a correction of %v", own.Error)
	}
	if got := must(explain.WhatIf(tape.open(), explain.Policy{})); len(got.Flips) > 0 {
		t.Errorf("%d verdicts flip with nothing changed", len(got.Flips))
	}
}

func TestFastClockAndASpikeLeaveNetworkTimeWithinATick(t *testing.T) {
	s := Defaults(Arena)
	n := newNetwork(s)
	n.run(7 * time.Second) // so that the clocks' origins differ
	c := n.join(s)
	c.rate = 1.01
	n.run(time.Second)
	for frame := range 1200 {
		if frame == 600 || frame == 606 { // long enough to catch a ping
			s.Network.Latency = 600*time.Millisecond - s.Network.Latency
			n.step(c, Input{Network: &s.Network})
		}
		n.run(frameTime)
		if off := c.state.Seats[0].Client.NetworkTick() - n.server.state.Now.Seconds()*60; math.Abs(off) >= 1 {
			t.Fatalf("frame %d: network time is %.2f ticks off", frame, off)
		}
	}
}

func TestFreezeAndEmptyFramesGiveNoNaN(t *testing.T) {
	for _, mode := range []string{Interpolate, Extrapolate, Snap} {
		s := Defaults(Arena)
		s.Draw, s.Order = mode, 3
		n := newNetwork(s)
		c, _ := n.join(s), n.join(s)
		n.run(4 * time.Second)
		n.step(c, Input{})
		n.step(c, Input{FireSeen: true})
		c.frozen = true
		n.run(3 * time.Second)
		c.frozen = false
		n.run(time.Second)
		if status := c.Status(); status.Ended != nil || len(c.state.Seats[0].Client.Scene.Drawn) != 3 {
			t.Errorf("%s: after the freeze: %+v", mode, status)
		}
		if err := checkFinite(c.tape.open()); err != nil {
			t.Errorf("%s: %v", mode, err)
		}
		checkReplays(t, c.tape.open())
	}
}

func TestEveryFaultAtOnce(t *testing.T) {
	s := Defaults(Arena)
	s.Bots, s.Round = 5, 15*time.Second
	s.Network = Faults{60 * time.Millisecond, 30 * time.Millisecond, 0.15, 3, 0.1, 0.1, 0.05, 100 * time.Millisecond, 30000}
	if at, err := checkMatch(s, frameTime, new(bytes.Buffer)); err != nil {
		t.Errorf("at %v: %v", at, err)
	}
}

func TestJoinLeaveRejoinAndMerge(t *testing.T) {
	s := Defaults(Arena)
	n := newNetwork(s)
	server := recordGame(n.server)
	first, silent := n.join(s), n.join(s)
	first.rate = 1.002
	n.run(9 * time.Second)
	pooled := silent.Status().Ship
	silent.frozen = true
	n.run(netcode.Timeout + time.Second)
	if board := first.Status().Scores; len(board) != 1 {
		t.Errorf("after a timeout the scoreboard is %v", board)
	}
	late := n.join(s)
	late.rate = 0.995
	n.run(9 * time.Second)
	if got := late.Status(); got.Ship != pooled || got.Client != record.Int(3) {
		t.Errorf("the next player is client %v in ship %d, want client 3 in ship %d", got.Client, got.Ship, pooled)
	}
	for _, d := range n.server.Step(Input{Leave: true}) {
		n.clients[d.Peer].inbox = append(n.clients[d.Peer].inbox, d)
	}
	n.run(time.Second)
	if got := first.Status(); !errors.Is(got.Ended, ErrClosed) || len(got.Scores) > 0 {
		t.Errorf("after the server closed: %+v", got)
	}

	tapes := []*tape{first.tape, server, silent.tape, late.tape}
	var files []*record.Reader
	for _, tape := range tapes {
		checkReplays(t, tape.open())
		files = append(files, tape.open())
	}
	var merged bytes.Buffer
	clocks := must(edit.Merge(&merged, files))
	// The late client started at 15 s, on a clock 0.5% slow.
	got, at := clocks[2], clocks[2].At.Seconds()
	if off := got.Offset.Seconds() - (15 + at/0.995 - at); math.Abs(off) > 0.012 || math.Abs(got.Drift-0.005) > 0.002 || !got.Within.Set {
		t.Errorf("alignment %+v is %.4f s off", got, off)
	}
	byClient := map[record.ID]int{}
	for _, shot := range must(explain.Shots(must(record.NewReader(bytes.NewReader(merged.Bytes()), "merged")))) {
		switch shot.Cause {
		case explain.Agreed:
			byClient[shot.Client]++
		case explain.Unexplained, explain.Duplicate:
			t.Errorf("client %v, shot %v: %s", shot.Client, shot.ID, shot.Explanation)
		}
	}
	if len(byClient) != 3 {
		t.Errorf("agreed shots by client: %v", byClient)
	}
}

func TestFullAndAbsentServers(t *testing.T) {
	s := Defaults(Arena)
	n := newNetwork(s)
	for range games.Seats + 1 {
		n.join(s)
	}
	n.run(time.Second)
	if last := n.clients[games.Seats].Status().Ended; !errors.Is(last, ErrFull) || len(n.clients[0].Status().Scores) != games.Seats {
		t.Errorf("the 33rd client got %v, and the first sees %v", last, n.clients[0].Status().Scores)
	}

	alone, orphan := must(NewClient(s, 1)), n.clients[0]
	for range 400 {
		alone.Step(Input{DT: frameTime})
		orphan.Step(Input{DT: frameTime})
	}
	if a, b := alone.Status().Ended, orphan.Status().Ended; !errors.Is(a, ErrUnreachable) || !errors.Is(b, ErrLost) {
		t.Errorf("with no server: %v; with one that died: %v", a, b)
	}
}

func TestHostileDatagramsAreCountedAndDropped(t *testing.T) {
	s := Defaults(Arena)
	s.Network = Faults{}
	n := newNetwork(s)
	victim, _ := n.join(s), n.join(s)
	var overheard []Datagram
	for range 240 {
		n.run(frameTime)
		overheard = append(overheard, n.toServer...)
	}
	conns := n.server.state.Server.Conns
	token, accepted := conns[0].Token, conns[0].Accepted
	forged := func(token uint64, m wire.Message) []byte {
		return wire.Current.Encode(wire.Envelope{Token: token, Seq: 1 << 30, Message: m})
	}
	shoot := &wire.Input{Tick: 1 << 30, Controls: []uint8{netcode.Thrust}, Shots: []wire.Shot{{Number: accepted + 1}}}
	tampered := forged(token, &wire.Bye{})
	tampered[5] ^= 4

	const stranger = 99
	attacks := []Datagram{
		{Peer: 0, Data: []byte{1, 2, 3}}, {Peer: 0, Data: make([]byte, 1201)}, {Peer: 0, Data: tampered},
		{Peer: 0, Data: forged(token+1, &wire.Bye{})},       // the victim's address, without the token
		{Peer: stranger, Data: forged(token, &wire.Bye{})},  // the token, from elsewhere
		{Peer: 1, Data: forged(token, shoot)},               // another player
		{Peer: stranger, Data: forged(token, &wire.Join{})}, // no challenge answered
		{Peer: stranger, Data: forged(0, &wire.Ping{})},     // no reflection
		{Peer: stranger, Data: forged(0, &wire.Hello{})},    // answered, but with no more
		overheard[len(overheard)/2],
	}
	sent := 0
	for _, d := range n.server.Step(Input{DT: frameTime, Arrivals: attacks}) {
		if d.Peer == stranger {
			sent += len(d.Data)
		}
	}
	want := map[string]int{"truncated": 1, "oversized": 1, "bad_checksum": 1, "unauthorized": 5, "replayed": 1}
	if got := n.server.Status().Dropped; !maps.Equal(got, want) {
		t.Errorf("dropped %v, want %v", got, want)
	}
	if sent == 0 || sent > len(attacks[8].Data) {
		t.Errorf("a %d-byte Hello was answered with %d bytes", len(attacks[8].Data), sent)
	}
	if c := n.server.state.Server.Conn(0); c == nil || c.Accepted != accepted || c.ControlsTick > 1000 {
		t.Fatalf("the victim's connection is now %+v", c)
	}

	// Once the victim has left, replaying all that it ever sent must not bring it back.
	n.step(victim, Input{Leave: true})
	n.run(frameTime)
	n.server.Step(Input{DT: frameTime, Arrivals: slices.DeleteFunc(overheard, func(d Datagram) bool { return d.Peer != 0 })})
	if n.server.state.Server.Conn(0) != nil {
		t.Error("a replayed handshake made a connection")
	}
}

func TestChangesDuringPlayAreRecorded(t *testing.T) {
	g := must(New(Defaults(Arena)))
	tape := recordGame(g)
	for _, in := range []Input{{Draw: Extrapolate, Order: 2}, {NextLatency: true}, {Network: &Faults{Loss: 0.1}}, {Order: 9}, {Mark: true}} {
		g.Step(in)
		play(g, time.Second)
	}
	var got []string
	for e := range tape.open().Events() {
		if c, ok := e.(record.Custom); ok && c.Name == "change" {
			got = append(got, c.Extra.Get("text"))
		} else if m, ok := e.(record.Mark); ok {
			got = append(got, m.Text)
		}
	}
	want := []string{
		"extrapolate, order 2; 50ms one way", "extrapolate, order 2; 120ms one way",
		"extrapolate, order 2; 0s one way, loss 10%", "marked by the player",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	checkReplays(t, tape.open())
}
