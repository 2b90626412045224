// Package rollback tests the packed npm package on the real rollback-netcode, with the game in docs/examples/orchard.
package rollback

import (
	"testing"

	"github.com/hindsight/hindsight/cmd/e2e/internal/npmgame"
)

var (
	game    npmgame.Game
	command = game.Command
	run     = npmgame.Run
	check   = npmgame.Check
)

func TestMain(m *testing.M) { game.Main(m, "orchard") }
