package web

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

// The viewer's length changes with every build, so the script must read each way in which the text can end.
func TestThePagesScriptDecodesEveryLength(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("it needs node")
	}
	script := bytes.NewBuffer(must(assets.ReadFile("page/dom.js")))
	var data []byte
	var want strings.Builder
	for i := range 300 {
		text := string(tightlyEncoded(data))
		if strings.ContainsAny(text, "<&") {
			t.Fatalf("HTML would act on %q", text)
		}
		fmt.Fprintf(script, "console.log(Buffer.from(tightBytesIn({textContent: %q})).toString('hex'));\n", text)
		fmt.Fprintf(&want, "%x\n", data)
		data = append(data, byte(255-37*i))
	}
	node := exec.CommandContext(t.Context(), "node", "-")
	node.Stdin = script
	if got, err := node.CombinedOutput(); err != nil || string(got) != want.String() {
		t.Errorf("%v: %.500s", err, got)
	}
}
