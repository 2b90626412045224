// Package codec packs a sequence of records into few bytes, losslessly.
//
// Every number is stored as an integer residual against a prediction that the
// decoder can repeat: from the entity's own past, from its velocity, or from
// the same entity in the stream that this one was made from (a snapshot from
// its tick, a drawn frame from the snapshots around it). A bad prediction costs
// bits and never correctness. docs/file-format.md specifies the result.
//
// Predictions reach back to the start of a chunk and no further. A chunk is
// written as several blocks, so that it can be flushed while it grows.
package codec

// Kind is the type of a record. The codec gives a meaning to these three. The
// rows of any other kind are predicted from Truth.
type Kind uint8

// The kinds that predictions are made from and for.
const (
	Truth    Kind = iota // Ints[0] is the tick
	Received             // Ints[0] is the tick; predicted from Truth
	Drawn                // At is the tick; predicted from the client's Received
	other

	// Kinds is how many kinds the format has room for.
	Kinds = 16
)

// Channels of a row. The first three are a velocity in units a second, and the
// next three the position that it moves.
const (
	Vel      = 0
	Pos      = 3
	Channels = 20
)

// Limits. A decoder refuses input past them, so they bound its memory.
const (
	MaxRows         = 1 << 14 // in a record
	maxChunkRows    = 1 << 18
	maxChunkRecords = 1 << 20
	maxTracks       = 1 << 16
	maxStreams      = 1 << 16
	maxChunkText    = 64 << 20
	maxRepeated     = 256 // the longest body that may be given as "same as before"
)

// Key identifies a client or an entity.
type Key struct {
	Text string
	Num  int64
	Kind uint8
}

// Attrs are the parts of a row that seldom change.
type Attrs struct {
	Kind, Name, Extra string
	Life              int64
	Flags             uint64
}

// Values are the numbers of a row.
type Values [Channels]float64

// Row is one entity in a record.
type Row struct {
	ID   Key
	Part string // for the encoder: tells apart the rows of one ID, and is not stored
	Attrs
	Values Values
}

// Record is one event. Records of the same Kind and Client form a stream.
type Record struct {
	Kind   Kind
	Client Key
	T      int64
	Ints   [2]int64
	At     float64 // the tick that the rows stand for; kept for Drawn, and for other kinds with rows
	Body   []byte
	Rows   []Row // for the encoder; a decoder hands rows out one at a time
}

// Bits of a record's flag byte.
const (
	recordPrimer = 1 << iota // repeated from the chunk before, only to seed predictions
	recordBody               // a body follows; without it, the stream's last one holds
	recordRows
)

// Bits of a row's flag byte.
const (
	rowTrack    = 1 << iota // not the track that came next last time
	rowAttrs                // new attributes follow
	rowChannels             // more channels changed than the active ones
	rowResidual             // some channel was not predicted exactly
)

// A block keeps like bytes together in columns, which is what lets zstd model them.
const (
	colRecords = iota
	colStreams
	colRows
	colShape
	colText
	colTime // the first column of symbols
	colAt
	colInts
	colValues = colInts + 2*Kinds
	colBits   = colValues + int(other+1)*Channels
	columns   = colBits + 1
)

func valueColumns(k Kind) int { return colValues + int(min(k, other))*Channels }

// A value's symbol is the bit length of its residual, 0 to 64, after any of these.
const (
	symPredictor = 65 // plus the channel's new predictor
	symDomain    = 80 // plus the channel's new domain
)

func zigzag(n int64) uint64   { return uint64(n<<1) ^ uint64(n>>63) }
func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }
