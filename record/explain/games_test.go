package explain_test

import (
	"encoding/json"
	"errors"
	"fmt"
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

func checkRows[T any](t *testing.T, all []T, expected any, keys ...string) {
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
	listed, _ := expected.([]any)
	for _, item := range listed {
		if want := item.(object); !fits(rows[name(want)], want) {
			t.Errorf("got %v\nwant %v", rows[name(want)], want)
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
			checkRows(t, a.Shots(), want["shots"], "client", "shot", "pellet")
			checkRows(t, a.Corrections(), want["corrections"], "client", "input")

			found := a.Stats().Findings
			switch lead, given := want["lead"]; {
			case given && lead == nil && len(found) > 0:
				t.Errorf("a healthy game is blamed: %s", found[0].Text)
			case lead != nil && (len(found) == 0 || !fits(asObject(found[0]), lead.(object))):
				t.Errorf("the findings are %+v, want %v first", found, lead)
			}
		})
	}
}
