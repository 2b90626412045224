package cli

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// inputs remembers what the program reads, so that no output can take the place of it.
var inputs = struct {
	sync.Mutex
	files map[string]os.FileInfo // by the path that each was opened with
	pipes []*pipe
}{files: map[string]os.FileInfo{}}

// pipe is an input that is known only by what has come through it, as with cat X |.
type pipe struct {
	io.ReadCloser
	sum  hash.Hash
	size int64
}

func (p *pipe) Read(b []byte) (int, error) {
	n, err := p.ReadCloser.Read(b)
	inputs.Lock()
	defer inputs.Unlock()
	p.sum.Write(b[:n])
	p.size += int64(n)
	return n, err
}

var errIsFolder = errors.New("it is a folder, where one file is wanted: name a file in it (replay web lists a folder's recordings)")

// Open opens an input. The path "-" is stdin. A regular file is returned as an *os.File.
func Open(path string) (io.ReadCloser, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		file, err = os.Open(path)
		if err != nil {
			return nil, named(path, err)
		}
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		_ = file.Close() // only read
		return nil, named(path, errIsFolder)
	}
	inputs.Lock()
	defer inputs.Unlock()
	if err == nil && info.Mode().IsRegular() {
		inputs.files[path] = info
		return file, nil
	}
	p := &pipe{ReadCloser: file, sum: sha256.New()}
	inputs.pipes = append(inputs.pipes, p)
	return p, nil
}

var errIsInput = errors.New("it is also the input")

// checkNotInput fails if a file has been opened as an input, or is just what a pipe has given.
func checkNotInput(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil // there is nothing to lose
	}
	inputs.Lock()
	defer inputs.Unlock()
	for name, input := range inputs.files {
		if os.SameFile(input, info) && stillThere(name, input) {
			return errIsInput
		}
	}
	for _, p := range inputs.pipes {
		if p.size > 0 && p.size == info.Size() && bytes.Equal(sumOf(path), p.sum.Sum(nil)) {
			return errIsInput
		}
	}
	return nil
}

// stillThere reports whether a path still leads to an input. Once one is deleted,
// the system may give its identity to a new file that has nothing to do with it.
func stillThere(path string, input os.FileInfo) bool {
	if path == "-" {
		return true
	}
	now, err := os.Stat(path)
	return err == nil && os.SameFile(input, now)
}

func sumOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // only read
	sum := sha256.New()
	_, _ = io.Copy(sum, file) // one that cannot be read has another sum
	return sum.Sum(nil)
}

// Glob replaces each pattern such as *.hsr with the files that it matches, which
// the shells of Windows leave to the program. A file that has such a name is itself.
func Glob(args []string) (paths []string) {
	for _, arg := range args {
		var matches []string
		if _, err := os.Lstat(arg); err != nil && strings.ContainsAny(arg, "*?") {
			matches, _ = filepath.Glob(arg) // a bad pattern is a missing file
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		paths = append(paths, matches...)
	}
	return paths
}

// named puts a file's name before the cause of an error in opening it.
func named(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
