package tracelog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text) // a buffer cannot fail
	_ = w.Close()
	return b.String()
}

func TestPlainText(t *testing.T) {
	packer, _ := zstd.NewWriter(nil)
	packed := string(packer.EncodeAll([]byte("{é"), nil))
	for _, saved := range []string{
		"{é", "\ufeff{é", gzipped("{é"), packed, "\x50\x2a\x4d\x18\x00\x00\x00\x00" + packed,
		"{\x00\xe9\x00", "\x00{\x00\xe9", "\xff\xfe{\x00\xe9\x00", gzipped("\xfe\xff\x00{\x00\xe9"),
	} {
		plain, err := PlainText(bufio.NewReader(strings.NewReader(saved)))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(plain); string(got) != "{é" || err != nil {
			t.Errorf("%q reads as %q, %v", saved, got, err)
		}
	}
	if _, err := PlainText(bufio.NewReader(strings.NewReader("\x1f\x8b"))); err == nil {
		t.Error("a gzip header that is cut short gave no error")
	}
}

func TestACompressedStreamThatEndsEarly(t *testing.T) {
	packed := gzipped(session + "\n" + tick + "\n")
	if got := transcript(newScanner(t, strings.NewReader(packed[:len(packed)-4]))); got != `1:S 2:T ends@2` {
		t.Error(got)
	}
}
