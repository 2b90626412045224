package container

import (
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// Packer compresses blocks.
type Packer struct {
	quick, thorough *zstd.Encoder // each is made when it is first needed
	buf             []byte
}

// Pack fills in the sizes and the checksum of h, and returns the bytes to store, which are valid
// until the next call. It compresses the contents up to textEnd, and takes the rest to be noise.
func (p *Packer) Pack(h *Header, contents []byte, textEnd int) []byte {
	p.buf = p.buf[:0]
	if textEnd > 4*frameCost {
		p.buf = p.encoderFor(textEnd).EncodeAll(contents[:textEnd], p.buf)
	}
	if len(p.buf) == 0 || len(p.buf) >= textEnd {
		p.buf, textEnd = p.buf[:0], 0
	}
	p.buf = appendStored(p.buf, contents[textEnd:])
	h.Size, h.Stored, h.Sum = uint32(len(contents)), uint32(len(p.buf)), checksum(p.buf)
	return p.buf
}

// frameCost is about how many bytes a zstd frame adds to its contents.
const frameCost = 9

// muchText is how much makes a block worth the time and the memory of a thorough search. The states of a rollback game give that.
const muchText = 48 << 10

func (p *Packer) encoderFor(text int) *zstd.Encoder {
	encoder, level := &p.quick, zstd.SpeedFastest
	if text >= muchText {
		encoder, level = &p.thorough, zstd.SpeedBestCompression
	}
	if *encoder == nil {
		var err error
		*encoder, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false),
			zstd.WithEncoderLevel(level), zstd.WithAllLitEntropyCompression(true),
			zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
		if err != nil {
			panic(err) // the options are constants
		}
	}
	return *encoder
}

// appendStored appends data as zstd frames of one raw block each (RFC 8878, 3.1.1).
func appendStored(b, data []byte) []byte {
	for part := range slices.Chunk(data, 128<<10) {
		const magic, noSize, windowOf128KiB, lastRawBlock = 0xFD2FB528, 0, 7 << 3, 1
		b = append(le.AppendUint32(b, magic), noSize, windowOf128KiB)
		header := len(part)<<3 | lastRawBlock
		b = append(append(b, byte(header), byte(header>>8), byte(header>>16)), part...)
	}
	return b
}

// maxPlaces bounds the index, and so a writer's memory. Past it the index names
// every second chunk, then every fourth, and readers walk the headers between.
const maxPlaces = 4096

// Writer writes a file. After an error it writes nothing more.
type Writer struct {
	out     io.Writer
	packer  *Packer
	session []byte
	buf     []byte
	offset  int64
	events  uint64
	clock   int64
	places  []place
	chunks  int
	stride  int
	err     error
}

// NewWriter starts a file. Nothing can be read without the session, so it is
// written twice here and once more by Close.
func NewWriter(out io.Writer, packer *Packer, session []byte) (*Writer, error) {
	w := &Writer{out: out, packer: packer, session: session, clock: NoClock, stride: 1}
	w.write(appendFrame(nil, skippable, fileTag, le.AppendUint32(nil, Version)))
	w.writeOther(Session, session)
	w.writeOther(Session, session)
	return w, w.err
}

// WriteBlock writes a packed block whose Clock is the latest time in it.
func (w *Writer) WriteBlock(h Header, stored []byte) error {
	if h.Kind == ChunkStart {
		w.addPlace()
	}
	if n := len(w.places); n > 0 {
		w.places[n-1].Add(h.Landmarks)
	}
	w.clock = max(w.clock, h.Clock)
	h.First, h.Clock = w.events, w.clock
	w.events += uint64(h.Events)
	w.buf = append(h.append(w.buf[:0]), stored...)
	w.write(w.buf)
	return w.err
}

func (w *Writer) addPlace() {
	if len(w.places) == maxPlaces {
		for i := range maxPlaces / 2 {
			w.places[i] = w.places[2*i]
			w.places[i].Add(w.places[2*i+1].Landmarks)
		}
		w.places, w.stride = w.places[:maxPlaces/2], 2*w.stride
	}
	if w.chunks%w.stride == 0 {
		w.places = append(w.places, place{offset: w.offset, clock: w.clock})
	}
	w.chunks++
}

// Close writes the file's ending. It does not close the underlying writer.
func (w *Writer) Close() error {
	w.writeOther(Session, w.session)
	contents := make([]byte, 0, 16*len(w.places))
	for _, p := range w.places {
		contents = le.AppendUint64(le.AppendUint64(contents, uint64(p.offset)), uint64(p.clock))
	}
	at := w.offset
	w.writeOther(index, contents)
	w.writeOther(directory, appendDirectory(nil, w.places))
	w.write(appendFrame(nil, skippable, trailerTag, le.AppendUint64(nil, uint64(at))))
	return w.err
}

func (w *Writer) writeOther(kind Kind, contents []byte) {
	h := Header{Kind: kind, Clock: NoClock}
	stored := w.packer.Pack(&h, contents, len(contents))
	w.err = w.WriteBlock(h, stored)
}

func (w *Writer) write(b []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(b)
		w.offset += int64(len(b))
	}
}
