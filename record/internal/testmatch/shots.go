package testmatch

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

func (m Match) weapon(n int) (details record.ShotDetails, pellets int) {
	switch {
	case m.RifleOnly:
	case n%4 == 1:
		return record.ShotDetails{Weapon: "shotgun"}, 4
	case n%4 == 2:
		return record.ShotDetails{Weapon: "rail", Pierce: true}, 1
	case n%8 == 3:
		return record.ShotDetails{Weapon: "beam", Radius: 0.08 * m.Scale}, 1
	}
	return record.ShotDetails{Weapon: "rifle"}, 1
}

func (m Match) scatter(rng *rand.Rand, metres float64) geom.Vec {
	return m.point(geom.Vec{X: rng.NormFloat64(), Y: rng.NormFloat64()}.Scale(metres))
}

// fire returns the shots and the verdicts of one pull of the trigger.
func (m Match) fire(rng *rand.Rand, n int, now, drawn float64, screen []record.Entity) (events []record.Event) {
	target := screen[m.rowsEach()*(1+rng.IntN(m.Characters-1)):]
	aim := target[min(m.Parts, 1+rng.IntN(3))].Pos.Add(m.scatter(rng, 0.15))
	origin := m.point(m.place(0, now/m.TickRate).Add(geom.Vec{Y: 1.65})).Add(m.misprediction())
	claim := drawn
	if m.Fault == NewestTickClaimed {
		claim += m.lag()
	}
	details, pellets := m.weapon(n)
	for pellet := range pellets {
		shot := record.Shot{
			T: m.at(now), Client: client, Shot: record.Int(n), Shooter: record.Int(0), RenderTick: m.number(claim), Origin: origin, Aim: aim,
		}
		serverAim := aim
		if pellets > 1 {
			details.Pellet = record.Some(int64(pellet))
			shot.Aim = aim.Add(m.scatter(rng, 0.2))
			serverAim = shot.Aim
			if m.Fault == OtherSpread {
				serverAim = aim.Add(m.scatter(rng, 0.2))
			}
		}
		_, details.Wall = m.cast(origin, shot.Aim)
		events = append(events, shot.With(details))
		if m.Fault != LostShots || n%3 != 0 {
			events = append(events, m.judge(shot, details, serverAim, now, claim))
		}
	}
	return events
}

// cast returns a ray as far as the wall, and what the game records of that.
func (m Match) cast(origin, aim geom.Vec) (ray geom.Ray, wall record.Opt[float64]) {
	ray = geom.Aim(origin, aim, 60*m.Scale)
	if a := ray.Test(m.wall()); a.Hit() {
		ray.Range = a.Entry
		wall = record.Opt[float64]{Value: a.Entry, Set: !m.MeshOnly}
	}
	return ray, wall
}

// rewind returns the tick that the server uses and the one that it writes.
func (m Match) rewind(weapon string, claim, present float64) (used, written float64) {
	used = claim
	switch {
	case m.Fault == RewindShort:
		used += m.lag()
	case m.Fault == HalfRewound:
		used = (claim + present) / 2
	case m.Fault == RailNotRewound && weapon == "rail":
		used = present
	}
	used = max(used, present-m.limit())
	if m.Fault == ShortHistoryHidden {
		return used, claim
	}
	return used, used
}

func (m Match) rewound(used, fired, present float64) []record.Entity {
	source := m.truth
	switch m.Fault {
	case HistoryAhead:
		used += m.lag()
	case AnimationNow:
		source = func(tick float64) []record.Entity { return m.world(tick, present) }
	}
	rows := m.between(used, 1, source)
	exact, alive := source(used), m.truth(present)
	for i := range rows {
		root := &rows[i/m.rowsEach()*m.rowsEach()]
		switch row := &rows[i]; {
		case row == root:
			row.Ignored = row.Ignored || alive[i].Ignored
		case m.ExactAnimation:
			row.Pos = root.Pos.Add(exact[i].Pos.Sub(exact[i/m.rowsEach()*m.rowsEach()].Pos))
		}
		if row := &rows[i]; m.Fault == SmallParts {
			row.Radius, row.Box = 0.6*row.Radius, row.Box.Scale(0.6)
		}
	}
	copy(rows, m.character(0, fired, fired))
	return rows
}

func (m Match) judge(shot record.Shot, weapon record.ShotDetails, aim geom.Vec, now, claim float64) record.Verdict {
	present := math.Ceil(now + m.delay(now))
	used, written := m.rewind(weapon.Weapon, claim, present)
	origin, aim := shot.Origin.Sub(m.misprediction()), aim.Sub(m.misprediction())
	v := record.Verdict{
		T: m.at(present), Client: client, Shot: shot.Shot, Tick: int64(m.number(present)), Outcome: record.Miss,
		RewindTick: record.Some(m.number(written)), Rewound: m.rewound(used, now, present), Origin: record.Some(origin), Aim: record.Some(aim),
	}
	ray, wall := m.cast(origin, aim)
	details := record.VerdictDetails{Weapon: weapon.Weapon, Pellet: weapon.Pellet, Wall: wall}
	if hits := m.trace(ray, weapon.Radius, v.Rewound); hits != nil {
		v.Outcome, v.Target, details.Part = record.Hit, hits[0].Target, hits[0].Part
		if weapon.Pierce {
			details.Hits = hits
		}
	}
	return v.With(details)
}

// trace returns everyone that a ray meets but the player, in order.
func (m Match) trace(ray geom.Ray, radius float64, rows []record.Entity) (hits []record.Struck) {
	entries := map[record.ID]float64{}
	for character := range slices.Chunk(rows[m.rowsEach():], m.rowsEach()) {
		bounds, bounded := character[0].Shape()
		if character[0].Ignored || bounded && !ray.Sweep(bounds, radius).Hit() {
			continue
		}
		first, part := math.Inf(1), ""
		for i := min(1, m.Parts); i < len(character); i++ {
			shape, _ := character[i].Shape()
			if a := ray.Sweep(shape, radius); a.Hit() && a.Entry < first {
				first, part = a.Entry, character[i].Part()
			}
		}
		if !math.IsInf(first, 1) {
			entries[character[0].ID] = first
			hits = append(hits, record.Struck{Target: character[0].ID, Part: part})
		}
	}
	slices.SortFunc(hits, func(a, b record.Struck) int { return cmp.Compare(entries[a.Target], entries[b.Target]) })
	return hits
}
