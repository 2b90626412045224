package edit

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/pairing"
	"github.com/hindsight/hindsight/record/internal/steps"
	"github.com/hindsight/hindsight/record/internal/tickline"
)

// Difference is the first place at which two runs, A and B, differ.
type Difference struct {
	T     float64 `json:"t"`     // in seconds
	Tick  int64   `json:"tick"`  // the latest at that point
	Event string  `json:"event"` // its type
	// Path names the first field that differs as a trace does, such as "entities.1.pos.0". Field is its name in Go.
	Path  string `json:"path,omitempty"`
	Field string `json:"field,omitempty"`
	Diff  string `json:"diff"` // lines that start with - for A, and with + for B
}

func (d *Difference) String() string {
	where := d.Event
	if d.Path != "" {
		where += ", field " + d.Path
	} else if d.Field != "" && d.Event == "checkpoint" { // a trace has no names for what is in one
		where += ", field " + d.Field
	}
	return fmt.Sprintf("at %.3f s, tick %d, in the %s:\n%s", d.T, d.Tick, where, strings.TrimRight(d.Diff, "\n"))
}

// Compare describes how two events differ. Either may be nil, for a run that has no more.
func Compare(a, b record.Event) *Difference {
	first := a
	if a == nil {
		first = b
	}
	d := &Difference{T: first.Time().Seconds(), Event: first.Type()}
	if a != nil && b != nil && a.Type() == b.Type() {
		d.Explain(a, b)
		if d.listFields(a, b) {
			return d
		}
	}
	line := func(e record.Event) string {
		if e == nil {
			return "nothing more"
		}
		return fmt.Sprintf("%.200s", record.AppendJSON(nil, e))
	}
	d.Diff = "- " + line(a) + "\n+ " + line(b)
	return d
}

// mostFields is how many a Diff lists.
const mostFields = 20

// listFields sets Path and Diff. It reports false if no value differs, as when only the order of the fields does.
func (d *Difference) listFields(a, b record.Event) bool {
	var lines []string
	count := 0
	for field := range steps.Differences(record.Extra(record.AppendJSON(nil, a)), record.Extra(record.AppendJSON(nil, b))) {
		if count++; count == 1 {
			d.Path = field.Path.String()
		}
		if count <= mostFields && field.A != "" {
			lines = append(lines, fmt.Sprintf("- %s: %.200s", field.Path, field.A))
		}
		if count <= mostFields && field.B != "" {
			lines = append(lines, fmt.Sprintf("+ %s: %.200s", field.Path, field.B))
		}
	}
	if count > mostFields {
		lines = append(lines, fmt.Sprintf("and %d more", count-mostFields))
	}
	d.Diff = strings.Join(lines, "\n")
	return count > 0
}

// Explain sets Field and Diff from two values of one type, compared to the bit.
// Unexported fields are left out.
func (d *Difference) Explain(a, b any) {
	var first firstPath
	options := cmp.Options{
		cmp.Comparer(func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }),
		cmp.FilterPath(func(p cmp.Path) bool {
			field, ok := p.Last().(cmp.StructField)
			return ok && strings.ToUpper(field.Name()[:1]) != field.Name()[:1]
		}, cmp.Ignore()),
	}
	if _, isVerdict := a.(record.Verdict); !isVerdict { // only there do nil and empty differ
		options = append(options, cmpopts.EquateEmpty())
	}
	cmp.Equal(a, b, options, cmp.Reporter(&first))
	// go-cmp varies its spaces on purpose, to keep programs from parsing them.
	d.Path, d.Field, d.Diff = "", first.found, strings.ReplaceAll(cmp.Diff(a, b, options), "\u00a0", " ")
}

// firstPath is a cmp.Reporter that keeps the path of the first difference.
type firstPath struct {
	path  cmp.Path
	found string
}

func (f *firstPath) PushStep(step cmp.PathStep) { f.path = append(f.path, step) }
func (f *firstPath) PopStep()                   { f.path = f.path[:len(f.path)-1] }

func (f *firstPath) Report(r cmp.Result) {
	if r.Equal() || f.found != "" {
		return
	}
	for _, step := range f.path {
		switch step := step.(type) {
		case cmp.StructField:
			f.found += step.String()
		case cmp.SliceIndex:
			f.found += fmt.Sprintf("[%d]", max(step.SplitKeys()))
		}
	}
	f.found = strings.TrimPrefix(f.found, ".")
}

// Comparison is how two recordings differ.
type Comparison struct {
	// Session is how the sessions differ, the build aside, and First the first event that does.
	Session  *Difference     `json:"session,omitempty"`
	First    *Difference     `json:"first,omitempty"`
	Verdicts []VerdictChange `json:"verdicts"`
}

// VerdictChange is a shot that two recordings judge differently.
type VerdictChange struct {
	Client record.ID `json:"client"`
	Shot   record.ID `json:"shot"`
	A      string    `json:"a"` // such as "hit 3", "refused too_old" or "none"
	B      string    `json:"b"`
	Pellet *int64    `json:"pellet,omitempty"`
	Leg    *int64    `json:"leg,omitempty"` // of a beam, if its verdict names one
}

// Diff reads two recordings to their ends and compares them.
func Diff(a, b *record.Reader) (*Comparison, error) {
	c := &Comparison{Verdicts: []VerdictChange{}}
	sessionA, sessionB := a.Session(), b.Session()
	if sessionB.Build = sessionA.Build; !record.Equal(sessionA, sessionB) {
		c.Session = Compare(sessionA, sessionB)
	}

	table := verdictTable{rows: map[pairing.Key][]*VerdictChange{}}
	nextA := table.follow(a, func(row *VerdictChange, verdict string) { row.A = verdict })
	nextB := table.follow(b, func(row *VerdictChange, verdict string) { row.B = verdict })
	for {
		eventB, errB := nextB()
		eventA, errA := nextA()
		if errA != nil || errB != nil {
			return nil, errors.Join(errA, errB)
		}
		if eventA == nil && eventB == nil {
			break
		}
		if c.First == nil && (eventA == nil || eventB == nil || !record.Equal(eventA, eventB)) {
			c.First = Compare(eventA, eventB)
			c.First.Tick = table.tick
		}
	}
	for _, v := range table.all {
		if v.A != v.B {
			c.Verdicts = append(c.Verdicts, *v)
		}
	}
	return c, nil
}

// verdictTable lays the verdicts of two recordings side by side.
// Where a number is used again, the nth judged shot with it in one goes with the nth in the other.
type verdictTable struct {
	all  []*VerdictChange
	rows map[pairing.Key][]*VerdictChange
	tick int64 // the last that was read, of either recording
}

// follow returns a function that reads a recording's next event, or nil at its end.
// Along the way it calls enter with the first verdict of each shot, and that shot's row.
func (t *verdictTable) follow(r *record.Reader, enter func(row *VerdictChange, verdict string)) func() (record.Event, error) {
	line := tickline.New(r.Session())
	ledger := pairing.New[struct{}](r.Session(), line)
	judged := map[pairing.Key]int{} // how many shots with each key have had a verdict
	return func() (record.Event, error) {
		event, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		line.Add(event)
		switch e := event.(type) {
		case record.Tick:
			t.tick = e.Tick
		case record.Custom:
			if step, ok := steps.Read(e); ok {
				t.tick = step.Tick
			}
		case record.Shot:
			ledger.Fire(&e, new(e.Details()))
		case record.Verdict:
			details := e.Details()
			if shot := ledger.Judge(&e, &details); shot.Verdicts == 1 {
				row := t.row(shot.Key, judged[shot.Key])
				if details.Leg.Set {
					row.Leg = new(details.Leg.Value)
				}
				enter(row, verdictText(e, details))
				judged[shot.Key]++
			}
		}
		ledger.Expire(event.Time(), nil)
		return event, nil
	}
}

// row returns that of the nth shot with a key, counted from 0. It adds the row if the other recording has not.
func (t *verdictTable) row(key pairing.Key, nth int) *VerdictChange {
	if nth == len(t.rows[key]) {
		row := &VerdictChange{Client: key.Client, Shot: key.Shot, A: "none", B: "none"}
		if key.Pellet.Set {
			row.Pellet = new(key.Pellet.Value)
		}
		t.rows[key] = append(t.rows[key], row)
		t.all = append(t.all, row)
	}
	return t.rows[key][nth]
}

func verdictText(v record.Verdict, details record.VerdictDetails) string {
	hits := details.Hits
	if len(hits) == 0 {
		hits = []record.Struck{{Target: v.Target, Part: details.Part}}
	}
	var names []string
	for _, struck := range hits {
		names = append(names, strings.TrimSpace(struck.Target.String()+" "+struck.Part))
	}
	return strings.Join(strings.Fields(fmt.Sprint(v.Outcome, " ", strings.Join(names, ", "), " ", v.Reason)), " ")
}
