package explain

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
	// staleFrame is the age at which a frame is no evidence of the screen.
	staleFrame = time.Second
	// datedFrame is the age at which the game may have drawn others that it did not record.
	datedFrame = 250 * time.Millisecond
	// recall is how long frames and snapshots are remembered: from before a shot until its verdict has settled.
	recall = 4 * time.Second
	// maxRecalled bounds that memory for a game whose clock stands still.
	maxRecalled = 4096
)

// client is what one client has lately drawn and received.
type client struct {
	screen    *screen
	shooter   record.ID           // of its last shot
	newest    record.Opt[float64] // of the snapshots used, on the line
	glimpses  []glimpse
	snapshots []received
	meter
}

// screen is one frame.
type screen struct {
	world.World
	t          time.Duration
	renderTick float64
	extra      record.Extra
	newest     record.Opt[float64] // the client's, when it drew this
	kept       bool                // a shot has it, so the next frame needs memory of its own
}

// glimpse is the little that is remembered of every frame: the player's own view and place.
type glimpse struct {
	t     time.Duration
	extra record.Extra // has the camera, if there is one
	own   root
}

// received is the little that is remembered of a snapshot.
type received struct {
	t     time.Duration
	tick  float64 // on the line
	roots []root
}

type root struct {
	id  record.ID
	pos geom.Vec
}

func (c *client) draw(f *record.Frame) {
	if c.screen == nil || c.screen.kept {
		c.screen = new(screen)
	}
	s := c.screen
	s.Load(f.Entities)
	s.t, s.renderTick, s.extra, s.newest = f.T, f.RenderTick, f.Extra, c.newest

	g := glimpse{t: f.T, extra: f.Extra}
	for i := range s.Bodies {
		if b := &s.Bodies[i]; b.Predicted && (g.own.id.IsZero() || b.ID == c.shooter) {
			g.own = root{b.ID, b.Pos}
		}
	}
	for len(c.glimpses) > 0 && forgotten(c.glimpses[0].t, f.T, len(c.glimpses)) {
		c.glimpses = c.glimpses[1:]
	}
	c.glimpses = append(c.glimpses, g)
}

func forgotten(then, now time.Duration, held int) bool {
	return (now-then).Abs() > recall || held >= maxRecalled
}

func (c *client) receive(s *record.Snapshot, tick float64) {
	if newest := c.newest.Or(tick); tick >= newest || tick < newest-truth.Ticks {
		c.newest = record.Some(tick)
	}
	r := received{t: s.T, tick: tick}
	for len(c.snapshots) > 0 && forgotten(c.snapshots[0].t, s.T, len(c.snapshots)) {
		r.roots = c.snapshots[0].roots[:0]
		c.snapshots = c.snapshots[1:]
	}
	for i := range s.Entities {
		e := &s.Entities[i]
		followsItsRoot := i > 0 && len(r.roots) > 0 && e.Extra != "" && e.ID == r.roots[len(r.roots)-1].id
		if !followsItsRoot && (e.Extra == "" || e.Part() == "") {
			r.roots = append(r.roots, root{e.ID, e.Pos})
		}
	}
	c.snapshots = append(c.snapshots, r)
}

func (c *client) hasScreenAt(t time.Duration) bool {
	return c.screen != nil && t-c.screen.t < staleFrame
}

// onScreen returns the frame at a time, to keep, or nil. It also says when the last frame was drawn.
func (c *client) onScreen(t time.Duration) (s *screen, drawn record.Opt[time.Duration]) {
	if c.screen != nil {
		drawn = record.Some(c.screen.t)
	}
	if !c.hasScreenAt(t) {
		return nil, drawn
	}
	c.screen.kept = true
	return c.screen, drawn
}

// sample is where one snapshot had an entity.
type sample struct {
	tick float64
	pos  geom.Vec
}

// samplesAround returns the snapshots of an entity nearest to a tick, on each side of it, among those that had come by a time.
func (c *client) samplesAround(id record.ID, tick float64, by time.Duration) (before, after record.Opt[sample]) {
	for _, r := range slices.Backward(c.snapshots) {
		side, better := &before, !before.Set || r.tick > before.Value.tick
		if r.tick > tick {
			side, better = &after, !after.Set || r.tick < after.Value.tick
		}
		if r.t > by || !better {
			continue
		}
		if i := slices.IndexFunc(r.roots, func(e root) bool { return e.id == id }); i >= 0 {
			*side = record.Some(sample{r.tick, r.roots[i].pos})
		}
	}
	return before, after
}

// glimpsesNear returns those within some time of a moment.
func (c *client) glimpsesNear(t, within time.Duration) []glimpse {
	from := sort.Search(len(c.glimpses), func(i int) bool { return c.glimpses[i].t >= t-within })
	to := sort.Search(len(c.glimpses), func(i int) bool { return c.glimpses[i].t > t+within })
	return c.glimpses[from:max(from, to)]
}
