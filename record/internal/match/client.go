package match

import (
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

const (
	// Recall is how long frames and snapshots are remembered: from before a shot until its verdict has settled.
	Recall = 4 * time.Second
	// UsualFlight is how long after its launch a projectile may well be in the air.
	UsualFlight = 10 * time.Second

	// maxRecalled bounds the frames, snapshots and moves of a game whose clock stands still.
	maxRecalled = 4096
	// staleFrame is the age at which a frame is no evidence of the screen.
	staleFrame = time.Second
	// othersEvery is how often a frame keeps its Others.
	othersEvery = 250 * time.Millisecond
)

// Client is what one client has lately drawn, received and predicted. Its lists have the oldest first.
type Client struct {
	ID record.ID
	// Screen is its newest frame. It is nil before the first, and after events were lost.
	Screen    *Screen
	Frames    []Frame
	Snapshots []Snapshot
	// Newest is the highest tick of the snapshots that it has used.
	Newest record.Opt[float64]
	// Predicted is its own moves, and Applied the server's moves of its player.
	// Replayed is those that it has applied again, each time that a snapshot came.
	Predicted, Applied, Replayed Trail

	// Heard is the time of its last frame or shot.
	Heard record.Opt[time.Duration]
	// Played is how long it has been drawing frames or predicting moves, and LastPlayed when it last did.
	Played     time.Duration
	LastPlayed record.Opt[time.Duration]
	// These say whether it has written any such event.
	WritesCorrections, WritesImpacts bool

	shooter      record.ID                 // of its last shot
	unsureOfSelf bool                      // it predicts several entities, and no shot has said which is the player
	launched     record.Opt[time.Duration] // the time of its last projectile
	othersKept   time.Duration             // the time of the last frame that has Others
	loader       world.Loader
	roster       *roster
}

// Predicts reports whether the client writes moves or corrections.
func (c *Client) Predicts() bool { return c.WritesCorrections || c.Predicted.Count > 0 }

// Frame is the little that is remembered of every frame.
type Frame struct {
	T          time.Duration
	RenderTick float64      // as written
	Extra      record.Extra // has the camera, if there is one
	// Own is the client's player. Its ID is zero if no entity was predicted.
	Own Root
	// Others is everyone drawn at RenderTick. It is kept for a frame now and then, and for
	// every frame while a projectile of this client may be passing them.
	Others []Root
}

// Root is where an entity was, without its shape.
type Root struct {
	ID  record.ID
	Pos geom.Vec
}

// Snapshot is the little that is remembered of a snapshot.
type Snapshot struct {
	T    time.Duration
	Tick float64

	roster    *roster
	positions []geom.Vec // in the roster's order
}

// Pos returns where the snapshot had an entity, if it had it.
func (s *Snapshot) Pos(id record.ID) (pos geom.Vec, ok bool) {
	i := slices.Index(s.roster.ids, id)
	if i < 0 {
		return pos, false
	}
	return s.positions[i], true
}

// Len returns how many entities it had.
func (s *Snapshot) Len() int { return len(s.positions) }

// roster says which rows of a snapshot are roots and not parts. Most snapshots share that of the one before.
type roster struct {
	rows int
	ids  []record.ID
	at   []int // the row of each ID
}

func isRoot(row *record.Entity) bool { return row.Extra == "" || row.Part() == "" }

func rosterOf(rows []record.Entity) *roster {
	r := &roster{rows: len(rows)}
	for i := range rows {
		if isRoot(&rows[i]) {
			r.ids, r.at = append(r.ids, rows[i].ID), append(r.at, i)
		}
	}
	return r
}

func (r *roster) fits(rows []record.Entity) bool {
	if r == nil || r.rows != len(rows) {
		return false
	}
	for n, i := range r.at {
		if rows[i].ID != r.ids[n] || !isRoot(&rows[i]) {
			return false
		}
	}
	return true
}

func (c *Client) draw(e *record.Frame, spare *spares) {
	c.Heard = record.Some(e.T)
	c.play(e.T)
	newest := c.Newest
	if last := c.Screen; last != nil && last.T == e.T && last.RenderTick == e.RenderTick { // it is written again, with its limbs
		newest = last.Newest
	}
	s := spare.nextScreen(c.Screen)
	c.loader.Load(&s.World, e.Entities)
	s.T, s.RenderTick, s.Extra, s.Newest = e.T, e.RenderTick, e.Extra, newest
	c.Screen = s

	frame := Frame{T: e.T, Extra: e.Extra, RenderTick: e.RenderTick}
	if c.launched.Set && e.T-c.launched.Value < UsualFlight || (e.T-c.othersKept).Abs() >= othersEvery {
		c.othersKept = e.T
		frame.Others = make([]Root, 0, len(s.Bodies))
	}
	for i := range s.Bodies {
		b := &s.Bodies[i]
		c.unsureOfSelf = c.shooter.IsZero() && (c.unsureOfSelf || b.Predicted && !frame.Own.ID.IsZero())
		if b.Predicted && (frame.Own.ID.IsZero() || b.ID == c.shooter) {
			frame.Own = Root{b.ID, b.Pos}
		}
		if frame.Others != nil && !b.Tick.Set {
			frame.Others = append(frame.Others, Root{b.ID, b.Pos})
		}
	}
	for len(c.Frames) > 0 && forgotten(c.Frames[0].T, e.T, len(c.Frames)) {
		c.Frames = c.Frames[1:]
	}
	c.Frames = append(c.Frames, frame)
}

func forgotten(then, now time.Duration, held int) bool {
	return (now-then).Abs() > Recall || held >= maxRecalled
}

// play adds to the time played. A pause, or a jump of the clock, does not count.
func (c *Client) play(t time.Duration) {
	switch since := t - c.LastPlayed.Value; {
	case !c.LastPlayed.Set || since.Abs() >= staleFrame:
		c.LastPlayed = record.Some(t)
	case since > 0:
		c.Played += since
		c.LastPlayed = record.Some(t)
	}
}

func (c *Client) receive(e *record.Snapshot, tick, usualTick float64) {
	if newest := c.Newest.Or(tick); tick >= newest || tick < newest-float64(truth.Ticks*usualTick) {
		c.Newest = record.Some(tick)
	}
	c.Predicted.next.AfterSnapshot = true
	if !c.roster.fits(e.Entities) {
		c.roster = rosterOf(e.Entities)
	}
	s := Snapshot{T: e.T, Tick: tick, roster: c.roster}
	for len(c.Snapshots) > 0 && forgotten(c.Snapshots[0].T, e.T, len(c.Snapshots)) {
		s.positions = c.Snapshots[0].positions[:0]
		c.Snapshots = c.Snapshots[1:]
	}
	s.positions = slices.Grow(s.positions, len(s.roster.at))
	for _, i := range s.roster.at {
		s.positions = append(s.positions, e.Entities[i].Pos)
	}
	c.Snapshots = append(c.Snapshots, s)
}

// Sample is where one snapshot had an entity.
type Sample struct {
	Tick float64
	Pos  geom.Vec
}

// SamplesAround returns the snapshots of an entity nearest to a tick, on each side of it, among those that had come by a time.
func (c *Client) SamplesAround(id record.ID, tick float64, by time.Duration) (before, after record.Opt[Sample]) {
	for i := range slices.Backward(c.Snapshots) {
		s := &c.Snapshots[i]
		side, nearer := &before, !before.Set || s.Tick > before.Value.Tick
		if s.Tick > tick {
			side, nearer = &after, !after.Set || s.Tick < after.Value.Tick
		}
		if s.T > by || !nearer {
			continue
		}
		if pos, ok := s.Pos(id); ok {
			*side = record.Some(Sample{s.Tick, pos})
		}
	}
	return before, after
}

// FramesNear returns those within some time of a moment.
func (c *Client) FramesNear(t, within time.Duration) []Frame {
	from := sort.Search(len(c.Frames), func(i int) bool { return c.Frames[i].T >= t-within })
	to := sort.Search(len(c.Frames), func(i int) bool { return c.Frames[i].T > t+within })
	return c.Frames[from:max(from, to)]
}
