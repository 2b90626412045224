package match

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/words"
)

// A client writes its own settings, so these keep it from filling a page with them.
const (
	mostSettingsNamed = 4
	longestValue      = 80
	longestNote       = 200
)

// NameSettings returns a sentence for each setting that the session ties to a finding of this client, or "" if there is none.
func (s *Setup) NameSettings(client record.ID, kind string, detail incident.Detail) string {
	if s == nil {
		return ""
	}
	var sentences []string
	for _, setting := range s.settings {
		holds := setting.Client.IsZero() || setting.Client == client
		isTied := slices.Contains(setting.Causes, kind) || slices.Contains(setting.Causes, kind+"/"+string(detail))
		if !holds || !isTied || len(sentences) == mostSettingsNamed {
			continue
		}
		if sentence := sentenceOf(setting); !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	return strings.Join(sentences, " ")
}

// Advise follows one of Hindsight's own pieces of advice with the settings that it concerns.
func (s *Setup) Advise(advice string, client record.ID, kind string, detail incident.Detail) string {
	return strings.TrimSpace(s.Say(advice) + " " + s.NameSettings(client, kind, detail))
}

func sentenceOf(setting record.Setting) string {
	var value string
	if json.Unmarshal(setting.Value, &value) != nil || value == "" { // only text loses its quotes
		value = string(setting.Value)
	}
	sentence := "`" + words.Short(setting.Name) + "` is " + words.Cut(value, longestValue)
	if note := strings.TrimSuffix(setting.Note, "."); note != "" {
		sentence += ", and " + words.Cut(note, longestNote)
	}
	return sentence + "."
}
