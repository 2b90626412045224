package sim

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim/internal/netcode"
)

// Bug is a known fault that [Settings] can plant.
type Bug struct {
	// Name is also the cause, or the detail, that Hindsight should give it.
	Name        string
	Description string
	ArenaOnly   bool

	planted netcode.Bug // none for a fault of the settings
}

const (
	bugTooOld  = "too_old"
	bugClamped = "clamped"
)

var bugs = []Bug{
	{"client_view", "The client draws others 80 ms further along than its snapshots put them", false, netcode.ClientView},
	{"shot_stamp", "A shot claims the newest snapshot's tick, not the tick drawn", false, netcode.ShotStamp},
	{"future", "A shot claims a tick from the client's prediction, which the server has yet to reach", true, netcode.Future},
	{bugTooOld, "The rewind limit leaves out the round trip, and older shots are refused", false, netcode.Healthy},
	{bugClamped, "The rewind limit leaves out the round trip, and older shots are rewound only that far", false, netcode.Healthy},
	{"rule", "The server's cooldown is four times the client's", true, netcode.Rule},
	{"rewind_time", "The server does not rewind by the interpolation delay", false, netcode.RewindTime},
	{"history", "The server reads its history 5 ticks too late", false, netcode.WrongHistory},
	{"teleport", "The client goes on drawing a ship where it died, for two seconds after its respawn", true, netcode.Teleport},
	{"target_state", "The server protects a ship that respawns, and never stops", true, netcode.TargetState},
	{"hitbox", "The server's hitboxes are half the size drawn", false, netcode.Hitbox},
	{"ray", "The server rounds the direction of a shot coarsely", false, netcode.Ray},
	{"blocked", "The server has fences that the client does not draw", true, netcode.Blocked},
	{"hit_test", "The server's ray stops at a fifth of its reach", false, netcode.HitTest},
	{"duplicate", "The server judges a resent shot again", true, netcode.Duplicate},
	{"unanswered", "The server throws every third shot away", false, netcode.Unanswered},
	{"catch_up", "The server flies a rocket among the present ships, not those that its shooter saw", true, netcode.CatchUp},
	{"flight", "Only the server adds the ship's velocity to its rocket's", true, netcode.Flight},
	{"blast", "The server's blast has a quarter of the radius drawn", true, netcode.Blast},
	{"tunnelled", "Rockets fly their whole reach ten times as fast, and the server tests only where each step ends", true, netcode.Tunnelled},
	{"unpredicted", "The client does not predict its rocket, and the server does not rewind for it", true, netcode.Unpredicted},
	{"input_lost", "The server skips one input in 20", true, netcode.InputLost},
	{"input_repeated", "The server applies one input in 20 twice", true, netcode.InputRepeated},
	{"controls", "The server misses the thrust key while a turn key is held", true, netcode.WrongControls},
	{"movement", "Only the server has mud in the middle of the field", true, netcode.Movement},
	{"reconcile", "The client replays its inputs from the server's position rounded to 8 px", true, netcode.Reconcile},
	{"clock", "The client's clock moves only when a snapshot comes", true, netcode.PacketClock},
	{"blend", "The client blends two snapshots by its local clock of 50 steps a second, not by the network's", false, netcode.LocalBlend},
	{"snapshot", "Snapshots have the others' positions rounded to 16 px", true, netcode.CoarseSnapshots},
	{"not_sent", "A snapshot has room for all but one of the ships, which take turns to be left out", true, netcode.CappedSnapshots},
}

// Bugs lists the faults that can be planted.
func Bugs() []Bug { return slices.Clone(bugs) }

// bug returns the one that the settings name, or the zero Bug.
func (s *Settings) bug() Bug {
	if i := slices.IndexFunc(bugs, func(b Bug) bool { return b.Name == s.Bug }); i >= 0 {
		return bugs[i]
	}
	return Bug{}
}

func (s *Settings) validateBug() error {
	switch b := s.bug(); {
	case b.Name != s.Bug:
		return fmt.Errorf("there is no bug %q", s.Bug)
	case b.ArenaOnly && s.Mode != Arena:
		return fmt.Errorf("the range cannot show the bug %s: use the arena", s.Bug)
	}
	return nil
}

// plantBug changes the settings, if that is where the fault is.
func (s *Settings) plantBug() {
	if s.Bug == bugTooOld || s.Bug == bugClamped {
		s.MaxRewindTicks, s.Clamp = s.InterpTicks, s.Bug == bugClamped
	}
}
