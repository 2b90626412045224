package sim

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// released opens a recording that was made under the first rules.
func released(name string) *record.Reader {
	return must(record.NewReader(bytes.NewReader(must(os.ReadFile("testdata/released/"+name))), name))
}

func TestReleasedRecordingsResimulate(t *testing.T) {
	for _, name := range []string{"arena.hsr", "server.hsr", "client.hsr"} {
		r := released(name)
		if rules := r.Session().Rules; rules != rulesName+"1" {
			t.Fatalf("%s has the rules %q", name, rules)
		}
		checkReplays(t, r)
	}
}

func TestAReleasedRecordingsClipResimulatesWithoutItsSecrets(t *testing.T) {
	for name, secretOf := range map[string]func(*Game) uint64{
		"server.hsr": func(g *Game) uint64 { return g.state.Server.Door.Secret },
		"client.hsr": func(g *Game) uint64 { return g.state.Seats[0].Client.Token },
	} {
		var secret uint64
		for e := range released(name).Events() {
			if c, ok := e.(record.Checkpoint); ok {
				secret = secretOf(must(restore(c.Data, wire.First)))
			}
		}
		if secret == 0 || !holds(opaqueData(released(name)), secret) {
			t.Fatalf("%s has no secret to lose", name)
		}
		var clip bytes.Buffer
		r := released(name)
		scrubber := &edit.Scrubber{Game: edit.RedactorFor(r.Session())}
		must(0, edit.Clip(&clip, r, record.Clip{From: time.Second, To: 6 * time.Second}, edit.ClipOptions{Scrubber: scrubber}))
		open := func() *record.Reader { return must(record.NewReader(bytes.NewReader(clip.Bytes()), "clip")) }
		checkReplays(t, open())
		if holds(opaqueData(open()), secret) {
			t.Errorf("the clip of %s still has its secret", name)
		}
	}
}
