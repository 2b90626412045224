package edit

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// row is what a clip must not change of an incident. It has no names, since those may get stand-ins.
type row struct {
	moment
	standing string // the cause and the detail
	proof    incident.Proof
	fault    bool
	verdict  record.Outcome
	disputed record.Opt[bool]
}

// moment tells an incident from nearly all others.
type moment struct {
	kind   *incident.Kind
	t      time.Duration
	pellet record.Opt[int64]
}

func rowOf(in *incident.Incident) row {
	r := row{moment: moment{kind: in.Kind, t: in.T}, standing: in.Standing(), proof: in.Proof, fault: in.Fault}
	if shot, ok := in.Facts.(*explain.Shot); ok {
		r.pellet, r.verdict, r.disputed = shot.Pellet, shot.Verdict, shot.Disputed
	}
	return r
}

// String is like "ray/weapon (shown, miss, disputed)".
func (r row) String() string {
	var remarks []string
	if r.proof != "" {
		remarks = append(remarks, string(r.proof))
	}
	switch {
	case r.verdict == record.Hit, r.verdict == record.Miss, r.verdict == record.Refused:
		remarks = append(remarks, string(r.verdict))
	case r.kind == explain.ShotKind:
		remarks = append(remarks, "no verdict")
	}
	switch {
	case r.disputed.Value:
		remarks = append(remarks, "disputed")
	case r.disputed.Set:
		remarks = append(remarks, "not disputed")
	case r.fault:
		remarks = append(remarks, "a fault")
	}
	if remarks == nil {
		return r.standing
	}
	return r.standing + " (" + strings.Join(remarks, ", ") + ")"
}

// listedIn diagnoses a whole recording, and returns the incidents that a clip of a part of it should list.
func listedIn(r *record.Reader, part record.Clip) (listed []*incident.Incident, err error) {
	session := r.Session()
	if session.Clip.Set { // it may list another subject
		session.Clip.Value = part
	}
	l := &lister{}
	err = scan(r, l.follow(session, part))
	return l.finish(), err
}

// lister diagnoses a recording for the incidents that a clip of a part of it should list.
type lister struct {
	analyzer *explain.Analyzer
	listed   []*incident.Incident
}

// follow returns the function that takes the events.
func (l *lister) follow(session record.Session, part record.Clip) func(record.Event) {
	kinds := explain.Kinds()
	if !part.Shot.IsZero() {
		kinds = []*incident.Kind{explain.ShotKind}
	}
	l.analyzer = explain.NewAnalyzerOf(session, kinds...)
	l.analyzer.StreamIncidents(func(in *incident.Incident) {
		if in.ListedIn(part) {
			l.listed = append(l.listed, in)
		}
	}, kinds...)
	return l.analyzer.Add
}

func (l *lister) finish() []*incident.Incident {
	l.analyzer.Finish()
	return l.listed
}

// story is what the whole recording says of the incidents of a clip.
type story struct {
	listed []*incident.Incident
	// needed are those that the clip must list. That is all of them, unless the clock starts again and some may be of another take.
	needed []*incident.Incident
}

// changeIn says how the incidents of a clip make another story. It returns "" if that is the same.
func (s story) changeIn(told []*incident.Incident) string {
	if lost := firstNotIn(s.needed, told); lost != nil {
		others := slices.DeleteFunc(slices.Clone(told), func(in *incident.Incident) bool { return rowOf(in).moment != rowOf(lost).moment })
		if became := firstNotIn(others, s.needed); became != nil {
			return fmt.Sprintf("%s would go from %v to %v", describe(lost), rowOf(lost), rowOf(became))
		}
		return describe(lost) + " would be missing"
	}
	if added := firstNotIn(told, s.listed); added != nil {
		return fmt.Sprintf("%s would be listed as %v, which it is not in the recording", describe(added), rowOf(added))
	}
	return ""
}

// firstNotIn returns the first of some incidents for which no other with the same row is left, or nil.
func firstNotIn(some, others []*incident.Incident) *incident.Incident {
	left := map[row]int{}
	for _, in := range others {
		left[rowOf(in)]++
	}
	for _, in := range some {
		if left[rowOf(in)] == 0 {
			return in
		}
		left[rowOf(in)]--
	}
	return nil
}

func describe(in *incident.Incident) string {
	return explain.Printable(fmt.Sprintf("%s %.40s of client %.40s at %s", in.Kind.Name, in.Number, in.Client.String(), explain.Clock(in.T)))
}
