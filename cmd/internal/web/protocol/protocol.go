// Package protocol has what the browser's viewer and the rest of Hindsight must agree on, and both can import.
package protocol

import (
	"net/url"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
)

// Notes go both ways between a page and the server. With only Notes set, it is also the form of a notes file.
type Notes struct {
	// Notes is nil in an answer if none have been kept.
	Notes []edit.Note `json:"notes"`
	// BuiltIn, in a save, is the notes inside the recording.
	BuiltIn []edit.Note `json:"built_in,omitempty"`
	Warning string      `json:"warning,omitempty"`
}

// Fragment returns a place as the part of an address after the #, which a browser sends nowhere.
func Fragment(p view.Place) string {
	values := url.Values{}
	set := func(key, value string) {
		if value != "" {
			values.Set(key, value)
		}
	}
	set("client", p.Client)
	set(p.Picked())
	set("projection", p.Projection)
	if p.At.Set {
		set("at", p.At.Value.String())
	}
	if p.SideBySide {
		set("split", "1")
	}
	return values.Encode()
}

// PlaceOf undoes Fragment. It passes over what it does not understand, and returns nil if that is everything.
func PlaceOf(fragment string) *view.Place {
	values, _ := url.ParseQuery(fragment) // it keeps what it could read
	p := view.Place{Client: values.Get("client"), Projection: values.Get("projection"), SideBySide: values.Get("split") == "1"}
	for _, kind := range explain.Kinds() {
		if number := values.Get(kind.Name); number != "" {
			p.Pick(kind.Name, number)
		}
	}
	if at, err := explain.ParseClock(values.Get("at")); err == nil {
		p.At = record.Some(at)
	}
	if p == (view.Place{}) {
		return nil
	}
	return &p
}
