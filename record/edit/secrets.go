package edit

import (
	"bytes"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// This file finds secrets, addresses and paths, by the name of a field or by the form of text.

const secretWords = `passw(?:or)?d|passphrase|secret|token|credential|api[_ -]?key|private[_ -]?key|access[_ -]?key|authorization|cookie`

var (
	locations = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+.-]*://\S+` + // URLs
		`|(?:\b[a-z]:[\\/]|\\\\[\w.$-]+\\)(?:[^\\/"\n]+[\\/])*\S*` + // Windows paths
		`|(?:\B~|\B)/[\w.@-]+/(?:[^/"\n]+/)*\S*|\B~/\S+` + // Unix paths
		`|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b` +
		`|\b(?:localhost|[a-z][\w-]*(?:\.[a-z][\w-]*)+):\d{2,5}\b`)
	maybeIPv6 = regexp.MustCompile(`[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*[0-9a-fA-F]`)

	// credentials are a secret's name and its value, as in a command line, a header or quoted JSON. The first group stays.
	credentials = regexp.MustCompile(`(?i)((?:(?:` + secretWords + `|\bpwd|\bpass|\bauth|\bkey)\w*\\?["']?\s*[:=]\s*|[-+]\w*(?:` + secretWords +
		`)\w*\s+(?:is\s+)?|\w_?(?:passw(?:or)?d|token)\s+|\b(?:password|token|key)\s+is\s+)(?:(?:bearer|basic)\s+)?|\bbearer\s+)(?:\\?"[^"]*"|'[^']*'|\S+)`)
	keyForms = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*|\beyJ[\w-]+\.[\w-]+\.[\w-]*|\b(?:sk|pk|rk|ghp|gho|glpat|xox[a-z])[-_][\w-]{8,}|\bAKIA[A-Z0-9]{16}\b`)
	maybeKey = regexp.MustCompile(`[A-Za-z0-9+/]{24,}={0,2}`)

	secretName   = regexp.MustCompile(`(?i)` + secretWords + `|session[_ -]?(?:id|key)`)
	locationName = regexp.MustCompile(`(?i)(addr|address|host|hostname|\bip|_ip|endpoint|path|directory)$`)
	versionName  = regexp.MustCompile(`(?i)commit|revision|build|version|sha|checksum`)
	wordsOfName  = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|[0-9]+`)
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

func withoutCredentials(text string) string {
	return keyForms.ReplaceAllString(credentials.ReplaceAllString(text, "${1}"+removed), removed)
}

// withoutNoise takes out long runs of letters and digits, which no person would write.
func withoutNoise(text string) string {
	return maybeKey.ReplaceAllStringFunc(text, func(candidate string) string {
		if strings.ContainsAny(candidate, "0123456789") && strings.Trim(candidate, "0123456789") != "" {
			return removed
		}
		return candidate
	})
}

func (s *Scrubber) withoutKnownSecrets(text string) string {
	for _, secret := range s.secrets {
		text = strings.ReplaceAll(text, secret, removed)
	}
	return text
}

// remembered returns what clean makes of some text. Most text comes again in every tick.
func (s *Scrubber) remembered(text string, clean func() string) string {
	if done, ok := s.cleaned[text]; ok {
		return done
	}
	done := clean()
	if s.cleaned == nil || len(s.cleaned) > 1<<12 {
		s.cleaned = map[string]string{}
	}
	s.cleaned[text] = done
	return done
}

func (s *Scrubber) text(text string) string {
	return s.remembered("text "+text, func() string {
		done := withoutNoise(withoutLocations(withoutCredentials(s.withoutKnownSecrets(text))))
		if done != text {
			s.leave("data", "secrets, addresses or paths in text")
		}
		return done
	})
}

// holdsSecret reports whether a field's name says that its value is one.
func holdsSecret(name string, value loosejson.Value, in place) bool {
	if _, isBool := value.Bool(); isBool || value.IsNull() {
		return false
	}
	words := wordsOfName.FindAllString(name, -1)
	for i, word := range words {
		switch strings.ToLower(word) {
		case "auth", "pass", "pw", "pwd", "jwt", "bearer", "ticket", "rcon", "otp", "pin", "psk", "salt", "hmac", "signature", "dsn", "webhook":
			return true
		case "key", "keys": // unless it is one on a keyboard
			if i > 0 && in != inControls || len(value) > 12 && !value.IsArray() && !value.IsObject() {
				return true
			}
		}
	}
	return secretName.MatchString(name)
}

// mayNameASecret reports whether some text might have a field's name that holdsSecret takes for one, even if spelt with escapes.
func mayNameASecret(text []byte) bool {
	const longText = `"long enough to be a key"`
	return bytes.Contains(text, []byte(`\u00`)) || holdsSecret(string(text), loosejson.Value(longText), placeOf(""))
}

// minSecret is the length below which a secret's value is too likely to be an ordinary word or number elsewhere.
const minSecret = 6

func (s *Scrubber) learnSecrets(extra record.Extra, in place) {
	var learn func(value loosejson.Value, in place, secret bool)
	learn = func(value loosejson.Value, in place, secret bool) {
		switch text, isText := value.Text(); {
		case value.IsObject():
			for key, member := range value.Members() {
				name, _ := key.Text()
				learn(member, in.enter(string(name)), secret || holdsSecret(string(name), member, in))
			}
		case value.IsArray():
			for item := range value.Items() {
				learn(item, in, secret)
			}
		case secret && isText && len(text) >= minSecret && len(s.secrets) < 1<<10 && !slices.Contains(s.secrets, string(text)):
			s.secrets = append(s.secrets, string(text))
		}
	}
	if !strings.Contains(string(extra), `:"`) && !strings.Contains(string(extra), `["`) && !strings.Contains(string(extra), ` "`) {
		return // it has no text
	}
	if value, _, err := loosejson.Scan([]byte(extra)); err == nil {
		learn(value, in, false)
	}
}

// extra cleans fields that are all the game's own.
func (s *Scrubber) extra(extra record.Extra) record.Extra { return s.extraOf("", extra) }

// extraOf cleans the Extra of a type of event or of an entity, or else a detail such as "controls".
func (s *Scrubber) extraOf(of string, extra record.Extra) record.Extra {
	in := placeOf(of)
	if extra == "" {
		return ""
	}
	return record.Extra(s.remembered(string(in)+" "+string(extra), func() string {
		value, rest, err := loosejson.Scan([]byte(extra))
		if err != nil || len(strings.TrimSpace(string(rest))) > 0 {
			return s.text(string(extra))
		}
		return string(s.appendValue(nil, "", value, in))
	}))
}

// appendValue appends the clean form of the value of a field.
func (s *Scrubber) appendValue(b []byte, name string, value loosejson.Value, in place) []byte {
	text, isText := value.Text()
	switch {
	case value.IsObject():
		return s.appendObject(b, value, in)
	case value.IsArray():
		return s.appendArray(b, name, value, in)
	case !isText:
		return append(b, value...)
	case locationName.MatchString(name):
		s.leave("addresses and paths", name)
		return append(b, s.blank(value, in)...)
	}
	var done string
	switch {
	case in == inName:
		done = s.comparedName(strings.ToLower(name), string(text))
	case in == inID:
		done = s.id(name, record.Text(string(text))).String()
	case versionName.MatchString(name):
		done = s.field("build", string(text))
	default:
		done = s.text(string(text))
	}
	switch {
	case done == string(text):
		return append(b, value...)
	case in.isCompared():
		return append(b, s.blank(value, in)...)
	}
	return append(b, quote(done)...)
}

// key cleans the name of a field, since an object may be keyed by address.
func (s *Scrubber) key(name string) string {
	if s.text(name) != name {
		return s.alias("anon", name)
	}
	return name
}

func (s *Scrubber) appendObject(b []byte, object loosejson.Value, in place) []byte {
	b = append(b, '{')
	start := len(b)
	labelledSecret := false // as in {"name":"password","value":…}
	for key, value := range object.Members() {
		if len(b) > start {
			b = append(b, ',')
		}
		text, _ := key.Text()
		name := string(text)
		if clean := s.key(name); clean == name {
			b = append(b, key...)
		} else {
			b = append(b, quote(clean)...)
		}
		b = append(b, ':')
		if holdsSecret(name, value, in) || labelledSecret && strings.EqualFold(name, "value") {
			s.leave("secrets", name)
			b = append(b, s.blank(value, in)...)
			continue
		}
		labelledSecret = labelledSecret || namesSecret(value)
		b = s.appendValue(b, name, value, in.enter(name))
	}
	return append(b, '}')
}

func (s *Scrubber) appendArray(b []byte, name string, array loosejson.Value, in place) []byte {
	b = append(b, '[')
	start := len(b)
	afterFlag := false // as in ["--password", …]
	for item := range array.Items() {
		if len(b) > start {
			b = append(b, ',')
		}
		if afterFlag {
			s.leave("secrets", name)
			b = append(b, s.blank(item, in)...)
		} else {
			b = s.appendValue(b, name, item, in)
		}
		afterFlag = !afterFlag && namesSecret(item)
	}
	return append(b, ']')
}

// namesSecret reports whether a value is just the name of a secret.
func namesSecret(value loosejson.Value) bool {
	text, isText := value.Text()
	return isText && !strings.ContainsAny(string(text), " =:") && secretName.Match(text)
}
