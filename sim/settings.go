package sim

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/sim/internal/games"
	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// The games.
const (
	Range = "range"
	Arena = "arena"
)

// The ways in which a client can draw other objects.
const (
	Interpolate = netcode.Interpolate // between snapshots, in the past
	Extrapolate = netcode.Extrapolate // by dead reckoning, in the present
	Snap        = netcode.Snap        // the newest update as it is
)

// Settings decide a game, together with its inputs. Start from [Defaults].
type Settings struct {
	Mode string `json:"mode"`
	Seed uint64 `json:"seed"`
	Bots int    `json:"bots"` // clients besides the player, in the arena

	TickRate       int  `json:"tick_rate"`
	SnapshotRate   int  `json:"snapshot_rate"`
	InterpTicks    int  `json:"interp_ticks"`
	MaxRewindTicks int  `json:"max_rewind_ticks"`
	Clamp          bool `json:"clamp"`         // rewind a shot past the limit to the limit, rather than refuse it
	CheckLatency   bool `json:"check_latency"` // refuse an age that the client's measured latency cannot explain

	Round   time.Duration `json:"round_ns"` // how long a round of the arena lasts
	Draw    string        `json:"draw"`
	Order   int           `json:"order"` // of dead reckoning: 1 velocity, 2 acceleration, 3 jerk
	Network Faults        `json:"network"`

	// Bug is the name of one of [Bugs], or empty. A recording has it only in its checkpoints. A client has its server's.
	Bug string `json:"-" since:"2"`
}

// Faults is what the network does to each direction. Shares run from 0 to 1.
type Faults struct {
	Latency   time.Duration `json:"latency_ns"`            // one way
	Jitter    time.Duration `json:"jitter_ns,omitempty"`   // up to this much less or more
	Loss      float64       `json:"loss,omitempty"`        // share of packets
	Burst     float64       `json:"burst,omitempty"`       // how many are lost in a row, on average
	Duplicate float64       `json:"duplicate,omitempty"`   // share
	Reorder   float64       `json:"reorder,omitempty"`     // share that is 20 to 80 ms late and holds no others up
	Tamper    float64       `json:"tamper,omitempty"`      // share with a bit flipped
	Throttle  time.Duration `json:"throttle_ns,omitempty"` // about once a second, hold packets this long
	Bandwidth int           `json:"bandwidth,omitempty"`   // bytes a second; 0 is no cap
}

// Defaults returns the usual settings of a game.
func Defaults(mode string) Settings {
	s := Settings{
		Mode: mode, Seed: 1, TickRate: 60, SnapshotRate: 60, InterpTicks: 6, MaxRewindTicks: 18,
		Round: time.Minute, Draw: Interpolate, Order: 1, Network: Faults{Latency: 50 * time.Millisecond},
	}
	if mode == Arena {
		s.Bots, s.SnapshotRate = 3, 30
	}
	return s
}

func within[T cmp.Ordered](name string, value, lo, hi T) error {
	if value >= lo && value <= hi {
		return nil
	}
	return fmt.Errorf("%s must be from %v to %v, not %v", name, lo, hi, value)
}

// Validate says what is wrong with the settings, if anything.
func (s *Settings) Validate() error {
	switch {
	case s.Mode != Range && s.Mode != Arena:
		return fmt.Errorf("mode must be range or arena, not %q", s.Mode)
	case s.Draw != Interpolate && s.Draw != Extrapolate && s.Draw != Snap:
		return fmt.Errorf("draw must be interpolate, extrapolate or snap, not %q", s.Draw)
	case s.Mode == Range && (s.Bots != 0 || s.Draw != Interpolate):
		return errors.New("the range has no bots and always interpolates: use the arena")
	}
	return cmp.Or(
		within("bots", s.Bots, 0, games.Seats-1), within("tick rate", s.TickRate, 10, 240),
		within("snapshot rate", s.SnapshotRate, 5, s.TickRate), within("interpolation delay", s.InterpTicks, 0, s.TickRate),
		within("rewind limit", s.MaxRewindTicks, 0, 2*s.TickRate), within("round", s.Round, time.Second, 24*time.Hour),
		within("order", s.Order, 1, 3), s.Network.validate(), s.validateBug(),
	)
}

func (f *Faults) validate() error {
	return cmp.Or(
		within("latency", f.Latency, 0, 2*time.Second), within("jitter", f.Jitter, 0, time.Second),
		within("loss", f.Loss, 0, 1), within("burst", f.Burst, 0, 1000), within("duplicate", f.Duplicate, 0, 1),
		within("reorder", f.Reorder, 0, 1), within("tamper", f.Tamper, 0, 1),
		within("throttle", f.Throttle, 0, 2*time.Second), within("bandwidth", f.Bandwidth, 0, 1<<30),
	)
}

// String lists the faults that are on.
func (f Faults) String() string {
	parts := []string{fmt.Sprintf("%v one way", f.Latency)}
	add := func(on bool, format string, value any) {
		if on {
			parts = append(parts, fmt.Sprintf(format, value))
		}
	}
	add(f.Jitter > 0, "jitter %v", f.Jitter)
	add(f.Loss > 0, "loss %.3g%%", 100*f.Loss)
	add(f.Loss > 0 && f.Burst > 1, "bursts of %.3g", f.Burst)
	add(f.Duplicate > 0, "duplicate %.3g%%", 100*f.Duplicate)
	add(f.Reorder > 0, "reorder %.3g%%", 100*f.Reorder)
	add(f.Tamper > 0, "tamper %.3g%%", 100*f.Tamper)
	add(f.Throttle > 0, "throttle %v", f.Throttle)
	add(f.Bandwidth > 0, "cap %d B/s", f.Bandwidth)
	return strings.Join(parts, ", ")
}

// Drawing names the drawing mode, with its order if it has one.
func (s *Settings) Drawing() string {
	if s.Draw == Extrapolate {
		return fmt.Sprintf("%s, order %d", s.Draw, s.Order)
	}
	return s.Draw
}

// nextLatency returns the preset after a delay, wrapping round.
func nextLatency(delay time.Duration) time.Duration {
	for _, preset := range [...]time.Duration{30, 50, 120} {
		if preset*time.Millisecond > delay {
			return preset * time.Millisecond
		}
	}
	return 30 * time.Millisecond
}

func (s *Settings) policy() netcode.Policy {
	return netcode.Policy{Clamp: s.Clamp, CheckLatency: s.CheckLatency, Bug: s.bug().planted, Timing: wire.Timing{
		TickRate: uint16(s.TickRate), SnapshotRate: uint16(s.SnapshotRate),
		InterpTicks: uint16(s.InterpTicks), MaxRewindTicks: uint16(s.MaxRewindTicks),
	}}
}

func (s *Settings) rules(v wire.Version) games.Game {
	if s.Mode == Arena {
		return games.Arena{Round: s.Round, Version: v}
	}
	return games.Range{}
}
