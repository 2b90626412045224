package explain

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// swap is what one step does to the target. The last step swaps the ray instead.
type swap struct{ from, to world.Pose }

// walker goes from the client's test to the server's. After each step, pose and margin
// are those of a test with the server's values so far and the client's for the rest.
type walker struct {
	*diagnosis
	pose   world.Pose
	margin float64
	// lastTruth is the pose in the truth at the tick of the step before, or nil if that is not known.
	lastTruth *world.Pose
	skipped   bool
}

// walk starts from the client's test and swaps in one of the server's values at a time.
func (d *diagnosis) walk() {
	if !d.Seen.Known() || d.judged == nil || d.Verdict == record.Refused || d.server.tested && !d.Tested.Known() {
		return
	}
	d.Steps = make([]Step, 0, 6)
	w := walker{diagnosis: d, pose: d.screen.target.Body.Pose(), margin: d.Seen.Margin}
	rewind := RewindTime
	if d.clamped() {
		rewind = Clamped
	}
	w.toTruth(ClientView, "drawn", d.DrawnTick, d.drawnAt, 0)
	w.toTruth(ShotStamp, "claimed", d.ClaimedTick, d.claimedAt, d.claimedAt-d.drawnAt)
	w.toTruth(rewind, "used", d.UsedTick, d.usedAt, d.usedAt-d.claimedAt)
	if body := d.server.target.Body; body != nil {
		tested := body.Pose()
		w.move(History, "pose tested", w.pose.PlacedAs(tested))
		w.move(Hitbox, "shape tested", tested)
	}
	w.add(Step{Cause: Ray, To: "ray tested", moved: d.raysApart(d.Seen.Along)}, &d.server.sweep, w.pose)

	for i := range d.Steps {
		d.annotate(&d.Steps[i], d.swaps[i])
	}
	d.cancel()
}

// toTruth steps to the truth at a tick, which is offset ticks after that of the step before.
func (w *walker) toTruth(cause Cause, role string, tick record.Opt[float64], place, offset float64) {
	to := "truth at the tick " + role + ", " + ticks(tick.Value)
	if w.lastTruth != nil && offset == 0 {
		w.stay(cause, to)
		return
	}
	body := w.trueBody(place)
	if body == nil {
		w.skipped, w.lastTruth = true, nil
		return
	}
	truePose := body.Pose()
	var next world.Pose
	if w.lastTruth == nil {
		next = w.pose.PlacedAs(truePose)
	} else {
		// Another tick brings the truth's change of rotation, shape and parts. What differs at one and the same tick stays for a later step.
		next = w.pose.Carried(*w.lastTruth, truePose)
	}
	// Where the ticks have only roots, a wrong tick is taken to account for the parts.
	tested := w.server.target.Body
	if next.Jointed && !truePose.Jointed && tested != nil && significant(offset) != nil && significant(w.usedAt-w.drawnAt) != nil {
		next = next.PlacedAs(tested.Pose().PlacedAs(world.Pose{Root: next.Root}))
	}
	w.lastTruth = &truePose
	w.move(cause, to, next)
}

func (d *diagnosis) trueBody(place float64) *world.Body {
	m := d.truthAt(place)
	if b := m.Body(d.Target); b != nil && b.Pos.Finite() {
		return b
	}
	if !geom.Finite(place) {
		return nil
	}
	return d.setup.scenery.Find(d.Target)
}

func (w *walker) move(cause Cause, to string, next world.Pose) {
	s := Step{Cause: cause, To: to, moved: w.pose.Distance(next)}
	if !w.pose.SameParts(next) {
		s.moved = max(s.moved, w.size)
	}
	// A step from a pose that is not known takes in the steps before it, and so names no one cause.
	if w.skipped {
		s.Cause, w.skipped = NoEvidence, false
	}
	w.add(s, &w.screen.sweep, next)
}

// stay adds a step that changes nothing, which follows another.
func (w *walker) stay(cause Cause, to string) {
	w.Steps = append(w.Steps, Step{Cause: cause, To: to, Margin: w.margin, Part: w.Steps[len(w.Steps)-1].Part})
	w.swaps = append(w.swaps, swap{w.pose, w.pose})
}

func (w *walker) add(s Step, sweep *probe.Sweep, next world.Pose) {
	s.Margin = w.margin
	if c := sweep.Pose(next); c.Known() {
		s.Margin, s.Part = c.Margin, c.Part
	}
	s.Change = s.Margin - w.margin
	w.Steps = append(w.Steps, s)
	w.swaps = append(w.swaps, swap{w.pose, next})
	w.pose, w.margin = next, s.Margin
}

// annotate finds the difference in time that a step amounts to, and its detail.
func (d *diagnosis) annotate(s *Step, change swap) {
	base := d.usedAt
	switch s.Cause {
	case ClientView:
		base = d.drawnAt
		d.examineView(s, change)
		s.offsets = d.matchingTicks(s, d.screen.target.Body, base)
	case ShotStamp:
		s.offsets = significant(d.claimedAt - d.drawnAt)
	case RewindTime, Clamped:
		base = d.claimedAt
		s.offsets = significant(d.usedAt - base)
	case History:
		d.examineHistory(s, change)
		s.offsets = d.matchingTicks(s, d.server.target.Body, base)
	case Hitbox:
		if s.moved > 1e-9*d.size {
			d.reshaping = d.describeReshaping(change)
			s.excused = d.reshapedByTime(ClientView, d.drawnAt) + d.reshapedByTime(History, d.usedAt)
		}
	case Ray:
		s.Detail = d.rayDetail(s)
	case NoEvidence:
		base = d.claimedAt
		s.offsets = d.matchingTicks(s, d.server.target.Body, base)
	}
	if len(s.offsets) == 0 {
		return
	}
	s.Note = aheadOrBehind(s.offsets[0])
	within := 5 * truth.SameTick
	if s.Cause == RewindTime && s.offsets[0] >= 1 { // a server may run commands between its ticks
		within = 1 - truth.SameTick
	}
	isPresent := func(offset float64) bool { return math.Abs(base+offset-d.judgedAt) <= within }
	if s.Cause != ClientView && s.Cause != ShotStamp && slices.ContainsFunc(s.offsets, isPresent) {
		s.Note = thePresent
	}
}

const thePresent = "the present"

// reshapedByTime returns how much of a difference in shape comes along with a step whose pose is
// blended, or is that of another tick. A target that turns or crouches then has one fault and not two.
func (d *diagnosis) reshapedByTime(cause Cause, place float64) float64 {
	s, right := d.step(cause), d.trueBody(place)
	if s == nil {
		return 0
	}
	most := 0.0
	for _, offset := range s.offsets {
		if then := d.trueBody(place + offset); then != nil {
			pose := then.Pose()
			most = max(most, right.Pose().PlacedAs(pose).Distance(pose))
		}
	}
	return s.excused + float64(spare*most)
}

// matchingTicks looks in the truth for the ticks at which a wrong pose would have been right.
func (d *diagnosis) matchingTicks(s *Step, body *world.Body, near float64) []float64 {
	if body == nil || !geom.Finite(near) || s.moved <= max(d.slack(world.Rounding), s.excused) {
		return nil
	}
	if s.Detail == InAnimation {
		return d.analyzer.truth.Postures(body, near, d.judgedAt-near+float64(d.setup.TickRate/4), s.moved/4)
	}
	return d.analyzer.truth.Visits(d.Target, body.Pos, near, min(d.slack(noticeable), s.moved/4))
}

func significant(offset float64) []float64 {
	if !(math.Abs(offset) > truth.SameTick) {
		return nil
	}
	return []float64{offset}
}

func (s *Shot) step(causes ...Cause) *Step {
	if i := s.stepIndex(causes...); i >= 0 {
		return &s.Steps[i]
	}
	return nil
}

func (s *Shot) stepIndex(causes ...Cause) int {
	for i := range s.Steps {
		if slices.Contains(causes, s.Steps[i].Cause) {
			return i
		}
	}
	return -1
}
