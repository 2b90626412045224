package shots

import "github.com/hindsight/hindsight/record/incident"

const (
	recordCover = "To decide, record what can shield from a blast, as scenery or as a mesh, on both sides."
	recordLevel = "To decide, record the level as a mesh, or whatever else ends a flight as an entity that blocks."
)

func (p *projectile) prove() {
	switch p.Cause {
	case TooOld, Future:
		p.proveRefusal()
	case Ray, Flight, CatchUp, ClientView, History, Hitbox:
		p.proveLargest()
	case Blast:
		if !p.Flights.compared {
			p.doubt(Flight, `To decide, write the "path" on each verdict, or at least its last two points.`)
		} else if !p.radiusDecides() {
			p.doubt(Blocked, recordCover)
		}
	case Blocked:
		if p.found.obstacle == nil {
			p.doubt(Flight, recordLevel)
		}
	case HitTest:
		if p.crossed != nil && p.crossed.borrowed {
			p.doubt(ClientView, recordParts)
		} else if p.unavoidable {
			p.doubt(Rounding, `To decide, give the session the "tolerance" that the engine loses to rounding.`)
		}
	}
}

// proveLargest compares how far each difference moves the flight against the target. The cause is
// shown if it is much the largest, and is large enough for the miss.
func (p *projectile) proveLargest() {
	f := p.Flights
	sizes := map[incident.Cause]float64{}
	for _, s := range p.Steps {
		sizes[s.Cause] = s.moved
	}
	switch {
	case f.otherLaunch:
		sizes[Ray] = f.apart
	case f.otherSpeed:
		sizes[Flight], sizes[CatchUp] = max(f.apart, sizes[CatchUp]), 0
	case f.otherPath():
		sizes[Flight] = f.apart
	}
	if p.endedShort() {
		if !(p.closeness() <= sizes[p.Cause]) { // something else may have ended it
			p.doubt(Blocked, recordLevel)
		}
		return
	}
	for _, rival := range []incident.Cause{Ray, Flight, CatchUp, ClientView, History, Hitbox} {
		if rival != p.Cause && sizes[rival] > max(p.same(), sizes[p.Cause]/3) {
			p.doubt(rival, mendOneAtATime)
		}
	}
	if f.otherBlast() {
		p.doubt(Blast, mendOneAtATime)
	}
	switch {
	case p.isShielded(&p.seen, &p.Seen) || p.isShielded(&p.tested, &p.Tested):
		p.doubt(Blocked, recordCover)
	case p.tested.scene.World == nil && p.Cause != Ray && p.Cause != Flight:
		p.doubt(HitTest, recordPoses)
	case p.lean && p.Cause != Ray && p.Cause != Flight:
		p.doubt(Unexplained, recordParts)
	case p.Steps == nil && p.lean:
		p.doubt(NoEvidence, recordParts)
	case p.Steps == nil:
		p.doubt(NoEvidence, "To decide, record the target in the server's ticks, and the frame of each impact.")
	case p.seen.claim.Names(p.Target) != nil && p.Seen.Margin > float64(4*p.size)+p.same():
		p.doubt(Unexplained, "The impact is a hit that its own path does not give. Check that the recorded path is the one really tested.")
	case p.Cause != Ray && p.Cause != Flight && p.closeness() > 2*sizes[p.Cause]+p.same():
		p.doubt(Unexplained, "That is too little for the miss. Check that the recorded paths and poses are the ones really tested.")
	}
}

// isShielded reports whether a side's blast reached the target, and did not hurt it.
func (p *projectile) isShielded(c *course, t *Test) bool {
	return c.claim.Names(p.Target) == nil && t.isInsideTheBlast()
}

func (t *Test) isInsideTheBlast() bool {
	return t.Known() && t.Hit() && t.Ray.Range == 0 && t.Radius > 0
}
