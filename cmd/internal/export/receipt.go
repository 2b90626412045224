package export

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// content identifies a file's bytes.
type content struct {
	head string // a sum of the first of them, which a file keeps as it grows
	size int64
	sum  string
}

// headSize is less than any recording that has a row.
const headSize = 128

// receipt says that all rows of a file's bytes are in the tables, under a session.
// It is kept as an empty file with these in its name, which no kill can tear.
type receipt struct {
	content
	place   string // a sum of the file's path
	session string
}

func (r receipt) name() string {
	return fmt.Sprintf("%s-%d-%s-%s-%s", r.head, r.size, r.sum, r.place, r.session)
}

func parseReceipt(name string) (r receipt, ok bool) {
	_, err := fmt.Sscanf(strings.ReplaceAll(name, "-", " "), "%s %d %s %s %s", &r.head, &r.size, &r.sum, &r.place, &r.session)
	_, notHex := hex.DecodeString(r.session)
	return r, err == nil && notHex == nil
}

func placeOf(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		path = whole
	}
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(path)))
}

// identify sums a file. It also returns those receipts, of its head, whose bytes it starts with, the shortest first.
// The receipts of each head are in order of size.
func identify(file *os.File, receipts map[string][]receipt) (c content, starts []receipt, err error) {
	sum := sha256.New()
	readTo := func(size int64) (string, error) {
		n, err := io.Copy(sum, io.LimitReader(file, size-c.size))
		c.size += n
		return hex.EncodeToString(sum.Sum(nil)[:16]), err
	}
	head, err := readTo(headSize)
	if err != nil {
		return c, nil, err
	}
	c.head = head[:8]
	for _, r := range receipts[c.head] {
		sofar, err := readTo(r.size)
		if err != nil {
			return c, nil, err
		}
		if c.size < r.size {
			break
		}
		if sofar == r.sum {
			starts = append(starts, r)
		}
	}
	c.sum, err = readTo(1 << 62)
	return c, starts, err
}
