package tracelog

// Oddities is a set of things in a trace that are not as the format has them, but do not stop reading.
type Oddities uint32

// A Scanner finds LogLine, Prefixed, Wrapped and TrailingComma. Its caller finds the
// others, in the values of the events. Warnings are given in this order.
const (
	LogLine Oddities = 1 << iota
	Prefixed
	Wrapped
	SessionAgain
	TrailingComma
	QuotedNumber
	OddFlag
	NullNumber
	EmptyList
	VectorText
	VectorKeys
	DefaultValue
	NonFinite
	MixedID
	RepeatedID
	BadMesh
	StrayEntities
)

// oddityTexts has the words for each oddity, in the order of their bits: the
// warning says what was done about it, and the refusal names it for a strict reader.
var oddityTexts = [...]struct{ warning, refusal string }{
	{"skipped text that is no event", "text that is no event"},
	{"skipped a prefix before the event", "a prefix before the event"},
	{"took the event out of a logger's own record", "an event inside a logger's own record"},
	{"skipped a repeat of the session", "a repeat of the session"},
	{"skipped a comma before a closing bracket", "a comma before a closing bracket"},
	{"read a number in quotes", "a number in quotes"},
	{"read 0, 1 or text as false or true", "0, 1 or text for false or true"},
	{"read null as NaN", "null for a number"},
	{"read {} or null as an empty list", "{} or null for a list"},
	{"read a vector from text, which engines often round,", "a vector as text"},
	{"left out a vector's other keys", "a vector with other keys than its axes"},
	{"took a serialiser's default, such as a range of 0, for an absent field", "a serialiser's default, such as a range of 0"},
	{"read NaN or Infinity", "NaN or Infinity"},
	{"read an ID both as a number and in quotes, which are two IDs,", "an ID that is also given with or without quotes"},
	{"read two entities with one ID", "two entities with one ID"},
	{"kept, but cannot use, a mesh", "a mesh that cannot be used"},
	{`kept, but cannot use, "entities" in an event that is no tick, snapshot or frame`, `"entities" in an event that is no tick, snapshot or frame`},
}
