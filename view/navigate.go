package view

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// cursor is a moment. Several frames or ticks may share a time, so it also
// counts how many of those come after the ones shown.
type cursor struct {
	t                       time.Duration
	framesAfter, ticksAfter int
}

type playback struct {
	playing, reverse bool
	speed            float64
	loopFrom, loopTo record.Opt[time.Duration]
}

const slowest, fastest = 1.0 / 16, 8

func (v *Viewer) moveTo(c cursor) {
	c.t = max(v.load.Start, min(c.t, v.load.End))
	v.cursor = c
	v.timeline.reveal(c.t)
}

func (v *Viewer) frameNumber() int {
	return v.lanes().frames.upTo(v.cursor.t) - 1 - v.cursor.framesAfter
}

func (ts times) cursorAt(i int) (t time.Duration, after int) {
	i = max(0, min(i, len(ts)-1))
	return ts[i], ts.upTo(ts[i]) - 1 - i
}

func (v *Viewer) stepFrames(n int) {
	frames := v.lanes().frames
	if len(frames) == 0 {
		v.stepTicks(n)
		return
	}
	t, after := frames.cursorAt(v.frameNumber() + n)
	v.playback.playing = false
	v.moveTo(cursor{t: t, framesAfter: after})
}

func (v *Viewer) stepTicks(n int) {
	ticks := v.index.tickTimes
	if len(ticks) == 0 {
		v.Say("The recording has no server ticks to step through.", false)
		return
	}
	t, after := ticks.cursorAt(ticks.upTo(v.cursor.t) - 1 - v.cursor.ticksAfter + n)
	v.playback.playing = false
	v.moveTo(cursor{t: t, ticksAfter: after})
}

func (v *Viewer) togglePlay(reverse bool) {
	p := &v.playback
	p.playing, p.reverse = !p.playing || p.reverse != reverse, reverse
	if p.playing && !reverse && v.cursor.t >= v.load.End && !v.load.Following {
		v.moveTo(cursor{t: v.load.Start})
	}
}

// Advance lets dt of real time pass, and reports whether the viewer is playing.
func (v *Viewer) Advance(dt time.Duration) (playing bool) {
	p := &v.playback
	if !p.playing {
		return false
	}
	step := time.Duration(float64(dt) * p.speed)
	if p.reverse {
		step = -step
	}
	t := v.cursor.t + step
	if from, to := p.loop(v.load); p.loopFrom.Set || p.loopTo.Set {
		if p.reverse && (t < from || t > to) {
			t = to
		} else if t < from || t > to {
			t = from
		}
	} else if t < from || t > to {
		p.playing = false
	}
	v.moveTo(cursor{t: t})
	return p.playing
}

func (p *playback) loop(whole Progress) (from, to time.Duration) {
	from, to = p.loopFrom.Or(whole.Start), p.loopTo.Or(whole.End)
	return min(from, to), max(from, to)
}

// seenAt returns the frame that shows what became of a shot: that of its firing or, for a projectile, of its impact.
func (v *Viewer) seenAt(s *explain.Shot) cursor {
	if s.Flights != nil && s.Flights.Landed.Set {
		return cursor{t: s.Flights.Landed.Value}
	}
	return v.firedAt(s)
}

// firedAt returns the frame that was on screen when a shot was fired.
func (v *Viewer) firedAt(s *explain.Shot) cursor {
	if c := v.index.clients[s.Client]; c != nil && s.OnScreen != "" && len(c.frames) > 0 {
		t, after := c.frames.cursorAt(c.firedOn[firing{s.ID, s.Time()}])
		return cursor{t: t, framesAfter: after}
	}
	return cursor{t: s.Time()}
}

// choose selects a shot and leaves the cursor where it is.
func (v *Viewer) choose(s *explain.Shot) {
	v.setClient(s.Client)
	if s != v.selected {
		v.sidebar.whyScroll, v.sidebar.reveal = 0, true
	}
	v.selected, v.correction, v.victim = s, nil, v.index.victimOf(s)
	if v.sidebar.tab == correctionsTab {
		v.sidebar.open(shotsTab)
	}
}

func (v *Viewer) selectShot(s *explain.Shot) {
	v.choose(s)
	v.playback.playing = false
	v.moveTo(v.seenAt(s))
}

// stepShots goes to the next listed shot that is wanted, in a direction: from
// the selected one while it is on show, and otherwise from the cursor.
func (v *Viewer) stepShots(direction int, wanted func(*explain.Shot) bool, what string) {
	i := slices.Index(v.listed, v.selected)
	if i < 0 || !v.shotOnShow() {
		if i = slices.IndexFunc(v.listed, func(s *explain.Shot) bool { return s.Time() >= v.cursor.t }); i < 0 {
			i = len(v.listed)
		}
		i -= max(direction, 0)
	}
	for i += direction; i >= 0 && i < len(v.listed); i += direction {
		if wanted(v.listed[i]) {
			v.selectShot(v.listed[i])
			return
		}
	}
	v.Say("No "+map[int]string{1: "later", -1: "earlier"}[direction]+" "+what+" in the list.", false)
}

// shotOnShow reports whether the cursor is near enough to the selected shot to draw it.
func (v *Viewer) shotOnShow() bool {
	s := v.selected
	const before, after = 600 * time.Millisecond, 600 * time.Millisecond
	return s != nil && v.cursor.t >= v.firedAt(s).t-before && v.cursor.t <= endOf(s)+after
}

// endOf returns when a shot was judged or, if that is later, when a projectile ended on screen.
func endOf(s *explain.Shot) time.Duration {
	end := s.Judged.Or(s.Time())
	if s.Flights != nil {
		end = max(end, s.Flights.Landed.Or(end))
	}
	return end
}

func (v *Viewer) setClient(id record.ID) {
	if id == v.client {
		return
	}
	v.client, v.cursor.framesAfter, v.selected, v.victim = id, 0, nil, record.ID{}
	v.correction = nil
	if !v.filter.everyone {
		v.refilter()
	}
}

// cycle returns the item after current, or with a direction of -1 before it, wrapping round.
func cycle[T comparable](items []T, current T, direction int) T {
	if len(items) == 0 {
		return current
	}
	i := slices.Index(items, current)
	if i < 0 && direction < 0 {
		i = 0
	}
	return items[(i+direction+len(items))%len(items)]
}

// filter chooses the shots to list. Its zero value passes all of one client's.
type filter struct {
	everyone bool
	verdict  string // an outcome, or "disputed"
	cause    explain.Cause
}

var verdictFilters = []string{"", "disputed", "hit", "miss", "refused", "none"}

func (v *Viewer) refilter() {
	f := v.filter
	v.listed, v.listedAt, v.disputedAt, v.sidebar.reveal = v.listed[:0], v.listedAt[:0], v.disputedAt[:0], true
	v.listedCorrections = slices.DeleteFunc(slices.Clone(v.index.corrections), func(c *explain.Correction) bool {
		return !f.everyone && c.Client != v.client
	})
	clock := time.Duration(math.MinInt64)
	for _, s := range v.index.shots {
		if (f.everyone || s.Client == v.client) && (f.cause == "" || f.cause == s.Cause) &&
			(f.verdict == "" || f.verdict == string(s.Verdict) || f.verdict == "disputed" && disputed(s)) {
			clock = max(clock, s.Time())
			if v.listed, v.listedAt = append(v.listed, s), append(v.listedAt, clock); disputed(s) {
				v.disputedAt = append(v.disputedAt, clock)
			}
		}
	}
}

// causesPresent returns no cause, and then each that some shot has.
func (v *Viewer) causesPresent() []explain.Cause {
	return append([]explain.Cause{""}, slices.DeleteFunc(explain.Causes(), func(c explain.Cause) bool {
		return !slices.ContainsFunc(v.index.shots, func(s *explain.Shot) bool {
			return s.Cause == c && (v.filter.everyone || s.Client == v.client)
		})
	})...)
}
