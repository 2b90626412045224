package check

import (
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/world"
)

// trials keeps the first shots of a recording with the hitboxes near them, to be judged again under each reading.
type trials struct {
	all     []*trial
	waiting map[shotKey]*trial // fired, and not judged
	screens map[record.ID]*screen
	rows    int // that all hold
	scratch world.World

	meshes    []record.Custom
	meshBytes int
	walls     bool // the game records them, so a mesh stops no shot
}

type shotKey struct {
	client, shot record.ID
	pellet       record.Opt[int64]
}

// screen is a client's last frame.
type screen struct {
	t    float64
	rows []record.Entity
}

// trial is one ray as either side had it, and what came of it.
type trial struct {
	client, server attempt
	shooter        record.ID
	reach          record.Opt[float64]
	radius         float64
	flies          bool

	outcome record.Outcome // empty until it is judged
	target  record.ID
	part    string
}

// attempt is one side's ray and hitboxes.
type attempt struct {
	at          Place
	aimed       bool // the ray is known
	own         bool // this side recorded it
	origin, aim geom.Vec
	wall        record.Opt[float64]
	rows        []record.Entity // nil if they were not recorded
}

const (
	maxTrials    = 400
	maxTrialRows = 12_000
	// maxPellets keeps a shotgun from using up the trials.
	maxPellets   = 3
	maxMeshBytes = 8 << 20
	// freshFrame is how old a frame may be, in seconds, and still be what a shot was aimed at.
	freshFrame = 0.25
)

func newTrials(record.Session) *trials { return new(trials) }

func (t *trials) full() bool { return len(t.all) >= maxTrials || t.rows >= maxTrialRows }

func (t *trials) add(e *event) {
	switch v := e.Event.(type) {
	case record.Frame:
		t.addFrame(&v)
	case record.Shot:
		t.addShot(&v, &e.shot, e.at)
	case record.Verdict:
		if !e.verdict.Bot {
			t.addVerdict(&v, &e.verdict, e.at)
		}
	case record.Custom:
		t.addMesh(v)
	}
}

func (t *trials) addFrame(e *record.Frame) {
	if t.full() {
		t.screens = nil
		return
	}
	s := t.screens[e.Client]
	if s == nil {
		if len(t.screens) >= 64 {
			return
		}
		if t.screens == nil {
			t.screens = map[record.ID]*screen{}
		}
		s = new(screen)
		t.screens[e.Client] = s
	}
	s.t, s.rows = e.T.Seconds(), append(s.rows[:0], e.Entities...)
}

func (t *trials) addMesh(e record.Custom) {
	if t.meshBytes < maxMeshBytes && strings.EqualFold(e.Name, "mesh") {
		t.meshes = append(t.meshes, e)
		t.meshBytes += len(e.Extra)
	}
}

func (t *trials) addShot(e *record.Shot, d *record.ShotDetails, at Place) {
	t.walls = t.walls || d.Wall.Set
	if t.full() || d.Pellet.Value >= maxPellets {
		return
	}
	fired := &trial{shooter: e.Shooter, reach: e.Range, radius: d.Radius, flies: d.Projectile}
	fired.client = attempt{at: at, aimed: true, own: true, origin: e.Origin, aim: e.Aim, wall: d.Wall}
	if s := t.screens[e.Client]; s != nil && math.Abs(at.T-s.t) < freshFrame {
		fired.client.rows = t.near(&fired.client, s.rows, e.Shooter)
	}
	if t.waiting == nil {
		t.waiting = map[shotKey]*trial{}
	}
	t.waiting[shotKey{e.Client, e.Shot, d.Pellet}] = fired
	t.all = append(t.all, fired)
}

func (t *trials) addVerdict(e *record.Verdict, d *record.VerdictDetails, at Place) {
	t.walls = t.walls || d.Wall.Set
	key := shotKey{e.Client, e.Shot, d.Pellet}
	judged := t.waiting[key]
	delete(t.waiting, key)
	ownRay := e.Origin.Set && e.Aim.Set
	if judged == nil {
		if t.full() || !ownRay || d.Pellet.Value >= maxPellets {
			return
		}
		judged = &trial{flies: len(d.Path) > 0}
		t.all = append(t.all, judged)
	}
	judged.outcome, judged.target, judged.part = e.Outcome, e.Target, d.Part

	server := &judged.server
	*server = judged.client
	server.at, server.own, server.rows = at, ownRay, nil
	if ownRay {
		server.aimed, server.origin, server.aim = true, e.Origin.Value, e.Aim.Value
	}
	if ownRay || d.Wall.Set {
		server.wall = d.Wall
	}
	if e.Rewound != nil && t.rows < 2*maxTrialRows {
		server.rows = t.near(server, e.Rewound, e.Target)
	}
}

// near returns a copy of the rows of one entity, and of each entity that the ray could touch under any reading.
func (t *trials) near(a *attempt, rows []record.Entity, wanted record.ID) []record.Entity {
	rays := []geom.Ray{a.ray(&asRecorded, math.Inf(1)), a.ray(&directionReading, math.Inf(1))}
	t.scratch.Load(rows)
	var ids []record.ID
	for i := range t.scratch.Bodies {
		b := &t.scratch.Bodies[i]
		if b.Count() == 0 {
			continue
		}
		around := geom.Shape{Center: b.Pos, Radius: 3 * b.Reach()}
		if b.ID == wanted || around.Distance(a.origin) <= 0 || rays[0].Test(around).Hit() || rays[1].Test(around).Hit() {
			ids = append(ids, b.ID)
		}
	}
	kept := []record.Entity{}
	for i := range rows {
		if slices.Contains(ids, rows[i].ID) {
			kept = append(kept, rows[i])
		}
	}
	t.rows += len(kept)
	return kept
}

func (a *attempt) ray(r *reading, reach float64) geom.Ray {
	if r.aim {
		return geom.Aim(a.origin, a.origin.Add(a.aim), reach)
	}
	return geom.Aim(a.origin, a.aim, reach)
}
