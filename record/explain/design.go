package explain

import (
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
)

// Design lists what a game has declared to be its choice and no fault, by names from FindingNames.
type Design []string

// DesignOf returns a session's "by_design", less any name that no finding has.
func DesignOf(s record.Session) Design {
	known := FindingNames()
	names := convert(s.Details().ByDesign.Items(), record.ID.String)
	return slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(known, name) })
}

// Has reports whether it names a cause, either alone or with this detail.
func (d Design) Has(cause Cause, detail Detail) bool {
	return slices.ContainsFunc(d, func(name string) bool {
		kind, narrowed, _ := strings.Cut(name, "/")
		return kind == string(cause) && (narrowed == "" || narrowed == string(detail))
	})
}

// Covers is Has for the cause of an incident.
func (d Design) Covers(in *incident.Incident) bool {
	name, detail := in.Kind.FindingName(in.Cause, in.Detail)
	return d.Has(Cause(name), Detail(detail))
}

// Breaks reports whether an incident breaks a ban on a cause. It does if it has that cause, or is a correction that also needed it.
// A ban takes in the causes that were split off from its own too, unless they are by design, so that a test
// which was written before the split goes on catching the same faults.
func (d Design) Breaks(in *incident.Incident, banned Cause) bool {
	cause := Cause(in.Cause)
	if cause == banned || in.Kind == CorrectionKind && slices.Contains(in.Also.All(), incident.Cause(banned)) {
		return true
	}
	return splitFrom(cause, Detail(in.Detail)) == banned && banned != "" && !d.Covers(in)
}

// splitFrom returns the wider cause that earlier releases gave in place of this one, or "".
func splitFrom(cause Cause, detail Detail) Cause {
	switch {
	case cause == NoRewind:
		return Clamped
	case cause == ShotStamp && detail == AsSent:
		return RewindTime
	case cause == InputLate:
		return Controls
	}
	return ""
}
