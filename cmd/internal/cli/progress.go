package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/hindsight/hindsight/cmd/internal/screen"
)

// progress is how much of its inputs the program has read. A program has one terminal, and so one bar.
var progress struct {
	sync.Mutex
	bar   *progressbar.ProgressBar // nil unless one is wanted
	read  int64
	size  int64
	quiet time.Time // it is not drawn before this
	drawn bool
}

const (
	patience    = 500 * time.Millisecond // work that is over sooner shows no bar
	redrawEvery = 100 * time.Millisecond
)

// ShowProgress has a bar follow the reading of some files, if stderr is a terminal. Call the result when that is over.
func ShowProgress(paths []string) (stop func()) {
	if !screen.Of(os.Stderr).IsTerminal() {
		return func() {}
	}
	var size int64
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
	}
	return startProgress(os.Stderr, size)
}

func startProgress(out io.Writer, size int64) (stop func()) {
	progress.Lock()
	defer progress.Unlock()
	progress.read, progress.size, progress.quiet = 0, size, time.Now().Add(patience)
	if size > 0 {
		progress.bar = progressbar.NewOptions64(size, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription("reading"),
			progressbar.OptionSetWidth(20), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	return func() {
		progress.Lock()
		defer progress.Unlock()
		hideProgress()
		progress.bar = nil
	}
}

func hideProgress() {
	if progress.drawn {
		_ = progress.bar.Clear() // progress is a courtesy
		progress.drawn = false
	}
}

// HideProgress must come before a write to out. If that may reach the terminal, even
// through a pipe, the bar gives way until the output has been quiet for a while.
func HideProgress(out io.Writer) {
	file, ok := out.(*os.File)
	progress.Lock()
	defer progress.Unlock()
	if !ok || progress.bar == nil {
		return
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		hideProgress()
		progress.quiet = time.Now().Add(patience)
	}
}

func advance(bytes int64) {
	progress.Lock()
	defer progress.Unlock()
	progress.read += bytes
	if now := time.Now(); progress.bar != nil && now.After(progress.quiet) {
		_ = progress.bar.Set64(min(progress.read, progress.size-1)) // a full bar would stay full
		progress.drawn, progress.quiet = true, now.Add(redrawEvery)
	}
}

// watched is a file whose reading moves the bar.
type watched struct{ *os.File }

// Watch makes an input that is a regular file move the bar.
func Watch(src io.ReadCloser) io.ReadCloser {
	if file, ok := src.(*os.File); ok {
		return watched{file}
	}
	return src
}

func (w watched) Read(b []byte) (int, error) {
	n, err := w.File.Read(b)
	advance(int64(n))
	return n, err
}

func (w watched) ReadAt(b []byte, offset int64) (int, error) {
	n, err := w.File.ReadAt(b, offset)
	advance(int64(n))
	return n, err
}
