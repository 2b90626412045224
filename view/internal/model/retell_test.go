package model

import (
	"regexp"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

func TestRetell(t *testing.T) {
	m := &Model{Index: newIndex(record.Session{TickRate: 60})}
	m.Index.client(record.Int(1)).Name = "$1 Ann"
	for _, c := range []struct {
		client         int64
		headline, want string
	}{
		{1, "You were pulled from where you saw yourself.", "$1 Ann was pulled from where $1 Ann saw themselves."},
		{2, "Your screen had you there. You bumped, or were tied.", "Client 2's screen had client 2 there. Client 2 bumped, or was tied."},
		{2, "Its limbs were off, and the young bayou stays.", "Its limbs were off, and the young bayou stays."},
	} {
		if got := m.Retell(&incident.Incident{Client: record.Int(c.client)}, c.headline); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// Retell changes no verb but "were", so any other that follows "you" must be the same for a name.
func TestNoHeadlineHasAVerbThatRetellWouldGetWrong(t *testing.T) {
	present := regexp.MustCompile(`(?i)\byou('\w+| (are|have|do|see|aim|press|move))\b`)
	for _, kind := range explain.Kinds() {
		for _, entry := range kind.Causes {
			headlines := entry.Headline
			for _, detail := range entry.Details {
				headlines += " " + detail.Headline
			}
			if present.MatchString(headlines) {
				t.Errorf("%s: %s", entry.Cause, headlines)
			}
		}
	}
}
