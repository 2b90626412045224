package check

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// numbers looks for positions and ticks that nothing can be measured from: NaN, infinite, or so large that a step is lost
// in rounding. The other checks pass over such values, so without this one a recording that is full of them would pass.
type numbers struct {
	largestTick float64
	fields      []*numberField // in the order of their first event
	corrections int
}

// numberField is one field of one type of event.
type numberField struct {
	fieldName
	isTick  bool
	bad     share
	example float64 // the first bad value
}

type fieldName struct {
	events string // such as "frames"
	key    string
}

const (
	// largestNumber is about where a float64 can no longer tell a quarter from nothing.
	largestNumber = 1e15
	// maxCorrections is how many are read, as parsing them all would slow every command.
	maxCorrections = 64
)

func newNumbers(s record.Session) *numbers {
	return &numbers{largestTick: largestNumber * truth.UsualTick(s.TickRate)}
}

func (n *numbers) add(e *event) {
	switch v := e.Event.(type) {
	case record.Tick:
		n.addTick(fieldName{"ticks", "tick"}, float64(v.Tick), e.at)
		n.addRows(fieldName{"ticks", "pos"}, v.Entities, e.at)
	case record.Snapshot:
		n.addTick(fieldName{"snapshots", "tick"}, float64(v.Tick), e.at)
		n.addRows(fieldName{"snapshots", "pos"}, v.Entities, e.at)
	case record.Frame:
		n.addTick(fieldName{"frames", "render_tick"}, v.RenderTick, e.at)
		n.addRows(fieldName{"frames", "pos"}, v.Entities, e.at)
	case record.Shot:
		n.addTick(fieldName{"shots", "render_tick"}, v.RenderTick, e.at)
		n.addPosition(fieldName{"shots", "origin"}, v.Origin, e.at)
		n.addAim(fieldName{"shots", "aim"}, v.Aim, e.at)
	case record.Verdict:
		n.addVerdict(&v, e)
	case record.Custom:
		n.addCustom(v, e)
	}
}

func (n *numbers) addVerdict(v *record.Verdict, e *event) {
	n.addTick(fieldName{"verdicts", "tick"}, float64(v.Tick), e.at)
	n.addRows(fieldName{"verdicts", "rewound"}, v.Rewound, e.at)
	if v.RewindTick.Set {
		n.addTick(fieldName{"verdicts", "rewind_tick"}, v.RewindTick.Value, e.at)
	}
	if v.RenderTick.Set {
		n.addTick(fieldName{"verdicts", "render_tick"}, v.RenderTick.Value, e.at)
	}
	if v.Origin.Set {
		n.addPosition(fieldName{"verdicts", "origin"}, v.Origin.Value, e.at)
	}
	if v.Aim.Set {
		n.addAim(fieldName{"verdicts", "aim"}, v.Aim.Value, e.at)
	}
	if path := e.verdict.Path; len(path) > 0 {
		n.addPosition(fieldName{"verdicts", "path"}, path[len(path)-1].Pos, e.at)
	}
}

func (n *numbers) addCustom(v record.Custom, e *event) {
	switch {
	case e.move != nil && e.move.Side == "server":
		n.addPosition(fieldName{"moves of the server", "pos"}, e.move.Pos, e.at)
	case e.move != nil:
		n.addPosition(fieldName{"moves of a client", "pos"}, e.move.Pos, e.at)
	case n.corrections < maxCorrections && v.Known() == "correction":
		n.corrections++
		if c, ok := v.Correction(); ok {
			n.addPosition(fieldName{"corrections", "from"}, c.From, e.at)
			n.addPosition(fieldName{"corrections", "to"}, c.To, e.at)
		}
	}
}

// addRows goes by the first entity that has a sound position, if any has, since a game may park unused ones at infinity.
func (n *numbers) addRows(name fieldName, rows []record.Entity, at Place) {
	for i := range rows {
		if magnitude(rows[i].Pos) <= largestNumber {
			n.addPosition(name, rows[i].Pos, at)
			return
		}
	}
	if len(rows) > 0 {
		n.addPosition(name, rows[0].Pos, at.of(rows[0].ID))
	}
}

func (n *numbers) addPosition(name fieldName, pos geom.Vec, at Place) {
	n.field(name).count(magnitude(pos), largestNumber, at)
}

// addAim allows any finite number, since an aim may be the end of a ray that has no limit.
func (n *numbers) addAim(name fieldName, aim geom.Vec, at Place) {
	n.field(name).count(magnitude(aim), math.MaxFloat64, at)
}

func (n *numbers) addTick(name fieldName, tick float64, at Place) {
	f := n.field(name)
	f.isTick = true
	f.count(math.Abs(tick), n.largestTick, at)
}

// magnitude returns the size of the largest coordinate, or NaN if one is.
func magnitude(v geom.Vec) float64 { return max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) }

func (n *numbers) field(name fieldName) *numberField {
	for _, f := range n.fields {
		if f.fieldName == name {
			return f
		}
	}
	f := &numberField{fieldName: name}
	n.fields = append(n.fields, f)
	return f
}

func (f *numberField) count(size, largest float64, at Place) {
	isBad := math.IsNaN(size) || size > largest
	if isBad && f.bad.n == 0 {
		f.example = size
	}
	f.bad.count(isBad, at)
}

func (n *numbers) problems(*contents) (all []Problem) {
	for _, f := range n.fields {
		if f.bad.atLeast(3, 25) {
			all = append(all, f.problem())
		}
	}
	return all
}

func (f *numberField) problem() Problem {
	what := "is not finite"
	if geom.Finite(f.example) {
		what = fmt.Sprintf("is as large as %.3g, where a step is lost in rounding", f.example)
	}
	p := Problem{
		Kind: BadNumbers, Title: fmt.Sprintf("%s have no usable %q", f.events, f.key), Place: f.bad.first,
		Text: fmt.Sprintf("In %v %s, nothing can be measured from it. The first has a number that %s.", f.bad, f.events, what),
		Fix:  "Write the position in world space. Look for a variable that is never set, or a format that does not fit its type.",
	}
	if f.isTick {
		p.Fix = `Write the number of the server's step. If the ticks are a clock, give its units in a second as "tick_rate".`
	}
	if !f.bad.atLeast(3, 90) {
		p.Or = "The game's own numbers may really go wrong at times, as after a division by zero."
	}
	return p
}
