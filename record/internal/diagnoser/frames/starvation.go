package frames

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
)

// starvation finds the stretches in which a client had mostly run out of snapshots.
type starvation struct {
	stretches []stretch
	// surplus is by how many the frames without a buffer outnumber the others since the last stretch began, and most its highest value.
	// The stretch ends where that was reached, so it has as many more of them as any stretch can.
	surplus, most int
}

type stretch struct{ from, to time.Duration }

const minStarvation = time.Second

func (s *starvation) add(t time.Duration, low bool) {
	last := len(s.stretches) - 1
	switch {
	case !low:
		s.surplus = max(0, s.surplus-1)
	case last >= 0 && (t-s.stretches[last].to).Abs() <= 2*minStarvation && s.surplus > 0:
		s.surplus++
		if s.surplus > s.most {
			s.stretches[last].to, s.most = t, s.surplus
		}
	default:
		if last >= 0 && !s.stretches[last].isLong() {
			s.stretches = s.stretches[:last]
		}
		s.stretches, s.surplus, s.most = append(s.stretches, stretch{t, t}), 1, 1
	}
}

func (s stretch) isLong() bool { return s.to-s.from >= minStarvation }

const bufferAdvice = "Look at the client's interpolation delay: it must cover the time between snapshots and their jitter, and follow a change of latency."

// findings returns one for each stretch so far that lasted long enough to matter.
func (s *starvation) findings(client record.ID) (found []diagnoser.Finding) {
	var joined []stretch
	for _, st := range s.stretches {
		if last := len(joined) - 1; last >= 0 && (st.from-joined[last].to).Abs() <= minStarvation && st.isLong() {
			joined[last].to = st.to
		} else if st.isLong() {
			joined = append(joined, st)
		}
	}
	for _, st := range joined {
		from, to := st.from.Round(time.Second).Seconds(), st.to.Round(time.Second).Seconds()
		text := fmt.Sprintf("the buffer of snapshots ran out from %.0f s to %.0f s", from, to)
		found = append(found, diagnoser.Finding{
			Client: client, Kind: "buffer", Text: text, From: st.from, To: st.to, Sequel: []string{bufferAdvice},
			Certainty: incident.Certainty{Proof: incident.Shown},
		})
	}
	return found
}
