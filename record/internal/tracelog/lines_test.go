package tracelog

import (
	"fmt"
	"strings"
	"testing"
)

func TestATraceThatIsOneArray(t *testing.T) {
	scans(t, [][2]string{
		{`[$S,$T]`, `1:S 1:T`},
		{`[ ¶ $S,¶ {"type":"tick",¶"t":1,"tick":2},¶ $T¶]¶`, `2:S 3:T 5:T`},
		{`[$S,{"type":"own","a":{"b":"}\"}"}},¶$T]`, `1:S 1:{"type":"own","a":{"b":"}\"}"}} 2:T`},
		{`[$S,¶$T`, `1:S 2:T ends@2`},
		{`[$S,¶{"type":"ti`, `1:S ends@2`},
		{`[12:00] up¶]¶$S`, `3:S noise@1x2`},
		{`$S¶[$T`, `1:S 2:T prefix@2x1`},
		{`[`, `noise@1x1`},
	})
}

func TestAnObjectOverSeveralLines(t *testing.T) {
	scans(t, [][2]string{
		{`$S¶{¶ "type":"tick",¶ "t":1,¶ "tick":2¶}¶$T`, `1:S 2:T 7:T`},
		{`$S¶{¶¶ "type":"tick",¶ "t":1,"tick":2¶}, $T`, `1:S 2:T 6:T`},
		{`$S¶{"type":"tick",¶"t":1,"tick":2}`, `1:S 2:T`},
		{`$S¶{"type":"own","a":[¶ 1]}`, `1:S 2:{"type":"own","a":[1]}`},
		{`$S¶{¶"type":"own","a":[¶{"b":1}¶]}`, `1:S 2:{"type":"own","a":[{"b":1}]}`},
		{`$S¶[ 9] {¶[10] "type":"tick",¶[90] "t":1,"tick":2¶[11] }`, `1:S 2:T prefix@2x1`},
		{`$S¶Log: {¶ "type":"tick",¶ "t":1,"tick":2¶}`, `1:S 2:T prefix@2x1`},
		{`$S¶I: {"type":"tick",¶ "t":1,"tick":2}`, `1:S 2:T prefix@2x1`},
		{`$S¶a1 {¶ab "type":"tick"¶$T`, `1:S 4:T noise@2x2`},
		{`$S¶loading {¶ 12¶$T`, `1:S 4:T noise@2x2`},
		{`$S¶a list [¶ 12¶$T`, `1:S 4:T noise@2x2`},
	})
}

func TestACutObjectCostsNoOtherEvent(t *testing.T) {
	scans(t, [][2]string{
		{`$S¶{"type":"tick",¶$T`, `1:S 3:T cut@2x1`},
		{`$S¶{"type":"tick",¶{"type":"own"}`, `1:S 3:{"type":"own"} cut@2x1`},
		{`$S¶{¶ "type":"tick",¶{"type":"own"}`, `1:S 4:{"type":"own"} cut@2x1`},
		{`$S¶{¶"type":"tick",¶$T`, `1:S 4:T cut@2x1`},
		{`$S¶{"type":"tick",¶hello¶$T`, `1:S 4:T noise@3x1 cut@2x1`},
		{`$S¶{"type":"tick",¶ "t":1`, `1:S ends@2`},
	})
}

func TestTheLogsOfContainers(t *testing.T) {
	docker := func(stream, text string) string { return fmt.Sprintf(`{"log":%q,"stream":%q}¶`, text, stream) }
	const at = "2026-01-01T12:00:00Z "
	padded := tick[:9] + strings.Repeat(" ", dockerPiece-9-1)
	scans(t, [][2]string{
		{docker("stdout", session) + docker("stdout", tick) + `$T`, `1:S 2:T 3:T wrapped@1x2`},
		{docker("stdout", session+"\n") + docker("stdout", tick[:9]) + docker("stderr", "x\n") + docker("stdout", tick[9:]+"\n"), `1:S 4:T noise@2x1 wrapped@1x2`},
		{`$S¶` + docker("stdout", `{"type":`+padded[9:]+`  `) + docker("stdout", tick[8:]), `1:S 2:T wrapped@2x1`},
		{`$S¶{"log":"x"}¶{"log":x}¶`, `1:S noise@2x2`},
		{at + `stdout F $S¶` + at + `stdout P ` + tick[:11] + `¶` + at + `stdout F ` + tick[11:], `1:S 2:T wrapped@1x2`},
		{`$S¶` + at + `stderr P $T¶`, `1:S 2:T wrapped@2x1`},
		{`$S¶` + at + `stdout P ` + tick[:11] + `¶`, `1:S ends@2`},
	})
}

func TestMemoryIsBounded(t *testing.T) {
	const tooLong = `1:S line 2: the lin`
	mebibyte := strings.Repeat(" ", 1<<20)
	scans(t, [][2]string{
		{`$S¶x` + strings.Repeat(" ", MaxLine-2) + `¶$T`, `1:S 3:T noise@2x1`},
		{`$S¶x` + strings.Repeat(" ", MaxLine-1) + `¶$T`, tooLong},
		{`$S¶{"type":"tick",¶` + strings.Repeat(mebibyte+"¶", 17), tooLong},
		{`[$S,¶{"type":` + strings.Repeat(mebibyte, 17), tooLong},
		{`$S¶` + strings.Repeat(mebibyte, 17), `1:S line 2: more th`},
	})
}
