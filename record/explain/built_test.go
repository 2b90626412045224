package explain_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// builtShots returns shots with one cause and detail, as a program might fill them in: bare, as a ray, and as a projectile.
func builtShots(cause explain.Cause, detail explain.Detail) []*explain.Shot {
	bare := explain.Shot{Cause: cause, Detail: detail}
	ray := bare
	ray.Verdict, ray.OnScreen, ray.WithoutRewind, ray.Disputed = record.Miss, record.Hit, record.Miss, record.Some(true)
	ray.Fired, ray.Judged, ray.Age = record.Some(time.Second), record.Some(2*time.Second), record.Some(6.0)
	ray.AgeParts = []explain.AgePart{{Name: "buffer", Ticks: 6}}
	ray.Tested = explain.Test{Entity: &record.Entity{Radius: 1}, Approach: geom.Approach{Margin: 0.5}}
	ray.Present = ray.Tested
	ray.Steps = []explain.Step{{Cause: cause, To: "pose tested", Margin: 0.5, Change: 1}}
	projectile := ray
	projectile.Flights = &explain.Flights{SeenBlast: 1, TestedBlast: 2, Lag: record.Some(3.0)}
	return []*explain.Shot{&bare, &ray, &projectile}
}

func TestAShotFromNoRecordingCanBeWorded(t *testing.T) {
	for _, entry := range explain.ShotKind.Causes {
		cause := explain.Cause(entry.Cause)
		shots := builtShots(cause, "")
		for _, d := range entry.Details {
			shots = append(shots, builtShots(cause, explain.Detail(d.Detail))...)
		}
		for _, s := range shots {
			account := explain.Pull{s, s}.Account(s) // which has its Headline, Advice, Facts and Walk
			if !strings.Contains(account, "cause: "+string(cause)) || s.Row().Cause != cause || s.Incident().Facts != s {
				t.Errorf("%s has the row %+v and the account\n%s", cause, s.Row(), account)
			}
			if strings.Contains(account, "Inf") || strings.Contains(account, "NaN") {
				t.Errorf("%s has a time that needs a tick rate:\n%s", cause, account)
			}
			for _, kind := range explain.Causes() {
				f := explain.Finding{Kind: string(kind), To: 1}
				if included := f.Includes(s); !included && kind == cause && s.Disputed.Value {
					t.Errorf("a finding of %s leaves out a shot that it caused", cause)
				}
			}
		}
	}
}

func TestACorrectionFromNoRecordingCanBeWorded(t *testing.T) {
	for _, cause := range explain.CorrectionCauses() {
		c := &explain.Correction{Cause: cause, Inputs: []explain.Input{{Number: 1}, {Number: 2, Applied: new(record.Move)}}}
		c.To = geom.Vec{X: 2}
		if !strings.Contains(c.Headline(), "pulled 2.0 from") || !strings.Contains(c.Account(), "never applied") || c.Row().Cause != cause {
			t.Errorf("%s has the row %+v and the account\n%s", cause, c.Row(), c.Account())
		}
		f := explain.Finding{Kind: string(cause), Correction: c}
		if !f.IncludesCorrection(c) || !f.Covers(c.Incident()) || f.Includes(&explain.Shot{Cause: cause}) {
			t.Errorf("a finding of %s is not about its correction alone", cause)
		}
	}
}
