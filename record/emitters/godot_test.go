package emitters

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
)

// project is the folder of a copy of a Godot project, which has the scripts that replay emitter prints.
type project string

func copyProject(t testing.TB, from string) project {
	t.Helper()
	p := project(t.TempDir())
	scripts, err := filepath.Glob(filepath.Join(from, "*.gd"))
	scenes, _ := filepath.Glob(filepath.Join(from, "*.tscn"))
	for _, file := range slices.Concat(scripts, scenes, []string{filepath.Join(from, "project.godot")}) { // but no trace of an earlier run
		text, readErr := os.ReadFile(file)
		err = errors.Join(err, readErr, os.WriteFile(p.file(filepath.Base(file)), text, 0o600))
	}
	err = errors.Join(err, os.WriteFile(p.file("hindsight.gd"), []byte(godotScript("../hindsight.gd")), 0o600),
		os.WriteFile(p.file("hindsight_node.gd"), GodotNode(), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (p project) file(name string) string { return filepath.Join(string(p), name) }

// change replaces some text of a file.
func (p project) change(t *testing.T, name, from, to string) {
	t.Helper()
	text, err := os.ReadFile(p.file(name))
	if err != nil || !bytes.Contains(text, []byte(from)) {
		t.Fatalf("%s has no %q: %v", name, from, err)
	}
	if err := os.WriteFile(p.file(name), bytes.Replace(text, []byte(from), []byte(to), 1), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (p project) command(t testing.TB, env ...string) *exec.Cmd {
	cmd := command(t, "godot3-server", "--path", string(p), "--fixed-fps", "60")
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

func shotsOf(t *testing.T, path string) []*explain.Shot {
	t.Helper()
	shots, err := explain.Shots(open(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return shots
}

// disputesAndHits counts the shots of each cause but agreement, and lists what the server's hits were on.
func disputesAndHits(shots []*explain.Shot) (disputes map[explain.Cause]int, hit []string) {
	disputes = map[explain.Cause]int{}
	parts := map[string]bool{}
	for _, shot := range shots {
		if shot.Cause != explain.Agreed {
			disputes[shot.Cause]++
		}
		if shot.Verdict == record.Hit {
			parts[shot.Target.String()+" "+shot.Part()] = true
		}
	}
	return disputes, slices.Sorted(maps.Keys(parts))
}

// wantSound fails unless every shot agrees, the hits are on just these parts, and there is no finding or problem.
func wantSound(t *testing.T, path string, parts ...string) {
	t.Helper()
	shots := shotsOf(t, path)
	disputes, hit := disputesAndHits(shots)
	if diff := cmp.Diff(parts, hit); diff != "" || len(disputes) > 0 {
		t.Errorf("disputes: %v\n%s", disputes, diff)
	}
	if !slices.ContainsFunc(shots, func(s *explain.Shot) bool { return s.Verdict == record.Miss }) {
		t.Error("no shot missed")
	}
	if stats, err := explain.Summarize(open(t, path)); err != nil || len(stats.Findings) > 0 {
		t.Errorf("findings: %v, %+v", err, stats)
	}
	checked, err := check.Read(open(t, path))
	if err != nil || len(checked.Mistakes)+len(checked.Doubts)+len(checked.Warnings) > 0 {
		t.Errorf("check: %v, %+v", err, checked)
	}
}

func TestTheGodotRangeIsBlamedOnlyWhenItDoesNotRewind(t *testing.T) {
	t.Parallel()
	playRange := func(from, to string, env ...string) string {
		p := copyProject(t, "../../docs/examples/godot")
		p.change(t, "range.gd", from, to)
		_, trace, _ := strings.Cut(string(output(t, p.command(t, env...))), "Wrote ")
		return strings.TrimSpace(trace)
	}
	wantSound(t, playRange("", ""), "2 head", "2 torso")
	wantSound(t, playRange("DELAY = 3", "DELAY = 9"), "2 head", "2 torso")
	if disputes, _ := disputesAndHits(shotsOf(t, playRange("", "", "NO_REWIND=1"))); disputes[explain.RewindTime] < 15 || len(disputes) != 1 {
		t.Errorf("without a rewind, the causes are %v", disputes)
	}
}

// playYard runs the node's example, and returns the merged recording.
func playYard(t *testing.T, physics, fault string, lean bool) string {
	t.Helper()
	p := copyProject(t, "../../docs/examples/godot-node")
	p.change(t, "project.godot", "[application]", "[physics]\n3d/physics_engine=\""+physics+"\"\n[application]")
	if lean {
		p.change(t, "hindsight_node.gd", "var lean: bool = false", "var lean: bool = true")
	}
	said, err := p.command(t, "FAULT="+fault).CombinedOutput()
	if err != nil || report.Match(said) || bytes.Contains(said, []byte("SCRIPT ERROR")) {
		t.Fatalf("%v\n%.4000s", err, said)
	}
	server, serverErr := edit.Seekable(open(t, p.file("server.jsonl")))
	client, clientErr := edit.Seekable(open(t, p.file("client-1.jsonl")))
	if err := errors.Join(serverErr, clientErr); err != nil {
		t.Fatal(err)
	}
	var merged bytes.Buffer
	_, err = edit.Merge(&merged, []*record.Reader{server, client})
	if err := errors.Join(err, os.WriteFile(p.file("match.hsr"), merged.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return p.file("match.hsr")
}

func TestTheGodotNodeFindsThePlantedFaultAndNoOther(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ physics, fault, want string }{
		{"Bullet", "", ""},
		{"GodotPhysics", "", ""},
		{"Bullet", "no_rewind", "rewind_time/"},
		{"Bullet", "animation", "history/animation"},
		{"Bullet", "physics", "hit_test/present"},
	} {
		t.Run(c.physics+" "+c.fault, func(t *testing.T) {
			t.Parallel()
			match := playYard(t, c.physics, c.fault, false)
			stats, err := explain.Summarize(open(t, match))
			if err != nil {
				t.Fatal(err)
			}
			var found []string
			for _, f := range stats.Findings {
				found = append(found, f.Kind+"/"+string(f.Detail))
			}
			if got := strings.Join(found, " "); got != c.want {
				t.Errorf("the findings are %q, want %q", got, c.want)
			}
			if c.fault == "" {
				wantSound(t, match, "Giant arm", "Giant head", "Giant torso", "Runner arm", "Runner head", "Runner torso")
			}
			readme, err := os.ReadFile("../../README.md")
			if c.fault == "animation" && !strings.Contains(strings.Join(strings.Fields(string(readme)), " "), stats.Findings[0].Text) {
				t.Errorf("the README must quote %q (%v)", stats.Findings[0].Text, err)
			}
		})
	}
}

func TestALeanGodotNodeFindsTheSameDisputes(t *testing.T) {
	t.Parallel()
	wantSound(t, playYard(t, "Bullet", "", true), "Giant arm", "Giant head", "Giant torso", "Runner arm", "Runner head", "Runner torso")
	for _, fault := range []string{"no_rewind", "animation"} {
		full, _ := disputesAndHits(shotsOf(t, playYard(t, "Bullet", fault, false)))
		lean, _ := disputesAndHits(shotsOf(t, playYard(t, "Bullet", fault, true)))
		if diff := cmp.Diff(full, lean); diff != "" || len(full) == 0 {
			t.Errorf("%s: %v\n%s", fault, full, diff)
		}
	}
}

// playScene plays a scene of testdata/scenes/host.gd, which has the node as an autoload.
func playScene(t *testing.T, scene string) (trace string, problems []string) {
	t.Helper()
	t.Parallel()
	p := copyProject(t, "testdata/scenes")
	return p.file("match.jsonl"), play(t, p.command(t, "SCENE="+scene))
}

func firstFrame(t *testing.T, trace string) record.Frame {
	t.Helper()
	for event := range open(t, trace).Events() {
		if frame, ok := event.(record.Frame); ok {
			return frame
		}
	}
	t.Fatal("there is no frame")
	return record.Frame{}
}

func TestTheGodotNodeRecordsWhatThePhysicsTests(t *testing.T) {
	trace, problems := playScene(t, "bodies")
	if problems != nil {
		t.Errorf("reported %q", problems)
	}
	wantSound(t, trace, "7 helmet", "area body", "doubled body", "pair body", "pair body2", "stretched body")
	frame := firstFrame(t, trace)
	if !record.Find(frame.Entities, record.Int(1)).Predicted || record.Find(frame.Entities, record.Int(7)).Life.Value != 3 || frame.Extra.Get("mode") != "snap" {
		t.Errorf("the frame is %+v", frame)
	}
	// The camera sees 90 degrees across a picture that is twice as wide as it is high.
	if camera := frame.Camera().Value; math.Abs(camera.FOV.Value-53.13) > 0.01 || camera.Aim.Unit() != (geom.Vec{Z: -1}) {
		t.Errorf("the camera is %+v", camera)
	}
}

func TestTheGodotNodeRecordsA2DGame(t *testing.T) {
	trace, problems := playScene(t, "flat")
	if session := open(t, trace).Session(); problems != nil || session.Units != "px" || session.Details().Up != "" {
		t.Errorf("reported %q, and the session is %+v", problems, session)
	}
	wantSound(t, trace, "ball body", "doubled body", "mirrored body")

	// A ray cannot meet triangles in its own plane, so each is tested from above, at just past a shot's wall.
	walls, shots := levelAndShots(t, trace)
	met, inside := 0, 0
	for _, shot := range shots {
		if wall := shot.Details().Wall; wall.Set {
			covers := func(past float64) bool {
				at := geom.Aim(shot.Origin, shot.Aim, math.Inf(1)).At(wall.Value + past)
				return walls.Cast(geom.Ray{Origin: at.Add(geom.Vec{Z: -1}), Dir: geom.Vec{Z: 1}, Range: 2}).Set
			}
			met++
			if covers(3) && !covers(-0.1) {
				inside++
			}
		}
	}
	if met < 100 || inside < met*9/10 { // some only graze a corner
		t.Errorf("%d shots met a wall, and %d of them entered the mesh there", met, inside)
	}
}

func levelAndShots(t *testing.T, trace string) (walls *level.Level, shots []record.Shot) {
	t.Helper()
	walls = &level.Level{}
	for event := range open(t, trace).Events() {
		switch e := event.(type) {
		case record.Shot:
			shots = append(shots, e)
		case record.Custom:
			mesh, err := e.Mesh()
			if err != nil {
				t.Fatal(err)
			}
			walls.Add(mesh)
		}
	}
	return walls, shots
}

func TestTheGodotNodesLevelIsWhereThePhysicsHasIt(t *testing.T) {
	trace, problems := playScene(t, "level")
	if problems != nil {
		t.Errorf("reported %q", problems)
	}
	const solids = 7 // the shots go to each in turn, and then to an area, which is no wall
	var met, matched [solids + 1]int
	walls, shots := levelAndShots(t, trace)
	for _, shot := range shots {
		number := int(shot.RenderTick)
		physics, mesh := shot.Details().Wall, walls.Cast(geom.Aim(shot.Origin, shot.Aim, math.Inf(1)))
		if mesh.Set && !physics.Set {
			t.Errorf("shot %d meets only the mesh", number)
		}
		if physics.Set {
			met[number%(solids+1)]++
		}
		if physics.Set && mesh.Set && math.Abs(physics.Value-mesh.Value) < 0.2 {
			matched[number%(solids+1)]++
		}
	}
	for i := range solids {
		if met[i] < 10 || matched[i] < met[i]*3/4 { // a round shape's triangles lie a little inside it
			t.Errorf("solid %d stopped %d shots, and its mesh %d of those", i, met[i], matched[i])
		}
	}
}

func TestAShapeThatTheGodotNodeCannotRecordIsNotBlamedOnTheGame(t *testing.T) {
	trace, problems := playScene(t, "barrels")
	wantOneProblem(t, problems, "a CylinderShape")
	if disputes, _ := disputesAndHits(shotsOf(t, trace)); len(disputes) != 1 || disputes[explain.NoEvidence] == 0 {
		t.Errorf("the causes are %v", disputes)
	}
}

func TestTheGodotNodeSaysWhatItCannotRecord(t *testing.T) {
	trace, problems := playScene(t, "mistakes")
	if text, err := os.ReadFile(trace); !bytes.Contains(text, []byte(`"shot":0,"tick":0,"verdict":"refused"`)) {
		t.Errorf("the refusal is missing (%v)", err)
	}
	if !slices.EqualFunc(problems, []string{
		"must both be Vector3", "rules is in the group but has no transform", "egg/CollisionShape is scaled unevenly",
		"area has no collision shape that shots hit", "CylinderShape is recorded without a hitbox", "sheared/CollisionShape is scaled unevenly",
		"egg needs a name of its own", "no variable named render_tik", "set player",
	}, strings.Contains) {
		t.Errorf("reported:\n%s", strings.Join(problems, "\n"))
	}
}
