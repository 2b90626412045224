// Package check tells whether a game was recorded rightly, which is another question than whether it plays rightly.
// It finds the mistakes that are made in adding the calls to a game, such as times in milliseconds or full sizes
// for half extents, each of which would otherwise be diagnosed as a fault of the game. docs/guides/check.md has the method.
//
// A [Checker] streams. Such mistakes run through a whole recording, so it keeps only the first of each kind
// of evidence: its memory is bounded, and an event costs about one pass over its entities.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// Kind names a sort of problem.
type Kind string

// The kinds, in the order in which to mend them: an early one can be the cause of a later one.
const (
	Unreadable      Kind = "unreadable"
	EventType       Kind = "event_type"
	FieldName       Kind = "field_name"
	ByDesign        Kind = "by_design"
	BadNumbers      Kind = "bad_numbers"
	TimeUnit        Kind = "time_unit"
	Clocks          Kind = "clocks"
	TickRate        Kind = "tick_rate"
	TickUnit        Kind = "tick_unit"
	ClientIDs       Kind = "client_ids"
	ShotIDs         Kind = "shot_ids"
	EntityIDs       Kind = "entity_ids"
	Space           Kind = "space"
	Numbering       Kind = "numbering"
	Moves           Kind = "moves"
	Steps           Kind = "steps"
	NoHitboxes      Kind = "no_hitboxes"
	AimDirection    Kind = "aim_direction"
	NoShooter       Kind = "no_shooter"
	FullSizes       Kind = "full_sizes"
	HitboxSize      Kind = "hitbox_size"
	Feet            Kind = "feet"
	Degrees         Kind = "degrees"
	QuaternionOrder Kind = "quaternion_order"
	NoLife          Kind = "no_life"
	Contradiction   Kind = "contradiction"
)

var kinds = []Kind{
	Unreadable, EventType, FieldName, ByDesign, BadNumbers, TimeUnit, Clocks, TickRate, TickUnit, ClientIDs, ShotIDs, EntityIDs, Space,
	Numbering, Moves, Steps, NoHitboxes, AimDirection, NoShooter, FullSizes, HitboxSize, Feet, Degrees, QuaternionOrder, NoLife, Contradiction,
}

// Problem is a mistake of recording, or a doubt: something that may be one. Its texts are safe to print.
type Problem struct {
	Kind Kind `json:"kind"`
	// Title says what is wrong in a few words, and Text gives the evidence in sentences.
	Title string `json:"title"`
	Text  string `json:"text"`
	Place Place  `json:"place"`
	Fix   string `json:"fix"`
	// Or is set only for a doubt. It says what else, such as a fault of the game, would leave the same evidence.
	Or string `json:"or,omitempty"`
}

// IsMistake reports whether the evidence leaves no doubt.
func (p Problem) IsMistake() bool { return p.Or == "" }

// Place is an event that shows a problem.
type Place struct {
	Line   int       `json:"line,omitempty"` // in a trace
	Type   string    `json:"type,omitempty"`
	T      float64   `json:"t"`
	Client record.ID `json:"client,omitzero"`
	Shot   record.ID `json:"shot,omitzero"`
	Entity record.ID `json:"entity,omitzero"`
}

// String returns the place in words, such as "line 12, the shot at t 1.5, client 1, shot 3".
func (p Place) String() string {
	var text string
	if p.Line > 0 {
		text = fmt.Sprintf(", line %d", p.Line)
	}
	switch p.Type {
	case "":
	case "session":
		text += ", the session"
	default:
		text += fmt.Sprintf(", the %.40s at t %.3f", p.Type, p.T)
	}
	for i, id := range []record.ID{p.Client, p.Shot, p.Entity} {
		if !id.IsZero() {
			text += fmt.Sprintf(", %s %s", []string{"client", "shot", "entity"}[i], spell(id))
		}
	}
	return explain.Printable(text[min(len(text), len(", ")):])
}

func (p Place) of(entity record.ID) Place {
	p.Entity = entity
	return p
}

// spell shows an ID as a trace has it, so that 7 and "7" differ.
func spell(id record.ID) string {
	if id.IsText() {
		return fmt.Sprintf("%.40q", id.String())
	}
	return id.String()
}

// A check looks for one family of problems. It knows no other check, and its memory is bounded.
type check interface {
	// add takes each event in the order written, starting with the session.
	// The event and its slices are reused, so a check copies what it keeps.
	add(e *event)
	// problems returns what the events so far show. It may be called again after more events.
	problems(recording *contents) []Problem
}

// newChecks lists every check. Of two problems with one title, that of the earlier check is reported.
func newChecks(s record.Session) []check {
	return []check{
		new(names),
		design{},
		newNumbers(s),
		new(clock),
		newIdentities(s),
		new(rosters),
		new(space),
		newNumbering(s),
		newMoves(s),
		&peers{byID: map[record.ID]*peer{}},
		newTrials(s),
		new(sizes),
		new(rotations),
		new(jumps),
	}
}

// event is an event of the recording, with what several checks need of it worked out once.
type event struct {
	record.Event
	at      Place
	shot    record.ShotDetails    // zero unless it is a shot
	verdict record.VerdictDetails // zero unless it is a verdict
	move    *record.Move          // nil unless it is a move in the Checker's sample
}

// Checker looks for problems in the events of one recording.
type Checker struct {
	checks   []check
	contents contents
	line     int   // of the event being added, if that is known
	current  event // kept here so that adding an event allocates nothing
	moves    moveSample
}

// New starts on a recording.
func New(s record.Session) *Checker {
	c := &Checker{checks: newChecks(s), contents: contents{session: s, counts: map[string]int{}}}
	c.moves.predictedAt = map[record.ID]time.Duration{}
	for _, check := range c.checks {
		check.add(&event{Event: s, at: Place{Type: "session"}})
	}
	return c
}

// Add takes the next event, and keeps none of its memory.
func (c *Checker) Add(next record.Event) {
	e := &c.current
	*e = event{} // a literal with fields would be built on the stack and then copied
	e.Event, e.at.Line, e.at.Type, e.at.T = next, c.line, next.Type(), next.Time().Seconds()
	switch v := next.(type) {
	case record.Snapshot:
		e.at.Client = v.Client
	case record.Frame:
		e.at.Client = v.Client
	case record.Shot:
		e.at.Client, e.at.Shot, e.shot = v.Client, v.Shot, v.Details()
	case record.Verdict:
		e.at.Client, e.at.Shot, e.verdict = v.Client, v.Shot, v.Details()
	case record.Custom:
		if e.move = c.moves.read(v); e.move != nil {
			e.at.Client = v.Client
		}
	}
	c.contents.add(e)
	for _, check := range c.checks {
		check.add(e)
	}
}

// Problems returns those that the events so far show: the mistakes, and then the doubts. More events may be added
// afterwards. It takes up to some tens of milliseconds, so call it at the end or now and then, not for each event.
func (c *Checker) Problems() []Problem {
	var all []Problem
	for _, check := range c.checks {
		all = append(all, check.problems(&c.contents)...)
	}
	ruledOut := strings.Fields(c.contents.session.Details().ClipRuledOut)
	all = slices.DeleteFunc(all, func(p Problem) bool { return slices.Contains(ruledOut, string(p.Kind)) })
	slices.SortStableFunc(all, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(min(len(a.Or), 1), min(len(b.Or), 1)), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind))
	})

	var distinct []Problem
	for _, p := range all {
		if !slices.ContainsFunc(distinct, p.followsFrom) {
			p.Title, p.Text = explain.Printable(p.Title), explain.Printable(p.Text)
			p.Fix = explain.Printable(p.Fix)
			distinct = append(distinct, p)
		}
	}
	return distinct
}

// Summary says in one sentence what [Checker.Problems] has found, or "" if nothing.
func Summary(problems []Problem) string {
	if len(problems) == 0 {
		return ""
	}
	verb, more := "looks", ""
	if !problems[0].IsMistake() {
		verb = "may be"
	}
	if len(problems) > 1 {
		more = fmt.Sprintf(" (and %d more)", len(problems)-1)
	}
	return fmt.Sprintf("The recording itself %s wrong: %s%s.", verb, problems[0].Title, more)
}

// followsFrom reports whether a problem says nothing new after an earlier one.
func (p Problem) followsFrom(earlier Problem) bool {
	switch {
	case p.Title == earlier.Title: // several lines of evidence can lead to one mistake
		return true
	case earlier.Kind == BadNumbers && earlier.IsMistake(): // what else is measured from those numbers means nothing
		return !slices.Contains([]Kind{EventType, FieldName, ByDesign, BadNumbers, TimeUnit, Clocks}, p.Kind)
	case p.Kind == NoShooter:
		return earlier.Kind == EntityIDs
	case p.Kind == ShotIDs || p.Kind == ClientIDs: // shots and verdicts are paired by their times too
		return earlier.Kind == TimeUnit || earlier.Kind == Clocks
	case p.Kind == Numbering:
		return slices.Contains([]Kind{TimeUnit, Clocks, TickUnit, ShotIDs, ClientIDs}, earlier.Kind)
	case p.Kind == HitboxSize:
		return slices.Contains([]Kind{AimDirection, FullSizes, HitboxSize, Feet, Degrees, QuaternionOrder}, earlier.Kind)
	}
	return p.Kind == Contradiction
}

// share counts the cases in which something holds, and keeps the place of the first.
type share struct {
	n, of int
	first Place
}

func (s *share) count(holds bool, at Place) {
	s.of++
	if !holds {
		return
	}
	if s.n == 0 {
		s.first = at
	}
	s.n++
}

// atLeast reports whether it holds in so many cases, and in so many percent of all.
func (s share) atLeast(cases, percent int) bool { return s.n >= cases && 100*s.n >= percent*s.of }

func (s share) String() string { return fmt.Sprintf("%d of %d", s.n, s.of) }
