package fleet

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// variant is a trace made from one of record's test games.
type variant struct {
	game    string
	session string // more fields for it
	keep    func(record.Event) bool
}

const (
	faulty  = "hitscan-one-attack-not-rewound"
	healthy = "hitscan-one-attack-not-rewound-fixed"
	pulled  = "prediction-ramp"
)

func onServer(e record.Event) bool { return e.Type() == "tick" || e.Type() == "verdict" }
func onClient(e record.Event) bool { return !onServer(e) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (v variant) write(t *testing.T) string {
	r, err := record.Open("../../../record/testdata/games/" + v.game + ".jsonl.gz")
	check(t, err)
	defer func() { check(t, r.Close()) }()
	s := r.Session()
	s.Match, s.Build = record.ID{}, ""
	text := record.AppendJSON(nil, s)
	if v.session != "" {
		text = append(text[:len(text)-1], ","+v.session+"}"...)
	}
	for e := range r.Events() {
		if v.keep == nil || v.keep(e) {
			text = record.AppendJSON(append(text, '\n'), e)
		}
	}
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	check(t, os.WriteFile(path, append(text, '\n'), 0o600))
	return path
}

type outcome struct {
	Totals
	groups   []*Group
	findings []*Finding
	held     int // the most batches that had files and were not closed
}

func take(t *testing.T, by []string, variants ...variant) (o outcome) {
	var paths []string
	for _, v := range variants {
		paths = append(paths, v.write(t))
	}
	check(t, CheckFields(by, paths))
	groups, ranking := NewGroups(by), NewRanking(by)
	c := NewCensus(paths, func(f *File) {
		groups.Add(f)
		ranking.Add(f)
	})
	for _, path := range paths {
		r, err := record.Open(path)
		check(t, err)
		rec, err := Read(r, false)
		check(t, err)
		check(t, r.Close())
		c.Add(path, rec)
	}
	o.held = len(c.batches)
	o.Totals, o.groups, o.findings = c.Close(), groups.All(), ranking.All()
	return o
}

func TestAMatchCountsOnceInEveryForm(t *testing.T) {
	for _, game := range []string{faulty, pulled} {
		for _, session := range []string{"", `"match":"m"`} {
			whole := variant{game, session, nil}
			want := take(t, []string{"cause"}, whole)
			got := take(t, []string{"cause"}, variant{game, session, onClient}, whole, variant{game, session, onServer}, whole)
			if got.Matches != 1 || got.Copies != 3 || got.Repeats != 3*want.Total.Shots || got.held != 0 || len(want.findings) == 0 {
				t.Errorf("%s %s: %+v", game, session, got)
			}
			if diff := cmp.Diff(want.groups, got.groups, cmp.AllowUnexported(Group{})); diff != "" {
				t.Errorf("%s %s: %s", game, session, diff)
			}
			if len(got.findings) != len(want.findings) || got.findings[0].Disputes != want.findings[0].Disputes {
				t.Errorf("%s %s: the findings are %+v", game, session, got.findings)
			}
		}
	}
}

func TestWhichFilesAreOneMatch(t *testing.T) {
	const id = `"match":"m"`
	early := func(e record.Event) bool { return e.Time().Seconds() < 2 }
	late := func(e record.Event) bool { return !early(e) }
	for _, c := range []struct {
		name  string
		files []variant
		want  int
	}{
		{"two sides", []variant{{faulty, id, onServer}, {faulty, id, onClient}}, 1},
		{"two halves", []variant{{faulty, id, early}, {faulty, id, late}}, 1},
		{"two runs with one ID", []variant{{faulty, id, nil}, {healthy, id, nil}}, 2},
		{"two runs with none", []variant{{faulty, "", nil}, {healthy, "", nil}}, 2},
		{"two runs with no shots", []variant{{"prediction-drifts", "", nil}, {"prediction-drifts-fixed", "", nil}}, 2},
		{"one script on two builds", []variant{{faulty, `"build":"a"`, nil}, {faulty, `"build":"b"`, nil}}, 2},
	} {
		if got := take(t, nil, c.files...).Matches; got != c.want {
			t.Errorf("%s: got %d", c.name, got)
		}
	}
}

func TestGroupsAddUpToTheTotal(t *testing.T) {
	files := []variant{{faulty, `"map":"dust","where":{"region":"eu"}`, nil}, {healthy, `"map":"port"`, nil}, {pulled, "", nil}}
	o := take(t, slices.Concat(OwnFields, []string{"map", "where.region"}), files...)
	shots, disputes := 0, map[explain.Cause]int{}
	for _, g := range o.groups {
		shots += g.Shots
		for cause, n := range g.Disputes {
			disputes[cause] += n
		}
	}
	if shots == 0 || shots != o.Total.Shots || !cmp.Equal(disputes, o.Total.Disputes) {
		t.Errorf("%d shots and %v, but the total is %+v", shots, disputes, o.Total)
	}

	o = take(t, []string{"map", "where.region"}, files...)
	var got []string
	for _, g := range o.groups {
		got = append(got, fmt.Sprint(g.Key, g.Disputed > 0, g.Corrections))
	}
	for _, f := range o.findings {
		got = append(got, fmt.Sprint(f.Kind, " in ", f.Groups[0].Key))
	}
	want := []string{"[dust eu] true map[]", "[port ] false map[]", "[ ] false map[movement:83]", "movement in [ ]", "rewind_time in [dust eu]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestValuesAreInTheOrderOfTheirNumbers(t *testing.T) {
	values := []string{"", "b", Band(new(300.0)), Band(new(99.9)), "a", Band(new(100.0)), "-1", Band(new(0.0))}
	slices.SortFunc(values, compareValues)
	if got := strings.Join(values, "|"); got != "-1|0-49 ms|50-99 ms|100-149 ms|300+ ms|a|b|" {
		t.Error(got)
	}
}

func TestFindingsRankByHarmWithDesignLast(t *testing.T) {
	r := NewRanking(nil)
	r.Add(&File{Match: 1, Recording: Recording{Stats: &explain.Stats{}}, Fresh: []explain.Finding{
		{Kind: "no_rewind", Harm: 90, Disputes: new(90), ByDesign: true},
		{Kind: "movement", Harm: 2, Disputes: new(200)},
		{Kind: "history", Harm: 20, Disputes: new(20)},
		{Kind: "ray", Harm: 3, Disputes: new(3), ByDesign: true},
		{Kind: "ray", Harm: 1, Disputes: new(1)}, // in a game that has not chosen it
	}})
	got := ""
	for _, f := range r.All() {
		got += f.Kind + " "
	}
	if want := "history ray movement no_rewind "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
