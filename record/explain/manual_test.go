package explain_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/manual"
)

func TestTheManualHasEveryCause(t *testing.T) {
	for _, kind := range explain.Kinds() {
		var causes, details string
		for _, e := range kind.Causes {
			fault := "no"
			if e.Fault {
				fault = "yes"
			}
			causes += fmt.Sprintf("| `%s` | %s | %s |\n", e.Cause, fault, e.Meaning)
			for _, d := range e.Details {
				details += fmt.Sprintf("| `%s/%s` | %s |\n", e.Cause, d.Detail, d.Meaning)
			}
		}
		text := "| Cause | Fault | Meaning |\n|---|---|---|\n" + causes
		if details != "" {
			text += "\n| Cause and detail | Meaning |\n|---|---|\n" + details
		}
		manual.Block(t, "../../docs/reference/causes.md", "causes of "+kind.Names(), text)
	}
}

func TestEveryCauseHasAMeaningAndAdvice(t *testing.T) {
	for _, kind := range explain.Kinds() {
		listed := map[explain.Cause]bool{}
		for _, e := range kind.Causes {
			cause := explain.Cause(e.Cause)
			if listed[cause] {
				t.Errorf("%s: %s is listed twice", kind.Name, cause)
			}
			listed[cause] = true
			if e.Meaning == "" {
				t.Errorf("%s: %s has no meaning", kind.Name, cause)
			}
			if needsNone := cause == explain.Agreed || cause == explain.Bot; needsNone != (e.Advice == "") {
				t.Errorf("%s: %s has the advice %q", kind.Name, cause, e.Advice)
			}
			for _, d := range e.Details {
				if d.Meaning == "" {
					t.Errorf("%s: %s/%s has no meaning", kind.Name, cause, d.Detail)
				}
			}
		}
	}
}

func TestTheReleasedConstantsAreInTheTables(t *testing.T) {
	listed := map[string]bool{} // as in the source, such as `Cause "agreed"`
	for _, kind := range explain.Kinds() {
		for _, e := range kind.Causes {
			listed[fmt.Sprintf("Cause %q", e.Cause)] = true
			for _, d := range e.Details {
				listed[fmt.Sprintf("Detail %q", d.Detail)] = true
			}
		}
	}
	file, err := parser.ParseFile(token.NewFileSet(), "cause.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	constants := 0
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || len(spec.Values) != 1 {
			continue
		}
		if value, ok := spec.Values[0].(*ast.BasicLit); ok && strings.HasPrefix(value.Value, `"`) {
			constants++
			if !listed[fmt.Sprint(spec.Type, " ", value.Value)] {
				t.Errorf("no table has the %s %s", spec.Type, value.Value)
			}
		}
	}
	if constants == 0 {
		t.Error("cause.go has no constants that this test can read")
	}
}
