package rollback

import (
	"os"
	"path/filepath"
	"testing"
)

func adapterTests(t *testing.T, module string) {
	t.Helper()
	cmd := command(t, "node", "--test-reporter=spec", "adapter.test.mjs")
	cmd.Env = append(os.Environ(), "ADAPTER="+module)
	run(t, cmd)
}

func TestTheAdapterInTheCornersOfTheLibrary(t *testing.T) {
	t.Parallel()
	adapterTests(t, "hindsight-netcode/rollback")
}

func TestThePrintedAdapterNeedsNoOtherFile(t *testing.T) {
	t.Parallel()
	module := filepath.Join(t.TempDir(), "rollback.mjs")
	check(t, os.WriteFile(module, []byte(run(t, command(t, "replay", "emitter", "rollback"))), 0o600))
	adapterTests(t, module)
}

// The example is checked against the packed declarations and those of the library, as a user's game would be.
func TestThePackageHasTypes(t *testing.T) {
	t.Parallel()
	tsc, err := filepath.Abs("../../../.lint/node_modules/.bin/tsc")
	check(t, err)
	run(t, command(t, tsc, "--allowJs", "--checkJs", "--strict", "--noEmit", "--skipLibCheck", "--target", "es2023", "--module", "nodenext",
		"match.mjs", "types.mts"))
}
