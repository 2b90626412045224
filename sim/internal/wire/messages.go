package wire

import "math/bits"

// Pose is where an object is, how it is turned and how big it is; or a rate of change of those.
type Pose struct{ X, Y, Rot, Scale float64 }

// Plus returns p + q*k.
func (p Pose) Plus(q Pose, k float64) Pose {
	return Pose{p.X + float64(q.X*k), p.Y + float64(q.Y*k), p.Rot + float64(q.Rot*k), p.Scale + float64(q.Scale*k)}
}

// Minus returns p - q.
func (p Pose) Minus(q Pose) Pose { return Pose{p.X - q.X, p.Y - q.Y, p.Rot - q.Rot, p.Scale - q.Scale} }

// Placed is an object at one moment.
type Placed struct {
	ID   uint16
	Kind uint8 // chosen by the game
	Life uint32
	Pose Pose
}

// Object is an update of one object.
type Object struct {
	Placed
	Score uint32
	Rates [3]Pose // velocity, acceleration and jerk, in seconds
}

// Match is the state of a round. The game gives the numbers their meaning.
type Match struct {
	Phase  uint8
	Round  uint32
	Until  uint32 // the tick at which the phase ends
	Winner uint16
}

// Tally counts one client's shots. Judged also acknowledges them.
type Tally struct {
	Judged, Hits, HitsWithoutRewind, Refused uint32
	Last                                     uint8 // the last shot's result
	LastAge                                  float64
}

// Timing is the part of the server's settings that a client needs.
type Timing struct{ TickRate, SnapshotRate, InterpTicks, MaxRewindTicks uint16 }

// Shot is a shot as claimed.
type Shot struct {
	Number                       uint32
	OriginX, OriginY, AimX, AimY float64
	RenderTick                   float64
	Weapon                       uint8 `since:"2"`
}

// Rocket is news of a rocket, from which a client can draw its whole flight.
type Rocket struct {
	Ship                uint16
	Number              uint32
	Weapon              uint8
	Launched, Ended     uint32 // ticks; Ended is 0 while it flies
	Origin, Stride, End Pose   // Stride is a tick's way
}

// Limits of a message.
const (
	MaxShots   = 24
	MaxRockets = 14
)

// MaxControls returns how many ticks of controls an Input may hold.
func (v Version) MaxControls() int {
	if v == First {
		return 16
	}
	return 64
}

// Message is one of the structs below, by pointer.
type Message interface{ code(*coder) tag }

type (
	// Hello opens the handshake. It is padded, so that no answer is larger.
	Hello struct{ Nonce uint64 }
	// Challenge answers Hello with a token that only the true sender receives.
	Challenge struct {
		Nonce  uint64
		Issued uint32 // seconds on the server's clock
	}
	// Join returns the token, which proves the address.
	Join Challenge
	// Welcome gives a client its seat.
	Welcome struct {
		Client uint32
		Ship   uint16
		Match  uint64
		Timing Timing
		Bug    uint8 `since:"2"` // the fault that both sides are to have
	}
	// Full refuses a Join.
	Full struct{}
	// Ping asks for the server's time. Times are in nanoseconds.
	Ping struct{ Sent uint64 }
	// Pong answers a Ping.
	Pong struct{ Sent, Received, Replied uint64 }
	// Input repeats the latest controls and every shot not yet acknowledged, so that loss costs nothing.
	Input struct {
		Seen     uint32 // the newest snapshot's tick
		Tick     uint32 // of the last of Controls
		Controls []uint8
		Shots    []Shot
	}
	// Snapshot is some or all of a tick's objects. Each is usable alone.
	Snapshot struct {
		Tick    uint32
		Partial bool
		Match   Match
		Tally   Tally
		Objects []Object
		Applied uint32 // the newest of this client's inputs that its ship has had
	}
	// Rockets is some or all of those that fly, or have just burst.
	Rockets struct{ List []Rocket }
	// Bye ends a connection, from either side.
	Bye struct{}
)

type tag uint8

const (
	tagHello tag = iota + 1
	tagChallenge
	tagJoin
	tagWelcome
	tagFull
	tagPing
	tagPong
	tagInput
	tagSnapshot
	tagBye
	tagRockets
)

func (v Version) newMessage(t tag) Message {
	switch t {
	case tagHello:
		return new(Hello)
	case tagChallenge:
		return new(Challenge)
	case tagJoin:
		return new(Join)
	case tagWelcome:
		return new(Welcome)
	case tagFull:
		return new(Full)
	case tagPing:
		return new(Ping)
	case tagPong:
		return new(Pong)
	case tagInput:
		return new(Input)
	case tagSnapshot:
		return new(Snapshot)
	case tagBye:
		return new(Bye)
	case tagRockets:
		if v > First {
			return new(Rockets)
		}
	}
	return nil
}

func (m *Hello) code(c *coder) tag {
	var padding uint64
	c.u64(&m.Nonce, &padding)
	return tagHello
}

func (m *Challenge) code(c *coder) tag {
	c.u64(&m.Nonce)
	c.u32(&m.Issued)
	return tagChallenge
}

func (m *Join) code(c *coder) tag {
	(*Challenge)(m).code(c)
	return tagJoin
}

func (m *Welcome) code(c *coder) tag {
	c.u32(&m.Client)
	c.u64(&m.Match)
	c.u16(&m.Ship, &m.Timing.TickRate, &m.Timing.SnapshotRate, &m.Timing.InterpTicks, &m.Timing.MaxRewindTicks)
	if c.version > First {
		c.u8(&m.Bug)
	}
	return tagWelcome
}

func (*Full) code(*coder) tag { return tagFull }

func (m *Ping) code(c *coder) tag {
	c.u64(&m.Sent)
	return tagPing
}

func (m *Pong) code(c *coder) tag {
	c.u64(&m.Sent, &m.Received, &m.Replied)
	return tagPong
}

func (m *Input) code(c *coder) tag {
	c.u32(&m.Seen, &m.Tick)
	for i := range list(c, &m.Controls, uint8(c.version.MaxControls())) {
		c.u8(&m.Controls[i])
	}
	for i := range list(c, &m.Shots, MaxShots) {
		s := &m.Shots[i]
		c.u32(&s.Number)
		c.f64(&s.OriginX, &s.OriginY, &s.AimX, &s.AimY, &s.RenderTick) // the judge refuses what is not finite
		if c.version > First {
			c.u8(&s.Weapon)
		}
	}
	return tagInput
}

func (m *Snapshot) code(c *coder) tag {
	c.u32(&m.Tick, &m.Match.Round, &m.Match.Until, &m.Tally.Judged, &m.Tally.Hits, &m.Tally.HitsWithoutRewind, &m.Tally.Refused)
	c.u16(&m.Match.Winner)
	c.u8(&m.Match.Phase, &m.Tally.Last)
	c.bool(&m.Partial)
	c.f64(&m.Tally.LastAge)
	for i := range list(c, &m.Objects, 255) {
		o := &m.Objects[i]
		c.u16(&o.ID)
		c.u8(&o.Kind)
		c.u32(&o.Life, &o.Score)
		c.poses(&o.Pose, &o.Rates[0], &o.Rates[1], &o.Rates[2])
	}
	if c.version > First {
		c.u32(&m.Applied)
	}
	return tagSnapshot
}

func (m *Rockets) code(c *coder) tag {
	for i := range list(c, &m.List, MaxRockets) {
		r := &m.List[i]
		c.u16(&r.Ship)
		c.u8(&r.Weapon)
		c.u32(&r.Number, &r.Launched, &r.Ended)
		c.poses(&r.Origin, &r.Stride, &r.End)
	}
	return tagRockets
}

func (*Bye) code(*coder) tag { return tagBye }

// Split divides objects into runs that each fit one Snapshot.
func (v Version) Split(objects []Object) (parts [][]Object) {
	empty := len(v.Encode(Envelope{Message: &Snapshot{}}))
	start, size := 0, empty
	for i := range objects {
		o := &objects[i]
		more := objectHeader + 8*bits.OnesCount16(present(&o.Pose, &o.Rates[0], &o.Rates[1], &o.Rates[2]))
		if size+more > MaxDatagram {
			parts, start, size = append(parts, objects[start:i]), i, empty
		}
		size += more
	}
	return append(parts, objects[start:])
}

const objectHeader = 2 + 1 + 4 + 4 + 2
