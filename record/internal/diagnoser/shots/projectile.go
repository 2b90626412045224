package shots

import (
	"cmp"
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/flight"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Flights is where a projectile went on each side. The exported fields are those of explain.Flights.
type Flights struct {
	Seen, Tested           []record.Waypoint
	SeenBlast, TestedBlast float64
	Landed                 record.Opt[time.Duration]
	Parted                 record.Opt[record.Waypoint]
	Lag                    record.Opt[float64]
	Comparison
}

// Comparison is how two flights differ.
type Comparison struct {
	compared                bool    // both paths are sound, so the rest is known
	otherLaunch, otherSpeed bool    // by more than rounding
	apart                   float64 // the most that the two lines are
	speed                   float64 // the server's, as a share of the client's
	late                    bool    // the lag is more than steps of different lengths would give
	visiblyApart            bool    // the lines are, by enough to matter
	partedAfter             float64 // ticks of flight
}

func (f *Flights) otherPath() bool { return !f.otherLaunch && (f.Parted.Set || f.otherSpeed) }

func (f *Flights) otherBlast() bool {
	return math.Abs(f.SeenBlast-f.TestedBlast) > world.Rounding*max(f.SeenBlast, f.TestedBlast)
}

const (
	// speedSlack is how much a client may seem faster or slower just from adjusting its clock.
	speedSlack = 0.06
	// mostSetback, in seconds, is how far the time that a client draws may go back at once.
	mostSetback = 0.05
	// leastLag, in ticks, is the most that two sides are apart only because they take steps of different lengths.
	leastLag = 0.5
)

// course is one side's flight of a projectile.
type course struct {
	flight.Path       // nil if there is a problem
	problem     error // completes "The path ..."
	claim       probe.Claim
	blast       float64
	scene       probe.Scene // at its end; the World is nil if that was not recorded
	step        int         // the one at which it met the target, or passed the place where the other did
}

// tick returns the one at which the targets stood at the course's step.
func (c *course) tick() float64 { return c.Path[c.step].Tick }

// projectile is the diagnosis of a shot that takes time to fly.
type projectile struct {
	diagnosis
	seen, tested course
	claimsDiffer bool
	crossed      *crossing // a contradiction in the server's flight
	found        flightFacts
}

func (p *projectile) examine() {
	p.Flights = new(Flights)
	p.readCourses()
	p.chooseTarget()
	p.findRounding(p.drawnAt, p.usedAt)
	p.compareCourses()
	p.checkFlight()
	p.walk()
	if p.isRefused() { // any other verdict comes a whole flight after the claim
		p.setAges()
	}
	p.timeLaunch()
}

func (p *projectile) differs() record.Opt[bool] {
	return record.Opt[bool]{Value: p.claimsDiffer, Set: p.fired != nil}
}

func (p *projectile) readCourses() {
	clock, f := p.match.Clock, p.Flights
	p.seen.scene = p.emptyScene()
	p.tested.scene = p.seen.scene
	if l := p.landed; l != nil {
		f.Seen, f.SeenBlast, f.Landed = l.Path, l.Blast, record.Some(l.T)
		p.seen.claim, p.seen.blast = l.Claim, l.Blast
		p.seen.Path, p.seen.problem = flight.New(l.Path, l.Now, mostSetback*p.setup.TickRate, p.setup.UsualTick, clock.Place)
		if l.Screen != nil && l.Screen.HasHitboxes() && (!p.lean || l.Screen.HasParts()) {
			p.seen.scene.World = &l.Screen.World
		}
		p.OnScreen, p.SeenHits = record.Miss, l.Claim.Struck
		if l.Outcome == record.Hit {
			p.OnScreen = record.Hit
		}
	}
	if p.fired != nil && p.fired.Screen != nil {
		p.setDrawnTick(p.fired.Screen.RenderTick)
	}
	v := p.judged
	if v == nil || p.isRefused() {
		return
	}
	f.Tested, f.TestedBlast = v.Details.Path, v.Details.Blast
	p.tested.claim, p.tested.blast = p.claim, v.Details.Blast
	p.tested.Path, p.tested.problem = flight.New(v.Details.Path, v.Now, 0, p.setup.UsualTick, clock.Place)
	if v.Poses != nil && v.Poses.HasHitboxes() {
		p.tested.scene.World = v.Poses
	}
	if p.landed == nil && p.tested.Path != nil {
		aimedAt := cmp.Or(match.Finite(p.drawnAt), match.Finite(p.claimedAt)).Or(math.NaN())
		f.Lag = match.Finite(p.tested.Path[0].Tick - aimedAt)
	}
}

// timeLaunch notes how long the shot took to get to the server. Its verdict comes a whole flight later, so its age cannot tell.
func (p *projectile) timeLaunch() {
	if p.fired == nil || p.judged == nil || !p.judged.Received.Set {
		return
	}
	if took := p.judged.Received.Value - p.fired.T; took.Abs() < time.Second {
		p.WayUp = record.Some(took.Seconds() * p.setup.TickRate)
	}
}

// inOrder returns the course that ended after the shorter way, and then the other.
func (p *projectile) inOrder() (first, second *course) {
	if p.seen.Path != nil && p.tested.Path != nil && p.tested.End().Along < p.seen.End().Along {
		return &p.tested, &p.seen
	}
	return &p.seen, &p.tested
}

// chooseTarget prefers whoever ended one flight early, since all that the other went on to hit follows from that.
func (p *projectile) chooseTarget() {
	first, second := p.inOrder()
	if p.landed != nil && p.judged != nil {
		p.Target, p.claimsDiffer = first.claim.Differs(second.claim)
	}
	if p.claimsDiffer && p.eitherPartWillDo() {
		p.claimsDiffer = false
	}
	for _, c := range []*course{first, second} {
		if p.Target.IsZero() && len(c.claim.Struck) > 0 {
			p.Target = c.claim.Struck[0].Target
		}
	}
	for _, c := range []*course{first, second} {
		if p.Target.IsZero() && c.Path != nil && c.scene.World != nil {
			if nearest := c.Sweep(len(c.Path)-1, p.weapon.radius).Against(c.scene).Nearest.Body; nearest != nil {
				p.Target = nearest.ID
			}
		}
	}
	if b := cmp.Or(p.seen.scene.Find(p.Target), p.tested.scene.Find(p.Target)); b != nil {
		p.size = b.Size()
	}
}

// eitherPartWillDo reports whether only the part differs, and the server's last step starts inside both.
func (p *projectile) eitherPartWillDo() bool {
	seen, tested := p.seen.claim.Names(p.Target), p.tested.claim.Names(p.Target)
	b := p.tested.scene.Find(p.Target)
	if seen == nil || tested == nil || b == nil || p.tested.Path == nil {
		return false
	}
	last := p.tested.Sweep(len(p.tested.Path)-1, p.weapon.radius)
	inside := func(part string) bool { return b.Part(part) != nil && last.StartsIn(b.Part(part).Shape) }
	return inside(seen.Part) && inside(tested.Part)
}

// same is the distance within which two flights, or two poses, are one.
func (p *projectile) same() float64 {
	if p.setup.Tolerance.Set {
		return p.slack(world.Rounding)
	}
	if p.size == 0 && p.seen.Path != nil {
		return float64(10 * world.Rounding * p.seen.Stride())
	}
	return p.slack(10 * world.Rounding)
}

func (p *projectile) compareCourses() {
	f, seen, tested := p.Flights, &p.seen, &p.tested
	seen.step, tested.step = len(seen.Path)-1, len(tested.Path)-1
	if seen.Path == nil || tested.Path == nil {
		return
	}
	difference := flight.Compare(seen.Path, tested.Path, p.same())
	f.compared, f.apart, f.speed = true, difference.Apart, difference.Speed.Or(1)
	f.otherSpeed = math.Abs(f.speed-1) > speedSlack
	f.Lag, f.late = record.Some(difference.Lag), math.Abs(difference.Lag) >= leastLag*p.setup.UsualTick
	if at := difference.Parted.Value; difference.Parted.Set {
		f.Parted = record.Some(record.Waypoint{Tick: p.match.Clock.Number(at.Tick), Pos: at.Pos})
		f.partedAfter = at.Tick - tested.Path[0].Tick
	}

	first, second := p.inOrder()
	seenLaunch, testedLaunch := p.launches()
	// The launch counts only if it accounts for much of how far the flights came apart.
	byLaunch := apart(seenLaunch, testedLaunch, first.End().Along)
	tooShortToPart := min(len(seen.Path), len(tested.Path)) <= 3
	f.otherLaunch = byLaunch > p.same() && byLaunch >= f.apart/2 && (f.Parted.Set || tooShortToPart)
	if f.otherLaunch && tooShortToPart {
		f.apart = max(f.apart, byLaunch)
	}
	f.visiblyApart = f.apart > max(p.slack(noticeable), p.same())
	eachItsOwn := second.claim.Names(p.Target) != nil && (f.otherLaunch || f.otherPath())
	if first.claim.Names(p.Target) != nil && !eachItsOwn && second.End().Along > first.End().Along+p.same() {
		last := first.Sweep(first.step, 0) // its middle, since an end belongs to two steps
		second.step = second.Nearest(last.At(last.Range/2), first.End().Along, first.Stride()+second.Stride()).Step
	}
}

// launches returns each side's: the start of its path, and the direction of its first step. Where a path is too coarse
// to give that, the direction is the aim that the side recorded.
func (p *projectile) launches() (seen, tested geom.Ray) {
	f, v := p.fired, p.judged
	seen = geom.Ray{Origin: p.seen.Path[0].Pos, Dir: f.Aim.Sub(f.Origin).Unit(), Range: math.Inf(1)}
	tested = geom.Ray{Origin: p.tested.Path[0].Pos, Dir: v.Aim.Or(f.Aim).Sub(v.Origin.Or(f.Origin)).Unit(), Range: math.Inf(1)}
	if p.isFine(p.Flights.Seen) && p.isFine(p.Flights.Tested) {
		seen.Dir, tested.Dir = p.seen.Sweep(1, 0).Dir, p.tested.Sweep(1, 0).Dir
	}
	// A side that starts further along the same line has the same launch.
	shift := tested.Origin.Sub(seen.Origin)
	tested.Origin = tested.Origin.Sub(seen.Dir.Scale(shift.Dot(seen.Dir)))
	return seen, tested
}

// isFine reports whether a path's first step is short and whole, so that it has the direction of the launch.
func (p *projectile) isFine(path []record.Waypoint) bool {
	return len(path) > 2 && path[1].Pos != path[0].Pos && math.Abs(path[1].Tick-path[0].Tick) <= 2*p.setup.UsualTick
}
