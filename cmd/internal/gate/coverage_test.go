package gate

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// line is one event of a test's trace. Its kind is the type, and for a move also the side.
type line struct {
	kind string
	t    float64
	text string
}

// duel is a healthy match of 20 s at 20 ticks a second, in which client 1 moves at every tick and fires at every fifth.
func duel() (lines []line) {
	const target = `"entities":[{"id":2,"pos":[5,0],"radius":1}]`
	for tick := range 401 {
		t := float64(tick) / 20
		add := func(kind, format string, args ...any) {
			name, _, _ := strings.Cut(kind, "/")
			lines = append(lines, line{kind, t, fmt.Sprintf(`{"type":%q,"t":%g,%s}`, name, t, fmt.Sprintf(format, args...))})
		}
		add("tick", `"tick":%d,%s`, tick, target)
		add("snapshot", `"client":1,"tick":%d,%s`, tick, target)
		add("frame", `"client":1,"render_tick":%d,%s`, tick-2, target)
		add("move/client", `"client":1,"side":"client","input":%d,"pos":[0,0]`, tick)
		add("move/server", `"client":1,"side":"server","input":%d,"pos":[0,0]`, tick)
		if tick%5 == 1 {
			add("shot", `"client":1,"shot":%d,"origin":[0,0],"aim":[0,1],"render_tick":%d`, tick, tick-2)
			add("verdict", `"client":1,"shot":%d,"tick":%d,"verdict":"miss"`, tick, tick)
		}
	}
	return lines
}

const (
	clientSide = "snapshot frame move/client shot"
	serverSide = "tick move/server verdict"
	player     = clientSide + " move/server verdict"
)

// cut takes the events of some kinds out of a stretch of time, and may put another event at its start.
type cut struct {
	kinds    string
	from, to float64
	instead  string
}

func verifyCut(t *testing.T, limits *Limits, session string, cuts []cut) *Result {
	t.Helper()
	trace := bytes.NewBufferString(`{"type":"session","version":1,"tick_rate":20` + session + "}\n")
	said := map[cut]bool{}
	for _, l := range duel() {
		kept := true
		for _, c := range cuts {
			if l.t < c.from || l.t > c.to {
				continue
			}
			switch {
			case said[c]:
			case c.instead == "gap":
				fmt.Fprintf(trace, `{"type":"gap","t":%g,"end":%g}`+"\n", c.from, c.to)
			case c.instead == "leave":
				fmt.Fprintf(trace, `{"type":"leave","t":%g,"client":1,"text":""}`+"\n", c.from)
			}
			said[c] = true
			kept = kept && !strings.Contains(c.kinds, l.kind)
		}
		if kept {
			trace.WriteString(l.text + "\n")
		}
	}
	r, err := record.NewReader(trace, "duel")
	check(t, err)
	result, err := limits.Verify(r)
	check(t, err)
	return result
}

func TestNoLimitPassesOnASmallPart(t *testing.T) {
	const all = "disputed refused corrections findings"
	limits := map[string]string{"disputed": "disputed=0", "refused": "refused=0", "corrections": "corrections=0", "findings": "no-findings"}
	noServerMoves := cut{"move/server", 0, 20, ""}
	for name, c := range map[string]struct {
		cuts    []cut
		session string
		fail    string
	}{
		"whole":                            {},
		"joins late":                       {cuts: []cut{{player, 0, 15, ""}}},
		"leaves early":                     {cuts: []cut{{player, 5, 20, ""}}},
		"leaves and comes back":            {cuts: []cut{{player, 3, 17, "leave"}}},
		"the same, without server moves":   {cuts: []cut{{player, 3, 17, "leave"}, noServerMoves}},
		"the sides start a moment apart":   {cuts: []cut{{player + " tick", 0, 12, ""}, {clientSide + " verdict", 12, 13.5, ""}}},
		"the sides stop a moment apart":    {cuts: []cut{{player + " tick", 8, 20, ""}, {clientSide + " verdict", 6.5, 8, ""}}},
		"is dead for long":                 {cuts: []cut{{"move/client shot verdict", 3, 17, ""}, noServerMoves}},
		"holds the trigger for most shots": {cuts: []cut{{"shot", 1, 9, ""}, {"shot", 10, 18, ""}}},
		"holds the trigger":                {cuts: []cut{{"shot", 3, 7, ""}}},
		"a short gap between two shots":    {cuts: []cut{{clientSide, 3.1, 3.15, "gap"}, {"shot verdict", 2, 4, ""}}},
		"a clip beside the hole":           {cuts: []cut{{clientSide, 2, 10, "gap"}}, session: `,"clip":{"from":12,"to":18}`},

		"a clip of the hole":                    {[]cut{{clientSide, 2, 17, ""}}, `,"clip":{"from":1,"to":18}`, "disputed corrections findings"},
		"a client's gap":                        {[]cut{{clientSide, 2, 19, "gap"}}, "", all},
		"a client's hole":                       {[]cut{{clientSide, 2, 19, ""}}, "", "disputed corrections findings"},
		"a smaller hole":                        {[]cut{{clientSide, 5, 8, ""}}, "", "disputed corrections"},
		"a hole, without server moves":          {[]cut{{clientSide, 5, 8, ""}, noServerMoves}, "", "disputed corrections"},
		"a hole, with neither side's moves":     {[]cut{{clientSide, 5, 8, ""}, {"move/client move/server", 0, 20, ""}}, "", "disputed corrections"},
		"the client's recording starts late":    {[]cut{{clientSide, 0, 15, ""}}, "", "disputed corrections findings"},
		"the client's recording stops":          {[]cut{{clientSide, 5, 20, ""}}, "", "disputed corrections findings"},
		"no shot events":                        {[]cut{{"shot", 2, 20, ""}}, "", "disputed findings"},
		"no shot events for a while":            {[]cut{{"shot", 2, 18, ""}}, "", "disputed findings"},
		"no moves of the client":                {[]cut{{"move/client", 2, 19, ""}}, "", "corrections findings"},
		"the server's gap":                      {[]cut{{serverSide, 2, 19, "gap"}}, "", all},
		"the server's hole":                     {[]cut{{serverSide, 2, 19, ""}}, "", all},
		"a hole too short to lose much time in": {[]cut{{serverSide, 5, 6.5, ""}}, "", "disputed refused findings"},
		"the server's recording starts late":    {[]cut{{serverSide, 0, 15, ""}}, "", all},
		"no verdicts":                           {[]cut{{"verdict", 2, 20, ""}}, "", "disputed refused findings"},
		"a gap on both sides":                   {[]cut{{clientSide + serverSide, 2, 19, "gap"}}, "", all},
		"a gap to the end":                      {[]cut{{clientSide + serverSide, 2, 20, "gap"}}, "", all},
		"a hole on both sides":                  {[]cut{{clientSide + serverSide, 2, 19, ""}}, "", all},
	} {
		for limit, setting := range limits {
			l := limitsOf(t, setting)
			l.MinChecked = explain.MinChecked
			got := verifyCut(t, l, c.session, c.cuts)
			if got.OK == strings.Contains(c.fail, limit) || len(got.Checked) == 0 {
				t.Errorf("%s, %s: got %q, having checked %v", name, limit, got.Failures, got.Checked)
			}
		}
	}
}

func TestALimitSaysHowMuchItChecked(t *testing.T) {
	l := limitsOf(t, "disputed=0 corrections=0")
	l.MinChecked = 0.75
	got := verifyCut(t, l, "", []cut{{clientSide + serverSide, 5, 10, "gap"}})
	const want = "[60 of 60 shots, and 74.5% of the time 74.5% of the time]"
	if fmt.Sprint(got.Checked) != want {
		t.Errorf("got %v, want %s", got.Checked, want)
	}
	wantFailures(t, "75%", got.Failures,
		"--max-disputed cannot be checked: events are missing for 5.1 s of the match's 20.0 s",
		"--max-corrections cannot be checked: events are missing for 5.1 s of client 1's 20.0 s")
	l.MinChecked = 0.745
	wantFailures(t, "74.5%", verifyCut(t, l, "", []cut{{clientSide + serverSide, 5, 10, "gap"}}).Failures)
}

func TestAShotInTheServersGapIsNotDisputed(t *testing.T) {
	got := verifyCut(t, limitsOf(t, "disputed=0"), "", []cut{{serverSide, 2, 19, "gap"}})
	wantFailures(t, "the gap", got.Failures, "--max-disputed cannot be checked: for 68 of 80 shots, the verdict may be among events that were lost")
}
