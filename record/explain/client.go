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
	heard     record.Opt[time.Duration] // the time of its last frame or shot
	shooter   record.ID                 // of its last shot
	newest    record.Opt[float64]       // of the snapshots used, on the line
	loader    world.Loader
	roster    *roster
	glimpses  []glimpse
	snapshots []received
	meter
	prediction
	latency       latency
	unsureOfSelf  bool // it predicts several entities, and no shot has said which is the player
	writesImpacts bool
	launched      record.Opt[time.Duration] // its last projectile
}

// screen is one frame.
type screen struct {
	world.World
	t          time.Duration
	renderTick float64
	extra      record.Extra
	newest     record.Opt[float64] // the client's, when it drew this
	replaced   bool                // the client has drawn another since
	holders    int                 // the shots and verdicts that have it; with any, the next frame needs memory of its own
}

// spares are the worlds of shots that are done with, for the next to reuse.
type spares struct{ worlds []world.World }

const maxSpares = 64

func (s *spares) take() world.World {
	if len(s.worlds) == 0 {
		return world.World{}
	}
	last := s.worlds[len(s.worlds)-1]
	s.worlds = s.worlds[:len(s.worlds)-1]
	return last
}

func (s *spares) put(w *world.World) {
	if w != nil && len(s.worlds) < maxSpares {
		s.worlds = append(s.worlds, *w)
	}
}

// letGo ends one hold on a screen, which may be nil.
func (s *spares) letGo(held *screen) {
	if held == nil {
		return
	}
	held.holders--
	if held.holders == 0 && held.replaced {
		s.put(&held.World)
	}
}

// glimpse is the little that is remembered of every frame: the player's own view and place.
type glimpse struct {
	t     time.Duration
	extra record.Extra // has the camera, if there is one
	own   root
	// Where it drew everyone, at which tick. That is kept only while a projectile may be passing them.
	renderTick float64
	others     []root
}

// received is the little that is remembered of a snapshot.
type received struct {
	t         time.Duration
	tick      float64 // on the line
	roots     *roster
	positions []geom.Vec
}

// roster is which rows of a snapshot are roots. Most snapshots share that of the one before.
type roster struct {
	rows int
	ids  []record.ID
	at   []int
}

func rosterOf(rows []record.Entity) *roster {
	r := &roster{rows: len(rows)}
	for i := range rows {
		if rows[i].Extra == "" || rows[i].Part() == "" {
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
		if row := &rows[i]; row.ID != r.ids[n] || row.Extra != "" && row.Part() != "" {
			return false
		}
	}
	return true
}

type root struct {
	id  record.ID
	pos geom.Vec
}

func (c *client) draw(f *record.Frame, spare *spares) {
	if c.screen == nil || c.screen.holders > 0 {
		if c.screen != nil {
			c.screen.replaced = true
		}
		c.screen = &screen{World: spare.take()}
	}
	c.heard = record.Some(f.T)
	c.play(f.T)
	s := c.screen
	c.loader.Load(&s.World, f.Entities)
	s.t, s.renderTick, s.extra, s.newest = f.T, f.RenderTick, f.Extra, c.newest

	g := glimpse{t: f.T, extra: f.Extra, renderTick: f.RenderTick}
	if c.launched.Set && f.T-c.launched.Value < usualFlight {
		g.others = make([]root, 0, len(s.Bodies))
	}
	for i := range s.Bodies {
		b := &s.Bodies[i]
		c.unsureOfSelf = c.shooter.IsZero() && (c.unsureOfSelf || b.Predicted && !g.own.id.IsZero())
		if b.Predicted && (g.own.id.IsZero() || b.ID == c.shooter) {
			g.own = root{b.ID, b.Pos}
		}
		if g.others != nil && !b.Tick.Set {
			g.others = append(g.others, root{b.ID, b.Pos})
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
	if !c.roster.fits(s.Entities) {
		c.roster = rosterOf(s.Entities)
	}
	r := received{t: s.T, tick: tick, roots: c.roster}
	for len(c.snapshots) > 0 && forgotten(c.snapshots[0].t, s.T, len(c.snapshots)) {
		r.positions = c.snapshots[0].positions[:0]
		c.snapshots = c.snapshots[1:]
	}
	r.positions = slices.Grow(r.positions, len(r.roots.at))
	for _, i := range r.roots.at {
		r.positions = append(r.positions, s.Entities[i].Pos)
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
	c.screen.holders++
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
		if i := slices.Index(r.roots.ids, id); i >= 0 {
			*side = record.Some(sample{r.tick, r.positions[i]})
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
