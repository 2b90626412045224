package tracelog

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record/internal/loosejson"
)

const (
	session = `{"type":"session","version":1}`
	tick    = `{"type":"tick","t":1,"tick":2}`
)

var testNames = NewNames([]string{"session", "tick", "mesh"}, []string{"session", "tick"})

// testParser knows two types of event: a session needs its "version", and a tick its "tick".
type testParser struct {
	last  string
	quick bool // it takes the line of tick by the short cut
}

func (p *testParser) Quick(line []byte) ([]byte, bool) {
	rest, ok := strings.CutPrefix(string(line), tick)
	p.last = "quick"
	return []byte(rest), ok && p.quick
}

func (p *testParser) Parse(object loosejson.Value) (custom, untimed bool, err error) {
	p.last = string(object.AppendCompact(nil))
	fields := map[string]string{}
	for key, value := range object.Members() {
		fields[strings.Trim(string(key), `"`)] = string(value)
	}
	need := map[string]string{`"session"`: "version", `"tick"`: "tick"}[fields["type"]]
	if !strings.HasPrefix(fields["type"], `"`) || need != "" && fields[need] == "" {
		return false, false, errors.New("refused")
	}
	return need == "", need == "" && fields["t"] == "", nil
}

func newScanner(t *testing.T, in io.Reader) *Scanner {
	t.Helper()
	s, err := NewScanner(bufio.NewReader(in), testNames, &testParser{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// transcript scans to the end. It returns each event after its line, then any error, and then the account
// in short: a word for each sort of line that was counted, with the first such line and how many there were.
func transcript(s *Scanner) string {
	var parts []string
	for {
		found, err := s.Scan()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				parts = append(parts, fmt.Sprintf("%.15s", err))
			}
			break
		}
		s.Note(found, s.Line())
		parts = append(parts, fmt.Sprint(s.Line(), ":", strings.NewReplacer(session, "S", tick, "T").Replace(s.parser.(*testParser).last)))
	}
	names := []string{"noise", "prefix", "wrapped", "comma", "cut", "bad"}
	for i, lines := range []tally{*s.linesWith(LogLine), *s.linesWith(Prefixed), *s.linesWith(Wrapped), *s.linesWith(TrailingComma), s.cut, s.bad} {
		if lines.count > 0 {
			parts = append(parts, fmt.Sprintf("%s@%dx%d", names[i], lines.first, lines.count))
		}
	}
	if s.CutAt > 0 {
		parts = append(parts, fmt.Sprint("ends@", s.CutAt))
	}
	return strings.Join(parts, " ")
}

// scans checks the transcript of each text, in which $S stands for a session, $T for a tick and ¶ for a newline.
func scans(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		text := strings.NewReplacer("$S", session, "$T", tick, "¶", "\n").Replace(c[0])
		if got := transcript(newScanner(t, strings.NewReader(text))); got != c[1] {
			t.Errorf("%.200s\n got %.200s\nwant %s", c[0], got, c[1])
		}
	}
}
