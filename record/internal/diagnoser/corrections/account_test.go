package corrections

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
)

func TestWhatACorrectionTellsThePlayer(t *testing.T) {
	for name, c := range map[string]struct {
		text, words string
		has         bool
	}{
		"a key is named":        {weigh(late(jumpButton)).Headline(), "jump was 1 for you and 0 for the server", true},
		"there is none to name": {weigh().Headline(), "for you", false},
		"a likely contact":      {weigh(someone(near)).Advice(), "If so", true},
		"a push that is shown":  {weigh(reaching(Pushed, 100)).Advice(), "If so", false},
		"a likely fault":        {weigh().Advice(), "nothing to mend", false},
	} {
		if strings.Contains(c.text, c.words) != c.has {
			t.Errorf("%s: %q has %q: %v", name, c.text, c.words, !c.has)
		}
	}
}

func TestATableComparesOnlyStepsThatBothSidesTookOnce(t *testing.T) {
	c, move := weigh(), new(record.Move)
	c.Inputs = []Input{{Predicted: move, Applied: move, Apart: 2}, {Predicted: move}, {Applied: move}, {Predicted: move, Applied: move, Repeat: true}}
	var column []string
	for _, row := range c.Table()[1:] {
		column = append(column, row[3])
	}
	if got := strings.Join(column, "|"); got != "2.0|||" {
		t.Errorf("got %q", got)
	}
}

func TestAClipOfACorrectionStartsBeforeIt(t *testing.T) {
	if in := weigh().Incident(); in.From != -600*time.Millisecond || in.To != 300*time.Millisecond {
		t.Errorf("from %v to %v", in.From, in.To)
	}
}
