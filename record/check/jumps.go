package check

import (
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/world"
)

// jumps looks for respawns and teleports across which "life" stays the same.
// It follows the server's ticks or, in a file that has none, one client's snapshots.
type jumps struct {
	source         Place // the first event of the stream that is followed
	tick           int64
	walkers, spare []walker
	hasLife        bool // some entity has one
	lifeChanged    bool

	found    share // of the steps of all walkers
	longest  leap
	onCourse int // of those found
}

// walker is an entity on its way.
type walker struct {
	id    record.ID
	pos   geom.Vec
	life  record.Opt[int64]
	speed float64 // of its last step, in units a tick, or -1 if it has made none
	leap  *leap
	// stalled is for how many ticks it has stood still since that step, if that may yet be a wait for late inputs.
	stalled float64
}

// leap is a step that was long and sudden. It is a jump if the next one is short again.
type leap struct {
	by geom.Vec
	at Place
}

const (
	maxWalkers = 512
	// sudden is how many times longer a jump is than the steps before and after it.
	sudden = 6
	// maxSkip is the most ticks between two lists that are still compared.
	maxSkip = 6
	// maxStall is the most ticks that an entity may wait for late inputs. The step that ends the wait is spread over it.
	maxStall = 15
)

func (j *jumps) add(e *event) {
	switch v := e.Event.(type) {
	case record.Tick:
		j.addList(v.Tick, v.Entities, e.at)
	case record.Snapshot:
		if v.Dropped == "" {
			j.addList(v.Tick, v.Entities, e.at)
		}
	}
}

func (j *jumps) addList(tick int64, rows []record.Entity, at Place) {
	if j.source.Type == "" || j.source.Type != "tick" && at.Type == "tick" {
		*j = jumps{source: at}
	}
	// A game that changes "life" has the call, and then its other jumps are of its own making.
	if j.lifeChanged || at.Type != j.source.Type || at.Client != j.source.Client {
		return
	}
	ticks := tick - j.tick
	before := j.walkers
	if ticks < 1 || ticks > maxSkip {
		before = nil
	}
	j.tick = tick
	j.walkers, j.spare = j.spare[:0], j.walkers

	next := 0 // lists mostly keep their order
	for i := range rows {
		row := &rows[i]
		if i > 0 && rows[i-1].ID == row.ID || len(j.walkers) == maxWalkers {
			continue
		}
		j.hasLife = j.hasLife || row.Life.Set
		j.walkers = append(j.walkers, walker{id: row.ID, pos: row.Pos, life: row.Life, speed: -1})
		for range before {
			old := &before[next%len(before)]
			next++
			if old.id == row.ID {
				j.step(old, &j.walkers[len(j.walkers)-1], float64(ticks), rows[i:], at)
				break
			}
		}
	}
}

// step follows an entity from one list to the next, in which its rows are the first of rows.
func (j *jumps) step(from, to *walker, ticks float64, rows []record.Entity, at Place) {
	if from.life != to.life {
		j.lifeChanged = true
		return
	}
	distance := from.pos.Dist(to.pos)
	ticks += from.stalled
	if distance == 0 && from.speed > 0 && ticks <= maxStall {
		to.speed, to.leap, to.stalled = from.speed, from.leap, ticks
		return
	}
	to.speed = distance / ticks
	jumped := from.leap != nil && sudden*to.speed < from.speed
	j.found.count(jumped, at)
	if jumped {
		if from.leap.by.Len() > j.longest.by.Len() {
			j.longest = *from.leap
		}
		if from.leap.by.Unit().Dot(to.pos.Sub(from.pos).Unit()) > 0.95 {
			j.onCourse++
		}
	}
	if from.speed < 0 || !(to.speed > sudden*from.speed) || rows[0].Blocks || rows[0].Ignored {
		return
	}
	if length := lengthOf(rows); length > 0 && distance > length/2 {
		to.leap = &leap{to.pos.Sub(from.pos), at.of(to.id)}
	}
}

// lengthOf returns how far it is across the entity that rows begin with, or 0 if it has no hitbox.
func lengthOf(rows []record.Entity) float64 {
	n := 1
	for n < len(rows) && rows[n].ID == rows[0].ID {
		n++
	}
	var w world.World
	w.Load(rows[:n])
	if w.Bodies[0].Count() == 0 {
		return 0
	}
	return w.Bodies[0].Length()
}

func (j *jumps) problems(*contents) []Problem {
	if j.found.n == 0 || j.lifeChanged {
		return nil
	}
	p := Problem{
		Kind: NoLife, Title: `a respawn or teleport has no change of "life"`, Place: j.longest.at,
		Text: fmt.Sprintf("An entity jumps by %s in one step, and goes on calmly from there. A rewind across that is taken to pass through the space between.",
			explain.Distance(j.longest.by.Len(), "")),
		Fix: `Give each entity a "life", in every list, and add one to it on each respawn and teleport.`,
	}
	if j.found.n > 1 {
		p.Text += fmt.Sprintf(" There are %d such jumps.", j.found.n)
	}
	switch {
	case j.found.atLeast(10, 2):
		p.Or = "The jumps are so frequent that the game may move this entity only now and then."
	case j.onCourse == j.found.n:
		p.Or = "It goes on in the same direction, so the server may have applied a burst of late inputs."
	case j.hasLife:
		p.Or = `The game does write a "life", so it may have moved the entity by mistake.`
	}
	return []Problem{p}
}
