package bench

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/hindsight/hindsight/record"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// format is a way to store events. read returns how many entities it decoded.
type format struct {
	write func(io.Writer, Game, time.Duration)
	read  func([]byte) int
}

var (
	hindsight = format{
		func(out io.Writer, g Game, length time.Duration) { check(g.Record(out, length)) },
		func(file []byte) (n int) {
			r := must(record.NewReader(bytes.NewReader(file), "bench"))
			for e := range r.Events() {
				n += len(entitiesOf(e))
			}
			check(r.Err())
			return n
		},
	}
	jsonLines = format{
		underZstd(func(b []byte, e record.Event) []byte { return append(record.AppendJSON(b, e), '\n') }),
		readJSON,
	}
	plainBinary = format{underZstd(appendPlain), readPlain}
)

func entitiesOf(event record.Event) []record.Entity {
	switch e := event.(type) {
	case record.Tick:
		return e.Entities
	case record.Snapshot:
		return e.Entities
	case record.Frame:
		return e.Entities
	case record.Verdict:
		return e.Rewound
	}
	return nil
}

// underZstd writes events through a zstd stream at level 3.
func underZstd(encode func([]byte, record.Event) []byte) func(io.Writer, Game, time.Duration) {
	return func(out io.Writer, g Game, length time.Duration) {
		z := must(zstd.NewWriter(out, zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(3)), zstd.WithEncoderConcurrency(1)))
		var b []byte
		g.Play(length, func(e record.Event) {
			b = encode(b[:0], e)
			must(z.Write(b))
		})
		check(z.Close())
	}
}

func unzstd(file []byte) *bufio.Reader {
	return bufio.NewReaderSize(must(zstd.NewReader(bytes.NewReader(file), zstd.WithDecoderConcurrency(1))), 1<<16)
}

// readJSON decodes with encoding/json into one reused struct.
func readJSON(file []byte) (n int) {
	type entity struct {
		ID, Life          int64
		Kind              string
		Pos, Vel, Capsule [3]float64
		Rot               json.RawMessage // an angle or a quaternion; not parsing it favours the baseline
		Radius            float64
	}
	var line struct {
		Type               string
		T                  float64
		Client, Tick, Shot int64
		RenderTick         float64 `json:"render_tick"`
		Entities, Rewound  []entity
	}
	lines := bufio.NewScanner(unzstd(file))
	for lines.Buffer(nil, 16<<20); lines.Scan(); n += len(line.Entities) + len(line.Rewound) {
		line.Entities, line.Rewound = line.Entities[:0], line.Rewound[:0]
		check(json.Unmarshal(lines.Bytes(), &line))
	}
	return n
}

func numbers(e *record.Entity) [13]*float64 {
	return [...]*float64{&e.Pos.X, &e.Pos.Y, &e.Pos.Z, &e.Vel.X, &e.Vel.Y, &e.Vel.Z, &e.Angle, &e.Quat.X, &e.Quat.Y, &e.Quat.Z, &e.Quat.W, &e.Radius, &e.Capsule.Y}
}

// appendPlain writes an event's time and its entities' numbers that are not zero. That it
// leaves out IDs and every other field favours the baseline.
func appendPlain(b []byte, event record.Event) []byte {
	entities := entitiesOf(event)
	b = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint64(b, uint64(event.Time())), uint16(len(entities)))
	for i := range entities {
		at, mask := len(b), uint16(0)
		b = append(b, 0, 0)
		for k, x := range numbers(&entities[i]) {
			if *x != 0 {
				b, mask = binary.LittleEndian.AppendUint64(b, math.Float64bits(*x)), mask|1<<k
			}
		}
		binary.LittleEndian.PutUint16(b[at:], mask)
	}
	return b
}

func readPlain(file []byte) (n int) {
	var e record.Entity
	in := unzstd(file)
	for head, err := in.Peek(10); err == nil; head, err = in.Peek(10) {
		count := int(binary.LittleEndian.Uint16(head[8:]))
		must(in.Discard(10))
		b, _ := in.Peek(count * (2 + 8*13))
		size := len(b)
		for range count {
			mask := binary.LittleEndian.Uint16(b)
			b = b[2:]
			for k, x := range numbers(&e) {
				if *x = 0; mask&(1<<k) != 0 {
					*x, b = math.Float64frombits(binary.LittleEndian.Uint64(b)), b[8:]
				}
			}
		}
		must(in.Discard(size - len(b)))
		n += count
	}
	return n
}
