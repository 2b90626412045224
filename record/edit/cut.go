package edit

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// cut is all that goes into a clip.
type cut struct {
	*extent
	source  *record.Reader
	notes   []Note
	mesh    *record.Mesh // nil if the recording has no level
	surveys []record.Survey
	details record.SessionDetails // those that only a clip has
}

// write returns the clip as a recording. scrubber may be nil. Each follower is given the clip's session, and returns a function for its events.
func (c *cut) write(scrubber *Scrubber, followers ...func(record.Session) func(record.Event)) ([]byte, error) {
	var file bytes.Buffer
	session := clipSession(c.session, c.part, scrubber).With(c.details)
	w, err := record.NewWriter(&file, session, record.Lossless())
	if err != nil {
		return nil, err
	}
	takers := []func(record.Event){w.Write}
	for _, follow := range followers {
		takers = append(takers, follow(session))
	}
	write := func(e record.Event) {
		for _, take := range takers {
			take(e)
		}
	}
	surveys, mesh := c.surveys, c.mesh
	err = c.copy(c.source, c.notes, func(event record.Event) {
		for _, survey := range surveys {
			survey.T = event.Time()
			write(scrubber.cleanSurvey(survey).Event())
		}
		surveys = nil
		if mesh != nil {
			for _, triangles := range mesh.Events(event.Time()) {
				write(triangles)
			}
			mesh = nil
		}
		if cleaned := scrubber.clean(event); cleaned != nil {
			write(cleaned)
		}
	})
	err = cmp.Or(w.Close(), err)
	return file.Bytes(), err
}

// plainSubject matches a Kind and a Number that tell nothing of anyone, such as "glitch 12.3".
var plainSubject = regexp.MustCompile(`^[a-z_-]{1,24} -?\d{0,9}(\.\d{1,9})?$`)

// clipSession returns the clean session of a clip. A plain Kind and Number are kept from the scrubber, since
// with stand-ins for them the clip would no longer list its incident.
func clipSession(s record.Session, part record.Clip, scrubber *Scrubber) record.Session {
	s.Clip = record.Some(part)
	s.Extra = withoutClipDetails(s.Extra)
	isPlain := plainSubject.MatchString(part.Kind + " " + part.Number)
	if isPlain {
		s.Clip.Value.Kind, s.Clip.Value.Number = "", ""
	}
	s = scrubber.clean(s).(record.Session)
	if isPlain {
		s.Clip.Value.Kind, s.Clip.Value.Number = part.Kind, part.Number
	}
	return s
}

// withoutClipDetails drops what a clip says of itself, which does not hold for a clip cut from it.
func withoutClipDetails(extra record.Extra) record.Extra {
	object, _, err := loosejson.Scan([]byte(extra))
	if err != nil || !object.IsObject() || !strings.Contains(string(extra), `"clip_`) {
		return extra
	}
	var kept []string
	for key, value := range object.Members() {
		if !key.IsKey("clip_pellet") && !key.IsKey("clip_ruled_out") {
			kept = append(kept, string(key)+":"+string(value))
		}
	}
	if kept == nil {
		return ""
	}
	return record.Extra("{" + strings.Join(kept, ",") + "}")
}

func (x *extent) copy(r *record.Reader, notes []Note, write func(record.Event)) error {
	start := x.from
	if !x.seekable {
		start = math.MinInt64
	}
	if err := r.Seek(start); err != nil {
		return err
	}
	for _, gap := range x.gaps { // a gap that began earlier may reach in, and a seek would pass it by
		if gap.T < x.from && gap.End >= x.from {
			write(gap)
		}
	}

	in := Input{Reader: r}
	if notes != nil {
		in.Notes = slices.DeleteFunc(slices.Clone(notes), func(n Note) bool { return n.T < x.from || n.T > x.to })
	}
	var all takes
	waiting, hasShot := x.atCheckpoint, x.part.Shot.IsZero()
	for e := range in.All() {
		take := 0
		if !x.seekable {
			take = all.add(e)
		}
		if take > x.take || take == x.take && e.Time() > x.to {
			break
		}
		_, isCheckpoint := e.(record.Checkpoint)
		_, isGap := e.(record.Gap)
		if take < x.take || e.Time() < x.from && (isGap || !x.seekable) || isMesh(e) || isSurvey(e) {
			continue
		}
		waiting = waiting && !isCheckpoint
		if !waiting || e.Type() == "note" {
			hasShot = hasShot || x.isOfShot(e)
			write(e)
		}
	}
	if r.Err() == nil && !hasShot {
		return errors.New("the events around that shot are not in order of time: if the file holds two machines' clocks, write one for each and merge them")
	}
	return r.Err()
}

func (x *extent) isOfShot(event record.Event) bool {
	switch e := event.(type) {
	case record.Shot:
		return x.isAbout(e.Client, e.Shot) && x.inRange(e.T)
	case record.Verdict:
		return x.isAbout(e.Client, e.Shot) && !x.shotIsRecorded
	}
	return false
}
