package shots

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/words"
	"github.com/hindsight/hindsight/record/internal/world"
)

// crossing is a step of the server's flight that contradicts its verdict.
type crossing struct {
	name      string
	part      string
	tick      float64 // the game's number
	margin    float64
	tunnelled bool
	// borrowed says that the ticks lack the parts, so it is only supposed that they stood as at the end of the flight.
	borrowed bool
}

// checkFlight tests the server's verdict against its own path and poses.
func (p *projectile) checkFlight() {
	c := &p.tested
	if c.Path == nil || c.scene.World == nil || !p.hasShapesFor(c.scene.World) {
		return
	}
	p.crossed = p.findCrossing()
	if p.crossed != nil {
		p.Consistent = record.Opt[bool]{Set: !p.crossed.borrowed}
		return
	}
	for i, struck := range c.claim.Struck {
		b := c.scene.Find(struck.Target)
		if b != nil && p.reaches(b, struck.Part) {
			continue
		}
		// Without the shot its size is not known, and without a blast how it could hit several.
		if b == nil || !p.weapon.fromShot || c.blast == 0 && (i > 0 || len(c.claim.Struck) > 1) {
			return
		}
		contact := p.gauge(&course{Path: c.Path, step: len(c.Path) - 1}, c.blast).Pose(b.Pose())
		p.crossed = &crossing{name: words.Name(&b.Entity), part: struck.Part, margin: max(0, contact.Margin)}
		p.Consistent = record.Some(false)
		return
	}
	p.Consistent = record.Some(true)
}

func (p *projectile) errorFor(b *world.Body) float64 {
	return max(p.setup.Tolerance.Value, float64(10*world.Rounding*b.Size()))
}

// reaches reports whether the server's last step, or its burst, can have hit a body.
func (p *projectile) reaches(b *world.Body, part string) bool {
	c := &p.tested
	last, burst := c.Sweep(len(c.Path)-1, p.weapon.radius), probe.Overlap(c.End().Pos, c.blast)
	if named := b.Part(part); named != nil && c.blast == 0 {
		return last.Sweep(named.Shape, p.weapon.radius).Margin <= p.errorFor(b)
	}
	return min(last.Body(b).Least, burst.Body(b).Least) <= p.errorFor(b)
}

// findCrossing looks for the first step that goes through a target which the verdict spares.
func (p *projectile) findCrossing() *crossing {
	c := &p.tested
	type candidate struct {
		*world.Body
		reach float64
	}
	var targets []candidate
	shooter := cmp.Or(p.Shooter, p.launcher())
	for i := range c.scene.World.Bodies {
		if b := &c.scene.World.Bodies[i]; stateOf(b) == aTarget && b.ID != shooter && b.Count() > 0 {
			targets = append(targets, candidate{b, 2 * b.Reach()}) // twice, for the other poses that it may take
		}
	}
	if len(c.claim.Struck) == 0 && c.claim.Hit || !p.historyIsTruth() {
		return nil
	}
	for i := 1; i < len(c.Path); i++ {
		sweep, moment, last := c.Sweep(i, p.weapon.radius), p.truthAt(c.Path[i].Tick), i == len(c.Path)-1
		for _, target := range targets {
			b, borrowed := target.Body, false
			if !last {
				pos, life, known := moment.Pos(b.ID)
				if !known || match.LivesDiffer(life, b.Life) || pos.Dist(sweep.Origin) > target.reach+sweep.Range+p.weapon.radius {
					continue
				}
				if before, after := moment.Around(b.ID); stateOf(before) != aTarget || stateOf(after) != aTarget {
					continue
				}
				b, borrowed = p.withBorrowedParts(moment.Body(b.ID))
			}
			contact := sweep.Body(b)
			if !p.goesThrough(&sweep, &contact, last) {
				continue
			}
			found := &crossing{words.Name(&b.Entity), contact.Part, p.match.Clock.Number(c.Path[i].Tick), contact.Margin, p.tunnels(i, &contact), borrowed}
			if !borrowed || found.tunnelled && p.onlyTheEndsDiffer(b.ID) {
				return found
			}
		}
	}
	return nil
}

// onlyTheEndsDiffer reports whether the flight on screen hit someone, and took the same line at the same time as the server's.
func (p *projectile) onlyTheEndsDiffer(hit record.ID) bool {
	f := p.Flights
	return p.claimsDiffer && p.seen.claim.Names(hit) != nil && f.compared && !f.otherLaunch && !f.otherPath() && !f.late
}

// goesThrough reports whether a step surely enters a hitbox that should have ended the flight, and did not.
func (p *projectile) goesThrough(sweep *probe.Sweep, contact *probe.Contact, last bool) bool {
	claim, b, slack := &p.tested.claim, contact.Body, p.errorFor(contact.Body)
	named := claim.Names(b.ID)
	switch {
	case contact.Blocks || !(contact.Least < -slack):
		return false
	case named != nil && (b.Part(named.Part) == nil || named.Part == contact.Part || contact.Margin >= -slack):
		return false
	case !last:
		return true
	case named != nil: // in another part than the first that the step meets
		part := sweep.Sweep(b.Part(named.Part).Shape, p.weapon.radius+slack)
		return !sweep.IsOverlap() && part.Entry > contact.Entry+slack
	case claim.Hit && contact.Entry >= sweep.Range-slack: // at its end it may touch two, and name either
		return false
	}
	return !slices.ContainsFunc(claim.Struck, func(s record.Struck) bool { return p.touchesFirst(sweep, s.Target, contact) })
}

// touchesFirst reports whether the last step meets someone before another contact: a game may write the whole of that step.
func (p *projectile) touchesFirst(sweep *probe.Sweep, id record.ID, other *probe.Contact) bool {
	contact := sweep.Body(p.tested.scene.Find(id))
	return contact.Known() && contact.Least <= p.errorFor(other.Body) && contact.Entry <= other.Entry+p.errorFor(other.Body)
}

// historyIsTruth reports whether the poses of the last step are the truth's. Only then does the truth stand for those of earlier steps.
func (p *projectile) historyIsTruth() bool {
	moment := p.truthAt(p.tested.End().Tick)
	for i := range p.tested.scene.World.Bodies {
		b := &p.tested.scene.World.Bodies[i]
		pos, life, known := moment.Pos(b.ID)
		if known && b.ID != p.Shooter && stateOf(b) == aTarget && !match.LivesDiffer(life, b.Life) && pos.Dist(b.Pos) > p.errorFor(b) {
			return false
		}
	}
	return true
}

// launcher is for a verdict without its shot: whoever stood nearest to the launch.
func (p *projectile) launcher() (id record.ID) {
	launch, least := p.tested.Path[0], math.Inf(1)
	moment := p.truthAt(launch.Tick)
	for _, b := range p.tested.scene.World.Bodies {
		if pos, _, known := moment.Pos(b.ID); known {
			b.Pos = pos
		}
		if distance := b.Pos.Dist(launch.Pos); distance < least && distance <= 2*b.Reach() {
			id, least = b.ID, distance
		}
	}
	return id
}

// tunnels reports whether both ends of step i miss the hitbox of a contact, each at its own tick.
func (p *projectile) tunnels(i int, contact *probe.Contact) bool {
	misses := func(b *world.Body, at geom.Vec) bool {
		point := probe.Overlap(at, p.weapon.radius)
		margin := point.Body(b).Least
		if part := b.Part(contact.Part); part != nil {
			margin = part.Distance(at) - p.weapon.radius
		}
		return margin > -p.errorFor(b)
	}
	from, to := p.tested.Path[i-1], p.tested.Path[i]
	moment := p.truthAt(from.Tick)
	before, _ := p.withBorrowedParts(moment.Body(contact.Body.ID))
	return misses(cmp.Or(before, contact.Body), from.Pos) && misses(contact.Body, to.Pos)
}
