package main

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Server is the game's lag compensation. Its two methods make it a recordtest.Judge.
type Server struct {
	// RewindDoors is the fix. Without it the server tests the door where it is now.
	RewindDoors bool

	history map[int64][]record.Entity
	now     int64
}

// Tick stores the truth of one tick.
func (s *Server) Tick(t record.Tick) {
	if s.history == nil {
		s.history = map[int64][]record.Entity{}
	}
	s.history[t.Tick], s.now = append([]record.Entity(nil), t.Entities...), t.Tick
	delete(s.history, t.Tick-2*maxRewind)
}

// Judge decides a shot.
func (s *Server) Judge(shot record.Shot) record.Verdict {
	v := record.Verdict{Client: shot.Client, Shot: shot.Shot, Tick: s.now, Outcome: record.Miss}
	if float64(s.now)-shot.RenderTick > maxRewind {
		v.Outcome, v.Reason = record.Refused, "too_old"
		return v
	}
	v.RewindTick, v.Rewound = record.Some(shot.RenderTick), blend(s.history, shot.RenderTick)

	ray, nearest := geom.Aim(shot.Origin, shot.Aim, reach), math.Inf(1)
	for i := range v.Rewound {
		e := &v.Rewound[i]
		if e.Blocks && !s.RewindDoors {
			*e = s.history[s.now][i]
		}
		shape, _ := e.Shape()
		if a := ray.Test(shape); a.Hit() && a.Entry < nearest {
			if v.Outcome, v.Target, nearest = record.Hit, e.ID, a.Entry; e.Blocks {
				v.Outcome, v.Target = record.Miss, record.ID{}
			}
		}
	}
	return v
}

// blend returns the world at a fractional tick.
func blend(ticks map[int64][]record.Entity, tick float64) (world []record.Entity) {
	whole, fraction := math.Modf(tick)
	before, after := ticks[int64(whole)], ticks[int64(whole)+1]
	for i := range min(len(before), len(after)) {
		world = append(world, before[i].Blend(&after[i], fraction))
	}
	return world
}
