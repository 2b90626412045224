package main

import (
	"cmp"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
)

// inParallel runs work on files, several at once, and gives the results to use
// in the order of paths. A file that cannot be read is reported, and the rest go on.
func inParallel[T any](cmd *cobra.Command, paths []string, work func(*record.Reader) (T, error), use func(path string, result T) error) error {
	return inParts(cmd, paths,
		func(r *record.Reader, _ func(T)) (T, error) { return work(r) },
		func(path string, result T, _ bool) error { return use(path, result) })
}

// partsAhead bounds the parts of one file that wait for their turn.
const partsAhead = 16

// inParts is inParallel for work that sends parts of its result while it reads, and returns the last.
func inParts[T any](cmd *cobra.Command, paths []string, work func(r *record.Reader, send func(T)) (T, error), use func(path string, part T, last bool) error) error {
	type job struct {
		parts chan T
		// These are set when parts is closed.
		last     T
		warnings []record.Warning
		err      error
	}
	run := func(path string, j *job) {
		defer close(j.parts)
		r, err := open(path)
		if err != nil {
			j.err = err
			return
		}
		j.last, err = work(r.Reader, func(part T) { j.parts <- part })
		j.warnings, j.err = r.Warnings(), cmp.Or(err, r.Close())
	}

	cli.KeepHeapTight()
	defer cli.ShowProgress(paths)()
	// More files are under way than there are cores, so that no core idles while a long one holds up the queue.
	queue := make(chan *job, 2*runtime.GOMAXPROCS(0)-2)
	go func() {
		for _, path := range paths {
			j := &job{parts: make(chan T, partsAhead)}
			queue <- j
			go run(path, j)
		}
	}()

	var unreadable, failure error
	give := func(path string, part T, last bool) {
		if failure == nil {
			failure = use(path, part, last)
		}
	}
	for _, path := range paths {
		j := <-queue
		for part := range j.parts {
			give(path, part, false)
		}
		warn(cmd, path, j.warnings)
		if j.err != nil {
			cli.Say(cmd, "%v", j.err)
			unreadable = cli.Exit{Code: 2}
			continue
		}
		give(path, j.last, true)
	}
	return cmp.Or(failure, unreadable)
}
