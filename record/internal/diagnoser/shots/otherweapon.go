package shots

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
)

// naming is the weapon that each side gives for one trigger pull.
type naming struct{ fired, judged string }

func namingOf(t *match.Trigger) naming {
	return naming{strings.ToLower(t.Fired), strings.ToLower(t.Judged)}
}

// noteNaming counts the pull of a settled shot, by its first pellet.
func (r *run) noteNaming(s *match.Shot) {
	if r.hasAllNamings {
		return
	}
	if n := namingOf(s.Trigger); n.fired != "" && n.judged != "" && s.Pellet.Value == 0 && s.Leg == 0 && len(r.namings) < maxWeapons {
		r.namings[n]++
	}
}

// firedAnotherWeapon reports whether the two sides fired different weapons under one number. They
// may instead just call one weapon by two names, which shows when those always go together.
func (r *run) firedAnotherWeapon(s *match.Shot, diagnosed *Shot) bool {
	n := namingOf(s.Trigger)
	if n.fired == "" || n.judged == "" || n.fired == n.judged || diagnosed.Cause == Duplicate || diagnosed.Verdict == record.Refused {
		return false
	}
	isKnown := r.namings[naming{n.fired, n.fired}] > 0 || r.namings[naming{n.judged, n.judged}] > 0
	return isKnown || r.namings[n] < 2 && diagnosed.Cause != Agreed
}

func (r *run) namesEverAgree() bool {
	for n := range r.namings {
		if n.fired == n.judged {
			return true
		}
	}
	return false
}

// markOtherWeapon overrules any other cause, since nothing else about two different weapons can be compared.
func (s *Shot) markOtherWeapon(t *match.Trigger, namesEverAgree bool) {
	s.Cause, s.Detail, s.unavoidable, s.Certainty = Ray, OtherWeapon, false, incident.Certainty{Proof: incident.Shown}
	s.Steps, s.stepsMislead = nil, true
	if !namesEverAgree {
		s.doubt("", "The sides may instead have two names for one weapon. To decide, write the same names on both.")
	}
	s.Explanation = strings.TrimSpace(fmt.Sprintf("Under this number the client fired the %s, and the server the %s. %s", words.Short(t.Fired), words.Short(t.Judged), s.Caveat()))
}
