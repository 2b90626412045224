package explain_test

import (
	"bytes"
	"os"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func analyze(s record.Session, events []record.Event) *explain.Analyzer {
	a := explain.NewAnalyzer(s, func(explain.FrameStats) {})
	for _, e := range events {
		a.Add(e)
	}
	return a
}

func openTrace(name string) *record.Reader {
	return must(record.NewReader(bytes.NewReader(must(os.ReadFile("testdata/"+name+".jsonl.gz"))), name))
}
