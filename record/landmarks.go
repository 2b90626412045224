package record

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/record/internal/codec"
	"github.com/hindsight/hindsight/record/internal/container"
)

// ShotPlace is where in a recording the shots with one number are.
type ShotPlace struct {
	// Every shot and verdict with that number is written after the recording's clock reaches From, and before it passes To.
	From, To time.Duration
	// HasMesh says that the recording has a level, which may lie outside that range.
	HasMesh bool
}

// FindShot looks up a shot's number without decoding any event. Call it before reading. It reports false if there is no
// such shot, or if the input cannot tell: a trace, a recording that is unfinished or in format 1, or one whose ticks start again.
func (r *Reader) FindShot(number int64) (ShotPlace, bool) {
	if r.recording == nil || r.recording.earliest != container.NoClock {
		return ShotPlace{}, false
	}
	from, to, flags, ok := r.recording.file.FindShot(number)
	place := ShotPlace{time.Duration(max(from, r.recording.start)), time.Duration(to), flags&container.HasMesh != 0 || r.level.mesh != nil}
	return place, ok && flags&container.TicksGoBack == 0
}

// surveyor finds the landmarks among the records that are being written.
type surveyor struct {
	newest [codec.Drawn + 1]Opt[float64] // the tick of each kind that has one
}

// lateTicks is how far back a snapshot or a frame may go, and only be late.
const lateTicks = 8

func (s *surveyor) landmarks(r *codec.Record) (l container.Landmarks) {
	switch r.Kind {
	case kindTick:
		return s.follow(r.Kind, float64(r.Ints[0]), 0)
	case kindSnapshot, kindFrame:
		if !s.newest[kindTick].Set { // the server's ticks tell the present, once there are any
			return s.follow(r.Kind, r.At, lateTicks)
		}
	case kindShot, kindVerdict:
		l = container.Landmarks{Flags: container.HasShots, Lowest: r.Ints[2], Highest: r.Ints[2]}
		if idKind(r.Body[0]/2) == textID { // the body starts with the ID's kind, and a text may spell any number
			l.Lowest, l.Highest = math.MinInt64, math.MaxInt64
		}
	case kindCustom:
		l.Flags = uint8(flag(Custom{Name: r.Topic.Name}.is("mesh"), container.HasMesh))
	}
	return l
}

func (s *surveyor) follow(kind codec.Kind, tick, slack float64) container.Landmarks {
	newest := s.newest[kind].Or(tick)
	s.newest[kind] = Some(max(newest, tick))
	return container.Landmarks{Flags: uint8(flag(tick < newest-slack, container.TicksGoBack))}
}
