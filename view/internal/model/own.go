package model

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// OwnKind is the Kind of a Mark that stands for an event of the game's own.
const OwnKind = "game's event"

// A type of event is a stream once it has come more than streamCount times, and more than streamRate times a second
// since its first. A stream would bury every other mark, so the timeline leaves it out.
const (
	streamCount = 200
	streamRate  = 10
)

// ownType is how often one type of the game's own events has come, in one round.
type ownType struct {
	first    time.Duration
	count    int
	isStream bool
}

type ownKey struct {
	round *Round
	name  string
}

func (x *Index) addOwn(e record.Custom) {
	key := ownKey{x.Round, e.Name}
	seen := x.ownTypes[key]
	if seen.isStream {
		return
	}
	text, isOwn := explain.OwnEvent(e)
	if !isOwn {
		return
	}
	if seen.count == 0 {
		seen.first = x.Clock
	}
	seen.count++
	seen.isStream = seen.count > streamCount && float64(seen.count) > streamRate*(x.Clock-seen.first).Seconds()
	x.ownTypes[key] = seen
	x.Marks = append(x.Marks, Mark{T: x.Clock, Kind: OwnKind, Text: text, Type: e.Name})
	if seen.isStream {
		x.Marks = slices.DeleteFunc(slices.Clone(x.Marks), func(m Mark) bool { return m.Kind == OwnKind && m.Type == e.Name })
	}
}
