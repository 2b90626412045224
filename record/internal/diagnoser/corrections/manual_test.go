package corrections

import (
	"testing"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/manual"
)

func causesGivenByTheRules() (given []incident.Cause) {
	for _, r := range rules {
		given = append(given, r.cause)
	}
	return given
}

func TestTheManualHasTheOrderOfTheRules(t *testing.T) {
	manual.Block(t, "../../../../docs/reference/causes.md", "order of a correction", manual.Order(causesGivenByTheRules()))
}

func TestTheRulesGiveTheCausesOfTheTable(t *testing.T) {
	manual.SameCauses(t, Causes, causesGivenByTheRules())
}
