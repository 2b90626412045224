// Package codec packs a sequence of records into few bytes, losslessly.
//
// Every number is stored as a residual against a prediction that the decoder can
// repeat: from its own past, from a velocity, or from the same entity in the
// stream that this one was made from (a snapshot from its tick, a drawn frame
// from the snapshots around it). The numbers inside a game's own JSON are
// predicted too. An adaptive arithmetic coder then stores what is left. A bad
// prediction costs bits and never correctness. docs/internals/file-format.md specifies the result.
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

// Channels of a row: a velocity in units a second, the position that it moves,
// and a rotation as a quaternion. The codec gives no meaning to the others.
const (
	Vel      = 0
	Pos      = 3
	Quat     = 7
	Channels = 20
)

// Limits. A decoder refuses input past them, so they bound its memory and its work.
const (
	MaxRows         = 1 << 14 // in a record
	maxNumbers      = 16      // in a record
	maxChunkRows    = 1 << 18
	maxChunkRecords = 1 << 20
	maxTracks       = 1 << 16
	maxStreams      = 1 << 16
	maxPieces       = 1 << 16
	maxChunkText    = 64 << 20
	maxRepeated     = 256 // the longest string that may be given by reference
)

// Key identifies a client or an entity.
type Key struct {
	Text string
	Num  int64
	Kind uint8
}

// Attrs are the parts of a row that are not in its Values.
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

// Record is one event. Records of the same Kind, Client and Topic form a stream,
// in which each is predicted from those before.
type Record struct {
	Kind    Kind
	Client  Key
	Topic   Topic // for the encoder, and not stored
	T       int64
	Ints    [4]int64
	At      float64   // the tick that the rows stand for; kept for Drawn, and for other kinds with rows
	Numbers []float64 // at most 16
	Body    []byte
	Extra   string // any text, though JSON packs best
	Rows    []Row  // for the encoder; a decoder hands rows out one at a time
	// Repetitive tells the encoder that long runs of Extra are in records nearby. It then leaves that to the block's compression.
	Repetitive bool
}

// Topic tells apart records of one kind and client that say little about each other.
type Topic struct {
	Name string
	Side uint8
}

func zigzag(n int64) uint64   { return uint64(n<<1) ^ uint64(n>>63) }
func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }

// index returns 1 for true and 0 for false.
func index(b bool) int {
	if b {
		return 1
	}
	return 0
}
