package explain_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

type object = map[string]any

func asObject(v any) (o object) {
	if err := json.Unmarshal(must(json.Marshal(v)), &o); err != nil {
		panic(err)
	}
	return o
}

// fits reports whether got has every field of want. A list there stands for any one of its values.
func fits(got, want object) bool {
	for key, value := range want {
		choices, several := value.([]any)
		if !several {
			choices = []any{value}
		}
		if !slices.Contains(choices, got[key]) {
			return false
		}
	}
	return true
}

// checkRows wants every listed row right. Where a share of them must be shown, it lets one in ten be wrong, unless that claims to be shown.
func checkRows[T any](t *testing.T, all []T, expected, share any, keys ...string) {
	t.Helper()
	name := func(row object) (text string) {
		for _, key := range keys {
			text += fmt.Sprint(row[key], " ")
		}
		return text
	}
	rows := map[string]object{}
	for _, item := range all {
		row := asObject(item)
		rows[name(row)] = row
	}
	var telling, shown, wrong float64
	for _, want := range objects(expected) {
		got := rows[name(want)]
		isRight := fits(got, want)
		if !isRight && (share == nil || got["proof"] == "shown") {
			t.Errorf("got %v\nwant %v", got, want)
		}
		if !isRight {
			wrong++
		}
		if want["cause"] != "agreed" {
			telling++
			if isRight && got["proof"] == "shown" {
				shown++
			}
		}
	}
	if least, given := share.(float64); given && (wrong > max(1, telling/10) || shown < math.Floor(least*telling)) {
		t.Errorf("of %v rows, %v are wrong and %v are shown", telling, wrong, shown)
	}
}

func objects(list any) (all []object) {
	items, _ := list.([]any)
	for _, item := range items {
		all = append(all, item.(object))
	}
	return all
}

func checkFindings(t *testing.T, found []explain.Finding, want object) {
	t.Helper()
	for _, required := range objects(want["must"]) {
		if !slices.ContainsFunc(found, func(f explain.Finding) bool { return fits(asObject(f), required) }) {
			t.Errorf("no finding is %v", required)
		}
	}
	allowed := slices.Concat(objects(want["must"]), objects(want["may"]))
	for _, f := range found {
		if want["may"] != nil && !slices.ContainsFunc(allowed, func(o object) bool { return fits(asObject(f), o) }) {
			t.Errorf("a false finding: %s", f.Text)
		}
	}
}

func TestOtherPeoplesGamesGiveTheirKnownRows(t *testing.T) {
	files := must(filepath.Glob("../testdata/games/*.expected.json"))
	if len(files) < 10 {
		t.Fatalf("found only %d games", len(files))
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var want object
			if err := json.Unmarshal(must(os.ReadFile(file)), &want); err != nil {
				t.Fatal(err)
			}
			r := must(record.Open(strings.Replace(file, ".expected.json", ".jsonl.gz", 1)))
			a := explain.NewAnalyzer(r.Session(), func(explain.FrameStats) {})
			for e := range r.Events() {
				a.Add(e)
			}
			if err := errors.Join(r.Err(), r.Close()); err != nil || len(r.Warnings()) > 0 {
				t.Fatal(err, r.Warnings())
			}
			checkRows(t, a.Shots(), want["shots"], want["shown"], "client", "shot", "pellet")
			checkRows(t, a.Corrections(), want["corrections"], want["shown"], "client", "input")

			found := a.Stats().Findings
			checkFindings(t, found, want)
			switch lead, given := want["lead"]; {
			case given && lead == nil && len(found) > 0:
				t.Errorf("a healthy game is blamed: %s", found[0].Text)
			case lead != nil && (len(found) == 0 || !fits(asObject(found[0]), lead.(object))):
				t.Errorf("the findings are %+v, want %v first", found, lead)
			}
		})
	}
}
