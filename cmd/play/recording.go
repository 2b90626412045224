package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim"
)

// recording is where a game's events go: a file, or a ring that is saved at the end.
type recording struct {
	*record.Writer
	ring     *record.Ring
	file     *cli.LiveFile
	messages io.Writer // stdout, unless the recording goes there
	cmd      *cobra.Command
	game     *sim.Game

	finished func() error
}

// startRecording makes the file. A game that does not run in real time waits for the disk, and so drops nothing.
func startRecording(cmd *cobra.Command, o *options, game *sim.Game, name string, wait bool) (*recording, error) {
	r := &recording{cmd: cmd, game: game, messages: cmd.OutOrStdout()}
	if cli.IsStdout(o.out) {
		r.messages = cmd.ErrOrStderr()
	}
	r.finished = sync.OnceValue(r.close)
	err := r.create(o, name)
	if err != nil {
		return nil, err
	}
	session := game.Session()
	session.Build = cli.Build()
	opts := []record.Option{record.OnError(func(err error) { cli.Say(cmd, "recording has stopped, and the game goes on: %v", err) })}
	if wait {
		opts = append(opts, record.Lossless())
	}
	if o.ring == 0 {
		r.Writer, err = record.NewWriter(r.file, session, opts...)
	} else if r.ring, err = record.NewRing(session, o.ring, opts...); err == nil {
		r.Writer = r.ring.Writer
	}
	if err != nil {
		return nil, errors.Join(err, r.file.Discard())
	}
	return r, nil
}

func (r *recording) create(o *options, name string) (err error) {
	if o.out != "" {
		if o.force {
			notes.Claim(o.out)
		}
		r.file, err = cli.Create(o.out, o.force)
		return err
	}
	if err := os.MkdirAll("recordings", 0o777); err != nil {
		return fmt.Errorf("%w (--out names another place)", err)
	}
	_, err = cli.Unused(filepath.Join("recordings", name+time.Now().Format("-20060102-150405")), ".hsr", func(path string) (err error) {
		r.file, err = cli.Create(path, false)
		return err
	})
	return err
}

// snapshot returns a file that holds everything up to now: the recording itself, or a new copy of the ring.
func (r *recording) snapshot() (path string, err error) {
	if !r.file.IsRegular() {
		return "", errors.New("the recording is not going to a file")
	}
	if r.ring == nil {
		return r.file.Path, r.Flush()
	}
	return cli.Unused(strings.TrimSuffix(r.file.Path, ".hsr")+"-saved", ".hsr", func(path string) error {
		return cli.WriteFile(path, false, r.ring.Save)
	})
}

// finish ends the recording and prints the totals, the first time that it is called.
func (r *recording) finish() error { return r.finished() }

func (r *recording) close() error {
	err := r.Close()
	if r.ring != nil {
		err = cmp.Or(err, r.ring.Save(r.file))
	}
	err = cmp.Or(err, r.file.Finish(err == nil))

	s := r.game.Status()
	var text strings.Builder
	if !s.Client.IsZero() {
		fmt.Fprintln(&text, totals(&s))
	}
	for _, why := range slices.Sorted(maps.Keys(s.Dropped)) {
		fmt.Fprintf(&text, "datagrams dropped, %s: %d\n", why, s.Dropped[why])
	}
	if n := r.Dropped(); n > 0 && err == nil {
		fmt.Fprintf(&text, "the disk fell behind, and %d events were not recorded\n", n)
	}
	fmt.Fprintln(&text, "recording:", r.file.Path)
	_, _ = fmt.Fprint(r.messages, text.String()) // no one may be left to read it
	if err != nil {
		return fmt.Errorf("the recording is incomplete: %w", err)
	}
	return nil
}

func totals(s *sim.Status) string {
	return fmt.Sprintf("shots %d, hits with rewind %d, hits without %d, refused %d", s.Shots, s.Hits, s.HitsWithoutRewind, s.Refused)
}
