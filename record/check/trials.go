package check

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/pairing"
	"github.com/hindsight/hindsight/record/internal/tickline"
	"github.com/hindsight/hindsight/record/internal/walls"
	"github.com/hindsight/hindsight/record/internal/world"
)

// trials keeps the first shots of a recording with the hitboxes near them, to be judged again under each reading.
type trials struct {
	all     []*trial
	rows    int // that all hold
	screens map[record.ID]*screen
	scratch world.World
	weapons map[string]weapon // as each was last fired, for a verdict that has no shot

	line   *tickline.Line
	ledger *pairing.Ledger[*trial] // a shot that is not on trial has nil; it is let go once every trial is over
	newest *pairing.Entry[*trial]  // that of the last trial

	meshes    []record.Custom // left unparsed, since most recordings never need them
	meshBytes int
	walls     walls.Rule // has not been given the meshes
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
	weapon
	laterLeg bool // it starts where a beam bounced or passed through something

	outcome record.Outcome // empty until it is judged
	target  record.ID
	part    string
}

// weapon is what a shot says of its kind, and a verdict does not.
type weapon struct {
	reach  record.Opt[float64]
	radius float64
	flies  bool
}

// attempt is one side's ray and hitboxes.
type attempt struct {
	at          Place
	aimed       bool // the ray is known
	own         bool // this side recorded it
	origin, aim geom.Vec
	wall        record.Opt[float64]
	reach       record.Opt[float64] // if this side gives its own
	rows        []record.Entity     // nil if they were not recorded
}

const (
	maxTrials    = 400
	maxTrialRows = 12_000
	maxScreens   = 64
	maxWeapons   = 64
	// maxPellets keeps a shotgun from using up the trials.
	maxPellets   = 3
	maxMeshBytes = 8 << 20
	// freshFrame is how old a frame may be, in seconds, and still be what a shot was aimed at.
	freshFrame = 0.25
)

func newTrials(s record.Session) *trials {
	line := tickline.New(s)
	return &trials{screens: map[record.ID]*screen{}, weapons: map[string]weapon{}, line: line, ledger: pairing.New[*trial](s, line)}
}

// full reports whether no more trials may be opened.
func (t *trials) full() bool { return len(t.all) >= maxTrials || t.rows >= maxTrialRows }

func (t *trials) add(e *event) {
	t.walls.AddWall(cmp.Or(e.shot.Wall, e.verdict.Wall))
	if mesh, ok := e.Event.(record.Custom); ok && t.meshBytes < maxMeshBytes && mesh.Known() == "mesh" {
		t.meshes = append(t.meshes, mesh)
		t.meshBytes += len(mesh.Extra)
	}
	if t.full() && t.newest.Expired() { // entries expire in order, so no trial can get its verdict any more
		t.ledger, t.screens = nil, nil
		return
	}
	t.line.Add(e.Event)
	switch v := e.Event.(type) {
	case record.Frame:
		t.addFrame(&v)
	case record.Shot:
		t.addShot(t.ledger.Fire(&v, &e.shot), &v, &e.shot, e.at)
	case record.Verdict:
		t.addVerdict(t.ledger.Judge(&v, &e.verdict), &v, &e.verdict, e.at)
	}
	t.ledger.Expire(e.Time(), nil)
}

func (t *trials) addFrame(e *record.Frame) {
	if t.screens[e.Client] == nil && len(t.screens) < maxScreens {
		t.screens[e.Client] = new(screen)
	}
	if s := t.screens[e.Client]; s != nil && !t.full() {
		s.t, s.rows = e.T.Seconds(), append(s.rows[:0], e.Entities...)
	}
}

// open returns the trial of a shot, which it starts if there is none yet. It returns nil if there is no room for one.
func (t *trials) open(entry *pairing.Entry[*trial]) *trial {
	if entry.Data == nil && !t.full() && entry.Pellet.Value < maxPellets {
		entry.Data, t.newest = &trial{laterLeg: entry.Leg > 0}, entry
		if entry.Head != nil && entry.Head.Data != nil {
			entry.Data.shooter = entry.Head.Data.shooter
		}
		t.all = append(t.all, entry.Data)
	}
	return entry.Data
}

func (t *trials) addShot(entry *pairing.Entry[*trial], e *record.Shot, d *record.ShotDetails, at Place) {
	fired := t.open(entry)
	if fired == nil {
		return
	}
	fired.shooter, fired.weapon = e.Shooter, weapon{e.Range, d.Radius, entry.Flies}
	if !fired.laterLeg && len(t.weapons) < maxWeapons {
		t.weapons[d.Weapon] = fired.weapon
	}
	fired.client = attempt{at: at, aimed: true, own: true, origin: e.Origin, aim: e.Aim, wall: d.Wall}
	if s := t.screens[e.Client]; s != nil && math.Abs(at.T-s.t) < freshFrame {
		fired.client.rows = t.near(&fired.client, s.rows, e.Shooter)
	}
}

// addVerdict takes the first verdict of a shot. One that comes before any shot is of use only if it has its own ray.
func (t *trials) addVerdict(entry *pairing.Entry[*trial], e *record.Verdict, d *record.VerdictDetails, at Place) {
	ownRay := e.Origin.Set && e.Aim.Set
	wholeRay := ownRay && (entry.Leg == 0 || d.Range.Set) // nothing else says how far a later leg reaches
	if d.Bot || entry.Verdicts > 1 || !entry.HasShot && !wholeRay || t.open(entry) == nil {
		return
	}
	judged := entry.Data
	if !entry.HasShot {
		judged.weapon = t.weapons[d.Weapon]
	}
	judged.outcome, judged.target, judged.part = e.Outcome, e.Target, d.Part
	judged.flies = judged.flies || entry.Flies

	server := &judged.server
	*server = judged.client
	server.at, server.own, server.rows, server.reach = at, ownRay, nil, d.Range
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

// near returns a copy of the rows of one entity, of each that the ray could touch under any reading,
// and of the one that it passes closest to, which larger hitboxes would put in its way.
func (t *trials) near(a *attempt, rows []record.Entity, wanted record.ID) []record.Entity {
	rays := []geom.Ray{a.ray(&asRecorded, math.Inf(1)), a.ray(&directionReading, math.Inf(1))}
	t.scratch.Load(rows)
	inReach := map[record.ID]bool{}
	var closest record.ID
	least := math.Inf(1)
	for i := range t.scratch.Bodies {
		b := &t.scratch.Bodies[i]
		if b.Count() == 0 {
			continue
		}
		around := geom.Shape{Center: b.Pos, Radius: 3 * b.Reach()}
		if b.ID == wanted || around.Distance(a.origin) <= 0 || rays[0].Test(around).Hit() || rays[1].Test(around).Hit() {
			inReach[b.ID] = true
		}
		if along := b.Pos.Sub(a.origin).Dot(rays[0].Dir); along > around.Radius {
			if aside := rays[0].At(along).Dist(b.Pos); aside < least {
				closest, least = b.ID, aside
			}
		}
	}
	kept := []record.Entity{}
	for i := range rows {
		if rows[i].ID == closest || inReach[rows[i].ID] {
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
