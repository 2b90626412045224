package match

import (
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Screen is one whole frame. A client draws each frame over the last, unless a shot holds that one.
type Screen struct {
	world.World
	T          time.Duration
	RenderTick float64 // as written
	Extra      record.Extra
	// Newest is the client's newest snapshot when it drew this.
	Newest record.Opt[float64]

	holders  int  // the shots that need it
	replaced bool // the client has drawn another since, so the last holder frees it
}

// spares is the memory of screens and verdicts that are done with, for the next to reuse.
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

// nextScreen returns the screen to draw a frame on, given the last one, which may be nil.
func (s *spares) nextScreen(last *Screen) *Screen {
	if last != nil && last.holders == 0 {
		return last
	}
	if last != nil {
		last.replaced = true
	}
	return &Screen{World: s.take()}
}

// release ends one hold on a screen, which may be nil.
func (s *spares) release(held *Screen) {
	if held == nil {
		return
	}
	held.holders--
	if held.holders == 0 && held.replaced {
		s.put(&held.World)
	}
}

func (c *Client) hasScreenAt(t time.Duration) bool {
	return c.Screen != nil && t-c.Screen.T < staleFrame
}

// holdScreen returns what the client showed at a time, or nil. It stays as it is until it is released.
func (c *Client) holdScreen(t time.Duration) *Screen {
	if !c.hasScreenAt(t) {
		return nil
	}
	c.Screen.holders++
	return c.Screen
}

// holdVictimsScreen is holdScreen for the client that plays the first target of a claim.
func (f *Feed) holdVictimsScreen(claim probe.Claim, shooter record.ID, t time.Duration) *Screen {
	if len(claim.Struck) == 0 {
		return nil
	}
	var victim *Client
	for id, c := range f.Clients {
		if id == shooter || !c.hasScreenAt(t) {
			continue
		}
		own := c.Screen.Find(claim.Struck[0].Target)
		if own != nil && own.Predicted && (victim == nil || id.Compare(victim.ID) < 0) {
			victim = c
		}
	}
	if victim == nil {
		return nil
	}
	return victim.holdScreen(t)
}
