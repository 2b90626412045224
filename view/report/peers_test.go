package report_test

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/peermatch"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/report"
	"github.com/hindsight/hindsight/view/ui"
)

// reportOfPeers reports the first incident of a kind, in a match whose peers part at tick 200.
func reportOfPeers(kind *incident.Kind, opts report.Options) []byte {
	r := must(record.NewReader(bytes.NewReader(must(peermatch.Match{Ticks: 400, PartsAt: 200}.Recording())), "match.hsr"))
	var out bytes.Buffer
	must(0, report.WriteIncident(&out, r, must(view.Load("match.hsr", r)).Incidents(kind)[0], opts))
	return out.Bytes()
}

func TestAReportOfADesyncTellsItsStory(t *testing.T) {
	file := reportOfPeers(explain.DesyncKind, report.Options{})
	archive := must(zip.NewReader(bytes.NewReader(file), int64(len(file))))
	text := string(must(fs.ReadFile(archive, "report.md")))
	for _, want := range []string{"## A desync, whose cause is `peers`", "The peers part at tick 200, in p1.hp.", "p1.x", "(desync.gif)"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestAReportOfARollbackOpensOnItsSides(t *testing.T) {
	reportOfPeers(explain.RollbackKind, report.Options{Pack: func(_ io.Writer, c *report.Contents) error {
		var texts []string
		for _, op := range c.Viewer.Draw(ui.Pt(1280, 720)).Ops {
			texts = append(texts, op.Text)
		}
		shown := strings.Join(texts, " ")
		if !strings.Contains(shown, "What became true") || strings.Contains(shown, "desync") || !strings.HasPrefix(c.Account, "Peer p1 went back to tick 23") {
			t.Errorf("it shows %s\nand says %s", shown, c.Account)
		}
		return nil
	}})
}
