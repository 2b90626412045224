package steps

import (
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// Deepest is how many ticks a rollback can go back. A peer that goes back further has begun a new round, or its ticks have wrapped.
const Deepest = 100

// Event is a step or a load. Its texts are parts of the Custom's Extra.
type Event struct {
	record.Custom
	IsLoad bool
	Tick   int64
	// State is empty if the event lacks that or, being a step, its inputs.
	State, Inputs record.Extra
	Predicted     record.List
	Hash          string
	Resync        bool
}

// Read is a quicker [record.Custom.Step] or [record.Custom.Load], which leaves the entities unread.
// It also takes an event that lacks a field, so that this can be reported. A game's own event
// of the same name, such as a footstep, is told apart by its having neither state nor inputs.
func Read(event record.Event) (Event, bool) {
	custom, _ := event.(record.Custom)
	kind := custom.Known()
	if kind != "step" && kind != "load" || custom.Client.IsZero() || !strings.HasPrefix(string(custom.Extra), "{") {
		return Event{}, false
	}
	e := Event{Custom: custom, IsLoad: kind == "load"}
	hasTick := false
	for _, m := range split(make([]member, 0, 8), string(custom.Extra)) {
		key, isObject := []byte(m.key), m.value[0] == '{'
		switch {
		case loosejson.SameKey(key, "tick"):
			tick, err := strconv.ParseFloat(m.value, 64)
			e.Tick = int64(tick)
			hasTick = err == nil && tick > -1<<53 && tick < 1<<53 && float64(e.Tick) == tick
		case loosejson.SameKey(key, "state") && isObject:
			e.State = record.Extra(m.value)
		case loosejson.SameKey(key, "inputs") && isObject:
			e.Inputs = record.Extra(m.value)
		case loosejson.SameKey(key, "predicted") && m.value != "[]" && m.value[0] == '[':
			e.Predicted = record.List(m.value)
		case loosejson.SameKey(key, "hash") && m.value != "null":
			e.Hash = m.value
		case loosejson.SameKey(key, "resync"):
			e.Resync = m.value == "true" || m.value == "1"
		}
	}
	isOwn := !e.IsLoad && e.State == "" && e.Inputs == ""
	if !e.IsLoad && e.Inputs == "" {
		e.State = ""
	}
	return e, hasTick && !isOwn
}

// Guessed reports whether a player's input was a guess.
func (e *Event) Guessed(player string) bool {
	for _, id := range e.Predicted.Items() {
		if id.String() == player {
			return true
		}
	}
	return false
}

// Entities returns those of a step, or nil.
func (e *Event) Entities() []record.Entity {
	step, _ := e.Step()
	return step.Entities
}
