package e2e

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/hindsight/hindsight/"
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.ImportPath}} {{join .Imports \" \"}}", module+"...").Output()
	if err != nil || !strings.Contains(string(out), "gioui.org/app") {
		t.Fatalf("%v\n%s", err, out)
	}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		imports := strings.Fields(line)
		if imports[0] == "./record/internal/digest" { // only tests import it, so it may import what they do
			continue
		}
		for _, rule := range [][2]string{ // these packages must not import those
			{`^\./`, `^\./(docs|record/internal/(manual|digest))`},
			{`^\./record`, `^\./(sim|view|cmd)`},
			{`^\./record/geom`, `^\./`},
			{`^\./record/internal/(codec|container|loosejson|registry)$`, `^\./`},
			{`^\./record/internal/codec/v1`, `^\./record$`},
			{`^\./record/internal/diagnoser`, `^\./record/(explain$|internal/diagnoser/)`},
			{`^\./record/internal/match`, `^\./record/internal/diagnoser`},
			{`^\./view`, `^\./(sim|cmd)`},
			{`^\./view(/ui|/raster|/internal/.*)?$`, `^(os|net)\b`},
			{`^\./view/internal/(model|widget)`, `^\./view/internal`},
			{`^\./view/internal`, `^\./view(/internal/(scene|timeline|panel))?$`},
			{`^\./sim`, `^\./(view|cmd)`},
			{`^\./(record|sim|view)`, `parquet|gonum`},
			{`^\./sim(/internal/.*)?$`, `^(os|net|context|crypto/rand|math/rand)\b`},
			{`^\./(record|sim|cmd|view$|view/(ui|raster|report|internal))`, `^gioui`},
		} {
			for _, imported := range imports[1:] {
				if regexp.MustCompile(rule[0]).MatchString(imports[0]) && regexp.MustCompile(rule[1]).MatchString(imported) {
					t.Errorf("%s imports %s", imports[0], imported)
				}
			}
		}
	}
}
