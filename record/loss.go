package record

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// unrecovered starts the reason of a gap that stands for damage.
const unrecovered = "not recovered: "

// Unrecovered reports whether the gap stands for damage to the file that this one was made
// from. A reader then warns of it as it would of the damage, so a copy never passes for whole.
func (e Gap) Unrecovered() bool { return strings.HasPrefix(e.Reason, unrecovered) }

// WithUnrecovered returns the gap with that mark set or taken off.
func (e Gap) WithUnrecovered(set bool) Gap {
	e.Reason = strings.TrimPrefix(e.Reason, unrecovered)
	if set {
		e.Reason = unrecovered + e.Reason
	}
	return e
}

func (r *Reader) noteLoss(event Event) {
	gap, ok := event.(Gap)
	if !ok || !gap.Unrecovered() || r.trace != nil && r.trace.gave || len(r.inherited) >= maxListed {
		return
	}
	text := fmt.Sprintf("it was made from a damaged file, and lacks events after %.3f s: %s", gap.T.Seconds(), gap.WithUnrecovered(false).Reason)
	if w := (Warning{Text: text, Damage: true}); !slices.Contains(r.inherited, w) {
		r.inherited = append(r.inherited, w)
	}
}

// Cut reports whether the input broke off where reading has ended: it was cut short, or is still being written.
func (r *Reader) Cut() bool {
	if r.trace != nil {
		return r.trace.log.CutAt > 0
	}
	return r.recording.unfinished
}

// StandsForDamage reports whether the reader gave a gap in place of damaged events, and did not read it.
func (r *Reader) StandsForDamage(g Gap) bool {
	return r.recording != nil && len(r.recording.lost) > 0 && g.Reason == damagedReason
}

// gapForLost returns the gap that stands for the events lost since the last such gap.
func (t *trace) gapForLost(from, end time.Duration) Gap {
	gap := Gap{T: from, End: end, Events: t.log.Lost, Reason: fmt.Sprintf("line %d of the trace could not be read", t.log.LostFrom)}
	t.log.Lost = 0
	return gap.WithUnrecovered(true)
}
