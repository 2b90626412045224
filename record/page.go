package record

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
)

// pageMark ends the tag in which a report's web page has its recording, in base64. Text from
// a recording cannot pass for it, since a page escapes the quotes and the bracket in any text.
const pageMark = `id="hindsight-recording">`

// pageSniffSize is enough of a file to tell a web page by.
const pageSniffSize = 18

func isPage(head []byte) bool {
	head = bytes.TrimPrefix(head, []byte("\xef\xbb\xbf"))
	return bytes.HasPrefix(bytes.ToLower(head), []byte("<!doctype html"))
}

// unpage returns the recording in a report's web page.
func unpage(src io.Reader) (io.ReaderAt, int64, error) {
	page, err := io.ReadAll(io.LimitReader(src, maxInMemory+1))
	if err != nil {
		return nil, 0, err
	}
	if len(page) > maxInMemory {
		return nil, 0, errors.New("a report's page may be at most 128 MiB")
	}
	_, rest, found := bytes.Cut(page, []byte(pageMark))
	if !found {
		return nil, 0, fmt.Errorf("%w: the page holds no recording", ErrForeign)
	}
	// What comes before any damage is kept. The recording then says itself that it is cut short, and where.
	encoded, _, _ := bytes.Cut(rest, []byte("<"))
	recording, _ := io.ReadAll(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(bytes.TrimSpace(encoded))))
	return bytes.NewReader(recording), int64(len(recording)), nil
}
