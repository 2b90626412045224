package fleet

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// A field belongs to a shot, to a player, or to a whole file. Any other name is one of the session's fields.
var (
	shotFields = map[string]func(*explain.Score) string{
		"weapon": func(s *explain.Score) string { return s.Weapon },
		"part":   func(s *explain.Score) string { return cmp.Or(s.SeenPart, s.Part) },
		"cause":  func(s *explain.Score) string { return string(s.Cause) },
	}
	playerFields = map[string]func(*File, *explain.Tally) string{
		"latency": func(_ *File, t *explain.Tally) string { return Band(t.Latency) },
		"client":  func(_ *File, t *explain.Tally) string { return t.Client.String() },
		"file":    func(f *File, _ *explain.Tally) string { return f.Path },
	}
)

// OwnFields are those that need not be in a session.
var OwnFields = []string{"weapon", "part", "cause", "latency", "client", "file"}

// sessionPrefix reaches a field of the session that has the name of one of OwnFields.
const sessionPrefix = "session."

// maxSuggested bounds the fields that an error lists.
const maxSuggested = 40

// CheckFields fails if it is sure that none of some files has one of the fields. It reads only their sessions.
func CheckFields(by, paths []string) error {
	known := map[string]string{}
	isMissing := func(field string) bool {
		return !slices.Contains(OwnFields, field) && known[strings.TrimPrefix(field, sessionPrefix)] == ""
	}
	for _, path := range paths {
		if !slices.ContainsFunc(by, isMissing) || isPipe(path) {
			return nil
		}
		if s, ok := peek(path); ok {
			maps.Copy(known, SessionFields(s))
		}
	}
	i := slices.IndexFunc(by, isMissing)
	if i < 0 || len(known) == 0 {
		return nil
	}
	fields := slices.Concat(OwnFields, slices.Sorted(maps.Keys(known)))
	return fmt.Errorf("--by: no session has the field %q; these files can be grouped by %s", by[i], strings.Join(fields[:min(len(fields), maxSuggested)], ", "))
}

// bandEdges part the round trips, in milliseconds.
var bandEdges = []float64{50, 100, 150, 200, 300}

// Band names the range that a round trip is in, such as "50-99 ms". It is empty for nil.
func Band(millis *float64) string {
	if millis == nil {
		return ""
	}
	from := 0.0
	for _, edge := range bandEdges {
		if *millis < edge {
			return fmt.Sprintf("%g-%g ms", from, edge-1)
		}
		from = edge
	}
	return fmt.Sprintf("%g+ ms", from)
}

// SessionFields returns a session's fields as text, but for its scenery. One inside an
// object has a name such as "settings.mode". One that is null or empty is left out.
func SessionFields(s record.Session) map[string]string {
	s.Scenery = nil
	fields := map[string]string{}
	flatten(fields, "", record.AppendJSON(nil, s))
	delete(fields, "type")
	return fields
}

// maxDepth bounds the work on a session that is nested without end. What lies deeper stays JSON.
const maxDepth = 8

func flatten(fields map[string]string, name string, value json.RawMessage) {
	if strings.Count(name, ".") < maxDepth && bytes.HasPrefix(value, []byte("{")) {
		for key, member := range record.Extra(value).Fields { // encoding/json would refuse a whole object for one NaN
			flatten(fields, strings.TrimPrefix(name+"."+key, "."), []byte(member))
		}
		return
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		text = string(value)
	}
	if text != "" {
		fields[name] = text
	}
}

// compareValues puts those that start with a number in its order, then other text, and last the empty one.
func compareValues(a, b string) int {
	sortOf := func(text string) (int, float64) {
		if text == "" {
			return 2, 0
		}
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return 0, n
		}
		digits := text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
		if n, err := strconv.ParseFloat(digits, 64); err == nil {
			return 0, n
		}
		return 1, 0
	}
	sortA, numberA := sortOf(a)
	sortB, numberB := sortOf(b)
	return cmp.Or(cmp.Compare(sortA, sortB), cmp.Compare(numberA, numberB), cmp.Compare(a, b))
}
