package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// A new diagnoser is one package, and the line that registers it.
func TestANewDiagnoserReachesEveryCommand(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds replay a second time")
	}
	s := newShell(t)
	program := buildWithStalls(s)
	// replay wants an exit code and some text, in which any run of spaces is one.
	replay := func(args string, code int, parts ...string) {
		t.Helper()
		said := s.wait(s.start(program, strings.Fields(args)...), code)
		s.wants(strings.Join(strings.Fields(said), " "), parts...)
	}
	s.write("a.jsonl", stallingMatch("a", "loading", "paused", "loading", "loading"))
	s.write("b.jsonl", stallingMatch("b", "loading", "loading", "loading"))

	replay("--help", 0, "stalls List every time that a client stood still explain", "--stall string")
	replay("stalls a.jsonl", 0, "1 2 0:02.000 0.2 paused No frame", "a.jsonl: 4 stalls, 3 that the game could have avoided")
	replay("stalls a.jsonl --faults --min-distance 0.35", 0, "1 stall, 1 that")
	replay("stalls a.jsonl --cause paused --json", 0, `{"client":1,"t":2,"number":"2","distance":0.2,"cause":"paused","fault":false,`)
	replay("stalls a.jsonl --client 1 --csv", 0, "file,client,t,number,", "a.jsonl,1,3,3,0.3,loading,,true,")
	replay("stalls a.jsonl --cause ray", 2, "none of the causes [loading paused]")

	replay("explain a.jsonl --stall 3", 0, "A stall after 3s. The game stopped to load.")
	replay("explain a.jsonl --stall 9", 2, "there is no stall 9 among the 4 (replay stalls lists them)")
	replay("explain a.jsonl --stall 3 --correction 1", 2, "none of the others can be")

	replay("clip a.jsonl --stall 3 -o clip.hsr", 0)
	replay("info clip.hsr", 0, "clip stall 3 of client 1")
	replay("explain clip.hsr", 0, "A stall after 3s.")
	replay("render clip.hsr --size 576x324 --speed 1 -o clip.gif", 0)
	s.wants(s.wait(s.start("replay", "explain", "clip.hsr"), 2), "a clip of a stall, which this version of replay does not know")

	replay("report a.jsonl --stall 3 -o report.zip", 0)
	replay("stalls report.zip", 0, "1 stall, 1 that")
	s.wants(s.unzip("report.zip", "report.md"), "A stall, with the cause `loading`", "A stall after 3s.")

	replay("stats a.jsonl", 0, "CLIENT STALLS", "3 loading, 1 paused", "3 stalls have the cause loading", "replay explain a.jsonl --client 1 --stall 4")
	replay("stats a.jsonl b.jsonl clip.hsr --total", 0, "all 7 ", "6 loading, 1 paused", "1. loading: 6 stalls in 2 matches.")
	replay("stats a.jsonl b.jsonl --total --json", 0, `"incidents":{"stalls":{"count":7,"faults":6,`)
	replay("stats a.jsonl b.jsonl --by match", 0, "MATCH MATCHES STALLS CAUSES a 1 4 3 loading, 1 paused b 1 3 3 loading")

	replay("verify a.jsonl --forbid paused", 1, "client 1, stall 2: the cause is paused.")
	replay("verify b.jsonl --forbid paused", 0)

	replay("export a.jsonl b.jsonl -o tables", 0, "with 0 shots, 0 corrections, 0 glitches, 0 desyncs, 0 rollbacks, 7 stalls and 2 findings")
	if got := exportedStalls(s); len(got) != 7 || !slices.Contains(got, stallRow{"a", "2", "paused", 2}) {
		t.Errorf("the table has %v", got)
	}
}

// buildWithStalls returns the path of a replay that has the diagnoser in testdata/stalls. It changes no file of the source.
func buildWithStalls(s *shell) string {
	const pkg = "record/internal/diagnoser/stalls"
	repo, err := filepath.Abs("../..")
	s.check(err)
	kindsFile := filepath.Join(repo, "record/explain/kinds.go")
	kinds, err := os.ReadFile(kindsFile)
	s.check(err)
	before, list, _ := strings.Cut(string(kinds), "var diagnosers = ")
	before = strings.Replace(before, "import (", `import ("github.com/hindsight/hindsight/`+pkg+`"`, 1)
	list = strings.Replace(list, "\n}", "\n{stalls.Kind, stalls.Start},\n}", 1)

	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{
		kindsFile:                             s.write("kinds.go", before+"var diagnosers = "+list),
		filepath.Join(repo, pkg, "stalls.go"): filepath.Join(repo, "cmd/e2e/testdata/stalls/stalls.go"),
	}})
	s.check(err)
	build := exec.CommandContext(s.Context(), "go", "build", "-overlay", s.write("overlay.json", string(overlay)), "-o", s.dir+"/", "../replay")
	if out, err := build.CombinedOutput(); err != nil {
		s.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(s.dir, "replay")
}

// stallingMatch returns a trace whose client stalls once a second, for each of some reasons.
func stallingMatch(id string, reasons ...string) string {
	const entities = `"entities":[{"id":1,"pos":[0,5],"radius":1}]`
	trace := fmt.Appendf(nil, `{"type":"session","version":1,"game":"stalling","match":%q,"tick_rate":10}`+"\n", id)
	for tick := range 10*len(reasons) + 5 {
		t := float64(tick) / 10
		trace = fmt.Appendf(trace, `{"type":"tick","t":%g,"tick":%d,%s}`+"\n", t, tick, entities)
		trace = fmt.Appendf(trace, `{"type":"frame","t":%g,"client":1,"render_tick":%d,%s}`+"\n", t, tick, entities)
		if tick > 0 && tick%10 == 0 {
			trace = fmt.Appendf(trace, `{"type":"stall","t":%g,"client":1,"why":%q}`+"\n", t, reasons[tick/10-1])
		}
	}
	return string(trace)
}

type stallRow struct {
	Match  string  `parquet:"match,optional"`
	Number string  `parquet:"number"`
	Cause  string  `parquet:"cause"`
	T      float64 `parquet:"t"`
}

func exportedStalls(s *shell) (all []stallRow) {
	paths, err := filepath.Glob(filepath.Join(s.dir, "tables/stalls/*.parquet"))
	s.check(err)
	for _, path := range paths {
		rows, err := parquet.ReadFile[stallRow](path)
		s.check(err)
		all = append(all, rows...)
	}
	return all
}

func (s *shell) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// write makes a file in the shell's folder, and returns its path.
func (s *shell) write(name, text string) string {
	path := filepath.Join(s.dir, name)
	s.check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (s *shell) unzip(name, member string) string {
	archive, err := zip.OpenReader(filepath.Join(s.dir, name))
	s.check(err)
	text, err := fs.ReadFile(archive, member)
	s.check(err)
	s.check(archive.Close())
	return string(text)
}
