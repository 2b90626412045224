package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// States is some states of a rollback game, to be read side by side.
type States struct {
	Title string
	Sides []Screen
	// Marked says that their differences mean something. It is never set for guesses.
	Marked bool
	// Desync is the one that the differences belong to, or nil.
	Desync *explain.Desync
}

// States returns those of the selected incident's sides, or else the peers' at the cursor:
// the newest that all have confirmed or, if live is set or there is none, what each has just stepped.
func (m *Model) States(now *Moment, live bool) States {
	switch d := m.Desync(); {
	case m.AtSides() && d != nil:
		return States{fmt.Sprint("State at the desync of tick ", d.Tick), Alike(m.DesyncSides()), true, d}
	case m.AtSides():
		return States{fmt.Sprintf("State of tick %d, before and after", LastTickOf(m.Rollback())), known(m.rollbackSides()), true, nil}
	}
	if tick, sides := m.Confirmed(now); sides != nil && !live {
		d := m.desyncAt(tick)
		return States{fmt.Sprintf("State of tick %d, confirmed", tick), Alike(sides), d != nil, d}
	}
	return States{Title: "Newest state, with guesses: not compared", Sides: known(m.Screens(now))}
}

func known(screens []Screen) []Screen {
	return slices.DeleteFunc(screens, func(s Screen) bool { return s.State == "" })
}

// Field is one value of some States, or one object or list.
type Field struct {
	Key, Path string
	Values    []string // the JSON of each side, or "" where that lacks it
	// Differing counts the values in it that are marked.
	Differing int

	states  *States
	members []*Field // nil until they are asked for
}

// Root returns the field that is the whole of the states.
func (s *States) Root() *Field {
	root := &Field{states: s}
	for _, side := range s.Sides {
		root.Values = append(root.Values, string(side.State))
	}
	root.count(false)
	return root
}

// Members returns those of an object or a list, with the ones that differ first. Any other value has none.
func (f *Field) Members() []*Field {
	if f.members != nil {
		return f.members
	}
	byKey := map[string]*Field{}
	for side, value := range f.Values {
		if twin := slices.Index(f.Values, value); twin < side { // which need not be taken apart again
			for _, member := range f.members {
				member.Values[side] = member.Values[twin]
			}
			continue
		}
		for key, json := range explain.Members(value) {
			if byKey[key] == nil {
				byKey[key] = &Field{Key: key, Path: f.pathTo(key), Values: make([]string, len(f.Values)), states: f.states}
				f.members = append(f.members, byKey[key])
			}
			byKey[key].Values[side] = json
		}
	}
	isObject := func(json string) bool { return strings.HasPrefix(json, "{") }
	allObjects := !slices.ContainsFunc(f.Values, func(json string) bool { return !isObject(json) })
	var differing, equal []*Field
	for _, member := range f.members {
		if member.count(allObjects); member.Differing > 0 {
			differing = append(differing, member)
		} else {
			equal = append(equal, member)
		}
	}
	f.members = slices.Concat(differing, equal)
	return f.members
}

func (f *Field) pathTo(key string) string {
	if f.Path == "" {
		return key
	}
	return f.Path + "." + key
}

// count sets Differing. It takes apart only what differs as text.
func (f *Field) count(inObject bool) {
	if !f.states.Marked || len(slices.Compact(slices.Clone(f.Values))) < 2 {
		return
	}
	// A key that only some peers write is no part of a desync, unless the diagnosis names it.
	if d := f.states.Desync; d != nil && inObject && slices.Contains(f.Values, "") && !names(d, f.Path) {
		return
	}
	for _, member := range f.Members() {
		f.Differing += member.Differing
	}
	differs := func(json string) bool {
		return explain.DifferingFields(record.Extra(f.Values[0]), record.Extra(json)) != nil
	}
	if len(f.members) == 0 && slices.ContainsFunc(f.Values, differs) {
		f.Differing = 1
	}
}

// names reports whether a desync began in or spread to a field, or to one inside it.
func names(d *explain.Desync, path string) bool {
	within := func(field string) bool { return field == path || strings.HasPrefix(field, path+".") }
	spreadTo := func(s explain.Spread) bool { return slices.ContainsFunc(s.New, within) }
	return slices.ContainsFunc(d.Fields, within) || slices.ContainsFunc(d.Spread, spreadTo)
}

// Differences returns the first few values in a field that are marked.
func (f *Field) Differences(most int) (found []*Field) {
	if f.Differing > 0 && len(f.members) == 0 {
		return []*Field{f}
	}
	for _, member := range f.members {
		if len(found) < most {
			found = append(found, member.Differences(most-len(found))...)
		}
	}
	return found
}
