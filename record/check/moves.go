package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// moves compares the server's moves with its ticks. Both say where a player is, so they agree however faulty the netcode is.
// They may be a constant distance apart, as the feet and the centre are.
type moves struct {
	session record.Session
	movers  []*mover
}

// mover is one client's player.
type mover struct {
	client, entity record.ID
	move           record.Move // the server's newest
	at             Place       // of that move; zero once a tick has been compared with it
	last           geom.Vec    // where the last tick had the entity
	length         float64     // of the entity

	gaps      []gap
	otherTick share // moves whose "tick" is far from that of the next tick event
}

// gap is how far a move is from the next tick.
type gap struct {
	by   geom.Vec
	step float64 // how far the entity went in that tick
	at   Place
}

const maxGaps = 600

func newMoves(s record.Session) *moves { return &moves{session: s} }

func (m *moves) add(e *event) {
	if e.move != nil && e.move.Side == "server" {
		p := m.find(e.move.Client)
		if p == nil {
			p = &mover{client: e.move.Client}
			m.movers = append(m.movers, p)
		}
		p.move, p.at = *e.move, e.at
	}
	switch v := e.Event.(type) {
	case record.Shot:
		if p := m.find(v.Client); p != nil && p.entity.IsZero() {
			p.entity = v.Shooter
		}
	case record.Frame:
		if p := m.find(v.Client); p != nil && p.entity.IsZero() {
			p.entity = onlyPredicted(v.Entities)
		}
	case record.Tick:
		for _, p := range m.movers {
			if p.at.Type != "" && len(p.gaps) < maxGaps {
				m.compare(p, &v)
			}
			p.at = Place{}
		}
	}
}

func (m *moves) find(client record.ID) *mover {
	for _, p := range m.movers {
		if p.client == client {
			return p
		}
	}
	return nil
}

// onlyPredicted returns the player's own entity, or none if the client predicts several.
func onlyPredicted(rows []record.Entity) (id record.ID) {
	for i := range rows {
		if !rows[i].Predicted {
			continue
		}
		if !id.IsZero() && id != rows[i].ID {
			return record.ID{}
		}
		id = rows[i].ID
	}
	return id
}

func (m *moves) compare(p *mover, e *record.Tick) {
	if p.move.Tick.Set {
		p.otherTick.count(math.Abs(p.move.Tick.Value-float64(e.Tick)) > m.session.TickRate && (e.T-p.move.T).Seconds() < freshFrame, p.at)
	}
	i := slices.IndexFunc(e.Entities, func(row record.Entity) bool { return row.ID == p.entity })
	if i < 0 {
		return
	}
	row := &e.Entities[i]
	if p.length == 0 {
		p.length = lengthOf(e.Entities[i:])
	} else if by := p.move.Pos.Sub(row.Pos); row.Pos != p.last && !row.Ignored && by.Finite() { // a body at rest shows nothing
		p.gaps = append(p.gaps, gap{by, row.Pos.Dist(p.last), p.at.of(row.ID)})
	}
	p.last = row.Pos
}

// usualGap returns the median on each axis.
func (p *mover) usualGap() geom.Vec {
	median := func(axis geom.Vec) float64 {
		values := make([]float64, len(p.gaps))
		for i, g := range p.gaps {
			values[i] = g.by.Dot(axis)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	return geom.Vec{X: median(geom.Vec{X: 1}), Y: median(geom.Vec{Y: 1}), Z: median(geom.Vec{Z: 1})}
}

func (m *moves) problems(*contents) (all []Problem) {
	for _, p := range m.movers {
		if p.otherTick.atLeast(20, 90) {
			all = append(all, Problem{
				Kind: Moves, Title: `the "tick" of a move is not the server's`, Place: p.otherTick.first,
				Text: fmt.Sprintf("In %v of the server's moves it is over a second from the tick that follows.", p.otherTick),
				Fix:  `Write the number of the step that applies the input as "tick", or leave it out.`,
			})
		}
		if len(p.gaps) > 0 {
			all = append(all, p.problems(m.session.Details().Tolerance.Value)...)
		}
	}
	return all
}

func (p *mover) problems(tolerance float64) []Problem {
	// A tick may be written some steps before or after a move, and a body's centre shifts as it crouches or turns.
	const stepsApart = 4
	usual := p.usualGap()
	var astray share
	var worst float64
	for _, g := range p.gaps {
		off := g.by.Dist(usual)
		astray.count(off > tolerance+float64(p.length/2)+float64(stepsApart*g.step), g.at)
		worst = max(worst, off)
	}
	if !astray.atLeast(20, 25) {
		return nil
	}
	problem := Problem{
		Kind: Moves, Title: "the server's moves contradict its ticks", Place: astray.first,
		Text: fmt.Sprintf("In %v ticks the player is not where its last move put it, by up to %s. No constant offset explains that.", astray, explain.Distance(worst, "")),
		Fix:  `Write the "pos" of a move in the world space, axes and units of the ticks, and for the client whose player it is.`,
	}
	if !astray.atLeast(20, 50) {
		problem.Or = "The server may really keep the hitbox elsewhere at times, or the player may have changed its body."
	}
	return []Problem{problem}
}
