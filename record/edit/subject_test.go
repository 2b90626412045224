package edit_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

var glitch = record.Clip{From: 10 * time.Second, To: 12 * time.Second, Client: record.Int(1), Kind: "glitch", Number: "12.3"}

func TestAClipOfAnotherKindHoldsItsRange(t *testing.T) {
	d := &duel{rate: 60}
	d.events = append(d.events, record.Correction{T: 11 * time.Second, Client: record.Int(1), Input: 5}.Event())
	part := clip(d.read(), glitch, edit.ClipOptions{})
	if got := part.Session().Clip.Value; got != glitch {
		t.Errorf("it is about %+v", got)
	}
	// The lead-in is 96 ticks. The correction is not the subject, so it adds nothing.
	if start, end, _ := part.Span(); (start-8400*time.Millisecond).Abs() > 20*time.Millisecond || end != glitch.To {
		t.Errorf("it runs from %v to %v", start, end)
	}

	later := glitch
	later.From, later.To = time.Hour, time.Hour
	if err := edit.Clip(new(bytes.Buffer), d.read(), later, edit.ClipOptions{}); err == nil || !strings.Contains(err.Error(), "nothing in that range") {
		t.Errorf("past the end: %v", err)
	}
}

func TestAClipOfAClipKeepsItsSubjectUnlessGivenAnother(t *testing.T) {
	d := &duel{rate: 60}
	d.fire(11, 4)
	first := clip(d.read(), glitch, edit.ClipOptions{})

	want := glitch
	want.From = 11 * time.Second
	if got := clip(first, record.Clip{From: want.From, To: time.Hour}, edit.ClipOptions{}).Session().Clip.Value; got != want {
		t.Errorf("it is about %+v", got)
	}
	shot := record.Clip{From: want.From, To: want.From, Client: record.Int(1), Shot: record.Int(4)}
	if got := clip(first, shot, edit.ClipOptions{}).Session().Clip.Value; got != shot {
		t.Errorf("the clip of a shot in it is about %+v", got)
	}
}

func TestAnAnonymousClipKeepsAPlainSubject(t *testing.T) {
	d := &duel{rate: 60}
	scrubber := &edit.Scrubber{Anonymize: true}
	if got := clip(d.read(), glitch, edit.ClipOptions{Scrubber: scrubber}).Session().Clip.Value; got != glitch || scrubber.LeftOut() != nil {
		t.Errorf("it is about %+v, and says %q", got, scrubber.LeftOut())
	}
	for _, number := range []string{"Kestrel", "76561198000000001"} {
		personal := glitch
		personal.Number = number
		if got := text(clip(d.read(), personal, edit.ClipOptions{Scrubber: &edit.Scrubber{Anonymize: true}})); strings.Contains(got, number) {
			t.Errorf("%s is in %.200s", number, got)
		}
	}
}
