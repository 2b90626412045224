package netcode

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// Launched is a rocket on the server. It flies on if its shooter leaves.
type Launched struct {
	Rocket
	Client      uint32
	Ship        uint16
	Aim         geom.Vec
	Claim       float64
	Received    time.Duration
	Start, Stop int64 // the server's ticks; Stop is 0 while it flies
}

// launch starts a rocket among the targets of a tick.
func (s *Server) launch(c *Conn, shot Pending, t Trigger, w *Weapon, tick float64) {
	r := launch(shot.Number, t, w, tick, s.Policy.TickRate)
	switch s.Policy.Bug {
	case CatchUp, Unpredicted:
		r.Tick = float64(s.World.Tick)
	case Flight:
		r.Stride = r.Stride.Add(Position(s.World.Find(c.Ship).Rates[0]).Scale(1 / float64(s.World.TickRate)))
	}
	s.Rockets = append(s.Rockets, Launched{
		Rocket: r, Client: c.Client, Ship: c.Ship, Aim: t.Aim.Value, Claim: shot.RenderTick, Received: shot.Received, Start: s.World.Tick,
	})
}

// flyRockets takes each a step further. One stays as far behind the present as it started, so the history always has its tick.
func (s *Server) flyRockets() {
	s.Rockets = slices.DeleteFunc(s.Rockets, func(r Launched) bool {
		return r.Burst && float64(s.World.Tick-r.Stop) > burstSeconds*float64(s.World.TickRate)
	})
	for i := range s.Rockets {
		r := &s.Rockets[i]
		if r.Burst {
			continue
		}
		w, _ := s.env.weapon(r.Weapon, s.Policy.Bug)
		rewound, _ := s.History.at(r.nextTick())
		a := air{s.describe(rewound, r.Ship), s.env.Rules.Scenery(), s.Policy.Bug == Tunnelled}
		// It bursts where its shooter saw it burst, even on a ship that has died since.
		if struck := r.step(&w, a); r.Burst {
			r.Stop = s.World.Tick
			s.burst(r, &w, struck, a)
		}
	}
}

func (s *Server) burst(r *Launched, w *Weapon, struck int, a air) {
	blast := w.Blast
	if s.Policy.Bug == Blast {
		blast *= blastShare
	}
	s.ignoreTheDead(a.targets)
	hits, path := r.hurt(struck, blast, a), r.path()
	v := record.Verdict{
		T: s.now, Client: record.Int(r.Client), Shot: record.Int(r.Number), Tick: s.World.Tick, Received: record.Some(r.Received),
		Origin: record.Some(r.Origin), Aim: record.Some(r.Aim), RenderTick: record.Some(r.Claim),
		RewindTick: record.Some(path[len(path)-1].Tick), Rewound: a.targets,
	}
	v.Outcome, v.Target = outcome(hits)
	s.env.Emit(v.With(record.VerdictDetails{Weapon: w.Name, Hits: hits, Path: path, Blast: blast}))

	if i := slices.IndexFunc(s.Conns, func(c *Conn) bool { return c.Client == r.Client }); i >= 0 {
		present, _ := s.History.at(float64(s.World.Tick))
		a.targets = s.describe(present, r.Ship)
		countRocket(&s.Conns[i].Tally, len(hits) > 0, len(r.hurt(-1, blast, a)) > 0)
	}
	s.push(r, w)
	for _, h := range hits {
		s.kill(h.Target)
	}
}

func countRocket(t *wire.Tally, hurt, hurtWithoutRewind bool) {
	t.Last = uint8(miss)
	if hurt {
		t.Last = uint8(hit)
		t.Hits++
	}
	if hurtWithoutRewind {
		t.HitsWithoutRewind++
	}
}

// push throws the ships near a burst outward, its shooter's too. No client predicts that.
func (s *Server) push(r *Launched, w *Weapon) {
	for _, c := range s.Conns {
		if e := s.env.Rules.Entity(s.World.Find(c.Ship).Placed); r.reaches(&e, 2*w.Blast, s.env.Rules.Scenery()) {
			c.Push = c.Push.Add(e.Pos.Sub(r.End).Unit().Scale(w.Push))
		}
	}
}

// tellOfRockets sends a client those that it does not predict.
func (s *Server) tellOfRockets(c *Conn) {
	var news []wire.Rocket
	flat := func(v geom.Vec) wire.Pose { return wire.Pose{X: v.X, Y: v.Y} }
	for i := range s.Rockets {
		r := &s.Rockets[i]
		if r.Client == c.Client && s.Policy.Bug != Unpredicted {
			continue
		}
		item := wire.Rocket{
			Ship: r.Ship, Number: r.Number, Weapon: r.Weapon, Launched: uint32(r.Start), Origin: flat(r.Origin), Stride: flat(r.Stride),
		}
		if r.Burst {
			item.Ended, item.End = uint32(r.Stop), flat(r.End)
		}
		news = append(news, item)
	}
	for part := range slices.Chunk(news, wire.MaxRockets) {
		s.reply(c, &wire.Rockets{List: part})
	}
}
