package browser

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (v *visitor) goBy(steps string) *visitor {
	value[bool](v, "(history.go("+steps+"), true)")
	return v
}

func TestTheAddressFollowsAServedFolder(t *testing.T) {
	folder := t.TempDir()
	copyTo(t, "yard", folder, "match.hsr")
	v := visit(t, serve(t, folder)).use("link", "match.hsr").isAt("file=match.hsr&client=1&shot=10")
	v.press(kb.ArrowDown).sees("Shot 11:").use("link", "All recordings").isAt("")
	v.use("link", "match.hsr").isAt("file=match.hsr&client=1&shot=10").sees("Shot 10:")
	v.goBy("-1").sees("Worst finding").goBy("-1").sees("Shot 11:").isAt("file=match.hsr&client=1&shot=11")

	check(t, os.Rename(copyTo(t, "too-old", t.TempDir(), "new.hsr"), folder+"/match.hsr"))
	v.use("link", "All recordings").use("link", "match.hsr").sees("claim too old", "no: sniper").hadNoProblem()
}

func TestTheHistoryKeepsEachDroppedFile(t *testing.T) {
	address := written(t, "web")
	v := visit(t, address).sees("Drop a recording").drop(gallery("yard")).sees("Shot 10:").press(kb.ArrowDown).sees("Shot 11:")
	v.drop(copyTo(t, "duel-3d", t.TempDir(), "yard.hsr")).sees("in the way", "no: sniper").isAt("local=yard.hsr&copy=2&client=1&shot=2")
	v.goBy("-1").sees("sniper", "Shot 11:").goBy("-1").sees("Drop a recording here").isAt("")
	v.goBy("2").sees("in the way").goBy("-2").sees("Drop a recording here")
	v.drop(gallery("yard")).isAt("local=yard.hsr&copy=3&client=1&shot=10")

	long := `{"type":"session","version":1,"tick_rate":60}` + "\n" + strings.Repeat(`{"type":"tick","t":0,"tick":1,"entities":[]}`+"\n", 400_000)
	v.drop(file(t, long, t.TempDir(), "long.jsonl")).until(`document.querySelector("h1").innerText === "long.jsonl"`).sees("reading ")
	v.do(chromedp.Reload()).until(`document.querySelector("h1")?.innerText === "long.jsonl"`)

	// Someone else opens a link, and drops another file before the right one.
	other := v.newTab(address + "#local=yard.hsr&client=1&shot=3").sees("This link is to a moment of yard.hsr")
	other.drop(gallery("duel-3d")).sees("Shot 2:").goBy("-1").sees("This link is to").drop(gallery("yard")).sees("Shot 3:").hadNoProblem()
}

func TestTheAddressChangesSeldomAndHoldsNoLevel(t *testing.T) {
	v := visit(t, written(t, "web")).sees("Drop a recording")
	v.drop(gallery("duel-3d"), file(t, "v -9 0 -9\nv 9 0 -9\nv 0 0 30\nf 1 2 3\n", t.TempDir(), "floor.obj")).sees("grey: the level")
	value[bool](v, `(window.changes = [], history.replaceState = new Proxy(history.replaceState, {
	  apply(replace, on, args) { changes.push(performance.now()); return replace.apply(on, args); } }), true)`)
	v.press(kb.Home + "[[ ").until("changes.length > 4")
	if least := value[float64](v, "Math.min(...changes.slice(1).map((at, i) => at - changes[i]))"); least < 300 {
		t.Errorf("the address changed twice in %v ms, and Safari allows 100 changes in 30 s", least)
	}
	v.until("history.state.level instanceof File").hadNoProblem()
}
