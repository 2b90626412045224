package shots

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/manual"
)

func causesGivenBy[A attack](rules []rule[A]) (given []incident.Cause) {
	for _, r := range rules {
		given = append(given, r.cause)
	}
	return given
}

func TestTheManualHasTheOrderOfTheRules(t *testing.T) {
	const page = "../../../../docs/reference/causes.md"
	manual.Block(t, page, "order of a ray", manual.Order(causesGivenBy(rayRules)))
	manual.Block(t, page, "order of a projectile", manual.Order(causesGivenBy(flightRules)))
}

func TestTheRulesGiveTheCausesOfTheTable(t *testing.T) {
	given := slices.Concat(causesGivenBy(rayRules), causesGivenBy(flightRules))
	if slices.Contains(given, Duplicate) {
		t.Errorf("%s has a rule, but should overrule whichever applies", Duplicate)
	}
	manual.SameCauses(t, Causes, append(given, Duplicate))
}
