package blackbox

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// game has ten ticks a second, and a shot on each whole one. At some seconds there is a mark, or the server misses a shot that hit on screen.
type game struct {
	seconds         int
	marks, disputes []int
	byDesign        bool
}

func (g game) session() record.Session {
	s := record.Session{TickRate: 10}
	if g.byDesign {
		s = s.With(record.SessionDetails{ByDesign: record.ListOf(record.Text("history"))})
	}
	return s
}

func (g game) play(add func(record.Event)) {
	me, world := record.Int(1), []record.Entity{{ID: record.Int(2), Pos: geom.Vec{X: 10}, Radius: 1}}
	for tick := range int64(10 * g.seconds) {
		now, second := time.Duration(tick)*time.Second/10, int(tick/10)
		add(record.Tick{T: now, Tick: tick, Entities: world})
		add(record.Frame{T: now, Client: me, RenderTick: float64(tick), Entities: world})
		if tick%10 != 0 {
			continue
		}
		verdict := record.Verdict{T: now, Client: me, Shot: record.Int(second), Tick: tick, Outcome: record.Hit, Target: world[0].ID, RewindTick: record.Some(float64(tick)), Rewound: world}
		if slices.Contains(g.disputes, second) {
			verdict.Outcome, verdict.Target, verdict.Rewound = record.Miss, record.ID{}, []record.Entity{{ID: world[0].ID, Pos: geom.Vec{X: 10, Y: 5}, Radius: 1}}
		}
		add(record.Shot{T: now, Client: me, Shot: verdict.Shot, Aim: geom.Vec{X: 1}, RenderTick: float64(tick)})
		add(verdict)
		if slices.Contains(g.marks, second) {
			add(record.Mark{T: now, Text: "here"})
		}
	}
}

// start returns a recorder of 10 s, and what it tells: for each file its end, the seconds of the disputes in it, and why it was saved.
func start(t *testing.T, g game, on string, maxFiles int) (*Recorder, *[]string) {
	t.Helper()
	var told []string
	opts := Options{Last: 10 * time.Second, MaxFiles: maxFiles, Full: func() {}}
	opts.Save = func(file []byte, why string) error {
		r, err := record.NewReader(bytes.NewReader(file), "saved")
		if err != nil {
			return err
		}
		from, to, _ := r.Span()
		shots, err := explain.Shots(r)
		var disputes []record.ID
		for _, s := range shots {
			if s.Disputed.Value {
				disputes = append(disputes, s.ID)
			}
		}
		if length := to - from; from > 0 && (length < 10*time.Second || length > 19*time.Second) || len(r.Warnings()) > 0 {
			t.Errorf("a file runs from %v to %v: %v", from, to, r.Warnings())
		}
		told = append(told, fmt.Sprintf("%.1f %v %s", to.Seconds(), disputes, why))
		return err
	}
	if err := opts.On.Set(on); err != nil {
		t.Fatal(err)
	}
	r, err := New(g.session(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return r, &told
}

func TestWhatIsSaved(t *testing.T) {
	const mark20, end = `[] the mark "here" at 0:20.000`, "59.9 [] the end of the game at 0:59.900"
	for name, c := range map[string]struct {
		game
		on       string
		maxFiles int
		want     []string
	}{
		"a mark, and the end":     {game{marks: []int{20}}, "mark,end", 9, []string{"22.0 " + mark20, end}},
		"neither was asked for":   {game{marks: []int{20}}, "", 9, nil},
		"marks close together":    {game{marks: []int{20, 21, 22}}, "mark", 9, []string{"24.0 " + mark20 + ", and 2 more"}},
		"marks that never stop":   {game{marks: []int{20, 21, 22, 23, 24, 25, 26}}, "mark", 9, []string{"25.0 " + mark20 + ", and 4 more", `28.0 [] the mark "here" at 0:25.000, and 1 more`}},
		"a mark just at the end":  {game{marks: []int{59}}, "mark,end", 9, []string{`59.9 [] the mark "here" at 0:59.000, and 1 more`}},
		"the last file is kept":   {game{marks: []int{20, 30, 40}}, "mark,end", 2, []string{"22.0 " + mark20, end}},
		"the limit":               {game{marks: []int{20, 30, 40}}, "mark", 1, []string{"22.0 " + mark20}},
		"a healthy game":          {game{}, "fault", 9, nil},
		"a dispute":               {game{disputes: []int{30}}, "dispute", 9, []string{"35.0 [30] shot 30 of client 1 at 0:30.000 (history *)"}},
		"its cause":               {game{disputes: []int{30}}, "history", 9, []string{"35.0 [30] shot 30 of client 1 at 0:30.000 (history *)"}},
		"another cause or kind":   {game{disputes: []int{30}}, "clamped,glitch", 9, nil},
		"it is by design":         {game{disputes: []int{30}, byDesign: true}, "dispute", 9, nil},
		"one that a file has":     {game{disputes: []int{30, 33}}, "dispute", 9, []string{"35.0 [30 33] shot 30 of client 1 at 0:30.000 (history *)"}},
		"a dispute as it crashes": {game{disputes: []int{59}}, "dispute", 9, []string{"59.9 [59] shot 59 of client 1 at 0:59.000 (history *)"}},
	} {
		c.seconds = 60
		r, told := start(t, c.game, c.on, c.maxFiles)
		c.play(r.Add)
		files, err := r.End()
		if diff := cmp.Diff(c.want, *told); diff != "" || err != nil || files != len(c.want) {
			t.Errorf("%s: %d files, %v\n%s", name, files, err, diff)
		}
	}
}

func TestASignalSavesAGameThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := game{seconds: 30}
		r, told := start(t, g, "", 9)
		g.play(r.Add)
		r.Signal()
		time.Sleep(4 * time.Second)
		synctest.Wait()
		if got := strings.Join(*told, "\n"); got != "29.9 [] a signal at 0:29.900" {
			t.Errorf("got %q", got)
		}
		if files, err := r.End(); files != 1 || err != nil {
			t.Error(files, err)
		}
	})
}

func TestASaveThatFailsStopsNoOther(t *testing.T) {
	g := game{seconds: 30, marks: []int{5}}
	r, _ := start(t, g, "mark,end", 9)
	full, tries := errors.New("the disk is full"), 0
	r.Save = func([]byte, string) error {
		if tries++; tries == 1 {
			return full
		}
		return nil
	}
	g.play(r.Add)
	if _, err := r.End(); !errors.Is(err, full) || tries != 2 {
		t.Error(tries, err)
	}
}
