// Package v1 decodes the chunks of format 1, which docs/internals/file-format-1.md specifies.
// Nothing writes them any more. It shares no arithmetic with package codec, so
// that no change there can alter what an old recording holds.
package v1

import "github.com/hindsight/hindsight/record/internal/codec"

// other stands for every kind after codec.Drawn.
const other = codec.Drawn + 1

// Limits. The decoder refuses input past them, so they bound its memory.
const (
	maxChunkRows    = 1 << 18
	maxChunkRecords = 1 << 20
	maxTracks       = 1 << 16
	maxStreams      = 1 << 16
	maxChunkText    = 64 << 20
	maxRepeated     = 256 // the longest body that may be given as "same as before"
)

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
	colValues = colInts + 2*codec.Kinds
	colBits   = colValues + int(other+1)*codec.Channels
	columns   = colBits + 1
)

func valueColumns(k codec.Kind) int { return colValues + int(min(k, other))*codec.Channels }

// A value's symbol is the bit length of its residual, 0 to 64, after any of these.
const (
	symPredictor = 65 // plus the channel's new predictor
	symDomain    = 80 // plus the channel's new domain
)

func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }
