package web

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const trace = `{"type":"session","version":1,"tick_rate":60}` + "\n"

// client asks a server that the test has started on loopback.
type client struct {
	*Server
	t *testing.T
}

func start(t *testing.T, path string) client {
	t.Helper()
	s, err := Viewer{Gzipped: []byte("viewer")}.Listen(t.Context(), Options{Path: path, Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- s.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return client{s, t}
}

func (c client) ask(method, address, body string, headers ...string) (status int, answer string) {
	if !strings.HasPrefix(address, "http") {
		address = c.Address + address
	}
	request := must(http.NewRequestWithContext(c.t.Context(), method, address, strings.NewReader(body)))
	request.Close = true
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response := must(http.DefaultClient.Do(request))
	defer func() { _ = response.Body.Close() }() // only read
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// open returns the start of the paths of a new tab, or "" if the file is refused.
func (c client) open(name string) (tab string) {
	status, answer := c.ask("POST", "open?file="+url.QueryEscape(name), "")
	if status != http.StatusOK {
		return ""
	}
	must(0, json.Unmarshal([]byte(answer), &tab))
	return "tabs/" + tab + "/"
}

// folders makes one to serve, inside another that holds a secret.
func folders(t *testing.T) (served string) {
	outer := t.TempDir()
	served = filepath.Join(outer, "served")
	must(0, os.MkdirAll(filepath.Join(served, ".hidden"), 0o777))
	for name, text := range map[string]string{
		"secret.jsonl": trace, "secret.json": `{"notes":[{"t_ns":0,"text":"secret"}]}`, "served/a.jsonl": trace, "served/b.jsonl": trace,
		"served/passwords.txt": "secret", "served/game.log": "Loading\n" + trace + `{"type":"mark","t":9,"text":""}`,
		"served/index.html": "<!doctype html>secret", "served/.hidden/c.jsonl": trace,
	} {
		must(0, os.WriteFile(filepath.Join(outer, name), []byte(text), 0o666))
	}
	for link, to := range map[string]string{"out.jsonl": "../secret.jsonl", "up": "..", "in.jsonl": "a.jsonl", "b.jsonl.notes.json": "../secret.json"} {
		if err := os.Symlink(to, filepath.Join(served, link)); err != nil {
			t.Skip("no links can be made here: ", err)
		}
	}
	return served
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	c := start(t, folders(t))
	address := must(url.Parse(c.Address))
	root := "http://" + address.Host
	if c.Open || len(address.Path) < 26 || c.Address == start(t, t.TempDir()).Address {
		t.Errorf("the address is %s", c.Address)
	}
	for name, r := range map[string]struct {
		address string
		headers []string
		want    int
	}{
		"the page":        {"", nil, 200},
		"its own origin":  {"list", []string{"Origin", root}, 200},
		"a tunnel":        {"list", []string{"Host", "localhost:1"}, 200},
		"no token":        {root + "/list", nil, 403},
		"half the token":  {c.Address[:len(c.Address)-5] + "/list", nil, 403},
		"another origin":  {"list", []string{"Origin", "http://example.com"}, 403},
		"a sandbox":       {"list", []string{"Origin", "null"}, 403},
		"a rebound name":  {"list", []string{"Host", "example.com:" + address.Port(), "Origin", "http://example.com:" + address.Port()}, 403},
		"another address": {"list", []string{"Host", "192.0.2.1"}, 403},
		"a huge header":   {"list", []string{"Cookie", strings.Repeat("x", 40<<10)}, 431},
	} {
		if got, answer := c.ask("GET", r.address, "", r.headers...); got != r.want {
			t.Errorf("%s: got %d, %.200s", name, got, answer)
		}
	}
}

func TestItServesOnlyWhatItWasGiven(t *testing.T) {
	served := folders(t)
	c := start(t, served)
	for name, want := range map[string]bool{
		"a.jsonl": true, "game.log": true, "in.jsonl": true, "out.jsonl": false, "up/secret.jsonl": false, "../secret.jsonl": false,
		filepath.Join(served, "../secret.jsonl"): false, "passwords.txt": false, "index.html": false, ".hidden/c.jsonl": false, "": false,
	} {
		status, _ := c.ask("GET", "summary?file="+url.QueryEscape(name), "")
		if opened := c.open(name) != ""; opened != want || (status == http.StatusOK) != want {
			t.Errorf("%q opens: %v, and its summary gives %d", name, opened, status)
		}
	}
	if _, list := c.ask("GET", "list", ""); strings.Count(list, `"name"`) != 4 {
		t.Errorf("it lists %s", list)
	}
	for _, method := range []string{"GET", "POST"} {
		if status, answer := c.ask(method, c.open("b.jsonl")+"notes", `{"notes":[]}`); status == http.StatusOK || strings.Contains(answer, "secret") {
			t.Errorf("notes that are a link out of the folder give %s", answer)
		}
	}

	c = start(t, filepath.Join(served, "out.jsonl"))
	if status, _ := c.ask("GET", "list", ""); c.open("out.jsonl") == "" || c.open("a.jsonl") != "" || status == http.StatusOK {
		t.Error("of a file that was named, it should serve that and nothing beside it")
	}
}

func TestALinkLeadsToNothingThatIsNotServed(t *testing.T) {
	served := folders(t)
	must(0, os.WriteFile(filepath.Join(served, "key.pem"), []byte(trace), 0o666))
	must(0, os.WriteFile(filepath.Join(served, ".d.jsonl"), []byte(trace), 0o666))
	must(0, os.WriteFile(filepath.Join(served, ".private.json"), []byte(`{"notes":[{"text":"secret"}]}`), 0o666))
	for link, to := range map[string]string{
		"file.jsonl": ".d.jsonl", "deep.jsonl": ".hidden/c.jsonl", "folder": ".hidden", "twice.jsonl": "file.jsonl", "other.jsonl": "key.pem",
		"a.jsonl.notes.json": ".private.json", ".in.jsonl.notes.lock": "../made", "../.door": "served",
	} {
		must(0, os.Symlink(to, filepath.Join(served, link)))
	}
	c := start(t, filepath.Join(served, "../.door")) // the folder that was named may itself be hidden, and a link
	_, list := c.ask("GET", "list", "")
	for _, name := range []string{"file.jsonl", "deep.jsonl", "folder/c.jsonl", "twice.jsonl", "other.jsonl"} {
		if _, answer := c.ask("GET", "summary?file="+name, ""); c.open(name) != "" || strings.Contains(list, name) || !strings.Contains(answer, "not among") {
			t.Errorf("%s is served: %s", name, answer)
		}
	}
	for _, name := range []string{"a.jsonl", "in.jsonl"} {
		if _, answer := c.ask("POST", c.open(name)+"notes", `{"notes":[]}`); !strings.Contains(answer, "leads to no file") {
			t.Errorf("the notes of %s give %s", name, answer)
		}
	}
}

func TestRequestsHaveLimits(t *testing.T) {
	c := start(t, folders(t))
	tab := c.open("a.jsonl")
	if _, got := c.ask("GET", tab+"bytes?offset=2&length=1000", ""); got != trace[2:] {
		t.Errorf("it read %q", got)
	}
	for _, query := range []string{"offset=0&length=2000000", "offset=-1&length=1", "offset=x&length=1", "offset=9223372036854775807&length=9"} {
		if status, _ := c.ask("GET", tab+"bytes?"+query, ""); status != http.StatusBadRequest {
			t.Errorf("%s gives %d", query, status)
		}
	}
	if _, answer := c.ask("POST", tab+"notes", `{"notes":[{"text":"`+strings.Repeat("x", maxBody)+`"}]}`); !strings.Contains(answer, "at most 1 MiB") {
		t.Errorf("a huge note gives %.200s", answer)
	}
	for range maxTabs {
		c.open("a.jsonl")
	}
	if _, answer := c.ask("GET", tab+"size", ""); !strings.Contains(answer, "reload the page") {
		t.Errorf("the oldest of too many tabs gives %s", answer)
	}
}

func TestTwoTabsKeepEachOthersNotes(t *testing.T) {
	c := start(t, folders(t))
	first, second := c.open("a.jsonl"), c.open("a.jsonl")
	c.ask("POST", first+"notes", `{"notes":[{"t_ns":1,"text":"one"}]}`)
	if _, got := c.ask("POST", second+"notes", `{"notes":[{"t_ns":2,"text":"two"}]}`); !strings.Contains(got, "one") || !strings.Contains(got, "two") {
		t.Errorf("the notes are %s", got)
	}
}

func TestASaveThatIsSentAgainChangesNothing(t *testing.T) {
	c := start(t, folders(t))
	first, second := c.open("a.jsonl"), c.open("a.jsonl")
	const save = `{"edits":[{"added":[{"t_ns":1,"text":"one"}]}]}`
	c.ask("POST", second+"notes", `{"notes":[{"t_ns":2,"text":"two"}]}`)
	c.ask("POST", first+"notes", save)
	if _, got := c.ask("POST", first+"notes", save); strings.Count(got, "one") != 1 || !strings.Contains(got, "two") {
		t.Errorf("the notes are %s", got)
	}
}

func TestATabStaysWithItsRecording(t *testing.T) {
	served := folders(t)
	c := start(t, served)
	tab := c.open("a.jsonl")
	must(0, os.WriteFile(filepath.Join(served, "a.jsonl"), bytes.Repeat([]byte(" "), 99), 0o666))
	if _, got := c.ask("GET", tab+"bytes?offset=0&length=9", ""); !strings.Contains(got, "has been written over") {
		t.Errorf("it read %q", got)
	}
}

func TestAServerThatIsOpenAnswersToAnyAddressButNotToAnyName(t *testing.T) {
	g := guard{open: true, names: []string{"localhost", "", "studio-7"}}
	for host, want := range map[string]bool{"192.0.2.1:80": true, "[2001:db8::1]": true, "STUDIO-7:80": true, "example.com:80": false, "": false} {
		if g.isOwn(host) != want {
			t.Errorf("%q should be answered: %v", host, want)
		}
	}
}

func TestAFolderSumsUpEachRecordingAsStatsDoes(t *testing.T) {
	c := start(t, "../../../recordings")
	for name, want := range map[string]string{"drained-buffer.hsr": "the buffer of snapshots ran out", "yard.hsr": `"shots":18,"disputes":10,`,
		"lossy-arena.hsr": `"findings":0,"faults":0,"harm":0,`, "rubber-band.hsr": `"faults":211,`} {
		if _, answer := c.ask("GET", "summary?file="+name, ""); !strings.Contains(answer, want) {
			t.Errorf("%s: no %s in %s", name, want, answer)
		}
	}
}
