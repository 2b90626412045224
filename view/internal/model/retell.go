package model

import (
	"regexp"
	"strings"

	"github.com/hindsight/hindsight/record/incident"
)

// addressed finds the words in which a headline speaks to the player.
var addressed = regexp.MustCompile(`\b([Yy]ou\swere|[Yy]ourself|[Yy]our|[Yy]ou|or\swere)\b`)

// Retell turns a headline, which is told to the player, into one about that player by name, for a reader who is someone else.
// Headlines are in the past tense, where "were" is the only verb that must change.
func (m *Model) Retell(in *incident.Incident, headline string) string {
	return addressed.ReplaceAllStringFunc(headline, func(words string) string {
		name := m.PlayerName(in.Client)
		if strings.HasPrefix(name, m.Index.ClientNoun()+" ") && words[0] == 'Y' {
			name = strings.ToUpper(name[:1]) + name[1:]
		}
		switch strings.ToLower(strings.ReplaceAll(words, "\n", " ")) {
		case "you were":
			return name + " was"
		case "yourself":
			return "themselves"
		case "your":
			return name + "'s"
		case "or were":
			return "or was"
		}
		return name
	})
}
