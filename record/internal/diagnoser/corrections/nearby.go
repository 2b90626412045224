package corrections

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
	"github.com/hindsight/hindsight/record/internal/world"
)

// closeness is how near another moving body was to the player.
type closeness int

const (
	alone    closeness = iota
	around             // too far to touch, unless the client had it very wrong
	near               // the client may have had it touching, having only its earlier place and speed
	touching           // the server had it touching
	tied               // a move names it as joined to the player
)

// neighbour is the moving body that was closest.
type neighbour struct {
	closeness
	name string
}

// figure is what is known of the body that a client moves. Its size is 0 if that has not been found.
type figure struct {
	id record.ID
	// size is the least half extent of its largest hitbox, and reach how far from its root it can bump into something.
	size, reach float64
	// slack is the distance within which two steps agree. It is far below the session's tolerance, since small differences add up.
	slack float64
}

// figureOf finds the player in the client's frame, or else in the server's newest tick.
func figureOf(m *match.Match, c *match.Client) figure {
	var body *world.Body
	if c.Screen != nil {
		body = c.Screen.Find(c.Frames[len(c.Frames)-1].Own.ID)
	}
	if last, now := c.Applied.Newest(), m.Truth.At(m.Truth.Newest()); (body == nil || body.Count() == 0) && last != nil && now.Known() {
		least := math.Inf(1)
		for i := range now.World().Bodies {
			b := &now.World().Bodies[i]
			if distance := b.Pos.Dist(last.Pos); b.Count() > 0 && distance <= b.Reach() && distance < least {
				body, least = b, distance
			}
		}
	}
	if body == nil || body.Count() == 0 {
		return figure{}
	}
	smallest := math.Inf(1)
	for i := range body.Count() {
		smallest = min(smallest, math.Abs(body.Hitbox(i).Size()))
	}
	return figure{body.ID, body.Size(), max(2*body.Size(), body.Length()/3), float64(world.Rounding * smallest)}
}

// surroundings finds the moving bodies near one player.
type surroundings struct {
	match  *match.Match
	player figure
	neighbour
}

// look takes one move. known is the newest tick of which the client knew when it predicted that move.
func (s *surroundings) look(move *match.Move, tick, known float64) {
	if ids := move.Tied.Items(); len(ids) > 0 && s.closeness < tied {
		s.neighbour = neighbour{tied, "entity " + words.Short(ids[0].String())}
	}
	if s.player.size == 0 || s.closeness >= touching {
		return
	}
	tick, known = math.Round(tick), math.Round(known) // that is near enough, and saves blending two worlds
	step := 0.0
	if move.From.Set {
		step = move.Step().Len()
	}
	then := s.match.Truth.At(min(tick, s.match.Truth.Newest()))
	s.measure(then.World(), move.Pos, step, tick, touching, nil)

	// The client has the others either where it last heard of them, or where their speed then would have taken them.
	lately := float64(s.match.TickRate / 25)
	last, before := s.match.Truth.At(known), s.match.Truth.At(known-lately)
	s.measure(last.World(), move.Pos, step, tick, near, func(b *world.Body) geom.Vec {
		if pos, life, ok := before.Pos(b.ID); ok && life == b.Life {
			return b.Pos.Sub(pos).Scale((tick - known) / lately)
		}
		return geom.Vec{}
	})
}

// measure finds how close the bodies of a world are to a place, up to a limit. Unless travel is nil, each may be anywhere along that.
func (s *surroundings) measure(w *world.World, at geom.Vec, step, tick float64, limit closeness, travel func(*world.Body) geom.Vec) {
	for i := 0; w != nil && i < len(w.Bodies) && s.closeness < limit; i++ {
		b := &w.Bodies[i]
		if b.ID == s.player.id || b.Ignored || b.Count() == 0 {
			continue
		}
		from := at
		if travel != nil {
			if way := travel(b); way.Len() > 0 {
				from = at.Sub(way.Scale(min(1, max(0, at.Sub(b.Pos).Dot(way)/way.Dot(way)))))
			}
		}
		distance := math.Inf(1)
		for n := range b.Count() {
			distance = min(distance, b.Hitbox(n).Distance(from)-step)
		}
		if c := min(limit, s.closenessAt(distance)); c > s.closeness && s.hasMoved(b, tick) {
			s.neighbour = neighbour{c, words.Name(&b.Entity)}
		}
	}
}

func (s *surroundings) closenessAt(distance float64) closeness {
	switch {
	case distance <= float64(0.55*s.player.reach):
		return touching
	case distance <= s.player.reach:
		return near
	case distance <= 3*s.player.reach:
		return around
	}
	return alone
}

// hasMoved reports whether a body was elsewhere in the half second before a tick. One that stands still can be predicted.
func (s *surroundings) hasMoved(b *world.Body, tick float64) bool {
	truth := s.match.Truth
	for _, ago := range []float64{0, 0.25, 0.5} {
		moment := truth.At(max(truth.Oldest(), min(truth.Newest(), tick-float64(ago*s.match.TickRate))))
		if pos, _, known := moment.Pos(b.ID); !known || pos.Dist(b.Pos) > s.player.slack {
			return true
		}
	}
	return false
}
