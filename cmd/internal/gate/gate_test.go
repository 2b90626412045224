package gate

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// limitsOf takes settings such as "disputed=2% forbid=ray".
func limitsOf(t *testing.T, settings string) *Limits {
	t.Helper()
	var l Limits
	for setting := range strings.FieldsSeq(settings) {
		switch name, value, _ := strings.Cut(setting, "="); name {
		case "forbid":
			l.Forbid = strings.Split(value, ",")
		case "no-findings":
			l.NoFindings = true
		case "min-shots":
			_, err := fmt.Sscan(value, &l.MinShots)
			check(t, err)
		default:
			flags := map[string]func(string) error{
				"disputed": l.Disputed.Set, "refused": l.Refused.Set, "corrections": l.Corrections.Set, "correction": l.Correction.Set,
			}
			check(t, flags[name](value))
		}
	}
	return &l
}

// wantFailures wants one failure for each text, which starts with it.
func wantFailures(t *testing.T, name string, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("%s:\n got %q\nwant %q", name, got, want)
	}
}

func shot(cause explain.Cause, change func(*explain.Shot)) *incident.Incident {
	s := &explain.Shot{Cause: cause, Verdict: record.Miss}
	if change != nil {
		change(s)
	}
	return &incident.Incident{Kind: explain.ShotKind, Client: record.Int(1), Number: "7", Cause: incident.Cause(cause), Fault: s.Disputed.Value, Facts: s, Explanation: "Why."}
}

func correction(cause explain.Cause, fault bool, size record.Opt[float64]) *incident.Incident {
	return &incident.Incident{Kind: explain.CorrectionKind, Client: record.Text("a\n"), Number: "9", Cause: incident.Cause(cause), Fault: fault, Size: size, Explanation: "Why."}
}

func judge(l *Limits, c explain.Coverage, incidents ...*incident.Incident) *Result {
	return judgeWith("", l, c, incidents...)
}

// judgeWith is judge for a session whose "by_design" has one name.
func judgeWith(byDesign string, l *Limits, c explain.Coverage, incidents ...*incident.Incident) *Result {
	r := newRules(l, &Result{}, record.Session{Units: "m"}.With(record.SessionDetails{ByDesign: record.ListOf(record.Text(byDesign))}))
	for _, in := range incidents {
		r.add(in)
	}
	c.Missing = "it lacks"
	r.finish(c)
	return r.Result
}

func TestLimitsOnShots(t *testing.T) {
	shots := []*incident.Incident{
		shot(explain.Ray, func(s *explain.Shot) { s.Disputed, s.OnScreen, s.Judged.Set = record.Some(true), record.Hit, true }),
		shot(explain.TooOld, func(s *explain.Shot) { s.Verdict = record.Refused }),
		shot(explain.Bot, func(s *explain.Shot) { s.Verdict = record.Refused }),
		shot(explain.NoEvidence, nil),
	}
	whole, serverOnly := explain.Coverage{Judged: 5, Compared: 4}, explain.Coverage{Judged: 5, Unseen: 5}
	unjudged := func(n int) explain.Coverage { return explain.Coverage{Judged: 5, Compared: 4, Unjudged: n} }
	unseen := func(n int) explain.Coverage { return explain.Coverage{Judged: 5, Compared: 4, Unseen: n} }
	for _, c := range []struct {
		limits   string
		coverage explain.Coverage
		want     []string
	}{
		{"", explain.Coverage{}, nil},
		{"disputed=1 refused=1 min-shots=1 forbid=history no-findings", whole, nil},
		{"disputed=25% refused=20%", whole, nil},
		{"disputed=24% refused=0 min-shots=2", whole, []string{
			"1 of 4 shots are disputed, more than 24%", "1 of 5 shots are refused, more than 0", "1 shots have both a frame and a verdict, fewer than 2",
		}},
		{"forbid=history,ray", whole, []string{"client 1, shot 7: the cause is ray. Why."}},

		{"disputed=1 refused=1 forbid=future", serverOnly, []string{"--max-disputed has nothing to check: it lacks"}},
		{"forbid=future,history", serverOnly, []string{"--forbid has nothing to check"}},
		{"forbid=future", unjudged(1), []string{"--forbid cannot be checked: it lacks"}},
		{"forbid=history", unseen(1), []string{"--forbid cannot be checked"}},
		{"disputed=2 refused=2", unjudged(1), nil},
		{"disputed=2 refused=2", unjudged(2), []string{"--max-disputed cannot be checked", "--max-refused cannot be checked"}},
		{"disputed=50%", unseen(2), nil},
		{"disputed=50%", unseen(3), []string{"--max-disputed cannot be checked"}},
		{"disputed=0", unseen(3), []string{"1 of 4 shots are disputed"}},
		{"no-findings", unseen(4), nil},
		{"no-findings", unseen(5), []string{"--no-findings cannot be checked"}},
		{"no-findings", explain.Coverage{}, []string{"--no-findings has nothing to check"}},
		{"no-findings", explain.Coverage{Reconciled: 1}, nil},
		{"no-findings", explain.Coverage{Reconciled: 1, Judged: 1}, []string{"--no-findings has nothing to check"}},
		{"no-findings", explain.Coverage{Reconciled: 1, Unjudged: 1}, []string{"--no-findings has nothing to check"}},
	} {
		wantFailures(t, fmt.Sprint(c.limits, c.coverage), judge(limitsOf(t, c.limits), c.coverage, shots...).Failures, c.want...)
	}
}

func TestAVerdictMustFollowFromTheServersOwnGeometry(t *testing.T) {
	got := judge(limitsOf(t, "forbid=hit_test"), explain.Coverage{Compared: 3},
		shot(explain.Agreed, func(s *explain.Shot) { s.Consistent = record.Some(true) }),
		shot(explain.HitTest, func(s *explain.Shot) { s.Consistent = record.Some(false) }),
		shot(explain.HitTest, func(s *explain.Shot) { s.Consistent, s.Flights = record.Some(false), &explain.Flights{} }),
		shot(explain.Unanswered, nil),
	)
	const start = "client 1, shot 7: the verdict, miss, does not follow from the server's own "
	wantFailures(t, "verdicts", got.Failures, start+"ray and", start+"path and")
	if got.Shots != 4 || got.Rejudged != 3 || got.Compared != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestLimitsOnCorrections(t *testing.T) {
	corrections := []*incident.Incident{
		correction(explain.Movement, true, record.Some(2.0)),
		correction(explain.Teleport, false, record.Some(50.0)),
		correction(explain.NoEvidence, true, record.Opt[float64]{}),
	}
	const who = `client a\n, correction 9: `
	for limits, want := range map[string][]string{
		"corrections=2":   {"--max-corrections cannot be checked: there is nothing to check"},
		"corrections=1":   {"2 corrections that the game could have avoided, more than 1", "--max-corrections cannot"},
		"correction=2":    {who + "it is larger than 2", "--max-correction cannot"},
		"correction=1.5":  {who + "it is larger than 1.5 m. Why.", who + "it is larger", "--max-correction cannot"},
		"forbid=teleport": nil, // shots have that cause too
		"forbid=movement": {who + "the cause is movement. Why.", "--forbid cannot", "--forbid cannot be checked: the cause of 1 of 3 corrections is"},
	} {
		wantFailures(t, limits, judge(limitsOf(t, limits), explain.Coverage{Compared: 1}, corrections...).Failures, want...)
	}
}

func dispute(cause explain.Cause, detail explain.Detail, sure incident.Certainty) *incident.Incident {
	in := shot(cause, func(s *explain.Shot) { s.Disputed = record.Some(true) })
	in.Detail, in.Certainty = incident.Detail(detail), sure
	return in
}

func TestWhatIsByDesignAndWhatABanTakesIn(t *testing.T) {
	shown := incident.Certainty{Proof: incident.Shown}
	timed, noRewind := dispute(explain.Ray, explain.ShooterTime, shown), dispute(explain.NoRewind, "", shown)
	late := correction(explain.InputLate, true, record.Some(2.0))
	alsoLost := correction(explain.Pushed, false, record.Some(2.0))
	alsoLost.Also = "input_lost"
	for i, c := range []struct {
		in                     *incident.Incident
		byDesign, limits, want string
	}{
		{timed, "", "disputed=0", "1 of 1 shots are disputed"},
		{timed, "ray", "disputed=0", ""},
		{timed, "ray/shooter_time", "disputed=0", ""},
		{timed, "ray/offset", "disputed=0", "1 of 1 shots are disputed"},
		{timed, "ray", "forbid=ray", "the cause is ray"},
		{noRewind, "", "disputed=0", "1 of 1 shots are disputed"},
		{noRewind, "no_rewind", "disputed=0 forbid=clamped", ""},
		{noRewind, "", "forbid=clamped", "no_rewind, which --forbid clamped takes in"},
		{dispute(explain.Unexplained, "", incident.Certainty{}), "unexplained", "disputed=0", "1 of 1 shots are disputed"},
		{dispute(explain.ShotStamp, explain.AsSent, shown), "", "forbid=rewind_time", "shot_stamp/sent, which"},
		{dispute(explain.ShotStamp, "", shown), "", "forbid=rewind_time", ""},
		{dispute(explain.Ray, "", incident.Certainty{Also: "history"}), "", "forbid=history", ""},
		{alsoLost, "", "forbid=input_lost", "pushed, together with input_lost"},
		{dispute(explain.Ray, "", incident.Certainty{Proof: incident.Likely, Rivals: "history"}), "", "forbid=history", ""},
		{dispute(explain.Ray, "", incident.Certainty{Proof: incident.Likely, Next: "Record it."}), "", "forbid=ray", "may be ray. Why. Record it."},
		{shot(explain.HitTest, func(s *explain.Shot) { s.Consistent = record.Some(false) }), "hit_test", "", "does not follow"},
		{shot(explain.Unpredicted, func(s *explain.Shot) { s.OnScreen, s.Judged.Set = record.Hit, true }), "", "min-shots=1", "fewer than 1"},
		{late, "", "corrections=0", "1 correction that"},
		{late, "", "correction=1", "larger than 1"},
		{late, "", "forbid=controls", "input_late, which"},
		{late, "input_late", "corrections=0 correction=1 forbid=controls", ""},
		{correction(explain.Unexplained, true, record.Some(2.0)), "", "forbid=movement", "1 of 1 correction is unexplained"},
		{correction(explain.Contact, false, record.Some(2.0)), "", "corrections=0 forbid=movement", ""},
	} {
		got := judgeWith(c.byDesign, limitsOf(t, c.limits), explain.Coverage{Compared: 1}, c.in).Failures
		got = slices.DeleteFunc(got, func(text string) bool { return strings.Contains(text, `no client's "move"`) })
		if text := strings.Join(got, "\n"); !strings.Contains(text, c.want) || c.want == "" && text != "" {
			t.Errorf("case %d, %q with %q by design: got %q, want %q", i, c.limits, c.byDesign, text, c.want)
		}
	}
}

func TestOnlyTheFirstFailuresAreListed(t *testing.T) {
	shots := slices.Repeat([]*incident.Incident{shot(explain.Ray, nil)}, maxListed+1)
	got := judge(limitsOf(t, "forbid=ray"), explain.Coverage{Compared: 1}, shots...).Failures
	wantFailures(t, "the end", got[maxListed-1:], "client 1, shot 7", "and so on, for 1 more shot")
}

func TestFlagsRefuseBadValues(t *testing.T) {
	for _, text := range []string{"", "-1", "x", "NaN", "Inf", "x%"} {
		if new(Ceiling).Set(text) == nil || new(Bound).Set(text) == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

// verify checks a file of the released ones, whose trace a function may change first.
func verify(t *testing.T, name, limits string, change func(trace string) string) *Result {
	t.Helper()
	data, err := os.ReadFile("../../e2e/testdata/released/" + name)
	check(t, err)
	r, err := record.NewReader(strings.NewReader(string(data)), name)
	check(t, err)
	if change != nil {
		trace := append(record.AppendJSON(nil, r.Session()), '\n')
		for e := range r.Events() {
			trace = append(record.AppendJSON(trace, e), '\n')
		}
		r, err = record.NewReader(strings.NewReader(change(string(trace))), name)
		check(t, err)
	}
	result, err := limitsOf(t, limits).Verify(r)
	check(t, err)
	return result
}

func TestVerifyReadsARecording(t *testing.T) {
	if got := verify(t, "arena.hsr", "", nil); !got.OK || got.Events != 1276 || got.Gaps != 0 || got.Resimulation.Frames == 0 {
		t.Errorf("got %+v", got)
	}
	if got := verify(t, "pulled.hsr", "corrections=1000 correction=1000 forbid=controls", nil); !got.OK || got.Corrections == 0 {
		t.Errorf("got %+v", got)
	}
	for _, c := range []struct {
		file, limits string
		change       func(string) string
		want         string
	}{
		{"cut.hsr", "", nil, ""},
		{"history.hsr", "no-findings", nil, "client "},
		{"arena.hsr", "", func(trace string) string { return strings.Replace(trace, `"radius":`, `"radius":1`, 1) }, "re-simulation diverges"},
	} {
		got := verify(t, c.file, c.limits, c.change)
		if got.OK || !strings.HasPrefix(cmp.Or(got.Failures...), c.want) {
			t.Errorf("%s: got %+v", c.file, got)
		}
	}
}
