package edit

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// draft is a clip that is kept in memory until it is known to tell the recording's story.
type draft struct {
	cut
	story
	file    []byte
	skipped int                  // takes that have the part, before this one
	told    []*incident.Incident // what the file lists
}

// widenings are how much more of the recording a clip takes, one after the other. They add up to a minute on each side.
var widenings = []struct{ before, after time.Duration }{
	{before: 2 * time.Second}, {after: 2 * time.Second},
	{before: 4 * time.Second}, {after: 4 * time.Second},
	{before: 14 * time.Second}, {after: 14 * time.Second},
	{before: 40 * time.Second}, {after: 40 * time.Second},
}

func newDraft(q *request, x *extent, skipped int) *draft {
	for _, in := range q.listed {
		if !hasOwnEvent(in) {
			x.cover(in.From, in.To)
		}
	}
	x.level.addSightlines(q.listed)
	needed := q.listed
	switch {
	case !x.otherTakes && skipped == 0:
	case q.subject != nil:
		needed = []*incident.Incident{q.subject}
	case q.part.HasSubject():
		needed = q.listed[:min(1, len(q.listed))]
	default:
		needed = nil
	}
	return &draft{
		cut:     cut{extent: x, source: q.source, notes: q.Notes, mesh: x.level.mesh(), details: record.SessionDetails{ClipPellet: q.pellet}},
		story:   story{listed: q.listed, needed: needed},
		skipped: skipped,
	}
}

// try writes the file, and says how its story differs, if it does. scrubber may be nil.
func (d *draft) try(scrubber *Scrubber, followers ...func(record.Session) func(record.Event)) (change string, err error) {
	var l lister
	diagnose := func(clip record.Session) func(record.Event) { return l.follow(clip, clip.Clip.Value) }
	if d.file, err = d.write(scrubber, append(followers, diagnose)...); err != nil {
		return "", err
	}
	d.told = l.finish()
	return d.changeIn(d.told), nil
}

// mend adds to the clip until its story is the same: first the surveys, then the level, and then time. It returns the change that is left.
func (d *draft) mend() (change string, err error) {
	// Most shots need no survey, and it takes another reading of the whole recording.
	if !slices.ContainsFunc(d.listed, func(in *incident.Incident) bool { return in.Kind == explain.CorrectionKind }) {
		if change, err = d.try(nil); err != nil || change == "" {
			return change, err
		}
	}
	if d.surveys, err = surveysFor(d.source, d.listed); err != nil {
		return "", err
	}
	change, err = d.try(nil)
	// Someone who left sight behind a wall is no glitch, but becomes one in a clip that lacks the wall.
	if err == nil && change != "" && d.level.addSightlines(d.told) {
		d.mesh = d.level.mesh()
		change, err = d.try(nil)
	}
	for _, more := range widenings {
		if err == nil && change != "" && d.cover(d.from-more.before, d.to+more.after) {
			change, err = d.try(nil)
		}
	}
	return change, err
}

// scrub writes the file anew. A scrubber serves only one clip, so this comes last.
func (d *draft) scrub(s *Scrubber) error {
	s.learn(d.session)
	if err := scan(d.source, s.learn); err != nil {
		return err
	}
	change, err := d.try(s)
	switch {
	case err != nil || change == "":
		return err
	case s.Anonymize:
		return fmt.Errorf("anonymizing would tell another story: %s. Keep the field that this rests on, such as controls or state, or do not anonymize", change)
	}
	return fmt.Errorf("taking out secrets would tell another story: %s. It rests on a field that looks like a secret, so rename that, or pass on a clip, which is not scrubbed", change)
}

// tell says what was left out on purpose.
func (d *draft) tell(say func(string)) {
	if d.skipped > 0 {
		say("the recording's clock starts again, and this is only the stretch that has the incident")
	} else if d.otherTakes {
		say("the recording's clock starts again, and this is only the first stretch with that time")
	}
	if d.mesh != nil {
		say(describeExcerpt(d.mesh, d.part))
	}
}
