package check

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// rotations looks at the values of "rot" alone. Most hitboxes are nearly the same when turned,
// so that the verdicts seldom show these mistakes. Each side is followed apart, as either may have one.
type rotations struct{ server, client turning }

// turning is the rotations of one stream of lists.
type turning struct {
	source Place
	lists  int
	t      float64
	angles []turned // of the last list, by row

	large   share // angles beyond a whole turn, of those that are not zero
	largest float64
	round   share // of the large ones, those that are multiples of 5
	wraps   int   // changes of about 360
	fast    share // changes that would be several turns a second in radians
	rose    bool  // one of those has gone up,
	fell    bool  // or down

	// quats is a sample of the rotations of roots and of whole entities, which mostly stand upright.
	quats []placedQuat
	tall  int // hitboxes that are longer in z than in y, less those that are the other way
}

type turned struct {
	id    record.ID
	angle float64
}

type placedQuat struct {
	geom.Quat
	at Place
}

const (
	maxQuats = 1024
	// wholeTurn allows for an angle that was rounded up.
	wholeTurn = 6.3
	// fastTurn, in radians a second, is more than anything that is shot at keeps up.
	fastTurn = 15
)

func (r *rotations) add(e *event) {
	switch v := e.Event.(type) {
	case record.Session:
		for _, row := range v.Scenery {
			r.server.addAngle(row.Angle, e.at.of(row.ID))
		}
	case record.Tick:
		r.server.add(v.Entities, e.at)
	case record.Frame:
		r.client.add(v.Entities, e.at)
	}
}

func (t *turning) add(rows []record.Entity, at Place) {
	if t.lists == 0 {
		t.source = at
	}
	if at.Client != t.source.Client {
		return
	}
	sample := t.lists%rosterEvery == 0 && len(t.quats) < maxQuats
	for i := range rows {
		row := &rows[i]
		if row.Angle != 0 {
			t.addAngle(row.Angle, at.of(row.ID))
			t.follow(i, turned{row.ID, row.Angle}, at)
		}
		if sample && row.Quat != (geom.Quat{}) && row.Part() == "" {
			t.addQuat(row, at.of(row.ID))
		}
	}
	t.lists++
	t.t = at.T
}

func (t *turning) addAngle(angle float64, at Place) {
	size := math.Abs(angle)
	if size == 0 || !geom.Finite(size) {
		return
	}
	t.large.count(size > wholeTurn, at)
	if size > wholeTurn {
		t.largest = max(t.largest, size)
		t.round.count(math.Mod(size, 5) == 0, at)
	}
}

// follow compares the angle of row i with the one that it had in the list before.
func (t *turning) follow(i int, now turned, at Place) {
	if i >= maxWalkers {
		return
	}
	for len(t.angles) <= i {
		t.angles = append(t.angles, turned{})
	}
	before := t.angles[i]
	t.angles[i] = now
	change := now.angle - before.angle
	switch size := math.Abs(change); {
	case before.id != now.id || size == 0 || at.T <= t.t:
	case size > 330 && size <= 360:
		t.wraps++
	default:
		fast := size/(at.T-t.t) > fastTurn
		t.fast.count(fast, at)
		t.rose = t.rose || fast && change > 0
		t.fell = t.fell || fast && change < 0
	}
}

func (t *turning) addQuat(row *record.Entity, at Place) {
	t.quats = append(t.quats, placedQuat{row.Quat, at})
	switch extent := row.Capsule.Add(row.Box); {
	case math.Abs(extent.Z) > math.Abs(extent.Y):
		t.tall++
	case math.Abs(extent.Z) < math.Abs(extent.Y):
		t.tall--
	}
}

func (r *rotations) problems(recording *contents) (all []Problem) {
	for _, t := range []*turning{&r.server, &r.client} {
		all = append(all, t.degrees()...)
		all = append(all, t.wFirst(recording.session.Details().Up)...)
	}
	return all
}

// degrees tells them from radians that have added up over many turns, which change slowly and are never round.
func (t *turning) degrees() []Problem {
	p := degreesReading.problem(t.large.first)
	p.Text = fmt.Sprintf("Angles go up to %s, where a whole turn is 6.28", explain.Number(t.largest))
	switch {
	case t.large.n == 0:
		return nil
	case t.wraps > 0 && t.largest <= 360:
		p.Text += ", and start again after 360."
	case t.round.atLeast(1, 80):
		p.Text += ", and are round numbers."
	case t.fast.atLeast(3, 50):
		p.Text += ", and as radians they would make several turns a second."
		if !t.rose || !t.fell {
			p.Or = "The entity may really spin that fast."
		}
	case t.fast.of == 0 && t.largest <= 360:
		p.Text += "."
		p.Or = "They may be radians that have added up over several turns."
	default:
		return nil
	}
	return []Problem{p}
}

// wFirst looks for entities that lie or hang upside down as recorded, and stand when the first number is taken for w.
func (t *turning) wFirst(declaredUp string) []Problem {
	up := geom.Vec{Y: 1}
	if declaredUp == "z" || declaredUp == "" && t.tall > 0 {
		up = geom.Vec{Z: 1}
	}
	stands := func(q geom.Quat) bool { return q.Rotate(up).Dot(up) > 0.98 }
	var toppled, mended, halfTurns, identity share
	distinct := map[geom.Quat]bool{}
	for _, q := range t.quats {
		toppled.count(!stands(q.Quat), q.at)
		mended.count(stands(wLast(q.Quat)), q.at)
		halfTurns.count(math.Abs(q.W) < 1e-3, q.at)
		identity.count(q.X != 0 && q.Y == 0 && q.Z == 0 && q.W == 0, q.at)
		distinct[q.Quat] = true
	}
	if !toppled.atLeast(1, 60) || !mended.atLeast(1, 90) {
		return nil
	}
	p := wFirstReading.problem(toppled.first)
	p.Text = fmt.Sprintf("As recorded, %v entities lie or hang upside down. With the first number taken for w, %d stand upright.", toppled, mended.n)
	varied := len(distinct) >= 4
	switch {
	case identity.atLeast(1, 30), halfTurns.atLeast(1, 90) && (varied || declaredUp != ""), varied && declaredUp != "":
	case varied, halfTurns.atLeast(1, 90):
		p.Or = `They may really be turned so: the session does not say which way is "up".`
	default: // one fixed turn is how many engines stand a capsule up
		return nil
	}
	return []Problem{p}
}

// wLast reads a quaternion whose numbers were written as w, x, y, z.
func wLast(q geom.Quat) geom.Quat { return geom.Quat{X: q.Y, Y: q.Z, Z: q.W, W: q.X} }
