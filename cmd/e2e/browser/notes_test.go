package browser

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (v *visitor) addNote(text string) *visitor {
	v.t.Helper()
	return v.press("n").write(text).press(kb.Enter).until(`!document.querySelector("dialog[open]")`)
}

// saved waits for a text to be in a recording's notes file.
func (v *visitor) saved(recording, text string) *visitor {
	v.t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		notes, _ := os.ReadFile(recording + ".notes.json") // it may not be there yet
		if strings.Contains(string(notes), text) {
			return v
		}
		if time.Since(start) > patience {
			v.t.Fatalf("no %q in the notes file: %s", text, notes)
		}
	}
}

func (v *visitor) downloadsNotes(recording string, texts ...string) {
	v.t.Helper()
	v.click("Download notes")
	notes := string(must(os.ReadFile(v.downloaded(recording + ".notes.json"))))
	for _, text := range texts {
		if !strings.Contains(notes, text) {
			v.t.Errorf("no %q in the download: %s", text, notes)
		}
	}
}

// newTab opens an address in another tab of the same browser.
func (v *visitor) newTab(address string) *visitor {
	ctx, closeTab := chromedp.NewContext(v.ctx)
	v.t.Cleanup(closeTab)
	tab := &visitor{t: v.t, ctx: ctx, downloads: v.downloads}
	tab.prepare()
	return tab.do(chromedp.Navigate(address))
}

func (v *visitor) toFront() *visitor {
	must(chromedp.Call(v.ctx, page.BringToFront, struct{}{}))
	return v
}

func TestANoteOutlastsItsServer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "yard.hsr")
	check(t, os.WriteFile(path, must(os.ReadFile(gallery("yard"))), 0o666))
	server := command(t, "replay", "web", "--no-open", path)
	said := bufio.NewReader(must(server.StdoutPipe()))
	check(t, server.Start())
	address := strings.TrimSpace(must(said.ReadString('\n')))
	v := visit(t, address).sees("Shot 10:").addNote("before").saved(path, "before")
	check(t, server.Process.Kill())
	_ = server.Wait() // it was killed

	v.addNote("after").sees("The notes are not saved").press(kb.ArrowRight).sees("0:04.017", "The notes are not saved", "Notes 2")
	v.reads("The notes are not saved").screenshot("unsaved").downloadsNotes("yard.hsr", "before", "after")
	if value[bool](v, `dispatchEvent(new Event("beforeunload", { cancelable: true }))`) {
		t.Error("the page can be left without a question")
	}

	next := v.newTab(serve(t, "--listen", must(url.Parse(address)).Host, path))
	next.sees("Notes 2").saved(path, "after").until("localStorage.length === 0").hadNoProblem()
}

func TestABrowserKeepsEachMatchsOwnNotes(t *testing.T) {
	folder := t.TempDir()
	start := `{"type":"session","version":1,"tick_rate":60}` + "\n" + strings.Repeat(`{"type":"lobby","t":0,"text":"`+strings.Repeat("x", 1000)+`"}`+"\n", 300)
	match := func(name string, shots ...int) string {
		text := start
		for _, n := range shots {
			text += fmt.Sprintf(`{"type":"shot","t":%d,"client":1,"shot":%[1]d,"origin":[0,0],"aim":[1,0],"render_tick":1}`+"\n", n)
		}
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
		return filepath.Join(folder, name)
	}
	address := written(t, "web")
	v := visit(t, address).reads("Drop a recording").drop(match("red.jsonl", 1)).sees("Shot 1").addNote("first tab").sees("Notes 1")
	v.drop(match("tan.jsonl", 2)).sees("Shot 2", "Notes 0")
	grown := match("grown.jsonl", 1, 3)
	v.drop(grown).sees("Shots 2", "Notes 1")

	v.newTab(address).reads("Drop a recording").drop(grown).sees("Shots 2").addNote("second tab").sees("Notes 2")
	v.toFront().until(`Object.values(localStorage).join().includes("second tab")`).downloadsNotes("grown.jsonl", "first tab", "second tab")

	sum := sha256.Sum256(must(os.ReadFile(gallery("near-miss"))))
	value[bool](v, fmt.Sprintf(`(localStorage["hindsight-notes-%x"] = '{"notes":[{"t_ns":0,"text":"old"}]}', true)`, sum[:12]))
	v.drop(gallery("near-miss")).sees("near-miss.hsr", "Notes 1").hadNoProblem()
}

func TestOpeningANoteSelectsWhatItIsAbout(t *testing.T) {
	path := copyTo(t, "lossy-arena", t.TempDir(), "arena.hsr")
	address := serve(t, path)
	v := visit(t, address+"#client=3&shot=4").sees("Shot 4:").press(kb.ArrowRight+kb.ArrowRight).addNote("odd").saved(path, "shot 4 of client 3")
	at := value[string](v, `document.querySelector(".clock").innerText`)
	other := v.newTab(address+"#client=1&shot=1").started().click("Notes 1").click(at).sees("Shot 4:", "Note: odd")
	other.until(`location.hash.endsWith("client=3&shot=4")`).hadNoProblem()
}

func TestFilesAreTakenInAnyOrder(t *testing.T) {
	folder := t.TempDir()
	floor := file(t, "v -9 0 -9\nv 9 0 -9\nv 0 0 30\nf 1 2 3\n", folder, "floor.obj")
	notes := file(t, `{"notes":[{"t_ns":0,"text":"from a colleague"}]}`, folder, "duel-3d.hsr.notes (1).json")
	others := file(t, `{"notes":[{"t_ns":0,"text":"of another match"}]}`, folder, "other.hsr.notes.json")
	duel := gallery("duel-3d")
	for _, drops := range [][][]string{{{notes, others, floor, duel}}, {{floor}, {notes, others}, {duel}}, {{duel}, {others, notes}, {floor}}} {
		v := visit(t, written(t, "web")).sees("Drop a recording")
		for _, files := range drops {
			v.drop(files...).sees(filepath.Base(files[0]) + ": ")
		}
		v.sees("floor.obj: Used as the level of duel-3d.hsr", "grey: the level", "Notes 1", "other.hsr.notes.json: Kept until")
		v.click("Add to duel-3d.hsr").sees("Notes 2", "Notes added to duel-3d.hsr: 1.")
		v.drop(file(t, "[1]", folder, "duel-3d.hsr.notes.json"), file(t, "f 1 2 3\n", folder, "bad.obj"))
		v.sees("It is no notes file", "bad.obj: Not used", "Notes 2").hadNoProblem()
	}
}
