package match

import (
	"iter"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/pairing"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/walls"
	"github.com/hindsight/hindsight/record/internal/words"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Match is the recent past of one recording, as of the event that was added last.
type Match struct {
	*Setup
	Clock   Clock
	Truth   Truth
	Clients map[record.ID]*Client
	// Walls says whether the triangles of Level stop shots.
	Walls walls.Rule
	// LastTick is the time of the server's last tick, and ServerHeard that of its last tick or verdict.
	LastTick, ServerHeard record.Opt[time.Duration]
	// TicksHaveParts is false of a lean recording, whose characters have their parts only where a shot needs them.
	TicksHaveParts bool
	On             Hooks

	ledger *pairing.Ledger[*Shot]
	meshes meshes
}

// Setup is what the session says. It never changes, so a result may keep it.
type Setup struct {
	record.Session
	// Tolerance is how much the game's engine loses to rounding.
	Tolerance record.Opt[float64]
	// Fixed is the session's scenery, ready to be tested.
	Fixed *probe.Scenery
	// Tickless says that the game stamps times in place of ticks. UsualTick is then many of its ticks, and otherwise 1.
	Tickless  bool
	UsualTick float64
	// InMillis says that a tick is a millisecond, so that the game is told of ms. Any other is told of its own ticks.
	InMillis bool
	// SameTick is how far two ticks may differ through rounding alone. For a tickless game that is a millisecond.
	SameTick float64

	settings []record.Setting
}

func newSetup(s record.Session) *Setup {
	var scenery world.World
	scenery.Load(s.Scenery)
	setup := &Setup{
		Session: s, Tolerance: s.Details().Tolerance, Fixed: probe.NewScenery(&scenery),
		Tickless: truth.IsTickless(s.TickRate), InMillis: s.TickRate == 1000, UsualTick: truth.UsualTick(s.TickRate), SameTick: truth.SameTick,
	}
	setup.settings, _ = s.Settings() // those of another form are the game's own
	if setup.Tickless {
		setup.SameTick = s.TickRate/1000 + truth.SameTick
	}
	return setup
}

// Say returns one of Hindsight's own texts or formats, with no talk of ticks if the game has none.
func (s *Setup) Say(text string) string {
	if s != nil && s.InMillis {
		return words.WithoutTicks(text)
	}
	return text
}

// Clock converts between a game's tick numbers and unwrapped ticks.
type Clock interface {
	// Now returns the newest tick, unwrapped.
	Now() float64
	// Place unwraps a number, given what Now was when it was written.
	Place(number, now float64) float64
	// Number returns the game's own number for a recent unwrapped tick.
	Number(tick float64) float64
}

// Truth is the part of truth.History that changes nothing.
type Truth interface {
	At(tick float64) truth.Moment
	AtNear(tick float64, other *truth.Moment) truth.Moment
	Empty() bool
	Full() bool
	Overruns() int
	Oldest() float64
	Newest() float64
	Recorded(from, to float64) iter.Seq[float64]
	Visits(id record.ID, pos geom.Vec, near, reach float64) []float64
	Postures(body *world.Body, near, within, reach float64) []float64
}

// Hooks are the moments at which a diagnoser can be called. An argument is valid only during the call.
type Hooks struct {
	// Event follows every event, once the match has taken it in.
	Event Hook[record.Event]
	// Frame follows a frame, which is then the client's Screen.
	Frame Hook[*Client]
	// Snapshot follows one that the client used, which is then the last of its Snapshots.
	Snapshot Hook[*Client]
	// Move follows a predicted or an applied move, which is then the newest of its Trail.
	Move       Hook[*Move]
	Correction Hook[record.Correction]
	// Break comes just before a client's moves are dropped, because the next will not follow from them.
	Break Hook[Break]
	// Settled is the last moment at which a shot's evidence is sure to be there. It comes again if
	// more of the shot is written later: its firing after its verdict, or its impact.
	Settled Hook[*Shot]
	// Retired says that no later event can belong to a shot. Shots retire in firing order.
	Retired Hook[*Shot]
}

// Hook is the functions to call at one such moment.
type Hook[T any] struct{ functions []func(T) }

// Add must be called before the first event.
func (h *Hook[T]) Add(f func(T)) { h.functions = append(h.functions, f) }

func (h *Hook[T]) call(argument T) {
	for _, f := range h.functions {
		f(argument)
	}
}

// Unwrap takes a tick number of the event that was added last.
func (m *Match) Unwrap(number float64) float64 { return m.Clock.Place(number, m.Clock.Now()) }

// Shots lists those that have not been retired, nearly in firing order.
func (m *Match) Shots() iter.Seq[*Shot] {
	return func(yield func(*Shot) bool) {
		for _, e := range m.ledger.Entries() {
			if !yield(e.Data) {
				return
			}
		}
	}
}

// LivesDiffer reports whether two poses are known to be from different lives of an entity.
func LivesDiffer(a, b record.Opt[int64]) bool { return a.Set && b.Set && a != b }

// Finite returns x, or nothing if x is NaN or infinite.
func Finite(x float64) record.Opt[float64] {
	if !geom.Finite(x) {
		return record.Opt[float64]{}
	}
	return record.Some(x)
}

// Rewinds is false for a game that says that it tests every shot against the present.
func (s *Setup) Rewinds() bool { return s.MaxRewindTicks.Or(1) != 0 }
