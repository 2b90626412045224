package values_test

import (
	"fmt"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/values"
)

func TestWhatDiffers(t *testing.T) {
	for _, c := range []struct{ client, server, want string }{
		{`1`, `1.0`, ""},
		{`0.1`, `0.10000000149`, ""},
		{`[1.0, 2]`, `[1,2]`, ""},
		{`16777216`, `16777217`, "1 of 1.6777217e+07"},
		{`1.5`, `-1`, "2.5 of 1.5"},
		{`90.25`, `90`, "0.25 of 90.25, rounding"},
		{`0.0078125`, `0`, "0.0078125 of 0.0078125, rounding"},
		{`0.25`, `0`, "0.25 of 0.25"},
		{`1000`, `1001`, "1 of 1001"},
		{`{"x":3,"y":-8}`, `{"x":1,"y":-7}`, "2 of 8"},
		{`[1,2]`, `[1,2,3]`, "1 of 0"},
		{`true`, `false`, "1 of 0"},
		{`0`, `false`, "1 of 0"},
		{`null`, `0`, "1 of 0"},
		{`1000`, `1000.0001`, ""},
		{`"run"`, `"walk"`, "1 of 0"},
	} {
		got := ""
		for _, d := range values.Compare(record.Extra(`{"mine":1,"k":`+c.client+`}`), record.Extra(`{"k":`+c.server+`,"theirs":2}`)) {
			got += fmt.Sprint(d.Size, " of ", d.Scale)
			if d.IsRounding() {
				got += ", rounding"
			}
		}
		if got != c.want || values.Same(c.client, c.server) != (c.want == "") {
			t.Errorf("%s against %s gives %q, want %q", c.client, c.server, got, c.want)
		}
	}
}

func TestADifferenceInWords(t *testing.T) {
	all := values.Compare(`{"yaw":1.5,"gun":"a\u001bb","at":[1,2]}`, `{"gun":"c","yaw":1,"at":[1,3]}`)
	want := `[yaw is 1.5 on the client and 1 on the server, which is 0.5 apart gun is a\x1bb on the client and c on the server at is [1,2] on the client and [1,3] on the server]`
	if got := fmt.Sprint(all); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
