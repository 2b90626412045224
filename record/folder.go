package record

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hindsight/hindsight/record/internal/container"
)

// FilesIn returns the recordings, reports and traces in a folder and its subfolders, as [Listed] tells them. It counts
// the files that are only named like one, or like a log. A file that is damaged is listed, so that opening it tells.
func FilesIn(dir string) (paths []string, foreign int, err error) {
	// With the separator, a folder that is a link is followed.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case Listed(os.DirFS(filepath.Dir(path)), entry.Name()):
			paths = append(paths, path)
		case LikelyFile(entry.Name()) || isLogName(entry.Name()):
			foreign++
		}
		return err
	})
	return paths, foreign, err
}

// Listed reports whether a search of a folder should take a file for a recording, a report or a trace. It goes by content:
//
//   - A file with a name that [LikelyFile] knows is listed unless it is some other JSON Lines, page or zip. A .hsr always is.
//   - One that is named like a log, such as game.log.1 or run.txt, is listed if a trace starts in its first 16 MiB.
//   - Any other is listed if it is a recording or a trace from its first byte. So a page of a manual that quotes a trace is not.
//
// A hidden file is listed only in the first case.
func Listed(folder fs.FS, name string) bool {
	base := path.Base(name)
	likely := LikelyFile(base)
	if !likely && strings.HasPrefix(base, ".") {
		return false
	}
	if info, err := fs.Stat(folder, name); err != nil || !info.Mode().IsRegular() { // to open a pipe would wait for its writer
		return likely
	}
	file, err := folder.Open(name)
	if err != nil {
		return likely || isLogName(base)
	}
	defer func() { _ = file.Close() }() // only read
	if !likely {
		return holdsEvents(file, isLogName(base))
	}
	_, err = NewReader(file, name)
	return !errors.Is(err, ErrForeign) || strings.EqualFold(path.Ext(base), ".hsr")
}

// logName matches the usual endings of a log, also when it is rotated or compressed.
var logName = regexp.MustCompile(`(?i)\.(log|txt|out|err|trace|json|jsonl|ndjson)([.-][\d_.-]+)?(\.gz|\.zst)?$|^std(out|err)$`)

// isLogName leaves out the notes that are kept beside a recording.
func isLogName(name string) bool {
	return logName.MatchString(name) && !strings.HasSuffix(name, ".notes.json")
}

// These are how much of a file is searched for a trace.
const (
	logSearch   = 16 << 20
	otherSearch = 1 << 20
)

// traceWords matches keys that only a trace has, with their quotes escaped or not.
var traceWords = regexp.MustCompile(`"(tick_rate|render_tick|rewind_tick)\\*"\s*:`)

// holdsEvents reports whether a file whose name does not say so is a recording or a trace. A log may have other text first.
func holdsEvents(file io.Reader, isLog bool) bool {
	text, err := OpenText(file)
	if err != nil {
		return false
	}
	limit := int64(otherSearch)
	if isLog {
		limit = logSearch
	}
	head, _ := io.ReadAll(io.LimitReader(text, limit)) // what could be read is enough to go by
	if container.Sniff(head) {
		return true
	}
	if !isLog && !bytes.HasPrefix(head, []byte("{")) || !traceWords.Match(head) {
		return false
	}
	r, err := NewReader(bytes.NewReader(head), "")
	if err != nil {
		return !errors.Is(err, ErrForeign) // it is a trace with a bad start
	}
	// A session alone is what other JSON has that only describes a recording.
	_, err = r.Next()
	return !errors.Is(err, io.EOF) || int64(len(head)) == limit
}
