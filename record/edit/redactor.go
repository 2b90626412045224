package edit

import "github.com/hindsight/hindsight/record"

// Redactor is a game's own knowledge of its events, which lets a scrubbed clip still be re-simulated.
type Redactor interface {
	// Learn is given every event of the recording first.
	Learn(record.Event)
	// Redact is then given each event of the clip, in order. If safe is true, it
	// vouches that what it returns holds nothing secret or personal, and that is kept as it is.
	Redact(record.Event) (redacted record.Event, safe bool)
}

var redactors []func(record.Session) Redactor

// RegisterRedactor is for a game's init function. start returns nil for a recording of any other game.
// Importing the game is then all that a program needs for its reports to re-simulate.
func RegisterRedactor(start func(record.Session) Redactor) { redactors = append(redactors, start) }

// RedactorFor starts the one that is registered for a recording's game, or returns nil.
func RedactorFor(s record.Session) Redactor {
	for _, start := range redactors {
		if r := start(s); r != nil {
			return r
		}
	}
	return nil
}
