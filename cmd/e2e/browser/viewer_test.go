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
	file := func(name string, content []byte) string {
		check(t, os.WriteFile(filepath.Join(folder, name), content, 0o666))
		return filepath.Join(folder, name)
	}
	address := written(t, "web")
	v := visit(t, address).reads("Drop a recording").screenshot("empty")

	for _, wrong := range []string{file("empty.hsr", nil), file("photo.png", []byte("\x89PNG\r\n\x1a\n")), file("old.jsonl", []byte(`{"type":"session","version":9}`+"\n"))} {
		cmd := command(t, "replay", "info", filepath.Base(wrong))
		cmd.Dir = folder
		message, _ := cmd.CombinedOutput() // it fails
		v.drop(wrong).reads(strings.TrimSpace(string(message)))
	}
	v.screenshot("wrong-file")
	v.drop(folder).reads(filepath.Base(folder) + " is a folder")

	v.drop(gallery("lossy-arena")).sees("lossy-arena.hsr", "(one of 4)", "Why #").press("/").write("client 2").press(kb.Enter).sees("client 2 (one of 4)", "Shots 13")
	v.isAt("client=2&shot=1").do(chromedp.Reload()).sees("lossy-arena.hsr", "client 2 (one of 4)", "Why #1:")

	v.drop(must(filepath.Abs("../../../record/testdata/games/projectile-other-gravity.jsonl.gz"))).sees("The projectile flew another path").screenshot("trace")
	archive := filepath.Join(folder, "bug.zip")
	replay(t, "report", gallery("duel-3d"), "--shot", "2", "-o", archive)
	v.do(chromedp.SetUploadFiles(chromedp.CSS("#files"), []string{archive})).sees("bug.zip", "Why #2:", "no level is recorded")
	v.drop(file("floor.obj", []byte("v -9 0 -9\nv 9 0 -9\nv 0 0 30\nf 1 2 3\n"))).sees("bug.zip", "grey: the level")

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

func TestAFolderIsListedAndNotesGoToTheirFile(t *testing.T) {
	folder := t.TempDir()
	check(t, os.Mkdir(filepath.Join(folder, "tuesday"), 0o777))
	for name, from := range map[string]string{"tuesday/yard #1.hsr": "yard", "near-miss.hsr": "near-miss"} {
		check(t, os.WriteFile(filepath.Join(folder, name), must(os.ReadFile(gallery(from))), 0o666))
	}
	check(t, os.WriteFile(filepath.Join(folder, "broken.hsr"), []byte("nothing"), 0o666))
	address := serve(t, folder)
	v := visit(t, address).reads("18\t10\t0\tFor client 1, the tick rewound to is 4.0 ticks").reads("0\t0\tNone.").reads("broken.hsr: ").screenshot("folder")

	v.do(chromedp.Click(chromedp.CSS(`a[href*="yard"]`))).sees("yard #1.hsr", "Why #10:").press(kb.ArrowDown).sees("Why #11:")
	v.press("n").write("look here").press(kb.Enter).sees("Notes 1").isAt("file=tuesday%2Fyard+%231.hsr&client=1&projection=eye&shot=11")
	v.saved(filepath.Join(folder, "tuesday/yard #1.hsr"), "look here")
	visit(t, value[string](v, "location.href")).sees("Why #11:", "Note: look here")

	v.do(chromedp.Click(chromedp.CSS("#to-list"))).reads("First finding").do(chromedp.Click(chromedp.CSS(`a[href*="near"]`))).sees("near-miss.hsr", "Notes 0")
	for _, url := range v.requested() {
		if !strings.HasPrefix(url, address) {
			t.Errorf("it asked for %s", url)
		}
	}
	v.hadNoProblem()
}

func TestItFollowsARecordingThatIsBeingWritten(t *testing.T) {
	whole := must(os.ReadFile(gallery("yard")))
	shot := func(n int) string {
		return fmt.Sprintf(`{"type":"shot","t":%d,"client":1,"shot":%[1]d,"origin":[0,0],"aim":[1,0],"render_tick":1}`+"\n", n)
	}
	for name, c := range map[string]struct{ first, rest, before, after string }{
		"live.jsonl": {`{"type":"session","version":1,"tick_rate":60}` + "\n" + shot(1) + shot(2)[:20], shot(2)[20:], "Why #1", "Why #2"},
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
