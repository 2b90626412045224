package report_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/report"
)

// everywhere has § in every place that can hold text, and an account number wherever one fits.
const everywhere = `{"type":"session","version":1,"tick_rate":60,"game":"§","build":"§","units":"§","side":"§","rules":"§","match":"§",` +
	`"up":"§","handed":"right","tolerance":0.01,"map":"docks","§":{"§":["§",31415926]},"scenery":[{"id":"§wall","kind":"§","name":"§","pos":[9,9],"radius":1,"blocks":true,"own":"§"}]}
{"type":"mesh","t":0,"vertices":[20,-1,-1,20,1,-1,20,0,1],"triangles":[0,1,2],"name":"§"}
{"type":"tick","t":0,"tick":1,"own":"§","entities":[{"id":31415926,"kind":"player §","name":"§","pos":[5,0],"mail":"§@example.org"},` +
	`{"id":31415926,"part":"§head","pos":[5,0],"radius":1},{"id":31415926,"part":"left_leg","pos":[5,3],"radius":1,"own":{"a":"§"}}]}
{"type":"snapshot","t":0,"client":"§","tick":1,"dropped":"§","own":"§","entities":[]}
{"type":"frame","t":0,"client":"§","render_tick":1,"mode":"§","camera":{"pos":[0,0],"aim":[1,0],"of":"§"},"entities":[{"id":31415926,"pos":[5,3]},` +
	`{"id":31415926,"part":"§head","pos":[5,3],"radius":1},{"id":31415926,"part":"left_leg","pos":[5,0],"radius":1}]}
{"type":"shot","t":0,"client":"§","shot":"§","shooter":"§me","weapon":"§","origin":[0,0],"aim":[1,0],"render_tick":1,"own":"§"}
{"type":"mark","t":0,"text":"§","own":"§"}
{"type":"note","t":0,"text":"§"}
{"type":"§","t":0,"client":"§","text":"§"}
{"type":"join","t":0,"client":"§","text":"§","account":31415926}
{"type":"packet","t":0,"client":"§","up":true,"fate":"§","size":9,"data":"enp6TUFSS0VS"}
{"type":"checkpoint","t":0,"data":"enp6TUFSS0VS"}
{"type":"verdict","t":0.1,"client":"§","shot":"§","tick":1,"verdict":"hit","reason":"§","target":31415926,"part":"§head","weapon":"§",` +
	`"hits":[{"target":31415926,"part":"§head","by":"§"}],"rewind_tick":1,"own":"§","rewound":[{"id":31415926,"pos":[5,0]},` +
	`{"id":31415926,"part":"§head","pos":[5,0],"radius":1},{"id":31415926,"part":"left_leg","pos":[5,3],"radius":1}]}
{"type":"gap","t":0.2,"end":0.3,"reason":"§"}
`

// contents returns all of the text in a report.
func contents(archive []byte, entry func(string) []byte) string {
	r := must(record.NewReader(bytes.NewReader(archive), "zip"))
	text := record.AppendJSON(entry("report.md"), r.Session())
	for e := range r.Events() {
		text = record.AppendJSON(append(text, '\n'), e)
	}
	return string(text)
}

func TestAnAnonymousReportHasNoMarker(t *testing.T) {
	for _, marker := range []string{"zzzMARKER", "Kestrel", "kestrel_7", "k@example.org"} {
		var said []string
		file := []byte(strings.ReplaceAll(everywhere, "§", marker))
		opts := report.Options{Anonymize: true, Notes: []edit.Note{{Text: marker}}, Say: func(what string) { said = append(said, what) }}
		shot, archive, entry := write(file, 0, opts)
		text := strings.ToLower(contents(archive, entry))
		for _, private := range []string{strings.ToLower(marker), "31415926", "enp6", "docks"} {
			if strings.Contains(text, private) {
				t.Errorf("the report has %s:\n%s", private, text)
			}
		}
		for _, want := range []string{"left out events: ", "left out fields: ", "map", "checkpoints"} {
			if !strings.Contains(strings.Join(said, "\n"), want) {
				t.Errorf("it does not say %q: %q", want, said)
			}
		}

		got := must(explain.Shots(must(record.NewReader(bytes.NewReader(archive), "zip"))))[0]
		names := cmpopts.IgnoreFields(explain.Row{}, "Client", "Shot", "Target", "Reason", "Weapon", "Part", "Explanation")
		if diff := cmp.Diff(shot.Row(), got.Row(), names); diff != "" || got.Cause != explain.ClientView || got.Part() != "part1" {
			t.Errorf("the row has changed:\n%s%s", diff, got.Account())
		}
	}
}

func TestKeepAddsToAnAnonymousReport(t *testing.T) {
	file := []byte(strings.ReplaceAll(everywhere, "§", "Kestrel"))
	_, archive, entry := write(file, 0, report.Options{Anonymize: true, Keep: []string{"map", "weapon", "note"}})
	text := contents(archive, entry)
	for _, want := range []string{`"map":"docks"`, `"weapon":"Kestrel"`, `{"type":"note","t":0,"text":"Kestrel"}`, `"part":"part1"`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in:\n%s", want, text)
		}
	}
}

func TestNoReportHoldsASecret(t *testing.T) {
	secrets := []string{
		`"api_key":"§"`, `"Password":"§"`, `"authToken":"§"`, `"db":{"credentials":{"user":"u","pw":"§"}}`, `"rcon":["§"]`, `"pin":§1`,
		`"args":["--password","§"]`, `"env":[{"name":"STEAM_TOKEN","value":"§"}]`, `"cmd":"server +set rcon_password § +map a"`,
		`"header":"Authorization: Bearer §"`, `"config":"{\"secret\":\"§\"}"`, `"db_url":"postgres://u:§@db/x"`, `"log":"api key = §"`,
		`"x":"eyJhbGci.§.sig"`, `"x":"sk-live-§-abc"`, `"x":"aB3dE5fG7hJ9kL§mN1pQ2rS"`, `"token":"§-x","motd":"use §-x"`,
	}
	const rest = `{"type":"verdict","t":0,"client":1,"shot":1,"tick":1,"verdict":"miss"}`
	for _, secret := range secrets {
		field := strings.ReplaceAll(secret, "§", "271828")
		file := `{"type":"session","version":1,"tick_rate":60,"map":"docks","keys":["W"],"commit":"0123456789abcdef0123456789abcdef01234567",` + field + "}\n" +
			`{"type":"login","t":0,` + field + "}\n" + rest
		for _, opts := range []edit.Scrubber{{}, {Anonymize: true, Keep: []string{"login", "map", "keys", "commit"}}} {
			var clip bytes.Buffer
			r := must(edit.Seekable(must(record.NewReader(strings.NewReader(file), "trace"))))
			must(0, edit.Clip(&clip, r, record.Clip{}, edit.ClipOptions{Scrubber: &opts}))
			text := contents(clip.Bytes(), func(string) []byte { return nil })
			kept := []string{`"map":"docks"`, `"keys":["W"]`, `"commit":"0123`, `"login"`}
			if strings.Contains(text, "271828") || slices.ContainsFunc(kept, func(s string) bool { return !strings.Contains(text, s) }) {
				t.Errorf("%s:\n%s", secret, text)
			}
		}
	}
}
