package check_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/geom"
)

// game is a recording in memory.
type game struct {
	session record.Session
	events  []record.Event
}

func load(t *testing.T, path string) game {
	t.Helper()
	r, err := record.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	g := game{session: r.Session()}
	for e := range r.Events() {
		g.events = append(g.events, record.Clone(e))
	}
	if r.Err() != nil || r.Close() != nil {
		t.Fatal(r.Err())
	}
	return g
}

// mistake is a way to get the calls wrong. Each of its functions that is set changes what it is given.
type mistake struct {
	kind     check.Kind
	session  func(*record.Session)
	time     func(time.Duration) time.Duration
	row      func(e *record.Entity, up geom.Vec)
	only     string // the type of event whose rows or times are changed, if not all
	shot     func(*record.Shot)
	frame    func(*record.Frame)
	verdict  func(*record.Verdict)
	snapshot func(*record.Snapshot)
	move     func(*record.Move)
	rename   [2]string // a type of event, and how it is written
}

// problems checks the game as it would have been recorded with a mistake.
func (g game) problems(m mistake) []check.Problem {
	up := geom.Vec{Y: 1}
	if g.session.Details().Up == "z" {
		up = geom.Vec{Z: 1}
	}
	session := g.session
	session.Scenery = m.rows("session", session.Scenery, up)
	apply(m.session, &session)
	c := check.New(session)
	for _, event := range g.events {
		c.Add(m.plant(event, up))
	}
	return c.Problems()
}

func apply[T any](change func(*T), to *T) {
	if change != nil {
		change(to)
	}
}

func (m mistake) rows(of string, rows []record.Entity, up geom.Vec) []record.Entity {
	if m.row == nil || m.only != "" && m.only != of {
		return rows
	}
	rows = slices.Clone(rows)
	for i := range rows {
		m.row(&rows[i], up)
	}
	return rows
}

func (m mistake) plant(event record.Event, up geom.Vec) record.Event {
	kind, t := event.Type(), event.Time()
	if m.time != nil && (m.only == "" || m.only == kind) {
		t = m.time(t)
	}
	switch e := event.(type) {
	case record.Tick:
		e.T, e.Entities = t, m.rows(kind, e.Entities, up)
		event = e
	case record.Custom:
		if move, ok := e.Move(); ok && m.move != nil {
			m.move(&move)
			event = move.Event()
		}
	case record.Snapshot:
		e.T, e.Entities = t, m.rows(kind, e.Entities, up)
		apply(m.snapshot, &e)
		event = e
	case record.Frame:
		e.T, e.Entities = t, m.rows(kind, e.Entities, up)
		apply(m.frame, &e)
		event = e
	case record.Shot:
		e.T = t
		apply(m.shot, &e)
		event = e
	case record.Verdict:
		e.T, e.Rewound = t, m.rows(kind, e.Rewound, up)
		apply(m.verdict, &e)
		event = e
	}
	if kind != m.rename[0] {
		return event
	}
	line := record.AppendJSON(nil, event)
	renamed, err := record.ParseJSON(append([]byte(`{"type":"`+m.rename[1]), line[len(`{"type":"`+kind):]...))
	if err != nil {
		panic(err)
	}
	return renamed
}

func other(id record.ID) record.ID { return record.Text("x" + id.String()) }

func plus(id record.ID, n int) record.ID {
	var number int
	for _, digit := range id.String() {
		number = 10*number + int(digit-'0')
	}
	return record.Int(number + n)
}

func doubled(e *record.Entity, _ geom.Vec) {
	e.Box, e.Capsule, e.Radius = e.Box.Scale(2), e.Capsule.Scale(2), 2*e.Radius
}

func atFeet(e *record.Entity, up geom.Vec) {
	e.Pos = e.Pos.Sub(up.Scale(e.Box.Add(e.Capsule).Dot(up) + e.Radius))
}

func wFirst(e *record.Entity, _ geom.Vec) {
	e.Quat = geom.Quat{X: e.Quat.W, Y: e.Quat.X, Z: e.Quat.Y, W: e.Quat.Z}
}

var mistakes = map[string]mistake{
	"milliseconds":       {kind: check.TimeUnit, time: func(t time.Duration) time.Duration { return 1000 * t }},
	"frames in ms":       {kind: check.TimeUnit, time: func(t time.Duration) time.Duration { return 1000 * t }, only: "frame"},
	"shots' own clock":   {kind: check.Clocks, time: func(t time.Duration) time.Duration { return t + time.Hour }, only: "shot"},
	"half the rate":      {kind: check.TickRate, session: func(s *record.Session) { s.TickRate /= 2 }},
	"64 for 60":          {kind: check.TickRate, session: func(s *record.Session) { s.TickRate *= 64.0 / 60 }},
	"a tick's length":    {kind: check.TickRate, session: func(s *record.Session) { s.TickRate = 1 / s.TickRate }},
	"render_tick in ms":  {kind: check.TickUnit, frame: func(e *record.Frame) { e.RenderTick *= 16 }},
	"a unit direction":   {kind: check.AimDirection, shot: func(e *record.Shot) { e.Aim = e.Aim.Sub(e.Origin).Unit() }},
	"a long direction":   {kind: check.AimDirection, shot: func(e *record.Shot) { e.Aim = e.Aim.Sub(e.Origin) }},
	"other shot IDs":     {kind: check.ShotIDs, verdict: func(e *record.Verdict) { e.Shot = other(e.Shot) }},
	"shot IDs one ahead": {kind: check.ShotIDs, verdict: func(e *record.Verdict) { e.Shot = plus(e.Shot, 1) }},
	"shot IDs one back":  {kind: check.ShotIDs, shot: func(e *record.Shot) { e.Shot = plus(e.Shot, 1) }},
	"one shot ID":        {kind: check.ShotIDs, shot: func(e *record.Shot) { e.Shot = record.Int(0) }},
	"other client IDs":   {kind: check.ClientIDs, verdict: func(e *record.Verdict) { e.Client = plus(e.Client, 1) }},
	"frames' client":     {kind: check.ClientIDs, frame: func(e *record.Frame) { e.Client = other(e.Client) }},
	"other entity IDs":   {kind: check.EntityIDs, row: func(e *record.Entity, _ geom.Vec) { e.ID = other(e.ID) }, only: "frame"},
	"no hitboxes": {kind: check.NoHitboxes, only: "frame", row: func(e *record.Entity, _ geom.Vec) {
		e.Radius, e.Box, e.Capsule = 0, geom.Vec{}, geom.Vec{}
	}},
	"drawn in cm":      {kind: check.Space, row: func(e *record.Entity, _ geom.Vec) { e.Pos = e.Pos.Scale(100) }, only: "frame"},
	"drawn mirrored":   {kind: check.Space, row: func(e *record.Entity, _ geom.Vec) { e.Pos.X, e.Pos.Z = -e.Pos.X, -e.Pos.Z }, only: "frame"},
	"full sizes":       {kind: check.FullSizes, row: doubled},
	"full sizes drawn": {kind: check.FullSizes, row: doubled, only: "frame"},
	"feet":             {kind: check.Feet, row: atFeet},
	"feet drawn":       {kind: check.Feet, row: atFeet, only: "frame"},
	"a root's offset":  {kind: check.Feet, row: func(e *record.Entity, up geom.Vec) { e.Pos = e.Pos.Sub(up.Scale(0.9)) }},
	"degrees":          {kind: check.Degrees, row: func(e *record.Entity, _ geom.Vec) { e.Angle *= 180 / math.Pi }},
	"w first":          {kind: check.QuaternionOrder, row: wFirst},
	"w first drawn":    {kind: check.QuaternionOrder, row: wFirst, only: "frame"},
	"no shooter":       {kind: check.NoShooter, shot: func(e *record.Shot) { e.Shooter = record.ID{} }},
	"another shooter":  {kind: check.NoShooter, shot: func(e *record.Shot) { e.Shooter = other(e.Shooter) }},
	"no life":          {kind: check.NoLife, row: func(e *record.Entity, _ geom.Vec) { e.Life = record.Opt[int64]{} }},
	"verdcit":          {kind: check.EventType, rename: [2]string{"verdict", "verdcit"}},
	"fire":             {kind: check.EventType, rename: [2]string{"shot", "fire"}},
}
