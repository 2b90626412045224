package emitters

import (
	"embed"
	"regexp"
)

//go:embed hindsight.mjs reporter.mjs colyseus/*.mjs rollback/*.mjs
var javaScript embed.FS

// Each list has the adapter's usage first, and then each module after those that it imports.
var (
	rollbackModules = []string{"rollback/index.mjs", "hindsight.mjs", "reporter.mjs", "rollback/hazards.mjs", "rollback/peer.mjs", "rollback/session.mjs"}
	colyseusModules = []string{
		"colyseus/index.mjs", "hindsight.mjs", "reporter.mjs", "colyseus/guard.mjs", "colyseus/entities.mjs", "colyseus/settings.mjs", "colyseus/protocol.mjs",
		"colyseus/folder.mjs", "colyseus/journal.mjs", "colyseus/inbox.mjs", "colyseus/room.mjs", "colyseus/outbox.mjs", "colyseus/client.mjs",
	}
)

// localImport matches a line that takes names or types from another of the modules.
var localImport = regexp.MustCompile(`(?m)^(import|export|/\*\* @import) \{.*\} from "\.\.?/.*\n`)

// Colyseus returns the adapter for Colyseus and the JavaScript emitter as one module, which imports nothing.
func Colyseus() ([]byte, error) { return joinModules(colyseusModules) }

// Rollback returns the adapter for rollback-netcode and the JavaScript emitter as one module, which imports nothing.
func Rollback() ([]byte, error) { return joinModules(rollbackModules) }

func joinModules(names []string) ([]byte, error) {
	var joined []byte
	for i, name := range names {
		source, err := javaScript.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			joined = append(joined, "\n// ---- "+name+"\n\n"...)
		}
		joined = append(joined, localImport.ReplaceAll(source, nil)...)
	}
	return joined, nil
}
