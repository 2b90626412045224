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
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/describe"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/panel"
	"github.com/hindsight/hindsight/view/internal/scene"
	"github.com/hindsight/hindsight/view/internal/timeline"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// Viewer shows one recording. It can be used while the recording's events are
// still being given to Add. It is not safe for concurrent use.
type Viewer struct {
	name   string
	model  *model.Model
	screen *widget.Screen

	timeline   *timeline.Timeline
	world      *scene.World
	lists      *describe.Lists
	sidebar    *panel.Sidebar
	inspector  *panel.Inspector
	tree       *describe.Tree
	statePanel *panel.Inspector

	ownNotes     bool       // they came from SetNotes, not from the recording
	notesWarning string     // why the notes are not saved, or empty
	touched      bool       // someone has chosen what to look at
	page         *pageState // nil unless a page shows the viewer, in place of a window
	help         bool
	helpScroll   float64
	prompt       *prompt
	textZoom     float64
	roomToGrow   float64 // how much larger the text could be
	roomForState bool    // the last picture had room for the tree
	effects      []Effect
}

// Progress is how far a recording has been read.
type Progress struct {
	Start, End time.Duration // of the whole recording, as far as is known
	Done       bool          // Add has had every event so far
	Following  bool          // more may yet be written
	Warnings   []string
}

// Effect is one of SaveNotes, WriteReport, Copy, CopyPlace, Open and Quit.
type Effect interface{ effect() }

type (
	// SaveNotes asks for the notes to be stored.
	SaveNotes struct{ Notes []Note }
	// WriteReport asks for a bug report of an Incident. Shot and Correction are its Facts, if those are of their type.
	WriteReport struct {
		Shot       *explain.Shot
		Notes      []Note
		Correction *explain.Correction
		Incident   *incident.Incident
		// Page asks for one web page in place of a zip.
		Page bool
	}
	// Copy asks for text to be put on the clipboard.
	Copy struct{ Text string }
	// CopyPlace asks for the command or the link that opens a place to be put on the clipboard.
	CopyPlace struct{ Place Place }
	// Open asks for another recording: by a name that was typed or that Offer listed, or with none for a choice of them.
	Open struct{ Name string }
	// Quit asks for the viewer to be closed.
	Quit struct{}
)

func (SaveNotes) effect()   {}
func (WriteReport) effect() {}
func (Copy) effect()        {}
func (CopyPlace) effect()   {}
func (Open) effect()        {}
func (Quit) effect()        {}

// New returns a viewer. It reads poses from source as it needs them, so Add must be fed from another reader.
func New(name string, source Source, p Progress) *Viewer {
	v := &Viewer{name: name, textZoom: 1}
	v.screen = &widget.Screen{Pointer: ui.Pt(-1, -1), Density: 1, Run: v.command}
	v.model = model.New(source, model.Progress(p), model.Follower{
		Moved:    func(to time.Duration) { v.timeline.Reveal(to) },
		Chose:    v.showChoice,
		Relisted: func() { v.lists.Reveals++ },
	})
	v.timeline = timeline.New(v.model, v.screen)
	v.lists = describe.NewLists(v.model)
	v.sidebar = panel.NewSidebar(v.lists, v.screen)
	v.world = scene.New(v.model, v.screen)
	v.inspector = &panel.Inspector{Screen: v.screen}
	v.tree = describe.NewTree(v.model)
	v.statePanel = &panel.Inspector{Screen: v.screen}
	return v
}

func (v *Viewer) showChoice(another bool) {
	v.lists.ShowChoice(another)
	if another {
		v.sidebar.WhyScroll = 0
		v.world.ShowChoice()
	}
	if another && v.model.IsReport() {
		v.world.FrameSelection()
		v.timeline.ShowSelection()
	}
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

// Add takes the recording's next event. Incidents appear at the next Update.
func (v *Viewer) Add(e record.Event) {
	v.model.Index.Add(e)
	if c, ok := e.(record.Custom); ok && c.Known() == "note" && !v.ownNotes {
		v.model.AddNote(model.Note{T: c.T, Text: c.Extra.Get("text"), About: c.Extra.Get("about_incident")})
	}
}

// Incidents returns those of one kind as of the last Update.
func (v *Viewer) Incidents(kind *incident.Kind) []*incident.Incident { return v.model.ListOf(kind).All }

// RoundOf returns the round of one of Incidents, as in Place. It is 1 unless the recording's t starts again.
func (v *Viewer) RoundOf(in *incident.Incident) int { return v.model.RoundOf(in).Number }

// SelectIncident shows one of Incidents at its time or, for a shot, at the frame in which it was fired.
func (v *Viewer) SelectIncident(in *incident.Incident) {
	v.touched = true
	v.model.Select(in)
}

// Shots is Incidents for shots.
func (v *Viewer) Shots() []*explain.Shot { return model.FactsOf[*explain.Shot](v.model.Shots.All) }

// Select is SelectIncident for one of Shots.
func (v *Viewer) Select(s *explain.Shot) { v.SelectIncident(s.Incident()) }

// Corrections is Incidents for corrections.
func (v *Viewer) Corrections() []*explain.Correction {
	return model.FactsOf[*explain.Correction](v.Incidents(explain.CorrectionKind))
}

// SelectCorrection is SelectIncident for one of Corrections.
func (v *Viewer) SelectCorrection(c *explain.Correction) { v.SelectIncident(c.Incident()) }

// Doubt returns why the recording itself looks wrong, as of the last Update, or "".
func (v *Viewer) Doubt() string { return v.model.Index.Doubt }

// Span returns the start and the end of the recording as of the last Update.
func (v *Viewer) Span() (start, end time.Duration) { return v.model.Whole.Start, v.model.Whole.End }

// GoTo moves to a time. If t starts again, that is within the round on show.
func (v *Viewer) GoTo(t time.Duration) {
	v.touched = true
	v.model.MoveTo(model.Cursor{T: t})
}

// ShowClient switches to the client whose ID prints as name, and reports whether there is one.
func (v *Viewer) ShowClient(name string) bool {
	i := slices.IndexFunc(v.model.Index.Order, func(id record.ID) bool { return id.String() == name })
	if i >= 0 {
		v.touched = true
		v.model.SetClient(v.model.Index.Order[i])
	}
	return i >= 0
}

// SetDensity says how many pixels a point has, so that the level is as sharp as the rest. It starts as 1.
func (v *Viewer) SetDensity(pixels float64) { v.screen.Density = pixels }

// Do runs commands by their keys, such as "f" to fit the shot, for pictures made with no one at the keyboard.
func (v *Viewer) Do(keys ...string) {
	for _, key := range keys {
		v.run(key)
	}
}

// Say shows a message until the next key or click.
func (v *Viewer) Say(text string, problem bool) { v.model.Say(text, problem) }

// Source is a recording that can seek. A *record.Reader of one is a Source.
type Source interface {
	Session() record.Session
	Span() (start, end time.Duration, err error)
	Seek(time.Duration) error
	Next() (record.Event, error)
	Warnings() []record.Warning
}

// Update shows what has been added, and how much is left.
func (v *Viewer) Update(p Progress) { v.model.Update(model.Progress(p), v.touched) }

// Advance lets dt of real time pass, and reports whether the viewer is playing.
func (v *Viewer) Advance(dt time.Duration) (playing bool) { return v.model.Advance(dt) }
