package edit_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

func lateRockets(lifetime int) testmatch.Range {
	return testmatch.Range{Shots: 8, Targets: 2, Scale: 1, Delay: 12, Flight: 20, Lifetime: lifetime, Server: testmatch.Ballistics{Later: 12}}
}

func TestAClipCoversTheWholeFlight(t *testing.T) {
	for _, lifetime := range []int{40, 900} {
		r := lateRockets(lifetime)
		events := r.Events()
		for i, s := range must(explain.Shots(testmatch.Read(r.Session(), events))) {
			part := record.Clip{From: s.Time(), To: s.Time(), Client: s.Client, Shot: s.ID}
			opts := edit.ClipOptions{Scrubber: &edit.Scrubber{Anonymize: i%2 == 0}}
			got := must(explain.Shots(clip(testmatch.Read(r.Session(), events), part, opts)))
			if len(got) != 1 || got[0].Account() != s.Account() || !s.Compared() {
				t.Fatalf("the whole gives\n%s\nand the clip %+v", s.Account(), rows(got))
			}
		}
	}
}

func TestAClipOfACorrectionGivesItsRowAlone(t *testing.T) {
	for _, mishap := range []testmatch.Mishap{testmatch.Lost, testmatch.Repeated, testmatch.Slippery, testmatch.BadReplay, testmatch.Knockback, testmatch.Bump} {
		w := testmatch.Walk{Mishap: mishap, Inputs: 600, Scale: 1, Delay: 9}
		events := w.Events()
		all := must(explain.Corrections(testmatch.Read(w.Session(), events)))
		for i, c := range []*explain.Correction{all[0], all[10], all[13]} {
			part := record.Clip{From: c.T - time.Second, To: c.T + time.Second, Client: c.Client, Correction: record.Some(c.Input)}
			opts := edit.ClipOptions{Scrubber: &edit.Scrubber{Anonymize: i > 0}}
			got := must(explain.Corrections(clip(testmatch.Read(w.Session(), events), part, opts)))
			if len(got) != 1 || got[0].Account() != c.Account() {
				t.Fatalf("%s: the whole gives\n%s\nand the clip %d: %+v", mishap, c.Account(), len(got), got)
			}
		}
	}
}

func TestAnonymousMovesStayComparableAndTellNothing(t *testing.T) {
	const trace = `{"type":"session","version":1,"tick_rate":60}
{"type":"move","t":0,"client":"ann@example.com","side":"client","input":1,"pos":[0,0],"controls":{"yaw":0.25,"emote":"annwave"},"nick":"Annie"}
{"type":"move","t":0,"client":"ann@example.com","side":"server","input":1,"pos":[0,0],"controls":{"yaw":0.25,"emote":"annbow"},"state":{"owner":76561198000000001}}
{"type":"move","t":0,"client":"ann@example.com","side":"server","input":2,"pos":[0,0],"outside":"kicked by Annie","state":{"ids":[76561198,1]}}
{"type":"correction","t":0,"client":"ann@example.com","input":1,"from":[0,0],"to":[1,0],"who":"Annie"}
{"type":"impact","t":1,"client":"ann@example.com","shot":1,"verdict":"hit","target":"Annie","hits":[{"target":"Annie","part":"annhat"}],"path":[]}
`
	got := text(clip(open([]byte(trace)), record.Clip{To: time.Second}, edit.ClipOptions{Scrubber: &edit.Scrubber{Anonymize: true}}))
	if lower := strings.ToLower(got); strings.Contains(lower, "ann") || strings.Contains(got, "7656") || strings.Contains(got, "emote") {
		t.Error(got)
	}
	for _, kept := range []string{`"yaw":0.25,"field1":"value_a"`, `"yaw":0.25,"field1":"value_b"`, `"type":"correction"`, `"type":"impact"`, `"outside":"outside1"`} {
		if !strings.Contains(got, kept) {
			t.Errorf("%s is not in\n%s", kept, got)
		}
	}
}

func TestMergeRespellsTheIDsOfAnImpact(t *testing.T) {
	r := lateRockets(40)
	quoted := record.Mapping{ID: func(_ string, id record.ID) record.ID { return record.Text(id.String()) }}
	var server, client []record.Event
	for _, event := range r.Events() {
		switch e := event.(type) {
		case record.Tick:
			server = append(server, e)
			client = append(client, quoted.Apply(record.Snapshot{T: e.T, Client: record.Int(1), Tick: e.Tick, Entities: e.Entities}))
		case record.Verdict:
			server = append(server, e)
		default:
			client = append(client, quoted.Apply(e))
		}
	}
	if !strings.Contains(text(testmatch.Read(r.Session(), client)), `"hits":[{"target":"`) {
		t.Fatal("the client's impacts have no quoted IDs")
	}
	var merged bytes.Buffer
	must(edit.Merge(&merged, []*record.Reader{testmatch.Read(r.Session(), server), testmatch.Read(r.Session(), client)}))
	causes := func(r *record.Reader) (all []explain.Cause) {
		for _, s := range must(explain.Shots(r)) {
			all = append(all, s.Cause)
		}
		return all
	}
	if got, want := causes(open(merged.Bytes())), causes(testmatch.Read(r.Session(), r.Events())); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
