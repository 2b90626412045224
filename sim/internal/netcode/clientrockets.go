package netcode

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// maxOthersRockets bounds what a server can make a client hold.
const maxOthersRockets = 256

// flyRockets takes the player's rockets up to the tick on screen, and returns how those that burst ended.
func (c *Client) flyRockets() (impacts []record.Impact) {
	s := &c.Scene
	for i := range s.Rockets {
		r := &s.Rockets[i]
		w, _ := c.Weapon(r.Weapon)
		for !r.Burst && r.nextTick() <= s.RenderTick {
			a := air{targets: c.targetsAt(r.nextTick()), scenery: c.env.Rules.Scenery()}
			if struck := r.step(&w, a); r.Burst {
				impact := record.Impact{
					T: c.Now, Client: c.ID(), Shot: record.Int(r.Number), Hits: r.hurt(struck, w.Blast, a), Path: r.path(), Blast: w.Blast,
				}
				impact.Outcome, impact.Target = outcome(impact.Hits)
				impacts = append(impacts, impact)
			}
		}
	}
	s.Rockets = slices.DeleteFunc(s.Rockets, func(r Rocket) bool { return r.Burst && c.faded(r.nextTick()) })
	return impacts
}

// targetsAt returns the others as they would be drawn at a tick. They are valid until the next call, or Draw.
func (c *Client) targetsAt(tick float64) []record.Entity {
	s := &c.Scene
	s.entities = s.entities[:0]
	for i := range s.Tracks {
		if p, visible := c.other(&s.Tracks[i], tick); visible && p.ID != c.Welcome.Ship {
			s.entities = append(s.entities, c.env.Rules.Entity(p))
		}
	}
	return s.entities
}

// oldestNeeded returns the oldest tick that is still to be drawn, or met by a rocket.
func (s *Scene) oldestNeeded() int64 {
	oldest := s.Oldest
	for i := range s.Rockets {
		if r := &s.Rockets[i]; !r.Burst {
			oldest = min(oldest, int64(math.Floor(r.nextTick())))
		}
	}
	return oldest
}

// faded reports whether a burst at a tick is no longer shown.
func (c *Client) faded(tick float64) bool {
	return c.Scene.RenderTick-tick > burstSeconds*float64(c.Welcome.Timing.TickRate)
}

func (c *Client) hearOfRockets(news []wire.Rocket) {
	s := &c.Scene
	for _, r := range news {
		w, _ := c.Weapon(r.Weapon)
		switch i := slices.IndexFunc(s.Others, func(o wire.Rocket) bool { return o.Ship == r.Ship && o.Number == r.Number }); {
		case i >= 0 && r.Ended != 0:
			s.Others[i] = r
		case i < 0 && w.flies() && len(s.Others) < maxOthersRockets:
			s.Others = append(s.Others, r)
		}
	}
}

// drawRockets adds every rocket and burst to the frame's entities.
func (c *Client) drawRockets() {
	s := &c.Scene
	for i := range s.Rockets {
		c.drawRocket(c.Welcome.Ship, &s.Rockets[i], s.Rockets[i].Burst)
	}
	s.Others = slices.DeleteFunc(s.Others, func(o wire.Rocket) bool {
		if o.Ended != 0 {
			return c.faded(float64(o.Ended))
		}
		w, _ := c.Weapon(o.Weapon)
		return s.RenderTick-float64(o.Launched) > w.Reach/w.Speed*float64(c.Welcome.Timing.TickRate) // the news of its end was lost
	})
	for _, o := range s.Others {
		r := Rocket{
			Number: o.Number, Weapon: o.Weapon, Tick: float64(o.Launched), Origin: Position(o.Origin), Stride: Position(o.Stride), End: Position(o.End),
		}
		if s.RenderTick >= r.Tick {
			c.drawRocket(o.Ship, &r, o.Ended != 0 && s.RenderTick >= float64(o.Ended))
		}
	}
}

func (c *Client) drawRocket(ship uint16, r *Rocket, burst bool) {
	w, _ := c.Weapon(r.Weapon)
	e := record.Entity{ID: record.Int(1000*int(ship) + int(r.Number%1000)), Kind: "blast", Pos: r.End, Radius: w.Blast, Ignored: true}
	if !burst {
		at := r.at(max(0, c.Scene.RenderTick-r.Tick))
		e.Kind, e.Radius = "rocket", w.Radius
		e.Pos = geom.Vec{X: math.Round(at.X), Y: math.Round(at.Y)} // whole pixels cost a recording less
	}
	c.Scene.entities = append(c.Scene.entities, e)
}
