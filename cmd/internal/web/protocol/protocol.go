// Package protocol has what the browser's viewer and the rest of Hindsight must agree on, and both can import.
package protocol

import (
	"net/url"
	"strconv"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
)

// Notes is the server's answer to a read or a save of the notes.
type Notes struct {
	notes.Kept
	Warning string `json:"warning,omitempty"`
}

// Save is a request to change the notes.
type Save struct {
	notes.Change
	// Notes, unless nil, is the whole list as it should be. How it differs from the tab's last answer counts as one more edit.
	// The page sends edits in its place, since only those can be sent again after an answer was lost.
	Notes []edit.Note `json:"notes,omitzero"`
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
	if p.Round > 0 {
		set("round", strconv.Itoa(p.Round))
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
	p.Round, _ = strconv.Atoi(values.Get("round")) // 0 is none
	if p == (view.Place{}) {
		return nil
	}
	return &p
}
