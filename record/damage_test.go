package record

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record/internal/codec"
	"github.com/hindsight/hindsight/record/internal/container"
)

func damaged(r *Reader) bool {
	return slices.ContainsFunc(r.Warnings(), func(w Warning) bool { return w.Damage })
}

// blocks lists a sound file's blocks.
func blocks(t *testing.T, file []byte) []container.Block {
	t.Helper()
	f, err := container.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	var all []container.Block
	for b, err := f.Next(container.Start); err == nil; b, err = f.Next(b.End()) {
		all = append(all, b)
	}
	return all
}

func TestCutAtAnyByte(t *testing.T) {
	events := match(10*time.Second, 400*time.Millisecond)
	file := encode(t, events)
	all := blocks(t, file)
	for size := range file {
		r, err := NewReader(bytes.NewReader(file[:size]), "cut")
		if int64(size) < all[0].End() {
			if err == nil {
				t.Fatalf("%d bytes hold no session, yet opened", size)
			}
			continue
		} else if err != nil {
			t.Fatalf("cut at %d: %v", size, err)
		}
		whole := 0
		for _, b := range all {
			if b.End() <= int64(size) {
				whole += int(b.Events)
			}
		}
		if got := readAll(t, r); lines(got) != lines(events[:whole]) || !damaged(r) {
			t.Fatalf("cut at %d: read %d events, want %d; warnings %v", size, len(got), whole, r.Warnings())
		}
	}
}

func TestFlipAnyBit(t *testing.T) {
	events := match(10*time.Second, 400*time.Millisecond)
	file, want := encode(t, events), strings.SplitAfter(lines(events), "\n")
	for bit := range 8 * len(file) {
		if testing.Short() && bit%8 != bit/8%8 {
			continue
		}
		flipped := slices.Clone(file)
		flipped[bit/8] ^= 1 << (bit % 8)
		r, next := open(t, flipped), 0
		for e := range r.Events() {
			if gap, ok := e.(Gap); ok {
				if next += int(gap.Events); gap.End-gap.T > 5*time.Second {
					t.Fatalf("bit %d costs %v", bit, gap.End-gap.T)
				}
				continue
			}
			if got := lines([]Event{e}); got != want[next] {
				t.Fatalf("bit %d: event %d is %s, want %s", bit, next, got, want[next])
			}
			next++
		}
		if r.Err() != nil || next != len(events) || !damaged(r) {
			t.Fatalf("bit %d: accounted for %d of %d events; error %v, warnings %v", bit, next, len(events), r.Err(), r.Warnings())
		}
	}
}

func TestMissingAndRepeatedBlocksAreDamage(t *testing.T) {
	events := match(10*time.Second, 100*time.Millisecond)
	file := encode(t, events)
	b := blocks(t, file)[3]

	r := open(t, slices.Concat(file[:b.End()], file[b.Offset:]))
	for _, e := range readAll(t, r) {
		if _, gap := e.(Gap); !gap && !strings.Contains(lines(events), lines([]Event{e})) {
			t.Fatalf("a repeated block gave the wrong event %v", e)
		}
	}
	if !damaged(r) {
		t.Error("a repeated block went unnoticed")
	}

	r = open(t, slices.Concat(file[:b.Offset], file[b.End():]))
	if got := readAll(t, r); got[b.First].Type() != "gap" || !damaged(r) {
		t.Errorf("a missing block gave %v, and warnings %v", got[b.First], r.Warnings())
	}
}

// forge returns a file with one block of sound checksums and any contents.
func forge(t testing.TB, contents []byte, lie func(*container.Header)) []byte {
	t.Helper()
	var file bytes.Buffer
	packer := new(container.Packer)
	w, err := container.NewWriter(&file, packer, AppendJSON(nil, testSession))
	if err != nil {
		t.Fatal(err)
	}
	h := container.Header{Kind: container.ChunkStart, Events: 1}
	stored := packer.Pack(&h, contents, len(contents))
	lie(&h)
	if err := w.WriteBlock(h, stored); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func zipped(t *testing.T, name string, contents io.Reader) []byte {
	t.Helper()
	var file bytes.Buffer
	z := zip.NewWriter(&file)
	w, err := z.Create(name)
	if err == nil {
		_, err = io.Copy(w, contents)
	}
	if err != nil || z.Close() != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestHostileFilesAreRefusedInLittleMemory(t *testing.T) {
	zeros := make([]byte, 129<<20)
	contents := func(r codec.Record) []byte {
		var e codec.Encoder
		e.Restart(60)
		e.Add(&r)
		block, _ := e.Block(nil)
		return block
	}
	tick, truthful := contents(codec.Record{Kind: kindTick}), func(*container.Header) {}
	newer := encode(t, nil)
	binary.LittleEndian.PutUint32(newer[20:], 3)
	binary.LittleEndian.PutUint32(newer[24:], crc32.Checksum(newer[:24], crc32.MakeTable(crc32.Castagnoli)))
	for want, file := range map[string][]byte{
		"past the limit of 67108864":    forge(t, []byte("x"), func(h *container.Header) { h.Size = 1 << 31 }),
		"does not unpack to the 99":     forge(t, zeros[:60<<20], func(h *container.Header) { h.Size = 99 }),
		"a block ends too soon":         forge(t, []byte("not a block at all"), truthful),
		"no record uses":                forge(t, slices.Concat(tick, zeros[:1<<20]), truthful),
		"as many events as it claims":   forge(t, tick, func(h *container.Header) { h.Events = 0 }),
		"a block is of kind 9, which":   forge(t, tick, func(h *container.Header) { h.Kind = 9 }),
		"an event is of kind 12, which": forge(t, contents(codec.Record{Kind: 12}), truthful),
		"more fields, which":            forge(t, contents(codec.Record{Kind: kindTick, Numbers: []float64{1}}), truthful),
		"version 3 is newer":            newer,
		"past the limit of 128 MiB":     zipped(t, "clip.hsr", bytes.NewReader(zeros)),
		"holds no .hsr recording":       zipped(t, "notes.txt", strings.NewReader("hello")),
		"the file is empty":             nil,
		"not a recording":               []byte("\x89PNG\r\n\x1a\n and so on"),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r, err := NewReader(bytes.NewReader(file), "bad")
		for err == nil {
			_, err = r.Next()
		}
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "bad: ") {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 {
			t.Errorf("%s: allocated %d bytes", want, used)
		}
	}
}

func TestZipAndPipeOpenLikeTheFile(t *testing.T) {
	events := match(time.Second, 50*time.Millisecond)
	file := encode(t, events)
	piped, err := NewReader(bytes.NewBuffer(file), "pipe")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []*Reader{piped, open(t, zipped(t, "report/clip.hsr", bytes.NewReader(file)))} {
		if lines(readAll(t, r)) != lines(events) || damaged(r) {
			t.Errorf("%s: events differ, or warnings %v", r.Name(), r.Warnings())
		}
	}
}

func TestZstdAcceptsARecording(t *testing.T) {
	for _, events := range [][]Event{nil, match(10*time.Second, 20*time.Millisecond)} {
		cmd := exec.CommandContext(t.Context(), "zstd", "-t")
		cmd.Stdin = bytes.NewReader(encode(t, events))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("zstd -t on %d events: %v\n%s", len(events), err, out)
		}
	}
}
