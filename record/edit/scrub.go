package edit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hindsight/hindsight/record"
)

// Scrubber takes network addresses and local paths out of a clip, wherever text
// holds one. It goes by patterns, so it cannot know a secret of another form.
type Scrubber struct {
	// Anonymize also replaces names: of entities, in fields named like one, IDs
	// that are text or as long as an account number, and all of these in other text.
	Anonymize bool
	// KeepOpaque keeps checkpoints and packets' data, which cannot be looked into.
	KeepOpaque bool

	aliases map[string]string
	names   *regexp.Regexp
	cleaned map[string]string
}

const removed = "[removed]"

var (
	locations = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+.-]*://\S+` + // URLs
		`|(?:\b[a-z]:[\\/]|\\\\[\w.$-]+\\)(?:[^\\/"\n]+[\\/])*\S*` + // Windows paths
		`|(?:\B~|\B)/[\w.@-]+/(?:[^/"\n]+/)*\S*|\B~/\S+` + // Unix paths
		`|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b` +
		`|\b(?:localhost|[a-z][\w-]*(?:\.[a-z][\w-]*)+):\d{2,5}\b`)
	maybeIPv6   = regexp.MustCompile(`[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*[0-9a-fA-F]`)
	jsonText    = regexp.MustCompile(`(?:("(?:[^"\\]|\\.)*")\s*:\s*)?("(?:[^"\\]|\\.)*"|\b\d{10,}\b)(\s*:)?`)
	locationKey = regexp.MustCompile(`(?i)(addr|address|host|hostname|\bip|_ip|endpoint|path|directory)"$`)
	nameKey     = regexp.MustCompile(`(?i)(name|nick|player|user|account|email|steam_?id)"$`)
)

func withoutLocations(text string) string {
	if !strings.ContainsAny(text, `/\.:`) {
		return text
	}
	text = locations.ReplaceAllString(text, removed)
	return maybeIPv6.ReplaceAllStringFunc(text, func(candidate string) string {
		if _, err := netip.ParseAddr(candidate); err == nil {
			return removed
		}
		return candidate
	})
}

// id returns what an ID becomes in the clip.
func (s *Scrubber) id(id record.ID) record.ID {
	if text := id.String(); id.IsText() && text != "" && (s.Anonymize || withoutLocations(text) != text) || s.Anonymize && len(text) >= 10 {
		return record.Text(s.alias(text))
	}
	return id
}

func (s *Scrubber) alias(name string) string {
	if s.aliases == nil {
		s.aliases = map[string]string{}
	}
	if s.aliases[name] == "" {
		s.aliases[name], s.names, s.cleaned = fmt.Sprintf("anon%d", len(s.aliases)+1), nil, nil
	}
	return s.aliases[name]
}

// learn collects names first, since text may mention one before its owner appears.
func (s *Scrubber) learn(e record.Event) {
	if s != nil && s.Anonymize {
		s.rewrite(e, func(text string) string { return text })
	}
}

// clean returns a clean copy of an event, or nil if it must be left out.
func (s *Scrubber) clean(e record.Event) record.Event {
	if s == nil {
		return e
	}
	return s.rewrite(e, s.text)
}

func (s *Scrubber) text(text string) string {
	if done, ok := s.cleaned[text]; ok || text == "" {
		return done
	}
	done := withoutLocations(text)
	if s.Anonymize && len(s.aliases) > 0 {
		done = s.withoutNames(done)
	}
	if s.cleaned == nil || len(s.cleaned) > 1<<12 {
		s.cleaned = map[string]string{}
	}
	s.cleaned[text] = done
	return done
}

func (s *Scrubber) withoutNames(text string) string {
	if s.names == nil {
		var patterns []string
		for _, name := range slices.SortedFunc(maps.Keys(s.aliases), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
			first, _ := utf8.DecodeRuneInString(name)
			last, _ := utf8.DecodeLastRuneInString(name)
			patterns = append(patterns, wordEdge(first)+regexp.QuoteMeta(strings.ToValidUTF8(name, "\ufffd"))+wordEdge(last))
		}
		s.names = regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
	}
	return s.names.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(s.aliases[name], "anon") })
}

// wordEdge keeps the name "Al" from matching in "Also". \b knows only ASCII.
func wordEdge(r rune) string {
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return `\b`
	}
	return ""
}

func (s *Scrubber) extra(e *record.Extra, clean func(string) string) {
	if !strings.Contains(string(*e), `"`) {
		return
	}
	cleanQuoted := func(key, quoted string) string {
		var text string
		if json.Unmarshal([]byte(quoted), &text) != nil { // a long number
			if alias := s.aliases[quoted]; s.Anonymize && (alias != "" || nameKey.MatchString(key)) {
				return quote(s.alias(quoted))
			}
			return quoted
		}
		switch done := clean(text); {
		case locationKey.MatchString(key):
			return quote(removed)
		case s.Anonymize && text != "" && nameKey.MatchString(key):
			return quote(s.alias(text))
		case done != text:
			return quote(done)
		}
		return quoted
	}
	var out strings.Builder
	text, done := string(*e), 0
	for _, at := range jsonText.FindAllStringSubmatchIndex(text, -1) {
		key := ""
		if at[2] >= 0 {
			key = text[at[2]:at[3]]
			out.WriteString(text[done:at[2]] + s.cleanKey(key))
			done = at[3]
		}
		value := text[at[4]:at[5]]
		switch {
		case at[6] >= 0:
			value = s.cleanKey(value)
		case value[0] == '"' || !strings.ContainsAny(text[max(0, at[4]-1):at[4]]+text[at[5]:min(len(text), at[5]+1)], ".-"):
			value = cleanQuoted(key, value)
		}
		out.WriteString(text[done:at[4]] + value)
		done = at[5]
	}
	*e = record.Extra(out.String() + text[done:])
}

// cleanKey handles objects that are keyed by player or by address.
func (s *Scrubber) cleanKey(quoted string) string {
	var key string
	if json.Unmarshal([]byte(quoted), &key) == nil && (s.aliases[key] != "" || withoutLocations(key) != key) {
		return quote(s.alias(key))
	}
	return quoted
}

func (s *Scrubber) rewrite(event record.Event, clean func(string) string) record.Event {
	switch e := event.(type) {
	case record.Checkpoint:
		if !s.KeepOpaque {
			return nil
		}
	case record.Packet:
		if !s.KeepOpaque {
			e.Data = nil
		}
		event = e
	case record.Custom:
		e.Name = withoutLocations(e.Name)
		event = e
	}
	return record.Mapping{
		ID:   func(_ string, id record.ID) record.ID { return s.id(id) },
		Text: func(field, text string) string { return s.field(field, text, clean) },
		Extra: func(_ string, extra record.Extra) record.Extra {
			s.extra(&extra, clean)
			return extra
		},
	}.Apply(event)
}

func (s *Scrubber) field(name, text string, clean func(string) string) string {
	switch {
	case name == "name" && s.Anonymize:
		return s.alias(text)
	case name == "build" && !strings.ContainsAny(text, `/\:`): // 1.2.3.4 is a version
		return text
	case slices.Contains([]string{"game", "units", "side", "rules", "build", "kind", "fate"}, name):
		return withoutLocations(text)
	}
	return clean(text)
}
