package tracelog

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// clues are what the keys of a valid JSON object say about who wrote it.
type clues struct {
	hasType      bool // its "type" is text
	hasTime      bool // it has "t", or the "version" that a session has in its place
	hasEventKey  bool // it has a key that only an event would have
	hasLoggerKey bool // it has a key that loggers write, and no event needs
}

func cluesOf(object loosejson.Value) (c clues) {
	for key, value := range object.Members() {
		_, isText := value.Text()
		c.hasType = c.hasType || isText && key.IsKey("type")
		c.hasTime = c.hasTime || key.IsKey("t", "version")
		c.hasLoggerKey = c.hasLoggerKey || key.IsKey("msg", "message", "level", "lvl", "severity", "logger", "log")
		c.hasEventKey = c.hasEventKey || key.IsKey("render_tick", "tick_rate", "verdict", "aim") || value.IsArray() && key.IsKey("entities")
	}
	return c
}

// meantAsEvent reports whether an object that the parser refused is a bad event, and not noise. Its type alone
// decides that only if it is bare, with no prefix or wrapper: a log may well quote a packet of the type "shot".
func (c clues) meantAsEvent(bare bool) bool {
	if !c.hasType {
		return c.hasEventKey && c.hasTime && !c.hasLoggerKey
	}
	return c.hasEventKey && c.hasTime || !c.hasLoggerKey && (c.hasEventKey || c.hasTime || bare)
}

// Names finds the names of events in text that is not valid JSON. Any number of Scanners may share one.
type Names struct {
	eventStart *regexp.Regexp // the opening of an event whose first key is "type"
	eventWords *regexp.Regexp // a type or a key of an event, in any quotes
}

// NewNames takes two lists of types, which are plain words. Text that names one of the types in known was meant
// as an event. After an event that is cut short, reading resumes in the same line at one of the types in resumeAt.
func NewNames(known, resumeAt []string) *Names {
	return &Names{
		eventStart: regexp.MustCompile(`(?i)\{\s*"type"\s*:\s*"(?:` + strings.Join(resumeAt, "|") + `)"`),
		eventWords: regexp.MustCompile(`(?i)\btype\\?["']?\s*:\s*\\?["'](?:` + strings.Join(known, "|") + `)\\?["']|` +
			`["'](?:t|entities|aim|render_?tick|tick_?rate)\\?["']\s*:`),
	}
}

var (
	// objectStart matches a brace and the quote of a first key, which is escaped if the object is inside a string.
	objectStart = regexp.MustCompile(`\{\s*\\?["']`)
	// firstMember matches an object's start up to its first value, which is too long to occur by chance. The key may have any quotes.
	firstMember = regexp.MustCompile(`^\{\s*\\?["'][\w@$]+\\?["']\s*:`)
	// loggerWords matches a logger's key that comes before any list, and so is not an entity's.
	loggerWords = regexp.MustCompile(`(?i)^[^\[]*["'](?:msg|message|level|lvl|severity|logger)["']\s*:`)
	// cutEarly matches an object that is cut before it has said what it is.
	cutEarly = regexp.MustCompile(`(?i)^\{\s*(?:"[a-z]*(?:"\s*:?)?|"type"\s*:\s*"?[a-z]*|"client"\s*:.*)?\s*$`)
)

// looksLikeEvent reports whether text that is not valid JSON was meant as an event.
func (n *Names) looksLikeEvent(text []byte) bool {
	if at := n.eventStart.FindIndex(text); at != nil && at[0] == 0 {
		return true
	}
	return cutEarly.Match(text) || n.eventWords.Match(text) && !loggerWords.Match(text)
}

// eventInside returns the text of an event that a logger has put in a field of its own record, or nil.
func (n *Names) eventInside(record loosejson.Value) []byte {
	for _, value := range record.Members() {
		if value.IsObject() {
			if c := cluesOf(value); c.hasType && c.hasTime {
				return value
			}
		}
		text, _ := value.Text()
		if at := objectStart.FindIndex(text); at != nil && n.eventWords.Match(text[at[0]:]) {
			return text
		}
	}
	return nil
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
