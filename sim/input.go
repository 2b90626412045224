package sim

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/games"
	"github.com/hindsight/hindsight/sim/internal/netcode"
)

// The arena's other weapons.
const (
	Rocket = "rocket"
	Melee  = "melee"
)

// Input is everything that reaches a game in one frame.
type Input struct {
	DT time.Duration

	Turn   int // below zero is left
	Thrust bool
	// Aim fires at a point. FireSeen fires at the range's drawn target, or straight ahead in the arena.
	Aim      record.Opt[geom.Vec]
	FireSeen bool
	Weapon   string // what they fire: [Rocket] or [Melee] in the arena, and otherwise the gun

	NextLatency bool    // select the next preset
	Network     *Faults // replace all faults
	Draw        string  // change the drawing mode
	Order       int     // change the order of dead reckoning
	Mark        bool
	Leave       bool // say goodbye

	// Arrivals are the datagrams that a socket received during the frame.
	Arrivals []Datagram
}

// Datagram is a packet to or from a real socket.
type Datagram struct {
	Peer uint64        // stands for the address, which the game never sees
	Age  time.Duration // of an arrival: how long before the end of the frame it came
	Data []byte
}

// line is an Input as a line of a script, and as the fields of an "input" event.
type line struct {
	DT      *float64        `json:"dt"`
	Turn    int             `json:"turn,omitempty"`
	Thrust  bool            `json:"thrust,omitempty"`
	Fire    json.RawMessage `json:"fire,omitempty"`
	Weapon  string          `json:"weapon,omitempty"`
	Latency string          `json:"latency,omitempty"`
	Network *Faults         `json:"network,omitempty"`
	Draw    string          `json:"draw,omitempty"`
	Order   int             `json:"order,omitempty"`
	Mark    bool            `json:"mark,omitempty"`
	Leave   bool            `json:"leave,omitempty"`
}

func (in *Input) marshal() record.Extra {
	l := line{DT: new(float64(in.DT) / 1e9), Turn: in.Turn, Thrust: in.Thrust, Network: in.Network, Draw: in.Draw, Order: in.Order, Mark: in.Mark, Leave: in.Leave}
	if in.FireSeen || in.Aim.Set {
		l.Weapon = in.Weapon
	}
	if in.FireSeen {
		l.Fire = []byte(`"seen"`)
	} else if in.Aim.Set {
		l.Fire = fmt.Appendf(nil, "[%v,%v]", in.Aim.Value.X, in.Aim.Value.Y)
	}
	if in.NextLatency {
		l.Latency = "next"
	}
	text, err := json.Marshal(l)
	if err != nil {
		panic(err) // Step has removed what is not finite
	}
	return record.Extra(text)
}

func parseInput(text []byte) (Input, error) {
	var l line
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&l); err != nil {
		return Input{}, err
	}
	switch {
	case decoder.More():
		return Input{}, errors.New("more than one frame on a line")
	case l.DT == nil || *l.DT < 0:
		return Input{}, errors.New(`"dt" must be given, in seconds, and not be negative`)
	case l.Latency != "" && l.Latency != "next":
		return Input{}, fmt.Errorf(`"latency" must be "next", not %q`, l.Latency)
	case l.Weapon != "" && l.Fire == nil:
		return Input{}, errors.New(`"weapon" goes with "fire"`)
	}
	in := Input{
		DT: time.Duration(math.Round(min(*l.DT, 1e6) * 1e9)), Turn: l.Turn, Thrust: l.Thrust, FireSeen: string(l.Fire) == `"seen"`,
		Weapon: l.Weapon, NextLatency: l.Latency != "", Network: l.Network, Draw: l.Draw, Order: l.Order, Mark: l.Mark, Leave: l.Leave,
	}
	if _, ok := weaponOf(games.Arena{}, l.Weapon); !ok {
		return Input{}, fmt.Errorf(`"weapon" must be "gun", "rocket" or "melee", not %q`, l.Weapon)
	}
	if l.Fire != nil && !in.FireSeen {
		var at []float64
		if json.Unmarshal(l.Fire, &at) != nil || len(at) != 2 {
			return Input{}, errors.New(`"fire" must be [x, y] or "seen"`)
		}
		in.Aim = record.Some(geom.Vec{X: at[0], Y: at[1]})
	}
	return in, nil
}

func (in *Input) controls() (held netcode.Controls) {
	if in.Turn < 0 {
		held = netcode.Left
	} else if in.Turn > 0 {
		held = netcode.Right
	}
	if in.Thrust {
		held |= netcode.Thrust
	}
	return held
}

// weaponOf returns the number of a game's weapon. Without a name it is the gun.
func weaponOf(rules games.Game, name string) (uint8, bool) {
	i := slices.IndexFunc(rules.Weapons(), func(w netcode.Weapon) bool { return w.Name == name })
	return uint8(max(0, i)), i >= 0 || name == ""
}

// applyTo returns the settings as the input leaves them.
func (in *Input) applyTo(s Settings) Settings {
	if in.Network != nil {
		s.Network = *in.Network
	}
	if in.NextLatency {
		s.Network.Latency = nextLatency(s.Network.Latency)
	}
	s.Draw, s.Order = cmp.Or(in.Draw, s.Draw), cmp.Or(in.Order, s.Order)
	return s
}

// ReadScript reads the inputs of a game with these settings, one JSON line a
// frame. An error starts with the line's number.
func ReadScript(r io.Reader, s Settings) ([]Input, error) {
	var script []Input
	r, err := record.OpenText(r)
	if err != nil {
		return nil, fmt.Errorf("1: %w", err)
	}
	lines, n := bufio.NewScanner(r), 1
	for ; lines.Scan(); n++ {
		text := bytes.TrimSpace(lines.Bytes())
		if len(text) == 0 {
			continue
		}
		in, err := parseInput(text)
		if s = in.applyTo(s); err == nil {
			err = s.Validate()
		}
		if err == nil && in.Weapon != "" && s.Mode != Arena {
			err = errors.New(`the range has no choice of "weapon": use the arena`)
		}
		if err != nil {
			return nil, fmt.Errorf("%d: %w", n, err)
		}
		script = append(script, in)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%d: %w", n, err)
	}
	return script, nil
}
