package edit_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// inEveryForm checks an incident's diagnosis, and returns the text of its clip in each form.
func inEveryForm(t *testing.T, r *record.Reader, in *incident.Incident, standing string) (texts []string) {
	t.Helper()
	if in.Starred() != standing {
		t.Fatalf("the recording gives %s, want %s", in.Starred(), standing)
	}
	for form := range forms {
		texts = append(texts, text(wantSameStory(t, r, in, form)))
	}
	return texts
}

// rewritten returns a recording in whose trace some text has been replaced.
func rewritten(r *record.Reader, oldAndNew ...string) *record.Reader {
	return open([]byte(strings.NewReplacer(oldAndNew...).Replace(text(r))))
}

// headshot is aimed at the head, and hits the part given on the server, which rewinds too little.
const headshot = `{"type":"session","version":1,"tick_rate":60}
{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[{"id":"ID","pos":[5,0]},{"id":"ID","part":"HEAD","pos":[5,0],"radius":1},{"id":"ID","part":"BODY","pos":[5,-3],"radius":1}]}
{"type":"shot","t":0,"client":1,"shot":1,"origin":[0,0],"aim":[1,0],"render_tick":1,"weapon":"FIRED"}
{"type":"verdict","t":0.1,"client":1,"shot":1,"tick":7,"verdict":"hit","target":"ID","part":"BODY","weapon":"JUDGED","hits":[{"target":"ID","part":"BODY"}],"rewind_tick":4,` +
	`"rewound":[{"id":"ID","pos":[5,3]},{"id":"ID","part":"HEAD","pos":[5,3],"radius":1},{"id":"ID","part":"BODY","pos":[5,0],"radius":1}]}`

func TestScrubbingKeepsNamesApartAndTogether(t *testing.T) {
	for name, c := range map[string]struct {
		names      []string
		kept, gone string // by plain scrubbing
	}{
		"plain names":        {nil, "HEAD", "[removed"},
		"bones":              {[]string{"HEAD", "Skeleton3D/BoneAttachment3D/Head", "BODY", "Skeleton3D/BoneAttachment3D2/Body"}, "BoneAttachment3D/Head", "[removed"},
		"paths":              {[]string{"HEAD", "/home/jo/head", "BODY", "/home/jo/body"}, "[removed b]", "/home"},
		"an ID like a key":   {[]string{`"ID"`, `"0123456789abcdef0123456789abcdef"`}, `[{"target":"0123`, "[removed"},
		"an address for ID":  {[]string{`"ID"`, `"10.0.0.7:4000"`}, `[{"target":"anon1"`, "10.0.0"},
		"a weapon's case":    {[]string{"FIRED", "Zapper", "JUDGED", "zapper"}, "Zapper", "[removed"},
		"a common one's too": {[]string{"FIRED", "RocketLauncher", "JUDGED", "rocketlauncher"}, "rocketlauncher", "[removed"},
	} {
		t.Run(name, func(t *testing.T) {
			names := slices.Concat(c.names, []string{"FIRED", "rifle", "JUDGED", "rifle"})
			r := rewritten(open([]byte(headshot)), names...)
			in := incidentsOf(r)[0]
			if !in.Fault {
				t.Fatalf("the recording gives %s", in.Starred())
			}
			if got := inEveryForm(t, r, in, in.Starred())[1]; !strings.Contains(got, c.kept) || strings.Contains(got, c.gone) {
				t.Errorf("want %s and no %s in:\n%s", c.kept, c.gone, got)
			}
		})
	}
}

// slipperyWalk has corrections that come from the server's "traction".
func slipperyWalk(oldAndNew ...string) (*record.Reader, *incident.Incident) {
	w := testmatch.Walk{Mishap: testmatch.Slippery, Inputs: 130, Scale: 1, Delay: 2}
	r := rewritten(testmatch.Read(w.Session(), w.Events()), oldAndNew...)
	return r, incidentsOf(r)[2]
}

func TestScrubbingKeepsMovesComparable(t *testing.T) {
	const asState, asControl = `},"state":{"grounded":true,"traction"`, `,"traction"`
	for name, c := range map[string]struct {
		edits      []string
		standing   string
		kept, gone string
	}{
		"plain state":         {nil, "movement *", `"traction":0.5`, "[removed"},
		"keys on a keyboard":  {[]string{asState, `,"moveKeys"`}, "controls *", `"moveKeys":0.5`, "[removed"},
		"a plain control":     {[]string{asState, asControl}, "controls *", `"traction":0.5`, "[removed"},
		"a secret that moves": {[]string{`"traction":0.5`, `"pin":482913`, `"traction":1`, `"pin":482914`}, "movement *", `"pin":"[removed b]"`, ":48291"},
		"a key in the state":  {[]string{`"traction":0.5`, `"doorKey":482913`, `"traction":1`, `"doorKey":482914`}, "movement *", "[removed b]", ":48291"},
		"a key of an API":     {[]string{`"forward":1`, `"apiKey":482913`}, "movement *", `"apiKey":"[removed a]"`, ":48291"},
		"a nested secret":     {[]string{`"grounded":true`, `"door":{"pin":482913}`}, "movement *", `{"pin":"[removed a]"}`, ":48291"},
	} {
		t.Run(name, func(t *testing.T) {
			r, in := slipperyWalk(c.edits...)
			texts := inEveryForm(t, r, in, c.standing)
			if !strings.Contains(texts[1], c.kept) || strings.Contains(texts[1], c.gone) || strings.Contains(texts[2], c.gone) {
				t.Errorf("want %s and no %s in:\n%.900s\n\n%.900s", c.kept, c.gone, texts[1], texts[2])
			}
		})
	}
}

func TestAnonymizingNumbersLongLivesAnewInOrder(t *testing.T) {
	for _, c := range []struct{ prefix, first, second string }{{"", "1", "2"}, {"7656119800000000", "100001", "100002"}} {
		w := testmatch.Walk{Mishap: testmatch.Respawn, Inputs: 100, Scale: 1, Delay: 2}
		r := rewritten(testmatch.Read(w.Session(), w.Events()), `"life":`, `"life":`+c.prefix)
		got := inEveryForm(t, r, incidentsOf(r)[1], "teleport")[2]
		first, second := strings.Index(got, `"life":`+c.first), strings.Index(got, `"life":`+c.second)
		if strings.Contains(got, "76561198") || first < 0 || second < first {
			t.Errorf("lives %s and %s are at %d and %d in:\n%.900s", c.first, c.second, first, second, got)
		}
	}
}

func TestAClipIsRefusedIfScrubbingChangesItsRow(t *testing.T) {
	// The sides agree, but one prints its number otherwise. Stand-ins can only show that as a difference.
	file := strings.NewReplacer("FIRED", "rifle", "JUDGED", "rifle", `"BODY","weapon"`, `"HEAD","effect":{"FIELD":7.0},"weapon"`,
		`"render_tick":1,"weapon"`, `"render_tick":1,"effect":{"FIELD":7},"weapon"`, `"part":"BODY"}]`, `"part":"HEAD"}]`, `"rewind_tick":4`, `"rewind_tick":1`,
		`"HEAD","pos":[5,3]`, `"HEAD","pos":[5,0]`, `"BODY","pos":[5,0]`, `"BODY","pos":[5,-3]`, `"ID","pos":[5,3]`, `"ID","pos":[5,0]`).Replace(headshot)
	r := rewritten(open([]byte(file)), "FIELD", "damage")
	inEveryForm(t, r, incidentsOf(r)[0], "agreed")

	r = rewritten(open([]byte(file)), "FIELD", "pin")
	for form, want := range map[int]string{1: "taking out secrets would tell another story", 2: "anonymizing would tell another story"} {
		var out bytes.Buffer
		err := edit.ClipIncident(&out, r, incidentsOf(r)[0], edit.ClipOptions{Scrubber: forms[form].scrubber()})
		if got := fmt.Sprint(err); out.Len() > 0 || !strings.Contains(got, want+": shot 1 of client 1 at 0:00.000 would go from agreed") {
			t.Errorf("it wrote %d bytes, and says: %v", out.Len(), err)
		}
	}
}

// exchange is a shot that hits, with each side's name for the weapon.
func (d *duel) exchange(t float64, number int, fired, judged string) {
	d.fire(t, number)
	d.judge(t+0.05, number, t, record.Hit)
	last := len(d.events) - 1
	d.events[last-1] = d.events[last-1].(record.Shot).With(record.ShotDetails{Weapon: fired})
	d.events[last] = d.events[last].(record.Verdict).With(record.VerdictDetails{Weapon: judged})
}

// wantShort fails for a clip that was mended with more time, where a survey would do.
func wantShort(t *testing.T, r *record.Reader, in *incident.Incident) {
	t.Helper()
	if start, end, _ := wantSameStory(t, r, in, 0).Span(); end-start > 8*time.Second {
		t.Errorf("the clip runs from %v to %v", start, end)
	}
}

func TestAClipKnowsWhatTheRestShowedOfItsWeapons(t *testing.T) {
	for standing, elsewhere := range map[string][2]string{"ray/weapon": {"Zapper", "Zapper"}, "agreed": {"Zapper", "Blaster"}} {
		d := &duel{rate: 20}
		d.exchange(2, 1, "Zapper", "Blaster")
		d.exchange(28, 2, elsewhere[0], elsewhere[1])
		r := d.read()
		in := incidentsOf(r)[0]
		if got := inEveryForm(t, r, in, standing)[2]; strings.Contains(strings.ToLower(got), "zapper") {
			t.Errorf("the name is in:\n%.900s", got)
		}
		wantShort(t, r, in)
	}
}

func TestAClipKnowsWhetherItsClientWritesImpacts(t *testing.T) {
	m := testmatch.Range{Shots: 60, Targets: 1, Scale: 1, Delay: 6, Flight: 10, Lifetime: 20}
	for standing, impacts := range map[string]int{"no_evidence": 1, "unpredicted": 0} {
		left := m.Shots
		events := slices.DeleteFunc(m.Events(), func(e record.Event) bool {
			if e.Type() == "impact" {
				left--
			}
			return e.Type() == "impact" && left >= impacts
		})
		r := testmatch.Read(m.Session(), events)
		inEveryForm(t, r, incidentsOf(r)[0], standing)
		wantShort(t, r, incidentsOf(r)[0])
	}
}

// silentServer has a shot with no verdict. Only the server's next tick, some time later, shows that none was on its way.
func silentServer(nextTick float64) (*record.Reader, *incident.Incident) {
	d := &duel{rate: 20}
	d.fire(2, 1)
	tick := func(t float64) record.Event {
		return record.Tick{T: seconds(t), Tick: int64(t * d.rate), Entities: target}
	}
	r := testmatch.Read(record.Session{TickRate: d.rate}, slices.Concat([]record.Event{tick(1.9)}, d.events, []record.Event{tick(nextTick), tick(200)}))
	return r, incidentsOf(r)[0]
}

func TestAClipTakesMoreTimeIfItsRowNeedsThat(t *testing.T) {
	for _, nextTick := range []float64{6, 20, 60} {
		r, in := silentServer(nextTick)
		if _, end, _ := wantSameStory(t, r, in, 0).Span(); end != seconds(nextTick) || in.Standing() != "unanswered" {
			t.Errorf("with a tick at %v s, the clip of %s ends at %v", nextTick, in.Standing(), end)
		}
	}
}

func TestAClipIsRefusedIfItsRowNeedsFarMore(t *testing.T) {
	r, in := silentServer(100)
	var out bytes.Buffer
	err := edit.Clip(&out, r, in.Clip(), edit.ClipOptions{})
	if out.Len() > 0 || !strings.Contains(fmt.Sprint(err), "shot 1 of client 1 at 0:02.000 would go from unanswered") {
		t.Errorf("it wrote %d bytes, and says: %v", out.Len(), err)
	}
}

func TestAClipListsOnlyItsOwnOfTwoShotsWithOneNumber(t *testing.T) {
	d := &duel{rate: 20}
	for i, outcome := range []record.Outcome{record.Hit, record.Refused, record.Hit} {
		at := 2 + 0.5*float64(i)
		d.fire(at, 1)
		d.judge(at+0.05, 1, at, outcome)
	}
	r := d.read()
	for _, in := range incidentsOf(r) {
		if got := incidentsOf(wantSameStory(t, r, in, 0)); len(got) != 1 {
			t.Errorf("the clip of the shot at %v lists %d", in.T, len(got))
		}
	}
}

func TestAClipIsOfTheRoundThatHasItsIncident(t *testing.T) {
	var events []record.Event
	for _, outcome := range []record.Outcome{record.Hit, record.Refused} {
		d := &duel{rate: 10}
		d.fire(2, 1)
		d.judge(2.05, 1, 2, outcome)
		for e := range d.read().Events() {
			events = append(events, record.Clone(e))
		}
	}
	r := testmatch.Read(record.Session{TickRate: 10}, events)
	all := incidentsOf(r)
	inEveryForm(t, r, all[0], "agreed")
	inEveryForm(t, r, all[1], "rule *")
}

func TestAClipNamesItsPelletUnlessThatIsTheMostTelling(t *testing.T) {
	m := testmatch.Random(1)
	m.Length = time.Second
	r := testmatch.Read(m.Session(), m.Events())
	shots := must(explain.Shots(r))
	pull := explain.PullOf(shots, shots[0])
	for _, pellet := range pull {
		clipped := wantSameStory(t, r, pellet.Incident(), 2)
		named := clipped.Session().Details().ClipPellet
		if named.Set == (pellet == pull.Telling()) || named.Set && named != pellet.Pellet || len(incidentsOf(clipped)) != 4 {
			t.Errorf("the clip of pellet %v names %v", pellet.Pellet, named)
		}
		if again := wantSameStory(t, clipped, pull.Telling().Incident(), 0).Session().Details().ClipPellet; again.Set {
			t.Errorf("a clip of the most telling pellet, cut from that, names %v", again)
		}
	}
}

func TestCheckSuspectsAClipOnlyOfWhatTheWholeHas(t *testing.T) {
	for doubts, lifeChanges := range []bool{true, false} {
		var events []record.Event
		for n := range int64(600) {
			row := record.Entity{ID: record.Int(1), Pos: geom.Vec{X: float64(n) / 100}, Radius: 1, Life: record.Some[int64](0)}
			if n > 100 {
				row.Pos.Y = 50
			}
			if n > 500 && lifeChanges {
				row.Life.Value = 1
			}
			events = append(events, record.Tick{T: time.Duration(n) * time.Second / 60, Tick: n, Entities: []record.Entity{row}})
		}
		r := testmatch.Read(record.Session{TickRate: 60}, events)
		part := record.Clip{From: time.Second, To: 3 * time.Second}
		for _, form := range forms {
			clipped := clip(r, part, edit.ClipOptions{Scrubber: form.scrubber()})
			again := clip(clip(r, part, edit.ClipOptions{}), part, edit.ClipOptions{Scrubber: form.scrubber()})
			for _, c := range []*record.Reader{clipped, again} {
				if got := must(check.Read(c)); len(got.Doubts) != doubts {
					t.Errorf("%s: want %d doubts, got %+v", form.name, doubts, got.Doubts)
				}
			}
		}
	}
}

func TestAClipOfAnotherKindHasTheLevelAroundItsPlayer(t *testing.T) {
	w := testmatch.Walk{Inputs: 900, Scale: 1, Delay: 2, NoMoves: true}
	events := w.Events()
	var mesh record.Mesh
	for _, e := range events { // a triangle where the player is in the range, and one where it was long before
		if f, ok := e.(record.Frame); ok && (f.T == time.Second || f.T == 11*time.Second) {
			at, n := f.Entities[0].Pos, len(mesh.Vertices)
			mesh.Vertices = append(mesh.Vertices, at, at.Add(geom.Vec{X: 0.1}), at.Add(geom.Vec{Z: 0.1}))
			mesh.Triangles = append(mesh.Triangles, [3]int{n, n + 1, n + 2})
		}
	}
	clipped := clip(testmatch.Read(w.Session(), append(mesh.Events(0), events...)), glitch, edit.ClipOptions{})
	got := must(must(clipped.Next()).(record.Custom).Mesh())
	if len(got.Triangles) != 1 || !slices.Contains(got.Vertices, mesh.Vertices[3]) {
		t.Errorf("it has %+v of %+v", got, mesh)
	}
}
