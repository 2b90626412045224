// Package view is the viewer, and the screen of the bundled games: state and
// input in, a draw list out. It opens no window and writes no file. What must
// be done outside, it returns as an Effect.
package view

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

// Viewer shows one recording. It can be used while the recording's events are
// still being given to Add. It is not safe for concurrent use.
type Viewer struct {
	name    string
	session record.Session
	source  Source
	index   *index
	load    Progress
	excerpt excerpt
	shown   evidence
	section section

	client, victim       record.ID
	cursor               cursor
	playback             playback
	selected             *explain.Shot
	correction           *explain.Correction // selected in place of a shot
	listedCorrections    []*explain.Correction
	filter               filter
	listed               []*explain.Shot // those that pass the filter
	listedAt, disputedAt times           // of the listed shots, and of the disputed ones among them
	notes                []Note
	ownNotes             bool // they came from SetNotes, not from the recording
	touched              bool // someone has chosen what to look at

	timeline        viewport
	camera          camera
	hidden          [layers]bool
	inspected       record.ID
	inspectorScroll float64
	split           bool
	sidebar         sidebar
	help            bool
	prompt          *prompt
	message         message
	textZoom        float64

	widgets
	effects []Effect
}

// Progress is how far a recording has been read.
type Progress struct {
	Start, End time.Duration // of the whole recording, as far as is known
	Done       bool          // Add has had every event so far
	Following  bool          // more may yet be written
	Warnings   []string
}

// Effect is one of SaveNotes, WriteReport and Quit.
type Effect interface{ effect() }

type (
	// SaveNotes asks for the notes to be stored.
	SaveNotes struct{ Notes []Note }
	// WriteReport asks for a bug report of a shot or, if that is nil, of a correction.
	WriteReport struct {
		Shot       *explain.Shot
		Notes      []Note
		Correction *explain.Correction
	}
	// Quit asks for the viewer to be closed.
	Quit struct{}
)

func (SaveNotes) effect()   {}
func (WriteReport) effect() {}
func (Quit) effect()        {}

// New returns a viewer. It reads poses from source as it needs them, so Add must be fed from another reader.
func New(name string, source Source, p Progress) *Viewer {
	s := source.Session()
	v := &Viewer{name: name, session: s, source: source, index: newIndex(s), load: p, textZoom: 1}
	v.cursor.t, v.playback.speed = p.Start, 1
	v.hidden[layerBlended], v.hidden[layerTrails] = true, true
	if !s.Bounds.Set { // all that the entities ever reached may be far larger than any fight
		v.camera.framing = fitShot
	}
	if s.Clip.Set {
		v.cursor.t = s.Clip.Value.From
	}
	v.pointer = ui.Pt(-1, -1)
	return v
}

// Load returns a viewer that has been given the whole of a recording.
func Load(name string, source Source) (*Viewer, error) {
	start, end, err := source.Span()
	v := New(name, source, Progress{Start: start, End: end})
	for err = cmp.Or(err, source.Seek(math.MinInt64)); err == nil; {
		var e record.Event
		if e, err = source.Next(); err == nil {
			v.Add(e)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	p := Progress{Start: start, End: end, Done: true}
	for _, w := range source.Warnings() {
		p.Warnings = append(p.Warnings, w.Text)
	}
	v.Update(p)
	return v, nil
}

// Add takes the recording's next event. Shots appear at the next Update.
func (v *Viewer) Add(e record.Event) {
	v.index.add(e)
	if c, ok := e.(record.Custom); ok && c.Name == "note" && !v.ownNotes {
		v.notes = append(v.notes, Note{c.T, c.Extra.Get("text")})
	}
}

// Update shows what has been added, and how much is left.
func (v *Viewer) Update(p Progress) {
	atEnd := v.load.Following && v.cursor.t >= v.load.End || p.Following && !v.touched
	if p.End != v.load.End && v.excerpt.to >= v.load.End {
		v.excerpt.valid = false
	}
	v.load, v.index.shots = p, v.index.analyzer.Shots()
	v.index.corrections = v.index.analyzer.Corrections()
	v.correction = v.findCorrection(v.correction)
	if p.Done {
		v.index.findings = v.index.analyzer.Stats().Findings
	}
	if s := v.selected; s != nil { // its diagnosis may have changed
		v.selected = cmp.Or(v.find(s), s)
	}
	if len(v.index.order) > 0 && (v.client.IsZero() || !v.touched && v.selected == nil) {
		v.client = v.index.firstPlayer()
	}
	v.refilter()

	switch {
	case atEnd:
		if newest := last(v.listed); newest != nil {
			v.choose(*newest)
		}
		v.moveTo(cursor{t: p.End})
	case !v.touched && p.Done && v.leadingCorrection() != nil:
		v.selectCorrection(v.leadingCorrection())
	case !v.touched && p.Done && len(v.index.shots) > 0:
		shots := v.index.shots
		if len(v.listed) > 0 {
			shots = v.listed
		}
		v.selectShot(shots[max(0, slices.IndexFunc(shots, disputed))])
	case !v.touched && v.selected == nil && !v.session.Clip.Set && len(v.lanes().frames) > 0:
		v.cursor.t = v.lanes().frames[0]
	}
}

// leadingCorrection returns the one to open on: the example of the first finding or, with no shots, the first of all.
func (v *Viewer) leadingCorrection() *explain.Correction {
	switch x := v.index; {
	case len(x.findings) > 0 && x.findings[0].Correction != nil:
		return v.findCorrection(x.findings[0].Correction)
	case len(x.shots) == 0 && len(x.corrections) > 0:
		return x.corrections[0]
	}
	return nil
}

func disputed(s *explain.Shot) bool { return s.Disputed.Value }

// find returns the newest diagnosis of a shot. Its number may come round again, so the time must fit too.
func (v *Viewer) find(old *explain.Shot) *explain.Shot {
	for _, s := range slices.Backward(v.index.shots) {
		sameTime := s.Time() == old.Time() || old.Judged.Set && s.Judged == old.Judged
		if s.ID == old.ID && s.Client == old.Client && s.Pellet == old.Pellet && sameTime {
			return s
		}
	}
	return nil
}

// Shots returns the shots as of the last Update.
func (v *Viewer) Shots() []*explain.Shot { return v.index.shots }

// Span returns the start and the end of the recording as of the last Update.
func (v *Viewer) Span() (start, end time.Duration) { return v.load.Start, v.load.End }

// Select shows one of Shots, at the frame in which it was fired.
func (v *Viewer) Select(s *explain.Shot) {
	v.touched = true
	v.selectShot(s)
}

// GoTo moves to a time.
func (v *Viewer) GoTo(t time.Duration) {
	v.touched = true
	v.moveTo(cursor{t: t})
}

// ShowClient switches to the client whose ID prints as name, and reports whether there is one.
func (v *Viewer) ShowClient(name string) bool {
	i := slices.IndexFunc(v.index.order, func(id record.ID) bool { return id.String() == name })
	if i >= 0 {
		v.touched = true
		v.setClient(v.index.order[i])
	}
	return i >= 0
}

// Do runs commands by their keys, such as "f" to fit the shot, for pictures made with no one at the keyboard.
func (v *Viewer) Do(keys ...string) {
	for _, key := range keys {
		v.run(key)
	}
}

type message struct {
	text    string
	problem bool
}

// Say shows a message until the next key or click.
func (v *Viewer) Say(text string, problem bool) { v.message = message{text, problem} }

func (v *Viewer) complain(err error) {
	if err != nil {
		v.Say(err.Error(), true)
	}
}

var noLanes lanes

func (v *Viewer) lanes() *lanes { return cmp.Or(v.index.clients[v.client], &noLanes) }

func (v *Viewer) ticksToTime(ticks float64) time.Duration {
	return time.Duration(max(-1e6, min(ticks/v.session.TickRate, 1e6)) * 1e9)
}

func (v *Viewer) dist(x float64) string { return explain.Distance(x, v.session.Units) }
