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
		return r.trace.cutAt > 0
	}
	return r.recording.unfinished
}

// StandsForDamage reports whether the reader gave a gap in place of damaged events, and did not read it.
func (r *Reader) StandsForDamage(g Gap) bool {
	return r.recording != nil && len(r.recording.lost) > 0 && g.Reason == damagedReason
}

// losses counts the lines of a trace whose events are lost.
type losses struct {
	cut, bad tally
	pending  int64 // those that no gap stands for yet
	from     int   // the line of the first of them
}

func (l *losses) add(kind *tally, line int) {
	kind.add(line)
	if l.pending == 0 {
		l.from = line
	}
	l.pending++
}

// gap returns the one that stands for the pending losses.
func (l *losses) gap(t, end time.Duration) Gap {
	gap := Gap{T: t, End: end, Events: l.pending, Reason: fmt.Sprintf("line %d of the trace could not be read", l.from)}
	l.pending = 0
	return gap.WithUnrecovered(true)
}

func (l *losses) warnings() (all []Warning) {
	if l.cut.count > 0 {
		all = append(all, Warning{Text: "lost an event that is cut short, as by a logger's limit, on " + l.cut.lines(), Damage: true})
	}
	if l.bad.count > 0 {
		all = append(all, Warning{Text: "lost an event that is not valid on " + l.bad.lines(), Damage: true})
	}
	return all
}
