package record

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
)

// FilesIn returns the recordings, reports and traces in a folder and its subfolders, and counts the
// files that are only named like one. A file that is damaged is listed, so that opening it tells.
func FilesIn(dir string) (paths []string, foreign int, err error) {
	// With the separator, a folder that is a link is followed.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() || !LikelyFile(entry.Name()):
		case isForeign(path):
			foreign++
		default:
			paths = append(paths, path)
		}
		return err
	})
	return paths, foreign, err
}

// isForeign reports whether a file is some other JSON Lines or zip. A .hsr is always meant to be a recording.
func isForeign(path string) bool {
	r, err := Open(path)
	if err == nil {
		_ = r.Close() // only read
	}
	return errors.Is(err, ErrForeign) && !strings.EqualFold(filepath.Ext(path), ".hsr")
}
