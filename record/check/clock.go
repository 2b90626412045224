package check

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// clock compares "t" with the ticks, which give the game's own measure of time.
type clock struct {
	ticks, snapshots, frames pace

	last     Place
	stepBack share // events whose time is well before that of the one before
	backFrom Place // the event before the first of those
}

// pace measures how fast one stream's ticks go, in stretches, so that a hitch or a new round spoils only one.
type pace struct {
	client  record.ID // the one that is followed
	first   Place
	tick, t float64 // where this stretch began
	steps   int     // the events since then
	// bands sums the stretches that have about the same rate, so that a whole file takes little memory.
	bands map[int]stretch
}

// stretch is a part of a stream, or the sum of count parts.
type stretch struct {
	ticks, seconds float64
	steps, count   int
}

func (s stretch) plus(o stretch) stretch {
	return stretch{s.ticks + o.ticks, s.seconds + o.seconds, s.steps + o.steps, s.count + o.count}
}

func (s stretch) rate() float64 { return s.ticks / s.seconds }

const (
	// stretchTicks is long enough for the jitter of a frame to be small beside it.
	stretchTicks = 16
	// stretchSteps does the same where ticks are milliseconds, so that one step has many.
	stretchSteps = 8
	// slowStretch ends one, in units of t, for a counter that is too slow to be ticks.
	slowStretch = 4
	// bandsPerOctave makes a band about 4% wide.
	bandsPerOctave = 16
)

func (c *clock) add(e *event) {
	switch v := e.Event.(type) {
	case record.Tick:
		c.ticks.add(float64(v.Tick), e.at)
	case record.Snapshot:
		if v.Dropped != "" {
			return
		}
		c.snapshots.add(float64(v.Tick), e.at)
	case record.Frame:
		c.frames.add(v.RenderTick, e.at)
	case record.Shot, record.Verdict: // only their order matters
	default:
		return
	}
	// Threads can write events a little out of order, but not by seconds.
	back := c.last.Type != "" && e.at.T < c.last.T-2
	if back && c.stepBack.n == 0 {
		c.backFrom = c.last
	}
	c.stepBack.count(back, e.at)
	c.last = e.at
}

func (p *pace) add(tick float64, at Place) {
	if p.first.Type == "" {
		*p = pace{client: at.Client, first: at, tick: tick, t: at.T, bands: map[int]stretch{}}
	}
	if at.Client != p.client {
		return
	}
	p.steps++
	s := stretch{tick - p.tick, at.T - p.t, p.steps, 1}
	switch {
	case !(s.ticks >= 0 && s.seconds >= 0) || math.IsInf(s.ticks, 0): // a wrap, a new round or a bad value
	case s.ticks >= stretchTicks && s.steps >= stretchSteps && s.seconds > 0, s.ticks > 0 && s.seconds >= slowStretch:
		band := int(bandsPerOctave * max(-64, min(64, math.Log2(s.rate()))))
		p.bands[band] = p.bands[band].plus(s)
	default:
		return
	}
	p.tick, p.t, p.steps = tick, at.T, 0
}

// measured is a stream's ticks in a unit of t.
type measured struct {
	rate    float64 // of the usual stretches
	overall float64 // with the hitches and the catching up
	slack   float64 // the share by which so short a recording may be off
	steady  bool
}

func (p *pace) measure() (m measured, ok bool) {
	bands := slices.Sorted(maps.Keys(p.bands))
	var all, usual stretch
	for _, band := range bands {
		all = all.plus(p.bands[band])
	}
	if all.count < 3 {
		return m, false
	}
	var median float64
	for i, passed := 0, 0; passed <= all.count/2; i++ {
		median = p.bands[bands[i]].rate()
		passed += p.bands[bands[i]].count
	}
	for _, band := range bands {
		if within(p.bands[band].rate(), median, 0.25) {
			usual = usual.plus(p.bands[band])
		}
	}
	slack := 0.03 + 2/max(min(usual.ticks, float64(usual.steps)), 32)
	return measured{rate: usual.rate(), overall: all.rate(), slack: slack, steady: 10*usual.count >= 8*all.count}, true
}

func within(x, of, share float64) bool { return math.Abs(float64(x/of)-1) <= share }

// usualRates are those that games are set to. A server that falls behind does not land on one.
var usualRates = []float64{10, 15, 20, 24, 25, 30, 32, 40, 45, 48, 50, 60, 62.5, 64, 66.67, 72, 90, 100, 120, 125, 128, 144, 240}

func (c *clock) problems(recording *contents) (all []Problem) {
	tickRate := recording.session.TickRate
	var leader *pace
	var lead measured
	for _, p := range []*pace{&c.ticks, &c.snapshots, &c.frames} {
		m, ok := p.measure()
		switch unit := unitOfTime(m.rate, tickRate); {
		case !ok:
		case unit != "":
			all = append(all, Problem{
				Kind: TimeUnit, Title: `"t" is in ` + unit + `, not seconds`, Place: p.first,
				Text: fmt.Sprintf(`From one tick to the next, "t" rises by %s. At %s ticks a second it should rise by %s.`,
					explain.Number(1/m.rate), explain.Number(tickRate), explain.Number(1/tickRate)),
				Fix: `Write "t" and "received" in seconds, with their fraction.`,
			})
		case leader == nil:
			leader, lead = p, m
			if !within(m.rate, tickRate, m.slack) && !within(m.overall, tickRate, 0.01) {
				all = append(all, wrongRate(m, tickRate, p == &c.ticks))
			}
		case m.steady && lead.steady && !within(m.rate, lead.rate, 0.3):
			all = append(all, Problem{
				Kind: TickUnit, Title: fmt.Sprintf("a %s does not count the server's ticks", p.first.Type), Place: p.first,
				Text: fmt.Sprintf("Its tick rises by %s a second, and that of a %s by %s.", explain.Number(m.rate), leader.first.Type, explain.Number(lead.rate)),
				Fix:  `Give "tick" and "render_tick" in the server's ticks: not in seconds, and not as a count of frames or snapshots.`,
			})
		}
	}
	if c.stepBack.n >= 5 && !slices.ContainsFunc(all, func(p Problem) bool { return p.Kind == TimeUnit }) {
		all = append(all, Problem{
			Kind: Clocks, Title: `"t" comes from more than one clock`, Place: c.stepBack.first,
			Text: fmt.Sprintf("Time goes back by seconds at %d events. The first follows a %s at t %.3f.", c.stepBack.n, c.backFrom.Type, c.backFrom.T),
			Fix:  "Take every time in a file from one clock, in seconds. Give each machine a file of its own, and join them with replay merge.",
		})
	}
	return all
}

// unitOfTime names the unit of t that would give this rate of ticks, unless that is seconds.
func unitOfTime(rate, tickRate float64) string {
	// The rate that the session gives may be wrong as well, so this takes any that a game could have.
	likely := func(perSecond float64) bool {
		return within(perSecond, tickRate, 0.3) || tickRate >= 5 && tickRate <= 500 && perSecond >= 5 && perSecond <= 500
	}
	switch {
	case rate >= 2 || within(rate, tickRate, 0.3):
		return ""
	case within(rate, 1, 0.01):
		return "ticks"
	case likely(rate * 1e3):
		return "milliseconds"
	case likely(rate * 1e6):
		return "microseconds"
	case likely(rate * 1e9):
		return "nanoseconds"
	}
	return ""
}

func wrongRate(m measured, tickRate float64, fromServer bool) Problem {
	rate := explain.Number(math.Round(10*m.rate) / 10)
	usual := slices.IndexFunc(usualRates, func(r float64) bool { return within(m.rate, r, 0.01) })
	if usual >= 0 {
		rate = explain.Number(usualRates[usual])
	}
	p := Problem{
		Kind: TickRate, Title: `"tick_rate" is not the rate of the ticks`, Place: Place{Type: "session"},
		Text: fmt.Sprintf("The session says %s ticks a second, but by the recording's own times there are %s.", explain.Number(tickRate), rate),
		Fix:  fmt.Sprintf(`Write "tick_rate":%s. It counts the server's steps, not snapshots or frames, and is no length of time.`, rate),
	}
	switch slow := m.rate < tickRate; {
	case !m.steady:
		p.Or = "The rate also changes as the game runs, so the server may be falling behind and catching up."
	case slow && usual < 0 && fromServer:
		p.Or = "The server may be unable to keep up with its rate."
	case slow && usual < 0:
		p.Or = "The server or this client may be running slow."
	}
	return p
}
