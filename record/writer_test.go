package record

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record/geom"
)

// disk is an output that can stall or fill up.
type disk struct {
	bytes.Buffer
	stall sync.Mutex
	room  int
}

func (d *disk) Write(b []byte) (int, error) {
	d.stall.Lock()
	defer d.stall.Unlock()
	if left := d.room - d.Len(); len(b) > left {
		d.Buffer.Write(b[:left])
		return left, syscall.ENOSPC
	}
	return d.Buffer.Write(b)
}

func newWriter(t *testing.T, out io.Writer, opts ...Option) *Writer {
	t.Helper()
	w, err := NewWriter(out, testSession, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestStalledDiskDropsAndRecordsTheGap(t *testing.T) {
	out := &disk{room: 1 << 30}
	w := newWriter(t, out)
	const total = 20000
	out.stall.Lock()
	for tick := range int64(total) {
		w.Write(Tick{T: time.Duration(tick) * time.Millisecond * 10, Tick: tick, Entities: make([]Entity, 16)})
	}
	out.stall.Unlock()
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}

	var next, missing int64
	for _, event := range readAll(t, open(t, out.Bytes())) {
		switch e := event.(type) {
		case Gap:
			next, missing = next+e.Events, missing+e.Events
		case Tick:
			if e.Tick != next {
				t.Fatalf("tick %d follows a gap that ends before %d", e.Tick, next)
			}
			next++
		}
	}
	if missing == 0 || missing != w.Dropped() || next != total {
		t.Errorf("gaps hold %d events, Dropped is %d, and %d of %d are accounted for", missing, w.Dropped(), next, total)
	}
}

func TestFullDiskIsReportedOnce(t *testing.T) {
	out, reports := &disk{room: 5000}, make(chan error, 10)
	w := newWriter(t, out, Lossless(), OnError(func(err error) { reports <- err }))
	events := match(200*time.Second, 20*time.Millisecond)
	for _, e := range events {
		w.Write(e)
	}
	if err := <-reports; !errors.Is(err, syscall.ENOSPC) || !errors.Is(w.Close(), syscall.ENOSPC) || len(reports) > 0 {
		t.Errorf("reported %v and %d more; Close says %v", err, len(reports), w.Close())
	}
	if got := readAll(t, open(t, out.Bytes())); len(got) == 0 || lines(got) != lines(events[:len(got)]) {
		t.Errorf("the %d events that fitted are not the first ones written", len(got))
	}
}

func TestConcurrentWritersMayReuseSlices(t *testing.T) {
	var file bytes.Buffer
	w := newWriter(t, &file, Lossless())
	var wg sync.WaitGroup
	for client := range 4 {
		wg.Go(func() {
			entities := make([]Entity, 3)
			for i := range 2000 {
				entities[2].Pos.X = float64(i)
				w.Write(Frame{Client: Int(client), RenderTick: float64(i), Entities: entities})
				if i%500 == 0 && w.Flush() != nil {
					t.Error(w.Err())
				}
			}
		})
	}
	wg.Wait()
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	seen := map[ID]float64{}
	for _, e := range readAll(t, open(t, file.Bytes())) {
		f := e.(Frame)
		if f.RenderTick != seen[f.Client] || f.Entities[2].Pos.X != f.RenderTick {
			t.Fatalf("got %+v as frame %v", f, seen[f.Client])
		}
		seen[f.Client]++
	}
	if len(seen) != 4 || seen[Int(3)] != 2000 {
		t.Errorf("frames by client: %v", seen)
	}
}

func TestWriteDoesNotAllocate(t *testing.T) {
	w := newWriter(t, io.Discard, Lossless())
	entities, now := make([]Entity, 16), time.Duration(0)
	for i := range entities {
		entities[i] = Entity{ID: Int(i), Kind: "ship", Radius: 1}
	}
	allocs := testing.AllocsPerRun(5000, func() {
		now += time.Second / 60
		w.Write(Tick{T: now, Entities: entities})
		w.Write(Shot{T: now, Client: Int(1), Aim: geom.Vec{X: 1}})
		w.Write(Verdict{T: now, Client: Int(1), Outcome: Hit, Rewound: entities})
	})
	if err := w.Close(); allocs != 0 || err != nil {
		t.Errorf("%v allocations, error %v", allocs, err)
	}
}

func TestUnrecordableEventsLeaveAGapAndAnError(t *testing.T) {
	for want, e := range map[string]Event{
		"more than 16384 entities": Tick{Entities: make([]Entity, maxEntities+1)},
		"more than 16 MiB":         Checkpoint{Data: make([]byte, maxEventSize)},
		"a pointer":                &Mark{},
		"a built-in type":          Custom{Name: "Tick"},
	} {
		var file bytes.Buffer
		w := newWriter(t, &file)
		w.Write(e)
		w.Write(Mark{Text: "after"})
		err := w.Close()
		got := readAll(t, open(t, file.Bytes()))
		if err == nil || !strings.Contains(err.Error(), want) || len(got) != 2 || got[0].Type() != "gap" {
			t.Errorf("%s: error %v, events %v", want, err, got)
		}
	}
}

func TestCreateOverwritesNothingAndLeavesNothingOnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.hsr")
	if _, err := Create(path, Session{}); err == nil || !strings.Contains(err.Error(), "tick_rate") {
		t.Errorf("a session with no tick rate gave %v", err)
	}
	w, err := Create(path, testSession)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Create(path, testSession); !errors.Is(err, fs.ErrExist) {
		t.Errorf("creating it again gave %v", err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
}

func TestReaderFollowsAGrowingFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "live.hsr")
	w, err := Create(path, testSession)
	if err != nil {
		t.Fatal(err)
	}
	r, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	events := match(9*time.Second, 100*time.Millisecond)
	for from := 0; from < len(events); from += 50 {
		part := events[from:min(from+50, len(events))]
		for _, e := range part {
			w.Write(e)
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		if got := readAll(t, r); lines(got) != lines(part) || !damaged(r) {
			t.Fatalf("read %d new events, want %d and a warning", len(got), len(part))
		}
	}
	if err := w.Close(); err != nil || len(readAll(t, r)) != 0 || damaged(r) || r.Close() != nil {
		t.Errorf("after Close: %v, warnings %v", err, r.Warnings())
	}
}

func TestRingSavesTheRecentPast(t *testing.T) {
	ring, err := NewRing(testSession, 10*time.Second, Lossless())
	if err != nil {
		t.Fatal(err)
	}
	events := match(60*time.Second, 50*time.Millisecond)
	for _, e := range events {
		ring.Write(e)
	}
	for range 2 { // while it runs, and once closed
		var file bytes.Buffer
		if err := errors.Join(ring.Save(&file), ring.Close()); err != nil {
			t.Fatal(err)
		}
		r := open(t, file.Bytes())
		got := readAll(t, r)
		if first := got[0].Time(); first > 50*time.Second || first < 46*time.Second || damaged(r) {
			t.Errorf("saved from %v, with warnings %v", first, r.Warnings())
		}
		if lines(got) != lines(events[len(events)-len(got):]) {
			t.Error("the saved events are not the last ones written")
		}
	}
}

// TestKilledQuietGame kills a real process that wrote events and then went
// quiet, with no Flush or Close. Only the writer's own timer can have saved them.
func TestKilledQuietGame(t *testing.T) {
	events := match(5500*time.Millisecond, 20*time.Millisecond)
	if path := os.Getenv("HINDSIGHT_TEST_VICTIM"); path != "" {
		w, err := Create(path, testSession)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range events {
			w.Write(e)
		}
		time.Sleep(1500 * time.Millisecond)
		fmt.Println("quiet")
		time.Sleep(time.Minute)
		return
	}

	path := filepath.Join(t.TempDir(), "killed.hsr")
	game := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledQuietGame$")
	game.Env = append(os.Environ(), "HINDSIGHT_TEST_VICTIM="+path)
	out, err := game.StdoutPipe()
	if err != nil || game.Start() != nil {
		t.Fatal("cannot start the game: ", err)
	}
	if said, _ := bufio.NewReader(out).ReadString('\n'); said != "quiet\n" || game.Process.Kill() != nil || game.Wait() == nil {
		t.Fatalf("the game said %q and was not killed", said)
	}

	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r := open(t, file)
	if got := readAll(t, r); lines(got) != lines(events) {
		t.Errorf("%d of %d events survived", len(got), len(events))
	}
	if err := r.Seek(5 * time.Second); err != nil || readAll(t, r)[0].Time() != 5*time.Second {
		t.Errorf("seeking in the killed file: %v", err)
	}
}
