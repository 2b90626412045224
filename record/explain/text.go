package explain

import (
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Printable returns text from a recording with everything that could command a
// terminal, break a line or reorder one written as an escape.
func Printable(s string) string { return words.Printable(s) }

// Name returns what to call an entity: its name, or its kind and ID.
func Name(e *record.Entity) string { return words.Name(e) }

// Clock formats a time as m:ss.mmm, with hours if there are any.
func Clock(t time.Duration) string { return words.Clock(t) }

// ParseClock reads a time as Clock writes it, as seconds, or as a duration such as 1m30s.
func ParseClock(text string) (time.Duration, error) { return words.ParseClock(text) }

// Distance formats a length with enough digits for pixels and for metres.
func Distance(x float64, units string) string { return words.Distance(x, units) }

// Length is Distance as a person would say it, with less than a metre in cm or mm.
func Length(x float64, units string) string { return words.Length(x, units) }

// IsTickless reports whether a game stamps times, such as milliseconds, in place of ticks. Such a game is told of ms.
func IsTickless(tickRate float64) bool { return truth.IsTickless(tickRate) }

// Number formats a setting or a game's own value as a person would say it: 60, 59.94, 0.0167.
func Number(x float64) string { return words.Number(x) }
