package glitches

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
)

const (
	// lookAhead is how much of the truth after the tick drawn a frame waits for, and patience how long it waits at most.
	lookAhead = 250 * time.Millisecond
	patience  = time.Second
	// maxWaiting bounds the frames of a game whose clock stands still.
	maxWaiting = 1024
	// sparseFrames is the time between frames beyond which they are samples, and show nothing of the motion.
	sparseFrames = 70 * time.Millisecond
	// leastPause is the shortest wait for a frame or a tick that is a stall.
	leastPause = 100 * time.Millisecond
)

// screen follows what one client draws.
type screen struct {
	*run
	client  *match.Client
	waiting []frame
	spare   []pose // memory for the next frame
	tracks  map[record.ID]*track

	// last is the frame that was judged last, and judged how many have been since the motion could last be followed.
	last   frame
	judged int
	// watched is for how long it could.
	watched time.Duration
	// intervals has the times between the last few frames, in no order.
	intervals [15]time.Duration
	// starved is the last reason for which the client ran out of snapshots, and starvedAt when it did.
	starved   reason
	starvedAt record.Opt[time.Duration]
}

// frame is what is kept of one until it is judged.
type frame struct {
	t      time.Duration
	tick   float64             // unwrapped
	number float64             // the same, as the game numbers it
	newest record.Opt[float64] // of the snapshots that had come
	extra  record.Extra
	poses  []pose
	// hasUnsized says that it has an entity which is not among those, since nothing tells how large that is.
	hasUnsized bool
}

// pose is one entity in a frame.
type pose struct {
	*track
	pos  geom.Vec
	tick float64
}

// add takes the newest frame, and judges the earlier ones that can be judged now.
func (s *screen) add(drawn *match.Screen) {
	f := frame{t: drawn.T, tick: s.Unwrap(drawn.RenderTick), number: drawn.RenderTick, newest: drawn.Newest, extra: drawn.Extra, poses: s.spare[:0]}
	for i := range drawn.Bodies {
		b := &drawn.Bodies[i]
		if b.Predicted || b.Ignored || !b.Pos.Finite() {
			continue
		}
		// A lean recording gives a character's size only in a frame that is fired in.
		p, hasSize := pose{s.trackOf(b.ID, len(f.poses)), b.Pos, f.tick}, b.Count() > 0
		if !hasSize && (p.track == nil || s.TicksHaveParts || !p.jointed) {
			f.hasUnsized = true
			continue
		}
		if p.track == nil {
			p.track = &track{id: b.ID, name: words.Name(&b.Entity), seenIn: -1}
			s.tracks[b.ID] = p.track
		}
		if hasSize && (p.size == 0 || f.t/time.Second != p.drawnAt/time.Second) {
			p.size, p.jointed = max(b.Size(), b.Length()/5), len(b.Parts) > 0
		}
		if b.Tick.Set {
			p.tick = s.Unwrap(b.Tick.Value)
		}
		p.drawnAt = f.t
		f.poses = append(f.poses, p)
	}
	s.waiting, s.spare = append(s.waiting, f), nil

	done := 0
	for ; done < len(s.waiting)-1; done++ {
		oldest := &s.waiting[done]
		isReady := s.Truth.Newest() >= oldest.tick+s.ticksIn(lookAhead) && f.t-oldest.t >= lookAhead
		if !isReady && (f.t-oldest.t).Abs() < patience && len(s.waiting)-done <= maxWaiting {
			break
		}
		s.judge(oldest)
		s.spare, s.last = oldest.poses, *oldest
	}
	s.waiting = s.waiting[done:]
}

// trackOf returns an entity's, or nil. It most often has the same place among the poses as in the frame before.
func (s *screen) trackOf(id record.ID, place int) *track {
	if n := len(s.waiting); n > 0 && place < len(s.waiting[n-1].poses) {
		if t := s.waiting[n-1].poses[place].track; t.id.Equal(id) && !t.dropped {
			return t
		}
	}
	return s.tracks[id]
}

func (s *screen) ticksIn(d time.Duration) float64 { return float64(d.Seconds() * s.TickRate) }

// breakOff is for events that were lost. What has happened up to then stands, and the frames that still wait are dropped.
func (s *screen) breakOff() {
	s.endEpisodes()
	s.waiting, s.judged = nil, 0
	clear(s.tracks)
}

func (s *screen) endEpisodes() {
	for _, t := range s.tracks {
		s.end(t)
	}
}

// end keeps a track's episode, if it has one that could be seen.
func (s *screen) end(t *track) {
	if t.episode != nil && t.episode.isVisible() {
		s.ended = append(s.ended, t.episode)
	}
	t.episode = nil
}

// usualInterval returns the median time between the last frames.
func (s *screen) usualInterval() time.Duration {
	sorted := s.intervals
	slices.Sort(sorted[:])
	return sorted[len(sorted)/2]
}

// judge compares a frame with the one before.
func (s *screen) judge(f *frame) {
	interval := f.t - s.last.t
	if interval == 0 && s.judged > 0 { // a coarse timer cannot tell the two apart, so the earlier one stands for both
		f.tick, f.newest = s.last.tick, s.last.newest
		return
	}
	if interval < 0 || !geom.Finite(f.tick) {
		s.judged = 0
	}
	step := frameStep{screen: s, frame: f, interval: interval, usual: s.usualInterval()}
	step.before = s.intervals[(s.judged+len(s.intervals)-1)%len(s.intervals)]
	step.moment = s.Truth.At(f.tick)
	s.intervals[s.judged%len(s.intervals)] = interval
	s.judged++
	step.canFollow = s.judged > len(s.intervals) && step.usual <= sparseFrames && !s.server.lacksTicks(s.client, s.last.tick, f.tick)
	if step.canFollow {
		step.noteStarving()
		if step.moment.Known() && interval < patience && (len(f.poses) > 0 || !f.hasUnsized) {
			s.watched += interval
		}
	}

	step.evenStep = s.ticksIn(interval)
	for i := range f.poses {
		step.follow(&f.poses[i])
	}
	if len(s.tracks) == len(f.poses) {
		return
	}
	for id, t := range s.tracks {
		if t.seenIn != s.judged {
			step.miss(t)
		}
		if t.episode == nil && (f.t-t.drawnAt).Abs() > 2*patience {
			delete(s.tracks, id)
			t.dropped = true
		}
	}
}
