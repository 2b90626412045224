package explain

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// noticeable is the share of a hitbox's size that a player could see.
const noticeable = 0.05

// diagnosis is that of one shot, in progress.
type diagnosis struct {
	*Shot
	*evidence
	analyzer *Analyzer
	useLevel bool
	claim    probe.Claim // the verdict's

	// The shot's four ticks, on the line. One that is not known is NaN.
	drawnAt, claimedAt, usedAt, judgedAt float64

	// The same test in three worlds: as drawn, as rewound, and at the verdict's tick.
	screen, server, present side
	swaps                   []swap // one for each of Steps
}

// side is one party's test of the shot.
type side struct {
	scene               probe.Scene // its World is nil if the recording does not have it
	sweep               probe.Sweep
	atWall, wallDerived bool
	result              probe.Result
	tested              bool          // result is there: the scene has hitboxes, and the ray is known
	target              probe.Contact // the sweep against the shot's Target
}

func (s *side) test() {
	s.result = s.sweep.Against(s.scene)
	s.tested = true
}

func (s *side) outcome() record.Outcome {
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

func (a *Analyzer) diagnose(ev *evidence, useLevel bool) *Shot {
	unknown := math.NaN()
	d := &a.scratch
	*d = diagnosis{
		Shot:     &Shot{Verdict: None, setup: a.setup, order: ev.order, pull: ev.pull, inGap: ev.gap},
		swaps:    d.swaps[:0],
		evidence: ev, analyzer: a, useLevel: useLevel,
		drawnAt: unknown, claimedAt: unknown, usedAt: unknown, judgedAt: unknown,
	}
	for _, s := range d.sides() {
		s.scene.Scenery = a.setup.scenery
		s.target = probe.NoContact()
	}
	if ev.fired != nil {
		d.readShot()
	}
	if ev.judged != nil {
		d.readVerdict()
	}
	if ev.flies {
		d.diagnoseFlight()
	} else {
		d.diagnoseRay()
	}
	if ev.verdicts > 1 {
		d.duplicated(ev)
	}
	if a.policy != nil && ev.judged != nil && !ev.flies {
		d.whatIf = d.rejudge(a.policy)
	}
	return d.Shot
}

func (d *diagnosis) diagnoseRay() {
	d.chooseTarget()
	d.findClamp()
	d.setAges()
	d.walk()
	d.decide()
	d.lookForCover()
}

func (d *diagnosis) sides() [3]*side { return [3]*side{&d.screen, &d.server, &d.present} }

func (d *diagnosis) truthAt(place float64) truth.Moment {
	if d.saved != nil && place < d.analyzer.truth.Oldest() {
		return d.saved.At(place)
	}
	return d.analyzer.truth.At(place)
}

// slack is the distance below which a difference says nothing: the engine's tolerance, or a share of the target.
func (s *Shot) slack(share float64) float64 {
	return max(s.setup.tolerance.Value, float64(share*s.size))
}

// aim gives a side its sweep, which ends at the wall.
func (d *diagnosis) aim(s *side, origin, aim geom.Vec, w *weapon, wall record.Opt[float64]) {
	s.sweep = probe.Sweep{Ray: geom.Aim(origin, aim, w.reach), Radius: w.radius, Pierce: w.pierce}
	if s.sweep.IsOverlap() {
		s.sweep = probe.Overlap(origin, w.radius)
		return
	}
	if !wall.Set && d.useLevel {
		wall = d.analyzer.level.Cast(s.sweep.Ray)
		s.wallDerived = wall.Set
	}
	if wall.Set && wall.Value <= s.sweep.Range {
		s.sweep.Range, s.atWall = wall.Value, true
	}
}

func (d *diagnosis) readShot() {
	f := d.fired
	d.Client, d.ID, d.Shooter, d.Fired = f.Client, f.Shot.Shot, f.Shooter, record.Some(f.T)
	d.Weapon, d.Pellet = f.details.Weapon, f.details.Pellet
	d.ClaimedTick, d.primed = finite(f.RenderTick), f.primed
	d.claimedAt = d.analyzer.line.Place(f.RenderTick, f.present)
	d.aim(&d.screen, f.Origin, f.Aim, d.weapon(), f.details.Wall)
	if f.screen != nil && d.Shooter.IsZero() {
		d.Shooter = ownBody(&f.screen.World, &d.screen.sweep)
	}
	for _, s := range d.sides() {
		s.scene.Spared = []record.ID{d.Shooter}
	}
	if f.screen == nil || !f.screen.HasHitboxes() || d.flies {
		return
	}
	d.drawn(f.screen.renderTick)
	d.unfair = f.T-f.screen.t > datedFrame
	d.screen.scene.World = &f.screen.World
	d.screen.test()
	d.OnScreen, d.SeenHits = d.screen.outcome(), d.screen.result.Struck()
}

func (d *diagnosis) drawn(tick float64) {
	d.DrawnTick = finite(tick)
	d.drawnAt = d.analyzer.line.Place(tick, d.fired.present)
}

// ownBody finds the shooter for a game that names none, which still does not shoot itself.
func ownBody(w *world.World, sweep *probe.Sweep) record.ID {
	for i := range w.Bodies {
		b := &w.Bodies[i]
		if b.Predicted && (len(b.Parts) > 0 || startsIn(sweep, b, 0)) {
			return b.ID
		}
	}
	return record.ID{}
}

// startsIn reports whether a sweep starts within slack of a body's hitboxes.
func startsIn(sweep *probe.Sweep, b *world.Body, slack float64) bool {
	for i := range b.Count() {
		if b.Hitbox(i).Distance(sweep.Origin) <= slack {
			return true
		}
	}
	return false
}

func (d *diagnosis) readVerdict() {
	v, line := d.judged, d.analyzer.line
	d.claim = v.claim()
	d.Client, d.ID, d.Verdict, d.Reason, d.Hits = v.Client, v.Shot, v.Outcome, v.Reason, d.claim.Struck
	d.Weapon, d.Pellet = cmp.Or(d.Weapon, v.details.Weapon), v.details.Pellet
	d.Judged, d.JudgedTick = record.Some(v.T), record.Some(float64(v.Tick))
	d.judgedAt = line.Place(float64(v.Tick), v.present)
	if v.RewindTick.Set {
		d.UsedTick = finite(v.RewindTick.Value)
		d.usedAt = line.Place(v.RewindTick.Value, v.present)
	}
	if d.fired == nil && v.RenderTick.Set {
		d.ClaimedTick = finite(v.RenderTick.Value)
		d.claimedAt = line.Place(v.RenderTick.Value, v.present)
	}
	if v.rewound != nil && len(v.rewound.Bodies) > 0 {
		d.testedAt = v.rewound.Bodies[0].Pos
	}
	if d.flies {
		return
	}
	if v.Outcome != record.Refused {
		d.server.scene.World = v.rewound
	}
	if !v.details.Bot || v.rewound != nil {
		now := d.truthAt(d.judgedAt)
		d.present.scene.World = now.World()
	}
	if d.aimServer() {
		d.testServer()
	}
}

// aimServer gives the server's two sides the ray that it tested, and reports whether that is known.
func (d *diagnosis) aimServer() bool {
	v := d.judged
	origin, aim, wall := v.Origin, v.Aim, v.details.Wall
	if f := d.fired; f != nil {
		if !origin.Set && !aim.Set {
			wall = cmp.Or(wall, f.details.Wall)
		}
		origin, aim = record.Some(origin.Or(f.Origin)), record.Some(aim.Or(f.Aim))
	}
	if !origin.Set || !aim.Set {
		return false
	}
	d.aim(&d.server, origin.Value, aim.Value, d.weapon(), wall)
	d.server.sweep.Pierce = d.server.sweep.Pierce || len(d.claim.Struck) > 1 || d.fired == nil && d.claim.Whole
	d.present.sweep, d.present.atWall, d.present.wallDerived = d.server.sweep, d.server.atWall, d.server.wallDerived
	return true
}

func (d *diagnosis) testServer() {
	knowsShooter := d.fired != nil || d.spareShooter()
	if w := d.server.scene.World; w != nil && w.HasHitboxes() && d.hasShapesFor(w) {
		d.server.test()
		d.Consistent = d.checkVerdict()
	}
	if w := d.present.scene.World; w != nil && w.HasHitboxes() && knowsShooter {
		d.present.test()
		d.WithoutRewind = d.present.outcome()
	}
}

// hasShapesFor reports whether those whom the verdict names were recorded with a hitbox, if at all.
func (d *diagnosis) hasShapesFor(w *world.World) bool {
	for _, struck := range d.claim.Struck {
		if b := w.Find(struck.Target); b != nil && b.Count() == 0 {
			return false
		}
	}
	return true
}

// spareShooter is for a verdict without its shot. It spares whoever the ray starts in, and the one
// entity that the server left untested. It reports whether that leaves no doubt about the present.
func (d *diagnosis) spareShooter() (sure bool) {
	rewound, present := d.judged.rewound, d.present.scene.World
	var spared, untested []record.ID
	for _, w := range []*world.World{rewound, present} {
		for i := 0; w != nil && i < len(w.Bodies); i++ {
			b := &w.Bodies[i]
			if !b.Blocks && d.claim.Names(b.ID) == nil && startsIn(&d.server.sweep, b, d.setup.tolerance.Value) {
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

func (d *diagnosis) chooseTarget() {
	idOf := func(contacts ...probe.Contact) record.ID {
		if len(contacts) == 0 || contacts[0].Body == nil {
			return record.ID{}
		}
		return contacts[0].Body.ID
	}
	var differing, named, found record.ID
	if d.judged != nil {
		named = cmp.Or(d.Judgement().Target, d.judged.Target)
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
			d.Target = cmp.Or(idOf(s.behindWall(d.weapon().reach)...), idOf(s.result.Nearest))
		}
	}

	for _, s := range d.sides() {
		s.target = s.sweep.Body(s.scene.Find(d.Target))
		if s.target.Body != nil && d.size == 0 {
			d.size = s.target.Body.Size()
		}
	}
	d.Seen, d.Tested, d.Present = d.screen.export(), d.server.export(), d.present.export()
	if b := d.screen.target.Body; b != nil && b.Tick.Set {
		d.drawn(b.Tick.Value)
	}
	if stop := d.present.result.Stop; stop.Body != nil && stop.Body.ID != d.Target && !stop.Blocks {
		d.detour = "hit " + Name(&stop.Body.Entity)
	} else if obstacle := d.present.obstacle(); obstacle != nil {
		d.detour = "been stopped by " + Name(&obstacle.Entity)
	}
}
