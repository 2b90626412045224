package corrections

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/histogram"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/values"
	"github.com/hindsight/hindsight/record/internal/words"
)

// standing finds the differences that stay, although they make no correction.
type standing struct {
	otherControls bool          // at the last input, by more than rounding
	calmSince     time.Duration // the last time that something happened which may leave the state different for a while
	keys          []*stateRecord
	agreeing      int // the inputs at which the positions agreed, and had for a while

	// The stretch for which the sides have now been apart, with no correction.
	apartSince   record.Opt[time.Duration]
	lastGap      float64
	told         int // the snapshots that have come since it began
	agreedOnce   bool
	unreconciled time.Duration // of all stretches that lasted too long
	gaps         histogram.Histogram
	from, to     time.Duration
	first, last  time.Duration // of all inputs
}

// stateRecord is one key of the state that differs while the positions agree.
type stateRecord struct {
	example          values.Difference
	inputs, episodes int
	lastInput        int           // the count of pairs when it last differed
	excused          bool          // this episode began with something else that differed
	began            time.Duration // this episode
	from, to         time.Duration
}

// settleTime is how long the state may stay different after a push or a correction: long enough for a snapshot to mend it.
const settleTime = time.Second

func (st *standing) add(s *survey, m *match.Match, c *match.Client, p *pair, state []values.Difference, otherControls, disturbed bool) {
	t, agree := p.applied.T, p.gap() <= s.slack(p)
	if s.pairs == 1 {
		st.first, st.calmSince = t, t-settleTime
	} else if disturbed || !agree {
		st.calmSince = t
	}
	calm := t-st.calmSince >= settleTime && !otherControls && !st.otherControls
	st.otherControls, st.last = otherControls, t
	st.agreedOnce = st.agreedOnce || agree
	if agree && t-st.calmSince >= settleTime {
		st.agreeing++
	}
	for _, d := range state {
		if !d.IsRounding() {
			st.addState(d, s.pairs, t, agree, calm)
		}
	}
	st.watchGap(max(m.Tolerance.Value, s.figure.size/4, 100*s.slack(p)), c, p)
}

func (st *standing) addState(d values.Difference, count int, t time.Duration, agree, calm bool) {
	i := slices.IndexFunc(st.keys, func(r *stateRecord) bool { return r.example.Key == d.Key })
	if i < 0 && len(st.keys) == maxKeys {
		return
	}
	if i < 0 {
		i, st.keys = len(st.keys), append(st.keys, &stateRecord{example: d, lastInput: -1})
	}
	r := st.keys[i]
	begins := r.lastInput != count-1
	if begins {
		r.excused, r.began = !calm, t
	}
	r.lastInput, r.excused = count, r.excused && t-max(r.began, st.calmSince) < settleTime
	if r.excused || !agree {
		return
	}
	if r.inputs == 0 {
		r.from, r.example = t, d
	}
	r.inputs++
	r.to = t
	if begins {
		r.episodes++
	}
}

// watchGap follows the distance between the sides. It starts again whenever the client is pulled toward the server.
func (st *standing) watchGap(visible float64, c *match.Client, p *pair) {
	gap, t := p.gap(), p.applied.T
	pulled := p.predicted.AfterCorrection || p.predicted.AfterSnapshot && gap < float64(0.9*st.lastGap)
	st.lastGap = gap
	if !(gap > visible) || pulled || !st.agreedOnce {
		st.apartSince, st.told = record.Opt[time.Duration]{}, 0
		return
	}
	st.apartSince = cmp.Or(st.apartSince, record.Some(t))
	if p.predicted.AfterSnapshot && p.predicted.T > st.apartSince.Value {
		st.told++
	}
	if t-st.apartSince.Value < settleTime+2*(t-p.predicted.T) || st.told < diagnoser.LeastRecurring || len(c.Snapshots) == 0 {
		return
	}
	if st.gaps.Count() == 0 {
		st.from = st.apartSince.Value
	}
	st.unreconciled += t - max(st.to, st.apartSince.Value)
	st.to = t
	st.gaps.Add(gap)
}

const (
	stateAdvice = "Look at how each side works that value out: both must do so at the same point of the step, from the same inputs. " +
		"It may move the player, or change a hit, as soon as it comes to matter."
	unreconciledAdvice = "Look at when the client compares its prediction with a snapshot: it may skip those whose input it no longer holds, " +
		"or whose acknowledged input has not changed."
)

func (st *standing) findings(m *match.Match, c *match.Client) (found []diagnoser.Finding) {
	for _, r := range st.keys {
		if r.episodes < 2*diagnoser.LeastRecurring && 4*r.inputs < st.agreeing || r.inputs < enoughSamples {
			continue
		}
		found = append(found, diagnoser.Finding{
			Client: c.ID, Kind: "state", Field: r.example.Key, From: r.from, To: r.to, Sequel: []string{stateAdvice},
			Certainty: incident.Certainty{Proof: incident.Shown},
			Text:      fmt.Sprintf("the state differs while the positions agree, at %d of %d undisturbed inputs (for example, %v)", r.inputs, st.agreeing, r.example),
		})
	}
	if st.gaps.Count() == 0 {
		return found
	}
	f := diagnoser.Finding{
		Client: c.ID, Kind: "unreconciled", From: st.from, To: st.to, Harm: st.unreconciled.Seconds(), Sequel: []string{unreconciledAdvice},
		Certainty: incident.Certainty{Proof: incident.Shown},
		Text: fmt.Sprintf("the player stays typically %s from where the server has them, with snapshots arriving and no correction, for %.1f of %.0f s",
			words.Distance(st.gaps.Percentiles().P50, m.Units), st.unreconciled.Seconds(), (st.last - st.first).Seconds()),
	}
	if !c.WritesCorrections {
		f.Certainty = incident.Certainty{Proof: incident.Likely, Rivals: incident.CausesOf(Movement), Next: `To decide, have the client write "correction" events.`}
	}
	return append(found, f)
}
