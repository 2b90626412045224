package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestTheViewerAloneOpensWhatIsDropped(t *testing.T) {
	folder := t.TempDir()
	file := func(name string, content []byte) string { return file(t, content, folder, name) }
	address := written(t, "web")
	v := visit(t, address).reads("Drop a recording")

	for _, wrong := range []string{file("empty.hsr", nil), file("photo.png", []byte("\x89PNG\r\n\x1a\n")), file("old.jsonl", []byte(`{"type":"session","version":9}`+"\n"))} {
		cmd := command(t, "replay", "info", filepath.Base(wrong))
		cmd.Dir = folder
		message, _ := cmd.CombinedOutput() // it fails
		_, why, _ := strings.Cut(strings.TrimSpace(string(message)), filepath.Base(wrong))
		v.drop(wrong).reads(filepath.Base(wrong) + ": Not opened").reads(strings.TrimPrefix(why, ": "))
	}
	v.drop(folder).reads(filepath.Base(folder) + ": It is a folder")

	v.drop(gallery("lossy-arena")).sees("lossy-arena.hsr", "Copy text").press("/").write("client 2").press(kb.Enter).sees("Shots 13")
	v.isAt("local=lossy-arena.hsr&client=2&shot=1").do(chromedp.Reload()).sees("lossy-arena.hsr", "Shot 1:")

	v.drop(must(filepath.Abs("../../../record/testdata/games/projectile-other-gravity.jsonl.gz"))).sees("The projectile flew another path")
	archive := filepath.Join(folder, "bug.zip")
	replay(t, "report", gallery("duel-3d"), "--shot", "2", "-o", archive)
	v.do(chromedp.SetUploadFiles(chromedp.CSS("#files"), []string{archive})).sees("bug.zip", "Shot 2:", "no level is recorded")
	v.drop(file("floor.obj", []byte("v -9 0 -9\nv 9 0 -9\nv 0 0 30\nf 1 2 3\n"))).sees("bug.zip", "grey: the level").do(chromedp.Reload()).sees("bug.zip", "grey: the level")

	damaged := must(os.ReadFile(gallery("lossy-arena")))
	damaged[len(damaged)/2] ^= 1
	v.drop(file("damaged.hsr", damaged)).sees("damaged.hsr", "events are lost")
	for _, url := range v.requested() {
		if url != address {
			t.Errorf("it asked for %s", url)
		}
	}
	v.hadNoProblem()
}

// lists waits for the folder's list to have some recordings, in an order.
func (v *visitor) lists(names string) *visitor {
	v.t.Helper()
	return v.until(`[...document.querySelectorAll("#folder td a")].map((a) => a.text).join() === "` + names + `"`)
}

func TestAFolderIsListedAndNotesGoToTheirFile(t *testing.T) {
	folder := t.TempDir()
	yard := copyTo(t, "yard", folder, "tuesday/yard #1.hsr")
	copyTo(t, "lossy-arena", folder, "lossy.hsr") // which has disputes, and nothing to mend
	file(t, "nothing", folder, "broken.hsr")
	address := serve(t, folder)
	v := visit(t, address).sees("10 56% of 18", "For client 1, the tick rewound to is 4.0 ticks", "broken.hsr: ")
	v.lists("tuesday/yard #1.hsr,lossy.hsr,broken.hsr").click("Recording").lists("broken.hsr,lossy.hsr,tuesday/yard #1.hsr")
	v.choose("Which recordings", "With something").lists("tuesday/yard #1.hsr").choose("Which recordings", "All")
	v.use("searchbox", "Filter the recordings").write("rewound").lists("tuesday/yard #1.hsr")

	v.use("link", "tuesday/yard #1.hsr").sees("yard #1.hsr", "Shot 10:").press(kb.ArrowDown).sees("Shot 11:")
	v.addNote("look here").sees("Notes 1").isAt("file=tuesday%2Fyard+%231.hsr&client=1&shot=11").saved(yard, "look here")
	visit(t, value[string](v, "location.href")).sees("Shot 11:", "Note: look here")
	for _, url := range v.requested() {
		if !strings.HasPrefix(url, address) {
			t.Errorf("it asked for %s", url)
		}
	}
	v.hadNoProblem()
}

func TestALongListIsGoneThroughAPageAtATime(t *testing.T) {
	v := visit(t, serve(t, gallery("rubber-band"))+"#client=2&at=0s").started().click("Corrections 83").click("Next fault").choose("Clients", "All").sees("Corrections 217")
	v.click("157 later").sees("60 earlier", "97 later").press(kb.End+kb.ArrowUp).sees("157 earlier", "no: later")
	v.until(`document.querySelector(".rows tbody tr:last-child").ariaCurrent`).hadNoProblem()
}

func TestItFollowsARecordingThatIsBeingWritten(t *testing.T) {
	whole := must(os.ReadFile(gallery("yard")))
	shot := func(n int) string {
		return fmt.Sprintf(`{"type":"shot","t":%d,"client":1,"shot":%[1]d,"origin":[0,0],"aim":[1,0],"render_tick":1}`+"\n", n)
	}
	for name, c := range map[string]struct{ first, rest, before, after string }{
		"live.jsonl": {`{"type":"session","version":1,"tick_rate":60}` + "\n" + shot(1) + shot(2)[:20], shot(2)[20:], "Shot 1", "Shot 2"},
		"live.hsr":   {string(whole[:len(whole)*3/4]), string(whole[len(whole)*3/4:]), "following", "Shots 18"},
	} {
		file := must(os.Create(filepath.Join(t.TempDir(), name)))
		must(file.WriteString(c.first))
		v := visit(t, serve(t, "--follow", file.Name())).sees(c.before)
		must(file.WriteString(c.rest))
		check(t, file.Close())
		v.sees(c.after).hadNoProblem()
	}
}
