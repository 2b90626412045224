package browser

import (
	"testing"

	"github.com/hindsight/hindsight/internal/peermatch"
)

func TestADesyncIsFoundFromAFolder(t *testing.T) {
	folder := t.TempDir()
	hostile := func(string, int) string { return `,"<img src=x>":"<b>"` }
	file(t, must(peermatch.Match{}.Recording()), folder, "healthy.hsr")
	file(t, must(peermatch.Match{PartsAt: 70, More: hostile}.Recording()), folder, "parted.hsr")
	file(t, must(peermatch.Match{Unconfirmed: true}.Recording()), folder, "unchecked.hsr")
	v := visit(t, serve(t, folder)).sees("Desync: equal state and inputs", "could be compared at 0 of 150")
	v.until(`document.querySelector("#folder td a").text === "parted.hsr"`).screenshot("peers-folder")

	v.use("link", "parted.hsr").sees("Desync at tick 70", "Peer p2 result of tick 70", "How it spread Tick", "no: erver")
	v.click("State").sees("hp ≠ 100 93", `<img src=x> "<b>" "<b>"`).screenshot("peers-desync").audit("peers")
	v.click("p1").sees("p1 ≠ 1", "no: hp ≠")
	v.click("Rollbacks 9").click("tick 30").sees("What became true", "Guessed Real 30 p1 -1 0").screenshot("peers-rollback").hadNoProblem()
}
