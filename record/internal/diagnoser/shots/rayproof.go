package shots

import (
	"math"

	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// What to record, for a cause that is only likely.
const (
	recordPoses    = `To decide, write "rewound" on each verdict.`
	recordRay      = `To decide, write the server's own "origin" and "aim" on each verdict.`
	recordFrames   = "To decide, record the frame on screen when each shot is fired."
	recordMoves    = `To decide, write "move" events on both sides.`
	recordTicks    = `To decide, write a "tick" event for every state that the server's history holds.`
	eitherSetting  = "A setting on either side can do that. To decide, record the claim as the client sends it, and as the server first reads it."
	eitherPlace    = "Either side may have it in the wrong place. To decide, record what it is attached to, and where, on both sides."
	mendOneAtATime = "To decide, mend one of them and record again."
)

func (d *ray) prove() {
	switch step := d.found.decisive; {
	case d.isRefused() && d.Cause != Bot:
		d.proveRefusal()
		if d.Detail == InThePresent {
			d.doubt("", `To decide, give such a refusal a "reason" of its own, and write the poses that the reach was checked against as "rewound".`)
		}
	case d.Cause == HitTest && d.onRim:
		d.doubt(Hitbox, "The ray does meet the cylinder around that capsule. To decide, check that the recorded shape is the one tested.")
	case d.Cause == HitTest && d.unavoidable:
		d.doubt(Rounding, `To decide, give the session the "tolerance" that the engine loses to rounding.`)
	case d.Detail == FromInside && d.Shooter.IsZero():
		d.doubt("", `That entity may be the shooter. To decide, write "shooter" on each shot.`)
	case d.restsOnTheServersRay() && !d.judged.Origin.Set && !d.judged.Aim.Set:
		d.doubt(Ray, recordRay)
	case d.Cause == Teleport && d.trueBody(d.drawnAt) == nil:
		d.doubt(ClientView, "The client may count lives in its own way. "+recordTicks)
	case d.Cause == Blocked && !d.server.tested:
		d.doubt(History, recordPoses)
	case step != nil && step.Cause == d.Cause:
		d.proveStep(step)
	}
}

// restsOnTheServersRay reports whether the cause takes the two rays to be nearly the same.
func (d *ray) restsOnTheServersRay() bool {
	return d.Cause == HitTest && d.Detail == "" || d.Cause == Rounding || d.Cause == Blocked && d.found.obstacle == nil
}

// proveStep tests the step that decided a dispute: with that alone put right, the server must come to what the screen showed.
func (d *ray) proveStep(decisive *Step) {
	settles := d.settlesWithout(decisive)
	for i := range d.Steps {
		other := &d.Steps[i]
		// What counts is how far a step moves the margin the way that the decisive one does.
		share := other.Change / decisive.Change
		if d.onlyPartDiffers() {
			share = other.moved / decisive.moved
		}
		switch {
		case other == decisive || other.Undone || !(share > 0.02):
		case !settles, share >= 0.5 && d.settlesWithout(other):
			d.doubt(other.Cause, mendOneAtATime)
		case d.settlesWithout(other):
			d.Also = d.Also.With(other.Cause)
		}
	}

	usedMoment := d.truthAt(d.usedAt)
	before, after := 0.0, 0.0
	if usedMoment.Known() && !usedMoment.IsRecorded() {
		before, after = usedMoment.Between()
	}
	switch {
	case !d.server.tested:
		d.doubt(History, recordPoses)
	case d.fired.T-d.fired.Screen.T > datedFrame:
		d.doubt(ClientView, recordFrames)
	case d.Cause == History && d.Detail == InAnimation && d.lean:
		d.doubt(ClientView, recordParts)
	case d.Cause == Hitbox && d.trueBody(d.usedAt) == nil: // the target may have had that shape at another tick
		d.doubt(RewindTime, `To decide, record the server's ticks, and write "rewind_tick" on each verdict.`)
	case d.Detail == AsSent:
		d.doubt("", eitherSetting)
	case d.Detail == Offset && d.Cause == ClientView:
		d.doubt("", eitherPlace)
	case d.Detail == ShooterMoved && d.found.predictionUnknown && d.wasOnItsOwnPath():
		d.doubt("", "The prediction may also have been right, and the server have fired at another moment. "+recordMoves)
	case d.Cause == History && after-before > float64(1.5*d.setup.UsualTick) && decisive.offsets == nil && d.Detail == "":
		d.doubt(Unexplained, recordTicks)
	case !settles && d.Rivals == "":
		d.doubt(Unexplained, "Putting that right would not be enough. Check that the recorded ray and poses are the ones really tested.")
	}
}

// wasOnItsOwnPath reports whether the server had the shooter, at some moment, just where the client drew them.
func (d *ray) wasOnItsOwnPath() bool {
	own := d.screen.scene.Find(d.Shooter)
	shift := d.server.sweep.Origin.Dist(d.screen.sweep.Origin)
	return len(d.match.Truth.Visits(d.Shooter, own.Pos, d.judgedAt, max(d.slack(world.Rounding), shift/20))) > 0
}

// settlesWithout reports whether the server's test, with one step left out, gives what the screen showed of the target.
func (d *ray) settlesWithout(left *Step) bool {
	contact, sweep := d.screen.target, &d.screen.sweep
	d.replay(left, func(s *Step, _, after *probe.Contact, _ world.Pose) {
		contact = *after
		if s.Cause == Ray {
			sweep = &d.server.sweep
		}
	})
	seen := d.screen.result.Hit(d.Target)
	if seen == nil || !contact.Hit() {
		return (seen != nil) == contact.Hit() || !d.onlyPartDiffers() && math.Abs(contact.Least) <= d.slack(world.Rounding)
	}
	return !d.onlyPartDiffers() || contact.Part == seen.Part || sweep.IsOverlap()
}
