package record

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// This file tells events from the rest of a log. To take a log line for a bad event would stop an
// import, and to take a bad event for a log line would hide its loss, so neither is the default.

// loggerKeys are those that loggers write, and no event needs.
var loggerKeys = []string{"msg", "message", "level", "lvl", "severity", "logger", "log"}

// stampKeys are those that loggers give the time in.
var stampKeys = []string{"time", "ts", "timestamp", "@timestamp", "@t"}

func isAmong(key loosejson.Value, names []string) bool {
	text, _ := key.Text()
	return slices.ContainsFunc(names, func(name string) bool { return sameKey(text, name) })
}

// clues are what an object's keys say of who wrote it.
type clues struct {
	typed   bool // its "type" is text
	timed   bool // it has "t", or is a session with its "version"
	telling bool // it has a field that only an event would
	logged  bool // it has a logger's field
}

func cluesOf(object loosejson.Value) (c clues) {
	for key, value := range object.Members() {
		_, isText := value.Text()
		c.typed = c.typed || isText && isAmong(key, []string{"type"})
		c.timed = c.timed || isAmong(key, []string{"t", "version"})
		c.logged = c.logged || isAmong(key, loggerKeys)
		c.telling = c.telling || isAmong(key, []string{"render_tick", "tick_rate", "verdict", "aim"}) ||
			value.IsArray() && isAmong(key, []string{"entities"})
	}
	return c
}

// meantAsEvent reports whether an object that is no valid event is a bad one. Only one that is bare, with no
// prefix or wrapper, is taken for an event by its type alone: a log may well quote a packet of the type "shot".
func (c clues) meantAsEvent(bare bool) bool {
	if !c.typed {
		return c.telling && c.timed && !c.logged
	}
	return c.telling && c.timed || !c.logged && (c.telling || c.timed || bare)
}

var (
	objectStart = regexp.MustCompile(`\{\s*\\?["']`)
	eventStart  = regexp.MustCompile(`(?i)\{\s*"type"\s*:\s*"(?:session|tick|snapshot|frame|shot|verdict|mark|move|correction|impact)"`)
	// eventWords and loggerWords are clues in text that is not valid JSON.
	eventWords = regexp.MustCompile(`(?i)\btype\\?["']?\s*:\s*\\?["'](?:session|tick|snapshot|frame|shot|verdict|mark|move|correction|impact|mesh)\\?["']|` +
		`["'](?:t|entities|aim|render_?tick|tick_?rate)\\?["']\s*:`)
	loggerWords = regexp.MustCompile(`(?i)^[^\[]*["'](?:msg|message|level|lvl|severity|logger)["']\s*:`)
	// cutEarly matches an object that is cut before it has said what it is.
	cutEarly = regexp.MustCompile(`(?i)^\{\s*(?:"[a-z]*(?:"\s*:?)?|"type"\s*:\s*"?[a-z]*|"client"\s*:.*)?\s*$`)
)

// looksLikeEvent reports whether text that is not valid JSON was meant as an event.
func looksLikeEvent(text []byte) bool {
	if at := eventStart.FindIndex(text); at != nil && at[0] == 0 {
		return true
	}
	return cutEarly.Match(text) || eventWords.Match(text) && !loggerWords.Match(text)
}

// eventInside returns the text of an event that a logger has put in a field of its own record, or nil.
func eventInside(record loosejson.Value) []byte {
	for _, value := range record.Members() {
		if value.IsObject() {
			if c := cluesOf(value); c.typed && c.timed {
				return value
			}
		}
		if text, _ := value.Text(); holdsEvent(text) {
			return text
		}
	}
	return nil
}

func holdsEvent(text []byte) bool {
	at := objectStart.FindIndex(text)
	return at != nil && eventWords.Match(text[at[0]:])
}

// unquoteAround returns the contents of the string in which line[at] stands, as in msg="{\"type\":…}", or nil.
func unquoteAround(line []byte, at int) []byte {
	quoted, _, err := loosejson.Scan(line[max(bytes.LastIndexByte(line[:at], '"'), 0):])
	if err != nil {
		return nil
	}
	text, _ := quoted.Text()
	return text
}
