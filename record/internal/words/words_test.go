package words_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/words"
)

func TestWording(t *testing.T) {
	forty := strings.Repeat("é", 40)
	for _, c := range [][2]string{
		{words.Printable("a\x1b[2J\n\u202eb\xff"), `a\x1b[2J\n\u202eb\ufffd`},
		{words.Printable("\nä"), `\nä`},
		{words.Short(forty), forty}, {words.Short(forty + "x"), forty + "…"},
		{words.Name(&record.Entity{ID: record.Int(2), Kind: "ship", Name: "Ada"}), "Ada"},
		{words.Name(&record.Entity{ID: record.Int(2), Kind: "ship"}), "ship 2"},
		{words.Name(&record.Entity{ID: record.Int(2)}), "entity 2"},
		{words.List(nil), ""}, {words.List([]string{"a"}), "a"}, {words.List([]string{"a", "b"}), "a and b"},
		{words.List([]string{"a", "b", "c"}), "a, b and c"},
		{words.Counted(1, "shot"), "1 shot"}, {words.Counted(0, "shot"), "0 shots"},

		{words.Clock(62500 * time.Millisecond), "1:02.500"}, {words.Clock(-time.Second), "-0:01.000"},
		{words.Clock(-time.Microsecond), "0:00.000"}, {words.Clock(time.Hour), "1:00:00.000"},
		{words.Clock(2*time.Hour + 61001*time.Millisecond), "2:01:01.001"},
		{words.Distance(12.34, "px"), "12.3 px"}, {words.Distance(-0.01234, ""), "-0.012"}, {words.Distance(1e-5, ""), "0.0"},
		{words.Distance(0.996, ""), "1.0"}, {words.Distance(2e9, ""), "2e+09"},
		{words.Length(0.12, "m"), "12 cm"}, {words.Length(0.004, "m"), "4.0 mm"}, {words.Length(2, "m"), "2.0 m"},
		{words.Length(0.12, "px"), "0.12 px"}, {words.Length(0, "m"), "0.0 m"},
		{words.Number(60), "60"}, {words.Number(59.94), "59.94"}, {words.Number(1.0 / 60), "0.0167"},
		{words.Number(1e-6), "0"}, {words.Number(1e20), "1e+20"},
		{words.Degrees(0.001), "less than 0.01°"}, {words.Degrees(2), "2.0°"},
		{words.Place(geom.Vec{X: 12.04, Y: -0.01}), "(12, 0)"}, {words.PlaceTo(geom.Vec{X: 1, Y: 0.0126, Z: 3}, 1000), "(1, 0.013, 3)"},
		{words.Ticks(2), "2.0"}, {words.Ticks(0.03), "0.03"}, {words.Ticks(-0.001), "0.0"}, {words.Ticks(1e20), "1e+20"},
		{words.AheadOrBehind(2), "2.0 ticks ahead"}, {words.AheadOrBehind(-2), "2.0 ticks behind"},
		{words.Lead("Story.", "", "Proof."), "Story.\n\nEvidence: Proof."},
		{words.Lead("Story.", "This.", "Proof."), "Story.\n\nWhat to check: This.\n\nEvidence: Proof."},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestParagraphsWrapAt96Columns(t *testing.T) {
	fits := strings.Repeat("x", 47) + " " + strings.Repeat("y", 48)
	if got := words.Lead(fits+" "+fits+"y", "", ""); !strings.HasPrefix(got, fits+"\n"+strings.Replace(fits, " ", "\n", 1)) {
		t.Errorf("got %q", got)
	}
}

func TestParseClock(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"8.3": 8300 * time.Millisecond, "1:02.5": 62500 * time.Millisecond, "1:00:00": time.Hour, "-1:00": -time.Minute, "90s": 90 * time.Second,
	} {
		if got, err := words.ParseClock(text); got != want || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "soon", "1:2:3:4", "1m3"} {
		if _, err := words.ParseClock(text); err == nil {
			t.Errorf("%q is taken for a time", text)
		}
	}
}

func TestSecondsHaveNoStrayDecimals(t *testing.T) {
	if got := words.Seconds(1128 * time.Millisecond); got != 1.128 {
		t.Errorf("got %v", got)
	}
}

func TestWithoutTicks(t *testing.T) {
	for text, want := range map[string]string{
		"it rewound to tick %s, at tick %.0f": "it rewound to %s ms, at %.0f ms",
		"rewinding %s ticks":                  "rewinding %s ms",
		"the server's ticks end":              "the server's states end",
		"the tick drawn, and other ticks":     "the time drawn, and other times",
		"a joystick":                          "a joystick",
	} {
		if got := words.WithoutTicks(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
