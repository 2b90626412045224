package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
)

// mergedName is the file in which "replay FOLDER" keeps the folder's match.
const mergedName = "merged.hsr"

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// sidesIn returns the files of the one match that a folder holds: its server's and its clients'.
func sidesIn(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && entry.Name() != mergedName && record.Listed(os.DirFS(folder), entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no traces or recordings directly in it: name the folder of one match", folder)
	}
	return paths, nil
}

// mergeFolder brings a folder's merged recording up to date, and returns its path.
func mergeFolder(cmd *cobra.Command, folder string) (string, error) {
	sides, err := sidesIn(folder)
	if err != nil {
		return "", err
	}
	out := output{path: filepath.Join(folder, mergedName), force: true}
	merged, err := os.Stat(out.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	isNewer := func(path string) bool {
		side, err := os.Stat(path)
		return err != nil || !side.ModTime().Before(merged.ModTime())
	}
	if merged == nil || slices.ContainsFunc(sides, isNewer) {
		if merged != nil && matchOf(out.path) != matchOf(sides[0]) {
			return "", fmt.Errorf("%s is not of this folder's match, so it is not replaced: move it away", out.path)
		}
		notes.Claim(out.path)
		if err := merge(cmd, sides, true, &out, &levelFlag{}); err != nil {
			return "", err
		}
	}
	return out.path, nil
}

// matchOf returns the name that a file gives its match. It is absent if the file cannot be read.
func matchOf(path string) record.Opt[record.ID] {
	file, err := os.Open(path) // cli.Open would protect it from being replaced
	if err != nil {
		return record.Opt[record.ID]{}
	}
	defer func() { _ = file.Close() }() // only read
	r, err := record.NewReader(file, path)
	if err != nil {
		return record.Opt[record.ID]{}
	}
	return record.Some(r.Session().Match)
}
