package shots

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// diagnosis is the part of one in progress that rays and projectiles share. It fills in its Shot.
type diagnosis struct {
	*Shot
	match    *match.Match
	evidence *match.Shot
	// These are the evidence's. Each may be nil, but not both of the first two.
	fired  *match.Firing
	judged *match.Judging
	landed *match.Landing

	weapon *weapon
	claim  probe.Claim // the verdict's
	// The shot's four ticks, unwrapped. One that is not known is NaN.
	drawnAt, claimedAt, usedAt, judgedAt float64
}

// begin reads what the events say outright.
func (r *run) begin(s *match.Shot) diagnosis {
	unknown := math.NaN()
	d := diagnosis{
		Shot:  &Shot{Client: s.Client, ID: s.Shot, Pellet: s.Pellet, Verdict: None},
		match: r.match, evidence: s, fired: s.Fired, judged: s.Judged, landed: s.Landed,
		drawnAt: unknown, claimedAt: unknown, usedAt: unknown, judgedAt: unknown,
	}
	d.Basis = Basis{setup: r.match.Setup, Order: s.Order, Pull: s.Pull, inGap: s.InGap}
	if d.fired != nil {
		d.readShot()
	}
	if d.judged != nil {
		d.readVerdict()
	}
	d.findLeanness()
	d.weapon = r.weaponOf(d.Weapon, d.fired)
	return d
}

func (d *diagnosis) readShot() {
	f := d.fired
	d.Shooter, d.Weapon, d.Fired = f.Shooter, f.Details.Weapon, record.Some(f.T)
	d.clientKnown, d.Leg = f.ClientKnown, f.Details.Leg
	d.ClaimedTick, d.claimedAt = d.readTick(f.RenderTick, f.Now)
	if f.Screen != nil && d.Shooter.IsZero() {
		d.Shooter = ownBody(&f.Screen.World, f.Origin)
	}
}

func (d *diagnosis) readVerdict() {
	v := d.judged
	d.claim = v.Claim
	d.Verdict, d.Reason, d.Hits = v.Outcome, v.Reason, v.Claim.Struck
	d.Weapon, d.Judged = cmp.Or(d.Weapon, v.Details.Weapon), record.Some(v.T)
	d.JudgedTick, d.judgedAt = d.readTick(float64(v.Tick), v.Now)
	d.Leg = cmp.Or(d.Leg, v.Details.Leg)
	if v.RewindTick.Set {
		d.UsedTick, d.usedAt = d.readTick(v.RewindTick.Value, v.Now)
	} else if d.neverRewinds() && !d.isRefused() {
		d.UsedTick, d.usedAt = d.JudgedTick, d.judgedAt
	}
	if d.fired == nil && v.RenderTick.Set {
		d.ClaimedTick, d.claimedAt = d.readTick(v.RenderTick.Value, v.Now)
	}
	if v.Poses != nil && len(v.Poses.Bodies) > 0 {
		d.testedAt = v.Poses.Bodies[0].Pos
	}
}

// readTick returns a tick both as the game numbers it, and unwrapped.
func (d *diagnosis) readTick(number, now float64) (record.Opt[float64], float64) {
	return match.Finite(number), d.match.Clock.Place(number, now)
}

func (d *diagnosis) setDrawnTick(number float64) {
	d.DrawnTick, d.drawnAt = d.readTick(number, d.fired.Now)
}

// client returns the shooter's. There is one whenever the shot's own event is recorded.
func (d *diagnosis) client() *match.Client { return d.match.Clients[d.Client] }

// emptyScene is what each side's scene starts as: the scenery, and a shooter who cannot be hit.
func (d *diagnosis) emptyScene() probe.Scene {
	scene := probe.Scene{Scenery: d.setup.Fixed}
	if d.fired != nil {
		scene.Spared = []record.ID{d.Shooter}
	}
	return scene
}

func (d *diagnosis) truthAt(tick float64) truth.Moment { return d.match.TruthFor(d.evidence, tick) }

// trueBody returns the target as the server's own ticks have it, or nil.
func (d *diagnosis) trueBody(tick float64) *world.Body {
	m := d.truthAt(tick)
	if b := m.Body(d.Target); b != nil && b.Pos.Finite() {
		return d.asRoot(b)
	}
	if !geom.Finite(tick) {
		return nil
	}
	return d.setup.Fixed.Find(d.Target)
}

// lifeOf returns the life of a body that was drawn for a tick. If it is where the server then had it, it is of the server's
// life, whatever number the client gave it: some clients never learn that.
func (d *diagnosis) lifeOf(drawn *world.Body, tick float64) record.Opt[int64] {
	then := d.truthAt(tick)
	if pos, life, known := then.Pos(drawn.ID); known && life.Set && drawn.Life.Set && pos.Dist(drawn.Pos) <= drawn.Size() {
		return life
	}
	return drawn.Life
}

// ownBody finds the shooter for a game that names none, which still does not shoot itself.
func ownBody(w *world.World, muzzle geom.Vec) record.ID {
	for i := range w.Bodies {
		b := &w.Bodies[i]
		if b.Predicted && (len(b.Parts) > 0 || isInside(muzzle, b, 0)) {
			return b.ID
		}
	}
	return record.ID{}
}

// isInside reports whether a point is within slack of a body's hitboxes.
func isInside(point geom.Vec, b *world.Body, slack float64) bool {
	for i := range b.Count() {
		if b.Hitbox(i).Distance(point) <= slack {
			return true
		}
	}
	return false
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

// state is how an entity takes part in a ray test.
type state int

const (
	unknownState state = iota
	absent
	ignored
	aBlocker
	aTarget
)

func stateOf(b *world.Body) state {
	switch {
	case b == nil:
		return absent
	case b.Ignored:
		return ignored
	case b.Blocks:
		return aBlocker
	}
	return aTarget
}

// changedMeanwhile reports whether the truth has the target die, spawn or change its state while the shot was on its way.
func (d *diagnosis) changedMeanwhile() bool {
	tick := d.setup.UsualTick
	from, to := math.Floor(d.drawnAt), d.judgedAt+tick
	if d.landed != nil {
		to = max(to, d.landed.Now)
		from = max(from, d.match.Truth.Oldest()+tick)
	}
	first := d.truthAt(from - tick)
	was, _ := first.Around(d.Target)
	for recorded := range d.match.Truth.Recorded(from, to) {
		m := d.truthAt(recorded)
		is, _ := m.Around(d.Target)
		if first.Known() && (stateOf(is) != stateOf(was) || is != nil && match.LivesDiffer(is.Life, was.Life)) {
			return true
		}
	}
	return false
}

// findRounding works out how far the target moves, around some ticks, in the least time that a tickless game can tell apart.
func (d *diagnosis) findRounding(ticks ...float64) {
	for _, tick := range ticks {
		if !d.setup.Tickless {
			return
		}
		before, after := d.truthAt(tick-d.setup.SameTick), d.truthAt(tick+d.setup.SameTick)
		from, life, known := before.Pos(d.Target)
		if to, laterLife, stillKnown := after.Pos(d.Target); known && stillKnown && life == laterLife {
			d.rounding = max(d.rounding, float64(0.6*from.Dist(to))) // a little over half of two such times
		}
	}
}
