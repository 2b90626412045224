// Package recordtest turns recordings of any Go game into tests. It imports no
// simulation and no GUI.
//
// A recording can test two different things. [Recording.Rejudged] with
// [Recording.SameVerdicts] says "the code still does what was recorded".
// Rejudged with [Recording.Verdict] says "this shot must now be a hit", so that
// the recording of a bug tests its fix.
package recordtest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/pairing"
)

// Recording is a recording, a trace or a report zip under test. Its assertions
// report to the test that opened it, and return it so that they can be chained.
type Recording struct {
	t           testing.TB
	path        string
	shots       []*explain.Shot
	recorded    []*explain.Shot // before any change
	coverage    explain.Coverage
	incidents   map[*incident.Kind][]*incident.Incident
	corrections []*explain.Correction
	design      explain.Design
	flightsKept bool // the verdicts of projectiles were not judged again, so they prove nothing

	minChecked       float64
	recordedCoverage explain.Coverage // before any change
	desyncScope      record.Opt[incident.Scope]
}

// Open diagnoses a file's shots. A file that is unreadable or damaged ends the test.
func Open(t testing.TB, path string) *Recording {
	t.Helper()
	r := &Recording{t: t, path: path, minChecked: explain.MinChecked}
	r = r.Through(func(_ record.Session, emit func(record.Event)) func(record.Event) { return emit })
	r.recorded = r.shots
	r.recordedCoverage = r.coverage
	return r
}

// Each runs test as a subtest on every recording, report and trace that [record.FilesIn] finds in a folder. Finding none is a failure.
func Each(t *testing.T, dir string, test func(*testing.T, *Recording)) {
	t.Helper()
	paths, _, err := record.FilesIn(dir)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no recordings in %s: %v", dir, err)
	}
	for _, path := range paths {
		name, _ := filepath.Rel(dir, path) // it is under dir
		t.Run(filepath.ToSlash(name), func(t *testing.T) { test(t, Open(t, path)) })
	}
}

// Through returns the recording as a filter changes it. start is called once,
// and the function that it returns gets each event and emits any others.
func (r *Recording) Through(start func(s record.Session, emit func(record.Event)) func(record.Event)) *Recording {
	r.t.Helper()
	file, err := record.Open(r.path)
	if err != nil {
		r.t.Fatal(err)
	}
	analyzer := explain.NewAnalyzer(file.Session(), nil)
	filter := start(file.Session(), analyzer.Add)
	for e := range file.Events() {
		filter(e)
	}
	if err := errors.Join(file.Err(), file.Close()); err != nil {
		r.t.Fatal(err)
	}
	for _, w := range file.Warnings() {
		if w.Damage {
			r.t.Fatalf("%s: %s (replay recover makes a clean copy)", r.path, w.Text)
		}
	}
	incidents := map[*incident.Kind][]*incident.Incident{}
	for _, kind := range explain.Kinds() {
		incidents[kind] = analyzer.Incidents(kind)
	}
	return &Recording{
		t: r.t, path: r.path, shots: analyzer.Shots(), recorded: r.recorded, coverage: analyzer.Coverage(), incidents: incidents,
		corrections: analyzer.Corrections(), design: explain.DesignOf(file.Session()), minChecked: r.minChecked,
		recordedCoverage: r.recordedCoverage, desyncScope: analyzer.Scope(explain.DesyncKind),
	}
}

// Incidents returns the diagnosed incidents of one kind, for assertions of your own.
func (r *Recording) Incidents(kind *incident.Kind) []*incident.Incident { return r.incidents[kind] }

// Shots returns the diagnosed shots, for assertions of your own.
func (r *Recording) Shots() []*explain.Shot { return r.shots }

// Shot returns one shot, or ends the test. The IDs are given as they print: 1, or "alice".
// Of a shot with pellets it returns the first that is disputed, or else the first that hit.
func (r *Recording) Shot(client, shot any) *explain.Shot {
	r.t.Helper()
	return r.Pellets(client, shot).Telling()
}

// Pellets returns every pellet of a shot, or ends the test.
func (r *Recording) Pellets(client, shot any) explain.Pull {
	r.t.Helper()
	for _, s := range r.shots {
		if s.Client.String() == fmt.Sprint(client) && s.ID.String() == fmt.Sprint(shot) {
			return explain.PullOf(r.shots, s)
		}
	}
	r.t.Fatalf("%s: client %v has no shot %v", r.path, client, shot)
	return nil
}

// blame fails the test on account of an incident, and quotes its evidence.
func (r *Recording) blame(what interface{ Incident() *incident.Incident }, format string, args ...any) {
	r.t.Helper()
	in := what.Incident()
	problem := fmt.Sprintf("client %v, %s %s: ", in.Client, in.Kind.Name, in.Number) + fmt.Sprintf(format, args...)
	r.t.Errorf("%s: %s\n\t%s", r.path, explain.Printable(problem), in.Evidence())
}

// Verdict asserts a shot's verdict. A shot with pellets is a hit if any of them is.
func (r *Recording) Verdict(client, shot any, want record.Outcome) *Recording {
	r.t.Helper()
	pellets := r.Pellets(client, shot)
	s := pellets[max(0, slices.IndexFunc(pellets, func(s *explain.Shot) bool { return s.Verdict == record.Hit }))]
	if s.Verdict != want {
		r.blame(s, "the verdict is %s, want %s", s.Verdict, want)
	}
	return r
}

// Part asserts that the verdict of a shot, or of one of its pellets, names a part.
func (r *Recording) Part(client, shot any, want string) *Recording {
	r.t.Helper()
	pellets := r.Pellets(client, shot)
	if !slices.ContainsFunc(pellets, func(s *explain.Shot) bool { return s.Part() == want }) {
		r.blame(pellets.Telling(), "the verdict is %v, want a hit in the %s", pellets.Telling().Ruling(), want)
	}
	return r
}

// Cause asserts a shot's cause.
func (r *Recording) Cause(client, shot any, want explain.Cause) *Recording {
	r.t.Helper()
	if s := r.Shot(client, shot); s.Cause != want {
		r.blame(s, "the cause is %s, want %s", s.Cause, want)
	}
	return r
}

// NoDisputes asserts that screen and server agree on every shot, but for causes that the session's "by_design" names.
// It fails if no shot could be compared, if one side's recording lacks shots that the other has, or on too small a part of the match.
func (r *Recording) NoDisputes() *Recording {
	r.t.Helper()
	for _, s := range r.shots {
		if s.Disputed.Value && !r.design.Covers(s.Incident()) {
			r.blame(s, "disputed, by %s", s.Cause)
		}
	}
	if c := r.coverage; c.Compared == 0 {
		r.t.Errorf("%s: no shot has both a frame and a verdict, so none could be disputed: %s", r.path, c.Missing)
	} else if c.Unjudged+c.Unseen > 0 {
		r.t.Errorf("%s: not every shot could be compared: %s", r.path, c.Missing)
	}
	r.checked("NoDisputes", r.coverage.OfDisputes())
	return r
}

// SameVerdicts asserts that every recorded verdict, of which there is at least one, still stands.
func (r *Recording) SameVerdicts() *Recording {
	r.t.Helper()
	now := map[pairing.Key][]*explain.Shot{} // a number may come round again
	for _, s := range r.shots {
		key := pairing.Key{Client: s.Client, Shot: s.ID, Pellet: s.Pellet}
		now[key] = append(now[key], s)
	}
	judged := false
	for _, was := range r.recorded {
		judged = judged || was.Verdict != explain.None && was.Cause != explain.Bot && (was.Flights == nil || !r.flightsKept)
		key := pairing.Key{Client: was.Client, Shot: was.ID, Pellet: was.Pellet}
		if len(now[key]) == 0 {
			r.blame(was, "was %v, and was not judged again", was.Ruling())
			continue
		}
		if s := now[key][0]; !s.Ruling().Same(was.Ruling()) {
			r.blame(s, "was %v, and is now %v", was.Ruling(), s.Ruling())
		}
		now[key] = now[key][1:]
	}
	if !judged {
		r.t.Errorf("%s: there is no verdict to compare (those of bots, and of projectiles after Rejudged, do not count)", r.path)
	}
	r.checked("SameVerdicts", r.recordedCoverage.OfVerdicts())
	return r
}

// Golden asserts that the shots' explanations are those in the file PATH.golden.
// go test -update writes that file.
func (r *Recording) Golden() *Recording {
	r.t.Helper()
	var got strings.Builder
	for _, s := range r.shots {
		got.WriteString(explain.Printable(fmt.Sprintf("client %v shot %v: %s, %s. %s", s.Client, s.Number(), s.Verdict, s.Cause, s.Explanation)) + "\n")
	}
	if len(r.shots) == 0 {
		r.t.Errorf("%s: there are no shots to compare with the golden file", r.path)
		return r
	}
	r.checked("Golden", r.coverage.OfVerdicts())
	if Updating() {
		if err := os.WriteFile(r.path+".golden", []byte(got.String()), 0o666); err != nil {
			r.t.Fatal(err)
		}
	}
	want, err := os.ReadFile(r.path + ".golden")
	if err != nil {
		r.t.Fatalf("%v (go test -update writes it)", err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got.String()); diff != "" {
		r.t.Errorf("%s: the explanations have changed (-golden +now; go test -update accepts them):\n%s", r.path, diff)
	}
	return r
}
