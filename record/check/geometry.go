package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/world"
)

// This file draws conclusions from the trials. The strongest evidence is a server that contradicts itself:
// its verdict, its ray and its rewound hitboxes come from one test, so they agree however faulty the netcode is.

func onServer(t *trial) *attempt { return &t.server }

func (t *trials) problems(recording *contents) []Problem {
	s := recording.session
	j := &judge{session: s, tolerance: s.Details().Tolerance.Value, meshes: t.meshes, walls: t.walls}
	all := readings(s)
	// Where the server does not say what it tested, the screen stands in.
	onScreen := func(t *trial) *attempt {
		if t.server.rows != nil {
			return new(attempt)
		}
		return &t.client
	}
	return slices.Concat(
		t.unitAims(func(t *trial) *attempt { return &t.client }), t.unitAims(onServer), t.shooters(),
		t.reread(j, slices.Concat(all, t.lifts(s)), onServer, true), t.reread(j, all, onScreen, false),
		t.compareSides(all), t.compareAims(), t.muzzlesOverhead(j), t.fitSize(j),
	)
}

// unitAims looks for aims of length 1, which a point on a ray has only by chance.
func (t *trials) unitAims(side func(*trial) *attempt) []Problem {
	var unit share
	distinct := map[geom.Vec]bool{}
	slanted := false // one is of that length exactly, and along no axis
	for _, trial := range t.all {
		a := side(trial)
		if !a.own || a.origin.Len() < 0.01 || a.aim == a.origin { // from there, a direction is also a point
			continue
		}
		unit.count(math.Abs(a.aim.Len()-1) < 0.01, a.at)
		distinct[a.aim] = true
		slanted = slanted || math.Abs(a.aim.Len()-1) < 1e-4 && max(math.Abs(a.aim.X), math.Abs(a.aim.Y), math.Abs(a.aim.Z)) != 1
	}
	if !unit.atLeast(1, 90) {
		return nil
	}
	p := directionReading.problem(unit.first)
	p.Text = fmt.Sprintf("In %v %ss it has a length of 1, wherever the ray starts.", unit, unit.first.Type)
	if len(distinct) < 3 && !slanted {
		p.Or = "With so few aims, they may be points that lie 1 from the world's origin."
	}
	return []Problem{p}
}

// compareAims looks for one side's "aim" being the other's direction.
func (t *trials) compareAims() []Problem {
	var onClient, onServer share
	for _, trial := range t.all {
		if !trial.client.own || !trial.server.own {
			continue
		}
		alike := func(client, server *reading) bool {
			return trial.client.ray(client, 0).Dir.Dist(trial.server.ray(server, 0).Dir) < 0.002
		}
		if !alike(&asRecorded, &asRecorded) {
			onClient.count(alike(&directionReading, &asRecorded), trial.client.at)
			onServer.count(alike(&asRecorded, &directionReading), trial.server.at)
		}
	}
	for _, side := range []share{onClient, onServer} {
		if side.atLeast(3, 70) {
			p := directionReading.problem(side.first)
			p.Text = fmt.Sprintf("In %v %ss it is the direction of the other side's ray.", side, side.first.Type)
			return []Problem{p}
		}
	}
	return nil
}

// shooters looks for shots that start in a body which nothing keeps them from hitting.
func (t *trials) shooters() []Problem {
	var unnamed, misnamed share
	for _, trial := range t.all {
		if !trial.client.own || trial.laterLeg || trial.client.rows == nil && trial.server.rows == nil {
			continue
		}
		body := trial.startsIn(&trial.client, &t.scratch)
		if body.IsZero() {
			body = trial.startsIn(&trial.server, &t.scratch)
		}
		tally := &misnamed
		if trial.shooter.IsZero() {
			tally = &unnamed
		}
		tally.count(!body.IsZero(), trial.client.at.of(body))
	}
	const fix = `Write the ID of the player's own entity as "shooter" on each shot.`
	switch {
	case unnamed.atLeast(min(unnamed.of, 3), 60) && unnamed.n > 0:
		return []Problem{{
			Kind: NoShooter, Title: `shots have no "shooter"`, Place: unnamed.first, Fix: fix,
			Text: fmt.Sprintf("%v shots start at an entity that the server never says they hit. It is surely the one that fired, and can be taken for a target.", unnamed),
		}}
	case misnamed.atLeast(3, 80):
		return []Problem{{
			Kind: NoShooter, Title: `"shooter" is not the entity that fired`, Place: misnamed.first, Fix: fix + " It may differ from the client's.",
			Text: fmt.Sprintf("%v shots start at another entity than the one that they name.", misnamed),
		}}
	}
	return nil
}

// startsIn returns the entity that a side's ray starts at, unless the shooter is there too, or it is what was hit.
func (t *trial) startsIn(a *attempt, scratch *world.World) record.ID {
	scratch.Load(a.rows)
	if own := scratch.Find(t.shooter); own != nil && own.Pos.Dist(a.origin) <= 2*own.Length() {
		return record.ID{}
	}
	for i := range scratch.Bodies {
		b := &scratch.Bodies[i]
		near := startsAt(b, a.origin) || b.Predicted && b.Pos.Dist(a.origin) <= 2*b.Length()
		if near && b.ID != t.target && b.ID != t.shooter && !b.Ignored && !b.Blocks {
			return b.ID
		}
	}
	return record.ID{}
}

// rereading is what another reading does to the verdicts.
type rereading struct {
	*reading
	mended   share // of those that contradicted their hitboxes
	broken   int   // of those that followed from them
	goodHits int   // the hits that follow from them now
}

// convinces reports whether the reading explains the contradictions. To shrink or move
// every hitbox out of the way explains any miss, so it must also keep the hits.
func (r *rereading) convinces() bool {
	return r.mended.atLeast(2, 75) && 8*r.broken <= r.mended.n && r.goodHits >= 2
}

// ruleAsRecorded returns the ruling on each trial, and how many of them are contradictions.
func (t *trials) ruleAsRecorded(j *judge, side func(*trial) *attempt) (rulings []ruling, wrong share) {
	rulings = make([]ruling, len(t.all))
	for i, trial := range t.all {
		rulings[i] = j.rule(trial, side(trial), &asRecorded)
		if rulings[i] != unknown {
			wrong.count(rulings[i] == contradicts, side(trial).at)
		}
	}
	return rulings, wrong
}

// try judges every trial again under a reading.
func (t *trials) try(j *judge, reading *reading, side func(*trial) *attempt, before []ruling) *rereading {
	r := &rereading{reading: reading}
	for i, trial := range t.all {
		now := j.rule(trial, side(trial), reading)
		switch {
		case before[i] == contradicts:
			r.mended.count(now == follows, side(trial).at)
		case before[i] == follows && now == contradicts:
			r.broken++
		}
		if now == follows && trial.outcome == record.Hit {
			r.goodHits++
		}
	}
	return r
}

// reread looks for the reading under which one side's hitboxes give the verdicts.
func (t *trials) reread(j *judge, readings []*reading, side func(*trial) *attempt, server bool) []Problem {
	rulings, wrong := t.ruleAsRecorded(j, side)
	if !wrong.atLeast(2, 3) {
		return nil
	}

	var best *rereading
	for _, reading := range readings {
		r := t.try(j, reading, side, rulings)
		if r.convinces() && (best == nil || r.mended.n-r.broken > best.mended.n-best.broken) {
			best = r
		}
	}
	switch {
	case best != nil:
		return best.problems(wrong, server, slices.ContainsFunc(t.all, func(t *trial) bool { return t.server.own }))
	case server && wrong.atLeast(5, 20):
		return []Problem{{
			Kind: Contradiction, Title: "verdicts do not follow from what was recorded", Place: wrong.first,
			Text: fmt.Sprintf("%v verdicts contradict their ray and their rewound hitboxes, and no usual mistake explains that.", wrong),
			Fix:  `Record the very ray, hitboxes and "wall" that the server tested, in one space and one unit.`,
			Or:   "The server's own hit test may be wrong, or it may test another ray than the client's without recording it.",
		}}
	}
	return nil
}

// lifts returns readings that raise every hitbox by about as much as the server's hits pass above theirs.
func (t *trials) lifts(s record.Session) (all []*reading) {
	for _, up := range ups(s) {
		var heights []float64
		for _, trial := range t.all {
			t.scratch.Load(trial.server.rows)
			if target := t.scratch.Find(trial.target); target != nil && trial.outcome == record.Hit && !trial.flies {
				ray, center := trial.server.ray(&asRecorded, 0), target.Pose().Center(trial.part)
				heights = append(heights, heightOver(ray, center, up))
			}
		}
		slices.Sort(heights)
		if len(heights) < 4 || !(heights[len(heights)/2] > 0) {
			continue
		}
		for _, share := range []float64{1, 0.95, 1.05, 0.9, 1.1, 0.8, 1.2} {
			all = append(all, lifted(up, share*heights[len(heights)/2]))
		}
	}
	return all
}

// heightOver returns how far above a point a ray passes.
func heightOver(ray geom.Ray, point, up geom.Vec) float64 {
	level := ray.Dir.Sub(up.Scale(ray.Dir.Dot(up)))
	along := point.Sub(ray.Origin).Dot(level) / level.Dot(level)
	return ray.At(along).Sub(point).Dot(up)
}

// muzzlesOverhead is for a game whose verdicts say nothing of where its hitboxes are, as with rockets that burst.
func (t *trials) muzzlesOverhead(j *judge) []Problem {
	up := ups(j.session)[0]
	var overhead share
	for _, trial := range t.all {
		if trial.outcome == record.Hit && j.rule(trial, &trial.server, &asRecorded) != unknown {
			return nil
		}
		t.scratch.Load(trial.client.rows)
		own := t.scratch.Find(trial.shooter)
		if own == nil || trial.laterLeg || own.Count() != 1 || len(own.Parts) > 0 || own.Pos.Z == 0 && trial.client.origin.Z == 0 {
			continue
		}
		height := trial.client.origin.Sub(own.Pos).Dot(up) / halfExtent(&own.Entity, up)
		overhead.count(height > 1.3 && height < 2.1, trial.client.at.of(own.ID))
	}
	if !overhead.atLeast(3, 90) {
		return nil
	}
	p := lifted(up, 0).problem(overhead.first)
	p.Text = fmt.Sprintf("%v shots start well above the shooter's own hitbox, at the height of its eyes if it stood on that point.", overhead)
	p.Or = "The weapon may really be above the body, as a turret is."
	return []Problem{p}
}

// problems words the result. serverAims says whether any verdict has a ray of its own.
func (r *rereading) problems(wrong share, server, serverAims bool) []Problem {
	evidence := "the server's own rewound hitboxes"
	if !server {
		evidence = "what was drawn"
	}
	p := r.problem(r.mended.first)
	p.Text = fmt.Sprintf("%v verdicts contradict %s. With %s, %d do.", wrong, evidence, r.as, wrong.n-r.mended.n+r.broken)
	switch few := r.mended.n < 4; {
	case few && !server: // any fault of the netcode gives as many
		return nil
	case few:
		p.Or = "So few verdicts may also come from a fault in the server's hit test."
	case !server && r.kind == FullSizes:
		p.Or = r.or + ` With "rewound" on each verdict, the two could be told apart.`
	case !serverAims && (r.fitted || r.mended.n < wrong.n && r.kind == FullSizes):
		p.Or = `The server may also test another ray than the client's. With "origin" and "aim" on each verdict, the two could be told apart.`
	}
	return []Problem{p}
}

// compareSides looks for a mistake that only one side makes, by comparing a hitbox as drawn and as rewound.
func (t *trials) compareSides(readings []*reading) []Problem {
	var best Problem
	most := 0
	pairs := t.hitboxPairs()
	for _, r := range readings {
		if r.gap == nil {
			continue
		}
		var onClient, onServer share
		for _, p := range pairs {
			r.compare(&onClient, *p.drawn, p.tested, p.trial.client.at)
			r.compare(&onServer, *p.tested, p.drawn, p.trial.server.at)
		}
		for i, side := range []share{onClient, onServer} {
			if side.atLeast(4, 85) && side.n > most {
				most, best = side.n, r.problem(side.first)
				best.Text = fmt.Sprintf("The hitboxes drawn differ from those rewound. With %s in the %s, %v are alike.", r.as, []string{"frames", "verdicts"}[i], side)
				best.Or = r.or
			}
		}
	}
	if most == 0 {
		return nil
	}
	return []Problem{best}
}

// compare counts whether reading a row anew makes it like the other side's. One that stays the same says nothing.
func (r *reading) compare(alike *share, row record.Entity, other *record.Entity, at Place) {
	before := r.gap(other, &row)
	recorded := row
	r.row(&row)
	if r.gap(&recorded, &row) > 1 {
		alike.count(before > 1 && r.gap(other, &row) < 0.3, at.of(row.ID))
	}
}

// hitboxPair is one hitbox of a trial as each side had it.
type hitboxPair struct {
	trial         *trial
	drawn, tested *record.Entity
}

func (t *trials) hitboxPairs() (all []hitboxPair) {
	type name struct {
		id   record.ID
		life record.Opt[int64]
		part string
	}
	onServer := map[name]*record.Entity{}
	for _, trial := range t.all {
		clear(onServer)
		for i := range slices.Backward(trial.server.rows) { // so that the first of a name counts
			row := &trial.server.rows[i]
			onServer[name{row.ID, row.Life, row.Part()}] = row
		}
		for i := range trial.client.rows {
			drawn := &trial.client.rows[i]
			if tested := onServer[name{drawn.ID, drawn.Life, drawn.Part()}]; tested != nil {
				all = append(all, hitboxPair{trial, drawn, tested})
			}
		}
	}
	return all
}
