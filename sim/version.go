package sim

import (
	"strconv"

	"github.com/hindsight/hindsight/sim/internal/wire"
)

// rulesVersion changes whenever the same inputs would give other events, or a checkpoint other bytes.
const (
	rulesName    = "hindsight-sim/" // view/report knows that the checkpoints of a game in one process hold no secret
	rulesVersion = rulesName + "2"
)

// versionOf returns the version that a recording's rules name. If this build
// cannot run those, it returns the current one and false.
func versionOf(rules string) (wire.Version, bool) {
	for v := wire.First; v <= wire.Current; v++ {
		if rules == rulesName+strconv.Itoa(int(v)) {
			return v, true
		}
	}
	return wire.Current, false
}
