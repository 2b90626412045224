package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
)

// Finding is a fault that runs through one client's part of a recording. It
// counts the shots that happened to agree too.
type Finding struct {
	Client record.ID `json:"client"`
	// Kind is a Cause, or "buffer".
	Kind string `json:"kind"`
	Text string `json:"text"`
	// From and To are the first and the last time that it was seen, in seconds.
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// A fault is systematic in this many shots, if they are this share of those that could show it.
const (
	minShots   = 3
	minShare   = 0.25
	refusedBar = 0.1
)

func findings(client record.ID, shots []*Shot, starved []stretch) (found []Finding) {
	add := func(kind Cause, among []*Shot, text string) {
		found = append(found, Finding{client, string(kind), text, among[0].Time().Seconds(), among[len(among)-1].Time().Seconds()})
	}
	for _, cause := range []Cause{ClientView, ShotStamp, RewindTime, Clamped, History, Hitbox, Ray} {
		measured := filter(shots, func(s *Shot) bool {
			return s.step(cause) != nil || (cause == Clamped || cause == RewindTime) && s.step(Clamped, RewindTime) != nil
		})
		faulty := filter(measured, func(s *Shot) bool { return s.shows(cause) })
		if len(faulty) >= minShots && float64(len(faulty)) >= minShare*float64(len(measured)) {
			text, n := describe(cause, faulty)
			add(cause, faulty, fmt.Sprintf("%s in %d of %d shots", text, n, len(measured)))
		}
	}

	mostly := max(minShots, int(math.Ceil(minShare*float64(len(shots)))))
	often := max(minShots, int(math.Ceil(refusedBar*float64(len(shots)))))
	for _, rule := range []struct {
		cause Cause
		least int
		text  string
	}{
		{HitTest, 1, "the verdict contradicts the server's own ray and poses"},
		{Duplicate, 1, "the server gave more than one verdict"},
		{Unanswered, minShots, "the server gave no verdict"},
		{TargetState, mostly, "the target was absent or ignored on one side"},
		{Blocked, mostly, "something was in the way on one side"},
		{Teleport, mostly, "the poses straddled a respawn or teleport"},
		{TooOld, often, "the claim was too old"},
		{Future, often, "the claim was from the future"},
		{Rule, often, "the server refused by a rule of the game"},
	} {
		faulty := filter(shots, func(s *Shot) bool {
			return s.Cause == rule.cause || rule.cause == HitTest && s.Consistent.Set && !s.Consistent.Value
		})
		if len(faulty) < rule.least {
			continue
		}
		text := fmt.Sprintf("%s in %d of %d shots", rule.text, len(faulty), len(shots))
		if aged := filter(faulty, func(s *Shot) bool { return s.Age.Set }); rule.cause == TooOld && aged != nil {
			text += ", typically " + middle(aged, func(s *Shot) float64 { return s.Age.Value }).ageText()
		}
		if rule.cause == Rule {
			text += `, most often for the reason "` + short(commonestReason(faulty)) + `"`
		}
		add(rule.cause, faulty, text)
	}

	for _, s := range starved {
		text := fmt.Sprintf("the buffer was under 1 tick from %.0f s to %.0f s", s.from.Round(time.Second).Seconds(), s.to.Round(time.Second).Seconds())
		found = append(found, Finding{client, "buffer", text, s.from.Seconds(), s.to.Seconds()})
	}
	return found
}

// shows reports whether a shot has the fault of one step, whatever came of it.
func (s *Shot) shows(cause Cause) bool {
	step := s.step(cause)
	switch {
	case step == nil || step.Undone:
		return false
	case cause == ShotStamp || cause == RewindTime || cause == Clamped:
		return step.offsets != nil
	case cause == ClientView: // blending snapshots always cuts corners a little
		return step.moved > noticeable*size(s.Seen.Entity)
	}
	return step.moved > 10*rounding*size(s.Seen.Entity)
}

// describe words a fault as exactly as most of the shots allow, and says of how many that is true.
func describe(cause Cause, faulty []*Shot) (text string, count int) {
	typical := middle(faulty, func(s *Shot) float64 { return s.step(cause).moved })
	switch cause {
	case Hitbox:
		return "the hitbox differs (typically it " + typical.reshaping() + ")", len(faulty)
	case Ray:
		return "the server tested another ray (typically " + typical.rayDifference() + ")", len(faulty)
	case Clamped:
		return "the rewind was clamped at the limit", len(faulty)
	}

	subject := map[Cause]string{
		ClientView: "the drawn pose", ShotStamp: "the tick claimed", RewindTime: "the tick rewound to", History: "the rewound pose",
	}[cause]
	most := func(some []*Shot) bool { return 5*len(some) >= 4*len(faulty) }
	if present := filter(faulty, func(s *Shot) bool { return s.step(cause).Note == thePresent }); most(present) {
		return subject + " is the present", len(present)
	}
	timed := filter(faulty, func(s *Shot) bool { return s.step(cause).offsets != nil })
	if !most(timed) {
		return fmt.Sprintf("%s is off the truth, typically by %s,", subject, typical.dist(typical.step(cause).moved)), len(faulty)
	}
	first := func(s *Shot) float64 { return s.step(cause).offsets[0] }
	offset := first(middle(timed, first))
	alike := filter(timed, func(s *Shot) bool {
		return slices.ContainsFunc(s.step(cause).offsets, func(o float64) bool { return math.Abs(o-offset) <= 0.05 })
	})
	if most(alike) {
		return subject + " is " + aheadOrBehind(offset), len(alike)
	}
	return subject + " is off, typically " + aheadOrBehind(offset) + ",", len(faulty)
}

func commonestReason(shots []*Shot) (reason string) {
	counts := map[string]int{}
	for _, s := range shots {
		if counts[s.Reason]++; counts[s.Reason] > counts[reason] {
			reason = s.Reason
		}
	}
	return reason
}

func filter(shots []*Shot, keep func(*Shot) bool) (kept []*Shot) {
	for _, s := range shots {
		if keep(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// middle returns the shot with the median value.
func middle(shots []*Shot, value func(*Shot) float64) *Shot {
	sorted := slices.SortedStableFunc(slices.Values(shots), func(a, b *Shot) int { return cmp.Compare(value(a), value(b)) })
	return sorted[len(sorted)/2]
}
