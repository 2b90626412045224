package record

import (
	"go/ast"
	goparser "go/parser"
	"go/token"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestEveryEventTypeIsListed(t *testing.T) {
	file, err := goparser.ParseFile(token.NewFileSet(), "types.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var declared, listed []string
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name == "describe" {
			declared = append(declared, f.Recv.List[0].Type.(*ast.Ident).Name)
		}
	}
	for _, e := range eventTypes {
		listed = append(listed, reflect.TypeOf(e.zero).Name())
	}
	slices.Sort(declared)
	slices.Sort(listed)
	if !slices.Equal(declared, slices.Compact(listed)) {
		t.Errorf("the events are %v, but eventTypes lists %v", declared, listed)
	}
}

// fill gives every field a value that is not zero: the same to each of a sort.
func fill(v reflect.Value, moment time.Duration, text string) {
	switch p := v.Addr().Interface().(type) {
	case *ID:
		*p = Text(text)
	case *time.Duration:
		*p = moment
	case *Outcome:
		*p = Hit
	case *Extra:
		*p = Extra(`{"own":"` + text + `"}`)
	case *Zeros:
	case *string:
		*p = text
	case *bool:
		*p = true
	case *float64:
		*p = 1.5
	case *int64:
		*p = 7
	case *[]byte:
		*p = []byte{1}
	case *Entity:
		fillParts(v, moment, text)
		p.Angle = 0 // a trace has room for one rotation
	case *Custom:
		fillParts(v, moment, text)
		p.Name, p.Untimed = "own", false
	case *Packet:
		fillParts(v, moment, text)
		p.Delay = time.Millisecond
	default:
		fillParts(v, moment, text)
	}
}

func fillParts(v reflect.Value, moment time.Duration, text string) {
	if v.Kind() == reflect.Struct {
		for _, field := range v.Fields() {
			fill(field, moment, text)
		}
		return
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	}
	for i := range v.Len() {
		fill(v.Index(i), moment, text)
	}
}

func filled(zero Event, moment time.Duration, text string) Event {
	v := reflect.New(reflect.TypeOf(zero)).Elem()
	fill(v, moment, text)
	return v.Interface().(Event)
}

func TestEveryFieldOfEveryTypeIsCarried(t *testing.T) {
	mapping := Mapping{
		Time:  func(t time.Duration) time.Duration { return t + time.Second },
		ID:    func(string, ID) ID { return Text("b") },
		Text:  func(string, string) string { return "b" },
		Extra: func(string, Extra) Extra { return `{"own":"b"}` },
	}
	for _, builtIn := range eventTypes {
		if builtIn.role.IsCustom() {
			continue
		}
		event := filled(builtIn.zero, time.Second, "a")
		same := func(through string, got, want Event) {
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("a %T through %s:\n%s", event, through, diff)
			}
		}
		parsed, err := ParseJSON(AppendJSON(nil, event))
		if err != nil {
			t.Fatal(err)
		}
		same("a trace", parsed, event)
		same("Clone", Clone(event), event)
		same("a mapping", mapping.Apply(event), filled(builtIn.zero, 2*time.Second, "b"))
		same("a mapping, which must leave it alone", event, filled(builtIn.zero, time.Second, "a"))
		if builtIn.kinds != nil {
			same("a recording", readAll(t, open(t, encode(t, []Event{event})))[0], event)
		}
	}
}
