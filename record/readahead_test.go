package record

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record/geom"
)

// busyMatch has rows that come and go, change their fields and start to turn, and events that point into their blocks.
func busyMatch(length time.Duration) (events []Event) {
	rng := rand.New(rand.NewPCG(5, 6))
	for i, e := range match(length, 50*time.Millisecond) {
		if tick, ok := e.(Tick); ok {
			for n := range rng.IntN(4) {
				tick.Entities = append(tick.Entities, Entity{
					ID: Text(fmt.Sprint("crate", n)), Pos: geom.Vec{X: float64(i)}, Angle: float64(i / 100), Life: Some(int64(i / 70)),
					Extra: Extra(fmt.Sprintf(`{"health":%d}`, i/30)),
				})
			}
			e = tick
		}
		events = append(events, e)
		if i%40 == 0 {
			data := fmt.Append(nil, "data ", i)
			events = append(events, Packet{T: e.Time(), Client: Int(1), Data: data}, Checkpoint{T: e.Time(), Data: data})
		}
	}
	return events
}

// onCores returns all that some reading tells, and how many of its events came from tapes.
func onCores(t *testing.T, cores int, file []byte, seeks ...time.Duration) (told string, taped int) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	r, err := NewReader(bytes.NewReader(file), "test")
	if err != nil {
		return err.Error(), 0
	}
	var text []byte
	read := func(until time.Duration) {
		for e := range r.Events() {
			text = append(AppendJSON(text, e), '\n')
			if r.recording.tape != nil {
				taped++
			}
			if e.Time() > until {
				break
			}
		}
	}
	for _, to := range seeks {
		text = fmt.Appendln(text, r.Seek(to))
		read(to + 15*time.Second)
	}
	read(time.Hour)
	return fmt.Sprint(string(text), r.Warnings(), r.Err()), taped
}

func TestReadingIsTheSameOnAnyNumberOfCores(t *testing.T) {
	events := busyMatch(40 * time.Second)
	whole := encode(t, events)
	told, taped := onCores(t, 4, whole)
	if !strings.HasPrefix(told, lines(events)) || taped < len(events)/2 {
		t.Errorf("%d of %d events came from tapes, or some differ", taped, len(events))
	}

	rng := rand.New(rand.NewPCG(7, 8))
	for round := range 60 {
		file := bytes.Clone(whole)
		at := rng.IntN(len(file))
		switch round % 4 {
		case 0:
			file[at] ^= 1 << rng.IntN(8)
		case 1:
			file = file[:at]
		case 2:
			file = append(file[:at], whole[min(len(whole), at+rng.IntN(3000)):]...)
		case 3: // a stretch comes twice
			file = append(file[:at], whole[max(0, at-rng.IntN(9000)):]...)
		}
		seeks := []time.Duration{25 * time.Second, time.Duration(rng.Int64N(int64(20 * time.Second)))}[:round%3]
		want, _ := onCores(t, 1, file, seeks...)
		got, _ := onCores(t, 3, file, seeks...)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("round %d (-one core +three):\n%.2000s", round, diff)
		}
	}
}

// countingFile counts the bytes that are read.
type countingFile struct {
	*bytes.Reader
	read int
}

func (f *countingFile) ReadAt(b []byte, offset int64) (int, error) {
	f.read += len(b)
	return f.Reader.ReadAt(b, offset)
}

func aMesh(t time.Duration, x float64) Event {
	return (&Mesh{Vertices: []geom.Vec{{X: x}, {Y: 1}, {Z: 1}}, Triangles: [][3]int{{0, 1, 2}}}).Events(t)[0]
}

func TestAPartHasItsEventsAndTheLevelSoFar(t *testing.T) {
	const from, to = 300 * time.Second, 303 * time.Second
	var events, want []Event
	for _, e := range match(10*time.Minute, 50*time.Millisecond) {
		if _, isTick := e.(Tick); isTick && e.Time()%(120*time.Second) == time.Second {
			events = append(events, aMesh(e.Time(), e.Time().Seconds()))
		}
		events = append(events, e)
		if e.Time() >= from && e.Time() <= to {
			want = append(want, e)
		}
	}
	file := &countingFile{Reader: bytes.NewReader(encode(t, events))}
	r, err := NewReader(file, "test")
	if err != nil {
		t.Fatal(err)
	}
	file.read = 0
	part, err := r.Within(from, to)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if diff := cmp.Diff(lines([]Event{aMesh(from, 1), aMesh(from, 121), aMesh(from, 241)})+lines(want), lines(readAll(t, part))); diff != "" {
			t.Errorf("%.2000s", diff)
		}
		if err := part.Seek(0); err != nil {
			t.Fatal(err)
		}
	}
	if start, end, _ := part.Span(); start != from || end != to || file.read > int(file.Size())/4 {
		t.Errorf("it runs from %v to %v, and took %d of %d bytes", start, end, file.read, file.Size())
	}
	if first, _ := r.Next(); first.Time() != 50*time.Millisecond {
		t.Errorf("the whole has moved to %v", first.Time())
	}
}

func TestSkimmingDecodesOnlyWhereAWordIs(t *testing.T) {
	var events []Event
	for _, e := range match(time.Minute, 50*time.Millisecond) {
		events = append(events, e)
		if _, isTick := e.(Tick); isTick && e.Time()%(25*time.Second) == 0 {
			events = append(events, Custom{T: e.Time(), Name: "login", Extra: `{"attempt":2,"token":"abc"}`})
		}
	}
	whole := encode(t, events)
	for name, c := range map[string]struct {
		file         []byte
		word         string
		logins, most int
	}{
		"twice":     {whole, "token", 2, len(events) / 5},
		"never":     {whole, "ticket", 0, 0},
		"cut short": {whole[:len(whole)*9/10], "token", 2, len(events) / 4},
	} {
		var logins, all int
		err := open(t, c.file).Skim(func(text []byte) bool { return bytes.Contains(text, []byte(c.word)) }, func(e Event) {
			if all++; e.Type() == "login" {
				logins++
			}
		})
		if err != nil || logins != c.logins || all > c.most {
			t.Errorf("%s: %d logins among %d events: %v", name, logins, all, err)
		}
	}
}

func TestARingKeepsTheLevel(t *testing.T) {
	ring, err := NewRing(testSession, 5*time.Second, Lossless())
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range match(time.Minute, 50*time.Millisecond) {
		if _, isTick := e.(Tick); isTick && e.Time()%(19*time.Second) == time.Second { // at 1, 20, 39 and 58 s
			ring.Write(aMesh(e.Time(), min(20, e.Time().Seconds())))
		}
		ring.Write(e)
	}
	from, to := io.Pipe()
	go func() { _ = to.CloseWithError(ring.Save(to)) }()
	r, err := NewReader(from, "ring")
	if err != nil {
		t.Fatal(err)
	}
	start, _, _ := r.Span()
	var meshes []Event
	for _, e := range readAll(t, r) {
		if e.Type() == "mesh" {
			meshes = append(meshes, e)
		}
	}
	if want := lines([]Event{aMesh(start, 1), aMesh(start, 20), aMesh(58*time.Second, 20)}); lines(meshes) != want || start < 50*time.Second || ring.Close() != nil {
		t.Errorf("from %v it has:\n%s", start, lines(meshes))
	}
}
