package record

import "time"

// This file lists the JSON fields of each event, once, for reading and writing.
// The order is format: field i owns bit 2i of Zeros, for a zero value that was
// spelled out, and bit 2i+1, for a vector's third number that was.

// presence is optional, required or loose, and may have the marks vital and expected added.
type presence uint8

const (
	optional presence = 1 << iota
	required
	// loose is for fields that decide nothing. A value of another type is the game's own, and is kept as Extra.
	loose
	// vital marks a field whose loss changes a diagnosis. Check warns of a key that is one letter away from it.
	vital
	// expected marks a field that may be absent, but that check counts among those by which it recognises the event.
	expected
)

type field struct {
	key      string
	value    any // a pointer, whose type says what the field holds: a Mapping finds IDs and texts by it
	presence presence
}

// is reports whether the field has any of the marks.
func (f *field) is(marks presence) bool { return f.presence&marks != 0 }

// schema is an event or an entity as a JSON object. Without extra it takes no unknown fields.
type schema struct {
	fields []field
	zeros  *Zeros
	extra  *Extra
}

// nested is a value that is a JSON object of its own.
type nested interface{ schema() schema }

// nestedPointer is a *T that is nested.
type nestedPointer[T any] interface {
	*T
	nested
}

// option opens an Opt of any type to the reader and the writer.
type option interface {
	inner() (value any, set *bool)
	clear()
}

func (o *Opt[T]) inner() (value any, set *bool) { return &o.Value, &o.Set }
func (o *Opt[T]) clear()                        { *o = Opt[T]{} }

type (
	// word is a string that is read in snake_case: "TooOld" is "too_old".
	word string
	// rotation is an entity's Angle or Quat.
	rotation Entity
	// span is a length of time. Every other time.Duration is a moment.
	span time.Duration
	// version is the trace format's, which is always 1.
	version struct{}
	// optionalList is a list for which nil and empty differ.
	optionalList []Entity
)

func (e *Entity) schema() schema {
	return schema{[]field{
		{"id", &e.ID, required}, {"kind", &e.Kind, loose}, {"name", &e.Name, loose},
		{"pos", &e.Pos, required}, {"vel", &e.Vel, optional}, {"rot", (*rotation)(e), optional}, {"scale", &e.Scale, loose},
		{"radius", &e.Radius, optional | vital}, {"capsule", &e.Capsule, optional | vital}, {"box", &e.Box, optional},
		{"life", &e.Life, optional}, {"tick", &e.Tick, optional},
		{"blocks", &e.Blocks, optional | vital}, {"ignored", &e.Ignored, optional | vital}, {"predicted", &e.Predicted, optional | vital},
	}, &e.Zeros, &e.Extra}
}

func (e *Session) schema() schema {
	return schema{[]field{
		{"version", &version{}, required}, {"game", &e.Game, loose}, {"tick_rate", &e.TickRate, required},
		{"interp_ticks", &e.InterpTicks, optional | vital}, {"max_rewind_ticks", &e.MaxRewindTicks, optional | vital},
		{"range", &e.Range, optional}, {"units", &e.Units, loose}, {"bounds", &e.Bounds, optional},
		{"scenery", (*optionalList)(&e.Scenery), optional | vital}, {"match", &e.Match, optional}, {"side", (*word)(&e.Side), loose},
		{"build", &e.Build, loose}, {"rules", &e.Rules, loose}, {"clip", &e.Clip, loose},
	}, &e.Zeros, &e.Extra}
}

func (c *Clip) schema() schema {
	return schema{fields: []field{
		{"from", &c.From, required}, {"to", &c.To, required}, {"client", &c.Client, optional}, {"shot", &c.Shot, optional},
		{"correction", &c.Correction, optional}, {"kind", &c.Kind, loose}, {"number", &c.Number, loose},
	}}
}

func (e *Tick) schema() schema {
	return schema{[]field{
		{"t", &e.T, required}, {"tick", &e.Tick, required}, {"entities", &e.Entities, required},
	}, nil, &e.Extra}
}

func (e *Snapshot) schema() schema {
	return schema{[]field{
		{"t", &e.T, required}, {"client", &e.Client, required}, {"tick", &e.Tick, required}, {"entities", &e.Entities, required},
		{"dropped", (*word)(&e.Dropped), optional | vital}, {"partial", &e.Partial, optional | vital},
	}, &e.Zeros, &e.Extra}
}

func (e *Frame) schema() schema {
	return schema{[]field{
		{"t", &e.T, required}, {"client", &e.Client, required}, {"render_tick", &e.RenderTick, required},
		{"entities", &e.Entities, required},
	}, nil, &e.Extra}
}

func (e *Shot) schema() schema {
	return schema{[]field{
		{"t", &e.T, required}, {"client", &e.Client, required}, {"shot", &e.Shot, required},
		{"origin", &e.Origin, required}, {"aim", &e.Aim, required}, {"render_tick", &e.RenderTick, required},
		{"shooter", &e.Shooter, optional | vital}, {"range", &e.Range, optional},
	}, &e.Zeros, &e.Extra}
}

func (e *Verdict) schema() schema {
	return schema{[]field{
		{"t", &e.T, required}, {"client", &e.Client, required}, {"shot", &e.Shot, required}, {"tick", &e.Tick, required},
		{"verdict", &e.Outcome, required}, {"reason", (*word)(&e.Reason), loose}, {"target", &e.Target, optional | vital},
		{"rewind_tick", &e.RewindTick, optional | vital}, {"rewound", (*optionalList)(&e.Rewound), optional | vital},
		{"received", &e.Received, optional | vital}, {"origin", &e.Origin, optional | vital}, {"aim", &e.Aim, optional},
		{"render_tick", &e.RenderTick, optional | vital},
	}, &e.Zeros, &e.Extra}
}

func (e *Mark) schema() schema {
	return schema{[]field{{"t", &e.T, required}, {"text", &e.Text, required}}, nil, &e.Extra}
}

func (e *Packet) schema() schema {
	return schema{fields: []field{
		{"t", &e.T, required}, {"client", &e.Client, optional}, {"up", &e.Up, required}, {"fate", &e.Fate, required},
		{"size", &e.Size, required}, {"delay", (*span)(&e.Delay), optional}, {"data", &e.Data, optional},
	}}
}

func (e *Checkpoint) schema() schema {
	return schema{fields: []field{{"t", &e.T, required}, {"data", &e.Data, required}}}
}

func (e *Gap) schema() schema {
	return schema{fields: []field{
		{"t", &e.T, required}, {"end", &e.End, required}, {"events", &e.Events, optional}, {"reason", &e.Reason, optional},
	}}
}

// customTime is the time of a Custom, which may be absent.
type customTime Custom

func (e *Custom) schema() schema {
	return schema{[]field{{"t", (*customTime)(e), loose}, {"client", &e.Client, loose}}, nil, &e.Extra}
}
