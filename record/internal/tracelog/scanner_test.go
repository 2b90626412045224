package tracelog

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEventsAmongOtherText(t *testing.T) {
	scans(t, [][2]string{
		{`$S¶$T`, `1:S 2:T`},
		{"$S,\x1e\ufeff$T\r¶¶$T¶", `1:S 1:T 3:T`},
		{`up¶$S¶ready {now}¶$T and more¶`, `2:S 4:T noise@1x3`},
		{`$S¶I: $T bye¶$T`, `1:S 2:T 3:T prefix@2x1`},
		{`$S¶{"type":"tick","t":1,"tick":2,}`, `1:S 2:T comma@2x1`},
	})
}

func TestEventsInsideALoggersRecord(t *testing.T) {
	const quoted = `"{\"type\":\"tick\",\"t\":1,\"tick\":2}"`
	scans(t, [][2]string{
		{`$S¶{"level":1,"data":$T} $T¶$T`, `1:S 2:T 2:T 3:T wrapped@2x1`},
		{`$S¶{"type":"log","msg":` + quoted + `}`, `1:S 2:T wrapped@2x1`},
		{`$S¶level=info msg=` + quoted + ` pid=3`, `1:S 2:T wrapped@2x1`},
		{`$S¶` + quoted, `1:S 2:T wrapped@2x1`},
		{`$S¶{"msg":"{\"a\":1}"}¶{"msg":"'t': 1"}`, `1:S noise@2x2`},
		{`$S¶{"data":{"type":"tick"}}¶{"data":{"t":1}}`, `1:S noise@2x2`},
		{`$S¶{"type":"own","t":1,"data":$T}`, `1:S 2:{"type":"own","t":1,"data":T}`},
		{`$S¶{"msg":"{\"type\":\"tick\",\"t\":1"} $T`, `1:S 2:T wrapped@2x1 cut@2x1`},
	})
}

func TestARefusedObjectIsABadEventOrNoise(t *testing.T) {
	const bad, noise = `1:S line 2: refused`, `1:S noise@2x1`
	scans(t, [][2]string{
		{`$S¶{"type":"tick"}`, bad},
		{`$S¶I: {"type":"tick"}`, noise},
		{`$S¶I: {"type":"tick","t":1}`, bad},
		{`$S¶I: {"type":"tick","aim":1}`, bad},
		{`$S¶{"type":"tick","t":1,"msg":1}`, noise},
		{`$S¶{"type":"tick","aim":1,"msg":1}`, noise},
		{`$S¶{"type":"tick","t":1,"aim":1,"msg":1}`, bad},
		{`$S¶{"t":1,"entities":[]}`, bad},
		{`$S¶{"t":1,"entities":3}`, noise},
		{`$S¶{"t":1,"list":[]}`, noise},
		{`$S¶{"aim":1}`, noise},
		{`$S¶{"type":4}`, noise},
		{`$S¶{"name":"x"}`, noise},
		{`$S¶{"t":1,"aim":1,"level":1}`, noise},
	})
}

func TestAnObjectOfAnotherTypeIsTheGamesOwnOrNoise(t *testing.T) {
	scans(t, [][2]string{
		{`$S¶{"type":"own"}`, `1:S 2:{"type":"own"}`},
		{`$S¶{"type":"own","t":1,"msg":1}`, `1:S 2:{"type":"own","t":1,"msg":1}`},
		{`$S¶I: {"type":"own"}`, `1:S noise@2x1`},
		{`$S¶I: {"type":"own","version":1}`, `1:S 2:{"type":"own","version":1} prefix@2x1`},
		{`{"type":"own"}¶{"type":"own","t":1,"msg":1}¶{"type":"own","aim":1}¶$S`, `4:S noise@1x3`},
		{`{"type":"own","t":1}`, `1:{"type":"own","t":1}`},
		{`{"type":"sesion","version":1,"tick_rate":1}`, `1:{"type":"sesion","version":1,"tick_rate":1}`},
	})
}

func TestTextThatIsNotValidJSON(t *testing.T) {
	const cut, noise = `1:S 3:T cut@2x1`, `1:S 3:T noise@2x1`
	scans(t, [][2]string{
		{`$S¶{"type":"tick","t¶$T`, cut},
		{`$S¶{"a":"b¶$T`, cut},
		{`$S¶I: {"ty¶$T`, cut},
		{`$S¶I: {"type":"mesh","v":"x¶$T`, cut},
		{`$S¶I: {"type":"tick","msg":"x¶$T`, cut},
		{`$S¶I: {"a":"b¶$T`, noise},
		{`$S¶{"msg":"x","t":"y¶$T`, noise},
		{`$S¶{"a":b}¶$T`, noise},
		{`$S¶{"type":"tick","t$T`, `1:S 2:T cut@2x1`},
		{`$S¶{"type":"tick","t{"type":"mesh","t":1}¶$T`, cut},
		{`$S¶{"type":"tick","t¶ ¶`, `1:S ends@2`},
		{`$S¶{"type":"tick","t":0,5}¶$T`, `1:S line 2: a decim`},
		{`$S¶{"type":"tick","t":` + strings.Repeat("[", 99) + `x¶$T`, `1:S line 2: values `},
	})
}

func TestQuickIsOfferedOnlyAWholeLine(t *testing.T) {
	s := newScanner(t, strings.NewReader(tick+tick+"\nI: "+tick))
	s.parser.(*testParser).quick = true
	if got := transcript(s); got != `1:quick 1:T 2:quick prefix@2x1` {
		t.Error(got)
	}
}

func TestBadLinesAreReportedAndSkipped(t *testing.T) {
	long := strings.Repeat("x", MaxLine+1<<17) + tick
	s := newScanner(t, strings.NewReader(session+"\n"+`{"type":"tick","t":0,5} `+tick+"\n"+long+"\n"+tick))
	var reported []int
	s.OnBadLine = func(err error) {
		line, _ := errors.AsType[*LineError](err)
		reported = append(reported, line.Line)
	}
	if got := transcript(s); got != `1:S 4:T bad@2x2` || len(reported) != 2 || reported[1] != 3 || s.Lost != 2 || s.LostFrom != 2 {
		t.Errorf("%s, after reporting %v and losing %d from line %d", got, reported, s.Lost, s.LostFrom)
	}
}

func TestAStrictScannerStopsAtTheFirstFault(t *testing.T) {
	for line, want := range map[string]string{
		tick:              `1:S 2:T 3:T`,
		`noise`:           `1:S line 2: strict  noise@2x1`,
		`{"type":"tick"}`: `1:S line 2: refused`,
		`{"type":"ti`:     `1:S line 2: the lin cut@2x1`,
	} {
		s := newScanner(t, strings.NewReader(session+"\n"+line+"\n"+tick))
		s.Strict, s.OnBadLine = true, func(err error) { t.Error("reported", err) }
		if got := transcript(s); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnErrorOfTheInputHasItsLine(t *testing.T) {
	in := io.MultiReader(strings.NewReader(session+"\n{"), iotest.ErrReader(errors.New("no disk")))
	if got := transcript(newScanner(t, in)); got != `1:S line 2: no disk` {
		t.Error(got)
	}
}
