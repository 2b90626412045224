package tracelog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

// PlainText returns the input as UTF-8 with no byte order mark. The input may be
// compressed with gzip or zstd, and may be in UTF-16 of either byte order.
func PlainText(in *bufio.Reader) (*bufio.Reader, error) {
	through := func(r io.Reader) { in = bufio.NewReaderSize(r, 1<<16) }
	switch head, _ := in.Peek(4); {
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		r, err := gzip.NewReader(in)
		if err != nil {
			return nil, errors.New("the gzip header is cut short or damaged")
		}
		through(r)
	case string(head) == "\x28\xb5\x2f\xfd" || len(head) == 4 && string(head[1:]) == "\x2a\x4d\x18": // a zstd frame, or a skippable one
		r, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20), zstd.WithDecoderLowmem(true))
		if err != nil {
			return nil, err
		}
		through(r)
	}
	// A trace starts with ASCII, so even without a mark, a zero in one of the first two bytes shows UTF-16.
	switch head, _ := in.Peek(2); {
	case len(head) < 2:
	case string(head) == "\xff\xfe" || head[0] != 0 && head[1] == 0:
		through(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(in))
	case string(head) == "\xfe\xff" || head[0] == 0 && head[1] != 0:
		through(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(in))
	}
	if head, _ := in.Peek(3); string(head) == "\ufeff" {
		_, _ = in.Discard(3) // they are buffered
	}
	return in, nil
}
