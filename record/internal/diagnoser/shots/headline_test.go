package shots_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record/explain"
)

func TestTheHeadlineTellsTheStory(t *testing.T) {
	for want, plant := range map[string]func(*stage){
		"You hit entity 1, and the server agreed.": healthy,
		"The server tested where the target was 33 ms later. You hit entity 1, and on the server it missed by 7 cm.": late,
		"The server did not rewind, so it tested where the target was 200 ms later.":                                 func(s *stage) { s.rewindTo(112) },
		"The server's history gave it the target as it was 17 ms later than it asked for.":                           func(s *stage) { s.verdict.Rewound = s.truth(101) },
		"On the server the target was already dead or out of play, and the news had not reached you yet.":            justDied,
		"The recording does not have what the shooter saw. On the server it missed by 7 cm.": func(s *stage) {
			late(s)
			s.without("frame")
		},
	} {
		s := newStage(0.01)
		s.session.Units = "m"
		plant(s)
		if got := s.diagnose().Headline(); !strings.HasPrefix(got, want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestEveryFaultLeadsWithPlainWords(t *testing.T) {
	jargon := regexp.MustCompile(`\btick|_|stands for|undone|\ba a\b|  `)
	for name, fault := range faults {
		s := newStage(1)
		fault.plant(s)
		shot := s.diagnose()
		headline, account := shot.Headline(), strings.Join(strings.Fields(shot.Account()), " ")
		if !strings.HasSuffix(headline, ".") || jargon.MatchString(headline) && shot.Cause != explain.Rule {
			t.Errorf("%s: %q", name, headline)
		}
		if story, check := strings.Index(account, headline), strings.Index(account, "Evidence: "); story < 0 || story > check {
			t.Errorf("%s: the account does not lead with the headline:\n%s", name, account)
		}
		unrelated := shot.Cause == explain.Blocked || shot.Cause == explain.TargetState || shot.Cause == explain.Teleport || shot.Cause == explain.HitTest
		if shown := strings.Contains(account, "pose drawn"); shown && unrelated || !shown && shot.Cause == explain.RewindTime {
			t.Errorf("%s: for the cause %s, the steps are shown: %v", name, shot.Cause, shown)
		}
	}
}

func TestAFindingIncludesTheShotsThatShowItsFault(t *testing.T) {
	finding := series(run{5, late})[0]
	for want, plant := range map[bool]func(*stage){true: late, false: healthy} {
		s := newStage(1)
		plant(s)
		if finding.Includes(s.diagnose()) != want {
			t.Errorf("it should be included: %v", want)
		}
	}
}
