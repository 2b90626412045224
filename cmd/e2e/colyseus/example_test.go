package colyseus

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var faults = map[string]expectation{
	"none":          {},
	"sdk-order":     {finding: "shot_stamp", advice: "`input.send()` is not called right after"},
	"smooth":        {finding: "client_view", advice: "`smoothMs` is 65, and the rewind does not know of it.", others: []string{"glitch/blend"}},
	"render-delay":  {finding: "shot_stamp", advice: "`renderDelay` is 0, and"},
	"max-rewind":    {finding: "clamped", advice: "`maxRewindMs` is 150, and"},
	"missing-field": {finding: "history/axis", advice: "`fields` is [\"x\"], and"},
	"reckon":        {finding: "rewind_time", advice: "`mode` is reckon, and"},
	"speed":         {finding: "movement", advice: "`predictedSpeed` is 6.5, and", others: []string{"ray/shooter"}},
}

func TestEachMisconfigurationHasItsFinding(t *testing.T) {
	t.Parallel()
	for fault, want := range faults {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			matches := t.TempDir()
			args := []string{example, "--port", "0", "--seconds", "12", "--fault", fault, "--folder", matches}
			run(t, command(t, "node", slices.Concat(steadyClock, args)...))
			diagnose(t, matches).meets(t, want, 2)
		})
	}
}

// adapterTests runs those of adapter.test.mjs that match a pattern, and returns the folder of their matches.
func adapterTests(t *testing.T, module, pattern string) string {
	t.Helper()
	cases := t.TempDir()
	args := []string{"--test-force-exit", "--test-reporter=spec", "--test-name-pattern=" + pattern, "adapter.test.mjs"}
	cmd := command(t, "node", slices.Concat(steadyClock, args)...)
	cmd.Env = append(os.Environ(), "ADAPTER="+module, "CASES="+cases)
	run(t, cmd)
	return cases
}

func TestTheAdapterOnAnotherGame(t *testing.T) {
	t.Parallel()
	cases := adapterTests(t, "hindsight-netcode/colyseus", ".")
	for name, want := range map[string]expectation{
		"healthy": {}, "minute": {}, "pushed": {}, "drains": {}, "reconnects": {},
		"present":            {finding: "no_rewind"},
		"damped":             {finding: "client_view", advice: "`mode` is damped", others: []string{"glitch/blend"}},
		"extrapolate":        {finding: "client_view", advice: "`mode` is extrapolate"},
		"reckoned-on-screen": {finding: "shot_stamp/sent", advice: "`mode` is reckon", others: []string{"client_view"}},
	} {
		t.Run(name, func(t *testing.T) { diagnose(t, filepath.Join(cases, name)).meets(t, want, 2) })
	}
}

func TestThePrintedAdapterNeedsNoOtherFile(t *testing.T) {
	t.Parallel()
	module := filepath.Join(t.TempDir(), "colyseus.mjs")
	check(t, os.WriteFile(module, []byte(run(t, command(t, "replay", "emitter", "colyseus"))), 0o600))
	cases := adapterTests(t, module, "healthy match")
	diagnose(t, filepath.Join(cases, "healthy")).meets(t, expectation{}, 2)
}

// The example is checked against the packed declarations and those of Colyseus, as a user's game would be.
func TestThePackageHasTypes(t *testing.T) {
	t.Parallel()
	tsc, err := filepath.Abs("../../../.lint/node_modules/.bin/tsc")
	check(t, err)
	cmd := command(t, tsc, "--allowJs", "--checkJs", "--strict", "--noEmit", "--skipLibCheck", "--target", "es2023", "--module", "nodenext",
		"--types", "node", "typed/main.mjs", "typed/page.mjs", "types.mts")
	check(t, os.CopyFS(filepath.Join(game.Folder, "typed"), os.DirFS(filepath.Join(game.Folder, "node_modules/hindsight-netcode/example"))))
	t.Cleanup(func() { check(t, os.RemoveAll(filepath.Join(game.Folder, "typed"))) })
	run(t, cmd)
}
