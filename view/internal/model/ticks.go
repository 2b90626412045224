package model

import (
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// Tickless reports whether the game stamps times in place of ticks. Its tick events are then sparse and uneven.
func (x *Index) Tickless() bool { return explain.IsTickless(x.tickRate) }

// TicksToTime returns how long a number of ticks lasts.
func (m *Model) TicksToTime(ticks float64) time.Duration {
	return time.Duration(max(-1e6, min(ticks/m.Session.TickRate, 1e6)) * 1e9)
}

// inUnit converts some ticks to the TickUnit.
func (x *Index) inUnit(ticks float64) float64 {
	if x.Tickless() {
		return ticks * (1000 / x.tickRate)
	}
	return ticks
}

// TickUnit is what the game's time is told in: "ticks" or "ms".
func (m *Model) TickUnit() string {
	if m.Index.Tickless() {
		return "ms"
	}
	return "ticks"
}

// Count formats some ticks as a number of the TickUnit. A fraction of a millisecond is left out.
func (m *Model) Count(ticks float64, decimals int) string {
	if m.Index.Tickless() {
		decimals = 0
	}
	return fmt.Sprintf("%.*f", decimals, m.Index.inUnit(ticks))
}

// Span formats a length of the game's time, as "6.5 ticks" or "108 ms".
func (m *Model) Span(ticks float64) string { return m.Count(ticks, 1) + " " + m.TickUnit() }

// TickName formats a moment of the game's time, as "tick 100.5" or "1675 ms".
func (m *Model) TickName(tick float64, decimals int) string {
	if m.Index.Tickless() {
		return m.Span(tick)
	}
	return "tick " + m.Count(tick, decimals)
}

var withoutTicks = strings.NewReplacer("tick drawn", "time drawn", "snapshot's tick", "snapshot's time", "tick", "state")

var withoutServer = strings.NewReplacer("client", "peer", "Client", "Peer", "dispute or fault", "desync", "disputes", "desyncs", "verdict, ", "",
	"the shot's next moment, such as its verdict", "back to the selected desync or rollback")

// Reword suits one of the viewer's own texts to a game without ticks, or without a server. The text must hold nothing from the recording.
func (m *Model) Reword(text string) string {
	if m.Index.Serverless() {
		return withoutServer.Replace(text)
	}
	if m.Index.Tickless() {
		return withoutTicks.Replace(text)
	}
	return text
}

// NeverRewinds reports whether the game says that it tests every shot against the present.
func (m *Model) NeverRewinds() bool { return m.Session.MaxRewindTicks == record.Some(0.0) }

// RewindLimit returns the session's, in ticks. A game that never rewinds has none.
func (m *Model) RewindLimit() record.Opt[float64] {
	if m.NeverRewinds() {
		return record.Opt[float64]{}
	}
	return m.Session.MaxRewindTicks
}

// LimitName labels the RewindLimit, as "limit 12" or "limit 200 ms".
func (m *Model) LimitName() string {
	if m.Index.Tickless() {
		return "limit " + m.Span(m.RewindLimit().Value)
	}
	return fmt.Sprintf("limit %g", m.RewindLimit().Value)
}

// FindTick returns the index of the first tick event that has a number, or -1. In a game
// without ticks the number is of milliseconds, and it finds the state that was the newest then.
func (x *Index) FindTick(number int64) int {
	for i, tick := range x.Ticks {
		at, wanted := x.inUnit(float64(tick)), float64(number)
		between := x.Tickless() && i+1 < len(x.Ticks) && at < wanted && wanted < x.inUnit(float64(x.Ticks[i+1]))
		if at == wanted || between {
			return i
		}
	}
	return -1
}
