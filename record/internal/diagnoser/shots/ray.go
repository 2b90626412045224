package shots

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/words"
	"github.com/hindsight/hindsight/record/internal/world"
)

// datedFrame is the age at which a frame may have been followed by others that the game did not record.
const datedFrame = 250 * time.Millisecond

// ray is the diagnosis of a shot that hits at once.
type ray struct {
	diagnosis
	useLevel bool // the level's mesh stops it
	// The same test in three worlds: as drawn, as rewound, and at the verdict's tick.
	screen, server, present side
	swaps                   []swap  // one for each of Steps
	askedAt                 float64 // the tick that the server was asked to rewind to, as far as the walk goes
	found                   rayFacts
	limitHabit              // known only under a Policy
}

// side is one party's test of a ray.
type side struct {
	scene               probe.Scene // its World is nil if the recording does not have it
	sweep               probe.Sweep
	atWall, wallDerived bool
	result              probe.Result
	tested              bool          // result is there: the scene has hitboxes, and the ray is known
	target              probe.Contact // the sweep against the shot's Target
}

func (s *side) test() record.Outcome {
	s.result = s.sweep.Against(s.scene)
	s.tested = true
	if len(s.result.Hits) > 0 {
		return record.Hit
	}
	return record.Miss
}

// obstacle returns what stopped the sweep on its way to the target, or nil.
func (s *side) obstacle() *world.Body { return s.result.Obstacle(&s.target) }

// behindWall returns whom the sweep would have hit if the level had not ended it.
func (s *side) behindWall(reach float64) []probe.Contact {
	if !s.atWall {
		return nil
	}
	onward := s.sweep
	onward.Range = reach
	return onward.Against(s.scene).Hits
}

// export returns the test against the target, in a form that outlives the scene.
func (s *side) export() Test {
	t := Test{
		Ray: s.sweep.Ray, Approach: s.target.Approach, Part: s.target.Part,
		Radius: s.sweep.Radius, AtWall: s.atWall, WallDerived: s.wallDerived,
	}
	if s.target.Body != nil {
		t.Entity = s.target.Body.Row(s.target.Part)
	}
	return t
}

func (d *ray) sides() [3]*side { return [3]*side{&d.screen, &d.server, &d.present} }

func (d *ray) examine() {
	scene := d.emptyScene()
	for _, s := range d.sides() {
		s.scene = scene
	}
	if d.fired != nil {
		d.testScreen()
	}
	if d.judged != nil {
		d.testServer()
	}
	d.chooseTarget()
	d.measureTarget()
	d.findRounding(d.drawnAt, d.usedAt)
	d.findClamp()
	if wayUp := d.setAges(); wayUp.Set && !d.isBots() {
		d.WayUp = wayUp
	}
	d.walk()
	d.lookForCover()
	d.stepsMislead = d.stepsMislead || d.statesDiffer() || d.otherLife() != nil
}

func (d *ray) differs() record.Opt[bool] {
	if !d.screen.tested {
		return record.Opt[bool]{}
	}
	_, differs := d.screen.result.Differs(d.claim)
	return record.Some(differs)
}

// aim gives a side its sweep, which ends at the wall.
func (d *ray) aim(s *side, origin, aim geom.Vec, reach float64, wall record.Opt[float64]) {
	s.sweep = probe.Sweep{Ray: geom.Aim(origin, aim, reach), Radius: d.weapon.radius, Pierce: d.weapon.pierce}
	if s.sweep.IsOverlap() {
		s.sweep = probe.Overlap(origin, d.weapon.radius)
		return
	}
	if !wall.Set && d.useLevel {
		wall = d.match.Level().Cast(s.sweep.Ray)
		s.wallDerived = wall.Set
	}
	if wall.Set && wall.Value <= s.sweep.Range {
		s.sweep.Range, s.atWall = wall.Value, true
	}
}

func (d *ray) testScreen() {
	f := d.fired
	d.aim(&d.screen, f.Origin, f.Aim, d.weapon.reach, f.Details.Wall)
	if f.Screen == nil || !f.Screen.HasHitboxes() {
		return
	}
	d.setDrawnTick(f.Screen.RenderTick)
	d.stepsMislead = f.T-f.Screen.T > datedFrame
	d.screen.scene.World = &f.Screen.World
	d.OnScreen = d.screen.test()
	d.SeenHits = d.screen.result.Struck()
}

func (d *ray) testServer() {
	if !d.isRefused() {
		d.server.scene.World = d.judged.Poses
	}
	if !d.isBots() || d.judged.Poses != nil {
		now := d.truthAt(d.judgedAt)
		d.present.scene.World = now.World()
	}
	if !d.aimServer() {
		return
	}
	knowsShooter := d.fired != nil || d.spareShooter()
	if w := d.server.scene.World; w != nil && w.HasHitboxes() && d.hasShapesFor(w) {
		d.server.test()
		d.Consistent = d.checkVerdict()
		d.onRim = !d.Consistent.Or(true) && d.hitsOnlyARim()
	}
	if w := d.present.scene.World; w != nil && w.HasHitboxes() && knowsShooter && !d.lean {
		d.WithoutRewind = d.present.test()
		if _, differs := d.present.result.Differs(d.claim); d.server.tested && !d.neverRewinds() {
			d.fitsPresent = record.Some(!differs || !d.Consistent.Or(true) && d.present.sweep.Allows(d.present.scene, d.claim, d.setup.Tolerance.Value))
		}
	}
}

// aimServer gives the server's two sides the ray that it tested, and reports whether that is known.
func (d *ray) aimServer() bool {
	v := d.judged
	origin, aim, wall := v.Origin, v.Aim, v.Details.Wall
	if f := d.fired; f != nil {
		if !origin.Set && !aim.Set {
			wall = cmp.Or(wall, f.Details.Wall)
		}
		origin, aim = record.Some(origin.Or(f.Origin)), record.Some(aim.Or(f.Aim))
	}
	if !origin.Set || !aim.Set {
		return false
	}
	d.aim(&d.server, origin.Value, aim.Value, v.Details.Range.Or(d.weapon.reach), wall)
	d.server.sweep.Pierce = d.server.sweep.Pierce || len(d.claim.Struck) > 1 || d.fired == nil && d.claim.Whole
	d.present.sweep, d.present.atWall, d.present.wallDerived = d.server.sweep, d.server.atWall, d.server.wallDerived
	return true
}

// spareShooter is for a verdict without its shot. It spares whoever the ray starts in, and the one
// entity that the server left untested. It reports whether that leaves no doubt about the present.
func (d *ray) spareShooter() (sure bool) {
	rewound, present := d.judged.Poses, d.present.scene.World
	var spared, untested []record.ID
	for _, w := range []*world.World{rewound, present} {
		for i := 0; w != nil && i < len(w.Bodies); i++ {
			b := &w.Bodies[i]
			if !b.Blocks && d.claim.Names(b.ID) == nil && d.Leg.Value == 0 && isInside(d.server.sweep.Origin, b, d.setup.Tolerance.Value) {
				spared = append(spared, b.ID)
			}
			if w == present && !b.Ignored && rewound.Find(b.ID) == nil {
				untested = append(untested, b.ID)
			}
		}
	}
	if len(untested) == 1 && rewound != nil {
		d.Shooter = untested[0]
		spared = append(spared, d.Shooter)
	}
	d.server.scene.Spared, d.present.scene.Spared = spared, spared
	return len(spared) > 0 || len(untested) == 0 || len(present.Bodies) == 1
}

// chooseTarget takes whoever the sides differ on, else whoever was hit, else the nearest miss.
func (d *ray) chooseTarget() {
	idOf := func(contacts ...probe.Contact) record.ID {
		if len(contacts) == 0 || contacts[0].Body == nil {
			return record.ID{}
		}
		return contacts[0].Body.ID
	}
	var differing, named, found record.ID
	if len(d.Hits) > 0 {
		named = d.Hits[0].Target
	}
	if d.judged != nil {
		named = cmp.Or(named, d.judged.Target)
	}
	if d.judged != nil && d.screen.tested {
		differing, _ = d.screen.result.Differs(d.claim)
	}
	if d.claim.Hit {
		found = cmp.Or(idOf(d.server.result.Hits...), idOf(d.server.result.Nearest))
	}
	d.Target = cmp.Or(differing, idOf(d.screen.result.Hits...), named, found)
	for _, s := range []*side{&d.screen, &d.server} {
		if d.Target.IsZero() && s.tested {
			d.Target = cmp.Or(idOf(s.behindWall(d.weapon.reach)...), idOf(s.result.Nearest))
		}
	}
}

func (d *ray) measureTarget() {
	for _, s := range d.sides() {
		body := s.scene.Find(d.Target)
		if s == &d.present {
			body = d.asRoot(body)
		}
		s.target = s.sweep.Body(body)
		if s.target.Body != nil && d.size == 0 {
			d.size = s.target.Body.Size()
		}
	}
	d.Seen, d.Tested, d.Present = d.screen.export(), d.server.export(), d.present.export()
	if b := d.screen.target.Body; b != nil && b.Tick.Set {
		d.setDrawnTick(b.Tick.Value)
	}
	if stop := d.present.result.Stop; stop.Body != nil && stop.Body.ID != d.Target && !stop.Blocks {
		d.detour = "hit " + words.Name(&stop.Body.Entity)
	} else if obstacle := d.present.obstacle(); obstacle != nil {
		d.detour = "been stopped by " + words.Name(&obstacle.Entity)
	}
}

// raysApart returns the most that the two rays differ, up to a distance along them.
func (d *ray) raysApart(along float64) float64 {
	return apart(d.screen.sweep.Ray, d.server.sweep.Ray, along)
}

func apart(a, b geom.Ray, along float64) float64 {
	return max(a.At(along).Dist(b.At(along)), a.Origin.Dist(b.Origin))
}
