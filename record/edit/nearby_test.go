package edit_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

var longMatch = testmatch.Match{
	Length: 50 * time.Second, Characters: 3, Parts: 5, Scale: 1, TickRate: 64, FrameRate: 30, SnapshotEvery: 2, ShotRate: 2, Delay: 0.05, Fault: testmatch.HistoryAhead,
}

// clipOfShot returns the text of a shot's clip, and the earliest time of any event but a mesh that was read for it.
func clipOfShot(r *record.Reader, s *explain.Shot, scrubber *edit.Scrubber) (clipped string, earliest time.Duration) {
	earliest = time.Hour
	r.Watch(func(e record.Event) { earliest = min(earliest, e.Time()) })
	var file bytes.Buffer
	if err := edit.ClipIncident(&file, r, s.Incident(), edit.ClipOptions{Scrubber: scrubber}); err != nil {
		panic(err)
	}
	return text(open(file.Bytes())), earliest
}

func TestAShotsClipIsMadeFromTheSecondsAroundIt(t *testing.T) {
	r := testmatch.Read(longMatch.Session(), longMatch.Events())
	shots := must(explain.Shots(r))
	for i, scrubber := range []func() *edit.Scrubber{
		func() *edit.Scrubber { return nil },
		func() *edit.Scrubber { return &edit.Scrubber{} },
		func() *edit.Scrubber { return &edit.Scrubber{Anonymize: true} },
	} {
		shot := shots[slices.IndexFunc(shots, func(s *explain.Shot) bool { return s.Time() > time.Duration(30+5*i)*time.Second && !s.Pellet.Set })]
		want := text(clip(r, shot.Incident().Clip(), edit.ClipOptions{Scrubber: scrubber()})) // which reads it all
		got, earliest := clipOfShot(r, shot, scrubber())
		if diff := cmp.Diff(want, got); diff != "" || earliest < 15*time.Second || !strings.Contains(got, `"mesh"`) {
			t.Errorf("scrubber %d read from %v on (-whole +nearby):\n%.2000s", i, earliest, diff)
		}
	}
}

func TestASecretFromLongBeforeIsStillTakenOut(t *testing.T) {
	for field, isSecret := range map[string]bool{"token": true, `\u0074oken`: true, "serverKey": true, "motto": false} {
		var events []record.Event
		for _, e := range longMatch.Events() {
			events = append(events, e)
			if tick, ok := e.(record.Tick); ok && tick.Tick == 64 {
				events = append(events, record.Custom{T: tick.T, Name: "login", Extra: record.Extra(`{"` + field + `":"opensesame"}`)})
			} else if ok && tick.T == 40*time.Second {
				events = append(events, record.Mark{T: tick.T, Text: "he said opensesame"})
			}
		}
		r := testmatch.Read(longMatch.Session(), events)
		shots := must(explain.Shots(r))
		shot := shots[slices.IndexFunc(shots, func(s *explain.Shot) bool { return s.Time() > 40*time.Second })]
		got, earliest := clipOfShot(r, shot, &edit.Scrubber{})
		if !strings.Contains(got, "he said") || strings.Contains(got, "opensesame") == isSecret || earliest < 15*time.Second {
			t.Errorf("%s: it read from %v on, and the word is there: %v", field, earliest, strings.Contains(got, "opensesame"))
		}
	}
}
