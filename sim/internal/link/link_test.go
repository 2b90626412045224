package link

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim/internal/random"
)

const (
	ms      = time.Millisecond
	packets = 20000
)

// traffic is what came of sending a numbered 100-byte packet every 10 ms.
type traffic struct {
	fates   map[string]float64 // as shares
	order   []int
	delays  []time.Duration
	changed int
}

func send(f Faults) traffic {
	l, result := Link{Random: random.New(1, 2)}, traffic{fates: map[string]float64{}}
	packet := func(n int) []byte { return bytes.Repeat([]byte{byte(n), byte(n >> 8)}, 50) }
	for n := range packets {
		fate, _ := l.Send(time.Duration(n)*10*ms, packet(n), &f)
		result.fates[fate] += 1.0 / packets
	}
	l.Deliver(math.MaxInt64, func(p Packet) {
		n := int(p.Data[0]) | int(p.Data[1])<<8
		if !bytes.Equal(p.Data, packet(n)) {
			result.changed++
			return
		}
		result.order, result.delays = append(result.order, n), append(result.delays, p.Due-time.Duration(n)*10*ms)
	})
	return result
}

func TestEachFault(t *testing.T) {
	about := func(got, want float64) bool { return math.Abs(got-want) < 0.15*want }
	meanBurst := func(r traffic) float64 {
		bursts := 0
		for i := range r.order[1:] {
			if r.order[i+1] > r.order[i]+1 {
				bursts++
			}
		}
		return float64(packets-len(r.order)) / float64(bursts)
	}
	for name, c := range map[string]struct {
		Faults
		holds func(traffic) bool
	}{
		"latency": {Faults{Latency: 50 * ms}, func(r traffic) bool { return slices.Min(r.delays) == 50*ms && slices.Max(r.delays) == 50*ms }},
		"jitter keeps order": {Faults{Latency: 50 * ms, Jitter: 30 * ms}, func(r traffic) bool {
			return slices.IsSorted(r.order) && slices.Min(r.delays) < 40*ms && slices.Max(r.delays) > 75*ms && slices.Max(r.delays) <= 80*ms
		}},
		"loss":      {Faults{Loss: 0.1}, func(r traffic) bool { return about(r.fates["lost"], 0.1) && meanBurst(r) < 1.3 }},
		"bursts":    {Faults{Loss: 0.1, Burst: 5}, func(r traffic) bool { return about(r.fates["lost"], 0.1) && about(meanBurst(r), 5) }},
		"duplicate": {Faults{Duplicate: 0.1}, func(r traffic) bool { return about(float64(len(r.order)-packets), 0.1*packets) }},
		"reorder":   {Faults{Reorder: 0.1}, func(r traffic) bool { return !slices.IsSorted(r.order) && len(r.order) == packets }},
		"tamper":    {Faults{Tamper: 0.1}, func(r traffic) bool { return about(float64(r.changed), 0.1*packets) }},
		"throttle": {Faults{Throttle: 200 * ms}, func(r traffic) bool {
			return slices.Max(r.delays) == 200*ms && about(r.fates["throttled"], 1.0/6) && slices.IsSorted(r.order)
		}},
		"bandwidth": {Faults{Bandwidth: 5000}, func(r traffic) bool { return about(r.fates["overflow"], 0.5) && slices.Max(r.delays) <= 270*ms }},
	} {
		if r := send(c.Faults); !c.holds(r) {
			t.Errorf("%s: fates %v, %d arrived, delays %v to %v", name, r.fates, len(r.order), slices.Min(r.delays), slices.Max(r.delays))
		}
	}
}
