package sim

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

func opaqueData(r *record.Reader) (data []byte) {
	for event := range r.Events() {
		switch e := event.(type) {
		case record.Checkpoint:
			data = append(data, e.Data...)
		case record.Packet:
			data = append(data, e.Data...)
		}
	}
	return data
}

func holds(data []byte, secret uint64) bool {
	return bytes.Contains(data, binary.AppendUvarint(nil, secret)) || bytes.Contains(data, binary.LittleEndian.AppendUint64(nil, secret))
}

func TestARedactedClipResimulatesWithoutItsSecrets(t *testing.T) {
	const secret = 0x5ec2e75ec2e75ec2
	s := Defaults(Arena)
	s.Network = Faults{Latency: 90 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05, Duplicate: 0.2, Reorder: 0.1, Tamper: 0.05}
	n := &network{server: must(NewServer(s, secret))}
	server := recordGame(n.server)
	secrets := []uint64{secret}
	for _, length := range []time.Duration{4700, 5100, 7000} { // so that handshakes straddle the checkpoints
		c := n.join(s)
		n.toServer = append(n.toServer, Datagram{Peer: 99, Data: binary.LittleEndian.AppendUint64(make([]byte, 30), secret)})
		n.run(length * time.Millisecond)
		secrets = append(secrets, c.state.Seats[0].Client.Token)
	}

	for side, tape := range []*tape{server, n.clients[0].tape} {
		if data := opaqueData(tape.open()); !holds(data, secrets[side]) {
			t.Fatalf("side %d had no secret to lose", side)
		}
		for i, from := range []time.Duration{0, 7 * time.Second, 12 * time.Second} {
			var clip bytes.Buffer
			r := tape.open()
			scrubber := &edit.Scrubber{Game: edit.RedactorFor(r.Session()), Anonymize: i != 1}
			must(0, edit.Clip(&clip, r, record.Clip{From: from, To: from + 6*time.Second}, edit.ClipOptions{Scrubber: scrubber}))
			open := func() *record.Reader { return must(record.NewReader(bytes.NewReader(clip.Bytes()), "clip")) }
			checkReplays(t, open())
			data := opaqueData(open())
			if i := slices.IndexFunc(secrets, func(secret uint64) bool { return holds(data, secret) }); i >= 0 {
				t.Errorf("side %d from %v still has secret %d", side, from, i)
			}
		}
	}
}
