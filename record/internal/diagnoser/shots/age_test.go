package shots_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
	"github.com/hindsight/hindsight/record/internal/match"
)

// diagnoseUnder returns the diagnoser's own result for the last shot of some events.
func diagnoseUnder(policy *shots.Policy, session record.Session, events []record.Event) (last *shots.Shot) {
	feed := match.NewFeed(session)
	shots.Options{Policy: policy}.Start(&diagnoser.Pass{Match: feed.Match, Report: func(in *incident.Incident) { last = in.Facts.(*shots.Shot) }})
	for _, e := range events {
		feed.Add(e)
	}
	feed.Finish()
	return last
}

func (s *stage) claim(tick float64) { s.frame.RenderTick, s.shot.RenderTick = tick, tick }

func (s *stage) refuse(reason string) {
	s.verdict.Outcome, s.verdict.Reason = record.Refused, reason
	s.verdict.RewindTick, s.verdict.Rewound = record.Opt[float64]{}, nil
}

func TestTheAgeOfAShotIsSplitIntoItsParts(t *testing.T) {
	const down = "delay down 3.0, interpolation 6.0, "
	arrives := func(tick float64) func(*stage) {
		return func(s *stage) { s.verdict.Received = record.Some(tickTime(tick)) }
	}
	firedAt := func(t time.Duration) func(*stage) { return func(s *stage) { s.frame.T, s.shot.T = t, t } }
	for name, c := range map[string]struct {
		plant func(*stage)
		want  string // the parts, and then the way up
	}{
		"on one clock":                {func(*stage) {}, down + "delay up 3.0: 3.0"},
		"fired between two ticks":     {firedAt(tickTime(109.5)), "delay down 3.5, interpolation 6.0, delay up 2.5: 2.5"},
		"on a clock a little behind":  {firedAt(tickTime(89)), "delay down -17.0, interpolation 6.0, delay up 23.0: 23.0"},
		"on a clock far behind":       {firedAt(tickTime(69)), down + "delay up 3.0: 3.0"},
		"on one that is ahead":        {firedAt(tickTime(113)), down + "delay up 3.0: 3.0"},
		"judged before it was fired":  {func(s *stage) { firedAt(tickTime(113))(s); s.verdict.Tick = 108 }, ": 0.0"},
		"judged far too long after":   {func(s *stage) { s.verdict.Tick = 420 }, ": 0.0"},
		"with no snapshot":            {func(s *stage) { s.without("snapshot") }, "delay down plus interpolation 9.0, delay up 3.0: 3.0"},
		"drawn ahead of the snapshot": {func(s *stage) { s.claim(108) }, "delay down 3.0, extrapolation -2.0, delay up 3.0: 3.0"},
		"it waited for a tick":        {arrives(111), down + "delay up 2.0, waiting for a tick 1.0: 2.0"},
		"it came within a tick of it": {arrives(108.5), down + "delay up -0.5, waiting for a tick 3.5: -0.5"},
		"it came before it was fired": {arrives(107), down + "delay up 3.0: 3.0"},
		"it came after its verdict":   {arrives(113), down + "delay up 3.0: 3.0"},
	} {
		s := newStage(1)
		c.plant(s)
		got := diagnoseUnder(nil, s.session, s.events())
		var parts []string
		for _, part := range got.AgeParts {
			parts = append(parts, fmt.Sprintf("%s %.1f", part.Name, part.Ticks))
		}
		if text := fmt.Sprintf("%s: %.1f", strings.Join(parts, ", "), got.WayUp.Value); text != c.want {
			t.Errorf("%s: got %q, want %q", name, text, c.want)
		}
	}
}

func TestAProjectilesWayUpEndsWhenTheServerReceivesIt(t *testing.T) {
	for received, want := range map[float64]string{18: "3.0 true", 90: "0.0 false"} {
		l := newLob()
		events := changed(l.events(), func(v record.Verdict) record.Verdict {
			v.Received.Value = tickTime(received)
			return v
		})
		if up := diagnoseUnder(nil, l.session, events).WayUp; fmt.Sprintf("%.1f %v", up.Value, up.Set) != want {
			t.Errorf("received at tick %v: got %v, want %s", received, up, want)
		}
	}
}

func TestARefusalWithNoReasonGoesByItsAge(t *testing.T) {
	for name, c := range map[string]struct {
		claimed float64
		limit   record.Opt[float64]
		reason  string
		want    explain.Cause
	}{
		"past the limit":           {90, record.Some(18.0), "", explain.TooOld},
		"within it":                {100, record.Some(18.0), "", explain.Rule},
		"past it, with a reason":   {90, record.Some(18.0), "ammo", explain.Rule},
		"there is no limit":        {90, record.Opt[float64]{}, "", explain.Rule},
		"the game does not rewind": {90, record.Some(0.0), "", explain.Rule},
		"from the future":          {113, record.Some(18.0), "", explain.Future},
		"the same, with a reason":  {113, record.Some(18.0), "ammo", explain.Rule},
	} {
		s := newStage(1)
		s.session.MaxRewindTicks = c.limit
		s.claim(c.claimed)
		s.refuse(c.reason)
		if got := s.diagnose(); got.Cause != c.want || !got.Disputed.Value || got.DrawnAge.Value != 112-c.claimed {
			t.Errorf("%s: want %s:\n%s", name, c.want, got.Account())
		}
	}
}
