package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// The contract is a list of facts about the released programs, one a line. Today's programs may
// add facts, and must keep every one that is there. The files beside it were made by a release.
const (
	releasedDir  = "testdata/released"
	contractFile = releasedDir + "/contract.txt"
)

var release = flag.String("release", "", "a folder with a release's programs, whose facts are added to the contract")

// uses are run in order, in a copy of releasedDir. Each gives its exit code as a fact. One with
// --json also gives its fields, one with --csv its columns, cat its events and notes, and export its tables' columns.
var uses = []string{
	"replay cat arena.hsr",
	"replay cat history.hsr",
	"replay cat cut.hsr",
	"replay cat report.zip",
	"replay cat named.jsonl",
	"replay info named.jsonl --json",
	"replay info arena.hsr --json",
	"replay shots history.hsr --json",
	"replay shots refused.hsr report.zip --json",
	"replay shots history.hsr --csv",
	"replay explain report.zip",
	"replay stats history.hsr --json",
	"replay stats refused.hsr --json",
	"replay whatif history.hsr --no-rewind --json",
	"replay verify arena.hsr report.zip --json",
	"replay verify history.hsr --max-disputed 100% --min-shots 1",
	"replay verify history.hsr --max-disputed 0 --json",
	"replay verify history.hsr --forbid history",
	"replay verify history.hsr --no-findings",
	"replay verify refused.hsr --max-refused 0",
	"replay verify named.jsonl",
	"replay verify cut.hsr",
	"replay verify missing.hsr",
	"replay diff arena.hsr arena.hsr --json",
	"replay diff history.hsr refused.hsr --json",
	"replay import named.jsonl -o imported.hsr",
	"replay import named.jsonl -o imported.hsr --force",
	"replay import history.hsr -o imported.hsr",
	"replay cat imported.hsr",
	"replay recover cut.hsr -o recovered.hsr",
	"replay clip refused.hsr --shot 1 -o noted.hsr",
	"replay cat noted.hsr",
	"replay render report.zip -o shot.png",
	"replay merge arena.hsr history.hsr -o merged.hsr",
	"replay shots history.hsr --no-such-flag",
	"play --headless --duration 1s -o played.hsr",
	"play --headless",

	// Recording format 2, and what came with it. page.html is a report's page, less its viewer and its picture.
	"replay cat parts.hsr",
	"replay cat rocket.hsr",
	"replay cat pulled.hsr",
	"replay cat page.html",
	"replay info parts.hsr --json",
	"replay shots parts.hsr rocket.hsr --json",
	"replay shots parts.hsr --csv",
	"replay corrections pulled.hsr --json",
	"replay corrections pulled.hsr --csv",
	"replay stats parts.hsr --json",
	"replay stats pulled.hsr --json",
	"replay stats parts.hsr rocket.hsr pulled.hsr --by weapon,latency --json",
	"replay stats parts.hsr missing.hsr --total",
	"replay whatif parts.hsr --as-claimed --json",
	"replay verify page.html --json",
	"replay verify pulled.hsr --max-corrections 0 --json",
	"replay check parts.hsr --json",
	"replay check mistaken.jsonl --json",
	"replay import mistaken.jsonl --strict -o strict.hsr",
	"replay compare parts.hsr parts.hsr --json",
	"replay compare parts.hsr rocket.hsr --require-data",
	"replay export parts.hsr pulled.hsr -o tables",
	"replay emitter c",
	"replay emitter csharp",
	"replay emitter gdscript",
	"replay emitter javascript",
	"replay emitter python",
	"replay render parts.hsr --shot 10 --projection eye -o eye.png",
	"replay render parts.hsr --shot 10 --projection victim -o victim.png",
	"replay render parts.hsr --shot 10 --projection orbit -o orbit.png",
	"replay render parts.hsr --shot 10 --projection best -o best.png",
}

func TestReleasedContractHolds(t *testing.T) {
	text, err := os.ReadFile(contractFile)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	if *release != "" {
		t.Setenv("PATH", *release+string(os.PathListSeparator)+os.Getenv("PATH"))
		promised = append(promised, facts(t)...)
		slices.Sort(promised)
		if err := os.WriteFile(contractFile, []byte(strings.Join(slices.Compact(promised), "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	if len(promised) < len(uses) {
		t.Fatalf("the contract has only %d facts", len(promised))
	}
	today := facts(t)
	for _, fact := range promised {
		if !slices.Contains(today, fact) {
			t.Errorf("a release promised this, and it no longer holds: %s", fact)
		}
	}
}

func facts(t *testing.T) []string {
	s := newShell(t)
	if err := os.CopyFS(s.dir, os.DirFS(releasedDir)); err != nil {
		t.Fatal(err)
	}
	all := slices.Concat(flagFacts(s, "play"), flagFacts(s, "replay"))
	for _, use := range uses {
		words := strings.Fields(use)
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir = s.dir
		out, _ := cmd.Output() // the exit code is a fact
		note := func(format string, args ...any) {
			all = append(all, use+": "+fmt.Sprintf(format, args...))
		}
		note("exits %d", cmd.ProcessState.ExitCode())
		switch {
		case words[1] == "cat":
			noteEvents(words[2], out, note)
		case words[1] == "export":
			noteColumns(t, filepath.Join(s.dir, words[len(words)-1]), note)
		case slices.Contains(words, "--csv"):
			header, _, _ := strings.Cut(string(out), "\n")
			for i, name := range strings.Split(header, ",") {
				note("column %d is %s", i+1, name)
			}
		case slices.Contains(words, "--json"):
			for line := range bytes.Lines(out) {
				var value any
				if err := json.Unmarshal(line, &value); err != nil {
					t.Fatalf("%s: %v", use, err)
				}
				noteFields("", value, note)
			}
		}
	}
	return all
}

// noteEvents leaves out the sum of a new clip, which is free in how much history it takes.
func noteEvents(file string, trace []byte, note func(string, ...any)) {
	if file != "noted.hsr" {
		note("%d lines, with the sum %.8x", bytes.Count(trace, []byte("\n")), sha256.Sum256(trace))
	}
	for line := range bytes.Lines(trace) {
		if bytes.HasPrefix(line, []byte(`{"type":"note"`)) {
			note("has %s", bytes.TrimSpace(line))
		}
	}
}

func noteColumns(t *testing.T, folder string, note func(string, ...any)) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*", "*.parquet")) // the pattern is sound
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatal(err)
		}
		for _, column := range file.Schema().Fields() {
			note("%s has %s, a %s", filepath.Base(filepath.Dir(path)), column.Name(), column.Type())
		}
	}
}

func noteFields(path string, value any, note func(string, ...any)) {
	switch v := value.(type) {
	case map[string]any:
		note("%s/ is an object", path)
		for key, member := range v {
			noteFields(path+"/"+key, member, note)
		}
	case []any:
		note("%s is a list", path)
		for _, item := range v {
			noteFields(path+"[]", item, note)
		}
	default:
		note("%s is a %T", path, v)
	}
}

var flagLine = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S+)?  .*?( \(default [^ ]*\))?$`)

// flagFacts lists the flags of a command and of those under it, each with its type and default.
func flagFacts(s *shell, words ...string) (all []string) {
	name := strings.Join(words, " ")
	help := s.run(words[0], slices.Concat(words[1:], []string{"--help"})...)
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		all = append(all, name+": takes "+match[2]+match[3]+match[4])
		if match[1] != "" {
			all = append(all, name+": takes "+match[1]+" for "+match[2])
		}
	}
	if len(words) > 1 {
		return all
	}
	for line := range strings.Lines(s.run(words[0], "__completeNoDesc", "")) {
		command := strings.TrimSpace(line)
		if command != "" && !strings.ContainsAny(command, ": "+string(filepath.Separator)) {
			all = append(all, flagFacts(s, words[0], command)...)
		}
	}
	return all
}
