package edit

import (
	"cmp"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/diagnoser/corrections"
	"github.com/hindsight/hindsight/record/internal/match"
)

// ClipOptions are the extras of Clip.
type ClipOptions struct {
	// Notes, unless nil, take the place of the recording's own.
	Notes []Note
	// Scrubber, unless nil, cleans everything that goes into the clip.
	Scrubber *Scrubber
	// Say, unless nil, is told in a sentence of each thing that was left out on purpose.
	Say func(string)
}

// Clip writes a part of a seekable recording to out, with the ticks, frames and
// verdicts that its shots need and the moves that its corrections need, from the checkpoint before. Of the level it takes only the
// triangles near those shots. If the recording has lost events that the clip needs, so has the clip.
//
// A part with a Kind is about an incident that has no event of its own, so its range must cover all that the incident needs.
// A clip of a clip is about the same subject, unless part names another.
func Clip(out io.Writer, r *record.Reader, part record.Clip, opts ClipOptions) error {
	session := r.Session()
	if whole := session.Clip.Value; session.Clip.Set {
		part.From, part.To = max(part.From, whole.From), min(part.To, whole.To)
		if !part.HasSubject() {
			whole.From, whole.To = part.From, part.To
			part = whole
		}
	}
	x, err := measure(r, part, opts.Scrubber)
	if err != nil {
		return err
	}
	if opts.Say == nil {
		opts.Say = func(string) {}
	}
	if x.otherTakes {
		opts.Say("the recording's clock starts again, and this is only the first stretch with that time")
	}
	mesh := x.level.mesh()
	if mesh != nil {
		opts.Say(describeExcerpt(mesh))
	}

	opts.Scrubber.learn(session)
	w, err := record.NewWriter(out, clipSession(session, x.part, opts.Scrubber), record.Lossless())
	if err != nil {
		return err
	}
	surveys := x.surveys()
	err = x.copy(r, opts.Notes, func(event record.Event) {
		for _, survey := range surveys {
			survey.T = event.Time()
			w.Write(opts.Scrubber.clean(survey.Event()))
		}
		surveys = nil
		if mesh != nil {
			for _, triangles := range mesh.Events(event.Time()) {
				w.Write(triangles)
			}
			mesh = nil
		}
		if cleaned := opts.Scrubber.clean(event); cleaned != nil {
			w.Write(cleaned)
		}
	})
	return cmp.Or(w.Close(), err)
}

// plainSubject matches a Kind and a Number that tell nothing of anyone, such as "glitch 12.3".
var plainSubject = regexp.MustCompile(`^[a-z_-]{1,24} \d{0,9}(\.\d{1,9})?$`)

// clipSession returns the clean session of a clip. A plain Kind and Number are kept from the
// scrubber, since with stand-ins for them the clip would no longer list its incident.
func clipSession(s record.Session, part record.Clip, scrubber *Scrubber) record.Session {
	s.Clip = record.Some(part)
	if !plainSubject.MatchString(part.Kind + " " + part.Number) {
		return scrubber.clean(s).(record.Session)
	}
	s.Clip.Value.Kind, s.Clip.Value.Number = "", ""
	s = scrubber.clean(s).(record.Session)
	s.Clip.Value.Kind, s.Clip.Value.Number = part.Kind, part.Number
	return s
}

// measure reads the whole recording, and returns the extent of the clip in the first take that has its part.
func measure(r *record.Reader, part record.Clip, scrubber *Scrubber) (*extent, error) {
	var (
		all   takes
		level levelExcerpt
		found *extent
	)
	x := newExtent(r.Session(), part, &level)
	feed := match.NewFeed(r.Session())
	surveys := corrections.Surveyor(feed.Match)
	mayListCorrections := part.Correction.Set || !part.HasSubject()
	endTake := func() {
		switch {
		case !x.hasPart():
		case found == nil:
			found = x
		default:
			found.otherTakes = true
		}
	}
	err := scan(r, func(event record.Event) {
		if take := all.add(event); take != x.take {
			endTake()
			x = newExtent(r.Session(), part, &level)
			x.take, x.spare = take, found != nil
		}
		x.add(markDamage(r, event))
		scrubber.learn(event)
		if mayListCorrections && !isMesh(event) {
			feed.Add(event)
		}
	})
	endTake()
	switch {
	case err != nil:
		return nil, err
	case found == nil && part.Correction.Set:
		return nil, errors.New("the recording has no such correction in that range")
	case found == nil && !part.Shot.IsZero():
		return nil, errors.New("the recording has no such shot in that range")
	case found == nil:
		return nil, errors.New("the recording has nothing in that range")
	}
	found.seekable = all.current == 0
	found.finish()
	found.surveyed = surveys()
	return found, nil
}

// surveys returns what the whole recording showed of each client that has a correction in the clip. Without that, its cause could change.
func (x *extent) surveys() []record.Survey {
	return slices.DeleteFunc(x.surveyed, func(s record.Survey) bool { return !x.client(s.Client).listed })
}

func isSurvey(e record.Event) bool {
	custom, _ := e.(record.Custom)
	_, ok := custom.Survey()
	return ok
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
