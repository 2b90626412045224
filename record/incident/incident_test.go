package incident_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
)

var stall = &incident.Kind{Name: "stall", Causes: []incident.Entry{
	{Cause: "disk", Headline: "It loaded.", Advice: "Look at loading.", Details: []incident.DetailEntry{{Detail: "shader", Advice: "Compile earlier."}, {Detail: "sound", Headline: "A sound loaded."}}},
}}

func aStall() *incident.Incident {
	return &incident.Incident{
		Kind: stall, Client: record.Int(3), T: 5 * time.Second, Number: "7", Cause: "disk", Detail: "shader", Fault: true,
		Size: record.Some(1.5), Explanation: "It stood still.", From: 4 * time.Second, To: 6 * time.Second,
	}
}

func ExampleKind_Listing() {
	table := stall.Listing()
	row, _ := json.Marshal(table.Row(aStall(), "match.hsr"))
	fmt.Println(stall.Names(), table.Cells(aStall()))
	fmt.Println(string(row))
	// Output:
	// stalls [3 7 0:05.000 1.5 disk/shader * It stood still.]
	// {"file":"match.hsr","client":3,"t":5,"number":"7","distance":1.5,"cause":"disk","detail":"shader","fault":true,"explanation":"It stood still."}
}

func TestWhatIsAbsentIsLeftOutOfARow(t *testing.T) {
	in := &incident.Incident{Kind: stall, Cause: "disk"}
	cells, row := stall.Listing().Cells(in), stall.Listing().Row(in, "").(incident.Row)
	if !slices.Equal(cells[3:5], []string{"-", "disk"}) || row.Distance != nil || len(cells) != len(stall.Listing().Headings) {
		t.Errorf("got %q and %+v", cells, row)
	}
}

func TestAClipListsOnlyItsSubjectWithinItsRange(t *testing.T) {
	own := aStall().Clip()
	changed := func(change func(*record.Clip)) record.Clip {
		clip := own
		change(&clip)
		return clip
	}
	for name, c := range map[string]struct {
		clip record.Clip
		want bool
	}{
		"its own":            {own, true},
		"its own, cut down":  {changed(func(c *record.Clip) { c.From, c.To = 5*time.Second, 5*time.Second }), true},
		"a range":            {record.Clip{To: time.Minute}, true},
		"an earlier range":   {record.Clip{To: time.Second}, false},
		"a later range":      {record.Clip{From: time.Minute, To: time.Hour}, false},
		"another client's":   {changed(func(c *record.Clip) { c.Client = record.Int(4) }), false},
		"another number's":   {changed(func(c *record.Clip) { c.Number = "8" }), false},
		"that of a shot":     {record.Clip{To: time.Minute, Client: record.Int(3), Shot: record.Int(7)}, false},
		"that of correction": {record.Clip{To: time.Minute, Client: record.Int(3), Correction: record.Some[int64](7)}, false},
	} {
		if got := aStall().ListedIn(c.clip); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAKindMayCutItsOwnClips(t *testing.T) {
	in := aStall()
	in.Kind = &incident.Kind{Clip: func(in *incident.Incident) record.Clip { return record.Clip{To: in.T} }}
	if got := in.Clip(); got != (record.Clip{To: in.T}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnEntryIsAsExactAsTheDetailAllows(t *testing.T) {
	for detail, want := range map[incident.Detail]string{
		"": "It loaded. Look at loading.", "shader": "It loaded. Compile earlier.", "sound": "A sound loaded. Look at loading.",
	} {
		if e := stall.Entry("disk", detail); e.Headline+" "+e.Advice != want {
			t.Errorf("%q: got %+v", detail, e)
		}
	}
	if e := stall.Entry("network", ""); e.Cause != "" {
		t.Errorf("got %+v", e)
	}
}

func ExampleKind_Noun() {
	glitch := &incident.Kind{Name: "glitch", Plural: "glitches"}
	fmt.Println(glitch.Noun(0), glitch.Noun(1), glitch.Noun(2))
	// Output: glitches glitch glitches
}
